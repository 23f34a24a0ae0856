//! `trace NAME`: finds the trace, has the right replay run it, and notes what was done to it.

use super::{Command, CommandSpec, Next, Parsed, Plan, Role, announce, info, stateless};
use super::{trace_block, trace_memory};
use crate::kernel::Draft;
use crate::kernel::text::{counted, quoted};
use crate::memory::parts::CORE;
use crate::protocol::Problem;
use crate::scenario::{Settings, Words};
use crate::trace::{AddressMap, Entry, Trace, TraceReference, shelf};
use crate::world::World;
use std::rc::Rc;

pub const COMMANDS: &[CommandSpec] = &[CommandSpec {
    info: info(
        "Workloads",
        "trace NAME [format=NAME] [unit=UNIT] [columns=ROLES] [enters=PLACE] [bad=skip] [id=HASH]",
        "trace sort",
        "Runs a bundled trace (sort, gzip, awk or mixed-io), or a file that you supply.",
    ),
    role: Role::Program,
    parse,
}];

/// How a trace's addresses go into a machine's memory or drive, if it has one.
pub fn address_map(trace: &Rc<Trace>, settings: &Settings) -> Result<AddressMap, Problem> {
    let capacity = match trace.summary.entry {
        Entry::Drive => trace_block::capacity(settings)?,
        Entry::Core | Entry::Controller => trace_memory::capacity(settings),
    };
    Ok(AddressMap::new(trace, capacity))
}

fn parse(words: &mut Words<'_>, plan: &mut Plan<'_>) -> Parsed {
    let reference = TraceReference::parse(words)?;
    let name = &reference.name;
    plan.traces.push(name.clone());
    // A script is analysed before its traces are read, so a missing one is refused only in a run.
    let Some(trace) = shelf::find(&reference) else {
        let cause = format!("The trace {} was not supplied.", quoted(name));
        let missing = Problem::new(cause, "Supply its file before the run is loaded.");
        return stateless(announce(CORE, "The program has no trace to run."), move |_| {
            Err(missing.clone())
        });
    };
    let map = address_map(&trace, plan.settings)?;
    let summary = &trace.summary;
    let size = format!("{} of {}", counted(summary.records, "record"), summary.format_title);
    let notes = [format!("{size}. {}", map.describe())]
        .into_iter()
        .chain(summary.unit_note())
        .chain(summary.notes.clone());
    let notes = notes.map(|note| format!("Trace {name}: {note}")).collect();
    let (replay, route) = match summary.entry {
        Entry::Core => (trace_memory::replay(&trace, map, plan), "which go through the caches"),
        Entry::Controller => (
            trace_memory::replay(&trace, map, plan),
            "which were taken below the caches and so go straight to the memory controller",
        ),
        Entry::Drive => (trace_block::replay(&trace, map, plan), "which go to the drive"),
    };
    let caption =
        format!("The trace {name} begins: {}, {route}.", counted(summary.records, "record"));
    Ok(Box::new(Noted { replay: replay?, intro: announce(CORE, caption).label("trace"), notes }))
}

#[derive(Clone)]
struct Noted {
    replay: Box<dyn Command>,
    intro: Draft,
    /// Those that the report has yet to get.
    notes: Vec<String>,
}

impl Command for Noted {
    fn intro(&self, _: &World) -> Draft {
        self.intro.clone()
    }

    fn step(&mut self, world: &mut World) -> Result<Next, Problem> {
        for note in self.notes.drain(..) {
            if !world.findings.notes.contains(&note) {
                world.findings.notes.push(note);
            }
        }
        self.replay.step(world)
    }

    fn progress(&self, world: &World) -> f64 {
        self.replay.progress(world)
    }
}
