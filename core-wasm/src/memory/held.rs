//! The metadata that the controller holds on chip, as a flush, a drain and a recovery handle it.

use super::metadata::{FlushCursor, Meta, Recovery};
use super::{Block, Controller, LINE_BYTES, Line, to_line};
use crate::kernel::{Failure, Kernel, Time};
use crate::protocol::Place;

/// One line of a cached block.
pub struct HeldLine {
    pub block: Block,
    pub bytes: Line,
    pub slot: Place,
}

impl Controller {
    /// Writes the next dirty block back and gives the time, or nothing when none is left.
    pub fn flush_metadata(
        &mut self,
        k: &mut Kernel,
        at: Time,
        cursor: &mut FlushCursor,
    ) -> Option<Time> {
        self.protection.metadata_mut()?.flush_next(k, &mut self.port, at, cursor)
    }

    /// Erases the caches, dirty blocks too, and says how many blocks there were.
    pub fn erase_metadata(&mut self, k: &Kernel) -> u64 {
        self.protection.metadata_mut().map_or(0, |metadata| metadata.erase(k))
    }

    pub fn dirty_metadata_blocks(&self) -> u64 {
        self.protection.metadata().map_or(0, |metadata| metadata.dirty_blocks().count() as u64)
    }

    pub fn dirty_metadata(&self) -> impl Iterator<Item = HeldLine> {
        self.protection.metadata().into_iter().flat_map(|metadata| {
            metadata.dirty_blocks().flat_map(move |(meta, slot)| {
                let lines = metadata.bytes(meta, slot).chunks(LINE_BYTES as usize).zip(0..);
                lines.map(move |(bytes, n)| HeldLine {
                    block: metadata.map.block(meta).plus(n),
                    bytes: to_line(bytes),
                    slot: metadata.cache(meta).place(slot),
                })
            })
        })
    }

    /// Drops a block that a drain has saved elsewhere.
    pub fn forget_metadata(&mut self, k: &Kernel, block: Block, slot: &Place) -> Option<()> {
        let metadata = self.protection.metadata_mut()?;
        metadata.forget(k, metadata.map.meta(block)?, slot.index? as usize);
        Some(())
    }

    /// Empties a slot of the counter cache, if there is such a slot. Gives its place, and what it held.
    pub fn take_counter_slot(
        &mut self,
        k: &Kernel,
        slot: usize,
    ) -> Option<(Place, Option<(Block, Line)>)> {
        let metadata = self.protection.metadata_mut()?;
        let cache = metadata.caches().next().filter(|cache| slot < cache.slots())?;
        let place = cache.place(slot);
        let Some(entry) = cache.entry(slot) else { return Some((place, None)) };
        let (meta, bytes) = (Meta::Counter(entry.tag), to_line(cache.bytes(slot)));
        metadata.forget(k, meta, slot);
        Some((place, Some((metadata.map.block(meta), bytes))))
    }

    /// Puts back, dirty, a line that a drain saved and recovery has checked, and gives its slot.
    pub fn restore_metadata(&mut self, k: &Kernel, block: Block, bytes: &Line) -> Option<Place> {
        let metadata = self.protection.metadata_mut()?;
        let (meta, slot) = metadata.restore(k, block, bytes)?;
        Some(metadata.cache(meta).place(slot))
    }

    /// One unit of what the design's persistence does after its caches were lost. Gives the time of
    /// the next, or nothing when none is left.
    pub fn mend_metadata(
        &mut self,
        k: &mut Kernel,
        recovery: &mut Option<Recovery>,
    ) -> Result<Option<Time>, Failure> {
        let (Some(metadata), port) = (self.protection.metadata_mut(), &mut self.port) else {
            return Ok(None);
        };
        recovery.get_or_insert_with(|| Recovery::plan(metadata, port)).step(k, metadata, port)
    }
}
