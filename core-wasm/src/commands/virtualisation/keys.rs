//! Programming the key table, and trying to change TME's configuration.

use super::privilege::{host_only, privileged};
use super::{GROUP, fitting_key_id};
use crate::commands::{CommandSpec, Next, Parsed, Plan, Role, announce, info, stateless};
use crate::memory::parts::{CONTROLLER, CORE};
use crate::memory::protection::tme::{KeyMode, settings};
use crate::protocol::{EventKind, Problem};
use crate::scenario::Words;
use crate::world::World;

pub const COMMANDS: &[CommandSpec] = &[
    CommandSpec {
        info: info(
            GROUP,
            "key program ID MODE [\"text\"]",
            "key program 3 hardware",
            "Sets a KeyID to `hardware`, `software` with the text as its key, `none` or `platform`.",
        ),
        role: Role::Program,
        parse: |words, plan| {
            let key_id = programmable(words, plan)?;
            let mode =
                KeyMode::NAMED[words.one_of("The mode", &KeyMode::NAMED.map(|named| named.0))?].1;
            let given = match mode {
                KeyMode::Software => words.text(settings::cipher(plan.settings).key_bytes())?,
                _ => Vec::new(),
            };
            programming(key_id, mode, given)
        },
    },
    CommandSpec {
        info: info(
            GROUP,
            "key clear ID",
            "key clear 3",
            "Forgets a KeyID's key. The KeyID then uses the platform key.",
        ),
        role: Role::Program,
        parse: |words, plan| programming(programmable(words, plan)?, KeyMode::Platform, Vec::new()),
    },
    CommandSpec {
        info: info(
            GROUP,
            "tme bypass STATE",
            "tme bypass on",
            "Tries to turn the bypass `on` or `off` after boot, which `tme.lock` refuses.",
        ),
        role: Role::Program,
        parse: |words, plan| host_only(bypass(words, plan)),
    },
];

fn programmable(words: &mut Words<'_>, plan: &Plan<'_>) -> Result<u16, Problem> {
    match words.number("The KeyID")? {
        0 => Err(words.problem(
            "KeyID 0 cannot be programmed: it always has the platform key, made at boot.",
            "Use a KeyID from 1 up.",
        )),
        key_id => fitting_key_id(plan.settings, key_id),
    }
}

/// The command is not refused, so that one script can run under every protection.
fn ignore(world: &mut World, lacking: &str) {
    let scheme = world.machine.controller().scheme.choice.value;
    world.k.emit(EventKind::Update, || {
        announce(CONTROLLER, format!("Nothing changes, because `{scheme}` has no {lacking}."))
            .label("ignored")
    });
}

fn programming(key_id: u16, mode: KeyMode, given: Vec<u8>) -> Parsed {
    let caption = "The hypervisor changes an entry of the key table, with the PCONFIG instruction.";
    let command = stateless(announce(CORE, caption).label("PCONFIG"), move |world| {
        if world.machine.tme().is_some_and(|tme| tme.key_id_bits > 0) {
            if world.machine.design().access.is_confidential() {
                world.findings.refusal = Some("only its own firmware may set a private key");
                return Ok(Next::DONE);
            }
            world.machine.hypervisor.note_programming(&world.k, key_id);
        }
        match world.machine.tme_mut().filter(|tme| tme.key_id_bits > 0) {
            Some(tme) => {
                tme.program(&mut world.k, key_id, mode, &given);
            }
            None => ignore(world, "KeyIDs"),
        }
        Ok(Next::DONE)
    });
    privileged(move |call| call.to_program_key(key_id, mode), command)
}

fn bypass(words: &mut Words<'_>, _: &mut Plan<'_>) -> Parsed {
    let on = words.one_of("The state", &["off", "on"])? == 1;
    let caption =
        format!("Privileged software tries to turn encryption {}.", if on { "off" } else { "on" });
    stateless(announce(CORE, caption).label("reconfigure"), move |world| {
        match world.machine.tme_mut() {
            Some(tme) => tme.set_bypass(&mut world.k, on),
            None => ignore(world, "bypass"),
        }
        Ok(Next::DONE)
    })
}
