//! CMAC blocks and tree nodes: their two caches, their checks and their updates.
//!
//! The tree is eager: a block's current bytes, on chip or else on the drive, always have their hash
//! in its parent. So an eviction is a plain write, and nothing cascades. A fetch changes the state
//! at once and gives the time at which its result can be used.

use super::pro::MemoryCache;
use super::sealer::{Seal, Sealer};
use super::tell_metadata as tell;
use crate::cache::{Cache, Entry, Slot};
use crate::drive::ZERO_SECTOR;
use crate::integrity::{HASH_BYTES, Node, word};
use crate::kernel::{Kernel, Pool, Span, Time, Tracked};
use crate::nvme::{Bus, SECTOR_BYTES, Sector};
use crate::protocol::{EventKind, Violation};
use crate::scenario::Settings;
use crate::storage::settings::{CMAC_CACHE, HASH_LATENCY, HASH_UNITS, TREE_CACHE};
use std::rc::Rc;

/// Each array has CMAC blocks, then tree nodes.
#[derive(Clone, Copy, Default)]
pub struct Work {
    pub reads: [u64; 2],
    pub writes: [u64; 2],
    pub hashes: u64,
    pub stalls: u64,
}

#[derive(Clone, Copy, Default)]
struct Arrival {
    verified: Time,
    /// Pro's cache in memory has the same bytes.
    is_in_memory: bool,
}

#[derive(Clone)]
pub struct Metadata {
    pub sealer: Rc<Sealer>,
    pub caches: [Cache; 2],
    /// Persistent.
    pub root: Tracked<u64>,
    pub memory_cache: Option<MemoryCache>,
    pub work: Tracked<Work>,
    arrivals: [Vec<Arrival>; 2],
    hash_units: Pool,
    hash_time: Time,
}

pub fn kind(block: Node) -> usize {
    usize::from(block.level > 0)
}

impl Metadata {
    pub fn new(settings: &Settings, sealer: Rc<Sealer>, memory_cache: Option<MemoryCache>) -> Self {
        let caches =
            [&CMAC_CACHE, &TREE_CACHE].map(|spec| Cache::new(spec, settings, SECTOR_BYTES));
        Self {
            root: Tracked::new(sealer.tree.boot_root()),
            sealer,
            arrivals: caches.each_ref().map(|cache| vec![Arrival::default(); cache.slots()]),
            caches,
            memory_cache,
            work: Tracked::default(),
            hash_units: Pool::new("Hash", settings.whole(&HASH_UNITS)),
            hash_time: settings.time(&HASH_LATENCY),
        }
    }

    pub fn book_hash(&mut self, k: &mut Kernel, at: Time) -> Span {
        self.work.edit(k).hashes += 1;
        self.hash_units.book(k, at, self.hash_time)
    }

    /// Finds or fetches a block: its slot, and when it can be trusted. If a check fails, nothing
    /// is cached and the error is its time.
    pub fn open(&mut self, bus: &mut Bus<'_>, block: Node) -> Result<(Slot, Time), Time> {
        let (kind, home, now) = (kind(block), self.sealer.home(block), bus.k.now);
        if let Some(slot) = self.caches[kind].lookup(bus.k, home) {
            bus.k.emit(EventKind::Hit, || {
                tell::hit(&self.sealer, block, self.caches[kind].place(slot))
            });
            return Ok((slot, self.arrivals[kind][slot].verified.max(now)));
        }
        bus.k.emit(EventKind::Miss, || tell::miss(&self.sealer, block, self.caches[kind].spec));
        let mut bytes = ZERO_SECTOR;
        let (is_in_memory, mut verified) = match self.memory_cache.as_mut().filter(|_| kind == 0) {
            Some(cache) => cache.find(bus, &self.sealer, block, &mut bytes)?,
            None => (false, now),
        };
        if !is_in_memory {
            verified = self.fetch(bus, verified, block, &mut bytes)?;
        }
        let slot = self.caches[kind].victim(home);
        self.evict(bus, kind, slot);
        self.caches[kind].fill(bus.k, slot, Entry { tag: home, dirty: false }, &bytes);
        self.arrivals[kind][slot] = Arrival { verified, is_in_memory };
        bus.k.emit(EventKind::Fill, || {
            tell::filled(&self.sealer, block, self.caches[kind].place(slot)).time(verified)
        });
        Ok((slot, verified))
    }

