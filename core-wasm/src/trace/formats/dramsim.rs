//! DRAMsim3 and DRAMSim2. Below the caches an instruction fetch is a read like any other.

use super::{Format, Line, Order, Request, When, maybe_decimal};
use crate::trace::fields::{Fields, Parsed};
use crate::trace::{Entry, Op, clock};

pub const FORMAT: Format = Format {
    name: "dramsim",
    aliases: &["dramsim3", "dramsim2"],
    title: "DRAMsim3 or DRAMSim2",
    layout: "0xADDRESS READ|WRITE cycle",
    entry: Entry::Controller,
    unit: Some(clock::CYCLES),
    parse,
    width: 3,
    ambiguity: |fields| maybe_decimal(fields, 0),
    order: Order::Strict,
    ..Format::BASE
};

const OPS: [(&str, Op); 9] = [
    ("READ", Op::Read),
    ("WRITE", Op::Write),
    ("IFETCH", Op::Read),
    ("P_MEM_RD", Op::Read),
    ("P_MEM_WR", Op::Write),
    ("P_FETCH", Op::Read),
    ("P_LOCK_RD", Op::Read),
    ("P_LOCK_WR", Op::Write),
    ("BOFF", Op::Write),
];

fn parse<'a>(fields: &Fields<'a>) -> Parsed<Line<'a>> {
    let address = fields.hex(0)?;
    let op = fields.word(1, "READ, WRITE, IFETCH, P_MEM_RD or P_MEM_WR", &OPS)?;
    let when = When::At(fields.time(2)?);
    Ok(Line::Request(Request { when, ..Request::access(op, address) }))
}
