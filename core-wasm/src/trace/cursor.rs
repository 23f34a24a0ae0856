//! A trace that has been read, and places in it.

use super::footprint::Footprint;
use super::mapping::AddressMap;
use super::options::TraceOptions;
use super::record::{BlockRecord, Op, Record, SECTOR_BYTES};
use super::store::{Position, Store};
use super::summary::TraceSummary;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

pub struct Trace {
    pub summary: TraceSummary,
    /// The options that it was read with.
    pub options: TraceOptions,
    pub(super) footprint: Footprint,
    pub(super) entries: u64,
    /// All the records, or for a streamed trace those that have come in and not yet run.
    pub(super) store: RefCell<Store>,
    pub streamed: bool,
}

impl Trace {
    /// The memory that its records take now.
    #[cfg(test)]
    pub(super) fn held_bytes(&self) -> usize {
        self.store.borrow().bytes()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next<T> {
    Record(T),
    /// A streamed trace needs more of its file. The cursor has not moved.
    Starved,
    End,
}

/// Small and cheap to clone, so that checkpoints can hold one.
#[derive(Clone)]
pub struct Cursor {
    trace: Rc<Trace>,
    position: Position,
    /// How far each cursor that reads the same stream has come, and this one's number among them.
    readers: (Rc<[Cell<u64>]>, usize),
}

impl Cursor {
    pub fn new(trace: &Rc<Trace>) -> Self {
        Self::one_of(trace, (Rc::new([Cell::default()]), 0))
    }

    /// Cursors that read together: a streamed trace keeps what any of them has yet to take.
    pub fn several(trace: &Rc<Trace>, count: usize) -> impl Iterator<Item = Self> {
        let reached: Rc<[Cell<u64>]> = vec![Cell::default(); count].into();
        (0..count).map(move |number| Self::one_of(trace, (reached.clone(), number)))
    }

    fn one_of(trace: &Rc<Trace>, readers: (Rc<[Cell<u64>]>, usize)) -> Self {
        Self { trace: trace.clone(), position: Position::default(), readers }
    }

    pub fn summary(&self) -> &TraceSummary {
        &self.trace.summary
    }

    pub fn take(&mut self) -> Next<Record> {
        if self.position.index == self.trace.entries {
            return Next::End;
        }
        let mut store = self.trace.store.borrow_mut();
        if self.trace.streamed {
            let (reached, own) = &self.readers;
            reached[*own].set(self.position.index);
            store.drop_before(reached.iter().map(Cell::get).fold(u64::MAX, u64::min));
        }
        store.read(&mut self.position).map_or(Next::Starved, Next::Record)
    }

    /// How much has been taken, from 0 to 1.
    pub fn done(&self) -> f64 {
        self.position.index as f64 / self.trace.entries.max(1) as f64
    }
}

/// A block trace's requests, placed on a drive.
#[derive(Clone)]
pub struct BlockCursor {
    pub cursor: Cursor,
    pub map: AddressMap,
}

impl BlockCursor {
    pub fn new(trace: &Rc<Trace>, map: AddressMap) -> Self {
        Self { cursor: Cursor::new(trace), map }
    }

    /// A request that would run past the drive's end is moved back, and cut to the drive's size.
    pub fn take(&mut self) -> Next<BlockRecord> {
        let record = match self.cursor.take() {
            Next::Record(record) => record,
            Next::Starved => return Next::Starved,
            Next::End => return Next::End,
        };
        let drive_sectors = self.map.capacity().div_ceil(SECTOR_BYTES);
        let offset = self.map.place(record.volume, record.address);
        let spanned = (offset % SECTOR_BYTES + u64::from(record.bytes)).div_ceil(SECTOR_BYTES);
        let sectors = spanned.min(drive_sectors);
        Next::Record(BlockRecord {
            arrival_ns: record.time,
            lba: (offset / SECTOR_BYTES).min(drive_sectors - sectors),
            sectors: sectors as u32,
            write: record.op == Op::Write,
        })
    }
}
