//! A tree of counters. Each counter block and node ends in a MAC of its own, made under the counter
//! that its parent keeps for it. No level's MAC waits for another's, as a hash does for the one below.

use super::fetch::{Anchor, Link};
use super::sealer::OWN_MAC;
use super::{Advance, Guard, Meta, Metadata};
use crate::cache::Slot;
use crate::crypto::HashUse;
use crate::integrity::{Node, TREE_SUBJECT, set_word, word};
use crate::kernel::{Failure, Kernel, Time};
use crate::memory::design::{Change, Counter};
use crate::memory::parts::{CONTROLLER, HASH};
use crate::memory::{Line, Port, to_line};
use crate::protocol::{EventKind, Place, Violation};
use std::ops::Range;

/// Marks the counters that the chip keeps for detached blocks, so that no node ever had the same.
const DETACHED: u64 = 1 << 63;

/// Where a block's counter is, for an explanation.
pub(super) enum Above<'a> {
    /// A node's bytes, and its slot if it is on chip.
    Node(&'a [u8], Option<Place>),
    Root,
    Detached,
}

type Sealed = (Time, Option<(Meta, Slot)>);

impl Metadata {
    /// The counter at a position of a node that lies just above `level`.
    #[inline(always)]
    fn counter_in(&self, level: u8, node: &[u8], position: usize) -> Counter {
        let format = self.map.format_of(Meta::Node(Node { level: level + 1, index: 0 }));
        format.map_or(Counter::default(), |format| format.get(node, position))
    }

    /// Checks each fetched block's MAC under the counter that came, or was, above it.
    #[inline(never)]
    pub(super) fn check_seals(
        &self,
        k: &mut Kernel,
        port: &mut Port,
        anchor: Anchor,
    ) -> Result<Time, Failure> {
        let (lowest, mut done) = (self.map.keyed(self.chain[0].key).level(), Time::ZERO);
        for (number, &Link { key, position, arrived }) in self.chain.iter().enumerate() {
            let (block, level) = (&self.chain_lines[number], lowest + number as u8);
            let (holder, cached, known) = match (self.chain.get(number + 1), anchor) {
                (Some(parent), _) => (Ok(&self.chain_lines[number + 1][..]), None, parent.arrived),
                (None, Anchor::Cached(slot)) => {
                    (Ok(self.caches.of(Meta::NODE).bytes(slot)), Some(slot), arrived)
                }
                (None, Anchor::Register(value, known)) => (Err(value), None, known),
            };
            let counter =
                holder.map_or_else(Counter::whole, |node| self.counter_in(level, node, position));
            let (computed, expected) =
                (self.sealer.block_mac(key, counter, block), word(block, OWN_MAC));
            let hash = port.units.hash(k, arrived.max(known), HashUse::TreeCheck);
            done = done.max(hash.end);
            k.check(Violation::Tree, computed == expected, || {
                let above = match holder {
                    Ok(node) => {
                        Above::Node(node, cached.map(|slot| self.caches.of(Meta::NODE).place(slot)))
                    }
                    Err(value) if value & DETACHED != 0 => Above::Detached,
                    Err(_) => Above::Root,
                };
                let (subject, work) =
                    (self.subject_of(port, key), self.tree_work(&port.device.layout));
                let above = work.counter_above(subject.meta, counter, above);
                let draft = subject.seal_checked(&above, computed, expected);
                draft
                    .computes(TREE_SUBJECT, work.seal_check(subject.meta, block, above, computed))
                    .busy(hash)
                    .time(done)
            })
            .map_err(Failure::at(done))?;
        }
        Ok(done)
    }

    /// Advances a block's counter in its parent, and gives the block its MAC under it.
    fn seal(
        &mut self,
        k: &mut Kernel,
        port: &mut Port,
        at: Time,
        meta: Meta,
        bytes: &mut Line,
    ) -> Sealed {
        let key = self.map.key(meta);
        let (counter, known, parent) = match self.map.guard(meta) {
            Guard::Node(node, position) => match self.open(k, port, at, Meta::Node(node)) {
                Ok(opened) => {
                    if !self.detached.is_empty() {
                        self.detached.remove(&key);
                    }
                    let advance = self.advance(k, Meta::Node(node), opened.slot, position);
                    if let Change::Overflowed(moved) = advance.change.clone() {
                        self.reseal_children(
                            k,
                            port,
                            opened.verified,
                            (node, opened.slot),
                            &advance,
                            moved,
                        );
                    }
                    (advance.after, opened.verified, Some((Meta::Node(node), opened.slot)))
                }
                Err(failure) => {
                    self.detachments += 1;
                    self.detached.insert(key, DETACHED | self.detachments);
                    (Counter::whole(DETACHED | self.detachments), failure.at, None)
                }
            },
            Guard::Root | Guard::None => {
                let (root, known) = self.read_root(k, port, at, meta);
                let root = root.wrapping_add(1) & !DETACHED;
                self.write_root(k, port, known, meta, root);
                (Counter::whole(root), known, None)
            }
        };
        let mac = self.sealer.block_mac(key, counter, bytes);
        set_word(bytes, OWN_MAC, mac);
        let span = port.units.hash(k, known, HashUse::TreeUpdate);
        k.emit(EventKind::Hash, || {
            let above = match parent {
                Some((node, slot)) => {
                    Above::Node(self.bytes(node, slot), Some(self.cache(node).place(slot)))
                }
                None if counter.major & DETACHED != 0 => Above::Detached,
                None => Above::Root,
            };
            let work = self.tree_work(&port.device.layout);
            let above = work.counter_above(meta, counter, above);
            let draft = self.subject_of(port, key).sealed(&above, mac);
            draft.computes(TREE_SUBJECT, work.seal(meta, bytes, above)).busy(span)
        });
        (span.end, parent)
    }

