//! The pieces of an inspection.

use crate::kernel::text::{as_text, hex};
use crate::protocol::{DataKind, Field, Inspection, ScriptAction, Section};

pub fn field(name: impl ToString, value: impl ToString) -> Field {
    Field::new(name, value)
}

impl Inspection {
    pub fn new(title: impl Into<String>, summary: impl Into<String>) -> Self {
        Self { title: title.into(), summary: summary.into(), ..Self::default() }
    }

    pub fn fields(&mut self, heading: &str, fields: impl IntoIterator<Item = Field>) {
        let fields: Vec<Field> = fields.into_iter().collect();
        if !fields.is_empty() {
            self.sections.push(Section::Fields { heading: heading.into(), fields });
        }
    }

    /// Marks the bytes that differ from `reference`.
    pub fn bytes(&mut self, heading: &str, bytes: &[u8], data: DataKind, reference: Option<&[u8]>) {
        let pairs = bytes.iter().zip(reference.unwrap_or_default()).zip(0..);
        let marked = pairs
            .filter(|((ours, theirs), _)| ours != theirs)
            .map(|(_, position)| position)
            .collect();
        self.sections.push(Section::Bytes {
            heading: heading.into(),
            hex: hex(bytes),
            data,
            marked,
        });
    }

    /// Shows plaintext as text if it is text, and as bytes if not.
    pub fn plaintext(&mut self, heading: &str, bytes: &[u8]) {
        let data = DataKind::Plaintext;
        match as_text(bytes) {
            Some(text) => {
                let text = if text.is_empty() { "(zeros)" } else { text };
                self.sections.push(Section::Text {
                    heading: heading.into(),
                    text: text.into(),
                    data,
                });
            }
            None => self.bytes(heading, bytes, data, None),
        }
    }

    pub fn action(&mut self, label: &str, script: String) {
        self.actions.push(ScriptAction {
            label: label.into(),
            script,
            attack: false,
            typed: false,
        });
    }

    /// An action whose script has `""` where the user's text goes.
    pub fn typed_action(&mut self, label: &str, script: String) {
        self.actions.push(ScriptAction { label: label.into(), script, attack: false, typed: true });
    }

    pub fn attack(&mut self, label: impl Into<String>, script: String) {
        self.actions.push(ScriptAction { label: label.into(), script, attack: true, typed: false });
    }
}
