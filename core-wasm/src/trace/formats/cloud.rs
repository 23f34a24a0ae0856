//! The published traces of cloud block storage. Many tables have their shapes, so each is also
//! known by its time stamps.

use super::{Format, Line, Order, Request, When};
use crate::trace::clock::{self, TimeUnit};
use crate::trace::columns::Role;
use crate::trace::fields::{Fields, Parsed};
use crate::trace::{Entry, Op};

pub const ALIBABA: Format = Format {
    name: "alibaba",
    title: "Alibaba",
    layout: "device,R|W,offset,bytes,timestamp",
    header: "device_id,opcode,offset,length,timestamp",
    entry: Entry::Drive,
    unit: Some(clock::MICROSECONDS),
    width: 5,
    parse: parse_alibaba,
    ambiguity: |fields| undated(fields, 4, clock::MICROSECONDS),
    ..Format::BASE
};

pub const TENCENT: Format = Format {
    name: "tencent",
    aliases: &["tencent-cbs"],
    title: "Tencent CBS",
    layout: "timestamp,sector,sectors,0|1,volume",
    header: "Timestamp,Offset,Size,IOType,VolumeID",
    unit: Some(clock::SECONDS),
    flag: Some(Role::IsWrite),
    parse: parse_tencent,
    ambiguity: |fields| undated(fields, 0, clock::SECONDS),
    ..ALIBABA
};

pub const SYSTOR: Format = Format {
    name: "systor",
    aliases: &["systor17"],
    title: "SYSTOR '17",
    layout: "timestamp,response,R|W,LUN,offset,bytes",
    header: "Timestamp,Response,IOType,LUN,Offset,Size",
    width: 6,
    order: Order::Completion,
    flag: None,
    parse: parse_systor,
    ..TENCENT
};

pub const CLOUDPHYSICS: Format = Format {
    name: "cloudphysics",
    title: "CloudPhysics",
    layout: "version,time,opcode,bytes,sector",
    header: "version,time,op,size,lbn",
    unit: Some(clock::SECONDS),
    parse: parse_cloudphysics,
    ambiguity: |fields| {
        let is_huge = fields.time(1).is_ok_and(|stamp| stamp.whole > u32::MAX.into());
        is_huge.then_some("the times are too large for seconds")
    },
    ..ALIBABA
};

/// READ and WRITE of 6, 10, 12 and 16 bytes, in hex.
pub const SCSI_OPS: [(&str, Op); 8] = [
    ("08", Op::Read),
    ("28", Op::Read),
    ("a8", Op::Read),
    ("88", Op::Read),
    ("0a", Op::Write),
    ("2a", Op::Write),
    ("aa", Op::Write),
    ("8a", Op::Write),
];

fn undated(fields: &Fields, at: usize, unit: TimeUnit) -> Option<&'static str> {
    let is_dated = fields.time(at).is_ok_and(|stamp| unit.is_unix_time(stamp));
    (!is_dated).then_some("the times are not dates, as that trace's are")
}

fn parse_alibaba<'a>(fields: &Fields<'a>) -> Parsed<Line<'a>> {
    fields.integer(0)?;
    let (op, address, bytes) = (fields.read_or_write(1)?, fields.integer(2)?, fields.integer(3)?);
    Ok(Line::Request(Request::block(When::At(fields.time(4)?), fields.text(0), op, address, bytes)))
}

fn parse_tencent<'a>(fields: &Fields<'a>) -> Parsed<Line<'a>> {
    let (when, address, bytes) =
        (When::At(fields.time(0)?), fields.sectors(1)?, fields.sectors(2)?);
    let op = fields.read(3, "0 (read) or 1 (write)", |_| {
        [Op::Read, Op::Write].get(usize::try_from(fields.integer(3).ok()?).ok()?).copied()
    })?;
    fields.integer(4)?;
    Ok(Line::Request(Request::block(when, fields.text(4), op, address, bytes)))
}

/// A request that got no response has neither a response time nor a type.
fn parse_systor<'a>(fields: &Fields<'a>) -> Parsed<Line<'a>> {
    let when = When::At(fields.time(0)?);
    if !fields.text(1).is_empty() {
        fields.time(1)?;
    }
    let op = (!fields.text(2).is_empty()).then(|| fields.read_or_write(2)).transpose()?;
    fields.integer(3)?;
    let (address, bytes) = (fields.integer(4)?, fields.integer(5)?);
    Ok(op.map_or(Line::Event("requests of no known type"), |op| {
        Line::Request(Request::block(when, fields.text(3), op, address, bytes))
    }))
}

fn parse_cloudphysics<'a>(fields: &Fields<'a>) -> Parsed<Line<'a>> {
    fields.word(0, "version 1 or 2", &[("1", ()), ("2", ())])?;
    let when = When::At(fields.time(1)?);
    let is_sync = fields.is(2, "35") || fields.is(2, "91");
    let op = (!is_sync)
        .then(|| fields.word(2, "a SCSI opcode such as 28 or 2a", &SCSI_OPS))
        .transpose()?;
    let (bytes, address) = (fields.integer(3)?, fields.sectors(4)?);
    Ok(op.map_or(Line::Event("syncs"), |op| {
        Line::Request(Request::block(when, &[], op, address, bytes))
    }))
}
