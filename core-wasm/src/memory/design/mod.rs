//! A memory protection as a choice of parts, each of them a setting.

pub mod access;
mod check;
pub mod counters;
mod morphable;
mod named;
pub mod settings;

pub use access::Access;
pub use counters::{Change, Counter, CounterFormat};
pub use named::{PROTECTION, Scheme, chosen, underlay};
pub use settings::{Cipher, Persistence};

use crate::integrity::HASH_BYTES;
use crate::memory::LINE_BYTES;
use crate::protocol::Promise;
use crate::scenario::Settings;
use counters::{SEALED_BYTES, WIDEST_NODE_MINOR};
use settings::*;

/// A shorter MAC can be guessed while the machine runs, so it promises nothing.
const SAFE_MAC_BITS: u32 = 32;
/// Under XTS a wrong guess poisons its line, which leaves an attacker fewer tries.
const SAFE_POISONING_MAC_BITS: u32 = 28;

#[derive(Clone, Copy)]
pub struct Design {
    pub cipher: Cipher,
    /// An address carries a KeyID.
    pub multi_key: bool,
    pub access: Access,
    /// Only counter mode has them, and only it can have a tree and persistence.
    pub counters: Option<CounterFormat>,
    pub pad: Inputs,
    pub mac: Option<Mac>,
    pub tree: Option<Tree>,
    pub persistence: Persistence,
    /// The core gets a line before its checks are done.
    pub speculates: bool,
}

/// Which of a line's address and counter go into a pad or a MAC.
#[derive(Clone, Copy, PartialEq)]
pub struct Inputs {
    pub address: bool,
    pub counter: bool,
}

impl Inputs {
    pub const BOTH: Self = Self { address: true, counter: true };
}

#[derive(Clone, Copy)]
pub struct Mac {
    pub inputs: Inputs,
    pub bits: u32,
    /// It lies in the line's 8 B sideband, and so needs no request and no cache.
    pub in_ecc: bool,
    /// A parity word for each line can rebuild what one chip lost.
    pub corrects: bool,
}

impl Mac {
    /// The room that each takes in a block.
    pub fn bytes(self) -> usize {
        if self.in_ecc { HASH_BYTES } else { self.bits.div_ceil(8).next_power_of_two() as usize }
    }

    #[inline]
    pub fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits)
    }
}

#[derive(Clone, Copy)]
pub struct Tree {
    /// Of the nodes of level 1, and of those above.
    pub arities: [u64; 2],
    /// Likewise, how a node holds its children's counters. A tree of hashes has none.
    pub counters: Option<[CounterFormat; 2]>,
    /// The MAC blocks are leaves too.
    pub over_data: bool,
    pub root_on_chip: bool,
}

impl Tree {
    pub fn node_lines(self) -> u64 {
        let hashes = (self.arities[0] * HASH_BYTES as u64).div_ceil(LINE_BYTES);
        if self.counters.is_some() { 1 } else { hashes }
    }

    fn of(settings: &Settings) -> Self {
        let (arity, counts) = (settings.whole(&ARITY), has_counter_tree(settings));
        let is_tapered = counts && !settings.is_word(&UPPER_ARITY);
        let arities = [arity, if is_tapered { settings.whole(&UPPER_ARITY) } else { arity }];
        let format = |lines: u64| match settings.pick(&NODES) {
            Packing::Monolithic => CounterFormat::Monolithic { lines, bytes: SEALED_BYTES / 8 },
            Packing::Morphable => CounterFormat::Morphable { lines },
            Packing::Split => {
                let fitting = (minor_room(settings) / lines).min(WIDEST_NODE_MINOR);
                let fills = settings.is_word(&NODE_MINOR_BITS);
                let bits = if fills { fitting } else { settings.whole(&NODE_MINOR_BITS) };
                CounterFormat::Split { lines, minor_bits: bits as usize, spare_bits: 0 }
            }
        };
        Self {
            arities,
            counters: counts.then(|| arities.map(format)),
            over_data: settings.flag(&OVER_DATA),
            root_on_chip: settings.pick::<RootPlace>(&ROOT) == RootPlace::OnChip,
        }
    }
}

