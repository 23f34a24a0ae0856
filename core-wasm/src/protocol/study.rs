use super::{Scenario, ScenarioFile};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use ts_rs::TS;

/// A scenario, the axes along which it varies, and how to draw the result.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[ts(export)]
pub struct Study {
    pub scenario: Scenario,
    pub description: String,
    /// How many seeds each point runs with, counting up from the scenario's.
    pub seeds: u32,
    pub axes: Vec<Axis>,
    /// What turns a point into its baseline: an axis or a setting, and its value.
    pub baseline: BTreeMap<String, String>,
    pub chart: ChartSpec,
}

/// It has `values` or `variants`, never both.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[ts(export)]
pub struct Axis {
    pub name: String,
    /// The settings that take each value. With none, the value replaces `{name}` in the script.
    pub settings: Vec<String>,
    /// Single values, or ranges such as "8 KiB to 1 MiB times 2".
    pub values: Vec<String>,
    pub variants: Vec<Variant>,
}

/// A labelled bundle of changes to the scenario.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[ts(export)]
pub struct Variant {
    pub label: String,
    pub preset: Option<String>,
    pub script: Option<String>,
    pub set: BTreeMap<String, String>,
}

/// Empty text leaves the choice to the chart.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export)]
pub struct ChartSpec {
    pub kind: ChartKind,
    /// Metrics, or formulas over them.
    pub metrics: Vec<String>,
    /// What the plotted value is called.
    pub label: String,
    pub x: String,
    /// Places the points of `x` by this metric instead of by their values.
    pub x_metric: String,
    pub series: String,
    /// Axes that are averaged away.
    pub mean: Vec<String>,
    pub normalise: Option<Normalising>,
    pub log_x: bool,
    pub log_y: bool,
    /// Means are geometric. If no axis is averaged, bars gain a last group with the mean along `x`.
    pub geomean: bool,
    /// The ends of the value's axis, as quantities.
    pub y_min: String,
    pub y_max: String,
    /// A whisker is the 95% confidence interval over the seeds, instead of their range.
    pub confidence: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
#[ts(export)]
pub enum ChartKind {
    #[default]
    Lines,
    Bars,
    Stacked,
    Heatmap,
}

/// How a value is set against its baseline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
#[ts(export)]
pub enum Normalising {
    /// value / baseline
    Ratio,
    /// baseline / value
    Inverse,
    /// value / baseline - 1
    Overhead,
    /// 1 - value / baseline
    Gain,
    /// value - baseline
    Difference,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct StudyFile {
    pub study: Study,
    /// The lines of its pieces. Axes are the fields "axis 1", "axis 2" and so on.
    pub source: ScenarioFile,
}
