//! Changing blocks: flipping bits, and swapping two.

use super::{by_the_attacker, explain, strike};
use crate::attacker::{ATTACKER, Aim, Extent};
use crate::commands::targets::{Locate, Target};
use crate::commands::{Parsed, Plan, stateless};
use crate::protocol::Problem;
use crate::scenario::Words;

pub(super) fn tamper(words: &mut Words<'_>, plan: &mut Plan<'_>) -> Parsed {
    let locate = Target::parse_block(words, plan)?;
    let flip = if words.is_done() { None } else { Some(read_flip(words)?) };
    stateless(
        by_the_attacker(ATTACKER, "The attacker reaches off chip to flip some bits.")
            .label("tamper"),
        move |world| {
            let aim = locate(&world.machine)?;
            let mut bytes = aim.read(&world.machine);
            let (position, mask) = flip.unwrap_or(aim.own_flip());
            let length = bytes.len();
            let byte = usize::try_from(position)
                .ok()
                .and_then(|position| bytes.get_mut(position))
                .ok_or_else(|| {
                    Problem::new(
                        format!("There is no byte {position} in {}.", aim.name),
                        format!("Use a byte from 0 to {}.", length - 1),
                    )
                })?;
            let caption = format!(
                "Byte {position} of {} changes from {:02x} to {:02x}; the chip knows nothing of it yet.",
                aim.name,
                *byte,
                *byte ^ mask
            );
            *byte ^= mask;
            world.attacker.overwrite(&world.k, &mut world.machine, &aim.extents, &bytes);
            let operations = explain::flip(world, &aim, &bytes, (position as usize, mask));
            strike(world, ATTACKER, aim.place, "flip", caption, (&aim.name, operations))
        },
    )
}

fn read_flip(words: &mut Words<'_>) -> Result<(u64, u8), Problem> {
    words.require("byte")?;
    let position = words.number("The byte")?;
    words.require("xor")?;
    let mask = u8::try_from(words.number("The mask")?).ok().filter(|&mask| mask != 0);
    Ok((
        position,
        mask.ok_or_else(|| {
            words.problem("The mask must flip bits of one byte.", "Use 1 to 255 (0xff).")
        })?,
    ))
}

pub(super) fn splice(words: &mut Words<'_>, plan: &mut Plan<'_>) -> Parsed {
    let pair: [Locate; 2] = [Target::parse_block(words, plan)?, Target::parse_block(words, plan)?];
    stateless(
        by_the_attacker(ATTACKER, "The attacker forges nothing, and just moves genuine blocks.")
            .label("splice"),
        move |world| {
            let (a, b) = (pair[0](&world.machine)?, pair[1](&world.machine)?);
            let extents = Aim::spliced([&a, &b]);
            let sealed = extents[0].len() > a.extents.len();
            let bytes = extents.each_ref().map(|extents| Extent::read_all(extents, &world.machine));
            if bytes[0].len() != bytes[1].len() {
                let cause =
                    format!("There is no swapping {} with {}: their sizes differ.", a.name, b.name);
                return Err(Problem::new(cause, "Splice two targets of one kind."));
            }
            world.attacker.overwrite(&world.k, &mut world.machine, &extents[0], &bytes[1]);
            world.attacker.overwrite(&world.k, &mut world.machine, &extents[1], &bytes[0]);
            let caption = format!(
                "The attacker swaps {} and {}{}.",
                a.name,
                b.name,
                if sealed { ", each with its own MAC" } else { "" }
            );
            let operations = explain::replaced(world, &extents[0], &bytes[0]);
            let subject = format!("{} in place of {}", b.name, a.name);
            strike(world, b.place, a.place, "swap", caption, (&subject, operations))
        },
    )
}
