//! Tells a file's format, delimiter and time unit from its first lines.

use super::clock::{self, TimeUnit};
use super::columns::Role;
use super::fields::{DELIMITERS, Delimiter, Splitter, excerpt};
use super::fit::{Fit, Grammar, NumberedLine};
use super::formats::FORMATS;
use super::header::{is_grouped, preamble_length, role_of};
use super::options::Overrides;
use super::summary::{Clock, Entry, TracePreview};
use crate::protocol::{Problem, Site};

const SAMPLE_LINES: usize = 1000;
const SAMPLE_BYTES: usize = 1 << 20;
const PREVIEW_ROWS: usize = 5;

/// The first lines that are not blank or comments, with their numbers.
#[derive(Default)]
pub struct Sample {
    pub lines: Vec<NumberedLine>,
    bytes: usize,
}

/// All that is needed to read the rest of the file.
pub struct Dialect {
    pub grammar: Grammar,
    pub delimiter: Delimiter,
    pub entry: Entry,
    pub unit: TimeUnit,
    pub unit_guess: Option<&'static str>,
    /// The last line that may be a title or header; 0 if none may.
    pub preamble_end: u64,
}

impl Sample {
    /// Returns whether the sample is now large enough.
    pub fn add(&mut self, number: u64, line: &[u8]) -> bool {
        self.lines.push((number, line.to_vec()));
        self.bytes += line.len();
        self.lines.len() >= SAMPLE_LINES || self.bytes >= SAMPLE_BYTES
    }

    pub fn detect(&self, overrides: &Overrides) -> Result<Dialect, Problem> {
        let chosen = overrides.columns.clone().map(Grammar::Mapped);
        let fit = match chosen.or(overrides.format.map(Grammar::Known)) {
            _ if self.lines.is_empty() => return Err(empty()),
            Some(grammar) => Fit::best(&self.lines, &grammar),
            None => self.guess()?,
        };
        let (entry, unit) = match &fit.grammar {
            Grammar::Known(format) => (format.entry, format.unit),
            Grammar::Mapped(columns) => (columns.entry(), None),
        };
        let (unit, unit_guess) = match (overrides.unit, fit.header_unit(), unit) {
            (Some(unit), ..) => (unit, None),
            (_, Some(unit), _) => (unit, Some("the header names it")),
            (.., Some(unit)) => (unit, None),
            _ if entry != Entry::Drive => (clock::CYCLES, Some("it is a memory trace")),
            _ if !fit.stamps_have_mark => (clock::NANOSECONDS, Some("the times are whole numbers")),
            _ if matches!(fit.grammar, Grammar::Mapped(_)) => {
                (clock::SECONDS, Some("the times have decimals"))
            }
            _ => (clock::MILLISECONDS, Some("the times have decimals, as DiskSim's do")),
        };
        if entry == Entry::Drive && (unit.clock == Clock::Cycles || overrides.entry.is_some()) {
            return Err(Problem::new(
                "A block trace goes to the drive, and its times are not core cycles.",
                "Leave out `enters`, and give a unit from s to ns.",
            ));
        }
        let Fit { grammar, delimiter, .. } = fit;
        Ok(Dialect {
            grammar,
            delimiter,
            entry: overrides.entry.unwrap_or(entry),
            unit,
            unit_guess,
            preamble_end: self.lines[..preamble_length(&self.lines)]
                .last()
                .map_or(0, |line| line.0),
        })
    }

    fn guess(&self) -> Result<Fit, Problem> {
        let mut fits: Vec<Fit> =
            FORMATS.iter().map(|f| Fit::best(&self.lines, &Grammar::Known(f))).collect();
        // Where two formats fit alike, a column that never falls is a clock, not a gap.
        let rank = |fit: &Fit| (fit.good, fit.stamps && !fit.stamps_fall, !fit.stamps_fall);
        fits.retain(|fit| fit.good > 0 && fit.good >= fit.bad);
        let best = fits.iter().map(rank).max();
        fits.retain(|fit| Some(rank(fit)) == best);
        if fits.len() > 1 {
            let (names, titles): (Vec<_>, Vec<_>) = fits.iter().map(|f| f.grammar.names()).unzip();
            return Err(Problem::new(
                format!("The format is ambiguous: the lines fit {}.", titles.join(" and ")),
                format!("Choose the format: {}.", names.join(" or ")),
            ));
        }
        let fit = fits.pop().ok_or_else(|| self.unknown())?;
        fit.check_header()?;
        Ok(fit)
    }

    fn unknown(&self) -> Problem {
        let data = self.lines.get(preamble_length(&self.lines));
        let Some((number, line)) = data else {
            return Problem::new(
                "The file holds words but no records: no line is an access or a request.",
                "Check that it is the trace, and that the recording worked.",
            );
        };
        let TracePreview { columns, rows, .. } = self.preview();
        if let Some(grouped) = rows.iter().flatten().find(|cell| is_grouped(cell.as_bytes())) {
            let cause = format!(
                "The lines fit no known format, and numbers such as \"{grouped}\" seem to have \
                 thousands separators."
            );
            let fix = "Save the numbers in plain digits; or, if that is a decimal, say what each \
                       column holds.";
            return Problem::new(cause, fix).at(Site::File { line: *number });
        }
        let example = if columns.iter().any(|&role| role != Role::Unused.name()) {
            columns.join(",")
        } else {
            "time,op,address".into()
        };
        Problem::new(
            format!("\"{}\" is in no known trace format.", excerpt(line)),
            format!(
                "If it is a trace, say what each column holds, such as columns={example}; \
                 or choose a format to see why it does not fit."
            ),
        )
        .at(Site::File { line: *number })
    }

    pub fn preview(&self) -> TracePreview {
        let last_resort = self.lines.len().min(1);
        let first = Some(preamble_length(&self.lines))
            .filter(|&at| at < self.lines.len())
            .unwrap_or(last_resort);
        let rows = &self.lines[first..self.lines.len().min(first + PREVIEW_ROWS)];
        let mut splitter = Splitter::default();
        let splits_all = |delimiter: &Delimiter| {
            rows.iter().all(|(_, line)| {
                let fields = splitter.split(line, *delimiter);
                // lackey and blkparse have one comma inside a field.
                fields.len() > 2 || (fields.len() == 2 && !line.trim_ascii().contains(&b' '))
            })
        };
        let delimiter = DELIMITERS.into_iter().find(splits_all).unwrap_or(Delimiter::Blanks);
        let mut split = |(_, line): &NumberedLine| splitter.split(line, delimiter).strings();
        let rows: Vec<_> = rows.iter().map(&mut split).collect();
        let width = rows.iter().map(Vec::len).max().unwrap_or(0);
        let header = self.lines[..first].last().map(split).filter(|names| names.len() == width);
        let header = header.unwrap_or_default();
        let role = |at: usize| header.get(at).map_or(Role::Unused, |name| role_of(name)).name();
        TracePreview { columns: (0..width).map(role).collect(), header, rows }
    }
}

fn empty() -> Problem {
    Problem::new(
        "The file is empty, or has only blank lines and comments.",
        "Check that the recording or the download finished.",
    )
}
