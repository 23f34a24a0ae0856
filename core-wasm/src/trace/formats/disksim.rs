//! DiskSim's ASCII format, in milliseconds. MQSim and SSDsim write it in nanoseconds.

use super::{Format, Line, Request, When};
use crate::trace::fields::{Fields, Parsed};
use crate::trace::{Entry, Op, number};

pub const FORMAT: Format = Format {
    name: "disksim",
    aliases: &["mqsim", "ssdsim"],
    title: "DiskSim or MQSim",
    layout: "time device sector sectors flags",
    entry: Entry::Drive,
    unit: None,
    parse,
};

fn parse<'a>(fields: &Fields<'a>) -> Parsed<Line<'a>> {
    let when = When::At(fields.time(0)?);
    fields.integer(1)?;
    let (address, bytes) = (fields.sectors(2)?, fields.sectors(3)?);
    let flags = fields.read(4, "flags in hex, with bit 0 set for a read", |text| {
        number::hex(text).or_else(|| number::integer(text))
    })?;
    fields.at_most(5)?;
    let op = if flags & 1 == 1 { Op::Read } else { Op::Write };
    Ok(Line::Request(Request::block(when, fields.text(1), op, address, bytes)))
}
