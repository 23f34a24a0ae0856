//! TOML with the line of every value, for the files that users write.

use super::{SCENARIO_LIMIT, too_long};
use crate::kernel::text::{capitalised, quoted, suggestion};
use crate::protocol::{Problem, Site};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

pub const FORMAT: u32 = 1;
/// Every value in a table or a list carries its whole dotted key.
const MOST_KEY_BYTES: usize = 500;

pub struct Document<'a> {
    text: &'a str,
    line_starts: Vec<usize>,
    root: Spanned<DeValue<'a>>,
}

/// A value with its dotted key and its place in the file.
#[derive(Clone)]
pub struct Entry<'a> {
    pub key: String,
    value: &'a Spanned<DeValue<'a>>,
    document: &'a Document<'a>,
}

impl<'a> Document<'a> {
    pub fn parse(text: &'a str) -> Result<Self, Problem> {
        if text.len() > SCENARIO_LIMIT {
            return Err(too_long("file"));
        }
        let text = text.trim_start_matches('\u{feff}');
        if text.trim().is_empty() {
            let fix = "Begin it with `format = 1`, as the bundled scenarios do.";
            return Err(Problem::new("The file is empty.", fix));
        }
        let breaks = text.match_indices('\n').map(|(offset, _)| offset + 1);
        let line_starts: Vec<usize> = std::iter::once(0).chain(breaks).collect();
        match DeTable::parse(text) {
            Ok(table) => {
                let root = Spanned::new(table.span(), DeValue::Table(table.into_inner()));
                Ok(Self { text, line_starts, root })
            }
            Err(error) => {
                let offset = error.span().map_or(0, |span| span.start);
                let line = line_starts.partition_point(|&start| start <= offset);
                let source = text.lines().nth(line - 1).unwrap_or_default();
                let fix = if source.contains(['“', '”', '‘', '’']) {
                    "Replace the curly quotes with straight ones."
                } else if source.contains(|c: char| c.is_whitespace() && !c.is_ascii()) {
                    "Replace the line's no-break or wide spaces with ordinary ones."
                } else if source.starts_with("```") {
                    "Remove the lines of backticks round the text."
                } else {
                    "Write `key = value` once for each key, with text in \"quotes\" and the \
                     script between ''' lines."
                };
                let cause = format!("This is not valid TOML: {}.", error.message().trim());
                Err(Problem::new(cause, fix).at(Site::File { line: line as u64 }))
            }
        }
    }

    /// The top-level fields, once `format` is known to be one that this release reads.
    pub fn fields(&'a self) -> Result<Vec<Entry<'a>>, Problem> {
        let root = Entry { key: String::new(), value: &self.root, document: self };
        let (formats, fields): (Vec<_>, _) =
            root.table()?.into_iter().partition(|field| field.key == "format");
        let Some(format) = formats.first() else {
            return Err(root.problem("The file has no `format`.", "Begin it with `format = 1`."));
        };
        match format.scalar()? {
            found if found == FORMAT.to_string() => Ok(fields),
            found => Err(format.problem(
                format!("This release reads format {FORMAT}, not format {}.", quoted(&found)),
                "Update Offchip, or write `format = 1`.",
            )),
        }
    }
}

impl<'a> Entry<'a> {
    pub fn line(&self) -> u64 {
        let offset = self.value.span().start;
        self.document.line_starts.partition_point(|&start| start <= offset) as u64
    }

    /// The value as the file spells it.
    pub fn source(&self) -> &'a str {
        self.document.text.get(self.value.span()).unwrap_or_default()
    }

    /// The line on which a string's own text begins.
    pub fn text_line(&self) -> u64 {
        let opens_alone = self.source().get(3..).is_some_and(|rest| rest.starts_with(['\n', '\r']));
        self.line() + u64::from(opens_alone)
    }

    pub fn problem(&self, cause: impl Into<String>, fix: impl Into<String>) -> Problem {
        Problem::new(cause, fix).at(Site::File { line: self.line() })
    }

    pub fn unknown(&self, what: &str, known: &[&str]) -> Problem {
        let maybe_setting = self.value.get_ref().is_table() || self.key == "fidelity";
        let hint = if maybe_setting { " Settings go under `[set]`." } else { "" };
        self.problem(
            format!("{} has no field {}.", capitalised(what), quoted(&self.key)),
            suggestion(&self.key, known) + hint,
        )
    }

    fn wrong_type(&self, wanted: &str) -> Problem {
        let found = self.value.get_ref().type_str();
        self.problem(
            format!("{} should be {wanted}, but its type is {found}.", quoted(&self.key)),
            format!("Write {wanted} here."),
        )
    }

    /// A string, number or boolean, as text.
    pub fn scalar(&self) -> Result<String, Problem> {
        match self.value.get_ref() {
            DeValue::String(text) => Ok(text.replace("\r\n", "\n")),
            DeValue::Integer(number) => Ok(i128::from_str_radix(number.as_str(), number.radix())
                .map_or_else(|_| number.to_string(), |number| number.to_string())),
            DeValue::Float(number) => Ok(number.as_str().into()),
            DeValue::Boolean(flag) => Ok(flag.to_string()),
            _ => Err(self.wrong_type("one value")),
        }
    }

    pub fn list(&self) -> Result<Vec<Self>, Problem> {
        let items = self.value.get_ref().as_array().ok_or_else(|| self.wrong_type("a list"))?;
        Ok(items.iter().map(|value| Self { value, ..self.clone() }).collect())
    }

    /// A list's items. A lone value counts as a list of one.
    pub fn items(&self) -> Vec<Self> {
        self.list().unwrap_or_else(|_| vec![self.clone()])
    }

    /// A table's entries, in the file's order.
    pub fn table(&self) -> Result<Vec<Self>, Problem> {
        let table = self.value.get_ref().as_table().ok_or_else(|| self.wrong_type("a table"))?;
        let mut entries: Vec<Self> = table
            .iter()
            .map(|(key, value)| Self { key: key.get_ref().to_string(), value, ..*self })
            .collect();
        entries.sort_by_cached_key(|entry| entry.value.span().start as u64);
        entries.into_iter().map(Self::within_limit).collect()
    }

    fn within_limit(self) -> Result<Self, Problem> {
        if self.key.len() <= MOST_KEY_BYTES {
            return Ok(self);
        }
        let cause =
            format!("{} is over the key limit of {MOST_KEY_BYTES} bytes.", quoted(&self.key));
        Err(self.problem(cause, "Shorten it."))
    }

    /// A table's values under their dotted keys, however the file nests or quotes them.
    pub fn flattened(&self) -> Result<Vec<Self>, Problem> {
        let mut leaves = Vec::new();
        for entry in self.table()? {
            if !entry.value.get_ref().is_table() {
                leaves.push(entry);
                continue;
            }
            for leaf in entry.flattened()? {
                leaves.push(
                    Self { key: format!("{}.{}", entry.key, leaf.key), ..leaf }.within_limit()?,
                );
            }
        }
        Ok(leaves)
    }
}
