//! The two passes over a file: one that learns what it is, and one that streams it into a run.

use super::cursor::Trace;
use super::detect::{Dialect, Sample};
use super::fields::{Content, content};
use super::footprint::Footprint;
use super::formats::{Format, Item};
use super::input::{Input, Sink};
use super::options::{Overrides, TraceOptions};
use super::parser::Parser;
use super::store::Store;
use super::summary::{TracePreview, TraceSummary};
use super::tally::Tally;
use super::{MAX_FILLER_BYTES, MAX_HELD_RECORDS};
use crate::kernel::text::counted;
use crate::protocol::{Problem, Site};
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    /// Hold every record, so that a run can seek.
    Records,
    /// Hold this many. A longer trace is only counted, and a [`TraceStream`] then feeds the run.
    UpTo(u64),
}

/// Gathers a sample, detects its dialect, and from then on parses.
#[derive(Default)]
struct Pass {
    overrides: Overrides,
    sample: Sample,
    /// The tally until there is a parser to own it.
    waiting: Tally,
    parser: Option<Parser>,
    comments: u64,
    /// How many requests had been met at the last line, and the bytes since the last of them.
    requests: u64,
    filler_bytes: usize,
}

impl Pass {
    fn new(options: &TraceOptions, tally: Tally) -> Result<Self, Problem> {
        Ok(Self { overrides: options.resolve()?, waiting: tally, ..Self::default() })
    }

    fn tally(&mut self) -> &mut Tally {
        self.parser.as_mut().map_or(&mut self.waiting, |parser| &mut parser.tally)
    }

    fn parser(&mut self) -> Result<&mut Parser, Problem> {
        let parser = match self.parser.take() {
            Some(parser) => parser,
            None => {
                let dialect = self.sample.detect(&self.overrides)?;
                let tally = std::mem::take(&mut self.waiting);
                let mut parser = Parser::new(dialect, tally, self.overrides.skip_bad_lines);
                self.sample
                    .lines
                    .iter()
                    .try_for_each(|(number, line)| parser.line(*number, line))?;
                parser
            }
        };
        Ok(self.parser.insert(parser))
    }

    fn finish(&mut self, input: &mut Input) -> Result<TraceSummary, Problem> {
        // A decompressor's window is freed with the input.
        std::mem::take(input).push(&[], true, self)?;
        let mut summary = self.parser()?.finish()?;
        if self.comments > 0 {
            summary.skipped.push(format!("Skipped comments: {}.", counted(self.comments, "line")));
        }
        Ok(summary)
    }

    fn read(&mut self, number: u64, text: &[u8]) -> Result<(), Problem> {
        let text = match content(text) {
            Content::Text(text) => text,
            Content::Blank => return Ok(()),
            Content::Comment => {
                self.comments += 1;
                return Ok(());
            }
        };
        if let Some(parser) = &mut self.parser {
            return parser.line(number, text);
        }
        if self.sample.add(number, text) {
            self.parser()?;
        }
        Ok(())
    }

    fn count_filler(&mut self, bytes: usize) -> Result<(), Problem> {
        let requests = self.parser.as_ref().map_or(0, |parser| parser.requests);
        let is_filler = std::mem::replace(&mut self.requests, requests) == requests;
        self.filler_bytes = if is_filler { self.filler_bytes + bytes } else { 0 };
        if self.filler_bytes <= MAX_FILLER_BYTES {
            return Ok(());
        }
        let cause = format!(
            "This is over the limit of {} MiB of text in a row without a record.",
            MAX_FILLER_BYTES >> 20
        );
        Err(Problem::new(cause, "Check that this is the trace, and its format."))
    }
}

