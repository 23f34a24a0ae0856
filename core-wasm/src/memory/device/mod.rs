//! Main memory behind its queues: its bytes, and when each request is served.

mod aliases;
mod captions;
mod metrics;
mod timing;
mod writes;

use super::dram::Dram;
use super::settings::{QUEUE_ENTRIES, is_persistent};
use super::{Block, Layout, Line, Region, Store, Traffic, WORDS_PER_LINE, ZERO_LINE};
use crate::kernel::{Divisor, Kernel, Moment, Span, Time, Tracked};
use crate::protocol::{DataKind, EventKind, Place};
use crate::scenario::Settings;
use std::collections::VecDeque;
use timing::Timing;
use writes::{Batch, Pending};

pub const BUS: &str = "memory bus";
const HEAT_RUNS: usize = 64;

#[derive(Clone)]
pub struct Device {
    pub layout: Layout,
    pub store: Store,
    pub persistent: bool,
    timing: Timing,
    /// The writes that have been issued, in the order in which they leave, and then those that wait.
    pub queue: Tracked<VecDeque<Pending>>,
    pub queue_capacity: usize,
    channel_entries: usize,
    /// One for each channel, if the device takes writes in batches.
    batches: Vec<Batch>,
    /// How many queued writes share each `bucket`, which spares most reads the search.
    queued: [u16; 256],
    /// When the write that last left the queue was done.
    retired: Time,
    /// When the latest read that found its queue full got in.
    pub held_until: Time,
    /// The latest read of a data line, without its waiting.
    pub data_read: Span,
    pub traffic: Tracked<Traffic>,
    /// The reads that were timed, and their summed time from entering the queue.
    latency: Tracked<(u64, Time)>,
    /// Requests to each equal run of the data.
    pub heat: Tracked<[u64; HEAT_RUNS]>,
    heat_run: Divisor,
    /// Data lines whose requests reach the cells of other lines.
    pub aliases: Tracked<Vec<(u64, u64)>>,
}

/// The ECC bits of the data lines are kept, and attacked, as the words of `Region::MAC`.
pub fn sideband_of(line: Block) -> (Block, usize) {
    (Block::new(Region::MAC, line.index / WORDS_PER_LINE), (line.index % WORDS_PER_LINE) as usize)
}

impl Device {
    pub fn new(settings: &Settings, layout: Layout, store: Store) -> Self {
        let (timing, entries) = (Timing::new(settings), settings.whole(&QUEUE_ENTRIES) as usize);
        Self {
            heat_run: Divisor::new(layout.lines(Region::DATA).div_ceil(HEAT_RUNS as u64)),
            layout,
            store,
            persistent: is_persistent(settings),
            queue: Tracked::default(),
            queue_capacity: entries * timing.channels(),
            channel_entries: entries,
            batches: vec![Batch::default(); timing.dram().map_or(0, Dram::buses)],
            timing,
            queued: [0; 256],
            retired: Time::ZERO,
            held_until: Time::ZERO,
            data_read: Span::instant(Time::ZERO),
            traffic: Tracked::default(),
            latency: Tracked::default(),
            heat: Tracked::new([0; HEAT_RUNS]),
            aliases: Tracked::default(),
        }
    }

    pub fn dram(&self) -> Option<&Dram> {
        self.timing.dram()
    }

    #[inline(always)]
    fn count(&mut self, k: &Kernel, block: Block, is_write: bool) {
        if block.region == Region::DATA {
            self.heat.edit(k)[self.heat_run.quotient(block.index) as usize] += 1;
        }
        let Traffic { reads, writes } = self.traffic.edit(k);
        (if is_write { writes } else { reads })[block.region.slot()] += 1;
    }

    /// Brings a block to `to`, from the queue if it still waits there. Gives its arrival time.
    #[inline(always)]
    pub fn read(
        &mut self,
        k: &mut Kernel,
        at: Time,
        block: Block,
        data: DataKind,
        to: Place,
    ) -> (Line, Time) {
        let mut bytes = ZERO_LINE;
        let arrived = self.read_into(k, at, (block, &mut bytes), data, to);
        (bytes, arrived)
    }

    /// `read`, for a caller that has a place for the bytes.
    #[inline(always)]
    pub fn read_into(
        &mut self,
        k: &mut Kernel,
        at: Time,
        (block, bytes): (Block, &mut Line),
        data: DataKind,
        to: Place,
    ) -> Time {
        let block = self.route(k, block);
        if let Some(pending) = self.newest_queued(block) {
            k.emit(EventKind::Transfer, || captions::forwarded(&self.layout, pending, to).time(at));
            *bytes = pending.bytes;
            return at;
        }
        self.store.read(block, bytes);
        let (at, line) = (at.max(k.now), self.layout.physical(block));
        self.issue_if_due(k, at, self.timing.channel_of(line));
        let read = self.timing.read(k, at, line, block.region);
        if read.admitted > at {
            self.held_until = self.held_until.max(read.admitted);
        }
        if block.region == Region::DATA {
            self.data_read = read.span;
        }
        self.count(k, block, false);
        let latency = self.latency.edit(k);
        *latency = (latency.0 + 1, latency.1 + (read.span.end - read.admitted));
        k.wiretap.carry(BUS, read.span.end, bytes);
        if block.region == Region::DATA {
            k.wiretap.log(block.index, false, bytes);
        }
        k.emit(EventKind::Transfer, || {
            captions::fetched(&self.layout, (block, bytes), data, to, &read)
        });
        read.span.end
    }

    /// What a read would give, with no request made.
    pub fn peek(&self, block: Block) -> Line {
        let block = self.cells(block);
        self.newest_queued(block).map_or_else(|| self.store.get(block), |pending| pending.bytes)
    }

    /// Counts a stream of requests that keeps memory as busy as it can be, and gives its length.
    pub fn stream(&mut self, k: &Kernel, traffic: &Traffic) -> Time {
        self.traffic.edit(k).add(traffic);
        self.timing.stream(traffic)
    }

    /// The mean time for which a data bus has been busy, if there is one, and a bank.
    pub fn busy(&self, moment: Moment) -> (Option<Time>, Time) {
        self.timing.busy(moment, self.traffic.at(moment))
    }
}
