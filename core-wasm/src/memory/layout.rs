use super::{Block, LINE_BYTES, LineAddr, PAGE_BYTES, REGION_SLOTS, Region};
use crate::integrity::TreeShape;
use crate::protocol::Place;
use std::rc::Rc;

/// Where everything lies in main memory, and what its blocks are called.
#[derive(Clone)]
pub struct Layout {
    program_lines: u64,
    lines: [u64; REGION_SLOTS],
    firsts: [u64; REGION_SLOTS],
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
            firsts: Default::default(),
            tree: None,
            regions,
        };
        layout.reserve(Region::DATA, program_lines);
        layout
    }

    /// Adds lines to a region, and gives the first of them.
    pub fn reserve(&mut self, region: Region, lines: u64) -> Block {
        let first = Block::new(region, self.lines(region));
        self.lines[region.slot()] += lines;
        self.firsts[region.slot() + 1..].iter_mut().for_each(|first| *first += lines);
        first
    }

    /// Whole pages of protected memory above the program's addresses, for rings and buffers.
    /// Reserve them before the protection is built. Gives their byte address.
    pub fn reserve_protected(&mut self, bytes: u64) -> u64 {
        self.reserve(Region::DATA, bytes.next_multiple_of(PAGE_BYTES) / LINE_BYTES).index
            * LINE_BYTES
    }

    pub fn reserve_tree(&mut self, shape: Rc<TreeShape>, node_lines: u64) {
        self.reserve(Region::NODE, shape.nodes() * node_lines);
        self.tree = Some((shape, node_lines));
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
        self.firsts[block.region.slot()] + block.index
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
