use super::{Axis, Normalising, StudyFile};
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
    pub free: Vec<FreeParameter>,
    pub figures: Vec<Figure>,
}

/// Something that the paper leaves open, so that we had to choose it.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct FreeParameter {
    /// The plausible values other than ours, which is the one that a figure runs with.
    pub axis: Axis,
    /// What the paper says of it, and why we chose our value and this range.
    pub reason: String,
    pub line: u64,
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
    /// Those of the paper that one of its claims depends on.
    pub free: Vec<FreeParameter>,
    pub claims: Vec<Claim>,
}

/// The paper's value for one plotted point.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct Published {
    /// A value of each axis that the chart does not average, in the axes' order.
    pub at: Vec<String>,
    pub value: String,
    /// How we worked it out. Empty if the paper prints it.
    pub derived: String,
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
    /// How we worked that value out. Empty if the paper prints it.
    pub derived: String,
    pub grade: Grade,
    /// Why agreement shows nothing, as with arithmetic on inputs. Empty for a result.
    pub given: String,
    /// The names of the free parameters that it depends on.
    pub free: Vec<String>,
    /// Something that no free parameter varies was chosen to fit it.
    pub calibrated: bool,
    /// Why it does not hold.
    pub cause: String,
    /// Our value when `cause` was written, or one for each value ranked.
    pub pinned: Vec<String>,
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
    Geomean,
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
