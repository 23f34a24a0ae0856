//! What the driver, the gate and the drive's controller share: memory, the link and the clock.

use super::settings::SHOW_MEMORY;
use super::{Command, Completion, HostMap, Link, SECTOR_BYTES, Step};
use crate::drive::Drive;
use crate::kernel::text::counted;
use crate::kernel::{Kernel, Time, Tracked};
use crate::memory::{Hierarchy, LINE_BYTES, LineAddr, Region, to_line};
use crate::protocol::DataKind;
use crate::scenario::Settings;
use std::collections::BTreeMap;
use std::ops::Range;

/// The ring entries that are written and not yet read, by entry number. Only the screen reads it.
#[derive(Clone, Default)]
pub struct RingEntries {
    pub submissions: BTreeMap<u64, Command>,
    pub completions: BTreeMap<u64, Completion>,
    /// The command that the drive fetched last. It stays in its entry, behind the head.
    pub fetched: Option<(u64, Command)>,
    /// The head and the tail of the submission ring in use, then of the completion ring.
    pub ends: [[u64; 2]; 2],
}

#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub commands: u64,
    pub resets: u64,
}

/// The summed times of a slot's commands.
#[derive(Clone, Copy, Default)]
pub struct Spent {
    /// From doorbell to interrupt.
    pub in_flight: Time,
    pub drive: Time,
    /// Completions waiting in the gate.
    pub held: Time,
}

#[derive(Clone)]
pub struct Fabric {
    pub map: HostMap,
    pub link: Link,
    /// What the sectors are when they cross the link.
    pub on_link: DataKind,
    pub ring_entries: Tracked<RingEntries>,
    pub counts: Tracked<Counts>,
    /// By slot, for the job that has it.
    pub spent: Vec<Spent>,
    /// The steps that the latest unit asks for.
    pub due: Vec<(Time, Step)>,
    /// For each slot, the KeyID that page tables and IOMMU alike give to its buffer.
    key_ids: Vec<u16>,
    fold: bool,
    /// Memory requests folded into the next event.
    folded: u64,
}

impl Fabric {
    pub fn new(settings: &Settings, map: HostMap, on_link: DataKind) -> Self {
        Self {
            map,
            link: Link::new(settings),
            on_link,
            ring_entries: Tracked::default(),
            counts: Tracked::default(),
            spent: vec![Spent::default(); map.slots()],
            due: Vec::new(),
            key_ids: vec![0; map.slots()],
            fold: !settings.flag(&SHOW_MEMORY),
            folded: 0,
        }
    }

    pub fn spent_by(&mut self, queue: usize, id: u16) -> Option<&mut Spent> {
        self.spent.get_mut(self.map.slot(queue, id)?)
    }

    /// Each line that a run within one buffer or ring touches: the line with its KeyID, the bytes in it, and
    /// their place in the run.
    fn pieces(
        &self,
        run: Range<u64>,
    ) -> impl Iterator<Item = (LineAddr, Range<usize>, usize)> + use<> {
        let slot = self.map.buffer_place(run.start).index;
        let key_id = slot.map_or(0, |slot| self.key_ids[slot as usize]);
        (run.start / LINE_BYTES..run.end.div_ceil(LINE_BYTES)).map(move |line| {
            let first = line * LINE_BYTES;
            let (start, end) = (run.start.max(first), run.end.min(first + LINE_BYTES));
            (
                LineAddr(line).with_key(key_id),
                (start - first) as usize..(end - first) as usize,
                (start - run.start) as usize,
            )
        })
    }

    /// Whether memory's own events are left out of the story.
    pub fn folds(&self) -> bool {
        self.fold
    }
}

/// The memory requests that an event stands for, as the end of its sentence.
#[derive(Clone, Copy)]
pub struct Beneath(u64);

impl std::fmt::Display for Beneath {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.0 {
            0 => Ok(()),
            requests => write!(out, " ({} not shown)", counted(requests, "memory request")),
        }
    }
}

pub struct Bus<'a> {
    pub k: &'a mut Kernel,
    pub memory: &'a mut Hierarchy,
    pub drive: &'a mut Drive,
    pub fabric: &'a mut Fabric,
}

