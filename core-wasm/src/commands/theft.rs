//! Attacks on a drive in a thief's hands (FESSD §2 and §3.3), and the owner's access code.

use super::attacks::by_the_attacker;
use super::sought::sought_text;
use super::virtualisation::privilege::host_only;
use super::{CommandSpec, Next, Parsed, Plan, Role, Verdict, announce, info, stateless};
use crate::attacker::thief::{Method, rob};
use crate::drive::parts::{DRIVE, GATE, PORT};
use crate::drive::settings::{ENCRYPTION, has_gate};
use crate::kernel::text::glimpse;
use crate::protocol::EventKind;
use crate::protocol::PowerPhase;
use crate::scenario::Words;

pub const COMMANDS: &[CommandSpec] = &[
    CommandSpec {
        info: info(
            "Attacks",
            "steal \"text\"",
            "steal \"balance\"",
            "Cuts the drive's power, then searches its buffer and medium through hostile firmware.",
        ),
        role: Role::Attack,
        parse: |words, plan| steal(words, plan, Method::Firmware),
    },
    CommandSpec {
        info: info(
            "Attacks",
            "steal hot-plug \"text\"",
            "steal hot-plug \"balance\"",
            "Moves the drive's data cable to the thief's host while its power stays on.",
        ),
        role: Role::Attack,
        parse: |words, plan| steal(words, plan, Method::HotPlug),
    },
    CommandSpec {
        info: info(
            "Attacks",
            "steal fault \"text\"",
            "steal fault \"balance\"",
            "Steals the drive, and flips FESSD's matching register once, at the best moment.",
        ),
        role: Role::Attack,
        parse: |words, plan| steal(words, plan, Method::Fault),
    },
    CommandSpec {
        info: info(
            "Attacks",
            "steal guess CODE \"text\"",
            "steal guess 1234 \"balance\"",
            "Steals the drive, and offers FESSD's buffer one access code.",
        ),
        role: Role::Attack,
        parse: |words, plan| {
            let code = words.number("The code")?;
            steal(words, plan, Method::Guess(code.into()))
        },
    },
    CommandSpec {
        info: info(
            "Program",
            "drive code CODE",
            "drive code 1234",
            "The owner replaces FESSD's random 128-bit access code with this one.",
        ),
        role: Role::Program,
        parse: |words, plan| host_only(change_code(words, plan)),
    },
];

fn steal(words: &mut Words<'_>, plan: &mut Plan<'_>, method: Method) -> Parsed {
    let text = sought_text(words)?;
    (plan.needs.drive, plan.needs.thief) = (true, true);
    let how = match method {
        Method::HotPlug => "finds the computer running, and wants",
        _ => "takes the drive away and loads firmware of their own, to look for",
    };
    let intro = by_the_attacker(DRIVE, format!("A thief {how} {}.", glimpse(&text)));
    stateless(intro.label("steal"), move |world| {
        let is_running = world.machine.power_phase() != PowerPhase::Off;
        let (outcome, draft) = rob(
            &mut world.k,
            &mut world.machine.drive,
            &mut world.attacker.theft,
            method,
            is_running,
            &text,
        );
        Ok(Verdict::end(outcome, draft))
    })
}

fn change_code(words: &mut Words<'_>, plan: &mut Plan<'_>) -> Parsed {
    let code = words.number("The code")?;
    if !has_gate(plan.settings) {
        return Err(
            words.place(ENCRYPTION.refuse("Only FESSD's buffer has an access code.", "fessd"))
        );
    }
    plan.needs.drive = true;
    let intro = announce(PORT, "The owner's host asks the drive to change its access code.");
    stateless(intro.label("new code"), move |world| {
        world.machine.drive.change_code(&mut world.k, code.into());
        world.k.emit(EventKind::Update, || {
            let caption = format!("The old code matches, so the code register takes {code}.");
            announce(GATE, caption).from(PORT).label("new code")
        });
        Ok(Next::DONE)
    })
}
