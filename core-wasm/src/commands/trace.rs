//! `trace NAME`: finds the trace, has the right replay run it, and notes what was done to it.

use super::threads::{Thread, check_cores};
use super::{Command, CommandSpec, Next, Parsed, Plan, Role, announce, info, stateless};
use super::{trace_block, trace_memory};
use crate::kernel::Draft;
use crate::kernel::text::{counted, grouped, quoted};
use crate::memory::parts::CORE;
use crate::memory::settings::SIZE;
use crate::protocol::Problem;
use crate::scenario::{Settings, Words};
use crate::trace::{AddressMap, Cursor, Entry, Pages, ReplayOptions, Trace, TraceReference, shelf};
use crate::world::World;
use std::rc::Rc;

pub const COMMANDS: &[CommandSpec] = &[CommandSpec {
    info: info(
        "Workloads",
        "trace NAME [pages=PLACEMENT] [cores=N] [warmup=N] [count=N] [with=LINE] [format=NAME] [unit=UNIT] [columns=ROLES] [enters=PLACE] [bad=skip] [id=HASH]",
        "trace sort",
        "Runs a bundled trace (sort, gzip, awk or mixed-io), or a file that you supply.",
    ),
    role: Role::Program,
    parse,
}];

/// How a trace's addresses go into a machine's memory or drive, if it has one.
pub fn address_map(
    trace: &Rc<Trace>,
    settings: &Settings,
    pages: Option<Pages>,
    seed: u64,
) -> Result<AddressMap, Problem> {
    let capacity = match trace.summary.entry {
        Entry::Drive => trace_block::capacity(settings)?,
        Entry::Core | Entry::Controller => settings.whole(&SIZE),
    };
    Ok(AddressMap::new(trace, capacity, pages, seed))
}

/// One thread for each copy of a memory trace, added to the mix. Gives the last copy's addresses.
fn add_copies(
    trace: &Rc<Trace>,
    options: &ReplayOptions,
    plan: &mut Plan<'_>,
) -> Result<AddressMap, Problem> {
    let (copies, records) = (options.cores.unwrap_or(1), trace.summary.records);
    let cores = plan.mix.threads.len() as u64 + copies;
    check_cores(cores, plan.settings)?;
    if options.warmup >= records {
        let cause =
            format!("The warm-up leaves nothing of the trace's {}.", counted(records, "record"));
        return Err(Problem::new(cause, "Lower `warmup`."));
    }
    if options.with_next && trace.streamed {
        let cause = "This trace is too long to hold in memory, and only a mix's last can be read as it runs.";
        return Err(Problem::new(cause, "Make it the last of the mix, or shorten its file."));
    }
    let is_alone = cores == 1 && !options.with_next;
    let pages = options.pages.or((!is_alone).then_some(Pages::Random));
    let mut map = address_map(trace, plan.settings, pages, plan.seed)?;
    for cursor in Cursor::several(trace, copies as usize) {
        map = map.after(plan.mix.pages);
        plan.mix.pages += map.footprint();
        let replay = trace_memory::replay(cursor, map.clone(), options, plan.settings);
        plan.mix.threads.push((Thread::new(replay, None), options.warmup > 0));
    }
    Ok(map)
}

fn parse(words: &mut Words<'_>, plan: &mut Plan<'_>) -> Parsed {
    let (reference, options) = TraceReference::parse(words)?;
    let is_mixed =
        std::mem::replace(&mut plan.mix.line, options.with_next.then(|| words.line())).is_some();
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
    let summary = &trace.summary;
    let (map, replay) = if summary.entry == Entry::Drive {
        if is_mixed || !options.words.is_empty() {
            let fix = "Remove `pages`, `cores`, `warmup`, `count` and `with`, which are for memory traces.";
            return Err(Problem::new(format!("{} is a block trace.", quoted(name)), fix));
        }
        let map = address_map(&trace, plan.settings, None, plan.seed)?;
        (map.clone(), trace_block::replay(&trace, map, plan)?)
    } else if options.with_next {
        (add_copies(&trace, &options, plan)?, stateless(announce(CORE, ""), |_| Ok(Next::DONE))?)
    } else {
        let map = add_copies(&trace, &options, plan);
        let threads: Box<dyn Command> = Box::new(std::mem::take(&mut plan.mix).into_threads());
        (map?, threads)
    };
    let size = format!("{} of {}", counted(summary.records, "record"), summary.format_title);
    let left = summary.records - options.warmup;
    let short = options.count.filter(|&count| count > left).map(|count| {
        format!("It ends after {} of the {} that `count` asks for.", grouped(left), grouped(count))
    });
    let shares = options.pages == Some(Pages::AsIs)
        && (is_mixed || options.with_next || options.cores > Some(1));
    let notes = [format!("{size}. {}", map.describe())]
        .into_iter()
        .chain(short)
        .chain(shares.then(|| "Its addresses are not moved, so other cores share them.".into()))
        .chain(summary.unit_note())
        .chain(summary.notes.clone());
    let notes = notes.map(|note| format!("Trace {name}: {note}")).collect();
    let route = match summary.entry {
        Entry::Core => "which go through the caches",
        Entry::Controller => {
            "which were taken below the caches and so go straight to the memory controller"
        }
        Entry::Drive => "which go to the drive",
    };
    let begins = if options.with_next { "will run with the next" } else { "begins" };
    let cores =
        options.cores.map(|cores| format!(" on {}", counted(cores, "core"))).unwrap_or_default();
    let caption = format!(
        "The trace {name} {begins}{cores}: {}, {route}.",
        counted(summary.records, "record")
    );
    Ok(Box::new(Noted { replay, intro: announce(CORE, caption).label("trace"), notes }))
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
        self.notes.drain(..).for_each(|note| world.findings.note(note));
        self.replay.step(world)
    }

    fn progress(&self, world: &World) -> f64 {
        self.replay.progress(world)
    }
}
