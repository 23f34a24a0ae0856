//! Pin's pinatrace example tool. People add columns, of which only a size is understood.

use super::{Format, Line, Request};
use crate::trace::fields::{Fields, Parsed};
use crate::trace::{Entry, number};

pub const FORMAT: Format = Format {
    name: "pin",
    aliases: &["pinatrace"],
    title: "Pin pinatrace",
    layout: "0xIP: R|W 0xADDRESS [size]",
    entry: Entry::Core,
    parse,
    width: 4,
    ambiguity,
    ..Format::BASE
};

/// The widest operand is an `xsave` area; a larger number is some other column.
const WIDEST_OPERAND: u64 = 16 << 10;

fn parse<'a>(fields: &Fields<'a>) -> Parsed<Line<'a>> {
    fields.read(0, "an instruction pointer in hex, and a colon", |text| {
        text.strip_suffix(b":").map_or_else(|| number::prefixed_hex(text), number::hex)
    })?;
    let op = fields.read_or_write(1)?;
    let address = fields.read(2, "a 64-bit address in hex", |text| {
        // Without the colon or the 0x, this could be anyone's "address, op, size".
        if fields.text(0).ends_with(b":") { number::hex(text) } else { number::prefixed_hex(text) }
    })?;
    let size = fields.integer(3).ok().filter(|size| (1..=WIDEST_OPERAND).contains(size));
    Ok(Line::Request(Request { bytes: size.unwrap_or(1), ..Request::access(op, address) }))
}

/// On Windows the pointer has no `0x`, but it is long, and Pin writes no words.
fn ambiguity(fields: &Fields) -> Option<&'static str> {
    let digits = fields.text(0).strip_suffix(b":").filter(|text| number::is_decimal(text))?;
    (digits.len() < 6 || fields.text(1).len() > 1).then_some("the first column looks like a time")
}
