//! Up to three write-back data caches in front of the memory controller.
//!
//! The copy of a line nearest the core is always the newest. The levels above the last are private,
//! and a core that wants a line takes it from any other that has it.

mod captions;
mod ciphered;
mod misses;
pub mod settings;
mod snoop;

pub use misses::{MISS_PARTS, Misses};
pub use snoop::Cached;

use super::parts::CONTROLLER;
use super::{Controller, LINE_BYTES, Line, LineAddr, Region, ZERO_LINE, to_line};
use crate::cache::{Cache, CacheStats, Entry, Slot};
use crate::kernel::{Fingerprint, Kernel, Metrics, Moment, Span, Time, Tracked};
use crate::protocol::{EventKind, Violation};
use crate::scenario::Settings;
use std::collections::VecDeque;

/// Bytes to store, and their offset in the line.
pub type Patch<'a> = (usize, &'a [u8]);

pub struct Access {
    /// The line before any store, or the check that it failed. A store then has no effect.
    pub bytes: Result<Line, Violation>,
    /// When the caches had answered, with a hit or a miss.
    pub looked_up: Time,
    pub ready: Time,
    /// It went to memory.
    pub missed: bool,
}

#[derive(Clone)]
pub struct Hierarchy {
    /// From the core outwards.
    pub caches: Vec<Cache>,
    latencies: Vec<Time>,
    inclusive: bool,
    /// When each entry of the write-back buffer is free again, oldest first.
    buffer: VecDeque<Time>,
    /// When the line in each slot of each level arrives. Empty, if the cores wait for every access.
    arrivals: Vec<Vec<Time>>,
    /// Whether a private cache other than the first core's may hold anything.
    is_shared: bool,
    pub misses: Tracked<Misses>,
    pub controller: Controller,
}

impl Hierarchy {
    pub fn new(settings: &Settings, controller: Controller) -> Self {
        let (caches, latencies): (Vec<_>, _) = settings::levels(settings)
            .map(|(spec, latency)| {
                let parts = settings::copies(settings, spec) as usize;
                (
                    Cache::in_parts(spec, settings, LINE_BYTES as usize, parts),
                    settings.time(latency),
                )
            })
            .unzip();
        let timed = caches.iter().filter(|_| settings::overlaps_misses(settings));
        Self {
            arrivals: timed.map(|cache| vec![Time::ZERO; cache.slots()]).collect(),
            is_shared: false,
            caches,
            latencies,
            inclusive: settings.flag(&settings::INCLUSIVE),
            buffer: vec![Time::ZERO; settings.whole(&settings::BUFFER) as usize].into(),
            misses: Tracked::default(),
            controller,
        }
    }

    /// Says whose accesses follow.
    #[inline]
    pub fn switch(&mut self, core: usize) {
        self.caches.iter_mut().for_each(|cache| cache.select(core));
        self.is_shared |= core > 0 && self.caches[0].parts() > 1;
    }

    /// A load, or a store that first loads its line.
    pub fn access(
        &mut self,
        k: &mut Kernel,
        at: Time,
        line: LineAddr,
        store: Option<Patch<'_>>,
    ) -> Access {
        if self.controller.protection.is_above_caches() {
            self.access_ciphered(k, at, line, store)
        } else {
            self.access_stored(k, at, line, store)
        }
    }

    /// An access to the bytes just as the caches hold them.
    fn access_stored(
        &mut self,
        k: &mut Kernel,
        at: Time,
        line: LineAddr,
        store: Option<Patch<'_>>,
    ) -> Access {
        let (found, looked_up) = self.look_up(k, at, line);
        let (bytes, mut ready, missed) = match found {
            Some((level, slot)) => {
                let arrives = self.arrivals.get(level).map_or(Time::ZERO, |slots| slots[slot]);
                (Ok(to_line(self.caches[level].bytes(slot))), looked_up.max(arrives), false)
            }
            None if self.replaces_poison(line, store) => (Ok(ZERO_LINE), looked_up, false),
            None => {
                let fetched = self.fetch(k, looked_up, line);
                (fetched.bytes, fetched.ready, true)
            }
        };
        let Ok(content) = &bytes else { return Access { bytes, looked_up, ready, missed } };

        let mut source = found;
        for level in (0..found.map_or(self.caches.len(), |(level, _)| level)).rev() {
            let slot = self.make_room(k, &mut ready, level, line);
            self.caches[level].fill(k, slot, Entry { tag: line.0, dirty: false }, content);
            self.expect(level, slot, ready);
            k.emit(EventKind::Fill, || {
                let from =
                    source.map_or(CONTROLLER, |(level, slot)| self.caches[level].place(slot));
                captions::filled(
                    &self.caches[level],
                    slot,
                    line,
                    from,
                    self.controller.protection.is_above_caches(),
                )
                .time(ready)
            });
            source = Some((level, slot));
        }
        if let Some((patch, (_, slot))) = store.zip(source) {
            self.store(k, slot, line, patch);
        }
        Access { bytes, looked_up, ready, missed }
    }

