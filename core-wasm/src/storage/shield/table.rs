//! The region table, and what the engine has learnt of the commands in flight.

use super::sealer::Seal;
use crate::kernel::{Kernel, Time, Tracked};
use crate::nvme::{COMMAND_BYTES, Command, HostMap, Opcode, Posted, SECTOR_BYTES, prp};
use rustc_hash::FxHashMap;
use std::ops::Range;

#[derive(Clone, Copy, Default)]
pub struct SectorState {
    /// As stored, until a write has made the new one.
    pub seal: Seal,
    /// When its CMAC block could be trusted.
    pub known: Time,
    /// Where it is in the block buffer.
    pub entry: Option<usize>,
    /// A read has been checked, or a write encrypted.
    pub is_done: bool,
}

#[derive(Clone)]
pub struct Row {
    pub command: Command,
    pub segments: Vec<Range<u64>>,
    pub sectors: Vec<SectorState>,
    pub failed: bool,
    /// The drive's completion, which the host has not been given yet.
    pub held: Option<Posted>,
    /// A write's new seals are in their CMAC blocks, or have been given up.
    pub committed: bool,
    /// When the drive has the metadata that a flush made the engine write.
    pub synced: Time,
}

impl Row {
    pub fn is_write(&self) -> bool {
        self.command.opcode == Opcode::Write
    }

    pub fn is_buffered(&self) -> bool {
        self.sectors.iter().any(|sector| sector.entry.is_some())
    }

    /// The addresses of one of its sectors: two runs if it straddles pages.
    pub fn addresses(&self, sector: usize, page: u64) -> impl Iterator<Item = Range<u64>> + use<> {
        let offset = self.command.prp1 % page + (sector * SECTOR_BYTES) as u64;
        let (number, within) = ((offset / page) as usize, offset % page);
        let length = (page - within).min(SECTOR_BYTES as u64);
        let start = self.segments[number].start / page * page + within;
        let rest = self.segments.get(number + 1).filter(|_| length < SECTOR_BYTES as u64);
        let rest = rest.map(|next| next.start..next.start + (SECTOR_BYTES as u64 - length));
        std::iter::once(start..start + length).chain(rest)
    }
}

/// Where a DMA address falls.
#[derive(Clone, Copy)]
pub struct Mapped {
    pub row: usize,
    pub sector: usize,
    pub offset: usize,
    pub lba: u64,
}

#[derive(Clone)]
pub struct Table {
    /// The submission rings' addresses, which the engine notes as the queues are created.
    rings: Vec<Range<u64>>,
    page: u64,
    /// One for each command that the queues can have in flight.
    pub rows: Tracked<Vec<Option<Row>>>,
    /// Each page under DMA: its row, and its place among the row's segments.
    pages: FxHashMap<u64, (usize, usize)>,
}

impl Table {
    pub fn new(map: &HostMap) -> Self {
        Self {
            rings: (0..map.queues).map(|queue| map.submission_ring(queue)).collect(),
            page: map.page,
            rows: Tracked::new(vec![None; map.slots()]),
            pages: FxHashMap::default(),
        }
    }

    pub fn queue_at(&self, address: u64) -> Option<usize> {
        self.rings.iter().position(|ring| ring.contains(&address))
    }

    /// The row that a queue's command identifier has, if it is a possible one.
    pub fn row_of(&self, queue: usize, id: u16) -> Option<usize> {
        let depth = self.rows.len() / self.rings.len();
        (usize::from(id) < depth).then_some(queue * depth + usize::from(id))
    }

    /// Whether the drive may read these bytes unencrypted: a command, or a command's PRP list.
    pub fn is_protocol(&self, run: &Range<u64>) -> bool {
        let mut lists =
            self.rows.iter().flatten().filter_map(|row| prp::list(row.command, self.page));
        (self.queue_at(run.start).is_some() && run.end - run.start == COMMAND_BYTES)
            || lists.any(|list| list == *run)
    }

    /// The host orders commands that share sectors or pages, so a clash is a forged command.
    pub fn clashes(&self, new: &Row) -> bool {
        let Command { lba, sectors, .. } = new.command;
        let mut pages: Vec<u64> = new.segments.iter().map(|run| run.start / self.page).collect();
        pages.sort_unstable();
        pages.windows(2).any(|pair| pair[0] == pair[1])
            || pages.iter().any(|page| self.pages.contains_key(page))
            || self.rows.iter().flatten().any(|old| {
                let overlap =
                    lba < old.command.lba + old.command.sectors && old.command.lba < lba + sectors;
                overlap && (old.is_write() || new.is_write())
            })
    }

    pub fn insert(&mut self, k: &Kernel, number: usize, row: Row) {
        let pages = row.segments.iter().map(|run| run.start / self.page).zip(0..);
        self.pages.extend(pages.map(|(page, position)| (page, (number, position))));
        self.rows.edit(k)[number] = Some(row);
    }

    pub fn remove(&mut self, k: &Kernel, number: usize) -> Option<Row> {
        let row = self.rows.edit(k)[number].take()?;
        row.segments.iter().for_each(|run| _ = self.pages.remove(&(run.start / self.page)));
        Some(row)
    }

    pub fn edit(&mut self, k: &Kernel, number: usize) -> Option<&mut Row> {
        self.rows.edit(k)[number].as_mut()
    }

    pub fn map(&self, address: u64) -> Option<(Mapped, &Row)> {
        let &(number, position) = self.pages.get(&(address / self.page))?;
        let row =
            self.rows[number].as_ref().filter(|row| row.segments[position].contains(&address))?;
        let byte = (position as u64 * self.page + address % self.page
            - row.command.prp1 % self.page) as usize;
        let (sector, offset) = (byte / SECTOR_BYTES, byte % SECTOR_BYTES);
        Some((Mapped { row: number, sector, offset, lba: row.command.lba + sector as u64 }, row))
    }
}
