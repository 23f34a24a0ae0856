use super::Problem;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use ts_rs::TS;

/// The whole state of a run, as written in a scenario file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[ts(export)]
pub struct Scenario {
    pub title: String,
    pub preset: String,
    /// A 64-bit number in decimal.
    pub seed: String,
    pub script: String,
    /// Dotted key to value, as the user wrote it.
    pub set: BTreeMap<String, String>,
}

/// A scenario with the file lines that its pieces came from, to place problems in the file.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export)]
pub struct ScenarioFile {
    pub scenario: Scenario,
    /// The file line of the script's first line.
    pub script_line: u64,
    /// The script is one string with `\n` escapes, so all of it lies on that file line.
    pub script_is_inline: bool,
    pub setting_lines: BTreeMap<String, u64>,
    pub field_lines: BTreeMap<String, u64>,
}

/// What can be said of a scenario without running it.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export)]
pub struct Analysis {
    /// The scenario runs only if this is empty.
    pub problems: Vec<Problem>,
    pub notes: Vec<String>,
    /// Every declared setting, by key.
    pub settings: BTreeMap<String, SettingState>,
    /// The names in the script's `trace` lines.
    pub traces: Vec<String>,
    /// Schemes left at their defaults, for hardware that the script does not use.
    pub unused: Vec<&'static str>,
    /// Of the memory's design, and what it keeps through a power cut.
    pub promises: Vec<super::Promise>,
    pub parts: Vec<DesignPart>,
    /// The script's commands, but for those that have a problem.
    pub lines: Vec<ParsedLine>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct ParsedLine {
    pub line: u32,
    /// Its name and its group in the catalog.
    pub command: &'static str,
    pub group: &'static str,
    /// The command that `after` arms.
    pub timed: Option<&'static str>,
    /// The value of each argument of its clauses, in their order; "" for one that is left out.
    pub arguments: Vec<String>,
}

/// One of the parts that a memory's design is made of.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct DesignPart {
    pub name: &'static str,
    /// The part of the stage that shows it, or where it would be.
    pub place: &'static str,
    /// What it is now, in a few words.
    pub summary: String,
    /// The keys that change it.
    pub settings: Vec<&'static str>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export)]
pub struct SettingState {
    pub value: String,
    /// The value that it has when the scenario leaves it alone.
    pub preset_value: String,
    /// False when the other settings make this one idle.
    pub applies: bool,
}
