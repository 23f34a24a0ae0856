//! SEV-SNP's reverse map, as it lies in memory: for each page, whose it is and at what address.

use super::{Block, BootImage, Device, LINE_BYTES, Line, Region, RegionInfo, ZERO_LINE};
use crate::kernel::{Kernel, Time};
use crate::protocol::{DataKind, Place};
use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;

pub const ENTRY_BYTES: usize = 16;
const ENTRIES_A_BLOCK: u64 = LINE_BYTES / ENTRY_BYTES as u64;

impl Region {
    pub const REVERSE_MAP: Self = Self(&RegionInfo {
        slot: 10,
        part: "reverse-map",
        metric: "reverse_map",
        is_standard: false,
        label: "Reverse map",
        data: DataKind::Control,
        noun: "reverse map block",
        letter: "R",
        lane: "reverse map",
    });
}

/// All zeros for a page of the host's.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Entry {
    pub is_assigned: bool,
    pub is_validated: bool,
    /// The serial number of the VM.
    pub owner: u32,
    /// The byte address at which that VM has the page.
    pub address: u64,
}

impl Entry {
    /// Where its fields lie. The first byte is `is_assigned`.
    pub const VALIDATED: usize = 1;
    pub const OWNER: usize = 4;
    pub const ADDRESS: usize = 8;

    pub fn bytes(self) -> [u8; ENTRY_BYTES] {
        let flags =
            u128::from(self.is_assigned) | u128::from(self.is_validated) << (8 * Self::VALIDATED);
        let rest = u128::from(self.owner) << (8 * Self::OWNER)
            | u128::from(self.address) << (8 * Self::ADDRESS);
        (flags | rest).to_le_bytes()
    }

    /// The entry of a page, given the bytes of its block.
    pub fn of(frame: u64, block: &[u8]) -> Self {
        let bits = u128::from_le_bytes(block[locate(frame).1].as_chunks().0[0]);
        Self {
            is_assigned: bits & 1 == 1,
            is_validated: bits >> (8 * Self::VALIDATED) & 1 == 1,
            owner: (bits >> (8 * Self::OWNER)) as u32,
            address: (bits >> (8 * Self::ADDRESS)) as u64,
        }
    }
}

pub fn blocks_for(frames: u64) -> u64 {
    frames.div_ceil(ENTRIES_A_BLOCK)
}

pub fn frames_in(block: u64) -> Range<u64> {
    block * ENTRIES_A_BLOCK..(block + 1) * ENTRIES_A_BLOCK
}

/// A page's block, and its entry's bytes there.
pub fn locate(frame: u64) -> (Block, Range<usize>) {
    let start = (frame % ENTRIES_A_BLOCK) as usize * ENTRY_BYTES;
    (Block::new(Region::REVERSE_MAP, frame / ENTRIES_A_BLOCK), start..start + ENTRY_BYTES)
}

struct Entries<F>(F);

impl<F: Fn(u64) -> Entry> Entries<F> {
    /// A block with the entries of these pages in it.
    fn patched(&self, block: u64, mut bytes: Line, frames: &Range<u64>) -> Line {
        for frame in frames_in(block).filter(|frame| frames.contains(frame)) {
            bytes[locate(frame).1].copy_from_slice(&self.0(frame).bytes());
        }
        bytes
    }
}

impl<F: Fn(u64) -> Entry> BootImage for Entries<F> {
    fn line(&self, block: Block) -> Line {
        self.patched(block.index, ZERO_LINE, &frames_in(block.index))
    }
}

/// Gives some pages new entries. Of a long run, only the blocks at its ends and those written before
/// cost a request, so that a VM of many GiB starts at once.
pub fn write(
    k: &mut Kernel,
    device: &mut Device,
    from: &Place,
    frames: Range<u64>,
    entry: impl Fn(u64) -> Entry + 'static,
) -> Time {
    let entries = Rc::new(Entries(entry));
    let [first, last] = [frames.start, frames.end - 1].map(|frame| locate(frame).0.index);
    let queued = device.queue.iter().map(|pending| pending.block);
    let queued =
        queued.filter(|block| block.region == Region::REVERSE_MAP).map(|block| block.index);
    let written = device.store.image().written_in(Region::REVERSE_MAP).into_iter().chain(queued);
    let blocks: BTreeSet<u64> =
        written.filter(|block| (first..last).contains(block)).chain([first, last]).collect();
    if first + 1 < last {
        device.store.cover(k, Region::REVERSE_MAP, first + 1..last, entries.clone());
    }
    blocks.into_iter().fold(k.now, |at, index| {
        let block = Block::new(Region::REVERSE_MAP, index);
        let bytes = entries.patched(index, device.peek(block), &frames);
        device.write(k, at, block, &bytes, DataKind::Control, from.clone())
    })
}
