//! What the attacker does to the bytes off chip.

use super::targets::{Locate, Target};
use super::{CommandSpec, Next, Parsed, Plan, Role, Verdict, info, stateless};
use crate::attacker::{ATTACKER, Capture, Extent, Loot, find_in_memory};
use crate::drive::parts::sector;
use crate::kernel::Draft;
use crate::kernel::text::{counted, glimpse, hex, quoted, suggestion};
use crate::memory::parts::MEMORY;
use crate::protocol::{DataKind, EventKind, Outcome, Place, Problem};
use crate::scenario::Words;
use crate::world::World;

const SHORTEST_SCAN: usize = 4;
const LONGEST_SCAN: usize = 512;

const fn attack(
    usage: &'static str,
    example: &'static str,
    help: &'static str,
    parse: fn(&mut Words<'_>, &mut Plan<'_>) -> Parsed,
) -> CommandSpec {
    CommandSpec { info: info("Attacks", usage, example, help), role: Role::Attack, parse }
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
        "tamper TARGET [byte N xor MASK]",
        "tamper data 0x40",
        "Flips bits; by default the first bit of the target's own field.",
        tamper,
    ),
    attack(
        "splice TARGET TARGET",
        "splice data 0x40 data 0x80",
        "Swaps two blocks, with their MACs or tags.",
        splice,
    ),
    attack("capture NAME TARGET", "capture before memory", "Copies a target's bytes.", capture),
    attack("replay NAME", "replay before", "Puts a capture back where it came from.", replay),
    attack(
        "compare NAME NAME",
        "compare before after",
        "Shows two captures and their XOR: equal or different.",
        compare,
    ),
];

pub fn by_the_attacker(at: Place, caption: impl Into<String>) -> Draft {
    Draft::new(at, DataKind::Attack, caption)
}

fn strike(
    world: &mut World,
    from: Place,
    at: Place,
    label: &str,
    caption: String,
) -> Result<Next, Problem> {
    let block = if at.part == ATTACKER.part { from.clone() } else { at.clone() };
    world.k.emit(EventKind::Attack, || {
        by_the_attacker(at, caption).from(from).block(block).label(label)
    });
    Ok(Next::DONE)
}

/// Reads the text that an attacker looks for.
pub fn sought_text(words: &mut Words<'_>) -> Result<Vec<u8>, Problem> {
    let text = words.text(LONGEST_SCAN)?;
    if text.len() < SHORTEST_SCAN {
        let cause = "So short a text could turn up in ciphertext by chance.";
        return Err(words.problem(cause, format!("Search for at least {SHORTEST_SCAN} bytes.")));
    }
    Ok(text)
}

