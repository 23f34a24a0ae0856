//! Which counter, MAC and nodes belong to which line.

use super::caches::Key;
use crate::integrity::{Node, TreeShape};
use crate::kernel::Divisor;
use crate::memory::design::counters::field;
use crate::memory::design::{CounterFormat, Design};
use crate::memory::{Block, LINE_BYTES, Layout, LineAddr, Region, WORDS_PER_LINE};
use std::ops::Range;
use std::rc::Rc;

pub const STORED_ROOT: Block = Block { region: Region::ROOT, index: 0 };
/// By `Meta::kind`.
const REGIONS: [Region; 3] = [Region::COUNTER, Region::MAC, Region::NODE];

/// A block of metadata.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meta {
    Counter(u64),
    Mac(u64),
    Node(Node),
}

impl Meta {
    pub const COUNTER: usize = 0;
    pub const MAC: usize = 1;
    pub const NODE: usize = 2;

    #[inline(always)]
    pub fn kind(self) -> usize {
        match self {
            Self::Counter(_) => Self::COUNTER,
            Self::Mac(_) => Self::MAC,
            Self::Node(_) => Self::NODE,
        }
    }

    /// Leaves are at level 0.
    #[inline(always)]
    pub fn level(self) -> u8 {
        if let Self::Node(node) = self { node.level } else { 0 }
    }

    pub fn region(self) -> Region {
        REGIONS[self.kind()]
    }
}

/// Where a block's hash, or the counter under its MAC, is kept.
#[derive(Clone, Copy, PartialEq)]
pub enum Guard {
    /// Nowhere: no tree covers the block.
    None,
    Root,
    /// At this position in a node.
    Node(Node, usize),
}

/// A tree's leaves are the counter blocks and then, if it covers the data, the MAC blocks. The
/// disk's rings and buffers have theirs in an annex, so that the program's tree is the same with a
/// disk and without.
#[derive(Clone)]
pub struct MetadataMap {
    pub format: CounterFormat,
    pub design: Design,
    pub shape: Option<Rc<TreeShape>>,
    pub node_lines: u64,
    data_lines: u64,
    /// The counter blocks that are the program's, and all of them.
    own_counters: u64,
    counter_blocks: u64,
    /// The program's MAC blocks, if they are leaves.
    own_mac_leaves: u64,
    counters_per_block: Divisor,
    macs_per_block: u64,
}

impl MetadataMap {
    pub fn reserve(design: Design, format: CounterFormat, layout: &mut Layout) -> Self {
        let data_lines = layout.lines(Region::DATA);
        let program_lines = layout.program_lines();
        let blocks = |each: u64| {
            [program_lines.div_ceil(each), data_lines.div_ceil(each) - program_lines.div_ceil(each)]
        };
        let macs_per_block =
            design.mac.map_or(WORDS_PER_LINE, |mac| LINE_BYTES / mac.bytes() as u64);
        let (counters, macs) =
            (blocks(format.lines()), design.mac.map_or([0; 2], |_| blocks(macs_per_block)));
        layout.reserve_with_annex(Region::COUNTER, counters);
        layout.reserve_with_annex(Region::MAC, macs);
        if design.mac.is_some_and(|mac| mac.corrects) {
            layout.reserve_with_annex(Region::PARITY, blocks(WORDS_PER_LINE));
        }
        let mac_leaves = if design.tree.is_some_and(|tree| tree.over_data) { macs } else { [0; 2] };
        let shape = design.tree.map(|tree| {
            let shape = TreeShape::tapered(counters[0] + mac_leaves[0], tree.arities);
            let shape = Rc::new(shape.with_annex(counters[1] + mac_leaves[1]));
            layout.reserve_tree(shape.clone(), tree.node_lines());
            layout.reserve(Region::ROOT, (!tree.root_on_chip).into());
            shape
        });
        Self {
            format,
            design,
            shape,
            node_lines: design.tree.map_or(1, |tree| tree.node_lines()),
            data_lines,
            own_counters: counters[0],
            counter_blocks: counters[0] + counters[1],
            own_mac_leaves: mac_leaves[0],
            counters_per_block: Divisor::new(format.lines()),
            macs_per_block,
        }
    }

    /// A line's counter block, and its position there.
    #[inline(always)]
    pub fn counter_of(&self, line: LineAddr) -> (Meta, usize) {
        let block = self.counters_per_block.quotient(line.index());
        (Meta::Counter(block), (line.index() - block * self.format.lines()) as usize)
    }

    #[inline(always)]
    pub fn mac_of(&self, line: LineAddr) -> Option<(Meta, usize)> {
        let (index, shift) = (line.index(), self.macs_per_block.trailing_zeros());
        self.design
            .mac
            .map(|_| (Meta::Mac(index >> shift), (index & (self.macs_per_block - 1)) as usize))
    }

    /// Where the MAC at a position lies in its block.
    #[inline(always)]
    pub fn mac_bytes(&self, position: usize) -> Range<usize> {
        let each = LINE_BYTES as usize >> self.macs_per_block.trailing_zeros();
        position * each..(position + 1) * each
    }

    #[inline(always)]
    pub fn mac_in(&self, block: &[u8], position: usize) -> u64 {
        field(
            block,
            self.mac_bytes(position).start * 8,
            self.design.mac.map_or(64, |mac| mac.bits as usize),
        )
    }

    /// A line's parity block, and its word there.
    pub fn parity_of(&self, line: LineAddr) -> (Block, usize) {
        (
            Block::new(Region::PARITY, line.index() / WORDS_PER_LINE),
            (line.index() % WORDS_PER_LINE) as usize,
        )
    }

