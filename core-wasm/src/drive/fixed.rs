//! A medium on which every page takes the same time, and is overwritten in place.

use super::cells::{Access, Cells, Work};
use super::sectors::Kept;
use super::settings::{FIXED_PARALLELISM, FIXED_READ, FIXED_WRITE};
use super::{Stats, captions};
use crate::kernel::{Kernel, Pool, Time, Tracked};
use crate::protocol::EventKind;
use crate::scenario::Settings;

#[derive(Clone)]
pub struct Fixed {
    pub parallelism: u64,
    units: Pool,
    read_time: Time,
    write_time: Time,
}

impl Fixed {
    pub fn new(settings: &Settings) -> Self {
        let parallelism = settings.whole(&FIXED_PARALLELISM);
        Self {
            parallelism,
            units: Pool::new("Medium", parallelism),
            read_time: settings.time(&FIXED_READ),
            write_time: settings.time(&FIXED_WRITE),
        }
    }

    pub fn read(&mut self, k: &mut Kernel, access: Access) -> Work {
        let span = self.units.book(k, access.at, self.read_time);
        k.emit(EventKind::Transfer, || captions::read_in_place(access, span));
        Work { end: span.end, busy: self.read_time }
    }

    pub fn write(
        &mut self,
        k: &mut Kernel,
        cells: &mut Cells,
        stats: &mut Tracked<Stats>,
        access: Access,
        kept: Vec<Kept>,
    ) -> Work {
        if !cells.is_empty() {
            access.piece.lbas().for_each(|lba| cells.set(k, lba, None));
        }
        kept.into_iter().for_each(|kept| cells.set(k, kept.lba, Some(kept)));
        let span = self.units.book(k, access.at, self.write_time);
        let stats = stats.edit(k);
        stats.page_writes += 1;
        stats.media_sectors += access.piece.count();
        k.emit(EventKind::Transfer, || captions::written_in_place(access, span));
        Work { end: span.end, busy: self.write_time }
    }

    /// Summed over the units.
    pub fn busy(&self, stats: &Stats) -> Time {
        self.read_time * stats.page_reads + self.write_time * stats.page_writes
    }

    pub fn cancel_all(&mut self) {
        self.units.cancel_all();
    }
}
