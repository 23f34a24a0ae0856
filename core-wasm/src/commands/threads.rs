//! Several commands at once, each on a core of its own. The one that is furthest behind goes next.

use super::{Command, Next};
use crate::kernel::{Draft, Time};
use crate::memory::hierarchy::settings::CORES;
use crate::protocol::Problem;
use crate::scenario::Settings;
use crate::vm::{Actor, Name};
use crate::world::World;

#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
enum State {
    At(Time),
    /// It has ended its warm-up, and waits for the others to end theirs.
    Warm,
    Done,
}

/// Its command gives `Next::Wait` once, at the end of any warm-up. The metrics begin there.
#[derive(Clone)]
pub struct Thread {
    work: Box<dyn Command>,
    vm: Option<Name>,
    state: State,
    /// How many instructions it has run since `since`, when it began or its warm-up ended.
    instructions: u64,
    since: Option<Time>,
}

impl Thread {
    pub fn new(work: Box<dyn Command>, vm: Option<Name>) -> Self {
        Self { work, vm, state: State::At(Time::ZERO), instructions: 0, since: None }
    }

    /// Keeps a thread that has no warm-up from starting until the others have ended theirs.
    pub fn hold_back(&mut self) {
        self.state = State::Warm;
    }

    #[inline]
    fn step(&mut self, world: &mut World) -> Result<Next, Problem> {
        if let Some(vm) = &self.vm {
            world.machine.hypervisor.act_as(&world.k, Actor::Vm(vm.clone()));
        }
        let since = *self.since.get_or_insert(world.k.now);
        let before = world.machine.cpu.stats.instructions();
        let next = self.work.step(world)?;
        self.instructions += world.machine.cpu.stats.instructions() - before;
        match next {
            Next::Wait => (self.instructions, self.since) = (0, None),
            Next::Done(_) => world.machine.cpu.note_ipc(&world.k, self.instructions, since),
            _ => {}
        }
        Ok(next)
    }
}

#[derive(Clone)]
pub struct Threads(pub Vec<Thread>);

/// Refuses more threads than the machine has cores.
pub fn check_cores(threads: u64, settings: &Settings) -> Result<(), Problem> {
    let cores = settings.whole(&CORES);
    if threads <= cores {
        return Ok(());
    }
    let cause = format!("This needs {threads} cores, and the machine has {cores}.");
    Err(Problem::new(cause, format!("Lower `cores=`, or set `core.count` to {threads}."))
        .with_remedy(CORES.key, threads.to_string()))
}

impl Threads {
    #[inline]
    fn earliest(&self) -> Option<(State, usize)> {
        self.0.iter().map(|thread| thread.state).zip(0..).min()
    }
}

impl Command for Threads {
    fn intro(&self, world: &World) -> Draft {
        self.0[0].work.intro(world)
    }

    fn step(&mut self, world: &mut World) -> Result<Next, Problem> {
        match self.earliest() {
            Some((State::At(_), core)) => {
                world.machine.run_on(&world.k, core);
                let thread = &mut self.0[core];
                thread.state = match thread.step(world)? {
                    Next::At(time) => State::At(time),
                    Next::Starved => return Ok(Next::Starved),
                    Next::Wait => State::Warm,
                    Next::Done(_) => State::Done,
                };
            }
            Some((State::Warm, _)) => {
                if let Some(time) = world.machine.busy_until(&mut world.k) {
                    return Ok(Next::At(time));
                }
                world.reset_metrics();
                let warm = self.0.iter_mut().filter(|thread| thread.state == State::Warm);
                warm.for_each(|thread| thread.state = State::At(world.k.now));
            }
            Some((State::Done, _)) | None => {
                world.machine.run_on(&world.k, 0);
                return Ok(Next::DONE);
            }
        }
        Ok(Next::At(match self.earliest() {
            Some((State::At(time), _)) => time.max(world.k.now),
            _ => world.k.now,
        }))
    }

    fn progress(&self, world: &World) -> f64 {
        let done: f64 = self.0.iter().map(|thread| thread.work.progress(world)).sum();
        done / self.0.len() as f64
    }
}
