//! Where a saved line belongs, and how such addresses are stored, eight to a block.

use super::{Context, REGISTERS, captions};
use crate::integrity::{set_word, word};
use crate::kernel::Time;
use crate::memory::{Block, Layout, Line, LineAddr, Region, ZERO_LINE};
use crate::protocol::{DataKind, EventKind, Place};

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

    /// Puts a recovered line back on chip, dirty.
    pub(super) fn restore(self, context: &mut Context<'_, '_>, mut at: Time, bytes: &Line) -> Time {
        let (k, memory) = (&mut *context.k, &mut *context.ports.memory);
        let slot = match self {
            Self::Data { line, level } => {
                let slot = memory.place_dirty(k, &mut at, level, line, bytes);
                Some(memory.caches[level].place(slot))
            }
            Self::Metadata(block) => memory.controller.restore_metadata(k, block, bytes),
            Self::Client(tag) => {
                context.ports.client.as_mut().map(|client| client.restore(k, tag, bytes))
            }
        };
        context.moved.edit(k).count(self);
        k.emit(EventKind::Fill, || {
            captions::restored(memory.controller.layout(), self, slot).time(at)
        });
        at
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

/// A 64 B register that gathers addresses or MACs, so that eight cost one write.
#[derive(Clone)]
pub struct Coalescer {
    first: Block,
    bytes: Line,
    words: u64,
}

impl Coalescer {
    pub fn new(first: Block) -> Self {
        Self { first, bytes: ZERO_LINE, words: 0 }
    }

    /// The words that wait for their block to fill.
    pub fn waiting(&self) -> impl Iterator<Item = u64> {
        (0..self.words % WORDS).map(|position| word(&self.bytes, position as usize))
    }

    /// Adds a word, and writes the block if that fills it or if it is the last.
    pub(super) fn push(
        &mut self,
        context: &mut Context<'_, '_>,
        at: Time,
        word: u64,
        is_last: bool,
    ) -> Option<Time> {
        set_word(&mut self.bytes, (self.words % WORDS) as usize, word);
        let block = self.first.plus(self.words / WORDS);
        self.words += 1;
        (is_last || self.words.is_multiple_of(WORDS)).then(|| {
            let (bytes, (k, port)) =
                (std::mem::replace(&mut self.bytes, ZERO_LINE), context.port());
            port.device.write(k, at, block, &bytes, block.region.info().data, REGISTERS)
        })
    }
}
