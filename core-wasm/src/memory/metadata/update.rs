//! Carrying a change up the tree and out to memory.

use super::{Guard, Meta, Metadata, STORED_ROOT};
use crate::cache::Slot;
use crate::crypto::HashUse;
use crate::integrity::{HASH_BYTES, TREE_SUBJECT};
use crate::kernel::{Kernel, Time};
use crate::memory::design::{Change, Counter};
use crate::memory::parts::{CONTROLLER, HASH};
use crate::memory::{LINE_BYTES, Line, Port, to_line};
use crate::protocol::{EventKind, Place};

/// One counter of a block has gone up by one.
pub struct Advance {
    pub position: usize,
    pub before: Counter,
    pub after: Counter,
    pub change: Change,
    /// The block as it was. After an overflow, the others still depend on its counters.
    pub old: Line,
}

/// A block's hash, and the bytes for its explanation.
type Hashed = (u64, Option<Box<[u8]>>);

impl Metadata {
    #[inline(always)]
    pub fn hash(&self, meta: Meta, bytes: &[u8]) -> u64 {
        self.sealer.hash(meta.kind(), self.map.number(meta), bytes)
    }

    /// Adds one to a counter in an open counter block or node. `commit_advance` must follow.
    #[inline(always)]
    pub fn advance(&mut self, k: &Kernel, block: Meta, slot: Slot, position: usize) -> Advance {
        let (format, old) = (
            self.map.format_of(block).unwrap_or(self.map.format),
            to_line(self.bytes(block, slot)),
        );
        let mut new = old;
        let change = format.advance(&mut new, position);
        self.overwrite(k, block, slot, 0, &new);
        match change {
            Change::None => {}
            Change::Repacked => self.counts.edit(k).repacks += 1,
            Change::Overflowed(_) => {
                self.counts.edit(k).overflows[usize::from(block.level() > 0)] += 1
            }
        }
        Advance {
            position,
            before: format.get(&old, position),
            after: format.get(&new, position),
            change,
            old,
        }
    }

    /// Follows a change to an open block: an eager tree updates every node above it and the root,
    /// and what must persist is queued for memory.
    #[inline(always)]
    pub fn commit(
        &mut self,
        k: &mut Kernel,
        port: &mut Port,
        at: Time,
        meta: Meta,
        slot: Slot,
    ) -> Time {
        self.carry(k, port, at, (meta, slot), self.persister.takes(meta, None))
    }

    /// `commit`, for a change that recovery could guess.
    #[inline(always)]
    pub fn commit_advance(
        &mut self,
        k: &mut Kernel,
        port: &mut Port,
        at: Time,
        (meta, slot): (Meta, Slot),
        advance: &Advance,
    ) -> Time {
        self.carry(k, port, at, (meta, slot), self.persister.takes(meta, Some(advance)))
    }

    #[inline(always)]
    fn carry(
        &mut self,
        k: &mut Kernel,
        port: &mut Port,
        at: Time,
        (meta, slot): (Meta, Slot),
        persists: bool,
    ) -> Time {
        if self.lazy && !persists {
            return self.shadow(k, port, at, self.map.key(meta), slot);
        }
        self.climb(k, port, at, (meta, slot), persists)
    }

    fn climb(
        &mut self,
        k: &mut Kernel,
        port: &mut Port,
        at: Time,
        (mut meta, mut slot): (Meta, Slot),
        mut persists: bool,
    ) -> Time {
        let (mut changed, mut done) = (at, at);
        loop {
            let (time, parent) = if self.map.has_counter_tree() && meta.kind() != Meta::MAC {
                self.seal_in_cache(k, port, at, (meta, slot), persists)
            } else {
                done = done.max(match persists {
                    true => self.write_through(k, port, changed, meta, slot),
                    false => self.shadow(k, port, changed, self.map.key(meta), slot),
                });
                let hashed = self.hashed(k, meta, self.bytes(meta, slot));
                self.hash_into_parent(k, port, at, changed, meta, hashed)
            };
            (changed, done) = (time, done.max(time));
            let Some(parent) = parent else { return done };
            (meta, slot) = parent;
            persists = self.persister.takes(meta, None);
        }
    }

    /// Queues a cached block for memory, which leaves it clean.
    pub(super) fn write_through(
        &mut self,
        k: &mut Kernel,
        port: &mut Port,
        at: Time,
        meta: Meta,
        slot: Slot,
    ) -> Time {
        self.caches.of_mut(meta.kind()).mark_clean(k, slot);
        self.write_out(k, port, at, meta, self.bytes(meta, slot), self.cache(meta).place(slot))
    }

    /// Gives the value that it replaces, if that is on chip.
    pub(super) fn write_root(
        &mut self,
        k: &mut Kernel,
        port: &mut Port,
        at: Time,
        top: Meta,
        value: u64,
    ) -> Option<u64> {
        let which = self.map.root_of(top);
        if self.root.is_none() {
            port.device.write_word(k, at, (STORED_ROOT, which), value, HASH);
        }
        self.root.as_mut().map(|roots| std::mem::replace(&mut roots.edit(k)[which], value))
    }

    /// Opening its parent may evict a block, so its bytes are copied if someone is about to listen.
    #[inline(always)]
    fn hashed(&self, k: &Kernel, meta: Meta, bytes: &[u8]) -> Hashed {
        (self.hash(meta, bytes), k.recorder.may_be_heard().then(|| bytes.into()))
    }

