//! ChampSim's instruction trace: records of a fixed size, with no header, times or access sizes.

use super::{Binary, Format, Framed, Item, Line};
use crate::trace::Entry;

pub const FORMAT: Format = Format {
    name: "champsim",
    title: "ChampSim",
    entry: Entry::Core,
    binary: Some(Binary { fits: fits::<64>, next: next::<64, 16, 32> }),
    ..Format::BASE
};

pub const CLOUDSUITE: Format = Format {
    name: "champsim-cloudsuite",
    title: "ChampSim for CloudSuite",
    binary: Some(Binary { fits: fits::<96>, next: next::<96, 24, 56> }),
    ..FORMAT
};

/// The instruction pointer is followed by two flags: is a branch, and is taken.
fn has_flags(record: &[u8]) -> bool {
    record[8] <= 1 && record[9] <= 1
}

fn fits<const BYTES: usize>(head: &[u8]) -> bool {
    let is_instruction =
        |record: &[u8]| has_flags(record) && record[..8] != [0; 8] && matches!(record[7], 0 | 0xFF);
    head.len() >= BYTES
        && head.len().is_multiple_of(BYTES)
        && head.chunks(BYTES).all(is_instruction)
}

/// Up to four addresses. Zero marks one that is not used.
fn addresses(bytes: &[u8]) -> [u64; 4] {
    let words = bytes.as_chunks().0;
    std::array::from_fn(|at| words.get(at).map_or(0, |word| u64::from_le_bytes(*word)))
}

/// `STORES` and `LOADS` are where those addresses start in a record.
fn next<const BYTES: usize, const STORES: usize, const LOADS: usize>(
    bytes: &[u8],
    _: bool,
) -> Framed {
    let Some(record) = bytes.get(..BYTES) else { return Ok(None) };
    let item = if has_flags(record) {
        Item::Instruction {
            loads: addresses(&record[LOADS..]),
            stores: addresses(&record[STORES..LOADS]),
        }
    } else {
        Item::Line(Line::Unusable("Its branch flags are not 0 or 1, so it is not an instruction."))
    };
    Ok(Some((BYTES, item)))
}
