//! Building operations. Do it only inside an event's closure, so that it costs nothing unheard.

use crate::protocol::{DataKind, Home, Operand, OperandField, Operation, OperationKind, Place};

impl Home {
    pub fn new(place: Place, name: impl ToString, offset: usize) -> Self {
        Self { place, name: name.to_string(), offset, outside: false }
    }
}

impl Operand {
    pub fn new(name: impl Into<String>, data: DataKind, bytes: &[u8]) -> Self {
        Self {
            name: name.into(),
            bytes: bytes.into(),
            data,
            text: None,
            fields: Vec::new(),
            origin: String::new(),
            home: None,
            was: None,
            secret: false,
            changed: Vec::new(),
        }
    }

    /// A MAC or a hash, in the order that memory holds its bytes.
    pub fn word(name: impl Into<String>, data: DataKind, value: u64) -> Self {
        Self::new(name, data, &value.to_le_bytes())
    }

    pub fn plaintext(bytes: &[u8]) -> Self {
        Self::new("plaintext", DataKind::Plaintext, bytes).secret()
    }

    pub fn ciphertext(bytes: &[u8]) -> Self {
        Self::new("ciphertext", DataKind::Ciphertext, bytes)
    }

    pub fn text(self, text: impl ToString) -> Self {
        Self { text: Some(text.to_string()), ..self }
    }

    pub fn origin(self, origin: impl Into<String>) -> Self {
        Self { origin: origin.into(), ..self }
    }

    pub fn home(self, home: Home) -> Self {
        Self { home: Some(home), ..self }
    }

    pub fn fields(self, fields: impl Into<Vec<OperandField>>) -> Self {
        Self { fields: fields.into(), ..self }
    }

    pub fn secret(self) -> Self {
        Self { secret: true, ..self }
    }

    /// Marks the bytes that are not zero.
    pub fn marked(self) -> Self {
        let changed = (0..).zip(&self.bytes).filter(|(_, byte)| **byte != 0).map(|(at, _)| at);
        Self { changed: changed.collect(), ..self }
    }
}

impl OperandField {
    pub fn new(name: impl Into<String>, data: DataKind, value: impl ToString) -> Self {
        let (name, value, origin) = (name.into(), value.to_string(), String::new());
        Self { name, value, data, origin, home: None, current: false, changed: false }
    }

    pub fn origin(self, origin: impl Into<String>) -> Self {
        Self { origin: origin.into(), ..self }
    }

    pub fn home(self, home: Home) -> Self {
        Self { home: Some(home), ..self }
    }
}

impl Operation {
    pub fn new(kind: OperationKind, inputs: impl Into<Vec<Operand>>, output: Operand) -> Self {
        Self { kind, inputs: inputs.into(), output }
    }

    pub fn compare(a: Operand, b: Operand) -> Self {
        let equal = Operand::new("match", DataKind::Control, &[(a.bytes == b.bytes).into()]);
        Self::new(OperationKind::Compare, [a, b], equal)
    }

    /// A comparison by access control, which refuses and raises no alarm.
    pub fn permit(a: Operand, b: Operand) -> Self {
        let mut comparison = Self::compare(a, b);
        comparison.output.name = "allowed".into();
        comparison
    }

    /// Some operations, and then the comparison of their result with what it should be.
    pub fn checked(mut operations: Vec<Self>, expected: Operand) -> Vec<Self> {
        let computed = operations.last().map(|last| last.output.clone());
        operations.extend(computed.map(|computed| Self::compare(computed, expected)));
        operations
    }
}
