//! The keys of counter-mode memory, and the bytes that they give untouched blocks.

use super::caches::Key;
use super::{Meta, MetadataMap};
use crate::crypto::{Authenticator, Fidelity, Keys, PadCipher, PadDomain, PadSeed};
use crate::integrity::{Tree, set_word, word};
use crate::kernel::Kernel;
use crate::kernel::bytes::xor;
use crate::memory::design::counters::SEALED_BYTES;
use crate::memory::design::{Counter, Inputs, Persistence};
use crate::memory::{
    Block, BootImage, LINE_BYTES, Line, LineAddr, Region, WORDS_PER_LINE, ZERO_LINE, to_line,
};
use std::cell::RefCell;

const BOOT_PADS_KEPT: usize = 64;
/// Odd, and greater than any minor counter.
const STAND_IN_FACTOR: u64 = 1 << 16 | 1;

pub struct Sealer {
    pub(super) cipher: PadCipher,
    pub(super) authenticator: Authenticator,
    pub(super) hasher: Authenticator,
    fidelity: Fidelity,
    pub(super) map: MetadataMap,
    /// Only a tree of hashes.
    pub(super) tree: Option<Tree>,
    /// Lines' first pads, by the low bits of their numbers. An untouched line needs its own three
    /// times: for its bytes, for their MAC and to be read.
    boot_pads: RefCell<[Option<(u64, Line)>; BOOT_PADS_KEPT]>,
}

/// The word of a counter tree's block that is its own MAC.
pub(super) const OWN_MAC: usize = SEALED_BYTES / 8;

#[inline(always)]
pub(super) fn seed(inputs: Inputs, line: LineAddr, counter: Counter) -> PadSeed {
    let Counter { major, minor } = if inputs.counter { counter } else { Counter::default() };
    let index = if inputs.address { line.index() } else { 0 };
    PadSeed { domain: PadDomain::Memory, index, major, minor: minor.unwrap_or(0) as u16 }
}

/// What a counter tree's MAC takes besides a block: which block it is, and its counter above.
pub(super) fn block_seed((kind, number): Key, Counter { major, minor }: Counter) -> [u8; 24] {
    let mut seed = [0; 24];
    for (at, value) in
        [number << 2 | kind as u64, major, minor.unwrap_or(0).into()].into_iter().enumerate()
    {
        set_word(&mut seed, at, value);
    }
    seed
}

/// The XOR of what the nine chips hold.
pub fn parity(bytes: &Line, mac: u64) -> u64 {
    (0..WORDS_PER_LINE as usize).fold(mac, |parity, at| parity ^ word(bytes, at))
}

impl Sealer {
    pub fn new(keys: &Keys, map: &MetadataMap) -> Self {
        let (leaf_bytes, node_bytes) =
            (LINE_BYTES as usize, (map.node_lines * LINE_BYTES) as usize);
        let hasher = Authenticator::new(keys, "memory tree");
        let shape = map.shape.clone().filter(|_| !map.has_counter_tree());
        Self {
            cipher: PadCipher::new(keys, "memory"),
            authenticator: Authenticator::new(keys, "memory MAC"),
            fidelity: keys.fidelity,
            map: map.clone(),
            tree: shape.map(|shape| Tree::new(shape, hasher.clone(), leaf_bytes, node_bytes)),
            hasher,
            boot_pads: RefCell::new([None; BOOT_PADS_KEPT]),
        }
    }

    #[inline]
    pub fn encrypt(&self, k: &mut Kernel, line: LineAddr, counter: Counter, bytes: &mut Line) {
        self.cipher.encrypt(k, seed(self.map.design.pad, line, counter), bytes);
    }

    #[inline]
    pub fn decrypt(&self, line: LineAddr, counter: Counter, bytes: &mut Line) {
        match (self.fidelity, seed(self.map.design.pad, line, counter)) {
            (Fidelity::Timing, _) => {}
            (_, PadSeed { major: 0, minor: 0, .. }) => xor(bytes, &self.boot_data(line)),
            (_, seed) => self.cipher.apply(seed, bytes),
        }
    }

    #[inline(always)]
    pub fn mac(&self, line: LineAddr, counter: Counter, ciphertext: &Line) -> u64 {
        let Some(mac) = self.map.design.mac else { return 0 };
        mac.mask()
            & match (self.fidelity, self.map.design.persistence) {
                (Fidelity::Real, _) => {
                    self.authenticator.mac(seed(mac.inputs, line, counter), ciphertext)
                }
                (Fidelity::Timing, Persistence::None | Persistence::Strict) => 0,
                // Recovery must still tell which lines were written, and under what counter.
                (Fidelity::Timing, _) => counter
                    .major
                    .wrapping_mul(STAND_IN_FACTOR)
                    .wrapping_add(counter.minor.unwrap_or(0).into()),
            }
    }

