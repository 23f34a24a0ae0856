//! The two formats of "Morphable Counters" (MICRO 2018, §III and §IV), in the 56 B before a MAC.
//!
//! Zero counter compression (ZCC): a major, a bitmap of the minors that are not zero, and a pool
//! that only those share. Minor counter rebasing (MCR): a major, and two sets of 3-bit minors, each
//! over a 7-bit base. A block of fewer than the paper's 128 counters has a pool in proportion.

use super::Change;
use super::counters::{MAJOR_BITS, SEALED_BYTES, field, set_field};
use crate::memory::Line;
use std::ops::{Range, RangeInclusive};

pub const LINES: RangeInclusive<u64> = 8..=128;
/// A bit of the major in both formats.
pub const SHARED_BIT: usize = 2 * BASE_BITS;
const FORMAT_BIT: usize = 63;
const ZCC_MAJOR_BITS: usize = 56;
const ZCC_WIDTHS: [usize; 6] = [16, 8, 7, 6, 5, 4];
const BASE_BITS: usize = 7;
const MCR_MINOR_BITS: usize = 3;
const LARGEST_BASE: u64 = (1 << BASE_BITS) - 1;
const LARGEST_MCR_MINOR: u64 = (1 << MCR_MINOR_BITS) - 1;

fn is_mcr(block: &[u8]) -> bool {
    field(block, FORMAT_BIT, 1) == 1
}

fn bitmap(block: &[u8], count: usize) -> u128 {
    let bits = block[MAJOR_BITS / 8..].first_chunk().map_or(0, |bytes| u128::from_le_bytes(*bytes));
    bits & u128::MAX >> (128 - count)
}

/// The width of each minor when `used` of them share the pool, unless they are too many.
fn width(count: usize, used: usize) -> Option<usize> {
    ZCC_WIDTHS.into_iter().find(|width| width * used <= 2 * count)
}

fn mcr_major(block: &[u8]) -> u64 {
    field(block, SHARED_BIT, ZCC_MAJOR_BITS - BASE_BITS)
}

fn mcr_minor_bit(position: usize) -> usize {
    MAJOR_BITS + position * MCR_MINOR_BITS
}

fn minor(block: &[u8], count: usize, position: usize) -> u64 {
    if is_mcr(block) {
        return field(block, mcr_minor_bit(position), MCR_MINOR_BITS);
    }
    let used = bitmap(block, count);
    if used >> position & 1 == 0 {
        return 0;
    }
    let rank = (used & ((1 << position) - 1)).count_ones() as usize;
    // Only forged bytes have more minors than the pool holds.
    let width = width(count, used.count_ones() as usize);
    width.map_or(0, |width| field(block, MAJOR_BITS + count + rank * width, width))
}

#[inline(never)]
pub fn get(block: &[u8], count: usize, position: usize) -> u64 {
    let base = match is_mcr(block) {
        true => {
            mcr_major(block) << BASE_BITS
                | field(block, 2 * position / count * BASE_BITS, BASE_BITS)
        }
        false => field(block, 0, ZCC_MAJOR_BITS),
    };
    base + minor(block, count, position)
}

/// All counters start again from one major, in ZCC.
fn reset(block: &mut Line, count: usize, major: u64) -> Change {
    block[..SEALED_BYTES].fill(0);
    set_field(block, 0, ZCC_MAJOR_BITS, major);
    Change::Overflowed(0..count)
}

fn advance_zcc(block: &mut Line, count: usize, position: usize) -> Change {
    let major = field(block, 0, ZCC_MAJOR_BITS);
    let mut minors: Vec<u64> = (0..count).map(|at| minor(block, count, at)).collect();
    minors[position] += 1;
    let used = minors.iter().enumerate().filter(|(_, minor)| **minor > 0);
    let (width, largest) =
        (width(count, used.clone().count()), minors.iter().copied().max().unwrap_or(0));
    if largest >> width.unwrap_or(MCR_MINOR_BITS) > 0 {
        return reset(block, count, major + largest + 1);
    }
    block[MAJOR_BITS / 8..SEALED_BYTES].fill(0);
    let Some(width) = width else {
        let base = major & LARGEST_BASE;
        set_field(
            block,
            0,
            MAJOR_BITS,
            1 << FORMAT_BIT | major >> BASE_BITS << SHARED_BIT | base << BASE_BITS | base,
        );
        used.for_each(|(at, &minor)| set_field(block, mcr_minor_bit(at), MCR_MINOR_BITS, minor));
        return Change::Repacked;
    };
    for (rank, (at, &minor)) in used.enumerate() {
        set_field(block, MAJOR_BITS + at, 1, 1);
        set_field(block, MAJOR_BITS + count + rank * width, width, minor);
    }
    Change::None
}

