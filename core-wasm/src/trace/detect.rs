//! Tells a file's format, delimiter and time unit from its first lines.

use super::clock::{self, TimeUnit};
use super::fields::{Delimiter, Splitter, excerpt};
use super::fit::{Fit, Grammar, NumberedLine};
use super::formats::{FORMATS, Format, is_measurement};
use super::header::{is_grouped, preamble_length};
use super::options::Overrides;
use super::summary::{Clock, Entry, TracePreview};
use super::table::Table;
use crate::protocol::{Problem, Site};

const SAMPLE_LINES: usize = 1000;
const SAMPLE_BYTES: usize = 1 << 20;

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
    /// How many columns are read, if the first lines have more.
    pub ignores_after: Option<usize>,
}

impl Dialect {
    /// `None` if the file is to be read as text.
    pub fn binary(head: &[u8], overrides: &Overrides) -> Result<Option<Self>, Problem> {
        let fits = |format: &&Format| match overrides.format {
            Some(chosen) => {
                format.binary.is_some() && chosen.name == format.name && !head.is_empty()
            }
            None => {
                format.binary.is_some_and(|binary| (binary.fits)(head))
                    && overrides.columns.is_none()
            }
        };
        match FORMATS.iter().copied().filter(fits).collect::<Vec<_>>()[..] {
            [] => Ok(None),
            [format] => Ok(Some(Self {
                grammar: Grammar::Known(format),
                delimiter: Delimiter::Blanks,
                entry: overrides.entry.unwrap_or(format.entry),
                unit: overrides.unit.or(format.unit).unwrap_or(clock::CYCLES),
                unit_guess: None,
                preamble_end: 0,
                ignores_after: None,
            })),
            ref several => {
                Err(ambiguous(several.iter().map(|format| (format.name, format.title)).collect()))
            }
        }
    }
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
        let entry = match &fit.grammar {
            Grammar::Known(format) => format.entry,
            Grammar::Mapped(columns) => columns.entry(),
        };
        let given = overrides.unit.map(|unit| (unit, None));
        let (unit, unit_guess) = given.or_else(|| fit.unit()).ok_or_else(|| no_unit(entry))?;
        let width = fit.grammar.format().map(|format| format.width);
        let ignores_after = width.filter(|_| fit.explained.0 < fit.good);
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
            ignores_after,
            preamble_end: self.lines[..preamble_length(&self.lines)]
                .last()
                .map_or(0, |line| line.0),
        })
    }

    /// Of the formats that read most of the lines, takes the plausible one that explains the most.
    fn guess(&self) -> Result<Fit, Problem> {
        let fits = FORMATS.iter().map(|format| Fit::best(&self.lines, &Grammar::Known(format)));
        let mut fits: Vec<_> = fits
            .filter(|fit| fit.has_own_header() || (fit.good > 0 && fit.good >= fit.bad))
            .map(|fit| (fit.ambiguity(), fit))
            .collect();
        let rank = |(ambiguity, fit): &(Option<String>, Fit)| {
            (fit.has_own_header(), ambiguity.is_none(), fit.explained)
        };
        let best = fits.iter().map(rank).max();
        fits.retain(|fit| Some(rank(fit)) == best);
        fits.sort_by_cached_key(|(_, fit)| u64::from(fit.has_other_delimiter()));
        let names: Vec<_> = fits.iter().map(|(_, fit)| fit.grammar.names()).collect();
        match fits.into_iter().next() {
            Some((None, fit)) if names.len() == 1 => Ok(fit),
            Some((None, _)) => Err(ambiguous(names)),
            _ if self.is_measurements() => Err(Problem::new(
                "The lines look like fio's latency or bandwidth log, which is not a list of requests with their offsets.",
                "Record the job with `--write_iolog=FILE`. If the file is a trace after all, choose its format.",
            )),
            Some((Some(ambiguity), fit)) => {
                let title = names[0].1;
                let names: Vec<_> = names.iter().map(|&(name, _)| name).collect();
                let line = fit.header.map_or(self.lines[0].0, |(line, _)| line);
                Err(Problem::new(
                    format!("The lines fit {title}, but {ambiguity}."),
                    format!(
                        "If that is what they are, choose the format {}. Otherwise {}.",
                        names.join(" or "),
                        self.how_to_map()
                    ),
                )
                .at(Site::File { line }))
            }
            None => Err(self.unknown()),
        }
    }

    fn is_measurements(&self) -> bool {
        let mut splitter = Splitter::default();
        self.lines
            .iter()
            .all(|(_, line)| is_measurement(&splitter.split(line, Delimiter::Byte(b','))))
    }

    fn how_to_map(&self) -> String {
        match Table::of(&self.lines).suggestion() {
            Some(options) => format!("say what each column holds, such as {options}"),
            None => "say what each column holds, with columns= and a role for each".into(),
        }
    }

    fn unknown(&self) -> Problem {
        let data = self.lines.get(preamble_length(&self.lines));
        let Some((number, line)) = data else {
            return Problem::new(
                "The file holds words but no records: no line is an access or a request.",
                "Check that it is the trace itself, not a web page or a Git LFS pointer, and that the \
                 recording worked.",
            );
        };
        let rows = Table::of(&self.lines).rows;
        if let Some(grouped) = rows.iter().flatten().find(|cell| is_grouped(cell.as_bytes())) {
            let cause = format!(
                "The lines fit no known format, and numbers such as \"{grouped}\" seem to have \
                 thousands separators."
            );
            let fix = "Save the numbers in plain digits; or, if that is a decimal, say what each \
                       column holds.";
            return Problem::new(cause, fix).at(Site::File { line: *number });
        }
        Problem::new(
            format!("\"{}\" is in no known trace format.", excerpt(line)),
            format!(
                "If it is a trace, {}; or choose a format to see why it does not fit.",
                self.how_to_map()
            ),
        )
        .at(Site::File { line: *number })
    }

    pub fn preview(&self) -> TracePreview {
        Table::of(&self.lines).preview()
    }
}

fn ambiguous(formats: Vec<(&str, &str)>) -> Problem {
    let (names, titles): (Vec<_>, Vec<_>) = formats.into_iter().unzip();
    Problem::new(
        format!("The format is ambiguous: the file fits {}.", titles.join(" and ")),
        format!("Choose the format: {}.", names.join(" or ")),
    )
}

fn no_unit(entry: Entry) -> Problem {
    let units =
        clock::UNITS.iter().filter(|unit| entry != Entry::Drive || unit.clock != Clock::Cycles);
    let names: Vec<_> = units.map(|unit| unit.name).collect();
    Problem::new(
        "Nothing in the file says what unit its times are in.",
        format!("Choose the time unit, with unit= and one of: {}.", names.join(", ")),
    )
}

fn empty() -> Problem {
    Problem::new(
        "The file is empty, or has only blank lines and comments.",
        "Check that the recording or the download finished.",
    )
}
