use super::{Choice, Promise, Scenario};
use serde::Serialize;
use std::collections::BTreeMap;
use ts_rs::TS;

/// How an attack on one scheme ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
#[ts(export)]
pub enum MatrixVerdict {
    Hidden,
    /// The read is right, in a script that changes no bytes.
    Intact,
    Detected,
    /// Access control refused the attack.
    Blocked,
    /// The change was found, and undone.
    Corrected,
    Leaked,
    Corrupt,
    Stale,
    /// The read fails even without the attack.
    Lost,
    /// The read is right although bytes were changed.
    NoEffect,
    /// The machine has no such part.
    NotApplicable,
}

#[derive(Clone, Debug, Serialize, TS)]
#[ts(export)]
pub struct MatrixCell {
    pub verdict: MatrixVerdict,
    /// The scheme promises to stop this attack.
    pub promised: bool,
    /// It promises so, and did not.
    pub broken: bool,
    /// The caption of the telling step, or why the attack cannot be run.
    pub reason: String,
    /// The first alarm, or else the last outcome. None if the attack cannot be run.
    pub at: Option<MatrixStep>,
}

/// A script line, and a number of steps after its first.
#[derive(Clone, Copy, Debug, Serialize, TS)]
#[ts(export)]
pub struct MatrixStep {
    pub line: u32,
    pub offset: u64,
}

#[derive(Clone, Debug, Serialize, TS)]
#[ts(export)]
pub struct MatrixRow {
    /// As `offchip run` takes it.
    pub name: &'static str,
    /// The script's opening narration.
    pub story: String,
    pub scenario: Scenario,
    /// The promise that the attack puts to the test.
    pub tests: Option<Promise>,
    /// One for each column.
    pub cells: Vec<MatrixCell>,
}

#[derive(Clone, Debug, Serialize, TS)]
#[ts(export)]
pub struct MatrixColumn {
    pub choice: Choice,
    /// The settings that make the column: the choice, and those that it needs.
    pub set: BTreeMap<String, String>,
    /// Its values of the settings that any column of the table needs.
    pub context: BTreeMap<String, String>,
    pub promises: Vec<Promise>,
}

/// Every attack of one kind against every choice of one setting.
#[derive(Clone, Debug, Serialize, TS)]
#[ts(export)]
pub struct MatrixTable {
    pub title: &'static str,
    pub setting: &'static str,
    pub columns: Vec<MatrixColumn>,
    pub rows: Vec<MatrixRow>,
}
