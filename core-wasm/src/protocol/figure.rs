//! What the stage can draw in place of the machine, or beside it.

use super::{DataKind, Operand, Operation, Place, Rack};
use serde::Serialize;
use ts_rs::TS;

/// One of the few steps that tell a script line. The others are bookkeeping.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct KeyStep {
    /// A line's last key step stands at its end, when all the bookkeeping is done. It repeats an
    /// earlier one if that is the point of a lesson's scene.
    pub step: u64,
    pub line: u32,
    pub name: String,
    /// The parts that it involves.
    pub parts: Vec<String>,
    /// The step of the event that it tells.
    #[serde(skip)]
    pub told: u64,
}

/// Who computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
#[ts(export)]
pub enum Side {
    Chip,
    Drive,
    Attacker,
}

/// All that has been computed for one subject, up to a step.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct CloseUp {
    pub subject: String,
    /// The part that computes.
    pub at: Place,
    pub side: Side,
    pub operations: Vec<Operation>,
    /// How many of the last operations are this step's.
    pub fresh: usize,
    pub racks: Vec<Rack>,
    pub exhibits: Vec<Exhibit>,
}

/// What lies off chip, at this step, where an operand is kept.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct Exhibit {
    pub value: Operand,
    /// The name of the operand or field that it stands for.
    pub feeds: String,
    /// The chip writes it, and does not read it.
    pub written: bool,
    /// The chip has a newer value, which has yet to get there.
    pub outdated: bool,
    /// Its name in an attack: "data 0x40".
    pub target: Option<String>,
}

/// The messages of a script line's block requests, so far.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct Sequence {
    pub parties: Vec<Party>,
    pub messages: Vec<Message>,
    /// The message that this step tells, by position.
    pub current: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct Party {
    pub name: &'static str,
    pub trusted: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct Message {
    /// Parties, by position. They are the same for work that a party does itself.
    pub from: usize,
    pub to: usize,
    pub text: String,
    pub data: DataKind,
    /// How many like it came in a row.
    pub count: u32,
    /// How many completions the engine holds after it.
    pub held: u32,
}

/// The memory requests of one drain.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export)]
pub struct DrainLane {
    pub name: String,
    /// In order; or, for a drain too long to list, by kind.
    pub runs: Vec<RequestRun>,
    /// How many of them were made before the battery died, if it did.
    pub flat_after: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct RequestRun {
    pub name: &'static str,
    pub data: DataKind,
    pub count: u64,
}

/// Why an attack has had no effect yet, and the script lines that would give it one.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct Hint {
    pub text: String,
    pub label: &'static str,
    /// To go before the attack's line, and after it.
    pub before: Option<String>,
    pub after: Option<String>,
}
