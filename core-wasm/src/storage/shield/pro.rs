//! D-Shield-Pro's cache of CMAC blocks in protected memory.
//!
//! It is direct-mapped, with its tags in memory too, and takes the blocks that leave the chip. A
//! dirty one also goes to the drive, so that a power cut finds nothing to save here. Memory's own
//! tree vouches for what it holds, so a hit needs no storage tree.

use super::metadata_captions as captions;
use super::sealer::Sealer;
use crate::integrity::Node;
use crate::kernel::{Journal, Kernel, Moment, SparseMap, Time, Tracked};
use crate::memory::Layout;
use crate::nvme::{Bus, SECTOR_BYTES, Sector};
use crate::protocol::{EventKind, Place};
use crate::scenario::Settings;
use crate::storage::settings::MEMORY_CACHE;

const TAG_BYTES: u64 = 8;
const GENERATION_SHIFT: u32 = 40;

#[derive(Clone, Copy, Default)]
pub struct Lookups {
    pub hits: u64,
    pub misses: u64,
}

#[derive(Clone)]
pub struct MemoryCache {
    pub slots: u64,
    first: u64,
    /// Part of every tag, and persistent: raising it empties the cache.
    generation: u64,
    pub lookups: Tracked<Lookups>,
    /// The block in each slot, and how many there are. Only the screen reads these.
    shown: SparseMap<u64>,
    journal: Journal<u64, Option<u64>>,
    pub filled: Tracked<u64>,
}

impl MemoryCache {
    pub const PART: &str = "cmac-memory";

    pub fn reserve(settings: &Settings, layout: &mut Layout) -> Self {
        let slots = settings.whole(&MEMORY_CACHE) / SECTOR_BYTES as u64;
        Self {
            slots,
            first: layout.reserve_protected(slots * (SECTOR_BYTES as u64 + TAG_BYTES)),
            generation: 1,
            lookups: Tracked::default(),
            shown: SparseMap::default(),
            journal: Journal::default(),
            filled: Tracked::default(),
        }
    }

    /// A block's slot, the addresses of its bytes and its tag, and the tag.
    fn locate(&self, block: Node) -> (u64, u64, u64, [u8; TAG_BYTES as usize]) {
        let (slot, sector) = (block.index % self.slots, SECTOR_BYTES as u64);
        let tag = (self.generation << GENERATION_SHIFT | block.index).to_le_bytes();
        (slot, self.first + slot * sector, self.first + self.slots * sector + slot * TAG_BYTES, tag)
    }

    /// Whether the block was there, and when the chip knew.
    pub fn find(
        &mut self,
        bus: &mut Bus<'_>,
        sealer: &Sealer,
        block: Node,
        into: &mut Sector,
    ) -> Result<(bool, Time), Time> {
        let ((slot, address, tag_address, tag), mut found) = (self.locate(block), [0; 8]);
        let mut done = bus.dma_read(bus.k.now, tag_address, &mut found)?;
        let is_hit = found == tag;
        if is_hit {
            done = bus.dma_read(done, address, into)?;
        }
        let lookups = self.lookups.edit(bus.k);
        *if is_hit { &mut lookups.hits } else { &mut lookups.misses } += 1;
        let beneath = bus.beneath();
        bus.k.emit(if is_hit { EventKind::Hit } else { EventKind::Miss }, || {
            captions::in_memory(sealer, block, Place::at(Self::PART, slot), is_hit, beneath)
                .time(done)
        });
        Ok((is_hit, done))
    }

    pub fn keep(
        &mut self,
        bus: &mut Bus<'_>,
        sealer: &Sealer,
        block: Node,
        bytes: &Sector,
        from: Place,
    ) {
        let (slot, address, tag_address, tag) = self.locate(block);
        let stored = bus.dma_write(bus.k.now, tag_address, &tag);
        if stored.and_then(|_| bus.dma_write(bus.k.now, address, bytes)).is_err() {
            return self.invalidate(bus.k);
        }
        let old = self.shown.insert(slot, block.index);
        self.journal.note(bus.k, slot, || old);
        *self.filled.edit(bus.k) += u64::from(old.is_none());
        let beneath = bus.beneath();
        bus.k.emit(EventKind::Evict, || {
            captions::kept(sealer, block, Place::at(Self::PART, slot), beneath).from(from)
        });
    }

    pub fn invalidate(&mut self, k: &Kernel) {
        self.generation += 1;
        let shown = std::mem::take(&mut self.shown);
        for slot in shown.sorted_keys() {
            self.journal.note(k, slot, || shown.get(slot).copied());
        }
        self.filled.set(k, 0);
    }

    pub fn block_in(&self, moment: Moment, slot: u64) -> Option<Node> {
        let then = self.journal.before(moment, slot).copied();
        then.unwrap_or_else(|| self.shown.get(slot).copied()).map(Node::leaf)
    }
}
