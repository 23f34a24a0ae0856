use super::{Outcome, Problem};
use serde::Serialize;
use std::collections::BTreeMap;
use ts_rs::TS;

/// Metric key to value.
pub type MetricValues = BTreeMap<String, f64>;

/// What `offchip run --json` prints.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct Report {
    pub format: u32,
    pub version: &'static str,
    /// "real" or "timing".
    pub fidelity: &'static str,
    pub results: Vec<CommandResult>,
    pub expectations: Vec<Expectation>,
    /// The commands that a timed power cut abandoned or kept from starting.
    pub interrupted: Vec<Interruption>,
    pub metrics: MetricValues,
    /// Nothing, if the program made no miss and no disk request, and kept nothing busy.
    pub bottleneck: Option<Bottleneck>,
    pub notes: Vec<String>,
    /// A hash of the outcomes and the main metrics, which links carry.
    pub digest: String,
}

/// What limits a run's speed.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct Bottleneck {
    /// What follows `utilisation.` in a saturated resource's metric, or else "latency".
    pub name: &'static str,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct CommandResult {
    /// The script line, from 1.
    pub line: u32,
    pub command: String,
    pub outcome: Outcome,
    /// The step by which the outcome is known.
    pub step: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct Expectation {
    pub line: u32,
    pub command: String,
    pub passed: bool,
    /// A timed power cut kept the command that it checks from ending. It has then not passed.
    pub skipped: bool,
    /// What the run gave.
    pub found: String,
    pub step: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct Interruption {
    pub line: u32,
    pub command: String,
    /// The last step of the command.
    pub step: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
#[ts(export)]
pub enum RunState {
    Running,
    /// A streamed trace needs more input.
    Starved,
    Finished,
    /// A command was refused. The steps before it can still be shown.
    Failed,
}

/// How far the first pass through the script has come.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export)]
pub struct Progress {
    pub state: RunState,
    /// Steps 1 to `steps` can be shown.
    pub steps: u64,
    pub line: u32,
    /// How much of the current line is done, from 0 to 1.
    pub line_done: f64,
    pub time_ns: f64,
    pub problem: Option<Problem>,
}

/// The run so far at a glance, for the scrubber and the charts.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export)]
pub struct Overview {
    pub lines: Vec<LineStart>,
    pub cues: Vec<Cue>,
    /// The steps of the first alarms.
    pub alarms: Vec<u64>,
    /// At most a few hundred, evenly spread.
    pub samples: Vec<Sample>,
    /// The block requests, once one has ended.
    pub requests: Option<super::RequestHistory>,
    pub misreads: Vec<Misread>,
    /// Those of the lines before the first long one.
    pub key_steps: Vec<super::KeyStep>,
}

/// A script line in which the program accepted bad data, whether or not the line has an outcome.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct Misread {
    pub line: u32,
    /// `stale` or `corrupt`. A line with both is listed twice.
    pub grade: super::Outcome,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export)]
pub struct LineStart {
    pub line: u32,
    pub step: u64,
    pub time_ns: f64,
    /// The command's group in the catalog.
    pub group: &'static str,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export)]
pub struct Sample {
    pub step: u64,
    pub time_ns: f64,
    pub metrics: MetricValues,
}

/// A script line that speaks to a lesson's reader, and not to the machine.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(tag = "kind", rename_all = "kebab-case")]
#[ts(export)]
pub enum Cue {
    Say { line: u32, text: String },
    Ask { line: u32, text: String, metric: Option<String>, added: bool },
    Show { line: u32, parts: Vec<String>, metrics: Vec<String> },
    Hurry { line: u32 },
    Variant { line: u32, label: String, set: BTreeMap<String, String> },
}
