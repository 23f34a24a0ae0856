//! CMAC blocks and tree nodes: their two caches, their checks and their updates.
//!
//! The tree is eager: a block's current bytes, on chip or else on the drive, always have their hash
//! in its parent. So an eviction is a plain write, and nothing cascades. A fetch changes the state
//! at once and gives the time at which its result can be used.

use super::metadata_captions as captions;
use super::pro::MemoryCache;
use super::sealer::{Seal, Sealer};
use crate::cache::{Cache, Entry, Slot};
use crate::drive::ZERO_SECTOR;
use crate::integrity::{HASH_BYTES, Node, TREE_SUBJECT, root_operand, word};
use crate::kernel::{Kernel, Moment, Pool, Span, Time, Tracked};
use crate::nvme::{Bus, Crossing, SECTOR_BYTES, Sector};
use crate::protocol::{EventKind, Operand, Place, Violation};
use crate::scenario::Settings;
use crate::storage::settings::{CMAC_CACHE, HASH_LATENCY, HASH_UNITS, TREE_CACHE};
use std::collections::BTreeMap;
use std::rc::Rc;

/// Each array has CMAC blocks, then tree nodes.
#[derive(Clone, Copy, Default)]
pub struct Work {
    pub reads: [u64; 2],
    pub writes: [u64; 2],
    pub hashes: u64,
    pub stalls: u64,
    pub decrypted: u64,
}

#[derive(Clone, Copy, Default)]
struct Arrival {
    verified: Time,
    /// Pro's cache in memory has the same bytes.
    is_in_memory: bool,
}

/// A block on the path of an update. Its bytes are kept only for someone who listens.
struct Hashed {
    block: Node,
    hash: u64,
    span: Span,
    bytes: Option<Vec<u8>>,
}

/// The blocks of one level that a command needs, from the next onwards. Those that the chip lacks
/// come in one command for each run of neighbours. It must not outlive its unit.
#[derive(Default)]
pub struct Batch {
    /// The index after the last.
    end: u64,
    /// Those that have arrived and are not yet checked, by home.
    arrived: BTreeMap<u64, (Sector, Crossing)>,
}

impl Batch {
    pub fn until(end: u64) -> Self {
        Self { end, ..Self::default() }
    }
}

