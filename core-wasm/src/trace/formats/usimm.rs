//! USIMM, from the Memory Scheduling Championship. Forks add columns at the end.

use super::{Format, Line, Request, When, maybe_decimal};
use crate::trace::fields::{Fields, Parsed};
use crate::trace::{Entry, Op, number};

pub const FORMAT: Format = Format {
    name: "usimm",
    title: "USIMM",
    layout: "gap R|W 0xADDRESS [0xPC]",
    entry: Entry::Controller,
    parse,
    width: 4,
    ambiguity: |fields| maybe_decimal(fields, 2),
    ..Format::BASE
};

fn parse<'a>(fields: &Fields<'a>) -> Parsed<Line<'a>> {
    let when = When::AfterInstructions(fields.integer(0)?);
    let (op, address) = (fields.read_or_write(1)?, fields.hex(2)?);
    if op == Op::Read {
        fields.read(3, "the program counter in hex", number::hex)?;
    }
    Ok(Line::Request(Request { when, ..Request::access(op, address) }))
}
