//! The script language. A file declares its commands in a table, and `TABLES` lists the tables.

mod attacks;
mod audit;
mod checks;
mod copies;
mod disk;
mod disk_fio;
mod fill;
mod flush;
mod form;
mod mix;
mod narration;
mod picture;
pub mod power;
mod program;
mod programs;
mod requests;
pub mod script;
mod sought;
pub mod targets;
mod theft;
mod threads;
pub mod trace;
mod trace_block;
mod trace_memory;
mod transactions;
mod virtualisation;
mod workload;

pub use script::Plan;

use crate::kernel::text::counted;
use crate::kernel::{Draft, MachineCheck, Time};
use crate::memory::parts::CORE;
use crate::protocol::{DataKind, EventKind, Outcome, Place, Problem};
use crate::scenario::Words;
use crate::world::World;
use dyn_clone::DynClone;
use std::rc::Rc;

static TABLES: &[&[CommandSpec]] = &[
    program::COMMANDS,
    flush::COMMANDS,
    picture::COMMANDS,
    workload::COMMANDS,
    disk::COMMANDS,
    disk_fio::COMMANDS,
    requests::COMMANDS,
    programs::COMMANDS,
    transactions::COMMANDS,
    trace::COMMANDS,
    audit::COMMANDS,
    power::COMMANDS,
    fill::COMMANDS,
    virtualisation::vms::COMMANDS,
    virtualisation::pages::COMMANDS,
    virtualisation::keys::COMMANDS,
    virtualisation::acting::COMMANDS,
    attacks::COMMANDS,
    attacks::host::COMMANDS,
    attacks::victim::COMMANDS,
    attacks::infer::COMMANDS,
    theft::COMMANDS,
    narration::COMMANDS,
    checks::COMMANDS,
];

pub fn all() -> impl Iterator<Item = &'static CommandSpec> {
    TABLES.iter().copied().flatten()
}

pub type Parsed = Result<Box<dyn Command>, Problem>;

pub struct CommandSpec {
    pub info: Info,
    pub role: Role,
    /// Reads what follows the name, and tells the plan what the command needs.
    pub parse: fn(&mut Words<'_>, &mut Plan<'_>) -> Parsed,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// The machine's own work. It needs power, and ends only when its misses and queued writes are done.
    Program,
    /// It needs real bytes.
    Attack,
    /// An attack that changes bytes.
    Forgery,
    /// A forgery that the host's software makes, and so the machine's own work too.
    Intrusion,
    /// It only gives a lesson a cue, and takes no step.
    Direction,
    Other,
}

impl Role {
    pub fn is_work(self) -> bool {
        matches!(self, Self::Program | Self::Intrusion)
    }

    pub fn forges(self) -> bool {
        matches!(self, Self::Forgery | Self::Intrusion)
    }
}

/// A command, which is also its own cursor: the run steps a fresh clone of it.
pub trait Command: DynClone {
    /// The event that opens the command.
    fn intro(&self, world: &World) -> Draft;

    /// Does one bounded unit of work.
    fn step(&mut self, world: &mut World) -> Result<Next, Problem>;

    /// How much is done, from 0 to 1.
    fn progress(&self, _world: &World) -> f64 {
        0.0
    }
}

dyn_clone::clone_trait_object!(Command);

pub enum Next {
    At(Time),
    /// Another action will schedule `Action::Script`.
    Wait,
    /// Step again when more input has come.
    Starved,
    /// A command with no verdict of its own ends `detected` if it raised an alarm.
    Done(Option<Box<Verdict>>),
}

impl Next {
    /// The command steps again when a block request ends. There must be one outstanding.
    pub fn when_io_ends(world: &mut World) -> Self {
        world.wake_script_when_io_ends();
        Self::Wait
    }

    pub const DONE: Self = Self::Done(None);
}

/// A command's outcome, and the event that tells it.
#[derive(Clone)]
pub struct Verdict {
    pub outcome: Outcome,
    pub draft: Draft,
}

impl Verdict {
    pub fn new(outcome: Outcome, draft: Draft) -> Self {
        Self { outcome, draft: draft.label(outcome.name()).outcome(outcome) }
    }

    pub fn end(outcome: Outcome, draft: Draft) -> Next {
        Next::Done(Some(Box::new(Self::new(outcome, draft))))
    }
}

impl World {
    /// Records the outcome of a script line, and says whether it has one. A failed check that
    /// `verdict` does not show, such as a write-back's, makes it `detected`, and a refusal `blocked`.
    pub fn conclude(&mut self, line: u32, verdict: Option<Verdict>) -> bool {
        let is_silent = verdict.as_ref().is_none_or(|verdict| verdict.outcome == Outcome::Ok);
        let alarm = self.k.take_machine_check().filter(|_| is_silent).map(alarm);
        let refusal = self.findings.refusal.take().filter(|_| is_silent).map(|reason| {
            Verdict::new(
                Outcome::Blocked,
                announce(CORE, format!("The chip refuses, because {reason}.")),
            )
        });
        let Some(Verdict { outcome, draft }) = alarm.or(refusal).or(verdict) else { return false };
        self.k.emit(EventKind::Result, || draft);
        self.findings.outcomes.push((line, outcome, self.k.recorder.steps()));
        true
    }
}

fn alarm(MachineCheck { first, count }: MachineCheck) -> Verdict {
    let which = if count == 1 { "that" } else { "the first that" };
    let caption = format!(
        "{} failed on the way, {which} of {}, so the chip raises an alarm.",
        counted(count, "check"),
        first.check()
    );
    Verdict::new(Outcome::Detected, Draft::new(CORE, DataKind::Attack, caption))
}

type Act = dyn Fn(&mut World) -> Result<Next, Problem>;

#[derive(Clone)]
struct Stateless {
    intro: Draft,
    act: Rc<Act>,
}

impl Command for Stateless {
    fn intro(&self, _: &World) -> Draft {
        self.intro.clone()
    }

    fn step(&mut self, world: &mut World) -> Result<Next, Problem> {
        (self.act)(world)
    }
}

/// A command that needs no cursor.
pub fn stateless(
    intro: Draft,
    act: impl Fn(&mut World) -> Result<Next, Problem> + 'static,
) -> Parsed {
    Ok(Box::new(Stateless { intro, act: Rc::new(act) }))
}

/// An opening event that concerns no data.
pub fn announce(at: Place, caption: impl Into<String>) -> Draft {
    Draft::new(at, DataKind::Control, caption)
}

type Text = &'static str;

/// What a command or a target declares. In `usage`, capitals and `"text"` stand for arguments, and
/// brackets hold what may be left out.
#[derive(Clone, Copy)]
pub struct Info {
    pub name: Text,
    pub usage: Text,
    pub example: Text,
    pub help: Text,
    pub group: Text,
}

/// A command's name is the lower-case words that begin its usage.
pub const fn info(group: Text, usage: Text, example: Text, help: Text) -> Info {
    let (bytes, mut end, mut position) = (usage.as_bytes(), 0, 0);
    while position < bytes.len() && matches!(bytes[position], b'a'..=b'z' | b'-' | b' ') {
        position += 1;
        if position == bytes.len() || bytes[position] == b' ' {
            end = position;
        }
    }
    Info { name: usage.split_at(end).0, usage, example, help, group }
}
