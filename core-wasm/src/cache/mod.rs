//! One set-associative, write-back cache, for data and every kind of metadata. It only holds
//! blocks: its owner fetches them, writes them back and emits the events.

mod moment;
mod payload;
mod spec;
mod ways;

pub use moment::CacheAt;
pub use spec::{CacheSpec, REPLACEMENT, replacement_setting};

use crate::kernel::{Divisor, Fingerprint, Journal, Kernel, Metrics, Moment, Tracked, ratio};
use crate::protocol::{Place, Unit};
use crate::scenario::Settings;
use payload::Payload;
use spec::Replacement;
use std::cmp::Reverse;
use ways::Ways;

/// `set * ways + way`.
pub type Slot = usize;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Entry {
    pub tag: u64,
    pub dirty: bool,
}

/// An `Option<Entry>` in one word. Tags are below 2^62.
#[derive(Clone, Copy, PartialEq)]
struct Packed(u64);

impl Packed {
    const EMPTY: Self = Self(u64::MAX << 1);

    #[inline]
    fn new(entry: Entry) -> Self {
        Self(entry.tag << 1 | u64::from(entry.dirty))
    }

    #[inline]
    fn tag(self) -> u64 {
        self.0 >> 1
    }

    #[inline]
    fn is_dirty(self) -> bool {
        self.0 & 1 == 1
    }

    #[inline]
    fn entry(self) -> Option<Entry> {
        (self != Self::EMPTY).then_some(Entry { tag: self.tag(), dirty: self.is_dirty() })
    }
}

#[derive(Clone, Copy, Default)]
pub struct CacheStats {
    pub hits: u64,
    pub misses: u64,
    pub writebacks: u64,
}

type Saved = (Option<Entry>, Option<Box<[u8]>>);

#[derive(Clone)]
pub struct Cache {
    pub spec: &'static CacheSpec,
    /// In each part.
    sets: Divisor,
    /// A private cache is one part for each core. A block is in at most one of them.
    parts: usize,
    /// The first set of the part that lookups and fills use.
    base: usize,
    has_hashed_sets: bool,
    ways: usize,
    replacement: Replacement,
    entries: Vec<Packed>,
    order: Ways,
    /// How many times a way has been renewed, from which `Random` draws.
    clock: u64,
    payload: Payload,
    journal: Journal<Slot, Saved>,
    pub stats: Tracked<CacheStats>,
}

impl Cache {
    /// `CacheSpec::check` must have passed. Blocks have at most 512 B.
    pub fn new(spec: &'static CacheSpec, settings: &Settings, block_bytes: usize) -> Self {
        Self::in_parts(spec, settings, block_bytes, 1)
    }

    /// That many caches of the size in the settings, whose slots are numbered as one.
    pub fn in_parts(
        spec: &'static CacheSpec,
        settings: &Settings,
        block_bytes: usize,
        parts: usize,
    ) -> Self {
        let ways = settings.whole(spec.ways) as usize;
        let slots = (settings.whole(spec.size) / block_bytes as u64) as usize * parts;
        Self {
            spec,
            sets: Divisor::new((slots / ways / parts) as u64),
            parts,
            base: 0,
            has_hashed_sets: false,
            ways,
            replacement: spec.policy(settings),
            entries: vec![Packed::EMPTY; slots],
            order: Ways::new(slots / ways, ways),
            clock: 0,
            payload: Payload::new(slots, block_bytes),
            journal: Journal::default(),
            stats: Tracked::default(),
        }
    }

    pub fn parts(&self) -> usize {
        self.parts
    }

    /// Chooses the part that `lookup` and `victim` use.
    #[inline]
    pub fn select(&mut self, part: usize) {
        self.base = if self.parts == 1 { 0 } else { part % self.parts * self.sets() as usize };
    }

    /// A tag's set in each part, with that set's first slot.
    #[inline]
    fn sets_of(&self, tag: u64) -> impl Iterator<Item = (usize, Slot)> {
        let first = self.set_of(tag).0 - self.base;
        let set = move |part| first + part * self.sets() as usize;
        (0..self.parts).map(move |part| (set(part), set(part) * self.ways))
    }

    /// The set that a slot with this tag is in, and that set's first slot.
    #[inline(always)]
    fn set_around(&self, slot: Slot, tag: u64) -> (usize, Slot) {
        let own @ (_, first) = self.set_of(tag);
        if slot.wrapping_sub(first) < self.ways {
            own
        } else {
            (slot / self.ways, slot - slot % self.ways)
        }
    }

