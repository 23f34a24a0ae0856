//! Bringing a block on chip, checked.
//!
//! Most of a run's time goes here, so a block is known by its cache and its tag, which fit in
//! registers, and becomes a `Meta` again only for a caption.

use super::caches::Key;
use super::captions::Subject;
use super::explain::TreeWork;
use super::{Guard, Meta, Metadata, STORED_ROOT};
use crate::cache::{Entry, Slot};
use crate::crypto::HashUse;
use crate::integrity::{TREE_SUBJECT, word};
use crate::kernel::{Failure, Kernel, Time};
use crate::memory::parts::{CONTROLLER, ROOT};
use crate::memory::{Layout, Line, Port, Region, ZERO_LINE};
use crate::protocol::{DataKind, EventKind, Violation};

/// A trusted block in its cache. It stays in its slot until another of its cache's is opened.
#[derive(Clone, Copy)]
pub struct Opened {
    pub slot: Slot,
    pub arrived: Time,
    pub verified: Time,
    pub missed: bool,
}

/// By `Meta::kind`.
const DATA: [DataKind; 3] = [DataKind::Counter, DataKind::Mac, DataKind::Tree];

/// A block that has been read but not yet checked.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub key: Key,
    /// Its position in its parent.
    pub position: usize,
    pub arrived: Time,
}

/// Where a check ends.
#[derive(Clone, Copy)]
pub(super) enum Anchor {
    /// At a node in its cache.
    Cached(Slot),
    /// At the root or what is kept for a detached block: its value, and when the chip knew it.
    Register(u64, Time),
}

