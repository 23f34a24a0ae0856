//! Ownership bits: the top byte of a major counter says which 512 B blocks a `Borrower` holds.

use super::{Metadata, MetadataMap};
use crate::kernel::{Failure, Kernel, Time};
use crate::memory::{LineAddr, Port, to_line};

pub const BLOCK_LINES: u64 = 8;
pub const OWNER_BITS: u32 = 8;
const OWNERS_BYTE: usize = 7;

fn bit(position: usize) -> u8 {
    1 << (position as u64 / BLOCK_LINES)
}

impl MetadataMap {
    /// Whether a counter block says that the line at this position is lent.
    #[inline]
    pub fn is_lent(&self, block: &[u8], position: usize) -> bool {
        self.format.spare_bits() > 0 && block[OWNERS_BYTE] & bit(position) != 0
    }
}

impl Metadata {
    /// When the chip knew that a line is lent; nothing if it is not.
    pub fn lent_since(
        &mut self,
        k: &mut Kernel,
        port: &mut Port,
        at: Time,
        line: LineAddr,
    ) -> Result<Option<Time>, Failure> {
        let (block, position) = self.map.counter_of(line);
        let opened = self.open(k, port, at, block)?;
        let is_lent = self.map.is_lent(self.bytes(block, opened.slot), position);
        self.settle(k, port, opened.verified);
        Ok(is_lent.then_some(opened.verified))
    }

    /// Sets or clears the bit of the block that holds a line.
    pub fn lend(
        &mut self,
        k: &mut Kernel,
        port: &mut Port,
        at: Time,
        line: LineAddr,
        is_lent: bool,
    ) -> Result<Time, Failure> {
        let (block, position) = self.map.counter_of(line);
        let opened = self.open(k, port, at, block)?;
        let (mut bytes, mut done) = (to_line(self.bytes(block, opened.slot)), opened.verified);
        if self.map.is_lent(&bytes, position) != is_lent {
            bytes[OWNERS_BYTE] ^= bit(position);
            self.overwrite(k, block, opened.slot, 0, &bytes);
            done = self.commit(k, port, done, block, opened.slot);
        }
        Ok(self.settle(k, port, done))
    }
}
