//! The user's corrections to what the reader would guess.

use super::clock::{TimeUnit, UNITS};
use super::columns::{Columns, ROLES};
use super::fields::excerpt;
use super::formats::{self, Format};
use super::summary::{Entry, TraceChoice, TraceChoices};
use crate::protocol::Problem;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// As written after the name in a `trace` line.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
#[ts(export, optional_fields)]
pub struct TraceOptions {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub format: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unit: Option<String>,
    /// A role for each column, separated by commas.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub columns: Option<String>,
    /// `core` or `controller`, for a memory trace.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub enters: Option<String>,
    /// What to do at a bad line: `stop` or `skip`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bad: Option<String>,
}

/// The options, understood.
#[derive(Clone, Default)]
pub(super) struct Overrides {
    pub format: Option<&'static Format>,
    pub unit: Option<TimeUnit>,
    pub columns: Option<Columns>,
    pub entry: Option<Entry>,
    pub skip_bad_lines: bool,
}

impl TraceOptions {
    pub fn choices() -> TraceChoices {
        TraceChoices {
            formats: formats::format_list(),
            units: UNITS.iter().map(|u| TraceChoice { name: u.name, title: u.title }).collect(),
            columns: ROLES.iter().map(|&(_, name, title)| TraceChoice { name, title }).collect(),
        }
    }

    pub fn check(&self) -> Result<(), Problem> {
        self.resolve().map(drop)
    }

    pub(super) fn resolve(&self) -> Result<Overrides, Problem> {
        let columns = self.columns.as_deref().map(Columns::parse).transpose()?;
        let format = self.format.as_deref().map(formats::named).transpose()?;
        if format.is_some() && columns.is_some() {
            return Err(Problem::new(
                "A format and a list of columns were both given.",
                "Give one of them: a format has its own columns.",
            ));
        }
        let entries = [("core", Entry::Core), ("controller", Entry::Controller)];
        let units = UNITS.map(|unit| (unit.name, unit));
        let unit = self.unit.as_ref().map(|name| name.replace(['µ', 'μ'], "u"));
        Ok(Overrides {
            format,
            columns,
            unit: choose("time unit", &unit, &units)?,
            entry: choose("place for a trace to enter", &self.enters, &entries)?,
            skip_bad_lines: choose("way to treat bad lines", &self.bad, &BAD)? == Some(true),
        })
    }
}

const BAD: [(&str, bool); 2] = [("stop", false), ("skip", true)];

fn choose<T: Copy>(
    what: &str,
    given: &Option<String>,
    choices: &[(&str, T)],
) -> Result<Option<T>, Problem> {
    given.as_deref().map(|name| pick(what, name, choices)).transpose()
}

pub(super) fn pick<T: Copy>(what: &str, given: &str, choices: &[(&str, T)]) -> Result<T, Problem> {
    let found = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(given.trim()));
    found.map(|&(_, value)| value).ok_or_else(|| {
        let names: Vec<&str> = choices.iter().map(|&(name, _)| name).collect();
        Problem::new(
            format!("\"{}\" is not a {what}.", excerpt(given.as_bytes())),
            format!("Use one of: {}.", names.join(", ")),
        )
    })
}
