//! Main memory's banks, and the write pending queue in front of them.

use super::settings::{BANKS, DRAM_LATENCY, PCM_READ, PCM_WRITE, QUEUE_ENTRIES, is_persistent};
use super::{Block, Layout, Line, Region, Store, Traffic, WORDS_PER_LINE, ZERO_LINE, tell};
use crate::integrity::{set_word, word};
use crate::kernel::{Divisor, Kernel, Resource, Span, Time, Tracked};
use crate::protocol::{DataKind, EventKind, Place};
use crate::scenario::Settings;
use std::collections::VecDeque;

pub const BUS: &str = "memory bus";
const HEAT_RUNS: usize = 64;

/// A write that is still on chip. Its bytes reach memory when `span` ends.
#[derive(Clone)]
pub struct Pending {
    pub block: Block,
    pub bytes: Line,
    pub data: DataKind,
    /// What goes into the ECC bits of a data line, in the same write.
    sideband: Option<u64>,
    span: Span,
}

#[derive(Clone)]
pub struct Device {
    pub layout: Layout,
    pub store: Store,
    pub persistent: bool,
    banks: Vec<Resource>,
    bank_count: Divisor,
    read_time: Time,
    write_time: Time,
    pub queue: Tracked<VecDeque<Pending>>,
    pub queue_capacity: usize,
    /// How many queued writes share each `bucket`, which spares most reads the search.
    queued: [u16; 256],
    /// When the write that last left the queue was done. Writes leave in order.
    retired: Time,
    pub traffic: Tracked<Traffic>,
    /// Requests to each equal run of the data.
    pub heat: Tracked<[u64; HEAT_RUNS]>,
    heat_run: Divisor,
}

#[inline]
fn bucket(block: Block) -> usize {
    (block.index.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 56) as usize
}

/// The ECC bits of the data lines are kept, and attacked, as the words of `Region::MAC`.
fn sideband_of(line: Block) -> (Block, usize) {
    (Block::new(Region::MAC, line.index / WORDS_PER_LINE), (line.index % WORDS_PER_LINE) as usize)
}

impl Device {
    pub fn new(settings: &Settings, layout: Layout, store: Store) -> Self {
        let persistent = is_persistent(settings);
        let (read, write) =
            if persistent { (&PCM_READ, &PCM_WRITE) } else { (&DRAM_LATENCY, &DRAM_LATENCY) };
        Self {
            heat_run: Divisor::new(layout.lines(Region::DATA).div_ceil(HEAT_RUNS as u64)),
            layout,
            store,
            persistent,
            banks: vec![Resource::new("Memory"); settings.whole(&BANKS) as usize],
            bank_count: Divisor::new(settings.whole(&BANKS)),
            read_time: settings.time(read),
            write_time: settings.time(write),
            queue: Tracked::default(),
            queue_capacity: settings.whole(&QUEUE_ENTRIES) as usize,
            queued: [0; 256],
            retired: Time::ZERO,
            traffic: Tracked::default(),
            heat: Tracked::new([0; HEAT_RUNS]),
        }
    }

    #[inline(always)]
    fn book(&mut self, k: &mut Kernel, at: Time, block: Block, duration: Time) -> Span {
        if block.region == Region::DATA {
            self.heat.edit(k)[self.heat_run.quotient(block.index) as usize] += 1;
        }
        // The fold keeps a power-of-two stride from landing on one bank.
        let line = self.layout.physical(block);
        let folded = (line ^ line >> 6 ^ line >> 12 ^ line >> 18 ^ line >> 24) as u32;
        let bank = self.bank_count.remainder(folded.into()) as usize;
        self.banks[bank].book(k, at, duration)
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
        if self.queued[bucket(block)] > 0
            && let Some(pending) = self.newest_queued(block)
        {
            k.emit(EventKind::Transfer, || tell::forwarded(&self.layout, pending, to).time(at));
            *bytes = pending.bytes;
            return at;
        }
        self.store.read(block, bytes);
        let span = self.book(k, at, block, self.read_time);
        self.traffic.edit(k).reads[block.region.slot()] += 1;
        k.wiretap.carry(BUS, span.end, bytes);
        k.emit(EventKind::Transfer, || tell::fetched(&self.layout, block, bytes, data, to, span));
        span.end
    }

    #[inline(never)]
    fn newest_queued(&self, block: Block) -> Option<&Pending> {
        self.queue.iter().rfind(|pending| pending.block == block)
    }

