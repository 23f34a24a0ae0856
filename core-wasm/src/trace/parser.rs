//! Reads every line in the dialect that was detected, and accounts for those that are not records.

use super::backlog::Backlog;
use super::clock::TimeUnit;
use super::columns::Role;
use super::detect::Dialect;
use super::fields::{Fault, Fields, Splitter, excerpt};
use super::fit::Grammar;
use super::formats::{Item, Line, Order, Request};
use super::record::Op;
use super::summary::TraceSummary;
use super::tally::Tally;
use crate::kernel::text::counted;
use crate::protocol::{Problem, Site};

pub struct Parser {
    pub tally: Tally,
    /// How many requests it has met, counted or not.
    pub requests: u64,
    dialect: Dialect,
    backlog: Backlog,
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
            requests: 0,
            backlog: Backlog::default(),
            splitter: Splitter::default(),
            skip_bad_lines,
            in_preamble: true,
            header: Vec::new(),
            passed_over: Vec::new(),
        }
    }

    pub fn line(&mut self, number: u64, text: &[u8]) -> Result<(), Problem> {
        let mut splitter = std::mem::take(&mut self.splitter);
        let fields = splitter.split(text, self.dialect.delimiter);
        match self.dialect.grammar.parse(&fields) {
            Ok(line) => self.take(number, &line)?,
            Err(_)
                if text == self.header
                    || (self.in_preamble && number <= self.dialect.preamble_end) =>
            {
                text.clone_into(&mut self.header);
                self.pass_over("a title or header", number);
            }
            Err(_) if self.skip_bad_lines => self.pass_over(BAD_LINES, number),
            Err(fault) => {
                return Err(self.place(explain(fault, &fields, &self.dialect.grammar), number));
            }
        }
        self.splitter = splitter;
        Ok(())
    }

    pub fn item(&mut self, number: u64, item: Item) -> Result<(), Problem> {
        match item {
            Item::Header { ticks_per_second } => {
                self.dialect.unit = TimeUnit::at_rate(ticks_per_second)
            }
            Item::Line(line) => self.take(number, &line)?,
            Item::Instruction { loads, stores } => {
                self.take(number, &Line::Request(Request::access(Op::Instruction, 0)))?;
                for (op, addresses) in [(Op::Read, loads), (Op::Write, stores)] {
                    let used = addresses.into_iter().filter(|&address| address != 0);
                    used.for_each(|address| self.tally.add_access(op, address));
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn take(&mut self, number: u64, line: &Line) -> Result<(), Problem> {
        match line {
            Line::Request(request) => {
                self.in_preamble = false;
                self.requests += 1;
                let order = self.dialect.grammar.order();
                if matches!(order, Order::Completion | Order::Stages) {
                    self.backlog.add(number, request, order);
                    return self.release(false);
                }
                self.tally
                    .add(request, &self.dialect)
                    .map_err(|problem| self.place(problem, number))?;
            }
            Line::Wait(time) => {
                self.tally
                    .wait(*time, &self.dialect)
                    .map_err(|problem| self.place(problem, number))?;
            }
            Line::Requeued(request) => {
                self.backlog.withdraw(request);
                self.pass_over("requeues", number);
            }
            Line::Event(name) => self.pass_over(name, number),
            Line::Remark => self.pass_over("the tool's own messages", number),
            Line::Unusable(_) if self.skip_bad_lines => self.pass_over(BAD_LINES, number),
            Line::Unusable(cause) => {
                let fix = "Check the file and its format, or skip bad lines.";
                return Err(self.place(Problem::new(*cause, fix), number));
            }
        }
        Ok(())
    }

    fn release(&mut self, at_end: bool) -> Result<(), Problem> {
        while let Some(held) = self.backlog.take(at_end) {
            self.tally
                .add(&held.request(), &self.dialect)
                .map_err(|problem| self.place(problem, held.line))?;
        }
        Ok(())
    }

    fn is_binary(&self) -> bool {
        self.dialect.grammar.format().is_some_and(|format| format.binary.is_some())
    }

    fn place(&self, problem: Problem, number: u64) -> Problem {
        if self.is_binary() {
            return Problem::new(format!("Record {number}: {}", problem.cause), problem.fix);
        }
        problem.at(Site::File { line: number })
    }

    fn pass_over(&mut self, what: &'static str, number: u64) {
        match self.passed_over.iter_mut().find(|(name, ..)| *name == what) {
            Some((_, count, _)) => *count += 1,
            None => self.passed_over.push((what, 1, number)),
        }
    }

    pub fn finish(&mut self) -> Result<TraceSummary, Problem> {
        self.release(true)?;
        let mut summary = self.tally.summary(&self.dialect);
        summary.notes.extend(self.backlog.notes());
        summary.skipped.extend(self.backlog.skipped());
        summary.skipped.extend(
            self.dialect
                .ignores_after
                .map(|width| format!("Ignored the columns after the first {width}.")),
        );
        let part = if self.is_binary() { "record" } else { "line" };
        for &(what, count, first) in &self.passed_over {
            let text = format!("Skipped {what}: {}, from {part} {first}.", counted(count, part));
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
