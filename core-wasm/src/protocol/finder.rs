use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use ts_rs::TS;

/// What the attack finder tries to bring about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
#[ts(export)]
pub enum Goal {
    Leak,
    Corrupt,
    Stale,
    PadReuse,
    FalseAlarm,
    LostWrite,
}

impl Goal {
    pub const ALL: [Self; 6] =
        [Self::Leak, Self::Corrupt, Self::Stale, Self::PadReuse, Self::FalseAlarm, Self::LostWrite];

    /// As a file or an option writes it.
    pub fn name(self) -> &'static str {
        ["leak", "corrupt", "stale", "pad-reuse", "false-alarm", "lost-write"][self as usize]
    }
}

/// What a hostile hypervisor may do, beside the physical attacker.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
#[ts(export)]
pub enum HostMove {
    Remap,
    Alias,
    Discard,
    /// It watches a victim through the side channels.
    Spy,
}

/// The bounds of a search. What is left out has its default.
#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(default)]
#[ts(export, optional_fields)]
pub struct SearchOptions {
    pub goals: Option<Vec<Goal>>,
    /// Of every exhaustive search. With it there are no walks, unless `walks` asks for some.
    pub depth: Option<u32>,
    pub walks: Option<u32>,
    /// The memory bound: how many states may be remembered.
    pub states: Option<u32>,
    /// False leaves power cuts out.
    pub power: Option<bool>,
    /// By default all but `spy` if the design has access control, and otherwise none.
    pub host: Option<Vec<HostMove>>,
    /// The moves of a game so far. The search then goes on from there, with the game's moves.
    pub game: Option<Vec<String>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
#[ts(export)]
pub enum SearchState {
    Running,
    Finished,
    /// It met its memory bound.
    Stopped,
}

#[derive(Clone, Debug, Serialize, TS)]
#[ts(export)]
pub struct SearchReport {
    pub format: u32,
    pub state: SearchState,
    /// From 0 to 1.
    pub done: f64,
    /// Every state that a move has led to, whether or not it was new.
    pub states: u64,
    pub goals: Vec<GoalReport>,
    pub covered: Vec<Coverage>,
}

#[derive(Clone, Debug, Serialize, TS)]
#[ts(export)]
pub struct GoalReport {
    pub goal: Goal,
    /// The machine promises to prevent what was found or, if nothing was, anything that was tried.
    pub promised: bool,
    pub found: bool,
    /// Its last command with an outcome shows the break. Empty if none was found.
    pub script: String,
    /// The moves that the break takes after the opening or, with none, the depth to which every
    /// move was tried.
    pub depth: u32,
    /// Until it was found, or in all.
    pub states: u64,
    pub story: Option<BreakStory>,
}

/// A break, for a reader.
#[derive(Clone, Debug, Serialize, TS)]
#[ts(export)]
pub struct BreakStory {
    /// Whether it is a sector that is attacked, and not a line of memory.
    pub disk: bool,
    pub moves: Vec<MoveOffer>,
    /// A script that narrates it.
    pub lesson: String,
    pub culprit: Option<Culprit>,
}

/// The part that let a break through, as shown by a change to it that stops the same moves.
#[derive(Clone, Debug, Serialize, TS)]
#[ts(export)]
pub struct Culprit {
    pub part: String,
    /// What it is now.
    pub summary: String,
    pub mend: BTreeMap<String, String>,
    /// That change in words.
    pub advice: String,
}

/// What one search has tried: every sequence of these moves up to `depth`, or random ones.
#[derive(Clone, Debug, Serialize, TS)]
#[ts(export)]
pub struct Coverage {
    /// The lines or sectors that the program uses.
    pub lines: Vec<String>,
    pub power: bool,
    /// The program runs in a VM, under a hostile hypervisor.
    pub host: bool,
    pub moves: Vec<&'static str>,
    pub targets: Vec<String>,
    pub depth: u32,
    /// How many random walks of `depth` moves; none for an exhaustive search.
    pub walks: Option<u32>,
    /// The distinct ones of an exhaustive search, or all that the walks passed through.
    pub states: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
#[ts(export)]
pub enum Player {
    Program,
    Attacker,
    Power,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct MoveOffer {
    /// What a game's list of moves calls it.
    pub name: String,
    pub player: Player,
    /// "Flip a bit", and "the MAC of line 0x40".
    pub verb: &'static str,
    pub object: String,
}

/// A game after some moves.
#[derive(Clone, Debug, Serialize, TS)]
#[ts(export)]
pub struct Game {
    /// The opening and the moves.
    pub script: String,
    /// The line at which the latest move begins.
    pub line: u32,
    pub played: Vec<MoveOffer>,
    /// Whether the latest move raised an alarm.
    pub alarmed: bool,
    pub offers: Vec<MoveOffer>,
    /// The goals that have been reached.
    pub reached: Vec<Goal>,
}
