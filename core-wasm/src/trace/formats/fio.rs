//! fio's I/O log. Version 3 puts a time first; version 2 has `wait` lines instead.

use super::{Format, Line, Request, When};
use crate::trace::fields::{Fields, Parsed};
use crate::trace::{Entry, Op, clock};

pub const FORMAT: Format = Format {
    name: "fio",
    aliases: &["iolog"],
    title: "fio I/O log",
    layout: "[microseconds] file read|write offset bytes",
    entry: Entry::Drive,
    unit: Some(clock::MICROSECONDS),
    parse,
    width: 5,
    banner: Some("fio"),
    ..Format::BASE
};

#[derive(Clone, Copy)]
enum Action {
    Transfer(Op),
    Wait,
    Other(&'static str),
}

const FILE_ACTION: Action = Action::Other("files added, opened and closed");
const ACTIONS: [(&str, Action); 10] = [
    ("read", Action::Transfer(Op::Read)),
    ("write", Action::Transfer(Op::Write)),
    ("wait", Action::Wait),
    ("add", FILE_ACTION),
    ("open", FILE_ACTION),
    ("close", FILE_ACTION),
    ("sync", Action::Other("syncs")),
    ("datasync", Action::Other("syncs")),
    ("sync_file_range", Action::Other("syncs")),
    ("trim", Action::Other("trims")),
];

fn parse<'a>(fields: &Fields<'a>) -> Parsed<Line<'a>> {
    if fields.is(0, "fio") && fields.is(1, "version") {
        fields.word(2, "version 2 or 3", &[("2", ()), ("3", ())])?;
        return Ok(Line::Event("the log's header"));
    }
    let stamp = fields.time(0).ok();
    let file = usize::from(stamp.is_some());
    // A number here would be some other table of reads and writes, in unknown units.
    fields.read(file, "a file name", |name| {
        (!name.starts_with(b"0x") && !name.iter().all(u8::is_ascii_digit)).then_some(())
    })?;
    let expected = "read, write, wait, add, open, close, sync, datasync or trim";
    match fields.word(file + 1, expected, &ACTIONS)? {
        Action::Other(name) => Ok(Line::Event(name)),
        Action::Wait => Ok(Line::Wait(fields.time(file + 2)?)),
        Action::Transfer(op) => {
            let (address, bytes) = (fields.integer(file + 2)?, fields.integer(file + 3)?);
            let when = stamp.map_or(When::Next, When::At);
            Ok(Line::Request(Request::block(when, fields.text(file), op, address, bytes)))
        }
    }
}

/// fio's latency, bandwidth and IOPS logs start with a time, a value, a direction and a block size.
pub fn is_measurement(fields: &Fields) -> bool {
    let [Ok(_), Ok(_), Ok(direction), Ok(bytes)] = [0, 1, 2, 3].map(|at| fields.integer(at)) else {
        return false;
    };
    direction <= 2 && bytes.is_multiple_of(512)
}
