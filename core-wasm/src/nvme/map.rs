//! Where the driver keeps its rings, PRP lists and buffers in protected memory.

use super::settings::{BUFFER_OFFSET, DEPTH, PAGE, QUEUES};
use super::{BUFFER, COMMAND_BYTES, COMPLETION_BYTES, COMPLETION_RING, SUBMISSION_RING};
use crate::memory::{LINE_BYTES, Layout};
use crate::protocol::Place;
use crate::scenario::Settings;
use std::ops::Range;

/// A slot is one command identifier of one queue, with its buffer and its PRP list.
#[derive(Clone, Copy)]
pub struct HostMap {
    pub queues: usize,
    pub depth: usize,
    pub page: u64,
    /// The bytes that one buffer holds.
    pub capacity: u64,
    offset: u64,
    buffer_pages: u64,
    list_bytes: u64,
    submissions: u64,
    completions: u64,
    lists: u64,
    buffers: u64,
}

impl HostMap {
    /// Leaves room in the list for an offset and for a header sector.
    pub fn longest_transfer(page: u64) -> u64 {
        page * (page / 8 - 1)
    }

    pub fn reserve(settings: &Settings, capacity: u64, layout: &mut Layout) -> Self {
        let (page, offset) = (settings.whole(&PAGE), settings.whole(&BUFFER_OFFSET));
        let (queues, depth) = (settings.whole(&QUEUES), settings.whole(&DEPTH));
        let buffer_pages = (offset + capacity).div_ceil(page);
        let list_bytes = match buffer_pages {
            ..=2 => 0,
            pages => ((pages - 1) * 8).next_power_of_two().max(LINE_BYTES),
        };
        let sizes = [
            queues * ((depth + 1) * COMMAND_BYTES).next_multiple_of(page),
            queues * ((depth + 1) * COMPLETION_BYTES).next_multiple_of(page),
            (queues * depth * list_bytes).next_multiple_of(page),
            queues * depth * buffer_pages * page,
        ];
        let mut next = layout.reserve_protected(sizes.iter().sum());
        let [submissions, completions, lists, buffers] = sizes.map(|size| {
            next += size;
            next - size
        });
        let (queues, depth) = (queues as usize, depth as usize);
        Self {
            queues,
            depth,
            page,
            capacity,
            offset,
            buffer_pages,
            list_bytes,
            submissions,
            completions,
            lists,
            buffers,
        }
    }

    pub fn slots(&self) -> usize {
        self.queues * self.depth
    }

    /// Nothing for a forged command, whose id names no slot.
    pub fn slot(&self, queue: usize, id: u16) -> Option<usize> {
        let id = usize::from(id);
        (id < self.depth).then(|| queue * self.depth + id)
    }

    /// A full ring keeps one entry empty, or it would look like an empty one.
    pub fn entries(&self) -> u64 {
        self.depth as u64 + 1
    }

    fn ring(&self, first: u64, entry_bytes: u64, queue: usize) -> Range<u64> {
        let bytes = self.entries() * entry_bytes;
        let start = first + queue as u64 * bytes.next_multiple_of(self.page);
        start..start + bytes
    }

    pub fn submission_ring(&self, queue: usize) -> Range<u64> {
        self.ring(self.submissions, COMMAND_BYTES, queue)
    }

    pub fn completion_ring(&self, queue: usize) -> Range<u64> {
        self.ring(self.completions, COMPLETION_BYTES, queue)
    }

    pub fn submission(&self, queue: usize, position: u64) -> u64 {
        self.submission_ring(queue).start + position * COMMAND_BYTES
    }

    pub fn completion(&self, queue: usize, position: u64) -> u64 {
        self.completion_ring(queue).start + position * COMPLETION_BYTES
    }

    /// An entry's number among those of all queues.
    pub fn entry_number(&self, queue: usize, position: u64) -> u64 {
        queue as u64 * self.entries() + position
    }

    /// The number of the entry after one, round its ring.
    pub fn next_entry(&self, queue: usize, position: u64) -> u64 {
        self.entry_number(queue, (position + 1) % self.entries())
    }

    pub fn submission_place(&self, queue: usize, position: u64) -> Place {
        Place::at(SUBMISSION_RING, self.entry_number(queue, position))
    }

    pub fn completion_place(&self, queue: usize, position: u64) -> Place {
        Place::at(COMPLETION_RING, self.entry_number(queue, position))
    }

    pub fn list(&self, slot: usize) -> u64 {
        self.lists + slot as u64 * self.list_bytes
    }

    pub fn buffers(&self) -> Range<u64> {
        self.buffers..self.buffers + self.slots() as u64 * self.buffer_pages * self.page
    }

    pub fn buffer_pages(&self, slot: usize) -> Range<u64> {
        let start = |slot| self.buffers + slot as u64 * self.buffer_pages * self.page;
        start(slot)..start(slot + 1)
    }

    /// The address of a buffer's byte. Its pages lie in reverse, so that no page adjoins the next.
    pub fn buffer(&self, slot: usize, byte: u64) -> u64 {
        let (page, within) = ((self.offset + byte) / self.page, (self.offset + byte) % self.page);
        self.buffers + ((slot as u64 + 1) * self.buffer_pages - 1 - page) * self.page + within
    }

    /// The buffer that holds an address, or the buffers as a whole.
    pub fn buffer_place(&self, address: u64) -> Place {
        match self.buffers().contains(&address) {
            true => Place::at(BUFFER, (address - self.buffers) / (self.buffer_pages * self.page)),
            false => Place::part(BUFFER),
        }
    }

    /// "#2", or "#1.2" for identifier 2 of queue 1 when there are several queues.
    pub fn tag(&self, queue: usize, id: u16) -> String {
        if self.queues == 1 { format!("#{id}") } else { format!("#{}.{id}", queue + 1) }
    }

    pub fn slot_tag(&self, slot: usize) -> String {
        self.tag(slot / self.depth, (slot % self.depth) as u16)
    }
}
