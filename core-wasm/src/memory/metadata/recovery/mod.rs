//! Mending the metadata after a power cut, from the bytes that survived.
//!
//! Hardware would read every block that might be out of date. One that was never written is still
//! as at boot, so only the others are worked on, and the rest are counted. Nothing else runs
//! meanwhile, so time is that of a stream of requests and hashes.

mod captions;
mod plan;

use super::persistence::named;
use super::sealer::OWN_MAC;
use super::{Meta, Metadata, STORED_ROOT};
use crate::cache::Entry;
use crate::crypto::HashUse;
use crate::integrity::{Node, set_word, word};
use crate::kernel::{Failure, Kernel, Time};
use crate::memory::design::Change;
use crate::memory::{Block, LINE_BYTES, LineAddr, Port, Region, to_line};
use crate::protocol::{EventKind, Violation};
use plan::{Cost, Task};
use std::rc::Rc;

/// It changes nothing that it would not change again, so a second power cut costs only the time.
#[derive(Clone)]
pub struct Recovery {
    tasks: Rc<[Task]>,
    done: usize,
}

impl Recovery {
    pub(in crate::memory) fn plan(metadata: &Metadata, port: &Port) -> Self {
        Self { tasks: plan::tasks(metadata, &port.device).into(), done: 0 }
    }

    /// One unit. Gives the time of the next, or nothing when none is left.
    pub(in crate::memory) fn step(
        &mut self,
        k: &mut Kernel,
        metadata: &mut Metadata,
        port: &mut Port,
    ) -> Result<Option<Time>, Failure> {
        let Some(task) = self.tasks.get(self.done) else { return Ok(None) };
        self.done += 1;
        let mut cost = task.cost(metadata, &port.device.layout);
        let passed = match *task {
            Task::Guess(block) => {
                metadata.guess(k, port, block, &mut cost);
                Ok(())
            }
            Task::Rebuild(node) => {
                metadata.rebuild(k, port, node);
                Ok(())
            }
            Task::Stream(_, what) => {
                k.emit(EventKind::Update, || captions::streamed(what, &cost));
                Ok(())
            }
            Task::CheckRoot(top) => metadata.check_root(k, port, top),
            Task::Reload => metadata.reload(k, port),
        };
        let requests = port.device.stream(k, &cost.traffic);
        let hashes = port.units.stream_hashes(k, cost.macs, HashUse::DataMac)
            + port.units.stream_hashes(k, cost.hashes, HashUse::TreeUpdate);
        let done = k.now + k.together(requests, hashes);
        passed.map(|()| Some(done)).map_err(Failure::at(done))
    }
}

impl Metadata {
    fn stored(&self, port: &Port, meta: Meta) -> Vec<u8> {
        let lines = (0..self.map.lines(meta.kind())).map(|line| self.map.block(meta).plus(line));
        lines.flat_map(|line| port.device.store.get(line)).collect()
    }

    /// Osiris: a line's counter is the first, from the stored one on, under which its MAC passes.
    /// If none does, the counter stays, and the root or the line's next read tells of it.
    fn guess(&self, k: &mut Kernel, port: &mut Port, block: Meta, cost: &mut Cost) {
        let (format, stored) = (self.map.format, to_line(&self.stored(port, block)));
        let mut mended = stored;
        for (position, line) in self.map.lines_under(block).map(LineAddr).enumerate() {
            let is_written = |(macs, _): &(Meta, usize)| {
                port.device.store.image().written(self.map.block(*macs)).is_some()
            };
            let Some((macs, at)) = self.map.mac_of(line).filter(is_written) else { continue };
            let bytes = port.device.store.get(line.block());
            let expected = self.map.mac_in(&self.stored(port, macs), at);
            let (mut candidate, mut tried) = (mended, Vec::new());
            for _ in 0..self.persister.stop_loss.unwrap_or(1) {
                let counter = format.get(&candidate, position);
                tried.push((counter, self.sealer.mac(line, counter, &bytes)));
                if tried.last().is_some_and(|guess| guess.1 == expected)
                    || format.advance(&mut candidate, position) != Change::None
                {
                    break;
                }
            }
            cost.macs += tried.len() as u64 - 1;
            let is_found = tried.last().is_some_and(|guess| guess.1 == expected);
            // Told first, so that the step shows the counter that memory had.
            if tried.len() > 1 || !is_found {
                k.emit(EventKind::Update, || {
                    captions::guessed(self, &port.device.layout, (line, &bytes), &tried, expected)
                });
            }
            if is_found && candidate != mended {
                mended = candidate;
                port.device.store.put(k, self.map.block(block), &mended);
            }
        }
        cost.traffic.writes[Region::COUNTER.slot()] += u64::from(mended != stored);
    }

