//! blkparse's default output. A request shows once for each action that the kernel takes on it.

use super::{Format, Line, Order, Request, Stage, When};
use crate::trace::fields::{Fields, Parsed};
use crate::trace::{Entry, Op, clock, number};

pub const FORMAT: Format = Format {
    name: "blkparse",
    aliases: &["blktrace"],
    title: "blkparse",
    layout: "maj,min cpu seq seconds pid action RWBS sector + sectors [process]",
    entry: Entry::Drive,
    unit: Some(clock::SECONDS),
    parse,
    order: Order::Stages,
    ..Format::BASE
};

const ISSUED: Stage = Stage { rank: 3, name: "D (issued to the device)" };
const STAGES: [(&str, Stage); 3] = [
    ("D", ISSUED),
    ("Q", Stage { rank: 2, name: "Q (queued)" }),
    ("C", Stage { rank: 1, name: "C (completed)" }),
];

/// The first words of the statistics that follow the records.
const SUMMARY_WORDS: [&str; 12] = [
    "CPU",
    "Total",
    "Read",
    "IO",
    "PC",
    "Throughput",
    "Events",
    "Skips",
    "Input",
    "Allocation",
    "Dispatch",
    "Completion",
];

fn parse<'a>(fields: &Fields<'a>) -> Parsed<Line<'a>> {
    if is_summary(fields) {
        return Ok(Line::Remark);
    }
    fields.read(0, "a device as major,minor", |device| {
        let comma = device.iter().position(|&byte| byte == b',')?;
        number::integer(&device[..comma]).and(number::integer(&device[comma + 1..]))
    })?;
    fields.integer(1)?;
    fields.integer(2)?;
    let when = When::At(fields.time(3)?);
    fields.integer(4)?;
    let letters =
        |text: &'a [u8]| text.first().is_some_and(u8::is_ascii_alphabetic).then_some(text);
    fields.read(5, "an action such as Q, D or C", letters)?;
    let flags = fields.read(6, "flags such as R, W or WS", letters)?;
    let is_requeue = fields.is(5, "R") && fields.is(8, "+");
    let Ok(stage) = (if is_requeue { Ok(ISSUED) } else { fields.word(5, "", &STAGES) }) else {
        return Ok(Line::Event("other block-layer actions"));
    };
    if has(flags, b'D') {
        return Ok(Line::Event("discards"));
    }
    let Some(op) = transfer(flags).filter(|_| fields.is(8, "+") && !fields.is(9, "0")) else {
        // Whole lines end in the process or the error code, so this one was not cut short.
        fields.read(fields.len().max(8) - 1, "the process in brackets", |last| {
            last.ends_with(b"]").then_some(())
        })?;
        return Ok(Line::Event("flushes and commands without data"));
    };
    let request = Request::block(when, fields.text(0), op, fields.sectors(7)?, fields.sectors(9)?);
    let request = Request { stage, ..request };
    Ok(if is_requeue { Line::Requeued(request) } else { Line::Request(request) })
}

fn has(flags: &[u8], flag: u8) -> bool {
    flags.iter().any(|letter| letter.to_ascii_uppercase() == flag)
}

/// The read or write, if any, that the kernel's RWBS flags stand for.
pub fn transfer(flags: &[u8]) -> Option<Op> {
    let op = if has(flags, b'W') { Op::Write } else { has(flags, b'R').then_some(Op::Read)? };
    (!has(flags, b'D')).then_some(op)
}

fn is_summary(fields: &Fields) -> bool {
    let first = fields.text(0);
    let starts_with = |word: &&str| {
        first.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word.as_bytes()))
    };
    // With -s, each process's statistics are headed "name (pid)".
    let names_process = fields.len() <= 4 && fields.text(fields.len().max(1) - 1).ends_with(b")");
    names_process || SUMMARY_WORDS.iter().any(starts_with)
}
