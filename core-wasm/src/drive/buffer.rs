//! The non-volatile write buffer. It holds sectors, grouped by page, and gives them up oldest first.

use super::sectors::{Kept, Paging, Piece, SECTOR_BYTES, Sector};
use super::settings::{BUFFER_FLUSH_ABOVE, BUFFER_READ, BUFFER_SIZE, BUFFER_WRITE};
use super::tournament::Tournament;
use crate::kernel::{Divisor, Journal, Kernel, Moment, Resource, Span, Time, Tracked};
use crate::scenario::Settings;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;
use std::rc::Rc;

#[derive(Clone)]
pub(super) struct Entry {
    pub piece: Piece,
    pub kept: Vec<Kept>,
    /// When its last sector was in.
    pub ready: Time,
    /// Its turn in the order of arrival.
    age: u64,
}

/// The pages bound for one part of the medium, which takes one at a time.
#[derive(Clone, Default)]
struct Lane {
    /// Age and page.
    queue: VecDeque<(u64, u64)>,
    /// It keeps its room until the medium has it.
    leaving: Option<(Entry, Time)>,
}

/// One sector in the buffer.
#[derive(Clone)]
pub struct Held {
    pub lba: u64,
    pub bytes: Option<Rc<Sector>>,
    pub leaving: bool,
}

/// The buffer at one step.
#[derive(Clone)]
pub struct Picture {
    pub waiting: u64,
    pub leaving: u64,
    /// Oldest first, if the buffer is small enough to draw.
    pub sectors: Vec<Held>,
}

#[derive(Clone)]
pub struct WriteBuffer {
    /// In sectors, as are the other counts.
    pub capacity: u64,
    pub flush_above: u64,
    waiting: u64,
    leaving: u64,
    entries: FxHashMap<u64, Entry>,
    lanes: Vec<Lane>,
    lane_count: Divisor,
    /// The age of each idle lane's oldest page, and the time at which each busy lane is done.
    idle: Tournament,
    busy: Tournament,
    arrivals: u64,
    paging: Paging,
    port: Resource,
    pub(super) port_time: Tracked<Time>,
    read_time: Time,
    write_time: Time,
    journal: Journal<(), Picture>,
}

impl WriteBuffer {
    pub const MOST_DRAWN: u64 = 16;

    pub(super) fn new(settings: &Settings, paging: Paging, lanes: u64) -> Self {
        let capacity = settings.whole(&BUFFER_SIZE) / SECTOR_BYTES;
        Self {
            capacity,
            flush_above: (capacity as f64 * settings.quantity(&BUFFER_FLUSH_ABOVE)) as u64,
            waiting: 0,
            leaving: 0,
            entries: FxHashMap::default(),
            lanes: vec![Lane::default(); lanes as usize],
            lane_count: Divisor::new(lanes),
            idle: Tournament::new(lanes as usize),
            busy: Tournament::new(lanes as usize),
            arrivals: 0,
            paging,
            port: Resource::new("Buffer"),
            port_time: Tracked::default(),
            read_time: settings.time(&BUFFER_READ),
            write_time: settings.time(&BUFFER_WRITE),
            journal: Journal::default(),
        }
    }

    pub fn occupied(&self) -> u64 {
        self.waiting + self.leaving
    }

    pub(super) fn book_read(&mut self, k: &mut Kernel, at: Time, sectors: u64) -> Span {
        *self.port_time.edit(k) += self.read_time * sectors;
        self.port.book(k, at, self.read_time * sectors)
    }

    pub(super) fn book_write(&mut self, k: &mut Kernel, at: Time, sectors: u64) -> Span {
        *self.port_time.edit(k) += self.write_time * sectors;
        self.port.book(k, at, self.write_time * sectors)
    }

    fn lane_of(&self, page: u64) -> usize {
        self.lane_count.remainder(page) as usize
    }

    /// Call when a lane has become idle, or an idle one has a new oldest page.
    #[inline]
    fn offer(&mut self, lane: usize) {
        self.idle.set(lane, self.lanes[lane].queue.front().map(|oldest| oldest.0));
    }

    /// The entries of a page, newest first.
    fn copies(&self, page: u64) -> impl Iterator<Item = &Entry> {
        let leaving = self.lanes[self.lane_of(page)].leaving.as_ref().map(|leaving| &leaving.0);
        self.entries.get(&page).into_iter().chain(leaving.filter(|entry| entry.piece.page == page))
    }

    /// The sectors of a piece that are here.
    pub(super) fn hits(&self, piece: Piece) -> Piece {
        piece.only(self.copies(piece.page).fold(0, |mask, entry| mask | entry.piece.mask))
    }

    /// The sectors of a piece that a write would replace in place.
    pub(super) fn overwrites(&self, piece: Piece) -> Piece {
        piece.only(self.entries.get(&piece.page).map_or(0, |entry| entry.piece.mask))
    }

    /// The newest copy of a sector, if it is here: its bytes, if it has any.
    pub(super) fn get(&self, lba: u64) -> Option<Option<&Kept>> {
        let entry =
            self.copies(self.paging.single(lba).page).find(|entry| entry.piece.holds(lba))?;
        Some(entry.kept.iter().find(|kept| kept.lba == lba))
    }

    /// Changes the bytes of every copy of a sector.
    pub(super) fn patch(&mut self, k: &Kernel, new: &Kept) {
        self.note(k);
        let (page, lba) = (self.paging.single(new.lba).page, new.lba);
        let lane = self.lane_of(page);
        let leaving = self.lanes[lane].leaving.as_mut().map(|leaving| &mut leaving.0);
        let copies = self.entries.get_mut(&page).into_iter().chain(leaving);
        for entry in copies.filter(|entry| entry.piece.holds(lba)) {
            entry.kept.retain(|kept| kept.lba != lba);
            entry.kept.push(new.clone());
        }
    }

