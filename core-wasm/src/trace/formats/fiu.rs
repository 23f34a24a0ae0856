//! The FIU deduplication traces, whose lines end in a hash of the data.

use super::{Format, Line, Request, When};
use crate::trace::fields::{Fields, Parsed};
use crate::trace::{Entry, clock};

pub const FORMAT: Format = Format {
    name: "fiu",
    title: "FIU",
    layout: "time pid process sector sectors R|W major minor MD5",
    entry: Entry::Drive,
    unit: Some(clock::NANOSECONDS),
    parse,
    ..Format::BASE
};

fn parse<'a>(fields: &Fields<'a>) -> Parsed<Line<'a>> {
    let when = When::At(fields.time(0)?);
    fields.integer(1)?;
    // The process's name may hold spaces.
    let at = (5..fields.len()).find(|&at| fields.read_or_write(at).is_ok()).unwrap_or(5);
    let (address, bytes) = (fields.sectors(at - 2)?, fields.sectors(at - 1)?);
    let op = fields.read_or_write(at)?;
    fields.integer(at + 1)?;
    fields.integer(at + 2)?;
    fields.read(at + 3, "a hash in hex", |hash| {
        (hash.len() >= 32 && hash.iter().all(u8::is_ascii_hexdigit)).then_some(())
    })?;
    let volume = [fields.text(at + 1), fields.text(at + 2)];
    Ok(Line::Request(Request { when, volume, op, address, bytes, ..Request::default() }))
}