    /// The MAC of a counter tree's block under the counter that its parent keeps for it.
    #[inline]
    pub(super) fn block_mac(&self, key: Key, counter: Counter, bytes: &[u8]) -> u64 {
        match self.fidelity {
            Fidelity::Timing => 0,
            Fidelity::Real => {
                self.hasher.hash(&[&bytes[..SEALED_BYTES], &block_seed(key, counter)])
            }
        }
    }

    /// A block's hash for the tree. Untouched MAC blocks all differ, so what is hashed is their
    /// change since boot: the untouched nodes above them are then all equal.
    #[inline(always)]
    pub fn hash(&self, kind: usize, number: u64, bytes: &[u8]) -> u64 {
        let tree = self.tree.as_ref().filter(|_| self.fidelity == Fidelity::Real);
        tree.map_or(0, |tree| self.hash_in(tree, kind, number, bytes))
    }

    #[inline(never)]
    fn hash_in(&self, tree: &Tree, kind: usize, number: u64, bytes: &[u8]) -> u64 {
        if kind != Meta::MAC {
            return tree.hash(bytes);
        }
        tree.hash(&self.change(number, bytes))
    }

    pub(super) fn change(&self, number: u64, macs: &[u8]) -> Line {
        let mut change = self.boot_macs(number);
        xor(&mut change, macs);
        change
    }

    /// Each top node's hash or, in a counter tree, its counter.
    pub fn boot_roots(&self) -> [u64; 2] {
        std::array::from_fn(|root| {
            let hash =
                |tree: &Tree| Some(tree.hash(tree.boot_block(tree.shape.tops().nth(root)?.level)));
            self.tree.as_ref().and_then(hash).unwrap_or(0)
        })
    }

    /// Zeros under the line's first counter, which is that counter's pad.
    #[inline(never)]
    fn boot_data(&self, line: LineAddr) -> Line {
        let kept = &mut self.boot_pads.borrow_mut()[line.index() as usize % BOOT_PADS_KEPT];
        kept.take_if(|kept| kept.0 != line.index());
        let make = || {
            let mut pad = ZERO_LINE;
            self.cipher.apply(seed(self.map.design.pad, line, Counter::default()), &mut pad);
            (line.index(), pad)
        };
        kept.get_or_insert_with(make).1
    }

    fn boot_mac(&self, line: LineAddr) -> u64 {
        self.mac(line, Counter::default(), &self.boot_data(line))
    }

    fn boot_macs(&self, index: u64) -> Line {
        let mut block = ZERO_LINE;
        for (position, line) in self.map.lines_under(Meta::Mac(index)).enumerate() {
            let own = &mut block[self.map.mac_bytes(position)];
            own.copy_from_slice(&self.boot_mac(LineAddr(line)).to_le_bytes()[..own.len()]);
        }
        block
    }
}

impl BootImage for Sealer {
    fn line(&self, block: Block) -> Line {
        let mut bytes = ZERO_LINE;
        match (block.region, self.map.meta(block), &self.tree) {
            (region, ..) if region == Region::DATA => return self.boot_data(LineAddr(block.index)),
            (_, Some(Meta::Mac(index)), _) => return self.boot_macs(index),
            (_, Some(Meta::Node(node)), Some(tree)) => {
                let offset = (block.index % self.map.node_lines * LINE_BYTES) as usize;
                return to_line(&tree.boot_block(node.level)[offset..][..LINE_BYTES as usize]);
            }
            (_, Some(meta), _) if self.map.has_counter_tree() => {
                let mac = self.block_mac(self.map.key(meta), Counter::default(), &ZERO_LINE);
                set_word(&mut bytes, OWN_MAC, mac);
            }
            (region, ..) if region == Region::ROOT => self
                .boot_roots()
                .into_iter()
                .enumerate()
                .for_each(|(at, root)| set_word(&mut bytes, at, root)),
            (region, ..) if region == Region::PARITY => {
                for at in 0..WORDS_PER_LINE {
                    let line = LineAddr(block.index * WORDS_PER_LINE + at);
                    set_word(
                        &mut bytes,
                        at as usize,
                        parity(&self.boot_data(line), self.boot_mac(line)),
                    );
                }
            }
            _ => {}
        }
        bytes
    }
}
