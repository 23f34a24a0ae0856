//! Records as differences in variable-length integers: about 4 bytes each for a memory trace and
//! 10 for a block trace. They lie in chunks, so that growth never copies them and a stream can
//! drop those that it has run.

use super::record::{Op, Record};
use std::collections::VecDeque;

const CHUNK_RECORDS: u64 = 4096;
const OPS: [Op; 4] = [Op::Read, Op::Write, Op::Modify, Op::Instruction];
const NEW_TIME: u8 = 4;
const NEW_VOLUME: u8 = 8;
const NEW_SIZE: u8 = 16;
const OUT_OF_TURN: u8 = 32;

#[derive(Default)]
pub struct Store {
    chunks: VecDeque<Vec<u8>>,
    dropped_chunks: u64,
    end: Position,
}

#[derive(Clone, Copy, Default)]
pub struct Position {
    pub index: u64,
    offset: usize,
    previous: Record,
}

#[inline]
fn put(bytes: &mut Vec<u8>, mut value: u64) {
    while value >= 0x80 {
        bytes.push(value as u8 | 0x80);
        value >>= 7;
    }
    bytes.push(value as u8);
}

#[inline]
fn take(bytes: &[u8], offset: &mut usize) -> u64 {
    let (mut value, mut shift) = (0, 0);
    loop {
        let byte = bytes[*offset];
        *offset += 1;
        value |= u64::from(byte & 0x7F) << shift;
        shift += 7;
        if byte < 0x80 {
            return value;
        }
    }
}

impl Store {
    pub fn push(&mut self, mut record: Record) {
        let previous = self.end.previous;
        if record.op == Op::Instruction {
            // Only its time matters, so it need take only a byte.
            record = Record { time: record.time, op: record.op, number: record.number, ..previous };
        }
        if self.end.index.is_multiple_of(CHUNK_RECORDS) {
            self.chunks.back_mut().map(Vec::shrink_to_fit);
            self.chunks.push_back(Vec::new());
        }
        let Some(bytes) = self.chunks.back_mut() else { return };
        let changes = [
            (NEW_TIME, record.time != previous.time, record.time - previous.time),
            (NEW_VOLUME, record.volume != previous.volume, record.volume.into()),
            (NEW_SIZE, record.bytes != previous.bytes, record.bytes.into()),
            (OUT_OF_TURN, record.number != previous.number + 1, record.number - previous.number),
        ];
        let tag = bytes.len();
        bytes.push(record.op as u8);
        for (flag, _, value) in changes.into_iter().filter(|&(_, changed, _)| changed) {
            bytes[tag] |= flag;
            put(bytes, value);
        }
        if record.op != Op::Instruction {
            let step = record.address.wrapping_sub(previous.address) as i64;
            put(bytes, ((step << 1) ^ (step >> 63)) as u64);
        }
        self.end.index += 1;
        self.end.previous = record;
    }

    /// The record at a position, which moves on; `None` if the store does not hold it.
    pub fn read(&self, at: &mut Position) -> Option<Record> {
        if at.index >= self.end.index {
            return None;
        }
        let chunk = (at.index / CHUNK_RECORDS).checked_sub(self.dropped_chunks)?;
        let bytes = self.chunks.get(chunk as usize)?;
        if at.index.is_multiple_of(CHUNK_RECORDS) {
            at.offset = 0;
        }
        let Position { offset, previous: record, .. } = at;
        let tag = take(bytes, offset) as u8;
        record.op = OPS[usize::from(tag & 3)];
        if tag & NEW_TIME != 0 {
            record.time += take(bytes, offset);
        }
        if tag & NEW_VOLUME != 0 {
            record.volume = take(bytes, offset) as u32;
        }
        if tag & NEW_SIZE != 0 {
            record.bytes = take(bytes, offset) as u32;
        }
        record.number += if tag & OUT_OF_TURN != 0 { take(bytes, offset) } else { 1 };
        if record.op != Op::Instruction {
            let step = take(bytes, offset);
            record.address = record.address.wrapping_add((step >> 1) ^ (step & 1).wrapping_neg());
        }
        at.index += 1;
        Some(at.previous)
    }

    /// Frees the chunks that lie wholly before a record.
    pub fn drop_before(&mut self, index: u64) {
        while self.dropped_chunks < index.min(self.end.index) / CHUNK_RECORDS {
            self.chunks.pop_front();
            self.dropped_chunks += 1;
        }
    }

    #[cfg(test)]
    pub fn bytes(&self) -> usize {
        self.chunks.iter().map(Vec::capacity).sum()
    }
}
