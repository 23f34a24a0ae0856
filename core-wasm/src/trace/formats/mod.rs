//! One file for each format, and the list of them. A format is a function from a line's fields to
//! its meaning. It should be strict, because the format that parses the most lines is chosen.

mod blkparse;
mod dinero;
mod disksim;
mod dramsim;
mod fio;
mod lackey;
mod msr;
mod nvmain;
mod pin;
mod ramulator;
mod spc;
mod usimm;

use super::clock::TimeUnit;
use super::fields::{Fields, Parsed};
use super::number::Decimal;
use super::options::pick;
use super::record::Op;
use super::summary::{Entry, TraceChoice};
use crate::protocol::Problem;

pub const FORMATS: &[&Format] = &[
    &spc::FORMAT,
    &msr::FORMAT,
    &disksim::FORMAT,
    &blkparse::FORMAT,
    &fio::FORMAT,
    &lackey::FORMAT,
    &pin::FORMAT,
    &dinero::FORMAT,
    &ramulator::CPU,
    &ramulator::MEMORY,
    &ramulator::LOAD_STORE,
    &dramsim::FORMAT,
    &usimm::FORMAT,
    &nvmain::FORMAT,
];

pub struct Format {
    pub name: &'static str,
    /// Tools that write the same format.
    pub aliases: &'static [&'static str],
    pub title: &'static str,
    /// The fields of a line, for messages and to check a header against.
    pub layout: &'static str,
    pub entry: Entry,
    /// The unit of its time stamps; `None` if it has none, or files differ.
    pub unit: Option<TimeUnit>,
    pub parse: for<'a> fn(&Fields<'a>) -> Parsed<Line<'a>>,
}

pub enum Line<'a> {
    Request(Request<'a>),
    /// Time that passes before the next request.
    Wait(Decimal),
    /// An event that is not simulated, named for the summary.
    Event(&'static str),
    /// The tool's own words, which are weak evidence of the format.
    Remark,
}

#[derive(Clone, Copy, Default)]
pub enum When {
    #[default]
    Next,
    AfterInstructions(u64),
    At(Decimal),
}

/// For a format that logs a request at several stages. Only the best stage in the file counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stage {
    pub rank: u8,
    pub name: &'static str,
}

#[derive(Clone, Copy, Default)]
pub struct Request<'a> {
    pub when: When,
    /// The volume's name, in up to two parts.
    pub volume: [&'a [u8]; 2],
    pub op: Op,
    pub address: u64,
    pub bytes: u64,
    /// A line that the same record writes back.
    pub writeback: Option<u64>,
    pub stage: Stage,
}

impl<'a> Request<'a> {
    /// An access of unstated size, which touches only the line that holds its address.
    pub fn access(op: Op, address: u64) -> Self {
        Self { op, address, bytes: 1, ..Self::default() }
    }

    pub fn block(when: When, volume: &'a [u8], op: Op, address: u64, bytes: u64) -> Self {
        Self { when, volume: [volume, &[]], op, address, bytes, ..Self::default() }
    }
}

pub fn named(name: &str) -> Result<&'static Format, Problem> {
    let is_alias = |alias: &&str| alias.eq_ignore_ascii_case(name);
    let names: Vec<_> = FORMATS.iter().map(|&format| (format.name, format)).collect();
    match FORMATS.iter().find(|format| format.aliases.iter().any(is_alias)) {
        Some(format) => Ok(format),
        None => pick("trace format", name, &names),
    }
}

pub fn format_list() -> Vec<TraceChoice> {
    FORMATS.iter().map(|format| TraceChoice { name: format.name, title: format.title }).collect()
}
