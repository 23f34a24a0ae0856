//! Ramulator's three formats, all taken below the caches.

use super::{Format, Line, Request, When};
use crate::trace::fields::{Fields, Parsed};
use crate::trace::{Entry, Op};

pub const CPU: Format = Format {
    name: "ramulator-cpu",
    aliases: &[],
    title: "Ramulator CPU",
    layout: "bubbles address [writeback]",
    entry: Entry::Controller,
    unit: None,
    parse: parse_cpu,
};

pub const MEMORY: Format = Format {
    name: "ramulator-memory",
    aliases: &["ramulator-dram"],
    title: "Ramulator memory",
    layout: "0xADDRESS R|W",
    entry: Entry::Controller,
    unit: None,
    parse: parse_memory,
};

pub const LOAD_STORE: Format = Format {
    name: "ramulator2",
    aliases: &[],
    title: "Ramulator 2",
    layout: "LD|ST address",
    entry: Entry::Controller,
    unit: None,
    parse: parse_load_store,
};

fn parse_cpu<'a>(fields: &Fields<'a>) -> Parsed<Line<'a>> {
    let when = When::AfterInstructions(fields.integer(0)?);
    let address = fields.address(1)?;
    let writeback = (fields.len() > 2).then(|| fields.address(2)).transpose()?;
    fields.at_most(3)?;
    Ok(Line::Request(Request { when, writeback, ..Request::access(Op::Read, address) }))
}

fn parse_memory<'a>(fields: &Fields<'a>) -> Parsed<Line<'a>> {
    let (address, op) = (fields.prefixed_hex(0)?, fields.read_or_write(1)?);
    fields.at_most(2)?;
    Ok(Line::Request(Request::access(op, address)))
}

fn parse_load_store<'a>(fields: &Fields<'a>) -> Parsed<Line<'a>> {
    let op = fields.word(0, "LD or ST", &[("LD", Op::Read), ("ST", Op::Write)])?;
    let address = fields.address(1)?;
    fields.at_most(2)?;
    Ok(Line::Request(Request::access(op, address)))
}