    fn rebuild(&self, k: &mut Kernel, port: &mut Port, node: Node) {
        let Some(tree) = &self.sealer.tree else { return };
        let (mut bytes, stale) =
            (tree.boot_block(node.level).to_vec(), self.stored(port, Meta::Node(node)));
        for (position, child) in self.map.children(node).enumerate() {
            set_word(&mut bytes, position, self.hash(child, &self.stored(port, child)));
        }
        for (line, number) in bytes.chunks(LINE_BYTES as usize).zip(0..) {
            port.device.store.put(k, self.map.block(Meta::Node(node)).plus(number), &to_line(line));
        }
        k.emit(EventKind::Hash, || {
            let changed = self
                .map
                .children(node)
                .enumerate()
                .find(|(at, _)| word(&bytes, *at) != word(&stale, *at));
            let child = changed.map(|(_, child)| (child, self.stored(port, child)));
            captions::rebuilt(self, &port.device.layout, (node, &bytes), child)
        });
    }

    fn check_root(&self, k: &mut Kernel, port: &Port, top: Meta) -> Result<(), Violation> {
        let (bytes, which) = (self.stored(port, top), self.map.root_of(top));
        let root = self
            .root
            .as_ref()
            .map_or_else(|| word(&port.device.store.get(STORED_ROOT), which), |roots| roots[which]);
        let computed = self.hash(top, &bytes);
        k.check(Violation::Tree, computed == root, || {
            captions::root_checked(self, &port.device.layout, (top, &bytes), computed, root)
        })
    }

    /// Anubis for a counter tree: once the table matches its seal, its blocks go back into their
    /// slots, dirty.
    fn reload(&mut self, k: &mut Kernel, port: &Port) -> Result<(), Violation> {
        let Some((seal, first_node)) =
            self.persister.shadow.as_ref().map(|shadow| (shadow.seal, shadow.first_node))
        else {
            return Ok(());
        };
        let (store, layout) = (&port.device.store, &port.device.layout);
        let entries = store.image().written_in(Region::SHADOW).into_iter();
        let entries = entries.map(|entry| (entry, store.get(Block::new(Region::SHADOW, entry))));
        let entries: Vec<_> = entries
            .filter_map(|(entry, bytes)| Some((entry, named(word(&bytes, OWN_MAC))?, bytes)))
            .collect();
        let computed =
            entries.iter().fold(0, |seal, (entry, _, bytes)| seal ^ self.entry_hash(*entry, bytes));
        k.check(Violation::Tree, computed == seal, || {
            captions::shadow_checked(entries.len(), computed, seal)
        })?;
        for (entry, key, bytes) in entries {
            if self.caches.find(key).is_some() {
                continue;
            }
            let (slot, tag) = (
                entry as usize - if key.0 == Meta::NODE { first_node } else { 0 },
                self.caches.tag(key),
            );
            self.caches.of_mut(key.0).fill(k, slot, Entry { tag, dirty: true }, &bytes);
            k.emit(EventKind::Fill, || {
                let from = layout.place(Block::new(Region::SHADOW, entry));
                self.subject_of(port, key).reloaded(self.caches.of(key.0), slot).from(from)
            });
        }
        Ok(())
    }
}
