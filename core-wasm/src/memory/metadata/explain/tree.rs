use super::MOST_SHOWN;
use crate::integrity::{HASH_BYTES, Node, root_operand, word};
use crate::kernel::text::short_digest;
use crate::memory::design::Counter;
use crate::memory::design::counters::SEALED_BYTES;
use crate::memory::metadata::counter_tree::Above;
use crate::memory::metadata::sealer::{OWN_MAC, block_seed};
use crate::memory::metadata::{Guard, Meta, STORED_ROOT, Sealer};
use crate::memory::parts::{CONTROLLER, ROOT};
use crate::memory::{Layout, LineAddr};
use crate::protocol::{
    DataKind, Home, Operand, OperandField, Operation, OperationKind, Place, Rack, RackSlot,
};

/// Operations on the tree.
pub struct TreeWork<'a> {
    pub sealer: &'a Sealer,
    pub layout: &'a Layout,
}

impl TreeWork<'_> {
    fn name(&self, meta: Meta) -> String {
        self.layout.name(self.sealer.map.block(meta))
    }

    fn node_name(&self, node: Node) -> String {
        self.name(self.sealer.map.at_node(node))
    }

    /// `cached` is its slot, if it does not come from memory.
    fn place(&self, meta: Meta, cached: Option<Place>) -> Place {
        cached.unwrap_or_else(|| self.layout.place(self.sealer.map.block(meta)))
    }

    /// A block as it is hashed.
    fn block(&self, meta: Meta, bytes: &[u8], cached: Option<Place>) -> Operand {
        let map = &self.sealer.map;
        let lines = map.lines_under(meta).map(LineAddr).enumerate();
        let (data, fields): (_, Vec<_>) = match (meta, &self.sealer.tree) {
            (Meta::Node(node), Some(tree)) => {
                (DataKind::Tree, tree.fields(node, bytes, None, |node| self.node_name(node)))
            }
            (Meta::Node(node), None) => (DataKind::Tree, self.counters(node, bytes, None)),
            (Meta::Counter(_), _) => {
                let mut counters: Vec<_> =
                    lines.map(|(at, line)| (line, map.format.get(bytes, at))).collect();
                counters.sort_by_cached_key(|(_, counter)| u64::from(counter.low() == 0));
                let field = |(line, counter): (LineAddr, Counter)| {
                    OperandField::new(line.to_string(), DataKind::Counter, counter)
                        .origin(format!("The counter of line {line}."))
                };
                (DataKind::Counter, counters.into_iter().take(MOST_SHOWN).map(field).collect())
            }
            _ => {
                let field = |(at, line): (usize, LineAddr)| {
                    OperandField::new(
                        line.to_string(),
                        DataKind::Mac,
                        short_digest(map.mac_in(bytes, at)),
                    )
                    .origin(format!("The MAC of line {line}."))
                };
                (DataKind::Mac, lines.take(MOST_SHOWN).map(field).collect())
            }
        };
        let block = Operand::new(self.name(meta), data, bytes).fields(fields);
        let block = block.home(Home::new(self.place(meta, cached), self.name(meta), 0));
        match meta {
            Meta::Mac(number) => {
                Operand { bytes: self.sealer.change(number, bytes).into(), ..block }.origin(
                    "The block XORed with its value at boot, which is what the tree hashes.",
                )
            }
            _ => block,
        }
    }

    /// The hash of a block, as its parent's `bytes` hold it.
    pub fn entry(&self, child: Meta, bytes: &[u8], cached: Option<Place>) -> Option<Operand> {
        let Guard::Node(node, position) = self.sealer.map.guard(child) else { return None };
        let place = self.place(Meta::Node(node), cached);
        Some(
            self.sealer.tree.as_ref()?.entry((node, position), bytes, place, |n| self.node_name(n)),
        )
    }

    /// The root of a tree of hashes, with the one that it `was`.
    pub fn root(&self, top: Meta, hash: u64, was: Option<u64>) -> Operand {
        if self.sealer.map.design.tree.is_some_and(|tree| tree.root_on_chip) {
            return root_operand(ROOT, hash, was);
        }
        Operand::word("root", DataKind::Tree, hash).home(Home::new(
            self.layout.place(STORED_ROOT),
            "stored root",
            self.sealer.map.root_of(top) * HASH_BYTES,
        ))
    }

    /// A counter tree's node: its children's counters, about the one at `position`.
    fn counters(&self, node: Node, bytes: &[u8], position: Option<usize>) -> Vec<OperandField> {
        let (map, start) = (&self.sealer.map, position.unwrap_or(0) / MOST_SHOWN * MOST_SHOWN);
        let field = |(at, child)| {
            let (counter, name) =
                (map.format_of(Meta::Node(node))?.get(bytes, at), self.name(child));
            let field = OperandField::new(&name, DataKind::Tree, counter)
                .origin(format!("How often {name} has had a new MAC."));
            Some(OperandField { current: position == Some(at), ..field })
        };
        map.children(node).enumerate().skip(start).take(MOST_SHOWN).filter_map(field).collect()
    }

    /// What a block's own MAC takes besides the block.
    pub(in crate::memory::metadata) fn counter_above(
        &self,
        meta: Meta,
        counter: Counter,
        above: Above<'_>,
    ) -> Operand {
        let seed = block_seed(self.sealer.map.key(meta), counter);
        let (home, fields) = match (above, self.sealer.map.guard(meta)) {
            (Above::Node(bytes, cached), Guard::Node(node, position)) => (
                Some(Home::new(self.place(Meta::Node(node), cached), self.node_name(node), 0)),
                self.counters(node, bytes, Some(position)),
            ),
            (Above::Detached, _) => (Some(Home::new(CONTROLLER, "spare register", 0)), Vec::new()),
            _ => (self.root(meta, 0, None).home, Vec::new()),
        };
        let name = home.as_ref().map_or("", |home| &home.name);
        let name = format!("counter in {}{name}", if fields.is_empty() { "the " } else { "" });
        let origin = "With the block's own number, it makes each version's MAC unlike any other's.";
        Operand {
            home,
            ..Operand::new(name, DataKind::Tree, &seed).text(counter).fields(fields).origin(origin)
        }
    }

    fn block_mac(&self, block: Operand, above: Operand, mac: Operand) -> Vec<Operation> {
        let block = Operand { bytes: block.bytes[..SEALED_BYTES].into(), ..block };
        self.sealer.hasher.explain(OperationKind::Mac, &[block, above], mac)
    }

    /// `bytes` end in their new MAC.
    pub fn seal(&self, meta: Meta, bytes: &[u8], above: Operand) -> Vec<Operation> {
        let mac = Operand::word("its new MAC", DataKind::Mac, word(bytes, OWN_MAC));
        self.block_mac(self.block(meta, bytes, Some(CONTROLLER)), above, mac)
    }

    pub fn seal_check(
        &self,
        meta: Meta,
        bytes: &[u8],
        above: Operand,
        computed: u64,
    ) -> Vec<Operation> {
        let home = Home::new(self.place(meta, None), self.name(meta), SEALED_BYTES);
        let stored = Operand::word("came with", DataKind::Mac, word(bytes, OWN_MAC)).home(home);
        let computed = Operand::word("computed", DataKind::Mac, computed);
        Operation::checked(self.block_mac(self.block(meta, bytes, None), above, computed), stored)
    }

    /// A node's counters before an overflow and after it.
    pub fn overflow(&self, node: Node, position: usize, [old, new]: [&[u8]; 2]) -> [Rack; 2] {
        let slot = |OperandField { name, value, current, .. }| RackSlot { name, value, current };
        [("Before", old), ("After", new)].map(|(name, bytes)| Rack {
            name: name.into(),
            note: self
                .sealer
                .map
                .format_of(Meta::Node(node))
                .map(|format| format.describe(bytes))
                .unwrap_or_default(),
            data: DataKind::Tree,
            slots: self.counters(node, bytes, Some(position)).into_iter().map(slot).collect(),
        })
    }

    pub fn check(&self, meta: Meta, bytes: &[u8], computed: u64, above: Operand) -> Vec<Operation> {
        let (tree, block) = (self.sealer.tree.as_ref(), self.block(meta, bytes, None));
        tree.map(|tree| tree.explain_check(block, computed, above)).unwrap_or_default()
    }

    pub fn update(&self, meta: Meta, bytes: &[u8], from: Place, above: Operand) -> Vec<Operation> {
        let (tree, block) = (self.sealer.tree.as_ref(), self.block(meta, bytes, Some(from)));
        tree.map(|tree| tree.explain_update(block, above)).unwrap_or_default()
    }
}
