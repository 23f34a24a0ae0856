//! The write pending queue. Plain banks begin a write at once. DDR lets reads go first, and takes a
//! channel's writes in a batch, since its bus is slow to turn round.

use super::{BUS, Device, captions, sideband_of};
use crate::integrity::{set_word, word};
use crate::kernel::{Kernel, Span, Time};
use crate::memory::{Block, Line, Region};
use crate::protocol::{DataKind, EventKind, Place};

/// A channel's writes go once they fill this part of its queue,
const FORCED_SHARE: usize = 2;
/// or, when it has nothing else to do, more than this part.
const IDLE_SHARE: usize = 8;

/// A write that is still on chip.
#[derive(Clone)]
pub struct Pending {
    pub block: Block,
    pub bytes: Line,
    pub data: DataKind,
    /// What goes into the ECC bits of a data line, in the same write.
    pub sideband: Option<u64>,
    channel: u8,
    /// Its bytes reach memory when this ends. Nothing, while it waits for its batch.
    span: Option<Span>,
}

/// The writes of one channel that have yet to be issued.
#[derive(Clone, Copy, Default)]
pub(super) struct Batch {
    writes: usize,
    /// When the queue had taken them all.
    complete: Time,
}

#[inline]
fn bucket(block: Block) -> usize {
    (block.index.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 56) as usize
}

impl Device {
    #[inline(always)]
    pub(super) fn newest_queued(&self, block: Block) -> Option<&Pending> {
        if self.queued[bucket(block)] == 0 { None } else { self.search_queue(block) }
    }

    #[inline(never)]
    fn search_queue(&self, block: Block) -> Option<&Pending> {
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
        let block = self.route(k, block);
        let line = self.layout.physical(block);
        let channel = self.timing.channel_of(line);
        self.issue_if_due(k, at, channel);
        if self.queue.len() == self.queue_capacity {
            self.retire_oldest(k);
        }
        let (accepted, mut span) = (at.max(self.retired), None);
        match self.batches.get_mut(channel) {
            Some(batch) => {
                *batch = Batch { writes: batch.writes + 1, complete: batch.complete.max(accepted) }
            }
            None => span = Some(self.timing.write(k, accepted, line, block.region)),
        }
        let pending =
            Pending { block, bytes: *bytes, data, sideband: None, channel: channel as u8, span };
        self.queue.edit(k).push_back(pending);
        self.queued[bucket(block)] += 1;
        self.count(k, block, true);
        k.emit(EventKind::Transfer, || {
            captions::queued(&self.layout, block, data, from).time(accepted)
        });
        accepted
    }

    /// Before a request that comes at `at`, issues the batch that its channel would have begun.
    #[inline(always)]
    pub(super) fn issue_if_due(&mut self, k: &mut Kernel, at: Time, channel: usize) {
        let Some((batch, dram)) = self.batches.get(channel).zip(self.timing.dram()) else { return };
        let (entries, idle) = (self.channel_entries, dram.idle_at(channel).max(batch.complete));
        if batch.writes >= entries.div_ceil(FORCED_SHARE) {
            self.issue(k, batch.complete, channel);
        } else if batch.writes > entries / IDLE_SHARE && idle < at {
            self.issue(k, idle, channel);
        }
    }

    /// Books a channel's waiting writes, and moves them ahead of all that still wait.
    #[inline(never)]
    fn issue(&mut self, k: &mut Kernel, at: Time, channel: usize) {
        let waiting: usize = self.batches.iter().map(|batch| batch.writes).sum();
        let queue = self.queue.edit(k).make_contiguous();
        let first = queue.len() - waiting;
        let mut issued = first;
        for position in first..queue.len() {
            let Pending { block, channel: own, span, .. } = &mut queue[position];
            if usize::from(*own) == channel {
                *span = Some(self.timing.write(k, at, self.layout.physical(*block), block.region));
                queue[issued..=position].rotate_right(1);
                issued += 1;
            }
        }
        self.batches[channel] = Batch::default();
    }

    /// Issues every write that waits for its batch, for someone who waits for the queue to empty.
    pub fn issue_writes(&mut self, k: &mut Kernel) {
        for channel in 0..self.batches.len() {
            if self.batches[channel].writes > 0 {
                self.issue(k, self.batches[channel].complete.max(k.now), channel);
            }
        }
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
        let line = self.cells(line);
        let (block, position) = sideband_of(line);
        let queued = self.newest_queued(line).and_then(|pending| pending.sideband);
        queued.unwrap_or_else(|| word(&self.store.get(block), position))
    }

    /// Gives its ECC bits to the data line that has just been queued.
    pub fn attach_sideband(&mut self, k: &Kernel, sideband: u64) {
        if let Some(pending) = self.queue.edit(k).back_mut() {
            pending.sideband = Some(sideband);
        }
    }

    /// When the first of the issued writes will be done.
    #[inline]
    pub fn next_retirement(&self) -> Option<Time> {
        Some(self.queue.front()?.span?.end.max(self.retired))
    }

    pub fn retire_oldest(&mut self, k: &mut Kernel) {
        if self.next_retirement().is_none() {
            self.issue_writes(k);
        }
        let Some(pending) = self.queue.edit(k).pop_front() else { return };
        let Some(span) = pending.span else { return };
        self.queued[bucket(pending.block)] -= 1;
        self.retired = self.retired.max(span.end);
        self.store.put(k, pending.block, &pending.bytes);
        if let Some(sideband) = pending.sideband {
            let (block, position) = sideband_of(pending.block);
            let mut words = self.store.get(block);
            set_word(&mut words, position, sideband);
            self.store.put(k, block, &words);
        }
        k.wiretap.carry(BUS, span.end, &pending.bytes);
        if pending.block.region == Region::DATA {
            k.wiretap.log(pending.block.index, true, &pending.bytes);
        }
        k.emit(EventKind::Transfer, || captions::written(&self.layout, &pending).busy(span));
    }

    /// Lands the writes that are done by now.
    #[inline]
    pub fn retire_due(&mut self, k: &mut Kernel) {
        while self.next_retirement().is_some_and(|done| done <= k.now) {
            self.retire_oldest(k);
        }
    }

    /// When the last of the issued writes will be done.
    pub fn queue_empty_at(&self) -> Time {
        let ends = self.queue.iter().filter_map(|pending| pending.span).map(|span| span.end);
        ends.fold(self.retired, Time::max)
    }

    /// Drops the newest queued write, which then never counts as one.
    pub fn lose_newest(&mut self, k: &Kernel) {
        let Some(lost) = self.queue.edit(k).pop_back() else { return };
        self.queued[bucket(lost.block)] -= 1;
        if lost.span.is_none() {
            self.batches[usize::from(lost.channel)].writes -= 1;
        }
        let writes = &mut self.traffic.edit(k).writes[lost.block.region.slot()];
        *writes = writes.saturating_sub(1);
    }

    /// Drops the queued writes and the bookings, and says how many writes that loses.
    pub fn lose_power(&mut self, k: &Kernel) -> u64 {
        self.timing.cancel_all(k);
        (self.retired, self.held_until) = (self.retired.min(k.now), Time::ZERO);
        let lost = self.queue.len();
        (0..lost).for_each(|_| self.lose_newest(k));
        self.batches.fill(Batch::default());
        lost as u64
    }
}
