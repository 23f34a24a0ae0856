//! How a block packs its counters: those of lines in a leaf, or of children in a tree's node.

use super::morphable;
use crate::integrity::{set_word, word};
use crate::memory::Line;
use std::fmt;
use std::ops::Range;

pub const MAJOR_BITS: usize = 64;
/// What a block of a counter tree has before its own MAC.
pub const SEALED_BYTES: usize = 56;
pub const WIDEST_NODE_MINOR: u64 = 24;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Counter {
    pub major: u64,
    /// Only a split counter has one.
    pub minor: Option<u32>,
}

impl Counter {
    #[inline(always)]
    pub fn whole(value: u64) -> Self {
        Self { major: value, minor: None }
    }

    /// The part that a write adds one to.
    pub fn low(self) -> u64 {
        self.minor.map_or(self.major, u64::from)
    }
}

impl fmt::Display for Counter {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.minor {
            Some(minor) => write!(out, "{}:{minor}", self.major),
            None => write!(out, "{}", self.major),
        }
    }
}

/// What adding one to a counter did to the rest of its block.
#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    None,
    /// The block is packed in another way, and the other counters keep their values.
    Repacked,
    /// The counters at these positions have moved on too, so all that depends on them must be redone.
    Overflowed(Range<usize>),
}

#[derive(Clone, Copy)]
pub enum CounterFormat {
    /// A little-endian major counter, then the minors, packed from the lowest bit.
    Split {
        lines: u64,
        minor_bits: usize,
        /// How many of the major's top bits are no part of it, and are left as they are.
        spare_bits: u32,
    },
    Monolithic {
        lines: u64,
        bytes: usize,
    },
    Morphable {
        lines: u64,
    },
}

impl CounterFormat {
    #[inline]
    pub fn lines(self) -> u64 {
        let (Self::Split { lines, .. }
        | Self::Monolithic { lines, .. }
        | Self::Morphable { lines }) = self;
        lines
    }

    #[inline]
    pub fn spare_bits(self) -> u32 {
        if let Self::Split { spare_bits, .. } = self { spare_bits } else { 0 }
    }

    /// With a shorter major counter, if it has one.
    pub fn sparing(mut self, bits: u32) -> Self {
        if let Self::Split { spare_bits, .. } = &mut self {
            *spare_bits = bits;
        }
        self
    }

    #[inline]
    fn major_mask(self) -> u64 {
        u64::MAX >> self.spare_bits()
    }

    /// The lowest bit of a field that a counter depends on: its own, where that has a fixed place.
    #[inline(always)]
    pub fn first_bit(self, position: usize) -> usize {
        match self {
            Self::Split { minor_bits, .. } => MAJOR_BITS + position * minor_bits,
            Self::Monolithic { bytes, .. } => position * bytes * 8,
            Self::Morphable { .. } => morphable::SHARED_BIT,
        }
    }

    #[inline(always)]
    pub fn get(self, block: &[u8], position: usize) -> Counter {
        match self {
            Self::Split { minor_bits, .. } => {
                let minor = field(block, self.first_bit(position), minor_bits) as u32;
                Counter { major: word(block, 0) & self.major_mask(), minor: Some(minor) }
            }
            Self::Monolithic { bytes, .. } => {
                Counter::whole(field(block, self.first_bit(position), bytes * 8))
            }
            Self::Morphable { lines } => {
                Counter::whole(morphable::get(block, lines as usize, position))
            }
        }
    }

    /// Adds one to a counter. No counter of the block ever has a value that it had before.
    #[inline(always)]
    pub fn advance(self, block: &mut Line, position: usize) -> Change {
        let bits = match self {
            Self::Split { minor_bits, .. } => minor_bits,
            Self::Monolithic { bytes, .. } => bytes * 8,
            Self::Morphable { lines } => {
                return morphable::advance(block, lines as usize, position);
            }
        };
        let Counter { major, minor } = self.get(block, position);
        if minor.is_some_and(|minor| minor == (1 << bits) - 1) {
            let spare = word(block, 0) & !self.major_mask();
            block.fill(0);
            set_word(block, 0, spare | major.wrapping_add(1) & self.major_mask());
            return Change::Overflowed(0..self.lines() as usize);
        }
        set_field(
            block,
            self.first_bit(position),
            bits,
            minor.map_or(major, u64::from).wrapping_add(1),
        );
        Change::None
    }

    /// How a block is packed now, in a few words.
    pub fn describe(self, block: &[u8]) -> String {
        match self {
            Self::Split { .. } => "major:minor of each".into(),
            Self::Monolithic { bytes, .. } => format!("{} bits each", bytes * 8),
            Self::Morphable { lines } => morphable::describe(block, lines as usize),
        }
    }
}

/// A field of at most 57 bits, or of whole bytes.
#[inline]
pub fn field(block: &[u8], bit: usize, bits: usize) -> u64 {
    let (start, shift) = window(bit);
    word(&block[start..], 0) >> shift & u64::MAX >> (64 - bits)
}

#[inline]
pub(super) fn set_field(block: &mut [u8], bit: usize, bits: usize, value: u64) {
    let (start, shift) = window(bit);
    let (mask, old) = (u64::MAX >> (64 - bits) << shift, word(&block[start..], 0));
    set_word(&mut block[start..], 0, old & !mask | value << shift & mask);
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
    fn a_monolithic_counter_uses_all_of_its_bytes() {
        let (format, mut block) = (CounterFormat::Monolithic { lines: 8, bytes: 7 }, [0; 64]);
        block[7..13].fill(0xff);
        format.advance(&mut block, 1);
        assert_eq!([0, 1, 2].map(|at| format.get(&block, at).major), [0, 1 << 48, 0]);
    }

    #[test]
    fn packed_minors_count_like_plain_numbers() {
        for (lines, minor_bits) in [(64, 7), (448, 1), (28, 16), (16, 3), (16, 24)] {
            let format = CounterFormat::Split { lines: lines as u64, minor_bits, spare_bits: 0 };
            let (mut block, mut major, mut minors) = ([0; 64], 0, vec![0u32; lines]);
            for write in 0..3000usize {
                let position = if write % 3 == 0 { lines - 1 } else { write * 7 % lines };
                minors[position] += 1;
                let overflows = minors[position] == 1 << minor_bits;
                if overflows {
                    major += 1;
                    minors.fill(0);
                }
                assert_eq!(format.advance(&mut block, position) != Change::None, overflows);
                for (position, &minor) in minors.iter().enumerate() {
                    assert_eq!(format.get(&block, position), Counter { major, minor: Some(minor) });
                }
            }
        }
    }
}
