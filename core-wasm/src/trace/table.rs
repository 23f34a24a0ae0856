//! A file's first lines as a table: for the user to see, and to suggest what its columns hold.

use super::columns::{Columns, Role};
use super::fields::{DELIMITERS, Delimiter, Splitter};
use super::fit::{Fit, Grammar, NumberedLine};
use super::header::{preamble_length, role_of};
use super::summary::TracePreview;

const PREVIEW_ROWS: usize = 5;

pub struct Table<'a> {
    lines: &'a [NumberedLine],
    header: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// Each is borne out by its column's values.
    roles: Vec<Role>,
}

impl<'a> Table<'a> {
    pub fn of(lines: &'a [NumberedLine]) -> Self {
        let last_resort = lines.len().min(1);
        let first =
            Some(preamble_length(lines)).filter(|&at| at < lines.len()).unwrap_or(last_resort);
        let shown = &lines[first..lines.len().min(first + PREVIEW_ROWS)];
        let mut splitter = Splitter::default();
        let splits_all = |delimiter: &Delimiter| {
            shown.iter().all(|(_, line)| {
                let fields = splitter.split(line, *delimiter);
                // lackey and blkparse have one comma inside a field.
                fields.len() > 2 || (fields.len() == 2 && !line.trim_ascii().contains(&b' '))
            })
        };
        let delimiter = DELIMITERS.into_iter().find(splits_all).unwrap_or(Delimiter::Blanks);
        let mut split = |(_, line): &NumberedLine| splitter.split(line, delimiter).strings();
        let rows: Vec<_> = shown.iter().map(&mut split).collect();
        let width = rows.iter().map(Vec::len).max().unwrap_or(0);
        let header = lines[..first].last().map(split).filter(|names| names.len() == width);
        let header = header.unwrap_or_default();
        let mut roles: Vec<Role> = Vec::new();
        for at in 0..width {
            let named = header.get(at).map_or(Role::Unused, |name| role_of(name));
            let other_spelling = if named == Role::Address { Role::HexAddress } else { Role::Op };
            let is_free = |role: &Role| roles.iter().all(|taken| taken.kind() != role.kind());
            let mut holds = |role: &Role| {
                shown.iter().all(|(_, line)| role.is_held_in(&splitter.split(line, delimiter), at))
            };
            let mut candidates =
                [named, other_spelling].into_iter().filter(|role| *role != Role::Unused);
            let role = candidates.find(|role| is_free(role) && holds(role));
            roles.push(role.unwrap_or(Role::Unused));
        }
        Self { lines, header, rows, roles }
    }

    /// The options that read the whole sample to a plausible result, if the roles are enough.
    pub fn suggestion(&self) -> Option<String> {
        let names: Vec<_> = self.roles.iter().map(|role| role.name()).collect();
        let columns = Columns::parse(&names.join(",")).ok()?;
        // Otherwise every record would be a read, though a column may say that it is not.
        if !columns.has(Role::Op) && self.roles.contains(&Role::Unused) {
            return None;
        }
        let fit = Fit::best(self.lines, &Grammar::Mapped(columns));
        let unit = if fit.unit().is_none() { " and the unit of its times" } else { "" };
        (fit.bad == 0 && fit.ambiguity().is_none())
            .then(|| format!("columns={}{unit}", names.join(",")))
    }

    pub fn preview(self) -> TracePreview {
        let columns = self.roles.iter().map(|role| role.name()).collect();
        TracePreview { columns, header: self.header, rows: self.rows }
    }
}
