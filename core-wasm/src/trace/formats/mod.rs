//! One file for each tool, and the list of formats. A text format is a function from a line's
//! fields to its meaning, which takes what the tool takes. What makes a line unlikely to be the
//! tool's goes in the format's other fields, which only detection uses.

mod biosnoop;
mod blkparse;
mod champsim;
mod cloud;
mod dinero;
mod disksim;
mod dramsim;
mod dramsys;
mod fio;
mod fiu;
mod gem5;
mod lackey;
mod msr;
mod nvmain;
mod pin;
mod ramulator;
mod spc;
mod usimm;

pub use cloud::SCSI_OPS;
pub use fio::is_measurement;

use super::clock::TimeUnit;
use super::columns::Role;
use super::fields::{Delimiter, Fault, Fields, Parsed};
use super::number::{self, Decimal};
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
    &biosnoop::FORMAT,
    &fiu::FORMAT,
    &cloud::ALIBABA,
    &cloud::TENCENT,
    &cloud::SYSTOR,
    &cloud::CLOUDPHYSICS,
    &lackey::FORMAT,
    &pin::FORMAT,
    &dinero::FORMAT,
    &dinero::EXTENDED,
    &champsim::FORMAT,
    &champsim::CLOUDSUITE,
    &gem5::PACKETS,
    &gem5::TEXT,
    &ramulator::CPU,
    &ramulator::UNFILTERED,
    &ramulator::MEMORY,
    &ramulator::LOAD_STORE,
    &dramsim::FORMAT,
    &dramsys::FORMAT,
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
    /// Takes the place of `parse` in a format that is not text.
    pub binary: Option<Binary>,
    pub order: Order,
    /// The most columns that the tool has. Later ones are ignored.
    pub width: usize,
    /// The tool's own header, if it has one. It settles any ambiguity.
    pub header: &'static str,
    /// What its 0 or 1 for the operation means, to check a header against.
    pub flag: Option<Role>,
    /// The first word of the line that every such file starts with.
    pub banner: Option<&'static str>,
    /// The tool's delimiter, for a format whose lines could be any table's.
    pub delimiter: Option<Delimiter>,
    /// Why a line that parses may be something else. If most lines are ambiguous, the user is asked.
    pub ambiguity: fn(&Fields) -> Option<&'static str>,
}

impl Format {
    const BASE: Self = Self {
        name: "",
        aliases: &[],
        title: "",
        layout: "",
        entry: Entry::Core,
        unit: None,
        parse: |_| Err(Fault { field: 0, expected: "binary data" }),
        binary: None,
        order: Order::Arrival,
        width: usize::MAX,
        header: "",
        flag: None,
        banner: None,
        delimiter: None,
        ambiguity: |_| None,
    };
}

/// How a file orders its requests.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Order {
    Arrival,
    /// By arrival, and the tool allows no step back.
    Strict,
    /// By completion, with stamps that give the arrival.
    Completion,
    /// By time, and each request once for every [`Stage`].
    Stages,
}

#[derive(Clone, Copy)]
pub struct Binary {
    /// Whether a file that starts so is in this format.
    pub fits: fn(&[u8]) -> bool,
    /// Reads from the start of the bytes; the flag says that this is the start of the file.
    pub next: fn(&[u8], bool) -> Framed,
}

/// An item and its length; `None` until it has come whole; or why the rest cannot be read.
pub type Framed = Result<Option<(usize, Item)>, &'static str>;

/// A part of a binary file.
pub enum Item {
    Header {
        ticks_per_second: u64,
    },
    Line(Line<'static>),
    /// One record, whose accesses are the addresses that are not 0.
    Instruction {
        loads: [u64; 4],
        stores: [u64; 4],
    },
}

/// The ambiguity of a format whose addresses are hex with an optional `0x`.
fn maybe_decimal(fields: &Fields, at: usize) -> Option<&'static str> {
    number::is_decimal(fields.text(at)).then_some("the addresses look decimal, where it has hex")
}

pub enum Line<'a> {
    Request(Request<'a>),
    /// The device sent back this request, which will be issued again.
    Requeued(Request<'a>),
    /// A line of the format that cannot be run, and why, as a sentence.
    Unusable(&'static str),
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

/// For a format that logs a request at several stages. Only a volume's best stage counts.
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
