//! Carrying a change up the tree and out to memory.

use super::{Counter, Guard, Meta, Metadata};
use crate::cache::Slot;
use crate::crypto::HashUse;
use crate::integrity::{TREE_SUBJECT, root_operand};
use crate::kernel::{Kernel, Time};
use crate::memory::parts::{CONTROLLER, ROOT};
use crate::memory::{LINE_BYTES, Line, Port, to_line};
use crate::protocol::{EventKind, Place};

pub struct Advance {
    pub before: Counter,
    pub after: Counter,
    /// After an overflow, the counters under which the block's other lines are still encrypted.
    pub old_block: Option<Line>,
}

/// A block's hash, and the bytes for its explanation.
type Hashed = (u64, Option<Box<[u8]>>);

impl Metadata {
    #[inline(always)]
    pub fn hash(&self, meta: Meta, bytes: &[u8]) -> u64 {
        self.sealer.hash(meta.kind(), self.map.number(meta), bytes)
    }

    /// Adds one to a line's counter in its open block. `commit` must follow.
    #[inline(always)]
    pub fn advance(&mut self, k: &Kernel, block: Meta, slot: Slot, position: usize) -> Advance {
        let (format, old) = (self.map.format, to_line(self.bytes(block, slot)));
        let mut new = old;
        let overflowed = format.advance(&mut new, position);
        self.overwrite(k, block, slot, &new);
        if overflowed {
            *self.overflows.edit(k) += 1;
        }
        let (before, after) = (format.get(&old, position), format.get(&new, position));
        Advance { before, after, old_block: overflowed.then_some(old) }
    }

    /// Follows a change to an open block: an eager tree updates every node above it and the root.
    pub fn commit(
        &mut self,
        k: &mut Kernel,
        port: &mut Port,
        at: Time,
        mut meta: Meta,
        mut slot: Slot,
    ) -> Time {
        if self.lazy {
            return at;
        }
        let (mut changed, mut done) = (at, at);
        loop {
            if self.write_through {
                self.caches[meta.kind()].mark_clean(k, slot);
                let from = self.cache(meta).place(slot);
                done =
                    done.max(self.write_out(k, port, changed, meta, self.bytes(meta, slot), from));
            }
            let hashed = self.hashed(k, meta, self.bytes(meta, slot));
            let parent;
            (changed, parent) = self.hash_into_parent(k, port, at, changed, meta, hashed);
            let Some(parent) = parent else { return done.max(changed) };
            (meta, slot) = parent;
        }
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
                let was = self.root.as_mut().map(|root| std::mem::replace(root.edit(k), hash));
                k.emit(EventKind::Hash, || {
                    let (layout, root) = (&port.device.layout, root_operand(ROOT, hash, was));
                    let draft = self.subject(layout, meta).hashed_into_root(hash).busy(span);
                    let work = self.tree_work(layout);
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
                self.set_word(k, parent, opened.slot, position, hash);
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

    fn write_out(
        &self,
        k: &mut Kernel,
        port: &mut Port,
        at: Time,
        meta: Meta,
        bytes: &[u8],
        from: Place,
    ) -> Time {
        let (first, data) = (self.map.block(meta), self.cache(meta).spec.data);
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
        let Some(entry) = self.caches[kind].entry(slot) else { return at };
        self.caches[kind].remove(k, slot);
        k.emit(EventKind::Evict, || {
            let subject = self.subject(&port.device.layout, self.map.numbered(kind, entry.tag));
            subject.evicted(&self.caches[kind], slot, entry.dirty, why)
        });
        if !entry.dirty {
            return at;
        }
        self.write_back(k, port, at, self.map.numbered(kind, entry.tag), slot)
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
        self.caches[meta.kind()].stats.edit(k).writebacks += 1;
        if self.lazy && self.map.guard(meta) != Guard::None {
            self.evicted.push((meta, self.bytes(meta, slot).to_vec()));
            return at;
        }
        self.write_out(k, port, at, meta, self.bytes(meta, slot), CONTROLLER)
    }

    /// Ends every operation: hashes each lazily evicted block into its parent and writes it out.
    /// Each round moves a dirty block one level up, so the cascade ends.
    #[inline(always)]
    pub fn settle(&mut self, k: &mut Kernel, port: &mut Port, at: Time) -> Time {
        if self.evicted.is_empty() { at } else { self.settle_evicted(k, port, at) }
    }

    #[inline(never)]
    fn settle_evicted(&mut self, k: &mut Kernel, port: &mut Port, at: Time) -> Time {
        let mut done = at;
        while !self.evicted.is_empty() {
            let (meta, bytes) = self.evicted.remove(0);
            let hashed = self.hashed(k, meta, &bytes);
            let queued = self.write_out(k, port, at, meta, &bytes, CONTROLLER);
            done = done.max(queued).max(self.hash_into_parent(k, port, at, at, meta, hashed).0);
        }
        done
    }
}