    /// A lazy update: the block leaves the chip with its new MAC.
    #[inline(never)]
    pub(super) fn seal_evicted(
        &mut self,
        k: &mut Kernel,
        port: &mut Port,
        at: Time,
        meta: Meta,
        mut bytes: Line,
    ) -> Time {
        let (sealed, parent) = self.seal(k, port, at, meta, &mut bytes);
        let shadowed =
            parent.map_or(at, |(node, slot)| self.shadow(k, port, at, self.map.key(node), slot));
        self.write_out(k, port, sealed, meta, &bytes, HASH).max(shadowed)
    }

    /// An eager update: the block keeps its new MAC in its cache.
    #[inline(never)]
    pub(super) fn seal_in_cache(
        &mut self,
        k: &mut Kernel,
        port: &mut Port,
        at: Time,
        (meta, slot): (Meta, Slot),
        persists: bool,
    ) -> Sealed {
        let mut bytes = to_line(self.bytes(meta, slot));
        // Opening the parent may evict it, and it must not leave with its old MAC.
        self.caches.of_mut(meta.kind()).mark_clean(k, slot);
        let (sealed, parent) = self.seal(k, port, at, meta, &mut bytes);
        let Some(slot) = self.caches.find(self.map.key(meta)) else {
            return (self.write_out(k, port, sealed, meta, &bytes, HASH), parent);
        };
        self.overwrite(k, meta, slot, 0, &bytes);
        (if persists { self.write_through(k, port, sealed, meta, slot) } else { sealed }, parent)
    }

    /// After an overflow in a node, gives its other children MACs under their new counters.
    #[cold]
    fn reseal_children(
        &mut self,
        k: &mut Kernel,
        port: &mut Port,
        at: Time,
        (node, slot): (Node, Slot),
        advance: &Advance,
        moved: Range<usize>,
    ) {
        let (new, requests) =
            (to_line(self.bytes(Meta::Node(node), slot)), port.device.traffic.total());
        let children: Vec<_> =
            self.map.children(node).enumerate().filter(|(at, _)| moved.contains(at)).collect();
        k.emit(EventKind::Overflow, || {
            let (subject, work) = (
                self.subject(&port.device.layout, Meta::Node(node)),
                self.tree_work(&port.device.layout),
            );
            let draft =
                subject.overflowed(self.cache(subject.meta).place(slot), advance, children.len());
            draft.computes(subject.to_string(), Vec::new()).racks(work.overflow(
                node,
                advance.position,
                [&advance.old, &new],
            ))
        });
        for (position, child) in children {
            let key = self.map.key(child);
            // A block that is on its way out, or detached, does not depend on this counter.
            if position == advance.position
                || self.evicted.iter().any(|evicted| evicted.0 == child)
                || self.detached.contains_key(&key)
            {
                continue;
            }
            let [old, new] =
                [&advance.old, &new].map(|bytes| self.counter_in(child.level(), bytes, position));
            let cached = self.caches.find(key);
            let (mut bytes, arrived) = match cached {
                Some(slot) => (to_line(self.bytes(child, slot)), at),
                None => port.device.read(
                    k,
                    at,
                    self.map.block(child),
                    child.region().info().data,
                    CONTROLLER,
                ),
            };
            if cached.is_none() {
                let (computed, expected) =
                    (self.sealer.block_mac(key, old, &bytes), word(&bytes, OWN_MAC));
                let hash = port.units.hash(k, arrived, HashUse::TreeCheck);
                let checked = k.check(Violation::Tree, computed == expected, || {
                    let work = self.tree_work(&port.device.layout);
                    let above =
                        work.counter_above(child, old, Above::Node(&advance.old, Some(CONTROLLER)));
                    let draft = self.subject_of(port, key).seal_checked(&above, computed, expected);
                    draft
                        .computes(TREE_SUBJECT, work.seal_check(child, &bytes, above, computed))
                        .busy(hash)
                });
                // It keeps its MAC, which goes on failing.
                if checked.is_err() {
                    continue;
                }
            }
            let mac = self.sealer.block_mac(key, new, &bytes);
            set_word(&mut bytes, OWN_MAC, mac);
            let sealed = port.units.hash(k, arrived, HashUse::TreeUpdate).end;
            let Some(slot) = cached else {
                self.write_out(k, port, sealed, child, &bytes, HASH);
                continue;
            };
            let is_clean = self.cache(child).entry(slot).is_some_and(|entry| !entry.dirty);
            self.overwrite(k, child, slot, 0, &bytes);
            if is_clean {
                self.write_through(k, port, sealed, child, slot);
            }
        }
        self.counts.edit(k).overflow_requests += port.device.traffic.total() - requests;
    }
}