    #[inline(always)]
    fn expect(&mut self, level: usize, slot: Slot, arrives: Time) {
        if let Some(slots) = self.arrivals.get_mut(level) {
            slots[slot] = arrives;
        }
    }

    /// A store to all of a poisoned line needs none of its old bytes, so it fetches nothing.
    #[inline]
    fn replaces_poison(&self, line: LineAddr, store: Option<Patch<'_>>) -> bool {
        self.controller.port.poison.holds(line)
            && !self.controller.port.poison.is_total
            && store.is_some_and(|(_, patch)| patch.len() == LINE_BYTES as usize)
    }

    #[inline]
    fn store(&mut self, k: &mut Kernel, slot: Slot, line: LineAddr, (offset, patch): Patch<'_>) {
        self.caches[0].write(k, slot, offset, patch);
        k.emit(EventKind::Update, || captions::stored(&self.caches[0], slot, line));
    }

    fn look_up(
        &mut self,
        k: &mut Kernel,
        mut at: Time,
        line: LineAddr,
    ) -> (Option<(usize, Slot)>, Time) {
        for level in 0..self.caches.len() {
            let span = Span { lane: "Caches", start: at, end: at + self.latencies[level] };
            at = span.end;
            let found = self.caches[level].lookup(k, line.0);
            let cache = &self.caches[level];
            if let Some(slot) = found {
                k.emit(EventKind::Hit, || captions::hit(cache, slot, line).busy(span));
                return (Some((level, slot)), at);
            }
            k.emit(EventKind::Miss, || {
                captions::miss(cache, line, self.caches.get(level + 1)).busy(span)
            });
            if level == 0 && self.is_shared {
                self.take_from_other_cores(k, at, line);
            }
        }
        (None, at)
    }

    /// Empties the slot that `line` will take. A full write-back buffer delays `ready`.
    #[inline(always)]
    fn make_room(
        &mut self,
        k: &mut Kernel,
        ready: &mut Time,
        level: usize,
        line: LineAddr,
    ) -> Slot {
        let slot = self.caches[level].victim(line.0);
        let Some(Entry { tag, dirty }) = self.caches[level].entry(slot) else { return slot };
        let victim = LineAddr(tag);
        let may_be_above = self.inclusive && level > 0;
        if !dirty && !may_be_above {
            self.drop_clean(k, level, slot, victim);
        } else {
            self.displace(k, ready, (level, slot), victim, dirty);
        }
        slot
    }

    #[inline(always)]
    fn drop_clean(&mut self, k: &mut Kernel, level: usize, slot: Slot, victim: LineAddr) {
        let cache = &mut self.caches[level];
        cache.remove(k, slot);
        k.emit(EventKind::Evict, || captions::dropped(cache, slot, victim));
    }

    /// Evicts a line that is dirty, or may be so in a level above.
    #[inline(never)]
    fn displace(
        &mut self,
        k: &mut Kernel,
        ready: &mut Time,
        (level, slot): (usize, Slot),
        victim: LineAddr,
        mut dirty: bool,
    ) {
        let mut bytes = to_line(self.caches[level].bytes(slot));
        if let Some(newer) = self.inclusive.then(|| self.take_above(k, level, victim)).flatten() {
            (bytes, dirty) = (newer.bytes, dirty || newer.dirty);
        }
        if !dirty {
            return self.drop_clean(k, level, slot, victim);
        }
        self.caches[level].stats.edit(k).writebacks += 1;
        if level + 1 < self.caches.len() {
            let to = self.put_dirty(k, ready, level + 1, victim, &bytes);
            self.caches[level].remove(k, slot);
            k.emit(EventKind::Evict, || {
                captions::demoted(&self.caches[level], slot, victim, &self.caches[level + 1], to)
            });
        } else {
            self.caches[level].remove(k, slot);
            k.emit(EventKind::Evict, || {
                captions::evicted(self.caches[level].place(slot), victim, "is evicted to make room")
            });
            *ready = self.write_back(k, *ready, victim, &bytes);
        }
    }

