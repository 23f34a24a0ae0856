//! One set-associative, write-back cache, for data and every kind of metadata. It only holds
//! blocks: its owner fetches them, writes them back and emits the events.

mod moment;
mod payload;
mod spec;

pub use moment::CacheAt;
pub use spec::{CacheSpec, REPLACEMENT};

use crate::kernel::{Journal, Kernel, Metrics, Moment, Tracked, ratio};
use crate::protocol::{Place, Unit};
use crate::scenario::Settings;
use payload::Payload;

const EMPTY: u64 = u64::MAX;

/// `set * ways + way`.
pub type Slot = usize;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Entry {
    pub tag: u64,
    pub dirty: bool,
}

#[derive(Clone, Copy, Default)]
pub struct CacheStats {
    pub hits: u64,
    pub misses: u64,
    pub writebacks: u64,
}

#[derive(Clone, Copy, PartialEq)]
enum Replacement {
    Lru,
    Fifo,
    Random,
}

type Saved = (Option<Entry>, Option<Box<[u8]>>);

#[derive(Clone)]
pub struct Cache {
    pub spec: &'static CacheSpec,
    sets: u64,
    ways: usize,
    replacement: Replacement,
    tags: Vec<u64>,
    dirty: Vec<bool>,
    last_used: Vec<u64>,
    clock: u64,
    payload: Payload,
    journal: Journal<Slot, Saved>,
    pub stats: Tracked<CacheStats>,
}

impl Cache {
    /// `CacheSpec::check` must have passed. Blocks have at most 512 B.
    pub fn new(spec: &'static CacheSpec, settings: &Settings, block_bytes: usize) -> Self {
        let ways = settings.whole(spec.ways) as usize;
        let slots = (settings.whole(spec.size) / block_bytes as u64) as usize;
        Self {
            spec,
            sets: (slots / ways) as u64,
            ways,
            replacement: match settings.choice(&REPLACEMENT) {
                "fifo" => Replacement::Fifo,
                "random" => Replacement::Random,
                _ => Replacement::Lru,
            },
            tags: vec![EMPTY; slots],
            dirty: vec![false; slots],
            last_used: vec![0; slots],
            clock: 0,
            payload: Payload::new(slots, block_bytes),
            journal: Journal::default(),
            stats: Tracked::default(),
        }
    }

    pub fn slots(&self) -> usize {
        self.tags.len()
    }

    pub fn sets(&self) -> u64 {
        self.sets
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

    #[inline]
    fn first_slot(&self, tag: u64) -> Slot {
        let set = if self.sets.is_power_of_two() { tag & (self.sets - 1) } else { tag % self.sets };
        set as usize * self.ways
    }

    /// Finds a block without using it.
    #[inline]
    pub fn find(&self, tag: u64) -> Option<Slot> {
        let first = self.first_slot(tag);
        self.tags[first..first + self.ways].iter().position(|&t| t == tag).map(|way| first + way)
    }

    /// Finds a block in order to use it: counts the hit or miss, and renews a hit.
    #[inline]
    pub fn lookup(&mut self, k: &Kernel, tag: u64) -> Option<Slot> {
        let Some(slot) = self.find(tag) else {
            self.stats.edit(k).misses += 1;
            return None;
        };
        self.stats.edit(k).hits += 1;
        if self.replacement == Replacement::Lru {
            self.renew(slot);
        }
        Some(slot)
    }

    fn renew(&mut self, slot: Slot) {
        self.clock += 1;
        self.last_used[slot] = self.clock;
    }

    /// The slot that a new block would take: an empty one, or the one to replace.
    #[inline]
    pub fn victim(&self, tag: u64) -> Slot {
        let first = self.first_slot(tag);
        let (mut oldest, mut oldest_use) = (0, u64::MAX);
        for (way, &used) in self.last_used[first..first + self.ways].iter().enumerate() {
            if used < oldest_use {
                (oldest, oldest_use) = (way, used);
            }
        }
        if self.replacement == Replacement::Random && oldest_use != 0 {
            oldest = (self.clock.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as usize % self.ways;
        }
        first + oldest
    }

    #[inline]
    pub fn entry(&self, slot: Slot) -> Option<Entry> {
        entry(self.tags[slot], self.dirty[slot])
    }

    #[inline]
    pub fn bytes(&self, slot: Slot) -> &[u8] {
        self.payload.get(slot)
    }

    #[inline]
    fn save(&mut self, k: &Kernel, slot: Slot) {
        let Self { tags, dirty, payload, journal, .. } = self;
        journal.note(k, slot, || (entry(tags[slot], dirty[slot]), payload.copy(slot)));
    }

    #[inline]
    pub fn fill(&mut self, k: &Kernel, slot: Slot, entry: Entry, bytes: &[u8]) {
        self.save(k, slot);
        self.tags[slot] = entry.tag;
        self.dirty[slot] = entry.dirty;
        self.renew(slot);
        self.payload.write(slot, 0, bytes);
    }

    /// Changes part of a block, and marks it dirty.
    #[inline]
    pub fn write(&mut self, k: &Kernel, slot: Slot, offset: usize, bytes: &[u8]) {
        self.save(k, slot);
        self.dirty[slot] = true;
        self.payload.write(slot, offset, bytes);
    }

    pub fn mark_clean(&mut self, k: &Kernel, slot: Slot) {
        self.save(k, slot);
        self.dirty[slot] = false;
    }

    /// Empties a slot. Its bytes can still be read until it is filled again.
    #[inline]
    pub fn remove(&mut self, k: &Kernel, slot: Slot) {
        self.save(k, slot);
        self.tags[slot] = EMPTY;
        self.dirty[slot] = false;
        self.last_used[slot] = 0;
    }

    /// Erases every block, dirty or not, and says how many there were.
    pub fn erase(&mut self, k: &Kernel) -> u64 {
        let mut erased = 0;
        for slot in 0..self.slots() {
            if self.tags[slot] != EMPTY {
                self.remove(k, slot);
                erased += 1;
            }
        }
        self.payload = Payload::new(self.slots(), self.payload.block_bytes);
        erased
    }

    /// The dirty blocks from a slot onwards, with their tags.
    pub fn dirty_from(&self, first: Slot) -> impl Iterator<Item = (Slot, u64)> {
        (first..self.slots()).filter(|&slot| self.dirty[slot]).map(|slot| (slot, self.tags[slot]))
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

#[inline]
fn entry(tag: u64, dirty: bool) -> Option<Entry> {
    (tag != EMPTY).then_some(Entry { tag, dirty })
}
