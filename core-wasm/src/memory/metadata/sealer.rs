//! The keys of counter-mode memory, and the bytes that they give untouched blocks.

use super::map::MACS_PER_BLOCK;
use super::{Counter, Meta, MetadataMap};
use crate::crypto::{Authenticator, Fidelity, Keys, PadCipher, PadDomain, PadSeed};
use crate::integrity::{Tree, set_word};
use crate::kernel::Kernel;
use crate::memory::{Block, BootImage, LINE_BYTES, Line, LineAddr, Region, ZERO_LINE, to_line};

pub struct Sealer {
    cipher: PadCipher,
    authenticator: Authenticator,
    fidelity: Fidelity,
    map: MetadataMap,
    tree: Option<Tree>,
}

fn seed(line: LineAddr, counter: Counter) -> PadSeed {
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
        }
    }

    pub fn encrypt(&self, k: &mut Kernel, line: LineAddr, counter: Counter, bytes: &mut Line) {
        self.cipher.encrypt(k, seed(line, counter), bytes);
    }

    pub fn decrypt(&self, line: LineAddr, counter: Counter, bytes: &mut Line) {
        self.cipher.apply(seed(line, counter), bytes);
    }

    pub fn mac(&self, line: LineAddr, counter: Counter, ciphertext: &Line) -> u64 {
        self.authenticator.mac(seed(line, counter), ciphertext)
    }

    /// A block's hash for the tree. Untouched MAC blocks all differ, so what is hashed is their
    /// change since boot: the untouched nodes above them are then all equal.
    #[inline]
    pub fn hash(&self, meta: Meta, bytes: &[u8]) -> u64 {
        let (Some(tree), Fidelity::Real) = (&self.tree, self.fidelity) else { return 0 };
        let Meta::Mac(index) = meta else { return tree.hash(bytes) };
        let boot = self.boot_macs(index);
        let change: Line = std::array::from_fn(|n| boot[n] ^ bytes[n]);
        tree.hash(&change)
    }

    pub fn boot_root(&self) -> Option<u64> {
        self.tree.as_ref().map(Tree::boot_root)
    }

    fn boot_data(&self, line: LineAddr) -> Line {
        let mut bytes = ZERO_LINE;
        self.decrypt(line, Counter::default(), &mut bytes);
        bytes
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
