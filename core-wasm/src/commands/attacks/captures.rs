//! Copying bytes, and later replaying or comparing them.

use super::{by_the_attacker, strike};
use crate::attacker::{ATTACKER, Capture, Loot};
use crate::commands::targets::Target;
use crate::commands::{Parsed, Plan, Verdict, stateless};
use crate::kernel::text::{counted, hex, quoted, suggestion};
use crate::protocol::{Outcome, Place, Problem};
use crate::scenario::Words;
use crate::world::World;

pub(super) fn capture(words: &mut Words<'_>, plan: &mut Plan<'_>) -> Parsed {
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

pub(super) fn replay(words: &mut Words<'_>, plan: &mut Plan<'_>) -> Parsed {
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

pub(super) fn compare(words: &mut Words<'_>, plan: &mut Plan<'_>) -> Parsed {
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
