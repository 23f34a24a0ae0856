//! Flash: packages of planes of blocks of pages, written as a log and cleaned greedily.
//!
//! Logical pages are striped over the planes, and stay in their plane. Physical pages and blocks
//! are numbered plane by plane.

mod captions;
mod geometry;
mod plane;
pub mod settings;
mod start;

pub use geometry::Geometry;
pub use plane::Page;

use super::Stats;
use super::cells::{Access, Cells, Work};
use super::sectors::{Kept, Paging};
use crate::kernel::{Journal, Kernel, Moment, Resource, Span, Time, Tracked};
use crate::protocol::{DataKind, EventKind};
use crate::scenario::Settings;
use plane::Plane;
use settings::{AGED, ERASE, PROGRAM, READ, TRANSFER};
use start::Start;
use std::rc::Rc;

/// A timeline has a row for each of the first packages, and one for the others.
const LANES: [&str; 5] = ["Flash 0", "Flash 1", "Flash 2", "Flash 3", "Flash 4+"];

#[derive(Clone)]
pub struct Flash {
    pub geometry: Geometry,
    paging: Paging,
    planes: Vec<Plane>,
    packages: Vec<Resource>,
    /// Summed over the packages.
    pub(super) busy: Tracked<Time>,
    read_time: Time,
    program_time: Time,
    erase_time: Time,
    transfer_time: Time,
    pages: Journal<u64, Page>,
    erased_pages: Journal<u64, u64>,
}

impl Flash {
    pub(super) fn new(settings: &Settings, paging: Paging, sectors: u64) -> Self {
        let geometry = Geometry::new(settings, sectors.div_ceil(paging.sectors()));
        let start = Rc::new(Start::new(&geometry, settings.flag(&AGED)));
        let lane = |package: usize| LANES[package.min(LANES.len() - 1)];
        Self {
            geometry,
            paging,
            planes: vec![Plane::new(&geometry, start); geometry.planes as usize],
            packages: (0..geometry.packages as usize).map(lane).map(Resource::new).collect(),
            busy: Tracked::default(),
            read_time: settings.time(&READ),
            program_time: settings.time(&PROGRAM),
            erase_time: settings.time(&ERASE),
            transfer_time: settings.time(&TRANSFER),
            pages: Journal::default(),
            erased_pages: Journal::default(),
        }
    }

    /// The physical page that holds a logical one.
    #[inline]
    pub fn locate(&self, page: u64) -> u64 {
        let (plane, within) = (page % self.geometry.planes, page / self.geometry.planes);
        plane * self.geometry.plane_pages() + self.planes[plane as usize].locate(within)
    }

    fn page(&self, physical: u64) -> Page {
        let plane = physical / self.geometry.plane_pages();
        let logical = |within: u64| within * self.geometry.planes + plane;
        match self.planes[plane as usize].page(physical % self.geometry.plane_pages()) {
            Page::Erased => Page::Erased,
            Page::Valid(within) => Page::Valid(logical(within)),
            Page::Stale(within) => Page::Stale(within.map(logical)),
        }
    }

    pub fn page_at(&self, moment: Moment, physical: u64) -> Page {
        self.pages.before(moment, physical).copied().unwrap_or_else(|| self.page(physical))
    }

    /// Whether a page lies in a block that has been opened since boot.
    pub fn is_rewritten(&self, physical: u64) -> bool {
        let pages = self.geometry.plane_pages();
        self.planes[(physical / pages) as usize].is_rewritten(physical % pages)
    }

    pub fn erased_pages_at(&self, moment: Moment, plane: u64) -> u64 {
        let before = self.erased_pages.before(moment, plane).copied();
        before.unwrap_or_else(|| self.planes[plane as usize].erased_pages())
    }

    /// Call before changing these pages of a plane.
    #[inline]
    fn note(&mut self, k: &Kernel, plane: u64, pages: impl IntoIterator<Item = u64>) {
        if k.recorder.is_journalling() {
            self.erased_pages.note(k, plane, || self.planes[plane as usize].erased_pages());
            for physical in pages {
                let old = self.page(physical);
                self.pages.note(k, physical, || old);
            }
        }
    }

    #[inline]
    fn book(&mut self, k: &mut Kernel, page_or_plane: u64, at: Time, duration: Time) -> Span {
        *self.busy.edit(k) += duration;
        self.packages[self.geometry.package_of(page_or_plane) as usize].book(k, at, duration)
    }

    fn time_to_read(&self, sectors: u64) -> Time {
        self.read_time + Time((self.transfer_time * sectors).0 / self.paging.sectors())
    }