    /// Reads a block from the drive and checks it. Its parent, if need be, is read at the same time.
    fn fetch(
        &mut self,
        bus: &mut Bus<'_>,
        at: Time,
        block: Node,
        bytes: &mut Sector,
    ) -> Result<Time, Time> {
        let (home, data) = (self.sealer.home(block), self.caches[kind(block)].spec.data);
        let crossing = bus.private_read(at, home, data, bytes);
        self.work.edit(bus.k).reads[kind(block)] += 1;
        bus.k.emit(EventKind::Transfer, || crossing.onto(tell::arrived(&self.sealer, block)));
        let (expected, known, anchor) = match self.sealer.shape().parent(block) {
            Some((parent, position)) => {
                let (slot, known) = self.open(bus, parent)?;
                (word(self.caches[1].bytes(slot), position), known, self.caches[1].place(slot))
            }
            None => (*self.root, at, super::ROOT),
        };
        let (computed, hash) =
            (self.sealer.tree.hash(bytes), self.book_hash(bus.k, crossing.arrival));
        let done = hash.end.max(known);
        let checked = bus.k.check(Violation::Tree, computed == expected, || {
            tell::checked(&self.sealer, block, computed, expected)
                .from(anchor)
                .busy(hash)
                .time(done)
        });
        checked.map(|()| done).or(Err(done))
    }

    /// Empties a slot. Gives the time at which the drive has its block, if that was dirty.
    fn evict(&mut self, bus: &mut Bus<'_>, kind: usize, slot: Slot) -> Time {
        let (cache, arrival) = (&mut self.caches[kind], self.arrivals[kind][slot]);
        let mut done = bus.k.now;
        let Some(Entry { tag, dirty }) = cache.entry(slot) else { return done };
        let Some(block) = self.sealer.block_at(tag) else { return done };
        let (mut bytes, from) = (ZERO_SECTOR, cache.place(slot));
        bytes.copy_from_slice(cache.bytes(slot));
        cache.remove(bus.k, slot);
        if dirty {
            cache.stats.edit(bus.k).writebacks += 1;
            self.work.edit(bus.k).writes[kind] += 1;
            done = bus.private_write(done, tag, cache.spec.data, &bytes, |bus, crossing| {
                let draft = || tell::written_back(&self.sealer, block).from(from.clone());
                bus.k.emit(EventKind::Evict, || crossing.onto(draft()));
            });
        }
        match &mut self.memory_cache {
            Some(memory) if kind == 0 && (dirty || !arrival.is_in_memory) => {
                memory.keep(bus, &self.sealer, block, &bytes, from);
            }
            _ if dirty => {}
            _ => bus.k.emit(EventKind::Evict, || tell::dropped(&self.sealer, block, from)),
        }
        done
    }

    /// Records new seals for a run of sectors in one CMAC block, and renews every hash above it.
    pub fn commit(&mut self, bus: &mut Bus<'_>, lba: u64, seals: &[Seal]) -> Result<Time, Time> {
        let (mut block, first) = self.sealer.block_of(lba);
        let (mut slot, mut done) = self.open(bus, block)?;
        for (seal, position) in seals.iter().zip(first..) {
            let mut bytes = [0; Seal::BYTES];
            seal.write(&mut bytes, 0);
            self.caches[0].write(bus.k, slot, position * Seal::BYTES, &bytes);
        }
        bus.k.emit(EventKind::Update, || {
            tell::sealed(&self.sealer, lba, seals, self.caches[0].place(slot)).time(done)
        });
        loop {
            let hash = self.sealer.tree.hash(self.caches[kind(block)].bytes(slot));
            let span = self.book_hash(bus.k, done);
            let Some((parent, position)) = self.sealer.shape().parent(block) else {
                self.root.set(bus.k, hash);
                bus.k.emit(EventKind::Hash, || {
                    tell::hashed(&self.sealer, block, hash, super::ROOT).busy(span)
                });
                return Ok(span.end);
            };
            (slot, done) = self.open(bus, parent)?;
            self.caches[1].write(bus.k, slot, position * HASH_BYTES, &hash.to_le_bytes());
            bus.k.emit(EventKind::Hash, || {
                tell::hashed(&self.sealer, block, hash, self.caches[1].place(slot)).busy(span)
            });
            (block, done) = (parent, done.max(span.end));
        }
    }

    /// Writes one dirty block to the drive and gives the time, or nothing when none is left.
    pub fn flush_next(&mut self, bus: &mut Bus<'_>) -> Option<Time> {
        let (kind, (slot, _)) =
            (0..2).find_map(|kind| Some((kind, self.caches[kind].dirty_from(0).next()?)))?;
        // The cache in memory is about to be emptied too.
        let memory_cache = self.memory_cache.take();
        let done = self.evict(bus, kind, slot);
        self.memory_cache = memory_cache;
        Some(done)
    }

    /// Erases the caches, dirty blocks too.
    pub fn erase(&mut self, k: &Kernel) {
        self.caches.iter_mut().for_each(|cache| _ = cache.erase(k));
        self.arrivals.iter_mut().for_each(|arrivals| arrivals.fill(Arrival::default()));
        self.memory_cache.iter_mut().for_each(|cache| cache.invalidate(k));
        self.hash_units.cancel_all();
    }
}
