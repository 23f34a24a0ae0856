//! Tries one way of reading a file on its first lines.

use super::clock::TimeUnit;
use super::columns::{Columns, Role};
use super::fields::{DELIMITERS, Delimiter, Fields, Parsed, Splitter};
use super::formats::{Format, Line, When};
use super::header::{known_role_of, preamble_length, role_of, unit_of};
use crate::protocol::{Problem, Site};

pub type NumberedLine = (u64, Vec<u8>);

#[derive(Clone)]
pub enum Grammar {
    Known(&'static Format),
    Mapped(Columns),
}

impl Grammar {
    pub fn parse<'a>(&self, fields: &Fields<'a>) -> Parsed<Line<'a>> {
        match self {
            Self::Known(format) => (format.parse)(fields),
            Self::Mapped(columns) => columns.read(fields),
        }
    }

    /// Its name and title.
    pub fn names(&self) -> (&'static str, &'static str) {
        match self {
            Self::Known(format) => (format.name, format.title),
            Self::Mapped(_) => ("columns", "Mapped columns"),
        }
    }

    pub fn layout(&self) -> String {
        match self {
            Self::Known(format) => format.layout.into(),
            Self::Mapped(columns) => columns.layout(),
        }
    }
}

/// How well one reading fits the sample.
pub struct Fit {
    pub grammar: Grammar,
    pub delimiter: Delimiter,
    pub good: usize,
    pub bad: usize,
    /// How far into the lines it got before their faults.
    pub fields_read: usize,
    pub stamps: bool,
    pub stamps_fall: bool,
    pub stamps_have_mark: bool,
    pub header: Option<(u64, Vec<String>)>,
}

impl Fit {
    pub fn best(lines: &[NumberedLine], grammar: &Grammar) -> Fit {
        let rank = |fit: &Fit| (fit.good, fit.fields_read);
        let fits = DELIMITERS[..4].iter().map(|&delimiter| Self::of(lines, grammar, delimiter));
        let blanks = Self::of(lines, grammar, Delimiter::Blanks);
        // A mapped file's unused columns may hold spaces or nothing, so a delimiter is safer.
        let best = fits.reduce(|best, fit| if rank(&fit) > rank(&best) { fit } else { best });
        best.filter(|best| rank(best) >= rank(&blanks)).unwrap_or(blanks)
    }

    fn of(lines: &[NumberedLine], grammar: &Grammar, delimiter: Delimiter) -> Fit {
        let mut fit = Fit {
            grammar: grammar.clone(),
            delimiter,
            good: 0,
            bad: 0,
            fields_read: 0,
            stamps: false,
            stamps_fall: false,
            stamps_have_mark: false,
            header: None,
        };
        let (mut splitter, mut latest) = (Splitter::default(), None);
        let preamble = preamble_length(lines);
        for (index, (number, line)) in lines.iter().enumerate() {
            let fields = splitter.split(line, delimiter);
            match grammar.parse(&fields) {
                Ok(Line::Remark) => {}
                Ok(line) => {
                    fit.good += 1;
                    if let Line::Request(request) = line
                        && let When::At(stamp) = request.when
                    {
                        fit.stamps = true;
                        fit.stamps_fall |= latest.replace(stamp) > Some(stamp);
                        fit.stamps_have_mark |= stamp.has_mark;
                    }
                }
                Err(_) if fit.good == 0 && index < preamble => {
                    fit.header = Some((*number, fields.strings()));
                }
                Err(fault) => {
                    fit.bad += 1;
                    fit.fields_read += fault.field + usize::from(fields.len() > 1);
                }
            }
        }
        fit
    }

    pub fn header_unit(&self) -> Option<TimeUnit> {
        let names = &self.header.as_ref()?.1;
        unit_of(names.iter().find(|name| role_of(name) == Role::Time)?)
    }

    /// Refuses a table whose numbers fit the format but whose header names other columns.
    pub fn check_header(&self) -> Result<(), Problem> {
        let Some((line, names)) = &self.header else { return Ok(()) };
        let layout = self.grammar.layout();
        let expected: Vec<&str> = layout.split([' ', ',']).collect();
        let known = names.iter().filter(|name| known_role_of(name).is_some()).count();
        if known * 2 <= names.len() {
            return Ok(());
        }
        let differs = |(name, expected): &(&String, &str)| {
            let Some((named, expected)) = known_role_of(name).zip(known_role_of(expected)) else {
                return false;
            };
            let other_unit = named == Role::Offset && expected == Role::Sector
                || named == Role::Sector && expected == Role::Offset;
            named.kind() != expected.kind() || other_unit
        };
        let Some((name, expected)) = names.iter().zip(expected).find(differs) else {
            return Ok(());
        };
        let (format, title) = self.grammar.names();
        let columns: Vec<_> = names.iter().map(|name| role_of(name).name()).collect();
        Err(Problem::new(
            format!(
                "The lines fit {title}, but the header has \"{name}\" where that has {expected}."
            ),
            format!(
                "Say what each column holds, such as columns={}; or choose the format {format}.",
                columns.join(",")
            ),
        )
        .at(Site::File { line: *line }))
    }
}
