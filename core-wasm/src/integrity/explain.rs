//! One rung of a tree, as operations: a block is hashed, and the hash lies in the block above.

use super::{HASH_BYTES, Node, Tree, word};
use crate::kernel::text::{digest, short_digest};
use crate::protocol::{DataKind, Home, Operand, OperandField, Operation, OperationKind, Place};

const MOST_SHOWN: usize = 8;

/// The subject of every rung, so that a path is drawn as one.
pub const TREE_SUBJECT: &str = "the tree";

impl Tree {
    /// The hashes in a node, as far as they are neighbours of the one at `position`.
    pub fn fields(
        &self,
        node: Node,
        bytes: &[u8],
        position: Option<usize>,
        name: impl Fn(Node) -> String,
    ) -> Vec<OperandField> {
        let start = position.unwrap_or(0) / MOST_SHOWN * MOST_SHOWN;
        let field = |(at, child)| {
            let (child, hash) = (name(child), short_digest(word(bytes, at)));
            let field = OperandField::new(&child, DataKind::Tree, hash)
                .origin(format!("The hash of {child}, as {} holds it.", name(node)));
            OperandField { current: position == Some(at), ..field }
        };
        self.shape.children(node).enumerate().skip(start).take(MOST_SHOWN).map(field).collect()
    }

    /// One hash of a node that lies at `place`.
    pub fn entry(
        &self,
        (node, position): (Node, usize),
        bytes: &[u8],
        place: Place,
        name: impl Fn(Node) -> String,
    ) -> Operand {
        Operand::word(format!("hash in {}", name(node)), DataKind::Tree, word(bytes, position))
            .home(Home::new(place, name(node), position * HASH_BYTES))
            .fields(self.fields(node, bytes, Some(position), name))
    }

    /// `block` is hashed, and the result replaces `above`.
    pub fn explain_update(&self, block: Operand, above: Operand) -> Vec<Operation> {
        self.hasher.explain(OperationKind::Hash, &[block], above)
    }

    /// `block` is hashed, and the result is compared with `above`.
    pub fn explain_check(&self, block: Operand, computed: u64, above: Operand) -> Vec<Operation> {
        let origin = format!("The chip has just hashed {}.", block.name);
        let computed = Operand::word("computed", DataKind::Tree, computed).origin(origin);
        Operation::checked(self.explain_update(block, computed), above)
    }
}

/// The value of a register on chip, with the one that it `was` until now.
pub fn root_operand(register: Place, hash: u64, was: Option<u64>) -> Operand {
    let root = Operand::word("root", DataKind::Tree, hash)
        .home(Home::new(register, "root register", 0))
        .origin("It never leaves the chip, so no attacker can put an old one back.");
    Operand { was: was.map(digest), ..root }
}
