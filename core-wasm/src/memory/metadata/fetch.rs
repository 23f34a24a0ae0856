//! Bringing a block on chip, checked.

use super::tell::Subject;
use super::{Guard, Meta, Metadata};
use crate::cache::{Entry, Slot};
use crate::crypto::HashUse;
use crate::integrity::word;
use crate::kernel::{Kernel, Time};
use crate::memory::parts::{CONTROLLER, ROOT};
use crate::memory::{LINE_BYTES, Layout, Port};
use crate::protocol::{EventKind, Place};

/// A trusted block in its cache. It stays in its slot until another of its kind is opened.
#[derive(Clone, Copy)]
pub struct Opened {
    pub slot: Slot,
    pub arrived: Time,
    pub verified: Time,
}

/// The trusted hash at which a check ends, and where it lies.
type Anchor = (u64, Place);

impl Metadata {
    pub(super) fn subject<'a>(&self, layout: &'a Layout, meta: Meta) -> Subject<'a> {
        Subject { layout, block: self.map.block(meta), meta }
    }

    /// Finds or fetches a block. If a check fails, nothing is cached and the error is its time.
    #[inline]
    pub fn open(
        &mut self,
        k: &mut Kernel,
        port: &mut Port,
        at: Time,
        meta: Meta,
    ) -> Result<Opened, Time> {
        match self.look_up(k, port, at, meta, false) {
            Some(slot) => Ok(Opened { slot, arrived: at, verified: at }),
            None => self.fetch(k, port, at, meta),
        }
    }

    #[inline]
    fn look_up(
        &mut self,
        k: &mut Kernel,
        port: &mut Port,
        at: Time,
        meta: Meta,
        for_check: bool,
    ) -> Option<Slot> {
        let Some(slot) = self.caches[meta.kind()].lookup(k, self.map.number(meta)) else {
            if let Some(waiting) = self.evicted.iter().position(|evicted| evicted.0 == meta) {
                let (_, bytes) = self.evicted.remove(waiting);
                let slot = self.install(k, port, at, meta, &bytes, true);
                k.emit(EventKind::Fill, || {
                    self.subject(&port.device.layout, meta).recalled(self.cache(meta), slot)
                });
                return Some(slot);
            }
            k.emit(EventKind::Miss, || {
                self.subject(&port.device.layout, meta).miss(self.cache(meta), for_check).time(at)
            });
            return None;
        };
        k.emit(EventKind::Hit, || {
            self.subject(&port.device.layout, meta).hit(self.cache(meta), slot, for_check).time(at)
        });
        Some(slot)
    }

    fn fetch(
        &mut self,
        k: &mut Kernel,
        port: &mut Port,
        at: Time,
        meta: Meta,
    ) -> Result<Opened, Time> {
        self.chain.clear();
        self.chain_bytes.clear();
        let anchor = self.read_chain(k, port, at, meta);
        let arrived = self.chain[0].1;
        let verified = match anchor {
            Some(anchor) => self.check_chain(k, port, anchor)?,
            None => arrived,
        };
        // From the top down, so that the block asked for is the last in and cannot be displaced.
        let bytes = std::mem::take(&mut self.chain_bytes);
        let (mut end, mut slot) = (bytes.len(), 0);
        while let Some((meta, _)) = self.chain.pop() {
            let start = end - self.size(meta);
            slot = self.install(k, port, verified, meta, &bytes[start..end], false);
            k.emit(EventKind::Fill, || {
                let checked = self.map.guard(meta) != Guard::None;
                self.subject(&port.device.layout, meta)
                    .filled(self.cache(meta), slot, checked)
                    .time(verified)
            });
            end = start;
        }
        self.chain_bytes = bytes;
        Ok(Opened { slot, arrived, verified })
    }

    fn size(&self, meta: Meta) -> usize {
        (self.map.lines(meta) * LINE_BYTES) as usize
    }

    /// Reads a block and the nodes above it, as far as the first that is on chip. Their addresses
    /// are known at once, so the reads overlap.
    fn read_chain(
        &mut self,
        k: &mut Kernel,
        port: &mut Port,
        at: Time,
        mut meta: Meta,
    ) -> Option<Anchor> {
        loop {
            let (first, mut arrived) = (self.map.block(meta), at);
            for line in 0..self.map.lines(meta) {
                let (bytes, time) = port.device.read(
                    k,
                    at,
                    first.plus(line),
                    self.cache(meta).spec.data,
                    CONTROLLER,
                );
                self.chain_bytes.extend_from_slice(&bytes);
                arrived = arrived.max(time);
            }
            self.chain.push((meta, arrived));
            let (parent, position) = match self.map.guard(meta) {
                Guard::None => return None,
                Guard::Root => return self.root.as_ref().map(|root| (**root, ROOT)),
                Guard::Node(parent, position) => (Meta::Node(parent), position),
            };
            if let Some(slot) = self.look_up(k, port, at, parent, true) {
                return Some((
                    word(self.bytes(parent, slot), position),
                    self.cache(parent).place(slot),
                ));
            }
            meta = parent;
        }
    }

    /// Compares each fetched block with its parent, from the bottom up.
    fn check_chain(&self, k: &mut Kernel, port: &mut Port, anchor: Anchor) -> Result<Time, Time> {
        let (mut start, mut done) = (0, Time::ZERO);
        for (number, &(meta, arrived)) in self.chain.iter().enumerate() {
            let (bytes, above) = self.chain_bytes[start..].split_at(self.size(meta));
            start += bytes.len();
            let guard = self.map.guard(meta);
            let (expected, trusted) = match (self.chain.get(number + 1), guard) {
                (Some(&(_, parent_arrived)), Guard::Node(_, position)) => {
                    done = done.max(parent_arrived);
                    (word(above, position), None)
                }
                _ => (anchor.0, Some(&anchor.1)),
            };
            let computed = self.sealer.hash(meta, bytes);
            let hash = port.units.hash(k, arrived, HashUse::TreeCheck);
            done = done.max(hash.end);
            k.emit(if computed == expected { EventKind::Check } else { EventKind::Alarm }, || {
                let layout = &port.device.layout;
                let parent = self
                    .map
                    .path(meta)
                    .next()
                    .map(|(node, _)| self.subject(layout, Meta::Node(node)));
                self.subject(layout, meta)
                    .checked(parent, trusted, computed, expected)
                    .busy(hash)
                    .time(done)
            });
            if computed != expected {
                return Err(done);
            }
        }
        Ok(done)
    }

    /// Puts a trusted block into its cache.
    pub(super) fn install(
        &mut self,
        k: &mut Kernel,
        port: &mut Port,
        at: Time,
        meta: Meta,
        bytes: &[u8],
        dirty: bool,
    ) -> Slot {
        let tag = self.map.number(meta);
        let slot = self.cache(meta).victim(tag);
        self.evict(k, port, at, meta.kind(), slot, "to make room");
        self.caches[meta.kind()].fill(k, slot, Entry { tag, dirty }, bytes);
        slot
    }
}
