//! Where a saved line belongs.

use crate::memory::{Block, Layout, LineAddr, Region};
use crate::protocol::{DataKind, Place};

pub const WORDS: u64 = 8;
const VALUE_BITS: u32 = 60;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Home {
    Data { line: LineAddr, level: usize },
    Metadata(Block),
    Client(u64),
}

const METADATA: [Region; 3] = [Region::COUNTER, Region::MAC, Region::NODE];

impl Home {
    /// The top four bits say what kind of home it is. Zero means none.
    pub fn word(self) -> u64 {
        let (kind, value) = match self {
            Self::Data { line, level } => (1 + level as u64, line.0),
            Self::Metadata(block) => (3 + block.region.slot() as u64, block.index),
            Self::Client(tag) => (7, tag),
        };
        kind << VALUE_BITS | value
    }

    /// Nothing, if the word names no place in this machine.
    pub fn from_word(word: u64, layout: &Layout, levels: usize) -> Option<Self> {
        let (kind, value) = ((word >> VALUE_BITS) as usize, word & ((1 << VALUE_BITS) - 1));
        let exists = |block: Block| block.index < layout.lines(block.region);
        match kind {
            1..=3 => Some(Self::Data { line: LineAddr(value), level: kind - 1 })
                .filter(|_| kind <= levels && exists(LineAddr(value).block())),
            4..=6 => Some(Block::new(METADATA[kind - 4], value))
                .filter(|&block| exists(block))
                .map(Self::Metadata),
            7 => Some(Self::Client(value)),
            _ => None,
        }
    }

    pub fn data(self) -> DataKind {
        match self {
            Self::Data { .. } => DataKind::Plaintext,
            Self::Metadata(block) => block.region.info().data,
            Self::Client(_) => DataKind::Counter,
        }
    }

    fn block(self) -> Option<Block> {
        match self {
            Self::Data { line, .. } => Some(line.block()),
            Self::Metadata(block) => Some(block),
            Self::Client(_) => None,
        }
    }

    pub fn describe(self, layout: &Layout) -> String {
        self.block().map_or("a line of storage metadata".into(), |block| layout.describe(block))
    }

    pub fn name(self, layout: &Layout) -> String {
        self.block().map_or("storage".into(), |block| layout.name(block))
    }

    pub fn place(self, layout: &Layout) -> Option<Place> {
        self.block().map(|block| layout.place(block))
    }
}