#[derive(Clone)]
pub struct SectorMetadata {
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

impl SectorMetadata {
    pub fn new(settings: &Settings, sealer: Rc<Sealer>, memory_cache: Option<MemoryCache>) -> Self {
        let caches = [&CMAC_CACHE, &TREE_CACHE]
            .map(|spec| Cache::new(spec, settings, SECTOR_BYTES).with_hashed_sets());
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

    /// The mean time for which a hash unit has worked.
    pub fn busy(&self, moment: Moment) -> Time {
        self.hash_time.share(self.work.at(moment).hashes, self.hash_units.units())
    }

    pub fn book_hash(&mut self, k: &mut Kernel, at: Time) -> Span {
        self.work.edit(k).hashes += 1;
        self.hash_units.book(k, at, self.hash_time)
    }

    /// Finds or fetches a block: its slot, and when it can be trusted. If a check fails, nothing
    /// is cached and the error is its time.
    fn open(&mut self, bus: &mut Bus<'_>, block: Node) -> Result<(Slot, Time), Time> {
        self.open_in(bus, block, &mut Batch::default())
    }

    /// `open`, for a block that its neighbours will follow.
    pub fn open_in(
        &mut self,
        bus: &mut Bus<'_>,
        block: Node,
        batch: &mut Batch,
    ) -> Result<(Slot, Time), Time> {
        let (kind, home, now) = (kind(block), self.sealer.home(block), bus.k.now);
        if let Some(slot) = self.caches[kind].lookup(bus.k, home) {
            bus.k.emit(EventKind::Hit, || {
                captions::hit(&self.sealer, block, self.caches[kind].place(slot))
            });
            return Ok((slot, self.arrivals[kind][slot].verified.max(now)));
        }
        bus.k.emit(EventKind::Miss, || captions::miss(&self.sealer, block, self.caches[kind].spec));
        let mut bytes = ZERO_SECTOR;
        let (is_in_memory, mut verified) = match self.memory_cache.as_mut().filter(|_| kind == 0) {
            Some(cache) => cache.find(bus, &self.sealer, block, &mut bytes)?,
            None => (false, now),
        };
        if !is_in_memory {
            let crossing;
            (bytes, crossing) = self.read(bus, verified, block, batch);
            verified = self.verify(bus, block, &bytes, crossing)?;
        }
        let slot = self.install(bus, block, &bytes, Arrival { verified, is_in_memory });
        bus.k.emit(EventKind::Fill, || {
            captions::filled(&self.sealer, block, self.caches[kind].place(slot)).time(verified)
        });
        Ok((slot, verified))
    }

    fn read(
        &mut self,
        bus: &mut Bus<'_>,
        at: Time,
        block: Node,
        batch: &mut Batch,
    ) -> (Sector, Crossing) {
        let (home, cache) = (self.sealer.home(block), &self.caches[kind(block)]);
        batch.arrived.remove(&home).unwrap_or_else(|| {
            let later = (1..batch.end.saturating_sub(block.index)).map(|n| home + n);
            let missing = later.take_while(|&home| cache.find(home).is_none()).count();
            let mut run = vec![ZERO_SECTOR; 1 + missing];
            let crossing = bus.private_read_run(at, home, cache.spec.data, &mut run);
            self.work.edit(bus.k).reads[kind(block)] += 1;
            batch.arrived.extend((home..).zip(run.iter().map(|&bytes| (bytes, crossing))).skip(1));
            (run[0], crossing)
        })
    }

    /// Checks a block from the drive. Its parent, if need be, is read at the same time.
    fn verify(
        &mut self,
        bus: &mut Bus<'_>,
        block: Node,
        bytes: &Sector,
        crossing: Crossing,
    ) -> Result<Time, Time> {
        bus.k.emit(EventKind::Transfer, || crossing.onto(captions::arrived(&self.sealer, block)));
        let (expected, known, anchor) = match self.sealer.shape().parent(block) {
            Some((parent, position)) => {
                let (slot, known) = self.open(bus, parent)?;
                (word(self.caches[1].bytes(slot), position), known, self.caches[1].place(slot))
            }
            None => (*self.root, bus.k.now, super::ROOT),
        };
        let (computed, hash) =
            (self.sealer.tree.hash(bytes), self.book_hash(bus.k, crossing.arrival));
        let done = hash.end.max(known);
        let checked = bus.k.check(Violation::Tree, computed == expected, || {
            let parent = anchor.index.map(|slot| self.caches[1].bytes(slot as Slot));
            let above = parent.and_then(|bytes| self.sealer.entry(block, bytes, anchor.clone()));
            let above = above.unwrap_or_else(|| root_operand(super::ROOT, expected, None));
            let own = self.sealer.block_operand(block, bytes, None);
            captions::checked(&self.sealer, block, computed, expected)
                .computes(TREE_SUBJECT, self.sealer.tree.explain_check(own, computed, above))
                .from(anchor)
                .busy(hash)
                .time(done)
        });
        checked.map(|()| done).or(Err(done))
    }

    fn install(&mut self, bus: &mut Bus<'_>, block: Node, bytes: &[u8], arrival: Arrival) -> Slot {
        let (kind, home) = (kind(block), self.sealer.home(block));
        let slot = self.caches[kind].victim(home);
        self.evict(bus, kind, slot);
        self.caches[kind].fill(bus.k, slot, Entry { tag: home, dirty: false }, bytes);
        self.arrivals[kind][slot] = arrival;
        slot
    }

    fn held(&self, kind: usize, slot: Slot) -> Option<(Node, Sector)> {
        let cache = &self.caches[kind];
        Some((self.sealer.block_at(cache.entry(slot)?.tag)?, cache.bytes(slot).try_into().ok()?))
    }

    /// Writes a dirty block to the drive and keeps it, clean. Gives when the drive has it.
    fn write_back(&mut self, bus: &mut Bus<'_>, kind: usize, slot: Slot) -> Time {
        let Some((block, bytes)) = self.held(kind, slot) else { return bus.k.now };
        let cache = &mut self.caches[kind];
        cache.mark_clean(bus.k, slot);
        cache.stats.edit(bus.k).writebacks += 1;
        self.work.edit(bus.k).writes[kind] += 1;
        let (home, from) = (self.sealer.home(block), cache.place(slot));
        bus.private_write(bus.k.now, home, cache.spec.data, &bytes, |bus, crossing| {
            let draft = || captions::written_back(&self.sealer, block).from(from);
            bus.k.emit(EventKind::Evict, || crossing.onto(draft()));
        })
    }

    fn evict(&mut self, bus: &mut Bus<'_>, kind: usize, slot: Slot) {
        let Some((block, bytes)) = self.held(kind, slot) else { return };
        let dirty = self.caches[kind].entry(slot).is_some_and(|entry| entry.dirty);
        if dirty {
            self.write_back(bus, kind, slot);
        }
        self.caches[kind].remove(bus.k, slot);
        let from = self.caches[kind].place(slot);
        match &mut self.memory_cache {
            Some(memory) if kind == 0 && !self.arrivals[kind][slot].is_in_memory => {
                memory.keep(bus, &self.sealer, block, &bytes, from);
            }
            _ if dirty => {}
            _ => bus.k.emit(EventKind::Evict, || captions::dropped(&self.sealer, block, from)),
        }
    }

    /// Records new seals for a run of sectors in one CMAC block, and renews every hash above it.
    /// The whole path is checked first, so a check that fails leaves the tree as it was.
    pub fn commit(&mut self, bus: &mut Bus<'_>, lba: u64, seals: &[Seal]) -> Result<Time, Time> {
        let (leaf, first) = self.sealer.block_of(lba);
        let (mut path, mut next) = (Vec::new(), Some((leaf, first * Seal::BYTES)));
        while let Some((block, offset)) = next {
            let (slot, verified) = self.open(bus, block)?;
            path.push((block, offset, self.caches[kind(block)].bytes(slot).to_vec(), verified));
            next = self.sealer.shape().parent(block).map(|(parent, n)| (parent, n * HASH_BYTES));
        }
        let mut change = vec![0; seals.len() * Seal::BYTES];
        seals.iter().enumerate().for_each(|(position, seal)| seal.write(&mut change, position));
        let (mut below, mut done) = (None, bus.k.now);
        for (block, offset, bytes, verified) in path {
            let (kind, arrival) = (kind(block), Arrival { verified, is_in_memory: false });
            let cached = self.caches[kind].find(self.sealer.home(block));
            let slot = cached.unwrap_or_else(|| self.install(bus, block, &bytes, arrival));
            self.caches[kind].write(bus.k, slot, offset, &change);
            self.arrivals[kind][slot] = arrival;
            let place = self.caches[kind].place(slot);
            match below {
                Some(below) => {
                    let entry = |child| {
                        self.sealer.entry(child, self.caches[kind].bytes(slot), place.clone())
                    };
                    self.emit_hashed(bus.k, below, place.clone(), entry);
                }
                None => bus.k.emit(EventKind::Update, || {
                    captions::sealed(&self.sealer, lba, seals, place).time(verified)
                }),
            }
            let hash = self.sealer.tree.hash(self.caches[kind].bytes(slot));
            let span = self.book_hash(bus.k, done.max(verified));
            let bytes = bus.k.recorder.may_be_heard().then(|| self.caches[kind].bytes(slot).into());
            (below, change, done) =
                (Some(Hashed { block, hash, span, bytes }), hash.to_le_bytes().into(), span.end);
        }
        if let Some(top) = below {
            let (hash, was) = (top.hash, std::mem::replace(self.root.edit(bus.k), top.hash));
            self.emit_hashed(bus.k, top, super::ROOT, |_| {
                Some(root_operand(super::ROOT, hash, Some(was)))
            });
        }
        Ok(done)
    }

    fn emit_hashed(
        &self,
        k: &mut Kernel,
        Hashed { block, hash, span, bytes }: Hashed,
        to: Place,
        above: impl FnOnce(Node) -> Option<Operand>,
    ) {
        k.emit(EventKind::Hash, || {
            let own =
                bytes.map(|bytes| self.sealer.block_operand(block, &bytes, Some(super::ENGINE)));
            let operations = own
                .zip(above(block))
                .map(|(own, above)| self.sealer.tree.explain_update(own, above));
            captions::hashed(&self.sealer, block, hash, to)
                .busy(span)
                .computes(TREE_SUBJECT, operations.unwrap_or_default())
        });
    }

    /// The kind and slot of each dirty block.
    pub fn dirty(&self) -> impl Iterator<Item = (usize, Slot)> {
        (0..2).flat_map(|kind| self.caches[kind].dirty_from(0).map(move |(slot, _)| (kind, slot)))
    }

    /// Writes one dirty block to the drive and gives the time, or nothing when none is left.
    pub fn flush_next(&mut self, bus: &mut Bus<'_>) -> Option<Time> {
        let (kind, slot) = self.dirty().next()?;
        Some(self.write_back(bus, kind, slot))
    }

    /// Sends every dirty block to the drive at once, and gives the time at which it has them all.
    pub fn sync(&mut self, bus: &mut Bus<'_>) -> Time {
        let (dirty, now): (Vec<_>, _) = (self.dirty().collect(), bus.k.now);
        dirty.into_iter().map(|(kind, slot)| self.write_back(bus, kind, slot)).fold(now, Time::max)
    }

    /// Erases the caches, dirty blocks too.
    pub fn erase(&mut self, k: &Kernel) {
        self.caches.iter_mut().for_each(|cache| _ = cache.erase(k));
        self.arrivals.iter_mut().for_each(|arrivals| arrivals.fill(Arrival::default()));
        self.memory_cache.iter_mut().for_each(|cache| cache.invalidate(k));
        self.hash_units.cancel_all();
    }
}