impl Sink for Pass {
    fn binary_format(&mut self, head: &[u8]) -> Result<Option<&'static Format>, Problem> {
        let Some(dialect) = Dialect::binary(head, &self.overrides)? else { return Ok(None) };
        let (format, tally) = (dialect.grammar.format(), std::mem::take(&mut self.waiting));
        self.parser = Some(Parser::new(dialect, tally, self.overrides.skip_bad_lines));
        Ok(format)
    }

    fn line(&mut self, number: u64, text: &[u8]) -> Result<(), Problem> {
        self.read(number, text)?;
        self.count_filler(text.len() + 1).map_err(|problem| problem.at(Site::File { line: number }))
    }

    fn item(&mut self, number: u64, item: Item, bytes: usize) -> Result<(), Problem> {
        let is_overridden = matches!(item, Item::Header { .. }) && self.overrides.unit.is_some();
        if let Some(parser) = self.parser.as_mut().filter(|_| !is_overridden) {
            parser.item(number, item)?;
        }
        self.count_filler(bytes)
    }
}

/// Takes a file's bytes in any chunking. After a problem only `preview` is of use.
pub struct TraceReader {
    input: Input,
    pass: Pass,
    options: TraceOptions,
}

impl TraceReader {
    pub fn new(options: &TraceOptions, keep: Keep) -> Result<Self, Problem> {
        let mut tally = Tally::default();
        tally.footprint = Some(Footprint::default());
        tally.store = Some(Store::default());
        (tally.hold, tally.record_limit) = match keep {
            Keep::Records => (None, Some(MAX_HELD_RECORDS)),
            Keep::UpTo(records) => (Some(records), None),
        };
        Ok(Self {
            input: Input::default(),
            pass: Pass::new(options, tally)?,
            options: options.clone(),
        })
    }

    /// Reads a file that is already in memory, and holds its records.
    pub fn read_all(bytes: &[u8], options: &TraceOptions) -> Result<Rc<Trace>, Problem> {
        let mut reader = Self::new(options, Keep::Records)?;
        reader.push(bytes)?;
        reader.finish()
    }

    pub fn push(&mut self, bytes: &[u8]) -> Result<(), Problem> {
        self.input.push(bytes, false, &mut self.pass)
    }

    pub fn finish(&mut self) -> Result<Rc<Trace>, Problem> {
        let summary = self.pass.finish(&mut self.input)?;
        let tally = std::mem::take(self.pass.tally());
        let mut footprint = tally.footprint.unwrap_or_default();
        footprint.seal();
        Ok(Rc::new(Trace {
            summary,
            options: self.options.clone(),
            footprint,
            entries: tally.entries,
            streamed: tally.store.is_none(),
            store: tally.store.unwrap_or_default().into(),
        }))
    }

    pub fn preview(&self) -> TracePreview {
        self.pass.sample.preview()
    }

    #[cfg(test)]
    pub(super) fn limit_records(&mut self, limit: u64) {
        self.pass.tally().record_limit = Some(limit);
    }
}

/// Reads the file of a trace that was not held, for one cursor to take from the start.
pub struct TraceStream {
    input: Input,
    pass: Pass,
    trace: Rc<Trace>,
}

impl TraceStream {
    pub fn new(trace: &Rc<Trace>) -> Result<Self, Problem> {
        trace.store.take();
        let pass = Pass::new(&trace.options, Tally::default())?;
        Ok(Self { input: Input::default(), pass, trace: trace.clone() })
    }

    pub fn push(&mut self, bytes: &[u8]) -> Result<(), Problem> {
        self.with_store(|pass, input| input.push(bytes, false, pass))
    }

    pub fn finish(&mut self) -> Result<(), Problem> {
        if self.with_store(Pass::finish)?.id == self.trace.summary.id {
            return Ok(());
        }
        Err(changed())
    }

    /// Lends the trace's store to the tally.
    fn with_store<T>(
        &mut self,
        read: impl FnOnce(&mut Pass, &mut Input) -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        self.pass.tally().store = Some(self.trace.store.take());
        let result = read(&mut self.pass, &mut self.input);
        self.trace.store.replace(self.pass.tally().store.take().unwrap_or_default());
        result
    }
}

fn changed() -> Problem {
    Problem::new("The trace changed while it was being run.", "Let the recording finish first.")
}