    /// Finds a block in the parts that are not selected.
    #[inline]
    pub fn find_elsewhere(&self, tag: u64) -> Option<Slot> {
        let own = self.set_of(tag);
        let mut others = self.sets_of(tag).filter(|&set| set != own);
        others.find_map(|set| Some(set.1 + self.way_of(set, tag)?))
    }

    /// An empty slot that could take a block, in any part.
    pub fn empty_slot(&self, tag: u64) -> Option<Slot> {
        self.sets_of(tag).find_map(|(set, first)| Some(first + self.order.first_empty(set)?))
    }

    /// Lets all of a tag choose its set, so that streams a power of two apart do not share sets.
    pub fn with_hashed_sets(self) -> Self {
        Self { has_hashed_sets: self.sets() > 1, ..self }
    }

    /// The sum of a tag's digits in base `sets`, so that neighbours still take the sets in turn.
    #[cold]
    fn digit_sum(&self, tag: u64) -> u64 {
        let digits =
            std::iter::successors(Some(tag), |&rest| (rest > 0).then(|| rest / self.sets()));
        digits.map(|rest| rest % self.sets()).sum()
    }

    pub fn slots(&self) -> usize {
        self.entries.len()
    }

    pub fn sets(&self) -> u64 {
        self.sets.get()
    }

    pub fn ways(&self) -> usize {
        self.ways
    }

    pub fn size(&self) -> u64 {
        self.slots() as u64 * self.payload.block_bytes as u64
    }

    pub fn place(&self, slot: Slot) -> Place {
        Place::at(self.spec.part, slot as u64)
    }

    /// A tag's set in the selected part, and that set's first slot.
    #[inline(always)]
    fn set_of(&self, tag: u64) -> (usize, Slot) {
        let index = if self.has_hashed_sets { self.digit_sum(tag) } else { tag };
        let set = self.base + self.sets.remainder(index) as usize;
        (set, set * self.ways)
    }

    #[inline(always)]
    fn way_of(&self, (set, first): (usize, Slot), tag: u64) -> Option<usize> {
        self.order.find(set, ways::partial_tag(tag), |way| self.entries[first + way].tag() == tag)
    }

    /// Finds a block, in any part, without using it.
    #[inline(always)]
    pub fn find(&self, tag: u64) -> Option<Slot> {
        // Traffic that enters below the data caches searches them, yet may never fill them.
        if self.clock == 0 {
            return None;
        }
        let (set, first) = self.set_of(tag);
        match self.way_of((set, first), tag) {
            None if self.parts > 1 => self.find_elsewhere(tag),
            way => Some(first + way?),
        }
    }

    /// Finds a block in order to use it: counts the hit or miss, and renews a hit.
    #[inline(always)]
    pub fn lookup(&mut self, k: &Kernel, tag: u64) -> Option<Slot> {
        let (set, first) = self.set_of(tag);
        let Some(way) = self.way_of((set, first), tag) else {
            self.stats.edit(k).misses += 1;
            return None;
        };
        if self.replacement == Replacement::Lru {
            self.order.renew(set, way);
            self.clock += 1;
        }
        self.stats.edit(k).hits += 1;
        Some(first + way)
    }

