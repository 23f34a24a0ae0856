//! What is seen and changed off chip. No engine knows of this module.

mod aim;
pub mod side_channel;
mod snapshot;
pub mod thief;

pub use aim::{Aim, Extent, OffChip};
pub use snapshot::{DiskSnapshot, MemorySnapshot, Snapshot};

use crate::kernel::{FxIndexMap, Kernel, Moment, Tracked};
use crate::machine::Machine;
use crate::memory::{Block, LINE_BYTES};
use crate::protocol::Place;
use memchr::memmem;
use std::collections::BTreeMap;
use std::rc::Rc;

pub const ATTACKER: Place = Place::part("attacker");

#[derive(Clone)]
pub enum Contents {
    Bytes(Aim, Vec<u8>),
    Whole(Rc<dyn Snapshot>),
}

#[derive(Clone)]
pub struct Capture {
    pub name: String,
    /// What was captured, as a sentence names it.
    pub of: String,
    pub contents: Contents,
}

#[derive(Clone)]
struct Forgery {
    genuine: Vec<u8>,
    forged: Vec<u8>,
}

#[derive(Clone, Default)]
pub struct Attacker {
    pub captures: Tracked<Rc<FxIndexMap<String, Capture>>>,
    /// The two captures last compared.
    pub compared: Tracked<Option<[usize; 2]>>,
    /// What its probes saw of the latest victim.
    pub log: Rc<Vec<side_channel::Round>>,
    pub theft: Tracked<thief::Gains>,
    /// Kept only so that the screen can mark what the attacker changed.
    forgeries: Tracked<Rc<BTreeMap<OffChip, Forgery>>>,
}

impl Attacker {
    /// Keeps a capture, in place of any of the same name, and gives its place.
    pub fn keep(&mut self, k: &Kernel, capture: Capture) -> Place {
        let captures = Rc::make_mut(self.captures.edit(k));
        Place::at("attacker", captures.insert_full(capture.name.clone(), capture).0 as u64)
    }

    /// Writes `bytes` over the extents, in order.
    pub fn overwrite(
        &mut self,
        k: &Kernel,
        machine: &mut Machine,
        extents: &[Extent],
        mut bytes: &[u8],
    ) {
        for extent in extents {
            let before = extent.block.read(machine);
            bytes = extent.write(k, machine, bytes);
            self.note_forgery(k, extent.block, before, extent.block.read(machine));
        }
    }

    /// Puts a whole medium back. Gives how many blocks that changes, and what the first of them held.
    pub fn replay(
        &mut self,
        k: &Kernel,
        machine: &mut Machine,
        snapshot: &dyn Snapshot,
    ) -> (u64, Vec<(OffChip, Vec<u8>)>) {
        const MARKED: usize = 4096;
        let changed = snapshot.differences(machine);
        let before: Vec<_> =
            changed.iter().take(MARKED).map(|&block| (block, block.read(machine))).collect();
        snapshot.restore(k, machine);
        for (block, bytes) in &before {
            self.note_forgery(k, *block, bytes.clone(), block.read(machine));
        }
        (changed.len() as u64, before)
    }

    fn note_forgery(&mut self, k: &Kernel, block: OffChip, before: Vec<u8>, forged: Vec<u8>) {
        let genuine =
            self.genuine(Moment::NOW, block, &before).map_or(before.clone(), <[u8]>::to_vec);
        Rc::make_mut(self.forgeries.edit(k)).insert(block, Forgery { genuine, forged });
    }

    /// What the chip wrote to a block, if the bytes that it now holds are the attacker's.
    pub fn genuine(&self, moment: Moment, block: OffChip, bytes: &[u8]) -> Option<&[u8]> {
        let forgery = self.forgeries.at(moment).get(&block)?;
        (forgery.forged == bytes && forgery.genuine != bytes).then_some(&forgery.genuine)
    }
}

/// The block of main memory in which a text begins, if it lies there.
pub fn find_in_memory(machine: &Machine, text: &[u8]) -> Option<Block> {
    let image = machine.device().store.image();
    let finder = memmem::Finder::new(text);
    // A long text runs on into the next lines, which are kept as far back as it could reach.
    let most_lines = text.len().div_ceil(LINE_BYTES as usize) + 1;
    let (mut run, mut first) = (Vec::new(), None::<Block>);
    for block in image.blocks() {
        let lines = run.len() as u64 / LINE_BYTES;
        let mut start = first.filter(|first| first.plus(lines) == block).unwrap_or_else(|| {
            run.clear();
            block
        });
        run.extend_from_slice(&image.get(block));
        if run.len() > most_lines * LINE_BYTES as usize {
            run.drain(..LINE_BYTES as usize);
            start = start.plus(1);
        }
        if let Some(offset) = finder.find(&run) {
            return Some(start.plus(offset as u64 / LINE_BYTES));
        }
        first = Some(start);
    }
    None
}

pub fn xor(a: &[u8], b: &[u8]) -> Vec<u8> {
    a.iter().zip(b).map(|(a, b)| a ^ b).collect()
}
