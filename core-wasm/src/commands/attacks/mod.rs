//! What the attacker does to the bytes off chip.

mod captures;
mod explain;
mod forge;
pub mod host;
pub mod infer;
mod pads;
mod scan;
pub mod victim;

use super::{CommandSpec, Next, Parsed, Plan, Role, info};
use crate::attacker::ATTACKER;
use crate::kernel::Draft;
use crate::protocol::{DataKind, EventKind, Operation, Place, Problem};
use crate::scenario::Words;
use crate::world::World;
use captures::{capture, compare, replay};
use forge::{splice, tamper};
use scan::scan;

const fn attack(
    usage: &'static str,
    example: &'static str,
    help: &'static str,
    parse: fn(&mut Words<'_>, &mut Plan<'_>) -> Parsed,
) -> CommandSpec {
    CommandSpec { info: info("Attacks", usage, example, help), role: Role::Attack, parse }
}

const fn forgery(attack: CommandSpec) -> CommandSpec {
    CommandSpec { role: Role::Forgery, ..attack }
}

pub const COMMANDS: &[CommandSpec] = &[
    attack(
        "scan \"text\"",
        "scan \"balance\"",
        "Searches all that ever crossed a bus or lies off chip: leaked or hidden.",
        |words, plan| scan(words, plan, true),
    ),
    attack(
        "scan memory \"text\"",
        "scan memory \"balance\"",
        "Searches only main memory, as it is now.",
        |words, plan| scan(words, plan, false),
    ),
    attack(
        "scan pads",
        "scan pads",
        "Looks for a pad that has encrypted twice: leaked or hidden.",
        pads::scan_pads,
    ),
    forgery(attack(
        "tamper TARGET [byte N xor MASK]",
        "tamper data 0x40",
        "Flips bits; by default the first bit of the target's own field.",
        tamper,
    )),
    forgery(attack(
        "splice TARGET TARGET",
        "splice data 0x40 data 0x80",
        "Swaps two blocks, with their MACs or tags.",
        splice,
    )),
    attack("capture NAME TARGET", "capture before memory", "Copies a target's bytes.", capture),
    forgery(attack(
        "replay NAME",
        "replay before",
        "Puts a capture back where it came from.",
        replay,
    )),
    attack(
        "compare NAME NAME",
        "compare before after",
        "Shows two captures and their XOR: equal or different.",
        compare,
    ),
];

/// Reads an attack that has no outcome, and so can be made in the midst of another command.
pub fn timed(words: &mut Words<'_>, plan: &mut Plan<'_>) -> Option<Parsed> {
    let is_silent = |spec: &&CommandSpec| {
        spec.role == Role::Forgery && spec.info.name != "alias boot" || spec.info.name == "capture"
    };
    let spec = COMMANDS
        .iter()
        .chain(host::COMMANDS)
        .filter(is_silent)
        .find(|spec| words.accept(spec.info.name))?;
    (words.usage, plan.timed) = (spec.info.usage, Some(spec.info.name));
    Some(plan.require_real(spec.info.name).and_then(|()| (spec.parse)(words, plan)))
}

pub fn by_the_attacker(at: Place, caption: impl Into<String>) -> Draft {
    Draft::new(at, DataKind::Attack, caption)
}

fn strike(
    world: &mut World,
    from: Place,
    at: Place,
    label: &str,
    caption: String,
    (subject, operations): (&str, Vec<Operation>),
) -> Result<Next, Problem> {
    let block = if at.part == ATTACKER.part { from.clone() } else { at.clone() };
    world.k.emit(EventKind::Attack, || {
        by_the_attacker(at, caption)
            .from(from)
            .block(block)
            .label(label)
            .computes(subject, operations)
    });
    Ok(Next::DONE)
}