    /// Whether each counter block and node ends in a MAC of its own.
    #[inline(always)]
    pub fn has_counter_tree(&self) -> bool {
        self.design.tree.is_some_and(|tree| tree.counters.is_some())
    }

    /// How a block holds its counters, if it has any.
    #[inline(always)]
    pub fn format_of(&self, meta: Meta) -> Option<CounterFormat> {
        match meta {
            Meta::Counter(_) => Some(self.format),
            Meta::Mac(_) => None,
            Meta::Node(node) => Some(self.design.tree?.counters?[usize::from(node.level > 1)]),
        }
    }

    pub fn children(&self, node: Node) -> impl Iterator<Item = Meta> + Clone {
        self.shape
            .iter()
            .flat_map(move |shape| shape.children(node))
            .map(|child| self.at_node(child))
    }

    #[inline(always)]
    pub(super) fn key(&self, meta: Meta) -> Key {
        (meta.kind(), self.number(meta))
    }

    #[inline(always)]
    pub(super) fn keyed(&self, (kind, number): Key) -> Meta {
        self.numbered(kind, number)
    }

    /// A block's position in the tree, if one covers it.
    #[inline(always)]
    fn node(&self, meta: Meta) -> Option<Node> {
        Some(match meta {
            Meta::Counter(index) if index < self.own_counters => Node::leaf(index),
            Meta::Counter(index) => Node::leaf(self.own_mac_leaves + index),
            Meta::Mac(_) if self.own_mac_leaves == 0 => return None,
            Meta::Mac(index) if index < self.own_mac_leaves => {
                Node::leaf(self.own_counters + index)
            }
            Meta::Mac(index) => Node::leaf(self.counter_blocks + index),
            Meta::Node(node) => node,
        })
    }

    #[inline(always)]
    pub fn guard(&self, meta: Meta) -> Guard {
        let (Some(shape), Some(node)) = (&self.shape, self.node(meta)) else { return Guard::None };
        shape.parent(node).map_or(Guard::Root, |(parent, position)| Guard::Node(parent, position))
    }

    /// Which root a block is under: 0 for the program's, 1 for the annex's.
    pub fn root_of(&self, meta: Meta) -> usize {
        self.shape.as_ref().zip(self.node(meta)).map_or(0, |(shape, node)| shape.tree_of(node))
    }

    /// The block at a position of the tree, leaves included.
    pub fn at_node(&self, node: Node) -> Meta {
        match node.index {
            _ if node.level > 0 => Meta::Node(node),
            index if index < self.own_counters => Meta::Counter(index),
            index if index < self.own_counters + self.own_mac_leaves => {
                Meta::Mac(index - self.own_counters)
            }
            index if index < self.counter_blocks + self.own_mac_leaves => {
                Meta::Counter(index - self.own_mac_leaves)
            }
            index => Meta::Mac(index - self.counter_blocks),
        }
    }

    /// The nodes above a block, nearest first, each with the position of the hash from below.
    pub fn path(&self, meta: Meta) -> impl Iterator<Item = (Node, usize)> {
        let above = |meta| match self.guard(meta) {
            Guard::Node(node, position) => Some((node, position)),
            Guard::None | Guard::Root => None,
        };
        std::iter::successors(above(meta), move |&(node, _)| above(Meta::Node(node)))
    }

    /// The block's number in its region.
    #[inline(always)]
    pub fn number(&self, meta: Meta) -> u64 {
        match meta {
            Meta::Counter(index) | Meta::Mac(index) => index,
            Meta::Node(node) => self.shape.as_ref().map_or(0, |shape| shape.number(node)),
        }
    }

    #[inline(always)]
    pub fn numbered(&self, kind: usize, number: u64) -> Meta {
        match (kind, &self.shape) {
            (Meta::NODE, Some(shape)) => Meta::Node(shape.numbered(number)),
            (Meta::MAC, _) => Meta::Mac(number),
            _ => Meta::Counter(number),
        }
    }

    /// How many lines of memory a block of this kind takes.
    #[inline(always)]
    pub fn lines(&self, kind: usize) -> u64 {
        if kind == Meta::NODE { self.node_lines } else { 1 }
    }

    /// The block's first line in memory.
    #[inline(always)]
    pub fn block(&self, meta: Meta) -> Block {
        self.first_line(meta.kind(), self.number(meta))
    }

    #[inline(always)]
    pub fn first_line(&self, kind: usize, number: u64) -> Block {
        Block::new(REGIONS[kind], number * self.lines(kind))
    }

    /// The metadata that a line of memory is part of.
    pub fn meta(&self, block: Block) -> Option<Meta> {
        let kind = REGIONS.iter().position(|&region| region == block.region)?;
        Some(self.numbered(kind, block.index / self.lines(kind)))
    }

    /// The data lines that a block protects. For a node over both kinds of leaf, those of its
    /// counters.
    pub fn lines_under(&self, meta: Meta) -> Range<u64> {
        let (first, count) = match (meta, &self.shape) {
            (Meta::Node(node), Some(shape)) => {
                let leaves = shape.leaves_under(node);
                (self.at_node(Node::leaf(leaves.start)), leaves.end - leaves.start)
            }
            _ => (meta, 1),
        };
        let (each, own) = match first {
            Meta::Mac(_) => (self.macs_per_block, self.own_mac_leaves),
            _ => (self.format.lines(), self.own_counters),
        };
        let start = self.number(first);
        let end = if start < own { own.min(start + count) } else { start + count };
        start * each..(end * each).min(self.data_lines)
    }
}
