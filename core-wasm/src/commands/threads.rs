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
}

impl Thread {
    pub fn new(work: Box<dyn Command>, vm: Option<Name>) -> Self {
        Self { work, vm, state: State::At(Time::ZERO) }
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
        .with_remedy(CORES.key, &threads.to_string()))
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
                let Thread { work, vm, state } = &mut self.0[core];
                if let Some(vm) = vm {
                    world.machine.hypervisor.act_as(&world.k, Actor::Vm(vm.clone()));
                }
                *state = match work.step(world)? {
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
