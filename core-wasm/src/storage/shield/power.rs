//! Writes that were cut short, and the metadata that a drain saves.

use super::metadata::kind;
use super::table::Row;
use super::{ENGINE, Seal, Shield, captions};
use crate::cache::Entry;
use crate::drain::ClientLine;
use crate::drive::ZERO_SECTOR;
use crate::integrity::{set_word, word};
use crate::kernel::{Kernel, Time};
use crate::memory::{LINE_BYTES, Line, ZERO_LINE, to_line};
use crate::nvme::{Bus, SECTOR_BYTES};
use crate::protocol::{DataKind, EventKind, Place, Violation};

const BLOCK_LINES: u64 = SECTOR_BYTES as u64 / LINE_BYTES;
/// The tag of a drained line that holds one unconfirmed seal. Any other is a part of a cached block.
const UNCONFIRMED: u64 = 1 << 59;

/// What only the chip holds, from the least harm to the most if it is lost.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unsaved {
    #[default]
    Nothing,
    /// The seals of writes in flight.
    Seals,
    Tree,
}

impl Shield {
    pub(super) fn note_unconfirmed(&mut self, row: &Row) {
        let sealed = row.sectors.iter().zip(row.command.lba..).filter(|(state, _)| state.is_done);
        self.unconfirmed.extend(sealed.map(|(state, lba)| (lba, state.seal)));
        self.epoch += 1;
    }

    /// Forgets every command in flight, but not the seals that their writes have made.
    pub fn abandon(&mut self, k: &Kernel) {
        for number in 0..self.table.rows.len() {
            let row = self.table.rows[number].is_some().then(|| self.table.remove(k, number));
            if let Some(row) = row.flatten().filter(|row| row.is_write() && !row.committed) {
                self.note_unconfirmed(&row);
            }
        }
        self.buffer.edit(k).fill(None);
    }

    /// Reads each unconfirmed sector, and keeps its new seal only if the drive has its new ciphertext.
    pub fn repair(&mut self, bus: &mut Bus<'_>) -> Time {
        let mut done = bus.k.now;
        for (lba, seal) in std::mem::take(&mut self.unconfirmed) {
            let mut bytes = ZERO_SECTOR;
            let arrived =
                bus.private_read(bus.k.now, lba, DataKind::Ciphertext, &mut bytes).arrival;
            let (computed, expected) = self.metadata.sealer.macs(lba, seal, &bytes);
            let hash = self.metadata.book_hash(bus.k, arrived);
            bus.k
                .emit(EventKind::Hash, || captions::resolved(lba, computed == expected).busy(hash));
            done = done.max(hash.end);
            if computed == expected {
                done = done.max(self.metadata.commit(bus, lba, &[seal]).unwrap_or_else(|at| at));
            }
        }
        done
    }

    /// The most that `dirty_lines` can give, with this many sectors in flight.
    pub fn most_dirty_lines(&self, sectors: u64) -> u64 {
        self.metadata.caches.iter().map(|cache| cache.size() / LINE_BYTES).sum::<u64>() + sectors
    }

    /// One unit of saving everything to the drive. Memory is about to fade, so Pro's cache is left out.
    pub fn save_next(&mut self, bus: &mut Bus<'_>) -> Option<Time> {
        if self.unconfirmed.is_empty() {
            return self.metadata.flush_next(bus);
        }
        let memory_cache = self.metadata.memory_cache.take();
        let done = self.repair(bus);
        self.metadata.memory_cache = memory_cache;
        Some(done)
    }

    /// At the end of a recovery: says whether all metadata has survived, and alarms if not.
    pub fn check_recovered(&mut self, k: &mut Kernel) -> bool {
        let unsaved = std::mem::take(&mut self.unsaved);
        self.is_tree_lost |= unsaved == Unsaved::Tree;
        let lost = if self.is_tree_lost { Unsaved::Tree } else { unsaved };
        if lost != Unsaved::Nothing {
            k.raise(Violation::UnfinishedDrain, || captions::lost(lost));
        }
        lost == Unsaved::Nothing
    }

    pub fn dirty_lines(&self) -> Vec<ClientLine> {
        let blocks = self.metadata.caches.iter().flat_map(|cache| {
            cache.dirty_from(0).flat_map(move |(slot, home)| {
                let lines = cache.bytes(slot).chunks(LINE_BYTES as usize).zip(home * BLOCK_LINES..);
                lines.map(move |(line, tag)| ClientLine {
                    tag,
                    bytes: to_line(line),
                    from: cache.place(slot),
                })
            })
        });
        let unconfirmed = self.unconfirmed.iter().map(|(&lba, seal)| {
            let mut bytes = ZERO_LINE;
            seal.write(&mut bytes, 1);
            set_word(&mut bytes, 0, lba);
            ClientLine { tag: UNCONFIRMED | lba, bytes, from: ENGINE }
        });
        blocks.chain(unconfirmed).collect()
    }

    /// The blocks were all cached together, so they all fit. A vault that lacks any line fails its
    /// check, and `erase` then follows.
    pub fn restore(&mut self, k: &Kernel, tag: u64, bytes: &Line) -> Place {
        self.unsaved = Unsaved::Nothing;
        let home = tag / BLOCK_LINES;
        let Some(block) = self.metadata.sealer.block_at(home) else {
            self.unconfirmed.insert(word(bytes, 0), Seal::read(bytes, 1));
            return ENGINE;
        };
        let cache = &mut self.metadata.caches[kind(block)];
        let slot = cache.find(home).unwrap_or_else(|| {
            let slot = cache.victim(home);
            cache.fill(k, slot, Entry { tag: home, dirty: true }, &[]);
            slot
        });
        cache.write(k, slot, (tag % BLOCK_LINES * LINE_BYTES) as usize, bytes);
        cache.place(slot)
    }

    pub fn erase(&mut self, k: &Kernel) {
        if self.metadata.dirty().next().is_some() {
            self.unsaved = Unsaved::Tree;
        } else if !self.unconfirmed.is_empty() {
            self.unsaved = self.unsaved.max(Unsaved::Seals);
        }
        self.metadata.erase(k);
        self.unconfirmed.clear();
    }
}
