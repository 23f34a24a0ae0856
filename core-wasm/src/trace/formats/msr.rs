//! The MSR Cambridge server traces. Each disk of each host is a volume.

use super::{Format, Line, Request, When};
use crate::trace::fields::{Fields, Parsed};
use crate::trace::{Entry, clock};

pub const FORMAT: Format = Format {
    name: "msr",
    aliases: &["msr-cambridge"],
    title: "MSR Cambridge",
    layout: "ticks,host,disk,Read|Write,offset,bytes,response",
    entry: Entry::Drive,
    unit: Some(clock::WINDOWS_TICKS),
    parse,
    width: 7,
    ..Format::BASE
};

fn parse<'a>(fields: &Fields<'a>) -> Parsed<Line<'a>> {
    let when = When::At(fields.time(0)?);
    fields.integer(2)?;
    let (op, address, bytes) = (fields.read_or_write(3)?, fields.integer(4)?, fields.integer(5)?);
    // The recorded response time is not used, but shows that the line is whole.
    fields.time(6)?;
    let volume = [fields.text(1), fields.text(2)];
    Ok(Line::Request(Request { when, volume, op, address, bytes, ..Request::default() }))
}
