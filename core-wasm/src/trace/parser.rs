//! Reads every line in the dialect that was detected, and accounts for those that are not records.

use super::columns::Role;
use super::detect::Dialect;
use super::fields::{Fault, Fields, Splitter, excerpt};
use super::fit::Grammar;
use super::formats::Line;
use super::summary::TraceSummary;
use super::tally::Tally;
use crate::kernel::text::counted;
use crate::protocol::{Problem, Site};

pub struct Parser {
    pub tally: Tally,
    dialect: Dialect,
    splitter: Splitter,
    skip_bad_lines: bool,
    in_preamble: bool,
    /// The last line of the preamble, which recurs in files that were joined.
    header: Vec<u8>,
    /// What was passed over, how many lines of it, and the first.
    passed_over: Vec<(&'static str, u64, u64)>,
}

const BAD_LINES: &str = "bad lines";

impl Parser {
    pub fn new(dialect: Dialect, tally: Tally, skip_bad_lines: bool) -> Self {
        Self {
            tally,
            dialect,
            splitter: Splitter::default(),
            skip_bad_lines,
            in_preamble: true,
            header: Vec::new(),
            passed_over: Vec::new(),
        }
    }

    pub fn line(&mut self, number: u64, text: &[u8]) -> Result<(), Problem> {
        let place = |problem: Problem| problem.at(Site::File { line: number });
        let fields = self.splitter.split(text, self.dialect.delimiter);
        let what = match self.dialect.grammar.parse(&fields) {
            Ok(Line::Request(request)) => {
                self.in_preamble = false;
                return self.tally.add(&request, &self.dialect).map_err(place);
            }
            Ok(Line::Wait(time)) => return self.tally.wait(time, &self.dialect).map_err(place),
            Ok(Line::Event(name)) => name,
            Ok(Line::Remark) => "the tool's own messages",
            Err(_)
                if text == self.header
                    || (self.in_preamble && number <= self.dialect.preamble_end) =>
            {
                text.clone_into(&mut self.header);
                "a title or header"
            }
            Err(_) if self.skip_bad_lines => BAD_LINES,
            Err(fault) => return Err(place(explain(fault, &fields, &self.dialect.grammar))),
        };
        match self.passed_over.iter_mut().find(|(name, ..)| *name == what) {
            Some((_, count, _)) => *count += 1,
            None => self.passed_over.push((what, 1, number)),
        }
        Ok(())
    }

    pub fn summary(&self) -> Result<TraceSummary, Problem> {
        let mut summary = self.tally.summary(&self.dialect);
        for &(what, count, first) in &self.passed_over {
            let text = format!("Skipped {what}: {}, from line {first}.", counted(count, "line"));
            if what == BAD_LINES { &mut summary.notes } else { &mut summary.skipped }.push(text);
        }
        if matches!(&self.dialect.grammar, Grammar::Mapped(columns) if !columns.has(Role::Op)) {
            summary.notes.push("No column says read or write, so every record is a read.".into());
        }
        if summary.records == 0 {
            let found = [summary.notes, summary.skipped].concat().join(" ");
            return Err(Problem::new(
                format!("Read as {}, the file has no records. {found}", summary.format_title),
                "Check the format, and that the recording caught some reads or writes.",
            ));
        }
        Ok(summary)
    }
}

fn explain(Fault { field, expected }: Fault, fields: &Fields, grammar: &Grammar) -> Problem {
    let found = match fields.text(field) {
        [] => "missing".into(),
        text => format!("\"{}\"", excerpt(text)),
    };
    Problem::new(
        format!("Column {} is {found}; expected {expected}.", field + 1),
        format!(
            "{} lines read `{}`. Mend or remove the line, choose another format, or skip bad lines.",
            grammar.names().1,
            grammar.layout()
        ),
    )
}
