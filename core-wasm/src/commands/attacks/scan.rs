//! Searching for a text.

use super::{by_the_attacker, explain};
use crate::attacker::{ATTACKER, OffChip, find_in_memory};
use crate::commands::sought::sought_text;
use crate::commands::{Parsed, Plan, Verdict, stateless};
use crate::drive::parts::sector;
use crate::kernel::Moment;
use crate::kernel::text::glimpse;
use crate::memory::parts::MEMORY;
use crate::memory::{Block, Region};
use crate::protocol::{DataKind, Operand, Outcome};
use crate::scenario::Words;
use crate::world::World;

pub(super) fn scan(words: &mut Words<'_>, plan: &mut Plan<'_>, everywhere: bool) -> Parsed {
    let text = sought_text(words)?;
    let shown = glimpse(&text);
    let scope = if everywhere {
        "all that lies off chip or ever crossed a bus"
    } else {
        "memory as it is now"
    };
    if everywhere && !plan.needs.scanned.contains(&text) {
        plan.needs.scanned.push(text.clone());
    }
    stateless(
        by_the_attacker(ATTACKER, format!("The attacker searches {scope} for {shown}."))
            .label("scan"),
        move |world| {
            let layout = &world.machine.device().layout;
            let in_memory = find_in_memory(&world.machine, &text).map(|block| {
                let caption = format!(
                    "{shown} lies in memory in {}, for anyone to read.",
                    layout.describe(block)
                );
                by_the_attacker(ATTACKER, caption)
                    .from(layout.place(block))
                    .block(layout.place(block))
            });
            let on_a_bus = world.k.wiretap.sighting(&text).filter(|_| everywhere).map(|seen| {
                by_the_attacker(
                    ATTACKER,
                    format!(
                        "{shown} crossed the {} in the clear at {}, and a probe saw it.",
                        seen.bus, seen.time
                    ),
                )
            });
            let on_disk = world.machine.drive.find(&text).filter(|_| everywhere).map(|lba| {
                let caption = format!("{shown} lies in sector {lba}, for whoever asks the drive.");
                by_the_attacker(ATTACKER, caption).from(sector(lba)).block(sector(lba))
            });
            let places =
                world.k.recorder.may_be_heard().then(|| haystacks(world, &text, everywhere));
            let operations = explain::search(&text, places.into_iter().flatten());
            let (outcome, draft) = match in_memory.or(on_a_bus).or(on_disk) {
                Some(leak) => (Outcome::Leaked, leak),
                None => {
                    let caption = format!("{shown} is nowhere in {scope}.");
                    (Outcome::Hidden, by_the_attacker(ATTACKER, caption).from(MEMORY))
                }
            };
            Ok(Verdict::end(
                outcome,
                draft.computes(
                    if everywhere { "all that is off chip" } else { "memory" },
                    operations,
                ),
            ))
        },
    )
}

/// Where the text lies or was seen; or else the blocks that the program wrote, those that hide it first.
fn haystacks(world: &World, text: &[u8], everywhere: bool) -> Vec<Operand> {
    let (machine, device) = (&world.machine, world.machine.device());
    let seen = world.k.wiretap.sighting(text).filter(|_| everywhere);
    let on_disk = || machine.drive.find(text).filter(|_| everywhere).map(OffChip::Sector);
    let found = find_in_memory(machine, text).map(OffChip::Memory);
    let blocks = match (found, seen) {
        (None, Some(seen)) => {
            return vec![Operand::new(format!("on the {}", seen.bus), DataKind::Plaintext, text)];
        }
        _ => found.or_else(on_disk).map(|block| vec![block]),
    };
    let written = || {
        let is_programs = |block: &Block| {
            block.region == Region::VAULT
                || block.region == Region::DATA && block.index < device.layout.program_lines()
        };
        let mut lines: Vec<Block> = device.store.image().blocks().filter(is_programs).collect();
        lines.sort_by_cached_key(|block| {
            let truth = world.observer.memory.latest(Moment::NOW, block.index);
            u64::from(truth.is_none_or(|bytes| memchr::memmem::find(bytes, text).is_none()))
        });
        let lines = lines.into_iter().map(OffChip::Memory);
        let sectors = machine.drive.written().into_iter().filter(|_| everywhere).take(1);
        lines.take(2).chain(sectors.map(OffChip::Sector)).collect()
    };
    let operand = |block| {
        let home = explain::home(world, block, 0);
        explain::operand(&home.name, block, &block.read(machine)).home(home)
    };
    blocks.unwrap_or_else(written).into_iter().map(operand).collect()
}
