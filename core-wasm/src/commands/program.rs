//! The program's literal loads and stores.

use super::virtualisation::acting::on_line;
use super::{CommandSpec, Next, Parsed, Plan, Role, Verdict, info};
use crate::crypto::Fidelity;
use crate::kernel::text::glimpse;
use crate::kernel::{Draft, Moment};
use crate::memory::parts::CORE;
use crate::memory::{LINE_BYTES, ZERO_LINE, to_line};
use crate::protocol::{DataKind, Outcome};
use crate::scenario::Words;
use crate::vm::{self, Reached};
use crate::world::World;

pub const COMMANDS: &[CommandSpec] = &[
    CommandSpec {
        info: info(
            "Program",
            "write ADDR \"text\"",
            "write 0x40 \"balance=100\"",
            "Stores the line that holds ADDR; the text is padded with zeros.",
        ),
        role: Role::Program,
        parse: write,
    },
    CommandSpec {
        info: info(
            "Program",
            "read ADDR",
            "read 0x40",
            "Loads the line that holds ADDR, and grades it: ok, stale, corrupt or detected.",
        ),
        role: Role::Program,
        parse: read,
    },
];

fn write(words: &mut Words<'_>, plan: &mut Plan<'_>) -> Parsed {
    let line = plan.address(words)?;
    let bytes = to_line(&words.text(LINE_BYTES as usize)?);
    plan.wants_real = true;
    let deed =
        format!("writes {} to line {line}, which must first be in the cache", glimpse(&bytes));
    on_line((line, true), DataKind::Plaintext, "write", deed, move |world, line| {
        let timing = world.machine.keys.fidelity == Fidelity::Timing;
        world.store(line, (0, if timing { &ZERO_LINE } else { &bytes }));
        Next::DONE
    })
}

fn read(words: &mut Words<'_>, plan: &mut Plan<'_>) -> Parsed {
    let line = plan.address(words)?;
    plan.wants_real = true;
    on_line((line, false), DataKind::Plaintext, "read", format!("reads line {line}"), read_line)
}

fn read_line(world: &mut World, reached: Reached) -> Next {
    let (bytes, grade) = world.load(reached);
    let bytes = bytes.ok();
    world.findings.last_read = bytes.map(Vec::from);
    let (ledger, index) = world.observer.ledger(reached);
    let latest = ledger.latest(Moment::NOW, index).unwrap_or(&ZERO_LINE);
    let (actor, read) = (&world.machine.hypervisor.actor, bytes.as_ref().map(|bytes| &bytes[..]));
    let caption = read.and_then(|read| vm::captions::read(actor, grade, read, latest));
    let mut caption = caption.unwrap_or_else(|| read_caption(grade, read, latest));
    if let Some(read) = read.filter(|_| {
        matches!(grade, Outcome::Stale | Outcome::Corrupt) && world.k.has_machine_check()
    }) {
        caption = format!(
            "The program gets {} instead of {}, and uses it before the alarm.",
            glimpse(read),
            glimpse(latest)
        );
    }
    let machine = &world.machine;
    let was_lost = grade == Outcome::Stale
        && bytes == Some(ZERO_LINE)
        && !machine.device().persistent
        && machine.recovery_figures(Moment::NOW, world.k.now).is_some();
    if was_lost {
        let why =
            "DRAM starts afresh after a power cut, so what was written before it reads as zeros.";
        caption += &format!(" {why}");
        world.findings.note(format!("{why} That is graded `stale`, and needs no attack."));
    }
    Verdict::end(grade, Draft::new(CORE, DataKind::Plaintext, caption).block(reached.line.place()))
}

/// Tells how a read of memory or of the disk ended.
pub fn read_caption(grade: Outcome, read: Option<&[u8]>, latest: &[u8]) -> String {
    let (got, latest) = (read.map(glimpse).unwrap_or_default(), glimpse(latest));
    match grade {
        Outcome::Ok if got == "zeros" => "The program gets zeros, which is right.".into(),
        Outcome::Ok => format!("The program gets {got}, just what it last wrote."),
        Outcome::Corrected => format!(
            "The program gets {got}, just what it last wrote: the error was corrected on the way."
        ),
        Outcome::Stale => format!(
            "The program gets {got}, an old value, instead of {latest}, and no alarm tells it so."
        ),
        Outcome::Corrupt => {
            format!("The program gets {got}, which it never wrote there, and no alarm tells it so.")
        }
        Outcome::Detected => {
            "A check failed, so the chip raises an alarm and gives the program nothing.".into()
        }
        _ => "The read is done; `timing` fidelity has no bytes to grade.".into(),
    }
}
