//! What users write: scenario files, settings, script lines and links. It knows no engine.

pub mod assignment;
mod choices;
pub mod document;
mod fields;
pub mod file;
pub mod link;
pub mod preset;
pub mod remedy;
mod rewrite;
mod setting;
mod settings;
pub mod study;
pub mod units;
mod words;

pub use choices::Choices;
pub(crate) use choices::choices;
pub use setting::{OURS, Setting, SettingGroup};
pub use settings::{FREQUENCY, Settings};
pub use words::Words;

use crate::protocol::Problem;

/// The limit on a scenario, and on an inflated link.
pub const SCENARIO_LIMIT: usize = 1 << 20;

pub fn too_long(what: &str) -> Problem {
    Problem::new(
        format!("The {what} is over the scenario limit of 1 MiB."),
        "Shorten the script: a `workload` or `trace` line stands for many accesses.",
    )
}
