//! Turns requests into records: checks the limits, keeps time, counts and stores.

use super::clock::{DAY_NS, Timeline};
use super::detect::Dialect;
use super::footprint::Footprint;
use super::formats::{Request, When};
use super::number::Decimal;
use super::record::{Op, Record};
use super::store::Store;
use super::summary::{Clock, Entry, TraceSummary};
use super::{
    MAX_ACCESS_BYTES, MAX_DURATION_DAYS, MAX_REQUEST_BYTES, MAX_VOLUME_NAME_BYTES, MAX_VOLUMES,
};
use crate::kernel::text::counted;
use crate::protocol::Problem;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Tally {
    /// `None` when records are only counted.
    pub store: Option<Store>,
    /// `None` on a second pass.
    pub footprint: Option<Footprint>,
    /// More records than this are not stored.
    pub hold: Option<u64>,
    /// More records than this are refused.
    pub record_limit: Option<u64>,
    /// Unlike records, this counts each access of a record apart.
    pub entries: u64,
    records: u64,
    reads: u64,
    writes: u64,
    bytes_read: u64,
    bytes_written: u64,
    empty_requests: u64,
    clock: Option<Clock>,
    timeline: Timeline,
    volumes: FxHashMap<Vec<u8>, u32>,
    volume_name: Vec<u8>,
    hash: u64,
}

fn over_limit(what: &str, limit: String, fix: &str) -> Problem {
    Problem::new(format!("This is over the {what} limit of {limit}."), fix)
}

impl Tally {
    pub fn add(&mut self, request: &Request, dialect: &Dialect) -> Result<(), Problem> {
        self.check_limits(request, dialect.entry)?;
        self.keep_time(request.when, dialect)?;
        let volume = if dialect.entry == Entry::Drive { self.volume(request.volume)? } else { 0 };
        let (time, bytes) = (self.timeline.now, request.bytes as u32);
        let (address, op, number) = (request.address, request.op, self.records + 1);
        let record = Record { time, volume, address, bytes, op, number };
        if self.hold == Some(self.records) {
            self.store = None;
        }
        self.records += 1;
        self.enter(record);
        if let Some(address) = request.writeback {
            self.add_access(Op::Write, address);
        }
        Ok(())
    }

    /// A further access of the last record, of unstated size.
    pub fn add_access(&mut self, op: Op, address: u64) {
        let (time, number) = (self.timeline.now, self.records);
        self.enter(Record { time, volume: 0, address, bytes: 1, op, number });
    }

    pub fn wait(&mut self, time: Decimal, dialect: &Dialect) -> Result<(), Problem> {
        self.clock = Some(dialect.unit.clock);
        self.timeline.pass(dialect.unit.ticks_in(time).unwrap_or(u64::MAX));
        self.check_duration()
    }

    fn check_limits(&self, request: &Request, entry: Entry) -> Result<(), Problem> {
        if self.record_limit == Some(self.records) {
            return Err(over_limit(
                "page's trace",
                counted(self.records, "record"),
                "Run it with `offchip run --trace FILE`, which streams any length, or shorten it.",
            ));
        }
        let (what, limit) = match entry {
            Entry::Drive => ("request size", MAX_REQUEST_BYTES),
            _ => ("access size", MAX_ACCESS_BYTES),
        };
        if request.bytes > limit {
            return Err(over_limit(what, counted(limit, "byte"), "Check the size column's unit."));
        }
        if request.address.checked_add(request.bytes.saturating_sub(1)).is_none() {
            return Err(over_limit("address", "2^64".into(), "Check the address and the size."));
        }
        Ok(())
    }

