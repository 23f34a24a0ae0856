//! The Dinero cache simulator's traditional and extended formats. Both are in hex, with or without
//! `0x`, and may end in anything.

use super::{Format, Line, Request, maybe_decimal};
use crate::trace::columns::Role;
use crate::trace::fields::{Fields, Parsed};
use crate::trace::{Entry, Op, number};

pub const FORMAT: Format = Format {
    name: "dinero",
    aliases: &["din"],
    title: "Dinero",
    layout: "0|1|2 address",
    flag: Some(Role::IsWrite),
    entry: Entry::Core,
    width: 2,
    parse,
    // Two columns of digits also fit Ramulator, so the user is asked anyway.
    ambiguity: |fields| maybe_decimal(fields, 1).filter(|_| fields.len() > 2),
    ..Format::BASE
};

pub const EXTENDED: Format = Format {
    name: "dinero-extended",
    aliases: &["xdin"],
    title: "Extended Dinero",
    layout: "r|w|i address size",
    width: 3,
    parse: parse_extended,
    ambiguity: |fields| {
        let is_round_in_decimal =
            matches!(fields.text(2), b"16" | b"32" | b"64" | b"128" | b"512" | b"4096");
        maybe_decimal(fields, 1)
            .or(is_round_in_decimal.then_some("the sizes look decimal, where it has hex"))
    },
    ..FORMAT
};

const LABELS: [(&str, Option<Op>); 6] = [
    ("0", Some(Op::Read)),
    ("1", Some(Op::Write)),
    ("2", Some(Op::Instruction)),
    ("3", None),
    ("4", None),
    ("5", None),
];

const LETTERS: [(&str, Option<Op>); 6] = [
    ("r", Some(Op::Read)),
    ("w", Some(Op::Write)),
    ("i", Some(Op::Instruction)),
    ("m", Some(Op::Read)),
    ("c", None),
    ("v", None),
];

fn parse<'a>(fields: &Fields<'a>) -> Parsed<Line<'a>> {
    let label = fields.word(0, "0 (read), 1 (write) or 2 (fetch)", &LABELS)?;
    let address = fields.hex(1)?;
    Ok(label.map_or(Line::Event("escape records, labelled 3 to 5"), |op| {
        Line::Request(Request::access(op, address))
    }))
}

fn parse_extended<'a>(fields: &Fields<'a>) -> Parsed<Line<'a>> {
    let letter = fields.word(0, "r, w, i, m, c or v", &LETTERS)?;
    let (address, bytes) = (fields.hex(1)?, fields.read(2, "a size in hex", number::hex)?);
    Ok(letter.map_or(Line::Event("copy-backs and invalidations"), |op| {
        Line::Request(Request { bytes, ..Request::access(op, address) })
    }))
}
