//! What the reader found, as it crosses to TypeScript.

use super::clock::UNITS;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Where a trace's records enter the machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
#[ts(export, rename = "TraceEntry")]
pub enum Entry {
    /// A program's own accesses, which go through the caches.
    Core,
    /// Accesses that were recorded below the caches.
    Controller,
    Drive,
}

/// What [`Record::time`](super::Record::time) counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
#[ts(export, rename = "TraceClock")]
pub enum Clock {
    /// The file has no times: each record follows the one before.
    Untimed,
    /// Instructions that the core runs between records.
    Instructions,
    /// The record is due at this core cycle.
    Cycles,
    /// The record is due at this time.
    Nanoseconds,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export)]
pub struct TraceSummary {
    pub format: &'static str,
    pub format_title: &'static str,
    pub entry: Entry,
    pub records: u64,
    pub reads: u64,
    pub writes: u64,
    pub bytes_read: u64,
    pub bytes_written: u64,
    pub volumes: u32,
    pub clock: Clock,
    /// The unit of the file's time stamps, if it has any.
    pub time_unit: Option<&'static str>,
    /// Why that unit was chosen, if the format leaves it open and the user did not say.
    pub time_unit_guess: Option<&'static str>,
    /// From the first record to the last, in the trace's clock.
    pub duration: u64,
    /// The 4 KiB pages touched, in bytes.
    pub footprint_bytes: u64,
    /// False if there were too many pages to count, so that the footprint is a lower bound.
    pub footprint_exact: bool,
    /// A hash of the records. Compression, encoding and layout do not change it.
    pub id: String,
    /// What was done to the records, and so bears on a run.
    pub notes: Vec<String>,
    /// The lines that are not records, apart from blank ones.
    pub skipped: Vec<String>,
}

impl TraceSummary {
    /// For a report: the unit that the time stamps were read in, if there are any.
    pub fn unit_note(&self) -> Option<String> {
        let name = self.time_unit?;
        let title = UNITS.iter().find(|unit| unit.name == name).map_or(name, |unit| unit.title);
        Some(match self.time_unit_guess {
            Some(reason) => {
                format!("Its times are read as {title}, because {reason}. `unit=` changes that.")
            }
            None => format!("Its times are read as {title}."),
        })
    }
}

/// The start of a file, for the user to check a guess or to map columns.
#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct TracePreview {
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// A role for each column, guessed from its name and values; `-` where there is no guess.
    pub columns: Vec<&'static str>,
}

/// One value of a trace option.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct TraceChoice {
    pub name: &'static str,
    pub title: &'static str,
}

/// The values that trace options take, for forms and help.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct TraceChoices {
    pub formats: Vec<TraceChoice>,
    pub units: Vec<TraceChoice>,
    pub columns: Vec<TraceChoice>,
}
