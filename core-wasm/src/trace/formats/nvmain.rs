//! NVMain. Its lines carry the data, which is not used; version 1 adds the old data.

use super::{Format, Line, Order, Request, When};
use crate::trace::fields::{Fields, Parsed};
use crate::trace::{Entry, clock};

pub const FORMAT: Format = Format {
    name: "nvmain",
    title: "NVMain",
    layout: "cycle R|W 0xADDRESS data [old] thread",
    entry: Entry::Controller,
    unit: Some(clock::CYCLES),
    parse,
    width: 6,
    order: Order::Strict,
    ..Format::BASE
};

/// Shorter than any line of data, and longer than any ordinary number.
const FEWEST_DATA_DIGITS: usize = 24;

fn parse<'a>(fields: &Fields<'a>) -> Parsed<Line<'a>> {
    if fields.len() == 1 && (fields.is(0, "NVMV0") || fields.is(0, "NVMV1")) {
        return Ok(Line::Event("the version header"));
    }
    let when = When::At(fields.time(0)?);
    let (op, address) = (fields.read_or_write(1)?, fields.hex(2)?);
    fields.read(3, "a line of data in hex", |data| {
        (data.len() >= FEWEST_DATA_DIGITS && data.iter().all(u8::is_ascii_hexdigit)).then_some(())
    })?;
    fields.read(4, "the thread", |thread| thread.first())?;
    Ok(Line::Request(Request { when, ..Request::access(op, address) }))
}
