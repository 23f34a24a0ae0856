//! One hash tree, for memory and for storage.
//!
//! The tree knows its shape and its hashes. It fetches nothing: it names the nodes that a check
//! needs, and its owner, who keeps the root register, brings them at once or later.

mod explain;
mod shape;

pub use explain::{TREE_SUBJECT, root_operand};
pub use shape::{Node, TreeShape};

use crate::crypto::Authenticator;
use std::rc::Rc;

pub const HASH_BYTES: usize = 8;

/// The `position`th 64-bit value of a block: a hash in a node, or a MAC among its neighbours.
#[inline]
pub fn word(block: &[u8], position: usize) -> u64 {
    block[position * HASH_BYTES..].first_chunk().map_or(0, |bytes| u64::from_le_bytes(*bytes))
}

pub fn set_word(block: &mut [u8], position: usize, value: u64) {
    block[position * HASH_BYTES..][..HASH_BYTES].copy_from_slice(&value.to_le_bytes());
}

#[derive(Clone)]
pub struct Tree {
    pub shape: Rc<TreeShape>,
    hasher: Authenticator,
    /// Hashes omit the address, so all untouched nodes of a level are equal. Level 0 is a leaf.
    boot_blocks: Rc<[Vec<u8>]>,
}

impl Tree {
    /// A tree over leaves that are all zeros. Nodes are padded to `node_bytes`.
    pub fn new(
        shape: Rc<TreeShape>,
        hasher: Authenticator,
        leaf_bytes: usize,
        node_bytes: usize,
    ) -> Self {
        let mut boot_blocks = vec![vec![0; leaf_bytes]];
        let mut hash = hasher.hash(&[&boot_blocks[0]]);
        for _ in 0..shape.greatest_height() {
            let mut node = hash.to_le_bytes().repeat(shape.arity(1) as usize);
            node.resize(node_bytes, 0);
            hash = hasher.hash(&[&node]);
            boot_blocks.push(node);
        }
        Self { shape, hasher, boot_blocks: boot_blocks.into() }
    }

    #[inline]
    pub fn hash(&self, block: &[u8]) -> u64 {
        self.hasher.hash(&[block])
    }

    pub fn boot_root(&self) -> u64 {
        self.hash(self.boot_block(self.shape.height()))
    }

    pub fn boot_block(&self, level: u8) -> &[u8] {
        &self.boot_blocks[level as usize]
    }
}
