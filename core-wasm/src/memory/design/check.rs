//! The choices of parts that cannot work, each with its nearest fix.

use super::morphable::LINES as MORPHABLE_LINES;
use super::settings::*;
use super::{Access, CounterFormat, Design, Tree};
use crate::protocol::Problem;
use crate::scenario::{Setting, Settings};

const MOST_HASHES: u64 = 64;

fn require(holds: bool, setting: &Setting, value: &str, cause: &str) -> Result<(), Problem> {
    if holds { Ok(()) } else { Err(setting.refuse(cause, value)) }
}

/// `count` and `bits` are the settings that gave the format its counters and their width.
fn fits(format: CounterFormat, room: u64, count: &Setting, bits: &Setting) -> Result<(), Problem> {
    match format {
        CounterFormat::Split { lines, minor_bits, .. } if lines * minor_bits as u64 > room => {
            let cause = format!(
                "{lines} minor counters of {minor_bits} bits do not fit in the {room} bits that a block has for them."
            );
            // A block that has just given up room to its MAC loses a bit of each minor.
            Err(match room / lines + 1 == minor_bits as u64 && room < 448 && minor_bits > 1 {
                true => bits.refuse(cause, &(room / lines).to_string()),
                false => count.refuse(cause, &(room / minor_bits as u64).to_string()),
            })
        }
        CounterFormat::Monolithic { lines, .. } => {
            require(lines <= 8, count, "8", "A block holds at most eight monolithic counters.")
        }
        CounterFormat::Morphable { lines } => {
            let nearest =
                lines.next_power_of_two().clamp(*MORPHABLE_LINES.start(), *MORPHABLE_LINES.end());
            let cause = "Morphable counters come 8, 16, 32, 64 or 128 to a block.";
            require(lines == nearest, count, &nearest.to_string(), cause)
        }
        CounterFormat::Split { .. } => Ok(()),
    }
}

fn check_tree(settings: &Settings, design: &Design, tree: Tree) -> Result<(), Problem> {
    let has_blocks = design.mac.is_some_and(|mac| !mac.in_ecc) && tree.counters.is_none();
    let cause = "A tree over the data hashes its MAC blocks, so it needs hashes, and MACs in blocks of their own.";
    require(!tree.over_data || has_blocks, &OVER_DATA, "false", cause)?;
    let Some(formats) = tree.counters else {
        return require(
            tree.arities[0] <= MOST_HASHES,
            &ARITY,
            "64",
            "A node of hashes cannot be that wide: the upper limit is 64.",
        );
    };
    for (format, arity) in formats.into_iter().zip([&ARITY, &UPPER_ARITY]) {
        fits(format, minor_room(settings), arity, &NODE_MINOR_BITS)?;
    }
    let rebuilds =
        matches!(design.persistence, Persistence::Leaf | Persistence::Triad | Persistence::Osiris);
    let cause = "That persistence rebuilds the tree from its leaves, and a node's counters cannot be computed from its children.";
    require(!rebuilds, &PERSISTENCE, "anubis", cause)
}

fn check_access(settings: &Settings, design: &Design) -> Result<(), Problem> {
    if design.access.needs_keys() {
        let cause = "That access control gives each VM a key of its own, which needs XTS or XEX with many keys.";
        require(is_tweaked(settings), &ACCESS, "enclave", cause)?;
        require(design.multi_key, &MULTI_KEY, "true", cause)?;
    }
    let fits = design.access != Access::OwnerBit || design.mac.is_none_or(|mac| mac.bits <= 56);
    require(
        fits,
        &MAC_BITS,
        "28",
        "The owner bit takes one of the eight bytes of a line's ECC bits.",
    )
}

pub fn check(settings: &Settings) -> Result<(), Problem> {
    let design = Design::of(settings);
    check_access(settings, &design)?;
    let Some(format) = design.counters else { return Ok(()) };
    fits(format, minor_room(settings), &PER_BLOCK, &MINOR_BITS)?;
    let cause = "Parity stands in for the ECC bits that the MACs have taken.";
    require(design.mac.is_none_or(|mac| mac.in_ecc || !mac.corrects), &MAC_PLACE, "ecc", cause)?;
    if guesses_counters(settings) {
        require(
            design.mac.is_some(),
            &MACS,
            "true",
            "Recovery tests each guess at a counter against the line's MAC.",
        )?;
        let cause = "A MAC that leaves the counter out cannot tell recovery which guess is right.";
        require(settings.flag(&MAC_COUNTER), &MAC_COUNTER, "true", cause)?;
    }
    design.tree.map_or(Ok(()), |tree| check_tree(settings, &design, tree))
}
