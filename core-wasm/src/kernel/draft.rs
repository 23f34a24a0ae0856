use super::{Span, Time, text};
use crate::protocol::{Check, Computation, DataKind, Operation, Outcome, Place, Rack};

/// An event as an engine tells it. The recorder adds its step and script line.
#[derive(Clone)]
pub struct Draft {
    pub(super) at: Place,
    pub(super) data: DataKind,
    pub(super) caption: String,
    pub(super) from: Option<Place>,
    pub(super) block: Option<Place>,
    pub(super) label: String,
    pub(super) time: Option<Time>,
    pub(super) span: Option<Span>,
    pub(super) check: Option<Check>,
    pub(super) outcome: Option<Outcome>,
    pub(super) message: Option<String>,
    pub(super) computation: Option<Computation>,
}

impl Draft {
    pub fn new(at: Place, data: DataKind, caption: impl Into<String>) -> Self {
        Self {
            at,
            data,
            caption: caption.into(),
            from: None,
            block: None,
            label: String::new(),
            time: None,
            span: None,
            check: None,
            outcome: None,
            message: None,
            computation: None,
        }
    }

    pub fn from(self, from: Place) -> Self {
        Self { from: Some(from), ..self }
    }

    pub fn block(self, block: Place) -> Self {
        Self { block: Some(block), ..self }
    }

    pub fn label(self, label: impl Into<String>) -> Self {
        Self { label: label.into().replace(text::UNCOMPUTED, "hash"), ..self }
    }

    /// Without this or `busy`, the event takes the time of the one before it.
    pub fn time(self, time: Time) -> Self {
        Self { time: Some(time), ..self }
    }

    pub fn busy(self, span: Span) -> Self {
        Self { span: Some(span), time: Some(span.end), ..self }
    }

    pub fn check(self, subject: impl Into<String>, computed: u64, expected: u64) -> Self {
        let digest =
            |value| if computed | expected == 0 { String::new() } else { text::digest(value) };
        let check = Check {
            subject: subject.into(),
            computed: digest(computed),
            expected: digest(expected),
            passed: computed == expected,
        };
        Self { check: Some(check), ..self }
    }

    pub fn message(self, message: impl Into<String>) -> Self {
        Self { message: Some(message.into()), ..self }
    }

    pub fn computes(self, subject: impl Into<String>, operations: Vec<Operation>) -> Self {
        let computation = Computation { subject: subject.into(), operations, racks: Vec::new() };
        Self { computation: Some(computation), ..self }
    }

    /// Comes after `computes`.
    pub fn racks(mut self, racks: impl IntoIterator<Item = Rack>) -> Self {
        if let Some(computation) = &mut self.computation {
            computation.racks.extend(racks);
        }
        self
    }

    pub fn outcome(self, outcome: Outcome) -> Self {
        Self { outcome: Some(outcome), ..self }
    }
}