    /// Records a block's new hash one level up. The parent can be fetched from `at`, but hashing
    /// waits until the block `changed`. Gives the time, and the node that changed in turn.
    fn hash_into_parent(
        &mut self,
        k: &mut Kernel,
        port: &mut Port,
        at: Time,
        changed: Time,
        meta: Meta,
        (hash, bytes): Hashed,
    ) -> (Time, Option<(Meta, Slot)>) {
        match self.map.guard(meta) {
            Guard::None => (changed, None),
            Guard::Root => {
                let span = port.units.hash(k, changed, HashUse::TreeUpdate);
                let was = self.write_root(k, port, span.end, meta, hash);
                k.emit(EventKind::Hash, || {
                    let (layout, work) = (&port.device.layout, self.tree_work(&port.device.layout));
                    let draft =
                        self.subject(layout, meta).hashed_into_root(hash, was.is_some()).busy(span);
                    let root = work.root(meta, hash, was);
                    let operations = bytes.map(|bytes| work.update(meta, &bytes, CONTROLLER, root));
                    draft.computes(TREE_SUBJECT, operations.unwrap_or_default())
                });
                (span.end, None)
            }
            Guard::Node(parent, position) => {
                let (parent, key) = (Meta::Node(parent), (meta.kind(), self.map.number(meta)));
                let opened = match self.open(k, port, at, parent) {
                    Ok(opened) => opened,
                    Err(failure) => {
                        self.detached.insert(key, hash);
                        k.emit(EventKind::Update, || {
                            self.subject(&port.device.layout, meta).detached(hash)
                        });
                        return (failure.at.max(changed), None);
                    }
                };
                if !self.detached.is_empty() {
                    self.detached.remove(&key);
                }
                let span = port.units.hash(k, changed, HashUse::TreeUpdate);
                self.overwrite(k, parent, opened.slot, position * HASH_BYTES, &hash.to_le_bytes());
                k.emit(EventKind::Hash, || {
                    let (layout, slot) =
                        (&port.device.layout, self.cache(parent).place(opened.slot));
                    let work = self.tree_work(layout);
                    let entry =
                        work.entry(meta, self.bytes(parent, opened.slot), Some(slot.clone()));
                    let operations = bytes
                        .zip(entry)
                        .map(|(bytes, entry)| work.update(meta, &bytes, CONTROLLER, entry));
                    self.subject(layout, meta)
                        .hashed_into(self.subject(layout, parent), slot, hash, self.lazy)
                        .computes(TREE_SUBJECT, operations.unwrap_or_default())
                        .busy(span)
                });
                (span.end.max(opened.verified), Some((parent, opened.slot)))
            }
        }
    }

    pub(super) fn write_out(
        &self,
        k: &mut Kernel,
        port: &mut Port,
        at: Time,
        meta: Meta,
        bytes: &[u8],
        from: Place,
    ) -> Time {
        let (first, data) = (self.map.block(meta), meta.region().info().data);
        let lines = bytes.chunks(LINE_BYTES as usize).zip(0..);
        lines.fold(at, |at, (line, n)| {
            port.device.write(k, at, first.plus(n), &to_line(line), data, from.clone())
        })
    }

    /// Empties a slot. Gives the time at which its block, if it had to be written, was queued.
    #[inline(always)]
    pub(super) fn evict(
        &mut self,
        k: &mut Kernel,
        port: &mut Port,
        at: Time,
        kind: usize,
        slot: Slot,
        why: &str,
    ) -> Time {
        let Some(entry) = self.caches.of(kind).entry(slot) else { return at };
        self.caches.of_mut(kind).remove(k, slot);
        k.emit(EventKind::Evict, || {
            let subject = self.subject_of(port, self.caches.key(kind, entry.tag));
            subject.evicted(self.caches.of(kind), slot, entry.dirty, why)
        });
        if !entry.dirty {
            return at;
        }
        self.write_back(k, port, at, self.map.keyed(self.caches.key(kind, entry.tag)), slot)
    }

    /// Sends on its way the dirty block that has just left a slot.
    #[inline(never)]
    fn write_back(
        &mut self,
        k: &mut Kernel,
        port: &mut Port,
        at: Time,
        meta: Meta,
        slot: Slot,
    ) -> Time {
        self.caches.of_mut(meta.kind()).stats.edit(k).writebacks += 1;
        if self.lazy && self.map.guard(meta) != Guard::None {
            self.evicted.push((meta, self.bytes(meta, slot).to_vec()));
            return self.unshadow(k, port, at, meta.kind(), slot);
        }
        self.write_out(k, port, at, meta, self.bytes(meta, slot), CONTROLLER)
    }

    /// Ends every operation: records each lazily evicted block in its parent and writes it out.
    /// Each round moves a dirty block one level up, so the cascade ends.
    #[inline(always)]
    pub fn settle(&mut self, k: &mut Kernel, port: &mut Port, at: Time) -> Time {
        if self.evicted.is_empty() { at } else { self.settle_evicted(k, port, at) }
    }

    #[inline(never)]
    fn settle_evicted(&mut self, k: &mut Kernel, port: &mut Port, at: Time) -> Time {
        let (mut done, awaited) = (at, port.metadata_arrived);
        while !self.evicted.is_empty() {
            let (meta, bytes) = self.evicted.remove(0);
            if self.map.has_counter_tree() {
                done = done.max(self.seal_evicted(k, port, at, meta, to_line(&bytes)));
                continue;
            }
            let hashed = self.hashed(k, meta, &bytes);
            let queued = self.write_out(k, port, at, meta, &bytes, CONTROLLER);
            done = done.max(queued).max(self.hash_into_parent(k, port, at, at, meta, hashed).0);
        }
        port.metadata_arrived = awaited;
        done
    }
}