impl Metadata {
    pub(super) fn subject<'a>(&self, layout: &'a Layout, meta: Meta) -> Subject<'a> {
        Subject { layout, block: self.map.block(meta), meta }
    }

    pub(super) fn tree_work<'a>(&'a self, layout: &'a Layout) -> TreeWork<'a> {
        TreeWork { sealer: &self.sealer, layout }
    }

    #[inline(never)]
    pub(super) fn subject_of<'a>(&self, port: &'a Port, (kind, tag): Key) -> Subject<'a> {
        self.subject(&port.device.layout, self.map.numbered(kind, tag))
    }

    /// Finds or fetches a block, which may still be on its way for an earlier request. If a check fails, nothing is cached.
    #[inline(always)]
    pub fn open(
        &mut self,
        k: &mut Kernel,
        port: &mut Port,
        at: Time,
        meta: Meta,
    ) -> Result<Opened, Failure> {
        match self.look_up(k, port, at, (meta.kind(), self.map.number(meta)), false) {
            Some(slot) => {
                let [arrived, verified] = self.caches.arrival(meta.kind(), slot).map(|t| t.max(at));
                port.metadata_arrived = port.metadata_arrived.max(arrived);
                Ok(Opened { slot, arrived, verified, missed: false })
            }
            None => self.fetch(k, port, at, meta),
        }
    }

    #[inline(always)]
    fn look_up(
        &mut self,
        k: &mut Kernel,
        port: &mut Port,
        at: Time,
        key: Key,
        for_check: bool,
    ) -> Option<Slot> {
        let tag = self.caches.tag(key);
        let found = self.caches.of_mut(key.0).lookup(k, tag);
        if found.is_none()
            && !self.evicted.is_empty()
            && let Some(slot) = self.recall(k, port, at, key)
        {
            return Some(slot);
        }
        match found {
            Some(slot) => k.emit(EventKind::Hit, || {
                self.subject_of(port, key).hit(self.caches.of(key.0), slot, for_check).time(at)
            }),
            None => k.emit(EventKind::Miss, || {
                self.subject_of(port, key).miss(self.caches.of(key.0), for_check).time(at)
            }),
        }
        found
    }

    /// Takes a block back into its cache, if it is evicted but has not yet left the chip.
    #[inline(never)]
    fn recall(&mut self, k: &mut Kernel, port: &mut Port, at: Time, key: Key) -> Option<Slot> {
        let is_sought = |meta: Meta| (meta.kind(), self.map.number(meta)) == key;
        let waiting = self.evicted.iter().position(|evicted| is_sought(evicted.0))?;
        let (_, bytes) = self.evicted.remove(waiting);
        let slot = self.install(k, port, at, key, &bytes, true);
        *self.caches.arrival(key.0, slot) = [at; 2];
        self.shadow(k, port, at, key, slot);
        k.emit(EventKind::Fill, || {
            self.subject_of(port, key).recalled(self.caches.of(key.0), slot)
        });
        Some(slot)
    }

    #[inline(never)]
    fn fetch(
        &mut self,
        k: &mut Kernel,
        port: &mut Port,
        at: Time,
        meta: Meta,
    ) -> Result<Opened, Failure> {
        self.chain.clear();
        self.chain_lines.clear();
        let anchor = self.read_chain(k, port, at, meta);
        let arrived = self.chain[0].arrived;
        let mut verified = match anchor {
            Some(anchor) if self.map.has_counter_tree() => self.check_seals(k, port, anchor)?,
            Some(anchor) => self.check_chain(k, port, anchor)?,
            None => arrived,
        };
        if let Some(Anchor::Cached(slot)) = anchor {
            let [came, checked] = *self.caches.arrival(Meta::NODE, slot);
            (port.metadata_arrived, verified) =
                (port.metadata_arrived.max(came), verified.max(checked));
        }
        // From the top down, so that the block asked for is the last in and cannot be displaced.
        let lines = std::mem::take(&mut self.chain_lines);
        let (mut rest, mut slot, checked) = (&lines[..], 0, anchor.is_some());
        while let Some(Link { key, arrived, .. }) = self.chain.pop() {
            let block;
            (rest, block) = rest.split_at(rest.len() - self.map.lines(key.0) as usize);
            slot = self.install(k, port, verified, key, block.as_flattened(), false);
            *self.caches.arrival(key.0, slot) = [arrived, verified];
            port.metadata_arrived = port.metadata_arrived.max(arrived);
            k.emit(EventKind::Fill, || {
                self.subject_of(port, key)
                    .filled(self.caches.of(key.0), slot, checked)
                    .time(verified)
            });
        }
        self.chain_lines = lines;
        Ok(Opened { slot, arrived, verified, missed: true })
    }

    /// Reads a block and the nodes above it, as far as the first that is on chip. Their addresses
    /// are known at once, so the reads overlap.
    #[inline(always)]
    fn read_chain(
        &mut self,
        k: &mut Kernel,
        port: &mut Port,
        at: Time,
        meta: Meta,
    ) -> Option<Anchor> {
        let (mut key, mut guard) = ((meta.kind(), self.map.number(meta)), self.map.guard(meta));
        loop {
            let (first, data) = (self.map.first_line(key.0, key.1), DATA[key.0]);
            let mut arrived = at;
            for line in 0..self.map.lines(key.0) {
                let into = (first.plus(line), self.chain_lines.push_mut(ZERO_LINE));
                let time = port.device.read_into(k, at, into, data, CONTROLLER);
                arrived = arrived.max(time);
            }
            if !self.detached.is_empty()
                && let Some(&hash) = self.detached.get(&key)
            {
                self.chain.push(Link { key, position: 0, arrived });
                return Some(Anchor::Register(hash, at));
            }
            let Guard::Node(parent, position) = guard else {
                self.chain.push(Link { key, position: 0, arrived });
                let root = matches!(guard, Guard::Root)
                    .then(|| self.read_root(k, port, at, self.map.keyed(key)));
                return root.map(|(root, known)| Anchor::Register(root, known));
            };
            self.chain.push(Link { key, position, arrived });
            let parent = Meta::Node(parent);
            key = (Meta::NODE, self.map.number(parent));
            if let Some(slot) = self.look_up(k, port, at, key, true) {
                return Some(Anchor::Cached(slot));
            }
            guard = self.map.guard(parent);
        }
    }

    pub(super) fn read_root(
        &self,
        k: &mut Kernel,
        port: &mut Port,
        at: Time,
        top: Meta,
    ) -> (u64, Time) {
        let which = self.map.root_of(top);
        if let Some(roots) = &self.root {
            return (roots[which], at);
        }
        let (bytes, arrived) = port.device.read(k, at, STORED_ROOT, DataKind::Tree, CONTROLLER);
        (word(&bytes, which), arrived)
    }

    /// The block whose fetch has just failed its check, as it came, and when.
    pub fn unverified(&self) -> Option<(&Line, Time)> {
        self.chain_lines.first().zip(self.chain.first().map(|link| link.arrived))
    }

    /// Fetches the counter blocks after one that has missed, unless they are on chip.
    #[inline(always)]
    pub fn prefetch_after(&mut self, k: &mut Kernel, port: &mut Port, at: Time, missed: Meta) {
        if self.prefetch > 0 {
            self.fetch_following(k, port, at, missed);
        }
    }

    #[cold]
    fn fetch_following(&mut self, k: &mut Kernel, port: &mut Port, at: Time, missed: Meta) {
        let (first, awaited) = (self.map.number(missed) + 1, port.metadata_arrived);
        for next in (first..(first + self.prefetch).min(port.device.layout.lines(Region::COUNTER)))
            .map(Meta::Counter)
        {
            if self.caches.find(self.map.key(next)).is_none()
                && self.evicted.iter().all(|evicted| evicted.0 != next)
            {
                self.counts.edit(k).prefetched += 1;
                k.emit(EventKind::Request, || self.subject(&port.device.layout, next).prefetched());
                // A failed check has raised its alarm, and nobody waits for the block.
                _ = self.fetch(k, port, at, next);
            }
        }
        port.metadata_arrived = awaited;
    }

    /// Compares each fetched block with its parent, from the bottom up.
    #[inline(always)]
    fn check_chain(
        &self,
        k: &mut Kernel,
        port: &mut Port,
        anchor: Anchor,
    ) -> Result<Time, Failure> {
        let (mut above, mut done): (&[Line], _) = (&self.chain_lines, Time::ZERO);
        for (number, &Link { key, position, arrived }) in self.chain.iter().enumerate() {
            let block;
            (block, above) = above.split_at(self.map.lines(key.0) as usize);
            let (expected, trusted) = match self.chain.get(number + 1) {
                Some(parent) => {
                    done = done.max(parent.arrived);
                    (word(above.as_flattened(), position), None)
                }
                None => match anchor {
                    Anchor::Cached(slot) => {
                        (word(self.caches.of(Meta::NODE).bytes(slot), position), Some(Some(slot)))
                    }
                    Anchor::Register(hash, known) => {
                        done = done.max(known);
                        (hash, Some(None))
                    }
                },
            };
            let computed = self.sealer.hash(key.0, key.1, block.as_flattened());
            let hash = port.units.hash(k, arrived, HashUse::TreeCheck);
            done = done.max(hash.end);
            k.check(Violation::Tree, computed == expected, || {
                let subject = self.subject_of(port, key);
                if self.detached.contains_key(&key) {
                    return subject.checked_detached(computed, expected).busy(hash).time(done);
                }
                let parent = self.map.path(subject.meta).next();
                let parent = parent.map(|(node, _)| self.subject(subject.layout, Meta::Node(node)));
                let place = |slot| self.caches.of(Meta::NODE).place(slot);
                let (work, cached) = (self.tree_work(subject.layout), trusted.flatten());
                let holder = cached
                    .map_or(above.as_flattened(), |slot| self.caches.of(Meta::NODE).bytes(slot));
                let entry = work.entry(subject.meta, holder, cached.map(place));
                let entry = entry.unwrap_or_else(|| work.root(subject.meta, expected, None));
                let operations = work.check(subject.meta, block.as_flattened(), computed, entry);
                let trusted =
                    trusted.and_then(|slot| slot.map(place).or(self.root.as_ref().map(|_| ROOT)));
                let draft = subject.checked(parent, trusted.as_ref(), computed, expected);
                draft.computes(TREE_SUBJECT, operations).busy(hash).time(done)
            })
            .map_err(Failure::at(done))?;
        }
        Ok(done)
    }

    /// Puts a trusted block into its cache.
    #[inline(always)]
    fn install(
        &mut self,
        k: &mut Kernel,
        port: &mut Port,
        at: Time,
        key: Key,
        bytes: &[u8],
        dirty: bool,
    ) -> Slot {
        let (slot, tag) = (self.caches.victim(&self.map, key), self.caches.tag(key));
        self.evict(k, port, at, key.0, slot, "to make room");
        self.caches.of_mut(key.0).fill(k, slot, Entry { tag, dirty }, bytes);
        slot
    }
}
