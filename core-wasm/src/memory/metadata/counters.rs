//! The layout of a counter block.

use super::lending::OWNERS_BYTE;
use crate::integrity::{set_word, word};
use crate::memory::Line;
use std::fmt;

const MAJOR_BITS: usize = 64;
pub const MINOR_ROOM_BITS: u64 = 512 - MAJOR_BITS as u64;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Counter {
    pub major: u64,
    /// None for a monolithic counter.
    pub minor: Option<u16>,
}

impl fmt::Display for Counter {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.minor {
            Some(minor) => write!(out, "{}:{minor}", self.major),
            None => write!(out, "{}", self.major),
        }
    }
}

#[derive(Clone, Copy)]
pub enum CounterFormat {
    /// A little-endian major counter, then the minors, packed from the lowest bit.
    Split {
        lines: u64,
        minor_bits: usize,
        /// The major gives up its top byte to ownership bits.
        owners: bool,
    },
    Monolithic,
}

impl CounterFormat {
    pub fn lines(self) -> u64 {
        match self {
            Self::Split { lines, .. } => lines,
            Self::Monolithic => 8,
        }
    }

    #[inline]
    pub fn has_owners(self) -> bool {
        matches!(self, Self::Split { owners: true, .. })
    }

    #[inline]
    fn major_mask(self) -> u64 {
        if self.has_owners() { (1 << (OWNERS_BYTE * 8)) - 1 } else { u64::MAX }
    }

    /// The lowest bit of a line's own field.
    pub fn first_bit(self, position: usize) -> usize {
        match self {
            Self::Split { minor_bits, .. } => MAJOR_BITS + position * minor_bits,
            Self::Monolithic => position * MAJOR_BITS,
        }
    }

    #[inline]
    pub fn get(self, block: &[u8], position: usize) -> Counter {
        let Self::Split { minor_bits, .. } = self else {
            return Counter { major: word(block, position), minor: None };
        };
        let (start, shift) = window(self.first_bit(position));
        let minor = word(&block[start..], 0) >> shift & ((1 << minor_bits) - 1);
        Counter { major: word(block, 0) & self.major_mask(), minor: Some(minor as u16) }
    }

    /// Adds one to a line's counter. On an overflow, which it reports, every minor starts again.
    #[inline]
    pub fn advance(self, block: &mut Line, position: usize) -> bool {
        let Counter { major, minor } = self.get(block, position);
        match self {
            Self::Monolithic => set_word(block, position, major.wrapping_add(1)),
            Self::Split { minor_bits, .. } if minor == Some(u16::MAX >> (16 - minor_bits)) => {
                let owners = word(block, 0) & !self.major_mask();
                block.fill(0);
                set_word(block, 0, owners | major.wrapping_add(1) & self.major_mask());
                return true;
            }
            Self::Split { .. } => {
                let (start, shift) = window(self.first_bit(position));
                let advanced = word(&block[start..], 0) + (1 << shift);
                set_word(&mut block[start..], 0, advanced);
            }
        }
        false
    }
}

/// The eight bytes inside the block that hold the field at `bit`, and the field's shift in them.
#[inline]
fn window(bit: usize) -> (usize, usize) {
    let start = (bit / 8).min(56);
    (start, bit - start * 8)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packed_minors_count_like_plain_numbers() {
        for (lines, minor_bits) in [(64, 7), (448, 1), (28, 16), (16, 3)] {
            let format = CounterFormat::Split { lines: lines as u64, minor_bits, owners: false };
            let (mut block, mut major, mut minors) = ([0; 64], 0, vec![0u32; lines]);
            for write in 0..3000usize {
                let position = if write % 3 == 0 { lines - 1 } else { write * 7 % lines };
                minors[position] += 1;
                let overflows = minors[position] == 1 << minor_bits;
                if overflows {
                    major += 1;
                    minors.fill(0);
                }
                assert_eq!(format.advance(&mut block, position), overflows);
                for (position, &minor) in minors.iter().enumerate() {
                    assert_eq!(
                        format.get(&block, position),
                        Counter { major, minor: Some(minor as u16) }
                    );
                }
            }
        }
    }
}
