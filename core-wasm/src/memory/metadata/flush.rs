//! Emptying the metadata caches: to memory, or into a drain's hands.

use super::{Meta, Metadata};
use crate::cache::{Entry, Slot};
use crate::kernel::{Kernel, Time};
use crate::memory::{Block, LINE_BYTES, Line, Port};

/// How far a flush has come. It takes counters, MACs, then each level of the tree in turn, as
/// writing a block back can dirty only the level above it.
#[derive(Clone, Copy, Default)]
pub struct FlushCursor {
    pass: usize,
    slot: Slot,
}

impl Metadata {
    /// Writes the next dirty block back and gives the time, or nothing when none is left.
    pub fn flush_next(
        &mut self,
        k: &mut Kernel,
        port: &mut Port,
        at: Time,
        cursor: &mut FlushCursor,
    ) -> Option<Time> {
        let height = self.map.shape.as_ref().map_or(0, |shape| shape.greatest_height() as usize);
        while cursor.pass < Meta::NODE + height {
            let kind = cursor.pass.min(Meta::NODE);
            let in_pass = |tag| match self.map.keyed(self.caches.key(kind, tag)) {
                Meta::Node(node) => node.level as usize + 1 == cursor.pass,
                leaf => leaf.kind() == cursor.pass,
            };
            let dirty = self.caches.has(kind).then(|| self.caches.of(kind).dirty_from(cursor.slot));
            let next = dirty.and_then(|mut dirty| dirty.find(|&(_, tag)| in_pass(tag)));
            if let Some((slot, _)) = next {
                cursor.slot = slot + 1;
                let queued = self.evict(k, port, at, kind, slot, "in the flush");
                return Some(queued.max(self.settle(k, port, at)));
            }
            *cursor = FlushCursor { pass: cursor.pass + 1, slot: 0 };
        }
        None
    }

    /// Erases the caches, dirty blocks too, and says how many blocks there were.
    pub fn erase(&mut self, k: &Kernel) -> u64 {
        self.persister.forget_names();
        self.caches.cancel_fetches();
        self.caches.all.iter_mut().map(|cache| cache.erase(k)).sum()
    }

    /// Every dirty block with its slot.
    pub fn dirty_blocks(&self) -> impl Iterator<Item = (Meta, Slot)> {
        self.caches.kinds().flat_map(move |(kind, cache)| {
            cache
                .dirty_from(0)
                .map(move |(slot, tag)| (self.map.keyed(self.caches.key(kind, tag)), slot))
        })
    }

    /// Drops a block that a drain has saved elsewhere.
    pub fn forget(&mut self, k: &Kernel, meta: Meta, slot: Slot) {
        self.caches.of_mut(meta.kind()).remove(k, slot);
    }

    /// Puts back, dirty, a line that a drain saved and recovery has checked. Every such line must
    /// be back before the caches are used again: they were all there together, so they all fit.
    pub fn restore(&mut self, k: &Kernel, block: Block, bytes: &Line) -> Option<(Meta, Slot)> {
        let meta = self.map.meta(block)?;
        let (tag, first) = (self.home(meta)?.1, self.map.block(meta));
        let cache = self.caches.of_mut(meta.kind());
        let slot = cache.find(tag).unwrap_or_else(|| {
            let slot = cache.victim(tag);
            cache.fill(k, slot, Entry { tag, dirty: true }, &[]);
            slot
        });
        cache.write(k, slot, ((block.index - first.index) * LINE_BYTES) as usize, bytes);
        Some((meta, slot))
    }
}
