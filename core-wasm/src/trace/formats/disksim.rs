//! DiskSim's ASCII format, in milliseconds. MQSim and SSDsim write it in nanoseconds.

use super::{Format, Line, Order, Request, When};
use crate::trace::columns::Role;
use crate::trace::fields::{Delimiter, Fields, Parsed};
use crate::trace::{Entry, Op, number};

pub const FORMAT: Format = Format {
    name: "disksim",
    aliases: &["mqsim", "ssdsim"],
    title: "DiskSim or MQSim",
    layout: "time device sector sectors flags",
    entry: Entry::Drive,
    parse,
    width: 5,
    flag: Some(Role::IsRead),
    delimiter: Some(Delimiter::Blanks),
    order: Order::Strict,
    ambiguity,
    ..Format::BASE
};

fn parse<'a>(fields: &Fields<'a>) -> Parsed<Line<'a>> {
    let when = When::At(fields.time(0)?);
    fields.integer(1)?;
    let (address, bytes) = (fields.sectors(2)?, fields.sectors(3)?);
    let flags = fields.read(4, "flags in hex, with bit 0 set for a read", |text| {
        number::hex(text).or_else(|| number::integer(text))
    })?;
    let op = if flags & 1 == 1 { Op::Read } else { Op::Write };
    Ok(Line::Request(Request::block(when, fields.text(1), op, address, bytes)))
}

fn ambiguity(fields: &Fields) -> Option<&'static str> {
    if fields.integer(1).is_ok_and(|device| device >= 4096) {
        return Some("the device numbers are in the thousands");
    }
    if fields.integer(3).is_ok_and(|sectors| sectors >= 4096) {
        return Some("the sizes look like bytes, where it has sectors");
    }
    (number::hex(fields.text(4)) > Some(0xFFFF)).then_some("the flags look like some other number")
}
