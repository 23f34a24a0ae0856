//! Saving lines at their own addresses without AES, with a list that says which they are.

use super::coalescer::Coalescer;
use super::home::{Home, WORDS};
use super::stages::DirtyLines;
use super::{Context, REGISTERS, Stage, Staged, XOR, captions, slot_pads};
use crate::integrity::word;
use crate::kernel::{SparseMap, Time};
use crate::memory::parts::CONTROLLER;
use crate::memory::{Block, Hierarchy, LINE_BYTES, LineAddr, Region};
use crate::protocol::{DataKind, EventKind};

/// What the chip keeps about such lines through a power cut.
#[derive(Clone, Copy, Default, Hash)]
pub struct Registers {
    /// How many entries the list has.
    pub listed: u64,
    /// Counts completed recoveries, so that each boot has its own slot pads.
    pub epoch: u64,
}

/// The list lies after the vault's own addresses, at the end of their region.
fn list_start(memory: &Hierarchy) -> Block {
    let blocks = (memory.slots() as u64).div_ceil(WORDS);
    Block::new(
        Region::VAULT_ADDRESS,
        memory.controller.layout().lines(Region::VAULT_ADDRESS) - blocks,
    )
}

/// The lines that the list in memory names, as anyone who reads it can tell.
pub fn listed_lines(memory: &Hierarchy, registers: &Registers) -> impl Iterator<Item = LineAddr> {
    let (first, device) = (list_start(memory), &memory.controller.port.device);
    (0..registers.listed).filter_map(move |entry| {
        let address = word(&device.store.get(first.plus(entry / WORDS)), (entry % WORDS) as usize);
        match Home::from_word(address, &device.layout, memory.caches.len())? {
            Home::Data { line, .. } => Some(line),
            Home::Metadata(_) | Home::Client(_) => None,
        }
    })
}

#[derive(Clone, Copy, PartialEq)]
pub enum Cover {
    /// Plaintext. The list has an entry for each saved line.
    None,
    /// XORed with its slot's pad. The list is the address buffer, with an entry for each slot.
    SlotPad,
}

impl Cover {
    fn data(self) -> DataKind {
        if self == Self::None { DataKind::Plaintext } else { DataKind::Ciphertext }
    }
}

#[derive(Clone)]
pub struct Save {
    cover: Cover,
    lines: DirtyLines,
    list: SparseMap<u64>,
    entries: u64,
    listed: u64,
    coalescer: Coalescer,
}

impl Save {
    pub fn new(context: &Context<'_, '_>, cover: Cover) -> Self {
        let lines = DirtyLines::new(context);
        let entries =
            if cover == Cover::None { lines.total() } else { context.ports.memory.slots() } as u64;
        Self {
            cover,
            lines,
            list: SparseMap::default(),
            entries,
            listed: 0,
            coalescer: Coalescer::new(list_start(context.ports.memory)),
        }
    }

    fn save(&mut self, context: &mut Context<'_, '_>, line: LineAddr) -> Time {
        let now = context.k.now;
        let Some(mut cached) = context.ports.memory.take(context.k, line) else { return now };
        context.moved().data_lines += 1;
        let memory = &context.ports.memory;
        let (slot, before) =
            (memory.caches[cached.level].place(cached.slot), &memory.caches[..cached.level]);
        let (entry, from) = match self.cover {
            Cover::None => {
                context.k.emit(EventKind::Evict, || captions::leaves_in_the_clear(line, slot));
                (self.list.len() as u64, CONTROLLER)
            }
            Cover::SlotPad => {
                let number =
                    (before.iter().map(|cache| cache.slots()).sum::<usize>() + cached.slot) as u64;
                let seed = slot_pads::seed(context.persistent, number);
                context.persistent.cipher.encrypt(context.k, seed, &mut cached.bytes);
                context.moved().xored_bytes += LINE_BYTES;
                context.k.emit(EventKind::Evict, || {
                    let (persistent, is_spent) =
                        (&*context.persistent, |n| self.list.get(n).is_some());
                    let xor = slot_pads::explain(persistent, (number, line), &cached.bytes, true);
                    let pads = slot_pads::rack(persistent, number, self.entries, is_spent);
                    captions::meets_slot_pad(line, slot, number)
                        .computes(format!("line {line}"), xor)
                        .racks([pads])
                });
                (number, XOR)
            }
        };
        self.list.insert(entry, Home::Data { line, level: cached.level }.word());
        let (k, port) = context.port();
        port.device.write(k, now, line.block(), &cached.bytes, self.cover.data(), from)
    }
}

impl Stage for Save {
    fn step(&mut self, context: &mut Context<'_, '_>) -> Staged {
        if let Some(line) = self.lines.next() {
            return Staged::At(self.save(context, line));
        }
        let now = context.k.now;
        // Counted only once it is safely queued, so that a flat battery leaves no stale entry in use.
        context.persistent.in_place.edit(context.k).listed = self.listed;
        while self.listed < self.entries {
            let entry = self.list.get(self.listed).copied().unwrap_or(0);
            self.listed += 1;
            if let Some(queued) =
                self.coalescer.push(context, now, entry, self.listed == self.entries)
            {
                return Staged::At(queued);
            }
        }
        Staged::Done(now)
    }
}

/// Reads the listed lines back into their caches, an address block at a time.
#[derive(Clone)]
pub struct Restore {
    cover: Cover,
    blocks_read: u64,
}

impl Restore {
    pub fn new(cover: Cover) -> Self {
        Self { cover, blocks_read: 0 }
    }

    fn restore(
        &self,
        context: &mut Context<'_, '_>,
        at: Time,
        entry: u64,
        line: LineAddr,
        level: usize,
    ) -> Time {
        let seed = slot_pads::seed(context.persistent, entry);
        let (k, port) = context.port();
        let (mut bytes, mut ready) =
            port.device.read(k, at, line.block(), self.cover.data(), CONTROLLER);
        if self.cover == Cover::SlotPad {
            let pad = port.units.aes(k, at);
            ready = ready.max(pad.end);
            context.persistent.cipher.apply(seed, &mut bytes);
            context.k.emit(EventKind::Cipher, || {
                let operations =
                    slot_pads::explain(context.persistent, (entry, line), &bytes, false);
                captions::slot_pad_remade(line, entry, seed.major)
                    .busy(pad)
                    .computes(format!("line {line}"), operations)
            });
        }
        Home::Data { line, level }.restore(context, ready, &bytes)
    }
}

impl Stage for Restore {
    fn step(&mut self, context: &mut Context<'_, '_>) -> Staged {
        let (first, entries) = (self.blocks_read * WORDS, context.persistent.in_place.listed);
        if first >= entries {
            return Staged::Done(context.k.now);
        }
        let block = list_start(context.ports.memory).plus(self.blocks_read);
        self.blocks_read += 1;
        let (k, port) = context.port();
        let (list, arrived) = port.device.read(k, k.now, block, DataKind::Control, REGISTERS);
        let mut done = arrived;
        for entry in first..entries.min(first + WORDS) {
            let memory = &context.ports.memory;
            let home = Home::from_word(
                word(&list, (entry - first) as usize),
                memory.controller.layout(),
                memory.caches.len(),
            );
            if let Some(Home::Data { line, level }) = home {
                done = done.max(self.restore(context, arrived, entry, line.with_key(0), level));
            }
        }
        Staged::At(done)
    }
}