impl Design {
    pub fn of(settings: &Settings) -> Self {
        let counts = has_counters(settings);
        let (lines, sealed) = (settings.whole(&PER_BLOCK), has_counter_tree(settings));
        let format = || match settings.pick(&COUNTERS) {
            Packing::Monolithic => {
                CounterFormat::Monolithic { lines: 8, bytes: 8 - usize::from(sealed) }
            }
            Packing::Morphable => CounterFormat::Morphable { lines },
            Packing::Split => CounterFormat::Split {
                lines,
                minor_bits: settings.whole(&MINOR_BITS) as usize,
                spare_bits: 0,
            },
        };
        let inputs = |address, counter| Inputs {
            address: settings.flag(address),
            counter: settings.flag(counter),
        };
        let mac = || Mac {
            inputs: Inputs {
                address: settings.flag(&MAC_ADDRESS),
                counter: !counts || settings.flag(&MAC_COUNTER),
            },
            bits: settings.whole(&MAC_BITS) as u32,
            in_ecc: !has_mac_blocks(settings),
            corrects: counts && settings.flag(&PARITY),
        };
        let persistence = match counts {
            false => Persistence::None,
            true if settings.flag(&WRITE_THROUGH) => Persistence::Strict,
            true => settings.pick(&PERSISTENCE),
        };
        Self {
            cipher: settings.pick(&CIPHER),
            multi_key: settings.flag(&MULTI_KEY) && settings.applies(&MULTI_KEY),
            access: settings.pick(&access::ACCESS),
            counters: counts.then(format),
            pad: if counts { inputs(&PAD_ADDRESS, &PAD_COUNTER) } else { Inputs::BOTH },
            mac: has_macs(settings).then(mac),
            tree: has_tree(settings).then(|| Tree::of(settings)),
            persistence,
            speculates: settings.applies(&VERIFY)
                && settings.pick::<Verify>(&VERIFY) == Verify::Speculative,
        }
    }

    pub fn encrypts(&self) -> bool {
        self.cipher != Cipher::None
    }

    pub fn has_checks(&self) -> bool {
        self.mac.is_some() || self.tree.is_some()
    }

    /// Whether a cipher with no counters keeps a MAC or an owner bit in each line's ECC bits.
    pub fn has_sideband(&self) -> bool {
        self.counters.is_none() && (self.mac.is_some() || self.access == Access::OwnerBit)
    }

    /// What follows from the parts, while the power stays on.
    pub fn promises(&self) -> Vec<Promise> {
        let has_own_pads = self.pad == Inputs::BOTH;
        let tree = self.tree.filter(|tree| tree.root_on_chip);
        // A fresh MAC block ties each MAC to its place and its time, as the inputs otherwise do.
        let is_bound =
            |mac: Mac| mac.inputs == Inputs::BOTH || tree.is_some_and(|tree| tree.over_data);
        let safe_bits =
            if self.counters.is_some() { SAFE_MAC_BITS } else { SAFE_POISONING_MAC_BITS };
        let is_checked =
            !self.speculates && self.mac.is_some_and(|mac| mac.bits >= safe_bits && is_bound(mac));
        let promises = [
            (Promise::Secrecy, self.encrypts() && has_own_pads),
            (Promise::Unlinkability, self.counters.is_some() && has_own_pads),
            (Promise::Isolation, self.multi_key || self.access.is_confidential()),
            (Promise::HostSecrecy, self.access.is_confidential()),
            (Promise::PageIntegrity, self.access.has_owners()),
            (Promise::Integrity, is_checked),
            (Promise::Freshness, is_checked && has_own_pads && tree.is_some()),
        ];
        promises.into_iter().filter_map(|(promise, holds)| holds.then_some(promise)).collect()
    }
}