    /// Queues a write, waiting for room. Gives the time at which the queue took it.
    pub fn write(
        &mut self,
        k: &mut Kernel,
        at: Time,
        block: Block,
        bytes: &Line,
        data: DataKind,
        from: Place,
    ) -> Time {
        if self.queue.len() == self.queue_capacity {
            self.retire_oldest(k);
        }
        let accepted = at.max(self.retired);
        let span = self.book(k, accepted, block, self.write_time);
        self.queue.edit(k).push_back(Pending { block, bytes: *bytes, data, sideband: None, span });
        self.queued[bucket(block)] += 1;
        self.traffic.edit(k).writes[block.region.slot()] += 1;
        k.emit(EventKind::Transfer, || {
            tell::queued(&self.layout, block, data, from).time(accepted)
        });
        accepted
    }

    /// What a read would give, with no request made.
    pub fn peek(&self, block: Block) -> Line {
        self.newest_queued(block).map_or_else(|| self.store.get(block), |pending| pending.bytes)
    }

    /// Queues a write of one word of a block, with the others masked.
    pub fn write_word(
        &mut self,
        k: &mut Kernel,
        at: Time,
        (block, position): (Block, usize),
        value: u64,
        from: Place,
    ) -> Time {
        let mut bytes = self.peek(block);
        set_word(&mut bytes, position, value);
        self.write(k, at, block, &bytes, block.region.info().data, from)
    }

    /// The ECC bits that come with a read of a data line.
    pub fn sideband(&self, line: Block) -> u64 {
        let (block, position) = sideband_of(line);
        let queued = self.newest_queued(line).and_then(|pending| pending.sideband);
        queued.unwrap_or_else(|| word(&self.store.get(block), position))
    }

    /// Gives its ECC bits to the data line that has just been queued.
    pub fn attach_sideband(&mut self, k: &Kernel, sideband: u64) {
        self.queue
            .edit(k)
            .back_mut()
            .into_iter()
            .for_each(|pending| pending.sideband = Some(sideband));
    }

    /// Counts a stream of requests that keeps every bank busy, and gives its length.
    pub fn stream(&mut self, k: &Kernel, traffic: &Traffic) -> Time {
        self.traffic.edit(k).add(traffic);
        let busy = |count: u64, each: Time| u128::from(count) * u128::from(each.0);
        let all = busy(traffic.total_reads(), self.read_time)
            + busy(traffic.total_writes(), self.write_time);
        Time::capped(all / self.banks.len() as u128)
    }

    /// When the oldest queued write will be done.
    pub fn next_retirement(&self) -> Option<Time> {
        self.queue.front().map(|pending| pending.span.end.max(self.retired))
    }

    pub fn retire_oldest(&mut self, k: &mut Kernel) {
        let Some(pending) = self.queue.edit(k).pop_front() else { return };
        self.queued[bucket(pending.block)] -= 1;
        self.retired = self.retired.max(pending.span.end);
        self.store.put(k, pending.block, &pending.bytes);
        if let Some(sideband) = pending.sideband {
            let (block, position) = sideband_of(pending.block);
            let mut words = self.store.get(block);
            set_word(&mut words, position, sideband);
            self.store.put(k, block, &words);
        }
        k.wiretap.carry(BUS, pending.span.end, &pending.bytes);
        k.emit(EventKind::Transfer, || tell::written(&self.layout, &pending).busy(pending.span));
    }

    /// Lands the writes that are done by now.
    #[inline]
    pub fn retire_due(&mut self, k: &mut Kernel) {
        while self.next_retirement().is_some_and(|done| done <= k.now) {
            self.retire_oldest(k);
        }
    }

    /// When the last queued write will be done.
    pub fn queue_empty_at(&self) -> Time {
        self.queue.iter().map(|pending| pending.span.end).fold(self.retired, Time::max)
    }

    /// Drops the newest queued write, which then never counts as one.
    pub fn lose_newest(&mut self, k: &Kernel) {
        if let Some(lost) = self.queue.edit(k).pop_back() {
            self.queued[bucket(lost.block)] -= 1;
            let writes = &mut self.traffic.edit(k).writes[lost.block.region.slot()];
            *writes = writes.saturating_sub(1);
        }
    }

    /// Drops the queued writes and the bookings, and says how many writes that loses.
    pub fn lose_power(&mut self, k: &Kernel) -> u64 {
        self.banks.iter_mut().for_each(Resource::cancel_all);
        self.retired = self.retired.min(k.now);
        let lost = self.queue.len();
        (0..lost).for_each(|_| self.lose_newest(k));
        lost as u64
    }
}
