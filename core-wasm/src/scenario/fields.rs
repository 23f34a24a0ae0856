//! Reading a table whose fields have fixed names.

use super::document::Entry;
use crate::kernel::text::{capitalised, quoted, suggestion};
use crate::protocol::{Problem, Site};
use std::collections::BTreeMap;

const MOST_COPIES: usize = 100;

pub struct Fields<'a> {
    what: &'static str,
    pub line: u64,
    entries: Vec<Entry<'a>>,
}

impl<'a> Fields<'a> {
    /// Refuses any entry that is not `known`.
    pub fn new(
        what: &'static str,
        line: u64,
        entries: Vec<Entry<'a>>,
        known: &[&str],
    ) -> Result<Self, Problem> {
        match entries.iter().find(|entry| !known.contains(&entry.key.as_str())) {
            Some(entry) => Err(entry.unknown(what, known)),
            None => Ok(Self { what, line, entries }),
        }
    }

    pub fn of(table: &Entry<'a>, what: &'static str, known: &[&str]) -> Result<Self, Problem> {
        Self::new(what, table.line(), table.table()?, known)
    }

    pub fn entries(&self) -> Vec<Entry<'a>> {
        self.entries.clone()
    }

    pub fn get(&self, key: &str) -> Option<&Entry<'a>> {
        self.entries.iter().find(|entry| entry.key == key)
    }

    pub fn problem(&self, cause: impl Into<String>, fix: impl Into<String>) -> Problem {
        Problem::new(cause, fix).at(Site::File { line: self.line })
    }

    pub fn missing(&self, key: &str) -> Problem {
        let cause = format!("{} needs `{key}`.", capitalised(self.what));
        self.problem(cause, format!("Add a line `{key} = …` to it."))
    }

    pub fn optional(&self, key: &str) -> Result<Option<String>, Problem> {
        self.get(key).map(Entry::scalar).transpose()
    }

    /// Empty if the field is absent.
    pub fn text(&self, key: &str) -> Result<String, Problem> {
        Ok(self.optional(key)?.unwrap_or_default())
    }

    pub fn required(&self, key: &str) -> Result<String, Problem> {
        self.optional(key)?.filter(|text| !text.trim().is_empty()).ok_or_else(|| self.missing(key))
    }

    pub fn items(&self, key: &str) -> Vec<Entry<'a>> {
        self.get(key).map_or_else(Vec::new, Entry::items)
    }

    pub fn texts(&self, key: &str) -> Result<Vec<String>, Problem> {
        self.items(key).iter().map(Entry::scalar).collect()
    }

    pub fn each<T>(
        &self,
        key: &str,
        read: impl FnMut(&Entry<'a>) -> Result<T, Problem>,
    ) -> Result<Vec<T>, Problem> {
        self.items(key).iter().map(read).collect()
    }

    /// Each task or figure holds a copy of what it shares with others, so their number is bounded.
    pub fn check_copies(&self, keys: &[&str], what: &str) -> Result<(), Problem> {
        let Some(extra) = keys.iter().flat_map(|key| self.items(key)).nth(MOST_COPIES) else {
            return Ok(());
        };
        Err(extra
            .problem(format!("This is over the limit of {MOST_COPIES} {what}."), "Split the file."))
    }

    pub fn pairs(&self, key: &str) -> Result<BTreeMap<String, String>, Problem> {
        let mut pairs = BTreeMap::new();
        for entry in self.get(key).map(Entry::flattened).transpose()?.unwrap_or_default() {
            if pairs.insert(entry.key.clone(), entry.scalar()?).is_some() {
                let cause = format!("{} is given twice.", quoted(&entry.key));
                return Err(entry.problem(cause, "Remove one of the two."));
            }
        }
        Ok(pairs)
    }

    pub fn choice<T: Copy>(&self, key: &str, known: &[(&str, T)]) -> Result<Option<T>, Problem> {
        let Some(entry) = self.get(key) else { return Ok(None) };
        let word = entry.scalar()?;
        let found = known.iter().find(|choice| choice.0.eq_ignore_ascii_case(word.trim()));
        found.map(|choice| Some(choice.1)).ok_or_else(|| {
            let names: Vec<&str> = known.iter().map(|choice| choice.0).collect();
            entry
                .problem(format!("`{key}` cannot be {}.", quoted(&word)), suggestion(&word, &names))
        })
    }

    pub fn flag(&self, key: &str) -> Result<bool, Problem> {
        Ok(self.choice(key, &[("true", true), ("false", false)])?.unwrap_or(false))
    }
}
