use super::{Context, REGISTERS, WORDS};
use crate::integrity::{set_word, word};
use crate::kernel::Time;
use crate::memory::{Block, Line, ZERO_LINE};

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
