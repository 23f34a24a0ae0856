//! The keys of counter-mode memory, and the bytes that they give untouched blocks.

use super::map::MACS_PER_BLOCK;
use super::{Counter, Meta, MetadataMap};
use crate::crypto::{Authenticator, Fidelity, Keys, PadCipher, PadDomain, PadSeed};
use crate::integrity::{Tree, set_word};
use crate::kernel::Kernel;
use crate::kernel::bytes::xor;
use crate::memory::{Block, BootImage, LINE_BYTES, Line, LineAddr, Region, ZERO_LINE, to_line};
use std::cell::RefCell;

const BOOT_PADS_KEPT: usize = 64;

pub struct Sealer {
    pub(super) cipher: PadCipher,
    pub(super) authenticator: Authenticator,
    fidelity: Fidelity,
    pub(super) map: MetadataMap,
    pub(super) tree: Option<Tree>,
    /// Lines' first pads, by the low bits of their numbers. An untouched line needs its own three
    /// times: for its bytes, for their MAC and to be read.
    boot_pads: RefCell<[Option<(u64, Line)>; BOOT_PADS_KEPT]>,
}

pub(super) fn seed(line: LineAddr, counter: Counter) -> PadSeed {
    let Counter { major, minor } = counter;
    PadSeed { domain: PadDomain::Memory, index: line.index(), major, minor: minor.unwrap_or(0) }
}

impl Sealer {
    pub fn new(keys: &Keys, map: &MetadataMap) -> Self {
        let (leaf_bytes, node_bytes) =
            (LINE_BYTES as usize, (map.node_lines * LINE_BYTES) as usize);
        let hasher = Authenticator::new(keys, "memory tree");
        Self {
            cipher: PadCipher::new(keys, "memory"),
            authenticator: Authenticator::new(keys, "memory MAC"),
            fidelity: keys.fidelity,
            map: map.clone(),
            tree: map.shape.clone().map(|shape| Tree::new(shape, hasher, leaf_bytes, node_bytes)),
            boot_pads: RefCell::new([None; BOOT_PADS_KEPT]),
        }
    }

    #[inline]
    pub fn encrypt(&self, k: &mut Kernel, line: LineAddr, counter: Counter, bytes: &mut Line) {
        self.cipher.encrypt(k, seed(line, counter), bytes);
    }

    #[inline]
    pub fn decrypt(&self, line: LineAddr, counter: Counter, bytes: &mut Line) {
        match (self.fidelity, seed(line, counter)) {
            (Fidelity::Timing, _) => {}
            (_, PadSeed { major: 0, minor: 0, .. }) => xor(bytes, &self.boot_data(line)),
            (_, seed) => self.cipher.apply(seed, bytes),
        }
    }

    #[inline]
    pub fn mac(&self, line: LineAddr, counter: Counter, ciphertext: &Line) -> u64 {
        self.authenticator.mac(seed(line, counter), ciphertext)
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

    pub fn boot_root(&self) -> Option<u64> {
        self.tree.as_ref().map(Tree::boot_root)
    }

    /// Zeros under the line's first counter, which is that counter's pad.
    #[inline(never)]
    fn boot_data(&self, line: LineAddr) -> Line {
        let kept = &mut self.boot_pads.borrow_mut()[line.index() as usize % BOOT_PADS_KEPT];
        kept.take_if(|kept| kept.0 != line.index());
        let make = || {
            let mut pad = ZERO_LINE;
            self.cipher.apply(seed(line, Counter::default()), &mut pad);
            (line.index(), pad)
        };
        kept.get_or_insert_with(make).1
    }

    fn boot_macs(&self, index: u64) -> Line {
        let mut block = ZERO_LINE;
        for position in 0..MACS_PER_BLOCK {
            let line = LineAddr(index * MACS_PER_BLOCK + position);
            set_word(
                &mut block,
                position as usize,
                self.mac(line, Counter::default(), &self.boot_data(line)),
            );
        }
        block
    }
}

impl BootImage for Sealer {
    fn line(&self, block: Block) -> Line {
        match (self.map.meta(block), &self.tree) {
            (Some(Meta::Mac(index)), _) => self.boot_macs(index),
            (Some(Meta::Node(node)), Some(tree)) => {
                let offset = (block.index % self.map.node_lines * LINE_BYTES) as usize;
                to_line(&tree.boot_block(node.level)[offset..][..LINE_BYTES as usize])
            }
            _ if block.region == Region::Data => self.boot_data(LineAddr(block.index)),
            _ => ZERO_LINE,
        }
    }
}
