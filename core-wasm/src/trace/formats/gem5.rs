//! gem5's packet trace (`src/proto/packet.proto`), and the text that its decoding script prints.

use super::{Binary, Format, Framed, Item, Line, Request, When};
use crate::trace::fields::{Delimiter, Fields, Parsed};
use crate::trace::number::Decimal;
use crate::trace::{Entry, MAX_LINE_BYTES, Op, clock};
use prost::Message;

pub const PACKETS: Format = Format {
    name: "gem5",
    title: "gem5 packets",
    entry: Entry::Controller,
    unit: Some(clock::PICOSECONDS),
    binary: Some(Binary { fits, next }),
    ..Format::BASE
};

pub const TEXT: Format = Format {
    name: "gem5-text",
    title: "gem5 packets as text",
    layout: "r|w,address,size,[flags],tick",
    width: 7,
    delimiter: Some(Delimiter::Byte(b',')),
    parse,
    ambiguity: |fields| {
        let is_lower = (0..2).any(|at| matches!(fields.text(at), b"r" | b"w"));
        (!is_lower).then_some("gem5 writes r and w in lower case")
    },
    binary: None,
    ..PACKETS
};

const MARK: &[u8] = b"gem5";

#[derive(Message)]
struct Header {
    #[prost(uint64, tag = "3")]
    tick_freq: u64,
    /// gem5's instruction traces have a number here, and so fail to decode.
    #[prost(bytes = "vec", repeated, tag = "4")]
    id_strings: Vec<Vec<u8>>,
}

#[derive(Message)]
struct Packet {
    #[prost(uint64, optional, tag = "1")]
    tick: Option<u64>,
    #[prost(uint32, optional, tag = "2")]
    cmd: Option<u32>,
    #[prost(uint64, optional, tag = "3")]
    addr: Option<u64>,
    #[prost(uint32, optional, tag = "4")]
    size: Option<u32>,
}

/// A title may start with the same word, but has no control byte such as the tag of `tick_freq`.
fn fits(head: &[u8]) -> bool {
    head.starts_with(MARK) && head.contains(&0x18)
}

fn next(bytes: &[u8], is_first: bool) -> Framed {
    const NO_HEADER: &str = "is not the header of a packet trace";
    const LONGEST_VARINT: usize = 10;
    let mut rest = if is_first { bytes.strip_prefix(MARK).ok_or(NO_HEADER)? } else { bytes };
    let may_be_cut = rest.len() < LONGEST_VARINT;
    let length = match prost::decode_length_delimiter(&mut rest) {
        Ok(length) if length <= MAX_LINE_BYTES => length,
        Err(_) if may_be_cut => return Ok(None),
        _ => return Err("is damaged"),
    };
    let Some(message) = rest.get(..length) else { return Ok(None) };
    let item = if is_first {
        let header = Header::decode(message).ok().filter(|header| header.tick_freq > 0);
        Item::Header { ticks_per_second: header.ok_or(NO_HEADER)?.tick_freq }
    } else {
        packet(message)
    };
    Ok(Some((bytes.len() - rest.len() + length, item)))
}

/// Commands are numbered as in `MemCmd::Command`, in gem5 23.1's `src/mem/packet.hh`.
fn packet(message: &[u8]) -> Item {
    let Ok(Packet { tick: Some(whole), cmd: Some(command), addr: Some(address), size: Some(size) }) =
        Packet::decode(message)
    else {
        return Item::Line(Line::Unusable(
            "It is not a packet with a tick, a command, an address and a size.",
        ));
    };
    let op = match command {
        // ReadReq, the three prefetches, ReadExReq, ReadCleanReq, ReadSharedReq and LoadLockedReq.
        1 | 11..=13 | 22 | 24..=26 => Op::Read,
        // WriteReq, WritebackDirty, WriteClean, WriteLineReq and StoreCondReq.
        4 | 7 | 9 | 16 | 27 => Op::Write,
        8 | 10 => return Item::Line(Line::Event("evictions of clean lines")),
        // Older versions have WritebackDirty and ReadSharedReq here, and the rest shifted.
        6 | 23 => {
            return Item::Line(Line::Unusable(
                "Its command is a response, or comes from an older gem5 that numbers commands otherwise.",
            ));
        }
        _ => return Item::Line(Line::Event("other commands")),
    };
    let when = When::At(Decimal { whole, ..Decimal::default() });
    Item::Line(Line::Request(Request { when, bytes: size.into(), ..Request::access(op, address) }))
}

/// `[id,]r|w|u,address,size[,flags],tick[,pc]`. A probe that records the PC also records flags.
fn parse<'a>(fields: &Fields<'a>) -> Parsed<Line<'a>> {
    let first = usize::from(fields.integer(0).is_ok());
    let ops = [("r", Some(Op::Read)), ("w", Some(Op::Write)), ("u", None)];
    let op = fields.word(first, "r or w", &ops)?;
    let (address, bytes) = (fields.integer(first + 1)?, fields.integer(first + 2)?);
    fields.integer(first + 3)?;
    let when = When::At(fields.time((fields.len() - 1).min(first + 4))?);
    Ok(match op {
        Some(op) => Line::Request(Request { when, bytes, ..Request::access(op, address) }),
        None => Line::Unusable(
            "gem5's script writes u for fills and write-backs alike, so only the binary trace says \
             whether this is a read or a write.",
        ),
    })
}
