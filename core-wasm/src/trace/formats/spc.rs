//! The Storage Performance Council's format. Each application storage unit is a volume.

use super::{Format, Line, Request, When};
use crate::trace::fields::{Fields, Parsed};
use crate::trace::{Entry, clock};

pub const FORMAT: Format = Format {
    name: "spc",
    aliases: &["umass"],
    title: "SPC",
    layout: "ASU,LBA,bytes,r|w,seconds",
    entry: Entry::Drive,
    unit: Some(clock::SECONDS),
    parse,
    width: 5,
    ..Format::BASE
};

fn parse<'a>(fields: &Fields<'a>) -> Parsed<Line<'a>> {
    fields.integer(0)?;
    let (address, bytes, op) = (fields.sectors(1)?, fields.integer(2)?, fields.read_or_write(3)?);
    // The format allows further fields of the recorder's own.
    let when = When::At(fields.time(4)?);
    Ok(Line::Request(Request::block(when, fields.text(0), op, address, bytes)))
}
