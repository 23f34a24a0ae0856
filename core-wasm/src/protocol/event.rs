use super::Computation;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use ts_rs::TS;

/// Something that the stage draws and the inspector opens: a part, or one slot or block of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[ts(export)]
pub struct Place {
    /// On chip: `core`, `l1`, `l2`, `llc`, `controller`, `counter-cache`, `mac-cache`,
    /// `tree-cache`, `aes`, `hash`, `root`, `queue`. Off chip: `memory` as a whole, its regions
    /// `data`, `counter`, `mac` and `node`, and `attacker`. Each engine adds its own.
    #[ts(type = "string")]
    pub part: Cow<'static, str>,
    /// A cache's slot (`set * ways + way`) or a region's block.
    pub index: Option<u64>,
}

impl Place {
    pub const fn part(part: &'static str) -> Self {
        Self { part: Cow::Borrowed(part), index: None }
    }

    pub const fn at(part: &'static str, index: u64) -> Self {
        Self { part: Cow::Borrowed(part), index: Some(index) }
    }
}

/// What some bytes are. Each kind has one colour everywhere on screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
#[ts(export)]
pub enum DataKind {
    Plaintext,
    Ciphertext,
    Counter,
    Mac,
    Tree,
    Attack,
    /// Commands, addresses and everything else that is neither data nor its protection.
    Control,
}

/// What happens in an event. The player can jump to the next or previous event of any kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
#[ts(export)]
pub enum EventKind {
    /// A script line begins.
    Command,
    /// A trace, generator or drain starts its next access.
    Request,
    Hit,
    Miss,
    /// A block takes a cache slot.
    Fill,
    Evict,
    /// A block travels from `from` to `at`.
    Transfer,
    Cipher,
    Hash,
    /// A comparison that passed.
    Check,
    /// A counter, register or table changes in place.
    Update,
    Overflow,
    /// A comparison that failed.
    Alarm,
    Attack,
    /// A command's outcome, or an expectation's.
    Result,
    Power,
    /// The script is over.
    End,
}

impl EventKind {
    pub const COUNT: usize = Self::End as usize + 1;
}

/// How a command ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
#[ts(export)]
pub enum Outcome {
    Ok,
    Stale,
    Corrupt,
    Detected,
    Unchecked,
    Leaked,
    Hidden,
    Equal,
    Different,
    /// Access control refused the command.
    Blocked,
    /// A read gave the right data, once an error in it had been corrected.
    Corrected,
}

impl Outcome {
    pub const NAMED: [(&str, Self); 11] = [
        ("ok", Self::Ok),
        ("stale", Self::Stale),
        ("corrupt", Self::Corrupt),
        ("detected", Self::Detected),
        ("unchecked", Self::Unchecked),
        ("leaked", Self::Leaked),
        ("hidden", Self::Hidden),
        ("equal", Self::Equal),
        ("different", Self::Different),
        ("blocked", Self::Blocked),
        ("corrected", Self::Corrected),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMED[self as usize].0
    }
}

/// Two values that the hardware compared, as hex. In `timing` both are empty.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct Check {
    /// What was checked, such as "Tree level 1".
    pub subject: String,
    pub computed: String,
    pub expected: String,
    pub passed: bool,
}

/// The interval for which an event occupies a resource: one bar of the timeline.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export)]
pub struct Busy {
    /// The timeline's row, as shown: "Caches", "AES", "Hash", "Memory".
    pub lane: &'static str,
    pub start_ns: f64,
    pub end_ns: f64,
}

/// One step on screen. Events come in causal order; their times may overlap or step back.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export)]
pub struct Event {
    /// Counted from 1.
    pub step: u64,
    /// The step at which this event's atomic unit (an access, a drained line) began.
    pub unit: u64,
    /// The script line that caused it, from 1; 0 for the closing event.
    pub line: u32,
    pub kind: EventKind,
    pub data: DataKind,
    /// Where it happens, or where the block arrives.
    pub at: Place,
    /// Where the block sets out, if it travels.
    pub from: Option<Place>,
    /// The off-chip block that it concerns.
    pub block: Option<Place>,
    pub time_ns: f64,
    pub busy: Option<Busy>,
    /// A few words for the travelling block or the badge.
    pub label: String,
    /// One sentence with this run's values.
    pub caption: String,
    pub check: Option<Check>,
    pub outcome: Option<Outcome>,
    /// What it tells another party, for the sequence diagram.
    #[serde(skip)]
    pub message: Option<String>,
    /// A frame sends these in its close-up.
    #[serde(skip)]
    pub computation: Option<Computation>,
}