fn scan(words: &mut Words<'_>, plan: &mut Plan<'_>, everywhere: bool) -> Parsed {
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

fn tamper(words: &mut Words<'_>, plan: &mut Plan<'_>) -> Parsed {
    let locate = Target::parse_block(words, plan)?;
    let flip = if words.is_done() { None } else { Some(read_flip(words)?) };
    stateless(
        by_the_attacker(ATTACKER, "The attacker reaches off chip to flip some bits.")
            .label("tamper"),
        move |world| {
            let aim = locate(&world.machine)?;
            let mut bytes = aim.read(&world.machine);
            let (position, mask) = flip.unwrap_or((aim.own_bit as u64 / 8, 1 << (aim.own_bit % 8)));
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
            strike(world, ATTACKER, aim.place, "flip", caption)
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

fn splice(words: &mut Words<'_>, plan: &mut Plan<'_>) -> Parsed {
    let pair: [Locate; 2] = [Target::parse_block(words, plan)?, Target::parse_block(words, plan)?];
    stateless(
        by_the_attacker(ATTACKER, "The attacker forges nothing, and just moves genuine blocks.")
            .label("splice"),
        move |world| {
            let (a, b) = (pair[0](&world.machine)?, pair[1](&world.machine)?);
            let sealed = !a.seal.is_empty() && !b.seal.is_empty();
            let extents = [&a, &b]
                .map(|aim| [&aim.extents[..], if sealed { &aim.seal } else { &[] }].concat());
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
            strike(world, b.place, a.place, "swap", caption)
        },
    )
}

fn capture(words: &mut Words<'_>, plan: &mut Plan<'_>) -> Parsed {
    let name = words.word("The capture's name")?.to_owned();
    plan.captures.insert(name.clone());
    let target = Target::parse(words, plan)?;
    stateless(
        by_the_attacker(ATTACKER, "The attacker needs no key to copy what lies off chip.")
            .label("capture"),
        move |world| {
            let (of, from, loot) = match &target {
                Target::Block(locate) => {
                    let aim = locate(&world.machine)?;
                    let bytes = aim.read(&world.machine);
                    (aim.name.clone(), aim.place.clone(), Loot::Bytes(aim, bytes))
                }
                Target::Whole(of, copy) => {
                    let snapshot = copy(&world.machine);
                    (of.to_string(), snapshot.place(), Loot::Whole(snapshot))
                }
            };
            let caption = format!(
                "A copy of {of} is put aside as “{name}”; nothing changes, so nothing can notice."
            );
            let kept = world.attacker.keep(&world.k, Capture { name: name.clone(), of, loot });
            strike(world, from, kept, "copy", caption)
        },
    )
}

fn captured_name(words: &mut Words<'_>, plan: &Plan<'_>) -> Result<String, Problem> {
    let name = words.word("The capture's name")?;
    if plan.captures.contains(name) {
        return Ok(name.into());
    }
    let known: Vec<&str> = plan.captures.iter().take(20).map(String::as_str).collect();
    let fix = if known.is_empty() {
        format!("Put `capture {name} memory` before it.")
    } else {
        suggestion(name, &known)
    };
    Err(words.problem(format!("No earlier line captures {}.", quoted(name)), fix))
}

fn find_capture(world: &World, name: &str) -> Result<(usize, Capture), Problem> {
    let found =
        world.attacker.captures.iter().enumerate().find(|(_, capture)| capture.name == name);
    let missing =
        || Problem::new(format!("Nothing was captured as {}.", quoted(name)), "Capture it first.");
    found.map(|(number, capture)| (number, capture.clone())).ok_or_else(missing)
}

fn replay(words: &mut Words<'_>, plan: &mut Plan<'_>) -> Parsed {
    let name = captured_name(words, plan)?;
    stateless(
        by_the_attacker(
            ATTACKER,
            format!("The attacker takes out “{name}”: old bytes that were once genuine."),
        )
        .label("replay"),
        move |world| {
            let (number, Capture { of, loot, .. }) = find_capture(world, &name)?;
            let (place, changed) = match loot {
                Loot::Bytes(aim, bytes) => {
                    let changed = aim.read(&world.machine) != bytes;
                    world.attacker.overwrite(&world.k, &mut world.machine, &aim.extents, &bytes);
                    (aim.place, u64::from(changed))
                }
                Loot::Whole(snapshot) => (
                    snapshot.place(),
                    world.attacker.replay(&world.k, &mut world.machine, &*snapshot),
                ),
            };
            let caption = format!(
                "The old copy of {of} goes back, which changes {}; what is on chip stays as it is.",
                counted(changed, "block")
            );
            strike(world, Place::at("attacker", number as u64), place, "replay", caption)
        },
    )
}

fn compare(words: &mut Words<'_>, plan: &mut Plan<'_>) -> Parsed {
    let names = [captured_name(words, plan)?, captured_name(words, plan)?];
    let both = format!("“{}” and “{}”", names[0], names[1]);
    stateless(
        by_the_attacker(ATTACKER, format!("The attacker lays {both} side by side."))
            .label("compare"),
        move |world| {
            let ((first, a), (second, b)) =
                (find_capture(world, &names[0])?, find_capture(world, &names[1])?);
            world.attacker.compared.set(&world.k, Some([first, second]));
            let (equal, xor) = match (&a.loot, &b.loot) {
                (Loot::Bytes(_, a), Loot::Bytes(_, b)) => {
                    (a == b, Some(crate::attacker::xor(a, b)))
                }
                (Loot::Whole(a), Loot::Whole(b)) => (a.equals(&**b), None),
                _ => (false, None),
            };
            let caption = match xor {
                _ if equal => format!(
                    "{both} are equal, byte for byte, which the attacker sees without any key."
                ),
                Some(xor) => {
                    let same = xor.iter().filter(|&&byte| byte == 0).count();
                    format!(
                        "{both} differ: their XOR begins {}…, and {same} of its {} bytes are zero.",
                        hex(&xor[..xor.len().min(8)]),
                        xor.len()
                    )
                }
                None => format!("{both} differ."),
            };
            Ok(Verdict::end(
                if equal { Outcome::Equal } else { Outcome::Different },
                by_the_attacker(ATTACKER, caption).block(ATTACKER),
            ))
        },
    )
}
