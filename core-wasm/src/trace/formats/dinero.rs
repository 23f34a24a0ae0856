//! The Dinero cache simulator's traditional "din" format.

use super::{Format, Line, Request};
use crate::trace::fields::{Fields, Parsed};
use crate::trace::{Entry, Op, number};

pub const FORMAT: Format = Format {
    name: "dinero",
    aliases: &["din"],
    title: "Dinero",
    layout: "0|1|2 address",
    entry: Entry::Core,
    unit: None,
    parse,
};

const LABELS: [(&str, Option<Op>); 5] = [
    ("0", Some(Op::Read)),
    ("1", Some(Op::Write)),
    ("2", Some(Op::Instruction)),
    ("3", None),
    ("4", None),
];

fn parse<'a>(fields: &Fields<'a>) -> Parsed<Line<'a>> {
    let label = fields.word(0, "0 (read), 1 (write) or 2 (fetch)", &LABELS)?;
    let address = fields.read(1, "a 64-bit address in hex, without 0x", number::bare_hex)?;
    fields.at_most(2)?;
    Ok(label.map_or(Line::Event("escape records, labelled 3 or 4"), |op| {
        Line::Request(Request::access(op, address))
    }))
}
