//! `valgrind --tool=lackey --trace-mem=yes`.

use super::{Format, Line, Request};
use crate::trace::fields::{Fields, Parsed};
use crate::trace::{Entry, Op, number};

pub const FORMAT: Format = Format {
    name: "lackey",
    aliases: &["valgrind"],
    title: "valgrind lackey",
    layout: "I|L|S|M address,size",
    entry: Entry::Core,
    parse,
    width: 3,
    ..Format::BASE
};

const OPS: [(&str, Op); 4] =
    [("I", Op::Instruction), ("L", Op::Read), ("S", Op::Write), ("M", Op::Modify)];

fn parse<'a>(fields: &Fields<'a>) -> Parsed<Line<'a>> {
    if matches!(fields.text(0), [b'=', b'=', ..] | [b'-', b'-', b'0'..=b'9', ..]) {
        return Ok(Line::Remark);
    }
    if fields.is(0, "SB") {
        return Ok(Line::Event("superblock entries"));
    }
    let op = fields.word(0, "I, L, S or M", &OPS)?;
    let (address, bytes) = fields.read(1, "a hex address, a comma and a size", |text| {
        let comma = text.iter().position(|&byte| byte == b',').unwrap_or(text.len());
        // A spreadsheet or a space after the comma makes the size a field of its own.
        let joined = text.get(comma + 1..).filter(|size| !size.is_empty());
        number::hex(&text[..comma]).zip(number::integer(joined.unwrap_or(fields.text(2))))
    })?;
    Ok(Line::Request(Request { bytes, ..Request::access(op, address) }))
}
