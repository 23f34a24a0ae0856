//! What lies behind the buffer.

use super::cells::{Access, Cells, Work};
use super::fixed::Fixed;
use super::flash::Flash;
use super::sectors::{Kept, Paging};
use super::settings::is_fixed;
use super::{Stats, parts};
use crate::kernel::{Kernel, Moment, Time, Tracked};
use crate::protocol::Place;
use crate::scenario::Settings;

#[derive(Clone)]
enum Model {
    Fixed(Fixed),
    Flash(Box<Flash>),
}

#[derive(Clone)]
pub struct Media {
    pub cells: Cells,
    model: Model,
    paging: Paging,
}

impl Media {
    pub(super) fn new(settings: &Settings, paging: Paging, sectors: u64) -> Self {
        let model = if is_fixed(settings) {
            Model::Fixed(Fixed::new(settings))
        } else {
            Model::Flash(Box::new(Flash::new(settings, paging, sectors)))
        };
        Self { cells: Cells::default(), model, paging }
    }

    pub fn flash(&self) -> Option<&Flash> {
        match &self.model {
            Model::Fixed(_) => None,
            Model::Flash(flash) => Some(flash),
        }
    }

    /// Page `n` is written by lane `n % lanes`.
    pub fn lanes(&self) -> u64 {
        match &self.model {
            Model::Fixed(fixed) => fixed.parallelism,
            Model::Flash(flash) => flash.geometry.packages,
        }
    }

    /// The physical sector that holds an LBA.
    pub fn locate(&self, lba: u64) -> u64 {
        let piece = self.paging.single(lba);
        let page = self.flash().map_or(piece.page, |flash| flash.locate(piece.page));
        page * self.paging.sectors() + lba - piece.first
    }

    pub fn place(&self, physical: u64) -> Place {
        match self.model {
            Model::Fixed(_) => parts::sector(physical),
            Model::Flash(_) => parts::flash_page(physical / self.paging.sectors()),
        }
    }

    pub fn get(&self, lba: u64) -> Option<&Kept> {
        if self.cells.is_empty() { None } else { self.cells.get(self.locate(lba)) }
    }

    /// Every physical sector that has been written, stale ones included, in order.
    pub fn written(&self) -> impl Iterator<Item = (u64, &Kept)> {
        let keys = self.cells.written().into_iter();
        keys.filter_map(|physical| Some((physical, self.cells.get(physical)?)))
    }

    #[inline]
    pub(super) fn read(
        &mut self,
        k: &mut Kernel,
        stats: &mut Tracked<Stats>,
        access: Access,
    ) -> Work {
        stats.edit(k).page_reads += 1;
        match &mut self.model {
            Model::Fixed(fixed) => fixed.read(k, access),
            Model::Flash(flash) => flash.read(k, access),
        }
    }

    #[inline]
    pub(super) fn write(
        &mut self,
        k: &mut Kernel,
        stats: &mut Tracked<Stats>,
        access: Access,
        kept: Vec<Kept>,
    ) -> Work {
        match &mut self.model {
            Model::Fixed(fixed) => fixed.write(k, &mut self.cells, stats, access, kept),
            Model::Flash(flash) => flash.write(k, &mut self.cells, stats, access, kept),
        }
    }

    /// The mean time for which a lane has worked.
    pub(super) fn busy(&self, moment: Moment, stats: &Stats) -> Time {
        let all = match &self.model {
            Model::Fixed(fixed) => fixed.busy(stats),
            Model::Flash(flash) => *flash.busy.at(moment),
        };
        all.share(1, self.lanes())
    }

    pub(super) fn reset_metrics(&mut self, k: &Kernel) {
        if let Model::Flash(flash) = &mut self.model {
            flash.busy.set(k, Time::ZERO);
        }
    }

    pub(super) fn cancel_all(&mut self) {
        match &mut self.model {
            Model::Fixed(fixed) => fixed.cancel_all(),
            Model::Flash(flash) => flash.cancel_all(),
        }
    }
}
