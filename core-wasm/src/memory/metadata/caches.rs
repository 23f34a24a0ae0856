//! The metadata caches: which of them holds each kind of block, and under what tag.

use super::settings::{self, CACHES, NODE_POLICY, NodePolicy};
use super::{Meta, MetadataMap};
use crate::cache::{Cache, Slot};
use crate::kernel::Time;
use crate::memory::{Layout, Region};
use crate::scenario::Settings;

/// A block's `Meta::kind`, and its number in its region.
pub(super) type Key = (usize, u64);

#[derive(Clone)]
pub struct Caches {
    pub(super) all: Vec<Cache>,
    /// By kind: the position of its cache, and what its numbers are offset by there.
    homes: [(usize, u64); 3],
    keeps_upper: bool,
    /// When the block in each slot arrives, and when it is verified: by cache, from `firsts`.
    arrivals: Vec<[Time; 2]>,
    firsts: [usize; 3],
}

impl Caches {
    pub fn new(settings: &Settings, map: &MetadataMap, layout: &Layout) -> Self {
        let specs = CACHES.iter().filter(|spec| settings.applies(spec.size));
        let all: Vec<_> = specs
            .map(|spec| Cache::new(spec, settings, settings::block_bytes(spec, &map.design)))
            .collect();
        let own = |region: Region| {
            (
                all.iter()
                    .position(|cache| cache.spec.data == region.info().data)
                    .unwrap_or(usize::MAX),
                0,
            )
        };
        let nodes = if settings::is_unified(settings) {
            // A disk's counters move no node to another set.
            let (own, sets) = (layout.own_lines(Region::COUNTER), all[0].sets());
            (0, own + (layout.lines(Region::COUNTER) - own).next_multiple_of(sets))
        } else {
            own(Region::NODE)
        };
        let homes = [own(Region::COUNTER), own(Region::MAC), nodes];
        let slots_before = |cache: usize| all.iter().take(cache).map(Cache::slots).sum();
        Self {
            homes,
            arrivals: vec![[Time::ZERO; 2]; slots_before(usize::MAX)],
            firsts: homes.map(|home| slots_before(home.0)),
            keeps_upper: settings.pick::<NodePolicy>(&NODE_POLICY) == NodePolicy::KeepUpper,
            all,
        }
    }

    #[inline(always)]
    pub(super) fn of(&self, kind: usize) -> &Cache {
        &self.all[self.homes[kind].0]
    }

    #[inline(always)]
    pub(super) fn of_mut(&mut self, kind: usize) -> &mut Cache {
        &mut self.all[self.homes[kind].0]
    }

    /// When the block in a slot arrives, and when it is verified.
    #[inline(always)]
    pub(super) fn arrival(&mut self, kind: usize, slot: Slot) -> &mut [Time; 2] {
        &mut self.arrivals[self.firsts[kind] + slot]
    }

    /// Forgets the fetches under way, as when the power fails.
    pub(super) fn cancel_fetches(&mut self) {
        self.arrivals.fill([Time::ZERO; 2]);
    }

    pub(super) fn is_unified(&self) -> bool {
        self.homes[Meta::NODE].1 > 0
    }

    pub(super) fn has(&self, kind: usize) -> bool {
        self.homes[kind].0 < self.all.len()
    }

    #[inline(always)]
    pub(super) fn tag(&self, (kind, number): Key) -> u64 {
        number + self.homes[kind].1
    }

    /// The block that a tag stands for in the cache of `kind`, which may hold another kind too.
    #[inline(always)]
    pub(super) fn key(&self, kind: usize, tag: u64) -> Key {
        match self.homes[Meta::NODE].1 {
            0 => (kind, tag),
            _ if kind == Meta::MAC => (kind, tag),
            first => tag.checked_sub(first).map_or((Meta::COUNTER, tag), |node| (Meta::NODE, node)),
        }
    }

    /// Each cache, with a kind that it holds.
    pub(super) fn kinds(&self) -> impl Iterator<Item = (usize, &Cache)> {
        (0..3)
            .filter(|&kind| self.has(kind) && self.homes[kind].1 == 0)
            .map(|kind| (kind, self.of(kind)))
    }

    pub(super) fn find(&self, key: Key) -> Option<Slot> {
        self.of(key.0).find(self.tag(key))
    }

    #[inline(always)]
    pub(super) fn victim(&self, map: &MetadataMap, key: Key) -> Slot {
        if self.keeps_upper && key.0 != Meta::MAC {
            return self.lowest_victim(map, key);
        }
        self.of(key.0).victim(self.tag(key))
    }

    #[inline(never)]
    fn lowest_victim(&self, map: &MetadataMap, key: Key) -> Slot {
        self.of(key.0).lowest_victim(self.tag(key), |tag| map.keyed(self.key(key.0, tag)).level())
    }
}
