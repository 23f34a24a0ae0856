use super::DataKind;
use serde::Serialize;
use ts_rs::TS;

/// Everything that is declared: the source of forms, tooltips, completion and the reference.
#[derive(Clone, Debug, Serialize, TS)]
#[ts(export)]
pub struct Catalog {
    pub version: &'static str,
    pub presets: Vec<PresetInfo>,
    pub settings: Vec<SettingInfo>,
    pub groups: Vec<SettingGroupInfo>,
    pub metrics: Vec<MetricInfo>,
    pub commands: Vec<CommandInfo>,
    /// What an attack can aim at.
    pub targets: Vec<CommandInfo>,
}

#[derive(Clone, Debug, Serialize, TS)]
#[ts(export)]
pub struct PresetInfo {
    pub name: &'static str,
    pub title: String,
}

#[derive(Clone, Debug, Serialize, TS)]
#[ts(export)]
pub struct SettingGroupInfo {
    pub name: &'static str,
    /// The topic of the manual that explains it, such as `timing#dram`.
    pub manual: &'static str,
}

#[derive(Clone, Debug, Serialize, TS)]
#[ts(export)]
pub struct SettingInfo {
    pub key: &'static str,
    pub label: &'static str,
    /// The form's section.
    pub group: &'static str,
    pub help: &'static str,
    /// A paper's table, or "our assumption".
    pub source: &'static str,
    pub default: &'static str,
    /// The values allowed, in words.
    pub range: String,
    pub kind: SettingKind,
    /// Empty unless `kind` is `choice`.
    pub choices: Vec<Choice>,
    /// Shown beside the stage, not only under "All settings".
    pub primary: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
#[ts(export)]
pub enum SettingKind {
    Choice,
    /// "true" or "false".
    Flag,
    Count,
    Size,
    Time,
    /// A number with a unit of its own, such as "4 GHz", or with none.
    Quantity,
}

/// One value of a choice setting.
#[derive(Clone, Copy, Debug, Serialize, TS)]
#[ts(export)]
pub struct Choice {
    pub value: &'static str,
    pub label: &'static str,
    pub help: &'static str,
}

/// A metric whose key extends another's (`memory.reads.data`) is a part of that total.
#[derive(Clone, Debug, Serialize, TS)]
#[ts(export)]
pub struct MetricInfo {
    pub key: String,
    pub label: String,
    pub group: &'static str,
    pub unit: Unit,
    pub help: String,
    /// The colour of its bar.
    pub data: Option<DataKind>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
#[ts(export)]
pub enum Unit {
    Count,
    Ns,
    Bytes,
    /// From 0 to 1, shown as a percentage.
    Share,
    Ratio,
    PerSecond,
    BytesPerSecond,
    Joules,
    CubicCm,
}

#[derive(Clone, Debug, Serialize, TS)]
#[ts(export)]
pub struct CommandInfo {
    /// The words that begin it, such as "flush all".
    pub name: &'static str,
    pub usage: &'static str,
    pub example: &'static str,
    pub help: &'static str,
    /// "Program", "Workloads", "Attacks", "Checks" and so on.
    pub group: &'static str,
    /// What follows the name.
    pub clauses: Vec<Clause>,
}

/// A stretch of a command's line: each argument's `before` and its value, and then `after`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct Clause {
    /// It is left out if all its arguments are.
    pub optional: bool,
    pub arguments: Vec<Argument>,
    pub after: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct Argument {
    /// The fixed text that leads up to it, such as `xor ` or `count=`.
    pub before: String,
    pub kind: ArgumentKind,
    pub label: String,
    /// The setting that it overrides, whose value counts if it is left out.
    pub setting: Option<&'static str>,
    /// What the example has here, if anything. A target's name is followed by its own arguments.
    pub example: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
#[ts(export)]
pub enum ArgumentKind {
    Address,
    Sector,
    /// Of a tree, from 1.
    Level,
    /// A count, or a position from 0.
    Number,
    /// Of a capture or a VM.
    Name,
    /// One that exists.
    Vm,
    /// One of the catalog's `targets`.
    Target,
    /// It is written in double quotes.
    Text,
    /// A number, which may have a unit.
    Quantity,
    Word,
}
