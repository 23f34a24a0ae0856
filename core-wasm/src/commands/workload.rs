//! Generated accesses. Each option defaults to the `workload.` setting of its name.

use super::copies::Copies;
use super::{Command, CommandSpec, Next, Parsed, Plan, Role, announce, info};
use crate::kernel::Draft;
use crate::kernel::random::{Random, Shuffle, rng};
use crate::kernel::text::{grouped, size};
use crate::memory::LINE_BYTES;
use crate::memory::parts::CORE;
use crate::protocol::{DataKind, EventKind, Problem};
use crate::scenario::{Setting, Settings, Words};
use crate::workload::{
    CORES, COUNT, FOOTPRINT, GAP, Generator, Pattern, Placement, SKEW, START, STRIDE, VMS, WRITES,
};
use crate::world::World;

pub const COMMANDS: &[CommandSpec] = &[
    CommandSpec {
        info: info(
            "Workloads",
            "workload sequential [count=N] [writes=SHARE] [footprint=SIZE] [start=ADDR] [gap=N] [cores=N] [vms=N]",
            "workload sequential count=64 writes=50%",
            "Touches one line after another.",
        ),
        role: Role::Program,
        parse: |words, plan| {
            parse(words, plan, "in sequence", None, |_, _, _| Pattern::Strided {
                stride: 1,
                next: 0,
            })
        },
    },
    CommandSpec {
        info: info(
            "Workloads",
            "workload strided [stride=SIZE] [count=N] [writes=SHARE] [footprint=SIZE] [start=ADDR] [gap=N] [cores=N] [vms=N]",
            "workload strided stride=1KiB count=64",
            "Touches lines a fixed distance apart; each lap starts one line further on.",
        ),
        role: Role::Program,
        parse: |words, plan| {
            parse(words, plan, "a stride apart", Some(&STRIDE), |settings, _, _| Pattern::Strided {
                stride: settings.whole(&STRIDE) / LINE_BYTES,
                next: 0,
            })
        },
    },
    CommandSpec {
        info: info(
            "Workloads",
            "workload uniform [count=N] [writes=SHARE] [footprint=SIZE] [start=ADDR] [gap=N] [cores=N] [vms=N]",
            "workload uniform count=200 writes=30%",
            "Touches lines at random.",
        ),
        role: Role::Program,
        parse: |words, plan| parse(words, plan, "at random", None, |_, _, _| Pattern::Uniform),
    },
    CommandSpec {
        info: info(
            "Workloads",
            "workload zipf [skew=X] [count=N] [writes=SHARE] [footprint=SIZE] [start=ADDR] [gap=N] [cores=N] [vms=N]",
            "workload zipf skew=0.99 count=200",
            "Touches a few scattered lines often and the rest seldom.",
        ),
        role: Role::Program,
        parse: |words, plan| parse(words, plan, "with a few hot lines", Some(&SKEW), Pattern::zipf),
    },
    CommandSpec {
        info: info(
            "Workloads",
            "workload chase [count=N] [writes=SHARE] [footprint=SIZE] [start=ADDR] [gap=N] [cores=N] [vms=N]",
            "workload chase count=200 writes=0%",
            "Follows pointers round one random cycle, so that no two misses overlap.",
        ),
        role: Role::Program,
        parse: |words, plan| {
            parse(words, plan, "by chasing pointers", None, |_, lines, random| {
                Pattern::Chase(Shuffle::new(lines, random))
            })
        },
    },
];

fn parse(
    words: &mut Words<'_>,
    plan: &mut Plan<'_>,
    manner: &'static str,
    extra: Option<&'static Setting>,
    pattern: fn(&Settings, u64, &mut Random) -> Pattern,
) -> Parsed {
    let known: Vec<&Setting> = [&COUNT, &WRITES, &FOOTPRINT, &START, &GAP, &CORES, &VMS]
        .into_iter()
        .chain(extra)
        .collect();
    let copies = Copies::physical(words.options(&known, plan.settings)?)?;
    let (settings, footprint) = (&copies.settings, copies.footprint);
    // Hot lines and cycles are the same on every line, so that one workload can warm up for another.
    let pattern = pattern(settings, footprint.lines, &mut rng(plan.seed, "workload layout", 0));
    copies.run(plan, |plan, placement| {
        Ok(Box::new(Workload {
            generator: Generator::new(pattern.clone(), footprint, settings, plan.random()),
            placement,
            manner,
            bytes: footprint.lines * LINE_BYTES,
            gap: settings.whole(&GAP),
            count: settings.whole(&COUNT),
            done: 0,
        }))
    })
}

#[derive(Clone)]
struct Workload {
    generator: Generator,
    placement: Placement,
    manner: &'static str,
    bytes: u64,
    gap: u64,
    count: u64,
    done: u64,
}

impl Command for Workload {
    fn intro(&self, _: &World) -> Draft {
        let Self { count, manner, bytes, .. } = *self;
        announce(
            CORE,
            format!(
                "The program makes {} accesses {manner}, within {}.",
                grouped(count),
                size(bytes)
            ),
        )
        .label("workload")
    }

    fn step(&mut self, world: &mut World) -> Result<Next, Problem> {
        let mut request = self.generator.request();
        request.line = self.placement.place(request.line);
        self.done += 1;
        let hypervisor = &mut world.machine.hypervisor;
        world.k.emit(EventKind::Request, || {
            let verb = if request.is_store { "write" } else { "read" };
            let caption = format!(
                "Access {} of {}: {} {verb}s line {}.",
                grouped(self.done),
                grouped(self.count),
                hypervisor.actor.name(),
                request.line
            );
            let block = hypervisor.locate(request.line);
            Draft::new(CORE, DataKind::Plaintext, caption).block(block).label(verb)
        });
        world.touch(request.line, request.is_store)?;
        let core = &mut world.machine.cpu;
        if request.blocks {
            core.wait_for_misses();
        }
        if self.gap > 0 {
            core.compute(&world.k, self.gap);
        }
        Ok(if self.done < self.count { Next::At(core.next_issue()) } else { Next::DONE })
    }

    fn progress(&self, _: &World) -> f64 {
        self.done as f64 / self.count as f64
    }
}
