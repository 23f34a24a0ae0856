//! Searching for a text.

use super::by_the_attacker;
use crate::attacker::{ATTACKER, find_in_memory};
use crate::commands::{Parsed, Plan, Verdict, stateless};
use crate::drive::parts::sector;
use crate::kernel::text::glimpse;
use crate::memory::parts::MEMORY;
use crate::protocol::{Outcome, Problem};
use crate::scenario::Words;

const SHORTEST_SCAN: usize = 4;
const LONGEST_SCAN: usize = 512;

/// Reads the text that an attacker looks for.
pub fn sought_text(words: &mut Words<'_>) -> Result<Vec<u8>, Problem> {
    let text = words.text(LONGEST_SCAN)?;
    if text.len() < SHORTEST_SCAN {
        let cause = "So short a text could turn up in ciphertext by chance.";
        return Err(words.problem(cause, format!("Search for at least {SHORTEST_SCAN} bytes.")));
    }
    Ok(text)
}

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
            Ok(match in_memory.or(on_a_bus).or(on_disk) {
                Some(leak) => Verdict::end(Outcome::Leaked, leak),
                None => Verdict::end(
                    Outcome::Hidden,
                    by_the_attacker(ATTACKER, format!("{shown} is nowhere in {scope}."))
                        .from(MEMORY),
                ),
            })
        },
    )
}
