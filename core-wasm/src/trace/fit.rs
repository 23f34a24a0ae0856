//! Tries one way of reading a file on its first lines.

use super::census::Census;
use super::clock::{self, TimeUnit};
use super::columns::{Columns, Role};
use super::fields::{DELIMITERS, Delimiter, Fields, Parsed, Splitter};
use super::formats::{Format, Line, Order};
use super::header::{contradicts, known_role_of, preamble_length, role_of, unit_of};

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

    pub fn format(&self) -> Option<&'static Format> {
        match self {
            Self::Known(format) => Some(format),
            Self::Mapped(_) => None,
        }
    }

    pub fn order(&self) -> Order {
        self.format().map_or(Order::Arrival, |format| format.order)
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
    /// The good lines that have no more columns than the format, and the columns read in all.
    pub explained: (usize, usize),
    census: Census,
    /// How many lines are ambiguous, and the last reason.
    ambiguous: (usize, &'static str),
    has_banner: bool,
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
            explained: (0, 0),
            census: Census::default(),
            ambiguous: (0, ""),
            has_banner: false,
            header: None,
        };
        let mut splitter = Splitter::default();
        let preamble = preamble_length(lines);
        for (index, (number, line)) in lines.iter().enumerate() {
            let fields = splitter.split(line, delimiter);
            match grammar.parse(&fields) {
                Ok(Line::Remark) => {}
                Ok(line) => fit.count(&line, &fields),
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

    fn count(&mut self, line: &Line, fields: &Fields) {
        self.good += 1;
        if let Line::Request(request) = line {
            self.census.add(request);
        }
        let Some(format) = self.grammar.format() else { return };
        self.explained.0 += usize::from(fields.len() <= format.width);
        self.explained.1 += fields.len().min(format.width);
        self.has_banner |= format.banner.is_some_and(|word| fields.is(0, word));
        if let Some(reason) = (format.ambiguity)(fields) {
            self.ambiguous = (self.ambiguous.0 + 1, reason);
        }
    }

    fn names(&self) -> &[String] {
        self.header.as_ref().map_or(&[], |(_, names)| names)
    }

    pub fn has_own_header(&self) -> bool {
        let is_own = |format: &Format| self.names().join(",").eq_ignore_ascii_case(format.header);
        self.header.is_some() && self.grammar.format().is_some_and(is_own)
    }

    /// Whether the tool separates its columns in another way.
    pub fn has_other_delimiter(&self) -> bool {
        let delimiter = if self.delimiter == Delimiter::Byte(b'\t') {
            Delimiter::Blanks
        } else {
            self.delimiter
        };
        self.grammar
            .format()
            .and_then(|format| format.delimiter)
            .is_some_and(|own| own != delimiter)
    }

    /// The unit of the time stamps, and the reason if it is not the format's; `None` if nothing
    /// tells it. A file without stamps may have any.
    pub fn unit(&self) -> Option<(TimeUnit, Option<&'static str>)> {
        let own = self.grammar.format().and_then(|format| format.unit);
        let name = match &self.grammar {
            Grammar::Mapped(columns) => {
                columns.position(Role::Time).and_then(|at| self.names().get(at))
            }
            Grammar::Known(_) => self.names().iter().find(|name| role_of(name) == Role::Time),
        };
        let named = name.and_then(|name| unit_of(name)).filter(|&unit| Some(unit) != own);
        let (unit, reason) = match (named, own, self.census.last_stamp) {
            (Some(unit), ..) => (unit, "the header names it"),
            (_, Some(unit), _) => return Some((unit, None)),
            (.., None) => return Some((clock::NANOSECONDS, None)),
            (.., Some(stamp)) if self.grammar.format().is_none() => {
                (TimeUnit::dating(stamp)?, "it makes the times dates")
            }
            _ if self.census.stamps_have_mark => {
                (clock::MILLISECONDS, "the times have decimals, as DiskSim's do")
            }
            _ => (clock::NANOSECONDS, "the times are whole numbers, as MQSim's are"),
        };
        Some((unit, Some(reason)))
    }

    /// Why lines that parse are unlikely to be what they were read as.
    pub fn ambiguity(&self) -> Option<String> {
        let implausible = self.census.ambiguity(self.grammar.order());
        let Some(format) = self.grammar.format() else { return implausible.map(Into::into) };
        if self.has_own_header() {
            return None;
        }
        let layout: Vec<&str> = format.layout.split([' ', ',']).collect();
        if let Some(conflict) = conflict(self.names(), &layout, format) {
            return Some(conflict);
        }
        let is_alike = |(name, own): (&String, &&str)| {
            name.eq_ignore_ascii_case(own)
                || known_role_of(name).is_some_and(|role| role.kind() == role_of(own).kind())
        };
        let is_labelled =
            self.names().len() >= layout.len() && self.names().iter().zip(&layout).all(is_alike);
        let reason = if implausible.is_some() {
            implausible?
        } else if self.ambiguous.0 * 4 > self.good * 3 {
            self.ambiguous.1
        } else if format.banner.is_some() && !self.has_banner {
            "the line that starts such a file is missing"
        } else if self.has_other_delimiter() && !is_labelled {
            "that tool separates its columns in another way"
        } else {
            return None;
        };
        Some(reason.into())
    }
}

/// Where a header names other columns than a format's layout, or a useful one beyond its width.
fn conflict(names: &[String], layout: &[&str], format: &Format) -> Option<String> {
    let known = names.iter().filter(|name| known_role_of(name).is_some()).count();
    if known * 2 <= names.len() {
        return None;
    }
    // An optional column shifts those after it.
    let has_all = names.len() >= layout.len();
    let mut expected = layout.iter().filter(|own| has_all || !own.starts_with('['));
    names.iter().enumerate().find_map(|(at, name)| {
        let (own, named) = (expected.next(), known_role_of(name)?);
        let is_flag = matches!(named, Role::IsRead | Role::IsWrite);
        if is_flag && format.flag.is_some_and(|flag| flag != named) {
            return Some(format!("the header has \"{name}\" where a 1 means the opposite"));
        }
        let differs = match own {
            Some(own) => contradicts(name, own),
            None => {
                let is_new = layout.iter().all(|own| role_of(own).kind() != named.kind());
                at >= format.width && named != Role::Unused && is_new
            }
        };
        differs.then(|| {
            format!("the header has \"{name}\" where that has {}", own.unwrap_or(&"nothing"))
        })
    })
}
