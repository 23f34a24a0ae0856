//! Reaching into the caches from outside: flushes, drains and devices.

use super::{Hierarchy, captions};
use crate::cache::{Cache, Slot};
use crate::kernel::{Kernel, Time};
use crate::memory::protection::Fetched;
use crate::memory::{Line, LineAddr, to_line};
use crate::protocol::EventKind;

/// The newest copy of a cached line.
pub struct Cached {
    pub bytes: Line,
    /// Whether any copy is dirty.
    pub dirty: bool,
    /// The dirty copy nearest the core or, if none is dirty, the nearest copy.
    pub level: usize,
    pub slot: Slot,
}

impl Hierarchy {
    /// Removes a line from the levels nearer the core than `limit`.
    pub(super) fn take_above(
        &mut self,
        k: &Kernel,
        limit: usize,
        line: LineAddr,
    ) -> Option<Cached> {
        let mut newest: Option<Cached> = None;
        for (level, cache) in self.caches[..limit].iter_mut().enumerate() {
            let Some(slot) = cache.find(line.0) else { continue };
            let dirty = cache.entry(slot).is_some_and(|entry| entry.dirty);
            // A clean copy above a dirty one equals it.
            if newest.as_ref().is_none_or(|newest| dirty && !newest.dirty) {
                newest = Some(Cached { bytes: to_line(cache.bytes(slot)), dirty, level, slot });
            }
            cache.remove(k, slot);
        }
        newest
    }

    /// If another core has a line, it gives it up, and a dirty one goes to the last level.
    #[inline]
    pub(super) fn take_from_other_cores(&mut self, k: &mut Kernel, mut at: Time, line: LineAddr) {
        let last = self.caches.len() - 1;
        if self.caches[..last].iter().all(|cache| cache.find_elsewhere(line.0).is_none()) {
            return;
        }
        let Some(cached) = self.take_above(k, last, line) else { return };
        if cached.dirty {
            self.put_dirty(k, &mut at, last, line, &cached.bytes);
        }
        let from = self.caches[cached.level].place(cached.slot);
        k.emit(EventKind::Evict, || captions::given_up(from, line, cached.dirty).time(at));
    }

    /// Removes a line from every level. The caller emits the event.
    pub fn take(&mut self, k: &Kernel, line: LineAddr) -> Option<Cached> {
        self.take_above(k, self.caches.len(), line)
    }

    /// Each copy's line, in no order.
    pub fn cached_lines(&self) -> impl Iterator<Item = LineAddr> {
        self.caches.iter().flat_map(|cache| {
            (0..cache.slots()).filter_map(|slot| Some(LineAddr(cache.entry(slot)?.tag)))
        })
    }

    /// Every line that is dirty in some level, once, in ascending order.
    pub fn dirty_lines(&self) -> Vec<LineAddr> {
        let dirty = self.caches.iter().flat_map(|cache| cache.dirty_from(0));
        let mut tags: Vec<u64> = dirty.map(|(_, tag)| tag).collect();
        tags.sort_unstable();
        tags.dedup();
        tags.into_iter().map(LineAddr).collect()
    }

    pub fn dirty_line_count(&self) -> u64 {
        let count = |(level, cache): (usize, &Cache)| {
            let is_dirty_above = |tag| {
                let mut above = self.caches[..level].iter();
                above.any(|above| {
                    above
                        .find(tag)
                        .and_then(|slot| above.entry(slot))
                        .is_some_and(|entry| entry.dirty)
                })
            };
            cache.dirty_from(0).filter(|&(_, tag)| !is_dirty_above(tag)).count() as u64
        };
        self.caches.iter().enumerate().map(count).sum()
    }

    /// Drops a line, writing it back if it is dirty. Gives the time at which the next flush can
    /// begin, or nothing if the line was not cached.
    pub fn flush(&mut self, k: &mut Kernel, at: Time, line: LineAddr) -> Option<Time> {
        let cached = self.take(k, line)?;
        let cache = &mut self.caches[cached.level];
        if !cached.dirty {
            k.emit(EventKind::Evict, || captions::flushed_clean(cache.place(cached.slot), line));
            return Some(at);
        }
        cache.stats.edit(k).writebacks += 1;
        k.emit(EventKind::Evict, || {
            captions::evicted(cache.place(cached.slot), line, "is flushed from the cache")
        });
        Some(self.write_back(k, at, line, &cached.bytes))
    }

    /// A read that enters below the caches, as DMA does. A cached copy answers it.
    pub fn snoop_read(&mut self, k: &mut Kernel, at: Time, line: LineAddr) -> Fetched {
        if self.controller.protection.is_above_caches() {
            let access = self.access(k, at, line, None);
            return Fetched { bytes: access.bytes, ready: access.ready };
        }
        let cached = self.caches.iter().find_map(|cache| Some((cache, cache.find(line.0)?)));
        let Some((cache, slot)) = cached else { return self.controller.read(k, at, line) };
        k.emit(EventKind::Hit, || captions::hit(cache, slot, line).time(at));
        Fetched { bytes: Ok(to_line(cache.bytes(slot))), ready: at }
    }

    /// A whole-line write that enters below the caches, whose copies it makes void.
    pub fn snoop_write(&mut self, k: &mut Kernel, at: Time, line: LineAddr, bytes: &Line) -> Time {
        let bytes = self.cached_form(k, line, *bytes);
        self.take(k, line);
        self.write_back(k, at, line, &bytes)
    }
}
