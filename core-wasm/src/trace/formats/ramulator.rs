//! Ramulator's formats. All but the unfiltered one are taken below the caches.

use super::{Format, Line, Request, When, maybe_decimal};
use crate::trace::fields::{Delimiter, Fields, Parsed};
use crate::trace::{Entry, Op, number};

pub const CPU: Format = Format {
    name: "ramulator-cpu",
    title: "Ramulator CPU",
    layout: "bubbles address [writeback]",
    entry: Entry::Controller,
    parse: parse_cpu,
    width: 3,
    delimiter: Some(Delimiter::Blanks),
    ambiguity: |fields| {
        let has_size = fields.address(2).is_ok_and(|writeback| writeback <= 64);
        (fields.len() > 3 || has_size)
            .then_some("the later columns do not look like a writeback")
            .or_else(|| swapped(fields))
    },
    ..Format::BASE
};

pub const UNFILTERED: Format = Format {
    name: "ramulator-unfiltered",
    title: "Ramulator CPU, unfiltered",
    layout: "bubbles address R|W",
    entry: Entry::Core,
    parse: parse_unfiltered,
    ambiguity: |fields| {
        let is_any_table = fields.len() > 3 && number::is_decimal(fields.text(1));
        is_any_table.then_some("there are more columns than it has").or_else(|| swapped(fields))
    },
    ..CPU
};

pub const MEMORY: Format = Format {
    name: "ramulator-memory",
    aliases: &["ramulator-dram"],
    title: "Ramulator memory",
    layout: "0xADDRESS R|W",
    entry: Entry::Controller,
    parse: parse_memory,
    width: 2,
    ambiguity: |fields| {
        maybe_decimal(fields, 0).or((fields.len() < 2).then_some("nothing says read or write"))
    },
    ..Format::BASE
};

pub const LOAD_STORE: Format = Format {
    name: "ramulator2",
    title: "Ramulator 2",
    layout: "LD|ST address",
    entry: Entry::Controller,
    parse: parse_load_store,
    width: 2,
    ..Format::BASE
};

/// A table of addresses with their sizes or flags parses too.
fn swapped(fields: &Fields) -> Option<&'static str> {
    let is_swapped = fields.integer(0).ok()? > fields.address(1).ok()?.max(4096);
    is_swapped.then_some("its gaps would be larger than its addresses")
}

fn parse_cpu<'a>(fields: &Fields<'a>) -> Parsed<Line<'a>> {
    let when = When::AfterInstructions(fields.integer(0)?);
    let address = fields.address(1)?;
    let writeback = (fields.len() > 2).then(|| fields.address(2)).transpose()?;
    Ok(Line::Request(Request { when, writeback, ..Request::access(Op::Read, address) }))
}

fn parse_unfiltered<'a>(fields: &Fields<'a>) -> Parsed<Line<'a>> {
    let (when, address) = (When::AfterInstructions(fields.integer(0)?), fields.address(1)?);
    Ok(Line::Request(Request { when, ..Request::access(fields.read_or_write(2)?, address) }))
}

fn parse_memory<'a>(fields: &Fields<'a>) -> Parsed<Line<'a>> {
    let address = fields.hex(0)?;
    let is_bare = fields.len() == 1 && number::prefixed_hex(fields.text(0)).is_some();
    let op = if is_bare { Op::Read } else { fields.read_or_write(1)? };
    Ok(Line::Request(Request::access(op, address)))
}

fn parse_load_store<'a>(fields: &Fields<'a>) -> Parsed<Line<'a>> {
    let op = fields.word(0, "LD or ST", &[("LD", Op::Read), ("ST", Op::Write)])?;
    let address = fields.address(1)?;
    Ok(Line::Request(Request::access(op, address)))
}
