//! The memory-bound programs, one access in each unit.

use super::copies::Copies;
use super::{Command, CommandSpec, Next, Parsed, Plan, Role, announce, info};
use crate::kernel::random::Random;
use crate::kernel::text::{grouped, size};
use crate::kernel::{Draft, Time};
use crate::memory::LINE_BYTES;
use crate::memory::parts::CORE;
use crate::protocol::{DataKind, EventKind, Problem};
use crate::scenario::Words;
use crate::workload::programs::{
    Bfs, Iteration, Join, KeyValue, LEAST_BYTES, LONGEST, PageRank, Program, Stencil,
};
use crate::workload::{CORES, COUNT, FOOTPRINT, Placement, START, VMS, WARMUP};
use crate::world::World;

macro_rules! program {
    ($name:literal, $program:ident, $noun:literal, $help:literal) => {
        CommandSpec {
            info: info(
                "Workloads",
                concat!(
                    "workload ",
                    $name,
                    " [count=N] [warmup=N] [footprint=SIZE] [cores=N] [vms=N]"
                ),
                concat!("workload ", $name, " count=200"),
                $help,
            ),
            role: Role::Program,
            parse: |words, plan| {
                parse(words, plan, $noun, |bytes, random| Box::new($program::new(bytes, random)))
            },
        }
    };
}

pub const COMMANDS: &[CommandSpec] = &[
    program!("bfs", Bfs, "a graph search", "Searches a small-world graph breadth first."),
    program!("pagerank", PageRank, "PageRank", "Sweeps PageRank over a small-world graph."),
    program!("stencil", Stencil, "a stencil", "Sweeps a 27-point stencil over a cube of doubles."),
    program!("join", Join, "a hash join", "Probes a hash table with a stream of tuples."),
    program!(
        "kv",
        KeyValue,
        "a key-value store",
        "Serves gets and puts of 256 B, with a few hot keys."
    ),
];

fn parse(
    words: &mut Words<'_>,
    plan: &mut Plan<'_>,
    noun: &'static str,
    program: fn(u64, Random) -> Box<dyn Program>,
) -> Parsed {
    let settings = words.options(&[&COUNT, &WARMUP, &FOOTPRINT, &CORES, &VMS], plan.settings)?;
    let copies = Copies::program(settings.with(&START, "0")?)?;
    let bytes = copies.footprint.lines * LINE_BYTES;
    if bytes < LEAST_BYTES {
        let cause = format!("A footprint of {} is too small for {noun}.", size(bytes));
        return Err(Problem::new(cause, format!("Give each copy at least {}.", size(LEAST_BYTES))));
    }
    let warmup = copies.settings.whole(&WARMUP);
    copies.run(plan, |plan, placement| {
        Ok(Box::new(Running {
            program: program(bytes, plan.random()),
            placement,
            noun,
            bytes,
            iteration: Iteration::default(),
            position: 0,
            answered: [Time::ZERO; LONGEST],
            warmup,
            total: warmup + copies.settings.whole(&COUNT),
            done: 0,
        }))
    })
}

#[derive(Clone)]
struct Running {
    program: Box<dyn Program>,
    placement: Placement,
    noun: &'static str,
    bytes: u64,
    iteration: Iteration,
    /// The next access of the iteration, and when each before it is answered.
    position: usize,
    answered: [Time; LONGEST],
    warmup: u64,
    total: u64,
    done: u64,
}

impl Command for Running {
    fn intro(&self, _: &World) -> Draft {
        let (noun, bytes, total) = (self.noun, size(self.bytes), grouped(self.total));
        let caption = format!(
            "Each core with work runs {noun} over {bytes} of its own, for {total} accesses."
        );
        announce(CORE, caption).label("workload")
    }

    fn step(&mut self, world: &mut World) -> Result<Next, Problem> {
        if self.position == self.iteration.touches.len() {
            self.iteration.touches.clear();
            self.program.iterate(&mut self.iteration);
            self.position = 0;
        }
        let touch = self.iteration.touches[self.position];
        let (line, machine) = (self.placement.place(touch.line), &mut world.machine);
        self.done += 1;
        world.k.emit(EventKind::Request, || {
            let verb = if touch.is_store { "write" } else { "read" };
            let caption = format!(
                "Access {} of {}: core {} {verb}s its {}, in line {line}.",
                grouped(self.done),
                grouped(self.total),
                *machine.cpu.current,
                touch.array
            );
            let block = machine.hypervisor.locate(line);
            Draft::new(CORE, DataKind::Plaintext, caption).block(block).label(verb)
        });
        if let Some(load) = touch.needs {
            machine.cpu.depend_on(self.answered[usize::from(load.0)]);
        }
        world.touch(line, touch.is_store)?;
        let cpu = &mut world.machine.cpu;
        self.answered[self.position] = cpu.answered();
        self.position += 1;
        cpu.compute(&world.k, touch.then);
        Ok(match self.done {
            done if done == self.total => Next::DONE,
            done if done == self.warmup => Next::Wait,
            _ => Next::At(cpu.next_issue()),
        })
    }

    fn progress(&self, _: &World) -> f64 {
        self.done as f64 / self.total as f64
    }
}
