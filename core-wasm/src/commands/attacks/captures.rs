//! Copying bytes, and later replaying or comparing them.

use super::{by_the_attacker, explain, strike};
use crate::attacker::{ATTACKER, Capture, Contents, Extent};
use crate::commands::targets::Target;
use crate::commands::{Parsed, Plan, Verdict, stateless};
use crate::kernel::text::{counted, hex, quoted, suggestion};
use crate::protocol::{DataKind, Operand, Operation, OperationKind, Outcome, Place, Problem};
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
            let (of, from, contents) = match &target {
                Target::Block(locate) => {
                    let aim = locate(&world.machine)?;
                    let bytes = aim.read(&world.machine);
                    (aim.name.clone(), aim.place.clone(), Contents::Bytes(aim, bytes))
                }
                Target::Whole(of, copy) => {
                    let snapshot = copy(&world.machine);
                    (of.to_string(), snapshot.place(), Contents::Whole(snapshot))
                }
            };
            let caption = format!(
                "A copy of {of} is put aside as “{name}”; nothing changes, so nothing can notice."
            );
            let kept = world.attacker.keep(&world.k, Capture { name: name.clone(), of, contents });
            strike(world, from, kept, "copy", caption, ("", Vec::new()))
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
    let found = world.attacker.captures.get_full(name);
    let missing =
        || Problem::new(format!("Nothing was captured as {}.", quoted(name)), "Capture it first.");
    found.map(|(number, _, capture)| (number, capture.clone())).ok_or_else(missing)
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
            let (number, Capture { of, contents, .. }) = find_capture(world, &name)?;
            let (place, changed, operations) = match contents {
                Contents::Bytes(aim, bytes) => {
                    let before = aim.read(&world.machine);
                    world.attacker.overwrite(&world.k, &mut world.machine, &aim.extents, &bytes);
                    (
                        aim.place,
                        u64::from(before != bytes),
                        explain::replaced(world, &aim.extents, &before),
                    )
                }
                Contents::Whole(snapshot) => {
                    let (changed, marked) =
                        world.attacker.replay(&world.k, &mut world.machine, &*snapshot);
                    let extents = marked
                        .iter()
                        .map(|(block, bytes)| Extent { block: *block, bytes: 0..bytes.len() });
                    let before: Vec<u8> =
                        marked.iter().flat_map(|(_, bytes)| bytes).copied().collect();
                    (
                        snapshot.place(),
                        changed,
                        explain::replaced(world, &extents.collect::<Vec<_>>(), &before),
                    )
                }
            };
            let caption = format!(
                "The old copy of {of} goes back, which changes {}; what is on chip stays as it is.",
                counted(changed, "block")
            );
            strike(
                world,
                Place::at("attacker", number as u64),
                place,
                "replay",
                caption,
                (&format!("the old copy of {of}"), operations),
            )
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
            let (equal, xor) = match (&a.contents, &b.contents) {
                (Contents::Bytes(_, a), Contents::Bytes(_, b)) => {
                    (a == b, Some(crate::attacker::xor(a, b)))
                }
                (Contents::Whole(a), Contents::Whole(b)) => (a.equals(&**b), None),
                _ => (false, None),
            };
            let operations = xor.as_ref().map(|xor| {
                let inputs = [&a, &b].map(|capture| match &capture.contents {
                    Contents::Bytes(aim, bytes) => {
                        let copy = explain::operand(format!("“{}”", capture.name), aim.extents[0].block, &bytes[..xor.len()]);
                        Some(copy.origin(format!("The attacker's copy of {}.", capture.of)))
                    }
                    Contents::Whole(_) => None,
                });
                let origin = "Zero wherever the two agree. If they share a pad, it is the XOR of their texts.";
                let xor = Operand::new("their XOR", DataKind::Control, xor).marked().origin(origin);
                vec![Operation::new(OperationKind::Xor, inputs.into_iter().flatten().collect::<Vec<_>>(), xor)]
            });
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
                by_the_attacker(ATTACKER, caption)
                    .block(ATTACKER)
                    .computes("two captures", operations.unwrap_or_default()),
            ))
        },
    )
}
