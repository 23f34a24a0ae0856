use super::{Block, LINE_BYTES, LineAddr, PAGE_BYTES, REGION_SLOTS, Region};
use crate::integrity::TreeShape;
use crate::protocol::Place;
use std::rc::Rc;

/// Where everything lies in main memory, and what its blocks are called.
#[derive(Clone)]
pub struct Layout {
    program_lines: u64,
    lines: [u64; REGION_SLOTS],
    /// Of `lines`, those that a machine with no disk would have too. They come first in the device,
    /// region by region, so that a disk moves none of them to another bank.
    own: [u64; REGION_SLOTS],
    /// What a line's index is offset by in the device: among those, and after them.
    firsts: [[u64; 2]; REGION_SLOTS],
    /// The tree in `Region::NODE`, and how many lines each node takes.
    tree: Option<(Rc<TreeShape>, u64)>,
    /// All that there can be, in the order of their slots.
    pub regions: &'static [Region],
}

impl Layout {
    pub fn new(program_bytes: u64, regions: &'static [Region]) -> Self {
        let program_lines = program_bytes / LINE_BYTES;
        let mut layout = Self {
            program_lines,
            lines: Default::default(),
            own: Default::default(),
            firsts: Default::default(),
            tree: None,
            regions,
        };
        layout.reserve(Region::DATA, program_lines);
        layout
    }

    /// Adds lines to a region.
    pub fn reserve(&mut self, region: Region, lines: u64) {
        self.reserve_with_annex(region, [lines, 0]);
    }

    /// Adds lines for the program's memory, and after them lines for the disk's rings and buffers.
    pub fn reserve_with_annex(&mut self, region: Region, [own, annex]: [u64; 2]) {
        self.own[region.slot()] += own;
        self.lines[region.slot()] += own + annex;
        let (mut first, mut later) = (0, self.own.iter().sum::<u64>());
        for (slot, firsts) in self.firsts.iter_mut().enumerate() {
            *firsts = [first, later - self.own[slot]];
            (first, later) = (first + self.own[slot], later + self.lines[slot] - self.own[slot]);
        }
    }

    /// Whole pages of protected memory above the program's addresses, for rings and buffers.
    /// Reserve them before the protection is built. Gives their byte address.
    pub fn reserve_protected(&mut self, bytes: u64) -> u64 {
        let address = self.lines(Region::DATA) * LINE_BYTES;
        self.reserve_with_annex(Region::DATA, [0, bytes.next_multiple_of(PAGE_BYTES) / LINE_BYTES]);
        address
    }

    pub fn reserve_tree(&mut self, shape: Rc<TreeShape>, node_lines: u64) {
        let annex = shape.trees().nth(1).map_or(0, TreeShape::nodes);
        self.reserve_with_annex(
            Region::NODE,
            [shape.nodes() - annex, annex].map(|nodes| nodes * node_lines),
        );
        self.tree = Some((shape, node_lines));
    }

    /// A region's lines without those that are there for the disk.
    pub fn own_lines(&self, region: Region) -> u64 {
        self.own[region.slot()]
    }

    pub fn program_lines(&self) -> u64 {
        self.program_lines
    }

    pub fn lines(&self, region: Region) -> u64 {
        self.lines[region.slot()]
    }

    /// The line's number in the device, which chooses its bank.
    #[inline]
    pub fn physical(&self, block: Block) -> u64 {
        let slot = block.region.slot();
        self.firsts[slot][usize::from(block.index >= self.own[slot])] + block.index
    }

    /// How many lines the stage draws as one block: more than one only for a wide tree node.
    pub fn lines_per_place(&self, region: Region) -> u64 {
        self.tree.as_ref().filter(|_| region == Region::NODE).map_or(1, |tree| tree.1)
    }

    pub fn place(&self, block: Block) -> Place {
        Place::at(block.region.info().part, block.index / self.lines_per_place(block.region))
    }

    pub fn region_at(&self, place: &Place) -> Option<Region> {
        self.regions.iter().copied().find(|region| region.info().part == place.part)
    }

    /// The first line of the block at a place, if there is one.
    pub fn block_at(&self, place: &Place) -> Option<Block> {
        let region = self.region_at(place)?;
        let index = place.index?.checked_mul(self.lines_per_place(region))?;
        (index < self.lines(region)).then_some(Block::new(region, index))
    }

    /// "0x40", "C3" or "T2.1".
    pub fn name(&self, block: Block) -> String {
        match &self.tree {
            _ if block.region == Region::DATA => LineAddr(block.index).to_string(),
            Some((shape, node_lines)) if block.region == Region::NODE => {
                let node = shape.numbered(block.index / node_lines);
                format!("T{}.{}", node.level, node.index)
            }
            _ => format!("{}{}", block.region.info().letter, block.index),
        }
    }

    /// "line 0x40" or "counter block C3".
    pub fn describe(&self, block: Block) -> String {
        format!("{} {}", block.region.info().noun, self.name(block))
    }
}