    /// The caller has made room.
    pub(super) fn put(&mut self, k: &Kernel, piece: Piece, kept: Vec<Kept>, ready: Time) {
        self.note(k);
        let lane = self.lane_of(piece.page);
        let entry = self.entries.entry(piece.page).or_insert_with(|| {
            self.arrivals += 1;
            self.lanes[lane].queue.push_back((self.arrivals, piece.page));
            Entry { piece: piece.only(0), kept: Vec::new(), ready, age: self.arrivals }
        });
        self.waiting += piece.only(!entry.piece.mask).count();
        entry.piece.mask |= piece.mask;
        entry.ready = entry.ready.max(ready);
        if !(entry.kept.is_empty() && kept.is_empty()) {
            entry.kept.retain(|old| !piece.holds(old.lba));
            entry.kept.extend(kept);
        }
        if self.lanes[lane].queue.len() == 1 && self.lanes[lane].leaving.is_none() {
            self.offer(lane);
        }
    }

    /// The idle lane with the oldest page, if more than `keep` sectors wait.
    #[inline]
    pub(super) fn next_to_leave(&self, keep: u64) -> Option<usize> {
        self.idle.least().filter(|_| self.waiting > keep).map(|(_, lane)| lane)
    }

    /// Starts a lane's oldest page on its way, and gives a copy. `set_departure` must follow.
    pub(super) fn begin_leaving(&mut self, k: &Kernel, lane: usize) -> Option<Entry> {
        self.note(k);
        let entry = self.entries.remove(&self.lanes[lane].queue.pop_front()?.1)?;
        self.waiting -= entry.piece.count();
        self.leaving += entry.piece.count();
        self.lanes[lane].leaving = Some((entry.clone(), Time::NEVER));
        self.idle.set(lane, None);
        Some(entry)
    }

    pub(super) fn set_departure(&mut self, lane: usize, done: Time) {
        if let Some(leaving) = &mut self.lanes[lane].leaving {
            leaving.1 = done;
            self.busy.set(lane, Some(done.0));
        }
    }

    /// When the next page has left, and its lane.
    #[inline]
    pub(super) fn next_departure(&self) -> Option<(Time, usize)> {
        self.busy.least().map(|(done, lane)| (Time(done), lane))
    }

    /// Wipes the page that has left a lane.
    pub(super) fn release(&mut self, k: &Kernel, lane: usize) -> Option<Piece> {
        self.note(k);
        let piece = self.lanes[lane].leaving.take()?.0.piece;
        self.leaving -= piece.count();
        self.busy.set(lane, None);
        self.offer(lane);
        Some(piece)
    }

    /// When the background flush next has something to do, from `earliest` on.
    #[inline]
    pub(super) fn next_work(&self, earliest: Time) -> Option<Time> {
        let launch = self.next_to_leave(self.flush_above).map(|_| earliest);
        launch.into_iter().chain(self.next_departure().map(|departure| departure.0)).min()
    }

    /// A page that had not left by now waits again, under any newer sectors of its own.
    pub(super) fn lose_power(&mut self, k: &Kernel) {
        self.note(k);
        self.port.cancel_all();
        self.leaving = 0;
        for lane in &mut self.lanes {
            let Some((mut old, _)) = lane.leaving.take().filter(|left| left.1 > k.now) else {
                continue;
            };
            let page = old.piece.page;
            if let Some(newer) = self.entries.remove(&page) {
                lane.queue.retain(|queued| queued.1 != page);
                self.waiting -= newer.piece.count();
                old.kept.retain(|kept| !newer.piece.holds(kept.lba));
                old.kept.extend(newer.kept);
                old.piece.mask |= newer.piece.mask;
            }
            self.waiting += old.piece.count();
            lane.queue.push_front((old.age, page));
            self.entries.insert(page, old);
        }
        self.entries.values_mut().for_each(|entry| entry.ready = Time::ZERO);
        self.busy = Tournament::new(self.lanes.len());
        (0..self.lanes.len()).for_each(|lane| self.offer(lane));
    }

    /// Every sector here, oldest first.
    pub fn held(&self) -> Vec<Held> {
        let leaving = self.lanes.iter().filter_map(|lane| Some((&lane.leaving.as_ref()?.0, true)));
        let mut entries: Vec<_> =
            leaving.chain(self.entries.values().map(|e| (e, false))).collect();
        entries.sort_by_cached_key(|(entry, _)| entry.age);
        let sectors = entries.into_iter().flat_map(|(entry, leaving)| {
            entry.piece.lbas().map(move |lba| {
                let kept = entry.kept.iter().find(|kept| kept.lba == lba);
                Held { lba, bytes: kept.map(|kept| kept.bytes.clone()), leaving }
            })
        });
        sectors.collect()
    }

    #[cold]
    fn picture(&self) -> Picture {
        let sectors = if self.capacity <= Self::MOST_DRAWN { self.held() } else { Vec::new() };
        Picture { waiting: self.waiting, leaving: self.leaving, sectors }
    }

    #[inline]
    fn note(&mut self, k: &Kernel) {
        if k.recorder.is_journalling() {
            let picture = self.picture();
            self.journal.note(k, (), || picture);
        }
    }

    pub fn at(&self, moment: Moment) -> Picture {
        self.journal.before(moment, ()).cloned().unwrap_or_else(|| self.picture())
    }
}
