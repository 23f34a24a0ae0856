use super::{Normalising, StudyFile};
use serde::Serialize;
use std::collections::BTreeMap;
use ts_rs::TS;

/// A published work, and the studies that recompute its results.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct Paper {
    /// The short name that it goes by, such as "Horus".
    pub name: String,
    pub title: String,
    pub venue: String,
    pub idea: String,
    pub lessons: Vec<String>,
    pub assumptions: Vec<String>,
    /// Hardware costs that are copied from the paper, not computed.
    pub quoted: Vec<Quoted>,
    pub figures: Vec<Figure>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct Quoted {
    pub what: String,
    pub value: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct Figure {
    pub name: String,
    /// Where the paper has it, such as "Figure 11".
    pub cites: String,
    pub file: StudyFile,
    pub published: Vec<Published>,
    pub marks: Vec<Mark>,
    pub claims: Vec<Claim>,
}

/// The paper's value for one plotted point.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct Published {
    /// A value of each axis that the chart does not average, in the axes' order.
    pub at: Vec<String>,
    pub value: String,
    pub line: u64,
}

/// A labelled level across the chart.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct Mark {
    pub label: String,
    pub value: String,
    pub line: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct Claim {
    pub text: String,
    /// Empty for the chart's.
    pub metric: String,
    /// Read instead of a metric, by a claim that is an input.
    pub setting: String,
    pub at: BTreeMap<String, String>,
    /// Where the other point differs from `at`. Empty for the figure's baseline.
    pub against: BTreeMap<String, String>,
    pub normalise: Option<Normalising>,
    /// How the axes that `at` leaves open are reduced.
    pub over: Option<Reduction>,
    pub rising: Option<Ranking>,
    /// As the paper prints it, so that its rounding is known.
    pub paper: String,
    pub grade: Grade,
    pub calibrated: bool,
    /// Why it misses.
    pub cause: String,
    pub line: u64,
}

/// Values of one axis, from the least result to the greatest.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct Ranking {
    pub axis: String,
    pub values: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
#[ts(export)]
pub enum Reduction {
    Mean,
    Least,
    Greatest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
#[ts(export)]
pub enum Grade {
    Exact,
    Band,
    Order,
    Input,
}
