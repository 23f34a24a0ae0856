//! Counter mode, its MACs and its tree, as operations.

use super::sealer::seed;
use super::{Counter, CounterFormat, Guard, Meta, Sealer};
use crate::integrity::{HASH_BYTES, Node, word};
use crate::kernel::text::short_digest;
use crate::memory::{LINE_BYTES, Layout, Line, LineAddr};
use crate::protocol::{
    DataKind, Home, Operand, OperandField, Operation, OperationKind, Place, Rack, RackSlot,
};

const MOST_SHOWN: usize = 8;

/// Operations on one line under one counter.
pub struct LineWork<'a> {
    pub sealer: &'a Sealer,
    pub layout: &'a Layout,
    pub line: LineAddr,
    pub counter: Counter,
}

impl LineWork<'_> {
    pub fn subject(&self) -> String {
        format!("line {}", self.line)
    }

    fn home(&self, meta: Meta, offset: usize) -> Home {
        let block = self.sealer.map.block(meta);
        Home::new(self.layout.place(block), self.layout.name(block), offset)
    }

    fn counter_field(&self, counter: Counter) -> OperandField {
        let (block, position) = self.sealer.map.counter_of(self.line);
        let origin = match counter.minor {
            Some(minor) => format!(
                "Counts the line's writes: major {}, which its neighbours share, and its own minor {minor}.",
                counter.major
            ),
            None => "Counts the line's writes.".into(),
        };
        let field = OperandField::new("counter", DataKind::Counter, counter);
        field.origin(origin).home(self.home(block, position))
    }

    fn fields(&self) -> Vec<OperandField> {
        let address = OperandField::new("address", DataKind::Control, self.line)
            .origin("The line's place in memory.");
        vec![address, self.counter_field(self.counter)]
    }

    fn ciphertext(&self, bytes: &Line) -> Operand {
        Operand::ciphertext(bytes).home(Home::new(self.line.place(), self.subject(), 0))
    }

    pub fn pad(&self) -> Vec<Operation> {
        let seed = seed(self.line, self.counter);
        self.sealer
            .cipher
            .explain_pad(seed, self.fields(), LINE_BYTES as usize)
            .into_iter()
            .collect()
    }

    pub fn encryption(&self, plain: &Line, stored: &Line) -> Vec<Operation> {
        let plain = Operand::plaintext(plain).origin("What the program wrote, from the cache.");
        let seed = seed(self.line, self.counter);
        self.sealer.cipher.explain(seed, self.fields(), plain, self.ciphertext(stored))
    }

    /// The pad, then the XOR that gave `plain`.
    pub fn decryption(&self, plain: &Line) -> Vec<Operation> {
        let (seed, mut stored) = (seed(self.line, self.counter), *plain);
        self.sealer.cipher.apply(seed, &mut stored);
        let (stored, plain) = (self.ciphertext(&stored), Operand::plaintext(plain));
        self.sealer.cipher.explain(seed, self.fields(), stored, plain)
    }

    /// A MAC as it lies in its block.
    pub fn stored_mac(&self, name: &str, mac: u64) -> Operand {
        let home = self.sealer.map.mac_of(self.line);
        let home = home.map(|(block, position)| self.home(block, position * HASH_BYTES));
        Operand { home, ..Operand::word(name, DataKind::Mac, mac) }
    }

    pub fn mac(&self, stored: &Line, mac: Operand) -> Vec<Operation> {
        let parts = [self.ciphertext(stored), seed(self.line, self.counter).operand(self.fields())];
        self.sealer.authenticator.explain(OperationKind::Mac, &parts, mac)
    }

    /// Major and minor are one number, so an overflow is a carry.
    pub fn increment(&self, before: Counter) -> Vec<Operation> {
        let bits = match self.sealer.map.format {
            CounterFormat::Split { minor_bits, .. } => minor_bits,
            CounterFormat::Monolithic => 0,
        };
        let operand = |name, counter: Counter| {
            let value = u128::from(counter.major) << bits | u128::from(counter.minor.unwrap_or(0));
            let field = OperandField { name, ..self.counter_field(counter) };
            Operand::new(&field.name, DataKind::Counter, &value.to_be_bytes()).fields([field])
        };
        let (old, new) =
            (operand("old counter".into(), before), operand("counter".into(), self.counter));
        vec![Operation::new(OperationKind::Increment, [old], new)]
    }

    fn rack(&self, name: &str, note: &str, counter: impl Fn(usize) -> Counter) -> Rack {
        let (block, position) = self.sealer.map.counter_of(self.line);
        let lines = self.sealer.map.lines_under(block).enumerate();
        let lines = lines.skip(position / MOST_SHOWN * MOST_SHOWN).take(MOST_SHOWN);
        let slot = |(at, line)| RackSlot {
            name: LineAddr(line).to_string(),
            value: counter(at).to_string(),
            current: at == position,
        };
        Rack {
            name: name.into(),
            note: note.into(),
            data: DataKind::Counter,
            slots: lines.map(slot).collect(),
        }
    }

    /// The counters of the line's block, if they are few enough to be seen together.
    pub fn neighbours(&self, block: &[u8]) -> Vec<Rack> {
        let format = self.sealer.map.format;
        let rack =
            || self.rack("Its block", "major:minor of each line", |at| format.get(block, at));
        (format.lines() < MOST_SHOWN as u64).then(rack).into_iter().collect()
    }

    /// The counters of the line's block, before an overflow and after it.
    pub fn overflow(&self, old: &Line) -> [Rack; 2] {
        [
            self.rack("Before", "major:minor of each line", |at| {
                self.sealer.map.format.get(old, at)
            }),
            self.rack("After", "one major for all, so every pad is new", |_| self.counter),
        ]
    }
}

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
            (Meta::Counter(_), _) => {
                let mut counters: Vec<_> =
                    lines.map(|(at, line)| (line, map.format.get(bytes, at))).collect();
                counters.sort_by_cached_key(|(_, counter)| {
                    u64::from(counter.minor.map_or(counter.major, u64::from) == 0)
                });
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
                        short_digest(word(bytes, at)),
                    )
                    .origin(format!("The MAC of line {line}."))
                };
                (DataKind::Mac, lines.map(field).collect())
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

    pub fn check(&self, meta: Meta, bytes: &[u8], computed: u64, above: Operand) -> Vec<Operation> {
        let (tree, block) = (self.sealer.tree.as_ref(), self.block(meta, bytes, None));
        tree.map(|tree| tree.explain_check(block, computed, above)).unwrap_or_default()
    }

    pub fn update(&self, meta: Meta, bytes: &[u8], from: Place, above: Operand) -> Vec<Operation> {
        let (tree, block) = (self.sealer.tree.as_ref(), self.block(meta, bytes, Some(from)));
        tree.map(|tree| tree.explain_update(block, above)).unwrap_or_default()
    }
}