    #[inline]
    pub(super) fn read(&mut self, k: &mut Kernel, access: Access) -> Work {
        let busy = self.time_to_read(access.piece.count());
        let span = self.book(k, access.piece.page, access.at, busy);
        k.emit(EventKind::Transfer, || captions::read(self, access, span));
        Work { end: span.end, busy }
    }

    pub(super) fn write(
        &mut self,
        k: &mut Kernel,
        cells: &mut Cells,
        stats: &mut Tracked<Stats>,
        access: Access,
        mut kept: Vec<Kept>,
    ) -> Work {
        let piece = access.piece;
        let plane = piece.page % self.geometry.planes;
        let mut at = access.at;
        if self.planes[plane as usize].open_if_full()
            && self.planes[plane as usize].free_blocks() < self.geometry.least_free
        {
            at = self.clean(k, cells, stats, at, plane, access.data);
        }
        let old = self.locate(piece.page);
        let mut busy = self.transfer_time + self.program_time;
        let rest = self.paging.whole(piece.page).only(!piece.mask);
        if rest.mask != 0 {
            kept.extend(self.contents(cells, old).filter(|kept| rest.holds(kept.lba)));
            let span = self.book(k, plane, at, self.time_to_read(rest.count()));
            stats.edit(k).merges += 1;
            k.emit(EventKind::Transfer, || captions::merged(self, &access, rest, old, span));
            at = span.end;
            busy += span.end - span.start;
        }
        let new = self.append(k, cells, stats, piece.page, old, kept);
        let span = self.book(k, plane, at, self.transfer_time + self.program_time);
        k.emit(EventKind::Transfer, || captions::programmed(self, &access, old, new, span));
        Work { end: span.end, busy }
    }

    fn contents(&self, cells: &Cells, physical: u64) -> impl Iterator<Item = Kept> {
        let sectors = self.paging.whole(physical).only(if cells.is_empty() { 0 } else { u64::MAX });
        sectors.lbas().filter_map(|sector| cells.get(sector).cloned())
    }

    /// Programs a logical page at the head of its plane's log. The old copy keeps its bytes.
    #[inline]
    fn append(
        &mut self,
        k: &Kernel,
        cells: &mut Cells,
        stats: &mut Tracked<Stats>,
        page: u64,
        old: u64,
        kept: Vec<Kept>,
    ) -> u64 {
        let (plane, within) = (page % self.geometry.planes, page / self.geometry.planes);
        let base = plane * self.geometry.plane_pages();
        let new = base + self.planes[plane as usize].next_page();
        self.note(k, plane, [old, new]);
        self.planes[plane as usize].append(within, old - base);
        let sectors = self.paging.sectors();
        for kept in kept {
            cells.set(k, new * sectors + kept.lba % sectors, Some(kept));
        }
        let stats = stats.edit(k);
        stats.page_writes += 1;
        stats.media_sectors += sectors;
        new
    }

    /// Frees one block, by copying its valid pages within the plane to the block just opened.
    fn clean(
        &mut self,
        k: &mut Kernel,
        cells: &mut Cells,
        stats: &mut Tracked<Stats>,
        mut at: Time,
        plane: u64,
        data: DataKind,
    ) -> Time {
        let Some((victim, valid)) = self.planes[plane as usize].victim() else { return at };
        let block = plane * self.geometry.blocks + victim;
        let pages = block * self.geometry.block_pages..(block + 1) * self.geometry.block_pages;
        k.emit(EventKind::Evict, || captions::victim(self, block, valid).time(at));
        for old in pages.clone() {
            let Page::Valid(page) = self.page(old) else { continue };
            let kept = self.contents(cells, old).collect();
            let new = self.append(k, cells, stats, page, old, kept);
            let span = self.book(k, plane, at, self.read_time + self.program_time);
            stats.edit(k).moved_pages += 1;
            k.emit(EventKind::Transfer, || captions::moved(self, page, old, new, data, span));
            at = span.end;
        }
        self.note(k, plane, pages.clone());
        self.planes[plane as usize].erase(victim);
        if !cells.is_empty() {
            let sectors = self.paging.sectors();
            (pages.start * sectors..pages.end * sectors)
                .for_each(|sector| cells.set(k, sector, None));
        }
        let span = self.book(k, plane, at, self.erase_time);
        stats.edit(k).erases += 1;
        k.emit(EventKind::Update, || captions::erased(self, block, span));
        span.end
    }

    pub(super) fn cancel_all(&mut self) {
        self.packages.iter_mut().for_each(Resource::cancel_all);
    }

    /// "page 1 of block 3".
    pub fn describe(&self, physical: u64) -> String {
        let pages = self.geometry.block_pages;
        format!("page {} of block {}", physical % pages, physical / pages)
    }
}
