//! BCC's biosnoop. A process's name may hold spaces, so a line is read from its request's type.

use super::{Format, Line, Request, When, blkparse};
use crate::trace::fields::{Fields, Parsed};
use crate::trace::{Entry, clock, number};

pub const FORMAT: Format = Format {
    name: "biosnoop",
    title: "biosnoop",
    layout: "seconds process pid disk R|W sector bytes latency",
    entry: Entry::Drive,
    unit: Some(clock::SECONDS),
    parse,
    ..Format::BASE
};

fn parse<'a>(fields: &Fields<'a>) -> Parsed<Line<'a>> {
    let when = When::At(fields.time(0)?);
    let is_flags = |at: usize| {
        let flags = fields.text(at);
        !flags.is_empty()
            && flags.iter().all(|flag| b"RWDFNSMAE".contains(&flag.to_ascii_uppercase()))
    };
    let at =
        (3..fields.len()).rfind(|&at| is_flags(at) && fields.integer(at + 2).is_ok()).unwrap_or(4);
    fields.integer(at - 2)?;
    let disk =
        fields.read(at - 1, "a disk's name", |name| (!number::is_decimal(name)).then_some(name))?;
    fields.read(at, "flags such as R, W or WS", |_| is_flags(at).then_some(()))?;
    let bytes = fields.integer(at + 2)?;
    fields.read(at + 3, "a latency with decimals", |text| {
        number::decimal(text).filter(|_| !number::is_decimal(text))
    })?;
    Ok(match blkparse::transfer(fields.text(at)).filter(|_| bytes > 0) {
        Some(op) => Line::Request(Request::block(when, disk, op, fields.sectors(at + 1)?, bytes)),
        None => Line::Event("discards, flushes and commands without data"),
    })
}
