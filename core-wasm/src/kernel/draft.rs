use super::{Span, Time, text};
use crate::protocol::{Check, DataKind, Outcome, Place};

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
        }
    }

    pub fn from(self, from: Place) -> Self {
        Self { from: Some(from), ..self }
    }

    pub fn block(self, block: Place) -> Self {
        Self { block: Some(block), ..self }
    }

    pub fn label(self, label: impl Into<String>) -> Self {
        Self { label: label.into(), ..self }
    }

    /// Without this or `busy`, the event takes the time of the one before it.
    pub fn time(self, time: Time) -> Self {
        Self { time: Some(time), ..self }
    }

    pub fn busy(self, span: Span) -> Self {
        Self { span: Some(span), time: Some(span.end), ..self }
    }

    pub fn check(self, subject: impl Into<String>, computed: u64, expected: u64) -> Self {
        let check = Check {
            subject: subject.into(),
            computed: text::digest(computed),
            expected: text::digest(expected),
            passed: computed == expected,
        };
        Self { check: Some(check), ..self }
    }

    pub fn outcome(self, outcome: Outcome) -> Self {
        Self { outcome: Some(outcome), ..self }
    }
}