impl Bus<'_> {
    pub fn schedule(&mut self, at: Time, step: Step) {
        self.fabric.due.push((at, step));
    }

    /// Works on memory without making steps of it. An alarm is always a step.
    pub fn in_memory<T>(&mut self, work: impl FnOnce(&mut Kernel, &mut Hierarchy) -> T) -> T {
        let requests = |memory: &Hierarchy| {
            let traffic = &memory.controller.port.device.traffic;
            traffic.total_reads() + traffic.total_writes()
        };
        let before = requests(self.memory);
        let result = self.k.folding(self.fabric.fold, |k| work(k, self.memory));
        if self.fabric.fold {
            self.fabric.folded += requests(self.memory).saturating_sub(before);
        }
        result
    }

    /// What has been folded since this was last asked.
    pub fn beneath(&mut self) -> Beneath {
        Beneath(std::mem::take(&mut self.fabric.folded))
    }

    fn run(&self, address: u64, bytes: usize) -> Option<Range<u64>> {
        let memory = self.memory.controller.layout().lines(Region::DATA) * LINE_BYTES;
        Some(address..address.checked_add(bytes as u64).filter(|&end| end <= memory)?)
    }

    /// Hands a slot's buffer to a KeyID, flushing it under the old one. Gives when it is ready.
    pub fn key_buffer(&mut self, at: Time, slot: usize, key_id: u16) -> Time {
        if self.fabric.key_ids[slot] == key_id {
            return at;
        }
        let old = self.fabric.pieces(self.fabric.map.buffer_pages(slot));
        self.fabric.key_ids[slot] = key_id;
        self.in_memory(|k, memory| {
            old.fold(at, |at, piece| memory.flush(k, at, piece.0).unwrap_or(at))
        })
    }

    /// Reads below the caches. Every access gives its end, as an error if it failed.
    pub fn dma_read(&mut self, at: Time, address: u64, into: &mut [u8]) -> Result<Time, Time> {
        let mut pieces = self.fabric.pieces(self.run(address, into.len()).ok_or(at)?);
        self.in_memory(|k, memory| {
            pieces.try_fold(at, |done, (line, part, offset)| {
                let fetched = memory.snoop_read(k, at, line);
                let bytes = fetched.bytes.or(Err(fetched.ready))?;
                into[offset..][..part.len()].copy_from_slice(&bytes[part]);
                Ok(done.max(fetched.ready))
            })
        })
    }

    /// Writes below the caches. A part of a line is merged with the rest of it.
    pub fn dma_write(&mut self, at: Time, address: u64, bytes: &[u8]) -> Result<Time, Time> {
        let mut pieces = self.fabric.pieces(self.run(address, bytes.len()).ok_or(at)?);
        self.in_memory(|k, memory| {
            pieces.try_fold(at, |done, (line, part, offset)| {
                let new = &bytes[offset..][..part.len()];
                if new.len() == LINE_BYTES as usize {
                    return Ok(done.max(memory.snoop_write(k, at, line, &to_line(new))));
                }
                let fetched = memory.snoop_read(k, at, line);
                let mut merged = fetched.bytes.or(Err(fetched.ready))?;
                merged[part].copy_from_slice(new);
                Ok(done.max(memory.snoop_write(k, fetched.ready, line, &merged)))
            })
        })
    }

    /// A core loads through the caches, one line after another.
    pub fn load(&mut self, at: Time, address: u64, into: &mut [u8]) -> Result<Time, Time> {
        let mut pieces = self.fabric.pieces(address..address + into.len() as u64);
        self.in_memory(|k, memory| {
            pieces.try_fold(at, |at, (line, part, offset)| {
                let access = memory.access(k, at, line, None);
                let bytes = access.bytes.or(Err(access.ready))?;
                into[offset..][..part.len()].copy_from_slice(&bytes[part]);
                Ok(access.ready)
            })
        })
    }

    pub fn store(&mut self, at: Time, address: u64, bytes: &[u8]) -> Result<Time, Time> {
        let mut pieces = self.fabric.pieces(address..address + bytes.len() as u64);
        self.in_memory(|k, memory| {
            pieces.try_fold(at, |at, (line, part, offset)| {
                let patch = (part.start, &bytes[offset..][..part.len()]);
                let access = memory.access(k, at, line, Some(patch));
                access.bytes.map(|_| access.ready).or(Err(access.ready))
            })
        })
    }

    /// A core goes through `bytes` of a slot's buffer, whose pages lie apart. `access` takes a time,
    /// a line's address and its place among the bytes. The first miss in each 512 B fetches the rest
    /// too, as a stream prefetcher does, and as D-Shield-Hyb must in order to check its MAC.
    fn stream(
        &mut self,
        at: Time,
        (slot, first): (usize, u64),
        bytes: usize,
        mut access: impl FnMut(&mut Self, Time, u64, Range<usize>) -> Result<Time, Time>,
    ) -> Result<Time, Time> {
        let (mut done, mut first_miss) = (at, None);
        for offset in (0..bytes).step_by(LINE_BYTES as usize) {
            let address = self.fabric.map.buffer(slot, first + offset as u64);
            first_miss = first_miss.filter(|_| offset % SECTOR_BYTES > 0);
            let is_cached = self.fabric.pieces(address..address + 1).any(|(line, ..)| {
                self.memory.caches.iter().any(|cache| cache.find(line.0).is_some())
            });
            let start = if is_cached { done } else { *first_miss.get_or_insert(done) };
            done = done.max(access(self, start, address, offset..offset + LINE_BYTES as usize)?);
        }
        Ok(done)
    }

    /// `load` of whole sectors from a slot's buffer, from a byte that begins one.
    pub fn load_buffer(
        &mut self,
        at: Time,
        buffer: (usize, u64),
        into: &mut [u8],
    ) -> Result<Time, Time> {
        self.stream(at, buffer, into.len(), |bus, at, address, line| {
            bus.load(at, address, &mut into[line])
        })
    }

    pub fn store_buffer(
        &mut self,
        at: Time,
        buffer: (usize, u64),
        bytes: &[u8],
    ) -> Result<Time, Time> {
        self.stream(at, buffer, bytes.len(), |bus, at, address, line| {
            bus.store(at, address, &bytes[line])
        })
    }
}