fn advance_mcr(block: &mut Line, count: usize, position: usize) -> Change {
    let own = minor(block, count, position);
    if own < LARGEST_MCR_MINOR {
        set_field(block, mcr_minor_bit(position), MCR_MINOR_BITS, own + 1);
        return Change::None;
    }
    let number = 2 * position / count;
    let set: Range<usize> = number * count / 2..(number + 1) * count / 2;
    let smallest = set.clone().map(|at| minor(block, count, at)).min().unwrap_or(0);
    let rise = if smallest > 0 { smallest } else { LARGEST_MCR_MINOR + 1 };
    let base = field(block, number * BASE_BITS, BASE_BITS) + rise;
    if base > LARGEST_BASE {
        return reset(block, count, (mcr_major(block) + 2) << BASE_BITS);
    }
    set_field(block, number * BASE_BITS, BASE_BITS, base);
    for at in set.clone() {
        let value = (minor(block, count, at) + u64::from(at == position)).saturating_sub(rise);
        set_field(block, mcr_minor_bit(at), MCR_MINOR_BITS, value);
    }
    if smallest > 0 { Change::Repacked } else { Change::Overflowed(set) }
}

#[inline(never)]
pub fn advance(block: &mut Line, count: usize, position: usize) -> Change {
    if is_mcr(block) {
        advance_mcr(block, count, position)
    } else {
        advance_zcc(block, count, position)
    }
}

pub fn describe(block: &[u8], count: usize) -> String {
    if is_mcr(block) {
        let [low, high] = [0, count - 1].map(|at| get(block, count, at) - minor(block, count, at));
        return format!("MCR: 3 bits each, over bases {low} and {high}");
    }
    let used = bitmap(block, count).count_ones() as usize;
    format!("ZCC: {used} in use, with {} bits each", width(count, used).unwrap_or(0))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernel::random::rng;
    use rand::RngExt;

    #[test]
    fn the_widths_are_the_papers() {
        let widths = [16, 17, 32, 36, 42, 51, 52, 64, 65].map(|used| width(128, used));
        assert_eq!(
            widths,
            [Some(16), Some(8), Some(8), Some(7), Some(6), Some(5), Some(4), Some(4), None]
        );
    }

    #[test]
    fn the_papers_worst_case_overflows_at_write_67() {
        let (mut block, mut writes) = ([0; 64], (0..52).chain(std::iter::repeat(0)));
        let first = writes.position(|position| advance(&mut block, 128, position) != Change::None);
        assert_eq!(first, Some(66));
    }

    #[test]
    fn even_writes_only_ever_rebase_until_a_base_is_full() {
        let mut block = [0; 64];
        let changes = (0..128 * 130).map(|write| advance(&mut block, 128, write % 128));
        assert!(changes.into_iter().all(|change| !matches!(change, Change::Overflowed(_))));
        assert_eq!(get(&block, 128, 77), 130);
    }

    #[test]
    fn a_base_takes_all_of_its_seven_bits_and_is_described() {
        let mut block = [0; 64];
        (0..128 * 7).for_each(|write| _ = advance(&mut block, 128, write % 128));
        set_field(&mut block, 0, BASE_BITS, 120);
        assert!(advance(&mut block, 128, 0) == Change::Repacked);
        assert_eq!(describe(&block, 128), "MCR: 3 bits each, over bases 127 and 0");
    }

    #[test]
    fn counters_only_rise_and_only_those_reported_move() {
        for (count, spread) in [(128, 128), (128, 70), (128, 3), (16, 16), (8, 8), (8, 5)] {
            let (mut block, mut random) = ([0; 64], rng(1, "test", spread as u64));
            block[SEALED_BYTES..].fill(0xa5);
            let mut values = vec![0; count];
            for _ in 0..20_000 {
                let position = random.random_range(0..spread);
                let moved = match advance(&mut block, count, position) {
                    Change::Overflowed(moved) => moved,
                    _ => 0..0,
                };
                for (at, old) in values.iter_mut().enumerate() {
                    let new = get(&block, count, at);
                    assert!(if moved.contains(&at) {
                        new > *old
                    } else {
                        new == *old + u64::from(at == position)
                    });
                    *old = new;
                }
            }
            assert_eq!(block[SEALED_BYTES..], [0xa5; 8]);
        }
    }
}
