//! A padlock, one byte to a pixel, stored as textures are: in square tiles of one AES block each.

use crate::memory::{LINE_BYTES, Line};

pub const SIDE: usize = 64;
pub const TILE: usize = 4;
pub const BYTES: usize = SIDE * SIDE;
pub const LINES: usize = BYTES / LINE_BYTES as usize;

#[derive(Clone, Copy, PartialEq)]
pub enum Drawing {
    Locked,
    Unlocked,
}

/// Where a pixel lies among the picture's bytes.
pub fn offset(x: usize, y: usize) -> usize {
    let tile = y / TILE * (SIDE / TILE) + x / TILE;
    (tile * TILE + y % TILE) * TILE + x % TILE
}

impl Drawing {
    pub const NAMED: [(&str, Self); 2] = [("locked", Self::Locked), ("unlocked", Self::Unlocked)];

    /// From 0, the paper, to 255, full ink.
    fn ink(self, x: i32, y: i32) -> u8 {
        // The open shackle is lifted, and has swung round its left leg.
        let (centre, top) = if self == Self::Locked { (38, 20) } else { (18, 16) };
        let across = (2 * (x - centre) + 1).abs();
        let from_axis = across.pow(2) + (2 * (y - top).min(0)).pow(2);
        let leg_end = if self == Self::Unlocked && x < centre { 22 } else { 32 };
        let shackle = (15 * 15..=25 * 25).contains(&from_axis) && y < leg_end;
        let body = (20..56).contains(&x) && (32..60).contains(&y);
        let keyhole = (2 * x - 75).pow(2) + (2 * y - 85).pow(2) < 80
            || (36..40).contains(&x) && (44..54).contains(&y);
        match (body, keyhole, shackle) {
            (true, true, _) => 40,
            (true, ..) => 255,
            (.., true) => 160,
            _ => 0,
        }
    }

    pub fn lines(self) -> Vec<Line> {
        let mut bytes = [0; BYTES];
        for (x, y) in (0..BYTES).map(|pixel| (pixel % SIDE, pixel / SIDE)) {
            bytes[offset(x, y)] = self.ink(x as i32, y as i32);
        }
        bytes.as_chunks().0.to_vec()
    }
}
