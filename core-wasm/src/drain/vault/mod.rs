//! The vault: a reserved region that takes saved lines in sequence, with their addresses.

mod captions;
mod explain;
mod reader;
mod small_tree;
mod writer;

pub use reader::Reader;
pub use writer::{Contents, Writer};

use super::home::WORDS;
use super::{Context, Persistent};
use crate::crypto::{HashUse, PadDomain, PadSeed};
use crate::kernel::text::{grouped, short_digest};
use crate::kernel::{Span, Time};
use crate::memory::{Layout, Line, Region, RegionInfo};
use crate::protocol::{DataKind, Field};

impl Region {
    pub const VAULT: Self = Self(&RegionInfo {
        slot: 4,
        part: "vault",
        metric: "vault",
        is_standard: false,
        label: "Vault lines",
        data: DataKind::Ciphertext,
        noun: "vault line",
        letter: "V",
        lane: "data",
    });
    pub const VAULT_ADDRESS: Self = Self(&RegionInfo {
        slot: 5,
        part: "vault-address",
        metric: "vault_address",
        is_standard: false,
        label: "Vault addresses",
        data: DataKind::Control,
        noun: "address block",
        letter: "VA",
        lane: "addresses",
    });
    pub const VAULT_MAC: Self = Self(&RegionInfo {
        slot: 6,
        part: "vault-mac",
        metric: "vault_mac",
        is_standard: false,
        label: "Vault MACs",
        data: DataKind::Mac,
        noun: "vault MAC block",
        letter: "VM",
        lane: "MAC",
    });
}

pub const REGIONS: [Region; 3] = [Region::VAULT, Region::VAULT_ADDRESS, Region::VAULT_MAC];

/// What the chip keeps about the vault through a power cut.
#[derive(Clone, Copy, Default, Hash)]
pub struct Registers {
    /// Horus's DC: every line ever put in the vault has had its own value.
    pub drain_counter: u64,
    /// Horus's eDC: how many lines the vault holds.
    pub lines: u64,
    /// The root of the small tree, where there is one.
    pub root: u64,
}

impl Registers {
    pub fn fields(&self, seal: Seal) -> Vec<Field> {
        let root = if self.root == 0 { "none".into() } else { short_digest(self.root) };
        match seal {
            Seal::Tree => vec![Field::new("Lines", grouped(self.lines)), Field::new("Root", root)],
            Seal::Macs | Seal::MacsOfMacs => vec![
                Field::new("DC", grouped(self.drain_counter)),
                Field::new("eDC", grouped(self.lines)),
            ],
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Seal {
    /// Lines are stored as they are, under a small tree whose root stays on chip.
    Tree,
    /// Lines are encrypted, and each has a stored MAC.
    Macs,
    /// Lines are encrypted, and each eight have one stored MAC over their own.
    MacsOfMacs,
}

impl Seal {
    pub fn is_per_line(self) -> bool {
        self != Self::Tree
    }

    /// Which stored MAC covers a line.
    pub fn mac_number(self, line: u64) -> Option<u64> {
        match self {
            Self::Tree => None,
            Self::Macs => Some(line),
            Self::MacsOfMacs => Some(line / WORDS),
        }
    }

    pub(super) fn reserve(self, layout: &mut Layout, lines: u64) {
        layout.reserve(Region::VAULT, lines);
        layout.reserve(Region::VAULT_ADDRESS, lines.div_ceil(WORDS));
        let last_mac = lines.checked_sub(1).and_then(|last| self.mac_number(last));
        layout.reserve(Region::VAULT_MAC, last_mac.map_or(0, |last| last / WORDS + 1));
    }
}

/// A line's drain counter follows from its position: DC − eDC + position.
fn seed(context: &Context<'_, '_>, position: u64) -> PadSeed {
    seed_in(context.persistent, position)
}

fn seed_in(persistent: &Persistent, position: u64) -> PadSeed {
    let registers = &persistent.vault;
    let major = registers.drain_counter - registers.lines + position;
    PadSeed { domain: PadDomain::Vault, index: 0, major, minor: 0 }
}

/// The MAC over a stored line, its address and its drain counter.
fn line_mac(
    context: &mut Context<'_, '_>,
    at: Time,
    position: u64,
    stored: &Line,
    address: u64,
) -> (u64, Span) {
    let parts: [&[u8]; 3] =
        [stored, &address.to_le_bytes(), &seed(context, position).bits().to_le_bytes()];
    let mac = context.persistent.authenticator.hash(&parts);
    let (k, port) = context.port();
    (mac, port.units.hash(k, at, HashUse::Vault))
}

fn mac_of_macs(context: &mut Context<'_, '_>, at: Time, macs: &[u64]) -> (u64, Span) {
    let bytes: Vec<u8> = macs.iter().flat_map(|mac| mac.to_le_bytes()).collect();
    let mac = context.persistent.authenticator.hash(&[&bytes]);
    let (k, port) = context.port();
    (mac, port.units.hash(k, at, HashUse::VaultTree))
}
