use super::{Goal, ScenarioFile};
use serde::Serialize;
use ts_rs::TS;

/// Homework as its author wrote it, before a student's id fills in its variables.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export)]
pub struct Assignment {
    pub name: String,
    pub title: String,
    pub description: String,
    pub seed: String,
    pub most_units: f64,
    pub variables: Vec<Variable>,
    pub tasks: Vec<Task>,
}

/// Something that differs from student to student.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct Variable {
    pub name: String,
    pub values: Vec<String>,
    pub line: u64,
}

/// A question if it has an `answer`, and otherwise a challenge.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export)]
pub struct Task {
    pub name: String,
    pub text: String,
    pub points: f64,
    pub line: u64,
    pub source: ScenarioFile,
    pub answer: Option<String>,
    pub within: Option<String>,
    pub allow: Vec<String>,
    pub most_lines: f64,
    pub unlock: Vec<String>,
    pub smallest: Option<String>,
    /// The attacker that the student's design must stop, if there is one.
    pub stop: Option<Opponent>,
}

/// The attack finder, within fixed bounds.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct Opponent {
    pub goals: Vec<Goal>,
    pub depth: u32,
    pub power: bool,
}