    /// Puts a dirty line into one level, without reading memory.
    fn put_dirty(
        &mut self,
        k: &mut Kernel,
        ready: &mut Time,
        level: usize,
        line: LineAddr,
        bytes: &Line,
    ) -> Slot {
        if let Some(slot) = self.caches[level].find(line.0) {
            self.caches[level].write(k, slot, 0, bytes);
            return slot;
        }
        let slot = self.make_room(k, ready, level, line);
        self.fill_dirty(k, (level, slot), line, bytes)
    }

    fn fill_dirty(
        &mut self,
        k: &Kernel,
        (level, slot): (usize, Slot),
        line: LineAddr,
        bytes: &Line,
    ) -> Slot {
        self.caches[level].fill(k, slot, Entry { tag: line.0, dirty: true }, bytes);
        self.expect(level, slot, Time::ZERO);
        slot
    }

    /// `put_dirty`, into the cache of whichever core has room.
    pub fn place_dirty(
        &mut self,
        k: &mut Kernel,
        ready: &mut Time,
        level: usize,
        line: LineAddr,
        bytes: &Line,
    ) -> Slot {
        let cache = &self.caches[level];
        self.is_shared |= cache.parts() > 1;
        match cache.empty_slot(line.0).filter(|_| cache.find(line.0).is_none()) {
            Some(slot) => self.fill_dirty(k, (level, slot), line, bytes),
            None => self.put_dirty(k, ready, level, line, bytes),
        }
    }

    /// Hands a line to the controller through the write-back buffer. Gives the time at which the
    /// buffer took it.
    pub fn write_back(&mut self, k: &mut Kernel, at: Time, line: LineAddr, bytes: &Line) -> Time {
        let taken = self.buffer.pop_front().map_or(at, |free| free.max(at));
        self.buffer.push_back(self.controller.write(k, taken, line, bytes));
        taken
    }

    /// When the controller is done with every line handed to it so far.
    pub fn idle_at(&self) -> Time {
        self.buffer.iter().copied().max().unwrap_or_default()
    }

    /// Sends the queued writes on their way. Gives the time at which the next lands or, with none,
    /// at which the controller is idle, if it is not yet.
    pub fn busy_until(&mut self, k: &mut Kernel) -> Option<Time> {
        let device = &mut self.controller.port.device;
        device.issue_writes(k);
        device.next_retirement().or(Some(self.idle_at()).filter(|&idle| idle > k.now))
    }

    pub fn is_inclusive(&self) -> bool {
        self.inclusive
    }

    /// The slots of all levels together.
    pub fn slots(&self) -> usize {
        self.caches.iter().map(Cache::slots).sum()
    }

    /// Erases all that is volatile, and says how many queued writes that loses.
    pub fn lose_power(&mut self, k: &mut Kernel) -> u64 {
        self.erase(k);
        self.buffer.iter_mut().for_each(|free| *free = Time::ZERO);
        self.controller.erase_metadata(k);
        k.cancel_serial_work();
        self.controller.port.units.cancel_all();
        self.controller.port.device.lose_power(k)
    }

    /// Erases every level, dirty lines too, and says how many lines there were.
    pub fn erase(&mut self, k: &Kernel) -> u64 {
        self.caches.iter_mut().map(|cache| cache.erase(k)).sum()
    }

    /// All that is on chip while no request is under way, without times and statistics.
    pub fn fingerprint(&self, hasher: &mut Fingerprint) {
        self.caches.iter().for_each(|cache| cache.fingerprint(hasher));
        self.controller.port.poison.fingerprint(hasher);
        self.controller
            .protection
            .metadata()
            .into_iter()
            .for_each(|metadata| metadata.fingerprint(hasher));
    }

    pub fn reset_metrics(&mut self, k: &Kernel) {
        self.caches.iter_mut().for_each(|cache| cache.stats.set(k, CacheStats::default()));
        self.misses.set(k, Default::default());
        self.controller.reset_metrics(k);
    }

    pub fn metrics(
        this: Option<&Self>,
        regions: &[Region],
        (moment, elapsed): (Moment, Time),
        out: &mut Metrics,
    ) {
        out.group("Caches");
        for (spec, _) in &settings::ALL_LEVELS {
            let cache =
                this.and_then(|this| this.caches.iter().find(|cache| cache.spec.part == spec.part));
            Cache::metrics(cache, spec, moment, out);
        }
        Misses::metrics(this.map(|this| this.misses.at(moment)), out);
        Controller::metrics(this.map(|this| &this.controller), regions, (moment, elapsed), out);
    }
}
