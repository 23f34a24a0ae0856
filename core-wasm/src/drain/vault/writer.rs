use super::explain::{self, VaultWork};
use super::small_tree::SmallTree;
use super::{Seal, captions, line_mac, mac_of_macs, seed};
use crate::drain::coalescer::Coalescer;
use crate::drain::home::{Home, WORDS};
use crate::drain::stages::DirtyLines;
use crate::drain::{ClientLine, Context, Stage, Staged};
use crate::kernel::Time;
use crate::memory::parts::{AES, CONTROLLER};
use crate::memory::{Block, HeldLine, Line, Region};
use crate::protocol::{DataKind, EventKind, Place, Rack};
use std::rc::Rc;

const LEAVES: &str = "leaves as one write";
const FOLDS: &str = "folds into one MAC";

#[derive(Clone, Copy, PartialEq)]
pub enum Contents {
    /// Whatever metadata is still dirty, the memory's and the client's.
    Metadata,
    /// Dirty data lines, then that. Recovery goes backwards, so it meets the metadata first.
    Everything,
}

#[derive(Clone)]
struct Leaving {
    home: Home,
    bytes: Line,
    from: Place,
}

#[derive(Clone)]
pub struct Writer {
    seal: Seal,
    contents: Contents,
    /// The data lines and the metadata, once they are counted.
    sources: Option<(Option<DirtyLines>, Rc<[Leaving]>)>,
    position: u64,
    addresses: Coalescer,
    macs: Coalescer,
    group: Vec<u64>,
    tree: SmallTree,
}

fn dirty_metadata(context: &Context<'_, '_>) -> Rc<[Leaving]> {
    let own = context.ports.memory.controller.dirty_metadata();
    let own = own.map(|HeldLine { block, bytes, slot }| Leaving {
        home: Home::Metadata(block),
        bytes,
        from: slot,
    });
    let clients = context.ports.client.iter().flat_map(|client| client.dirty_lines());
    own.chain(clients.map(|ClientLine { tag, bytes, from }| Leaving {
        home: Home::Client(tag),
        bytes,
        from,
    }))
    .collect()
}

impl Writer {
    pub fn new(seal: Seal, contents: Contents) -> Self {
        Self {
            seal,
            contents,
            sources: None,
            position: 0,
            addresses: Coalescer::new(Block::new(Region::VAULT_ADDRESS, 0)),
            macs: Coalescer::new(Block::new(Region::VAULT_MAC, 0)),
            group: Vec::new(),
            tree: SmallTree::default(),
        }
    }

    /// The count goes on chip before any line is written, so a vault cut short cannot pass.
    fn count(&mut self, context: &mut Context<'_, '_>) {
        let data = (self.contents == Contents::Everything).then(|| DirtyLines::new(context));
        let metadata = dirty_metadata(context);
        let lines = (data.as_ref().map_or(0, DirtyLines::total) + metadata.len()) as u64;
        self.sources = Some((data, metadata));
        let registers = context.persistent.vault.edit(context.k);
        registers.lines = lines;
        registers.drain_counter += lines;
        let counter = registers.drain_counter;
        if lines > 0 {
            context
                .k
                .emit(EventKind::Update, || captions::counted_lines(self.seal, lines, counter));
        }
    }

    fn take_next(&mut self, context: &mut Context<'_, '_>) -> Option<Leaving> {
        let (data, metadata) = self.sources.as_mut()?;
        let (k, memory) = (&*context.k, &mut *context.ports.memory);
        if let Some(line) = data.as_mut().and_then(Iterator::next) {
            let cached = memory.take(k, line)?;
            let from = memory.caches[cached.level].place(cached.slot);
            return Some(Leaving {
                home: Home::Data { line, level: cached.level },
                bytes: cached.bytes,
                from,
            });
        }
        let left = (context.persistent.vault.lines - self.position) as usize;
        let leaving = metadata.get(metadata.len() - left)?.clone();
        if let Home::Metadata(block) = leaving.home {
            memory.controller.forget_metadata(k, block, &leaving.from)?;
        }
        Some(leaving)
    }

