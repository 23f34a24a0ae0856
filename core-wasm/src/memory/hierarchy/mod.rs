//! Up to three write-back data caches in front of the memory controller.
//!
//! The copy of a line nearest the core is always the newest.

mod ciphered;
pub mod settings;
mod snoop;
mod tell;

pub use snoop::Cached;

use super::parts::CONTROLLER;
use super::{Controller, LINE_BYTES, Line, LineAddr, Region, ZERO_LINE, to_line};
use crate::cache::{Cache, CacheStats, Entry, Slot};
use crate::kernel::{Fingerprint, Kernel, Metrics, Moment, Span, Time, Tracked, ratio};
use crate::protocol::{EventKind, Unit, Violation};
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
}

#[derive(Clone)]
pub struct Hierarchy {
    /// From the core outwards.
    pub caches: Vec<Cache>,
    latencies: Vec<Time>,
    inclusive: bool,
    /// When each entry of the write-back buffer is free again, oldest first.
    buffer: VecDeque<Time>,
    /// Misses that went to memory, and the time that they spent there.
    misses: Tracked<(u64, Time)>,
    pub controller: Controller,
}

impl Hierarchy {
    pub fn new(settings: &Settings, controller: Controller) -> Self {
        let (caches, latencies) = settings::levels(settings)
            .map(|(spec, latency)| {
                (Cache::new(spec, settings, LINE_BYTES as usize), settings.time(latency))
            })
            .unzip();
        Self {
            caches,
            latencies,
            inclusive: settings.flag(&settings::INCLUSIVE),
            buffer: vec![Time::ZERO; settings.whole(&settings::BUFFER) as usize].into(),
            misses: Tracked::default(),
            controller,
        }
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
        let (bytes, mut ready) = match found {
            Some((level, slot)) => (Ok(to_line(self.caches[level].bytes(slot))), looked_up),
            None if self.replaces_poison(line, store) => (Ok(ZERO_LINE), looked_up),
            None => {
                let fetched = self.controller.read(k, looked_up, line);
                let misses = self.misses.edit(k);
                *misses = (misses.0 + 1, misses.1 + (fetched.ready - looked_up));
                (fetched.bytes, fetched.ready)
            }
        };
        let Ok(content) = &bytes else { return Access { bytes, looked_up, ready } };

        let mut source = found;
        for level in (0..found.map_or(self.caches.len(), |(level, _)| level)).rev() {
            let slot = self.make_room(k, &mut ready, level, line);
            self.caches[level].fill(k, slot, Entry { tag: line.0, dirty: false }, content);
            k.emit(EventKind::Fill, || {
                let from =
                    source.map_or(CONTROLLER, |(level, slot)| self.caches[level].place(slot));
                tell::filled(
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
        Access { bytes, looked_up, ready }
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
        k.emit(EventKind::Update, || tell::stored(&self.caches[0], slot, line));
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
                k.emit(EventKind::Hit, || tell::hit(cache, slot, line).busy(span));
                return (Some((level, slot)), at);
            }
            k.emit(EventKind::Miss, || {
                tell::miss(cache, line, self.caches.get(level + 1)).busy(span)
            });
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
        k.emit(EventKind::Evict, || tell::dropped(cache, slot, victim));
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
                tell::demoted(&self.caches[level], slot, victim, &self.caches[level + 1], to)
            });
        } else {
            self.caches[level].remove(k, slot);
            k.emit(EventKind::Evict, || {
                tell::evicted(self.caches[level].place(slot), victim, "is evicted to make room")
            });
            *ready = self.write_back(k, *ready, victim, &bytes);
        }
    }

    /// Puts a dirty line into one level, without reading memory.
    pub fn put_dirty(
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
        self.caches[level].fill(k, slot, Entry { tag: line.0, dirty: true }, bytes);
        slot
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

    /// When the next queued write lands or, with none, when the controller is idle, if it is not yet.
    pub fn busy_until(&self, now: Time) -> Option<Time> {
        self.controller
            .port
            .device
            .next_retirement()
            .or(Some(self.idle_at()).filter(|&idle| idle > now))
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
    pub fn fingerprint(&self, print: &mut Fingerprint) {
        self.caches.iter().for_each(|cache| cache.fingerprint(print));
        self.controller.port.poison.fingerprint(print);
        self.controller
            .protection
            .metadata()
            .into_iter()
            .for_each(|metadata| metadata.fingerprint(print));
    }

    pub fn reset_metrics(&mut self, k: &Kernel) {
        self.caches.iter_mut().for_each(|cache| cache.stats.set(k, CacheStats::default()));
        self.misses.set(k, Default::default());
        self.controller.reset_metrics(k);
    }

    pub fn metrics(this: Option<&Self>, regions: &[Region], moment: Moment, out: &mut Metrics) {
        out.group("Caches");
        for (spec, _) in &settings::ALL_LEVELS {
            let cache =
                this.and_then(|this| this.caches.iter().find(|cache| cache.spec.part == spec.part));
            Cache::metrics(cache, spec, moment, out);
        }
        let mean = this
            .map(|this| *this.misses.at(moment))
            .and_then(|(count, time)| ratio(time.ns(), count as f64));
        let help = "From the last-level miss until the line is decrypted and checked.";
        out.add("cache.mean_miss_ns", "Mean miss latency", help, Unit::Ns, mean);
        Controller::metrics(this.map(|this| &this.controller), regions, moment, out);
    }
}
