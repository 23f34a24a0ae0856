use super::Region;
use crate::protocol::Place;
use std::fmt;

pub const LINE_BYTES: u64 = 64;
pub const WORDS_PER_LINE: u64 = 8;
pub const PAGE_BYTES: u64 = 4096;
pub type Line = [u8; LINE_BYTES as usize];
pub const ZERO_LINE: Line = [0; LINE_BYTES as usize];

/// Up to 64 bytes, zero-padded.
#[inline]
pub fn to_line(bytes: &[u8]) -> Line {
    bytes.try_into().unwrap_or_else(|_| {
        let mut line = ZERO_LINE;
        line[..bytes.len()].copy_from_slice(bytes);
        line
    })
}

/// A line of data as the caches tag it: its number, with a KeyID in the bits above.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LineAddr(pub u64);

impl LineAddr {
    const KEY_SHIFT: u32 = 40;

    pub fn holding(byte_address: u64) -> Self {
        Self(byte_address / LINE_BYTES)
    }

    pub fn with_key(self, key_id: u16) -> Self {
        Self(u64::from(key_id) << Self::KEY_SHIFT | self.index())
    }

    pub fn key_id(self) -> u16 {
        (self.0 >> Self::KEY_SHIFT) as u16
    }

    /// The line's number in memory, without the KeyID.
    pub fn index(self) -> u64 {
        self.0 & ((1 << Self::KEY_SHIFT) - 1)
    }

    pub fn block(self) -> Block {
        Block { region: Region::DATA, index: self.index() }
    }

    pub fn place(self) -> Place {
        Place::at(Region::DATA.info().part, self.index())
    }
}

impl fmt::Display for LineAddr {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:#x}", self.index() * LINE_BYTES)?;
        if self.key_id() == 0 { Ok(()) } else { write!(out, " (KeyID {})", self.key_id()) }
    }
}

/// One 64 B line of main memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Block {
    pub region: Region,
    pub index: u64,
}

impl Block {
    pub fn new(region: Region, index: u64) -> Self {
        Self { region, index }
    }

    pub fn plus(self, lines: u64) -> Self {
        Self { index: self.index + lines, ..self }
    }
}