    fn store(
        &mut self,
        context: &mut Context<'_, '_>,
        Leaving { home, mut bytes, from }: Leaving,
    ) -> Time {
        let (position, seed) = (self.position, seed(context, self.position));
        self.position += 1;
        let is_last = self.position == context.persistent.vault.lines;
        context.moved().count(home);
        let layout = context.ports.memory.controller.layout();
        context
            .k
            .emit(EventKind::Evict, || captions::leaves(layout, self.seal, home, from, position));

        let (mut ready, mut data, mut from) = (context.k.now, home.data(), CONTROLLER);
        if self.seal.is_per_line() {
            context.persistent.cipher.encrypt(context.k, seed, &mut bytes);
            let (k, port) = context.port();
            let pad = port.units.aes(k, ready);
            let work = VaultWork { persistent: context.persistent, position };
            context.k.emit(EventKind::Cipher, || captions::encrypted(&work, &bytes).busy(pad));
            (ready, data, from) = (pad.end, DataKind::Ciphertext, AES);
        }
        let (mac, hashed) = line_mac(context, ready, position, &bytes, home.word());
        context.k.emit(EventKind::Hash, || {
            let (memory, work) =
                (&context.ports.memory, VaultWork { persistent: context.persistent, position });
            let named =
                |word| explain::address(word, memory.controller.layout(), memory.caches.len());
            let addresses = self.addresses.waiting().chain([home.word()]).map(|word| named(word).1);
            captions::sealed(position, mac)
                .busy(hashed)
                .computes(work.subject(), work.mac(&bytes, named(home.word()), mac))
                .racks(self.trays(position, addresses.collect(), mac, is_last))
        });
        let (k, port) = context.port();
        let queued =
            port.device.write(k, ready, Block::new(Region::VAULT, position), &bytes, data, from);
        let listed = self.addresses.push(context, ready, home.word(), is_last);
        let sealed = self.keep_mac(context, hashed.end, mac, is_last);
        queued.max(listed.max(sealed).unwrap_or(queued))
    }

    /// The registers, once they have taken a line's address and `mac`.
    fn trays(&self, position: u64, addresses: Vec<String>, mac: u64, is_last: bool) -> Vec<Rack> {
        let name = format!("Address tray, for VA{}", position / WORDS);
        let mut trays = vec![explain::tray(&name, DataKind::Control, addresses, is_last, LEAVES)];
        let with_own = |macs: Vec<u64>| macs.into_iter().chain([mac]);
        match self.seal {
            Seal::Macs => trays.push(explain::mac_tray(
                "MAC tray",
                with_own(self.macs.waiting().collect()),
                is_last,
                LEAVES,
            )),
            Seal::MacsOfMacs => trays.push(explain::mac_tray(
                "MAC tray",
                with_own(self.group.clone()),
                is_last,
                FOLDS,
            )),
            Seal::Tree => {}
        }
        trays
    }

    /// Gives a time if the drain has to wait for it.
    fn keep_mac(
        &mut self,
        context: &mut Context<'_, '_>,
        at: Time,
        mac: u64,
        is_last: bool,
    ) -> Option<Time> {
        match self.seal {
            Seal::Macs => self.macs.push(context, at, mac, is_last),
            Seal::MacsOfMacs => {
                self.group.push(mac);
                if !is_last && self.group.len() < WORDS as usize {
                    return None;
                }
                let (mac, span) = mac_of_macs(context, at, &self.group);
                context.k.emit(EventKind::Hash, || {
                    let macs =
                        explain::mac_tray("MAC tray", self.group.iter().copied(), is_last, FOLDS);
                    let stored = self.macs.waiting().chain([mac]);
                    let stored = explain::mac_tray("Second tray", stored, is_last, LEAVES);
                    captions::folded(self.group.len(), mac, "the one MAC that is stored for them")
                        .busy(span)
                        .computes(
                            "the vault's MACs",
                            explain::mac_of_macs(context.persistent, &self.group, mac),
                        )
                        .racks([macs, stored])
                });
                self.group.clear();
                self.macs.push(context, span.end, mac, is_last)
            }
            Seal::Tree => {
                let (done, root) = self.tree.push(context, at, mac, is_last);
                let root = root?;
                context.persistent.vault.edit(context.k).root = root;
                context.k.emit(EventKind::Update, || captions::root_kept(root).time(done));
                Some(done)
            }
        }
    }
}

impl Stage for Writer {
    fn step(&mut self, context: &mut Context<'_, '_>) -> Staged {
        if self.sources.is_none() {
            self.count(context);
            return Staged::At(context.k.now);
        }
        match self.take_next(context) {
            Some(leaving) => Staged::At(self.store(context, leaving)),
            None => Staged::Done(context.k.now),
        }
    }
}
