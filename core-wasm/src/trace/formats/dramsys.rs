//! DRAMSys's `.stl` files. A write may carry its data, which is not used.

use super::{Format, Line, Order, Request, When};
use crate::trace::fields::{Fields, Parsed};
use crate::trace::{Entry, Op, clock, number};

pub const FORMAT: Format = Format {
    name: "dramsys",
    aliases: &["stl"],
    title: "DRAMSys",
    layout: "cycle: [(bytes)] read|write 0xADDRESS",
    entry: Entry::Controller,
    unit: Some(clock::CYCLES),
    width: 5,
    order: Order::Strict,
    parse,
    ..Format::BASE
};

fn parse<'a>(fields: &Fields<'a>) -> Parsed<Line<'a>> {
    let cycle = fields.read(0, "a cycle in decimal, and a colon", |text| {
        text.strip_suffix(b":")
            .filter(|digits| number::is_decimal(digits))
            .and_then(number::decimal)
    })?;
    let length = fields.text(1).strip_prefix(b"(").and_then(|text| text.strip_suffix(b")"));
    let bytes = fields.read(1, "a length in bytes", |_| length.map_or(Some(1), number::integer))?;
    let at = 1 + usize::from(length.is_some());
    let op = fields.word(at, "read or write", &[("read", Op::Read), ("write", Op::Write)])?;
    let access = Request::access(op, fields.hex(at + 1)?);
    Ok(Line::Request(Request { when: When::At(cycle), bytes, ..access }))
}
