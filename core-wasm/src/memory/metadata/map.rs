//! Which counter, MAC and nodes belong to which line.

use super::counters::CounterFormat;
use super::settings::{self, ARITY, MINOR_BITS, PER_BLOCK};
use crate::integrity::{Node, TreeShape};
use crate::kernel::Divisor;
use crate::memory::protection::Features;
use crate::memory::{Block, Layout, LineAddr, Region};
use crate::scenario::Settings;
use std::ops::Range;
use std::rc::Rc;

pub const MACS_PER_BLOCK: u64 = 8;
/// By `Meta::kind`.
const REGIONS: [Region; 3] = [Region::Counter, Region::Mac, Region::Node];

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

    /// Its cache's position in `CACHES`.
    #[inline(always)]
    pub fn kind(self) -> usize {
        match self {
            Self::Counter(_) => Self::COUNTER,
            Self::Mac(_) => Self::MAC,
            Self::Node(_) => Self::NODE,
        }
    }

    pub fn region(self) -> Region {
        REGIONS[self.kind()]
    }
}

/// Where a block's hash is kept.
#[derive(Clone, Copy, PartialEq)]
pub enum Guard {
    /// Nowhere: no tree covers the block.
    None,
    Root,
    /// At this position in a node.
    Node(Node, usize),
}

/// The tree's leaves are the counter blocks and then, if it covers the data, the MAC blocks.
#[derive(Clone)]
pub struct MetadataMap {
    pub format: CounterFormat,
    pub features: Features,
    pub shape: Option<Rc<TreeShape>>,
    pub node_lines: u64,
    data_lines: u64,
    counter_blocks: u64,
    counters_per_block: Divisor,
}

impl MetadataMap {
    pub fn reserve(settings: &Settings, features: Features, layout: &mut Layout) -> Self {
        let format = if settings::is_split(settings) {
            CounterFormat::Split {
                lines: settings.whole(&PER_BLOCK),
                minor_bits: settings.whole(&MINOR_BITS) as usize,
                owners: layout.lends_blocks,
            }
        } else {
            CounterFormat::Monolithic
        };
        let data_lines = layout.lines(Region::Data);
        let counter_blocks = data_lines.div_ceil(format.lines());
        let mac_blocks = if features.macs { data_lines.div_ceil(MACS_PER_BLOCK) } else { 0 };
        let leaves = counter_blocks + if features.tree_over_data { mac_blocks } else { 0 };
        let shape = features.tree.then(|| Rc::new(TreeShape::new(leaves, settings.whole(&ARITY))));
        let node_lines = settings::node_lines(settings);
        layout.reserve(Region::Counter, counter_blocks);
        layout.reserve(Region::Mac, mac_blocks);
        if let Some(shape) = &shape {
            layout.reserve_tree(shape.clone(), node_lines);
        }
        let counters_per_block = Divisor::new(format.lines());
        Self { format, features, shape, node_lines, data_lines, counter_blocks, counters_per_block }
    }

    /// A line's counter block, and its position there.
    #[inline(always)]
    pub fn counter_of(&self, line: LineAddr) -> (Meta, usize) {
        let block = self.counters_per_block.quotient(line.index());
        (Meta::Counter(block), (line.index() - block * self.format.lines()) as usize)
    }

    #[inline(always)]
    pub fn mac_of(&self, line: LineAddr) -> Option<(Meta, usize)> {
        let position = (line.index() % MACS_PER_BLOCK) as usize;
        self.features.macs.then_some((Meta::Mac(line.index() / MACS_PER_BLOCK), position))
    }

    #[inline(always)]
    pub fn guard(&self, meta: Meta) -> Guard {
        let Some(shape) = &self.shape else { return Guard::None };
        let node = match meta {
            Meta::Counter(index) => Node::leaf(index),
            Meta::Mac(index) if self.features.tree_over_data => {
                Node::leaf(self.counter_blocks + index)
            }
            Meta::Mac(_) => return Guard::None,
            Meta::Node(node) => node,
        };
        shape.parent(node).map_or(Guard::Root, |(parent, position)| Guard::Node(parent, position))
    }

    /// The block at a position of the tree, leaves included.
    pub fn at_node(&self, node: Node) -> Meta {
        match node.index.checked_sub(self.counter_blocks) {
            _ if node.level > 0 => Meta::Node(node),
            Some(mac) => Meta::Mac(mac),
            None => Meta::Counter(node.index),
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

    /// The block's number in its region, which is also its tag in its cache.
    #[inline(always)]
    pub fn number(&self, meta: Meta) -> u64 {
        match meta {
            Meta::Counter(index) | Meta::Mac(index) => index,
            Meta::Node(node) => self.shape.as_ref().map_or(0, |shape| shape.number(node)),
        }
    }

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
        match block.region {
            Region::Counter => Some(Meta::Counter(block.index)),
            Region::Mac => Some(Meta::Mac(block.index)),
            Region::Node => Some(self.numbered(Meta::NODE, block.index / self.node_lines)),
            _ => None,
        }
    }

    /// The data lines that a block protects. For a node over both kinds of leaf, those of its
    /// counters.
    pub fn lines_under(&self, meta: Meta) -> Range<u64> {
        let leaves = match (meta, &self.shape) {
            (Meta::Node(node), Some(shape)) => shape.leaves_under(node),
            (Meta::Mac(index), _) => self.counter_blocks + index..self.counter_blocks + index + 1,
            _ => self.number(meta)..self.number(meta) + 1,
        };
        let (first, each) = match leaves.start < self.counter_blocks {
            true => (0, self.format.lines()),
            false => (self.counter_blocks, MACS_PER_BLOCK),
        };
        (leaves.start - first) * each..((leaves.end - first) * each).min(self.data_lines)
    }
}
