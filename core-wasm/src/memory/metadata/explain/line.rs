use super::MOST_SHOWN;
use crate::memory::design::{Counter, CounterFormat, Design, Inputs};
use crate::memory::metadata::sealer::seed;
use crate::memory::metadata::{Advance, Meta, Sealer};
use crate::memory::{LINE_BYTES, Layout, Line, LineAddr};
use crate::protocol::{
    DataKind, Home, Operand, OperandField, Operation, OperationKind, Rack, RackSlot,
};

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

    pub fn design(&self) -> &Design {
        &self.sealer.map.design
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

    fn fields(&self, inputs: Inputs) -> Vec<OperandField> {
        let address = OperandField::new("address", DataKind::Control, self.line)
            .origin("The line's place in memory.");
        [
            inputs.address.then_some(address),
            inputs.counter.then(|| self.counter_field(self.counter)),
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    fn ciphertext(&self, bytes: &Line) -> Operand {
        Operand::ciphertext(bytes).home(Home::new(self.line.place(), self.subject(), 0))
    }

    pub fn pad(&self) -> Vec<Operation> {
        let seed = seed(self.sealer.map.design.pad, self.line, self.counter);
        self.sealer
            .cipher
            .explain_pad(seed, self.fields(self.sealer.map.design.pad), LINE_BYTES as usize)
            .into_iter()
            .collect()
    }

    pub fn encryption(&self, plain: &Line, stored: &Line) -> Vec<Operation> {
        let plain = Operand::plaintext(plain).origin("What the program wrote, from the cache.");
        let seed = seed(self.sealer.map.design.pad, self.line, self.counter);
        self.sealer.cipher.explain(
            seed,
            self.fields(self.sealer.map.design.pad),
            plain,
            self.ciphertext(stored),
        )
    }

    /// The pad, then the XOR that gave `plain`.
    pub fn decryption(&self, plain: &Line) -> Vec<Operation> {
        let (seed, mut stored) =
            (seed(self.sealer.map.design.pad, self.line, self.counter), *plain);
        self.sealer.cipher.apply(seed, &mut stored);
        let (stored, plain) = (self.ciphertext(&stored), Operand::plaintext(plain));
        self.sealer.cipher.explain(seed, self.fields(self.sealer.map.design.pad), stored, plain)
    }

    /// A MAC as it lies in its block.
    pub fn stored_mac(&self, name: &str, mac: u64) -> Operand {
        let map = &self.sealer.map;
        let home = map
            .mac_of(self.line)
            .map(|(block, position)| self.home(block, map.mac_bytes(position).start));
        Operand { home, ..self.short(name, mac) }
    }

    pub fn short(&self, name: &str, mac: u64) -> Operand {
        let bytes = self.sealer.map.design.mac.map_or(8, |mac| mac.bits.div_ceil(8) as usize);
        Operand::new(name, DataKind::Mac, &mac.to_le_bytes()[..bytes])
    }

    pub fn mac(&self, stored: &Line, mac: Operand) -> Vec<Operation> {
        let Some(design) = self.sealer.map.design.mac else { return Vec::new() };
        let (seed, keyed) =
            (seed(design.inputs, self.line, self.counter), &self.sealer.authenticator);
        let parts = [self.ciphertext(stored), seed.operand(self.fields(design.inputs))];
        if design.bits == 64 {
            return keyed.explain(OperationKind::Mac, &parts, mac);
        }
        let whole = Operand::word("all 64 bits", DataKind::Mac, keyed.mac(seed, stored));
        let bits = Operand::new("bits", DataKind::Control, &[design.bits as u8]).text(design.bits);
        let mut operations = keyed.explain(OperationKind::Mac, &parts, whole.clone());
        operations.extend(
            (!operations.is_empty())
                .then(|| Operation::new(OperationKind::Truncate, [whole, bits], mac)),
        );
        operations
    }

    pub fn mac_check(&self, stored: &Line, computed: u64, expected: u64) -> Vec<Operation> {
        Operation::checked(
            self.mac(stored, self.short("computed now", computed)),
            self.stored_mac("stored MAC", expected),
        )
    }

    /// Major and minor are one number, so their overflow is a carry. Nothing, for a greater leap.
    pub fn increment(&self, before: Counter) -> Vec<Operation> {
        let bits = if let CounterFormat::Split { minor_bits, .. } = self.sealer.map.format {
            minor_bits
        } else {
            0
        };
        let value = |counter: Counter| {
            u128::from(counter.major) << bits | u128::from(counter.minor.unwrap_or(0))
        };
        let operand = |name: &str, counter: Counter| {
            let field = OperandField { name: name.into(), ..self.counter_field(counter) };
            Operand::new(name, DataKind::Counter, &value(counter).to_be_bytes()).fields([field])
        };
        let step = || {
            Operation::new(
                OperationKind::Increment,
                [operand("old counter", before)],
                operand("counter", self.counter),
            )
        };
        (value(before) + 1 == value(self.counter)).then(step).into_iter().collect()
    }

    fn rack(&self, name: &str, block: &[u8]) -> Rack {
        let (format, (meta, position)) =
            (self.sealer.map.format, self.sealer.map.counter_of(self.line));
        let lines = self.sealer.map.lines_under(meta).enumerate();
        let lines = lines.skip(position / MOST_SHOWN * MOST_SHOWN).take(MOST_SHOWN);
        let slot = |(at, line)| RackSlot {
            name: LineAddr(line).to_string(),
            value: format.get(block, at).to_string(),
            current: at == position,
        };
        Rack {
            name: name.into(),
            note: format.describe(block),
            data: DataKind::Counter,
            slots: lines.map(slot).collect(),
        }
    }

    /// The counters of the line's block, if they are few or their packing changes.
    pub fn neighbours(&self, block: &[u8]) -> Vec<Rack> {
        let format = self.sealer.map.format;
        let is_telling =
            format.lines() < MOST_SHOWN as u64 || matches!(format, CounterFormat::Morphable { .. });
        is_telling.then(|| self.rack("Its block", block)).into_iter().collect()
    }

    /// The counters of the line's block, before an advance and after it.
    pub fn before_and_after(&self, advance: &Advance) -> [Rack; 2] {
        let mut new = advance.old;
        self.sealer.map.format.advance(&mut new, advance.position);
        [self.rack("Before", &advance.old), self.rack("After", &new)]
    }
}
