use super::OffChip;
use crate::drive::{DiskImage, parts::DRIVE};
use crate::kernel::Kernel;
use crate::machine::Machine;
use crate::memory::parts::MEMORY;
use crate::memory::{Block, Image};
use crate::protocol::Place;
use std::any::Any;

/// A copy of a whole medium, untouched blocks included.
pub trait Snapshot: Any {
    fn place(&self) -> Place;
    /// The blocks that now differ from the copy.
    fn differences(&self, machine: &Machine) -> Vec<OffChip>;
    /// Puts the whole copy back, and changes nothing on chip.
    fn restore(&self, k: &Kernel, machine: &mut Machine);
    /// Copies of different media are never equal.
    fn equals(&self, other: &dyn Snapshot) -> bool;
}

pub struct MemorySnapshot(pub Image);

impl MemorySnapshot {
    pub fn differing_blocks(&self, other: &Image) -> Vec<Block> {
        let mut blocks: Vec<Block> = self.0.blocks().chain(other.blocks()).collect();
        blocks.sort_by_cached_key(|block| (block.region.slot() as u64) << 56 | block.index);
        blocks.dedup();
        blocks.retain(|&block| self.0.get(block) != other.get(block));
        blocks
    }
}

impl Snapshot for MemorySnapshot {
    fn place(&self) -> Place {
        MEMORY
    }

    fn differences(&self, machine: &Machine) -> Vec<OffChip> {
        self.differing_blocks(machine.device().store.image())
            .into_iter()
            .map(OffChip::Memory)
            .collect()
    }

    fn restore(&self, k: &Kernel, machine: &mut Machine) {
        machine.device_mut().store.replace(k, self.0.clone());
    }

    fn equals(&self, other: &dyn Snapshot) -> bool {
        let other = (other as &dyn Any).downcast_ref::<Self>();
        other.is_some_and(|other| self.differing_blocks(&other.0).is_empty())
    }
}

pub struct DiskSnapshot(pub DiskImage);

impl Snapshot for DiskSnapshot {
    fn place(&self) -> Place {
        DRIVE
    }

    fn differences(&self, machine: &Machine) -> Vec<OffChip> {
        machine.drive.differences(&self.0).into_iter().map(OffChip::Sector).collect()
    }

    fn restore(&self, k: &Kernel, machine: &mut Machine) {
        machine.drive.restore(k, &self.0);
    }

    fn equals(&self, other: &dyn Snapshot) -> bool {
        (other as &dyn Any).downcast_ref::<Self>().is_some_and(|other| self.0 == other.0)
    }
}
