use crate::kernel::Kernel;
use crate::machine::Machine;
use crate::memory::{Block, LINE_BYTES, to_line};
use crate::protocol::Place;
use std::ops::Range;

/// A block that an attacker can reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum OffChip {
    Memory(Block),
    Sector(u64),
}

impl OffChip {
    pub fn read(self, machine: &Machine) -> Vec<u8> {
        match self {
            Self::Memory(block) => machine.device().store.get(block).to_vec(),
            Self::Sector(lba) => machine.drive.peek(lba).to_vec(),
        }
    }

    pub fn write(self, k: &Kernel, machine: &mut Machine, bytes: &[u8]) {
        match self {
            Self::Memory(block) => machine.device_mut().store.put(k, block, &to_line(bytes)),
            Self::Sector(lba) => machine.drive.poke(k, lba, &bytes.as_chunks().0[0]),
        }
    }
}

/// Some of a block's bytes.
#[derive(Clone, PartialEq, Hash)]
pub struct Extent {
    pub block: OffChip,
    pub bytes: Range<usize>,
}

impl Extent {
    pub fn line(block: Block) -> Self {
        Self { block: OffChip::Memory(block), bytes: 0..LINE_BYTES as usize }
    }

    /// The `position`th 64-bit value of a line.
    pub fn word(block: Block, position: usize) -> Self {
        Self { block: OffChip::Memory(block), bytes: position * 8..(position + 1) * 8 }
    }

    /// Writes the start of `bytes` here, and gives the rest.
    pub fn write<'a>(&self, k: &Kernel, machine: &mut Machine, bytes: &'a [u8]) -> &'a [u8] {
        let ((own, rest), mut block) = (bytes.split_at(self.bytes.len()), self.block.read(machine));
        block[self.bytes.clone()].copy_from_slice(own);
        self.block.write(k, machine, &block);
        rest
    }

    /// The extents' bytes, end to end.
    pub fn read_all(extents: &[Self], machine: &Machine) -> Vec<u8> {
        let mut all = Vec::with_capacity(extents.iter().map(|extent| extent.bytes.len()).sum());
        for Self { block, bytes } in extents {
            all.extend_from_slice(&block.read(machine)[bytes.clone()]);
        }
        all
    }
}

/// The bytes that an attack's target names.
#[derive(Clone)]
pub struct Aim {
    /// As a sentence names it: "the MAC of line 0x40".
    pub name: String,
    pub place: Place,
    pub extents: Vec<Extent>,
    /// The first bit of the target's own field, which `tamper` flips by default.
    pub own_bit: usize,
    /// Its MAC or tag, which a splice moves with it.
    pub seal: Vec<Extent>,
}

impl Aim {
    pub fn new(name: String, place: Place, extents: Vec<Extent>) -> Self {
        Self { name, place, extents, own_bit: 0, seal: Vec::new() }
    }

    /// The byte and the mask of the first bit of its own field.
    pub fn own_flip(&self) -> (u64, u8) {
        (self.own_bit as u64 / 8, 1 << (self.own_bit % 8))
    }

    /// What a splice of two swaps: their seals go with them, if both have one.
    pub fn spliced(pair: [&Self; 2]) -> [Vec<Extent>; 2] {
        let sealed = pair.iter().all(|aim| !aim.seal.is_empty());
        pair.map(|aim| [&aim.extents[..], if sealed { &aim.seal } else { &[] }].concat())
    }

    pub fn read(&self, machine: &Machine) -> Vec<u8> {
        Extent::read_all(&self.extents, machine)
    }
}