    fn keep_time(&mut self, when: When, dialect: &Dialect) -> Result<(), Problem> {
        match when {
            When::Next => return Ok(()),
            When::AfterInstructions(count) => {
                self.clock = Some(Clock::Instructions);
                self.mix(count);
                self.timeline.pass(count);
            }
            When::At(stamp) => {
                self.clock = Some(dialect.unit.clock);
                self.mix(stamp.whole ^ u64::from(stamp.billionths) << 32);
                let Some(ticks) = dialect.unit.ticks_in(stamp) else {
                    return Err(Problem::new(
                        format!("The time is too large to be in {}.", dialect.unit.title),
                        "Choose a smaller time unit.",
                    ));
                };
                self.timeline.reach(ticks);
            }
        }
        self.check_duration()
    }

    fn check_duration(&self) -> Result<(), Problem> {
        if self.timeline.now <= MAX_DURATION_DAYS * DAY_NS {
            return Ok(());
        }
        let limit = counted(MAX_DURATION_DAYS, "day");
        Err(over_limit("trace duration", limit, "Check the time unit, or shorten the trace."))
    }

    fn volume(&mut self, [first, second]: [&[u8]; 2]) -> Result<u32, Problem> {
        self.volume_name.clear();
        self.volume_name
            .extend(first.iter().chain(b"\n").chain(second).map(u8::to_ascii_lowercase));
        if let Some(&volume) = self.volumes.get(&self.volume_name) {
            return Ok(volume);
        }
        let fix = "Check which column holds the volume.";
        if self.volumes.len() == MAX_VOLUMES {
            return Err(over_limit("trace volume", counted(MAX_VOLUMES as u64, "volume"), fix));
        }
        if first.len() + second.len() > MAX_VOLUME_NAME_BYTES {
            let limit = counted(MAX_VOLUME_NAME_BYTES as u64, "byte");
            return Err(over_limit("volume name", limit, fix));
        }
        let volume = self.volumes.len() as u32;
        self.volumes.insert(self.volume_name.clone(), volume);
        Ok(volume)
    }

    fn enter(&mut self, record: Record) {
        let bytes = u64::from(record.bytes);
        if matches!(record.op, Op::Read | Op::Modify) {
            self.reads += 1;
            self.bytes_read += bytes;
        }
        if matches!(record.op, Op::Write | Op::Modify) {
            self.writes += 1;
            self.bytes_written += bytes;
        }
        self.mix(record.address);
        self.mix(bytes << 32 | u64::from(record.volume) << 2 | record.op as u64);
        if bytes == 0 && record.op != Op::Instruction {
            self.empty_requests += 1;
            return;
        }
        self.entries += 1;
        if let Some(footprint) = self.footprint.as_mut().filter(|_| record.op != Op::Instruction) {
            footprint.touch(&record);
        }
        if let Some(store) = &mut self.store {
            store.push(record);
        }
    }

    /// Links carry this hash, so it must stay as it is. It guards against mistakes, not forgery.
    fn mix(&mut self, word: u64) {
        self.hash = (self.hash.rotate_left(23) ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15) ^ 1;
    }

    pub fn summary(&self, dialect: &Dialect) -> TraceSummary {
        let (format, format_title) = dialect.grammar.names();
        let clock = self.clock.unwrap_or(Clock::Untimed);
        let stamped = clock == dialect.unit.clock;
        let mut notes = self.timeline.notes();
        if self.empty_requests > 0 {
            let count = counted(self.empty_requests, "record");
            notes.push(format!("Counted but not run, having no bytes: {count}."));
        }
        TraceSummary {
            format,
            format_title,
            entry: dialect.entry,
            records: self.records,
            reads: self.reads,
            writes: self.writes,
            bytes_read: self.bytes_read,
            bytes_written: self.bytes_written,
            volumes: self.volumes.len() as u32,
            clock,
            time_unit: stamped.then_some(dialect.unit.name),
            time_unit_guess: dialect.unit_guess.filter(|_| stamped),
            duration: self.timeline.now,
            footprint_bytes: self.footprint.as_ref().map_or(0, Footprint::bytes),
            footprint_exact: self.footprint.as_ref().is_some_and(Footprint::is_exact),
            id: format!("{:08x}", self.hash >> 32),
            notes,
            skipped: Vec::new(),
        }
    }
}
