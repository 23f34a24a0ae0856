//! The files of studies and papers. The client expands a study into runs and grades the claims.

pub mod paper;
mod read;
#[cfg(test)]
mod rewrite_tests;
#[cfg(test)]
mod tests;
mod write;

pub use read::parse;
pub use write::{to_toml, update_toml};

use crate::protocol::{ChartKind, Normalising};

const KINDS: &[(&str, ChartKind)] = &[
    ("lines", ChartKind::Lines),
    ("bars", ChartKind::Bars),
    ("stacked", ChartKind::Stacked),
    ("heatmap", ChartKind::Heatmap),
];

const NORMALISINGS: &[(&str, Normalising)] = &[
    ("ratio", Normalising::Ratio),
    ("inverse", Normalising::Inverse),
    ("overhead", Normalising::Overhead),
    ("gain", Normalising::Gain),
    ("difference", Normalising::Difference),
];