    /// The slot that a new block would take: an empty one, or the one to replace.
    #[inline(always)]
    pub fn victim(&self, tag: u64) -> Slot {
        let (set, first) = self.set_of(tag);
        let way = match (self.order.first_empty(set), self.replacement) {
            (Some(way), _) => way,
            (None, Replacement::Random) => {
                (self.clock.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as usize % self.ways
            }
            (None, Replacement::Lru | Replacement::Fifo) => self.order.oldest(set),
        };
        first + way
    }

    /// Like `victim`, but of a full set it takes the oldest of the blocks whose tags rank lowest.
    pub fn lowest_victim(&self, tag: u64, rank: impl Fn(u64) -> u8) -> Slot {
        let (set, first) = self.set_of(tag);
        let order = |&way: &usize| {
            (rank(self.entries[first + way].tag()), Reverse(self.order.age(set, way)))
        };
        first
            + self.order.first_empty(set).or_else(|| (0..self.ways).min_by_key(order)).unwrap_or(0)
    }

    #[inline(always)]
    pub fn entry(&self, slot: Slot) -> Option<Entry> {
        self.entries[slot].entry()
    }

    #[inline(always)]
    pub fn bytes(&self, slot: Slot) -> &[u8] {
        self.payload.get(slot)
    }

    #[inline(always)]
    fn save(&mut self, k: &Kernel, slot: Slot) {
        if k.recorder.is_journalling() {
            self.journal_slot(k, slot);
        }
    }

    #[cold]
    #[inline(never)]
    fn journal_slot(&mut self, k: &Kernel, slot: Slot) {
        self.journal.note(k, slot, || (self.entries[slot].entry(), self.payload.copy(slot)));
    }

    /// The slot must be in the tag's set.
    #[inline(always)]
    pub fn fill(&mut self, k: &Kernel, slot: Slot, entry: Entry, bytes: &[u8]) {
        self.save(k, slot);
        let (set, first) = self.set_around(slot, entry.tag);
        self.order.mark(set, slot - first, Some(ways::partial_tag(entry.tag)));
        self.order.renew(set, slot - first);
        self.clock += 1;
        self.entries[slot] = Packed::new(entry);
        self.payload.write(slot, 0, bytes);
    }

    /// Changes part of a block, and marks it dirty.
    #[inline(always)]
    pub fn write(&mut self, k: &Kernel, slot: Slot, offset: usize, bytes: &[u8]) {
        self.save(k, slot);
        self.entries[slot].0 |= 1;
        self.payload.write(slot, offset, bytes);
    }

    pub fn mark_clean(&mut self, k: &Kernel, slot: Slot) {
        self.save(k, slot);
        self.entries[slot].0 &= !1;
    }

    /// Empties a slot. Its bytes can still be read until it is filled again.
    #[inline(always)]
    pub fn remove(&mut self, k: &Kernel, slot: Slot) {
        let Some(entry) = self.entry(slot) else { return };
        self.save(k, slot);
        let (set, first) = self.set_around(slot, entry.tag);
        self.order.mark(set, slot - first, None);
        self.entries[slot] = Packed::EMPTY;
    }

    /// Erases every block, dirty or not, and says how many there were.
    pub fn erase(&mut self, k: &Kernel) -> u64 {
        let mut erased = 0;
        for slot in 0..self.slots() {
            if self.entry(slot).is_some() {
                self.remove(k, slot);
                erased += 1;
            }
        }
        self.payload = Payload::new(self.slots(), self.payload.block_bytes);
        erased
    }

    /// The dirty blocks from a slot onwards, with their tags.
    pub fn dirty_from(&self, first: Slot) -> impl Iterator<Item = (Slot, u64)> {
        let entries = self.entries.iter().enumerate().skip(first);
        entries.filter(|(_, entry)| entry.is_dirty()).map(|(slot, entry)| (slot, entry.tag()))
    }

    /// The blocks, and all that decides which leaves next.
    pub fn fingerprint(&self, hasher: &mut Fingerprint) {
        for (slot, entry) in
            self.entries.iter().enumerate().filter(|(_, entry)| **entry != Packed::EMPTY)
        {
            let (set, way) = (slot / self.ways, slot % self.ways);
            let is_younger = |other: &usize| {
                self.entries[set * self.ways + other] != Packed::EMPTY
                    && self.order.age(set, *other) < self.order.age(set, way)
            };
            hasher.add((
                slot << 8 | (0..self.ways).filter(is_younger).count(),
                entry.0,
                self.bytes(slot),
            ));
        }
        hasher.add(if self.replacement == Replacement::Random { self.clock } else { 0 });
    }

    pub fn at(&self, moment: Moment) -> CacheAt<'_> {
        CacheAt { cache: self, undone: self.journal.undone(moment) }
    }

    pub fn metrics(cache: Option<&Self>, spec: &CacheSpec, moment: Moment, out: &mut Metrics) {
        let stats = cache.map(|cache| *cache.stats.at(moment));
        let (key, label) = (spec.size.key.trim_end_matches(".size"), spec.label);
        let counts = [
            ("hits", "Lookups that found their block.", stats.map(|s| s.hits)),
            ("misses", "Lookups that did not find their block.", stats.map(|s| s.misses)),
            ("writebacks", "Dirty blocks written back.", stats.map(|s| s.writebacks)),
        ];
        for (name, help, count) in counts {
            out.count(format_args!("{key}.{name}"), format_args!("{label} {name}"), help, count);
        }
        let rate = stats.and_then(|s| ratio(s.hits as f64, (s.hits + s.misses) as f64));
        let help = "Hits as a share of lookups.";
        out.add(
            format_args!("{key}.hit_rate"),
            format_args!("{label} hit rate"),
            help,
            Unit::Share,
            rate,
        );
    }
}
