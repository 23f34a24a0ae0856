//! Cutting the power, and bringing it back.

use super::attacks::{self, by_the_attacker};
use super::disk::lost_metadata;
use super::{Command, CommandSpec, Next, Parsed, Plan, Role, Verdict, announce, info, stateless};
use crate::attacker::ATTACKER;
use crate::drain::{BATTERY, Step, settings};
use crate::kernel::text::counted;
use crate::kernel::{Draft, Moment, Time};
use crate::memory::parts::CORE;
use crate::protocol::PowerPhase;
use crate::protocol::{Outcome, Problem, Violation};
use crate::scenario::Words;
use crate::world::{Action, Timed, World};
use std::rc::Rc;

pub const COMMANDS: &[CommandSpec] = &[
    CommandSpec {
        info: info(
            "Power",
            "crash [battery=ENERGY]",
            "crash",
            "Cuts the power; the battery drains what the scheme saves. With `battery`, it holds no more than that this time.",
        ),
        role: Role::Other,
        parse: |words, plan| {
            plan.needs.power = true;
            Ok(Box::new(Crash::new(charge(words, plan)?)))
        },
    },
    CommandSpec {
        info: info(
            "Power",
            "recover",
            "recover",
            "Boots, and checks and restores what was saved: ok or detected.",
        ),
        role: Role::Other,
        parse: |_, plan| {
            plan.needs.power = true;
            Ok(Box::new(Recover::Start))
        },
    },
    CommandSpec {
        info: info(
            "Power",
            "after TIME crash [battery=ENERGY]",
            "after 500 ns crash",
            "Arms a power cut inside the commands that follow. The program's commands from there to `recover` are skipped. In place of `crash`, a `tamper`, `splice`, `capture` or `replay` is timed likewise.",
        ),
        role: Role::Other,
        parse: after,
    },
    CommandSpec {
        info: info(
            "Power",
            "wait TIME",
            "wait 10 s",
            "Lets time pass, as DRAM needs in order to fade.",
        ),
        role: Role::Other,
        parse: |words, plan| Ok(Box::new(Wait { time: words.time(plan.settings)?, begun: false })),
    },
];

fn charge(words: &mut Words<'_>, plan: &Plan<'_>) -> Result<Option<f64>, Problem> {
    let given = (!words.is_done()).then(|| words.options(&[&settings::BATTERY], plan.settings));
    Ok(given.transpose()?.map(|given| given.quantity(&settings::BATTERY)))
}

fn after(words: &mut Words<'_>, plan: &mut Plan<'_>) -> Parsed {
    let delay = words.time(plan.settings)?;
    if let Some(attack) = attacks::timed(words, plan) {
        let (attack, caption) = (attack?, format!("The attacker will strike {delay} from now."));
        return stateless(by_the_attacker(ATTACKER, caption).label("armed"), move |world| {
            let attack = attack.clone();
            world.agenda.schedule(world.k.now + delay, Action::Timed(world.timed.len()));
            let strike = Rc::new(move |world: &mut World| attack.clone().step(world).map(drop));
            world.timed.push(Timed { line: world.k.recorder.line, strike });
            Ok(Next::DONE)
        });
    }
    words.require("crash")?;
    let charge = charge(words, plan)?;
    plan.timed = Some("crash");
    plan.needs.power = true;
    stateless(
        announce(
            BATTERY,
            format!("The power will fail {delay} from now, whatever the machine is doing."),
        )
        .label("armed"),
        move |world| {
            world.arm_cut(delay, charge);
            Ok(Next::DONE)
        },
    )
}

#[derive(Clone)]
pub struct Crash {
    begun: bool,
    charge: Option<f64>,
}

impl Crash {
    pub fn new(charge: Option<f64>) -> Self {
        Self { begun: false, charge }
    }
}

impl Command for Crash {
    fn intro(&self, world: &World) -> Draft {
        let is_off = world.machine.power_phase() == PowerPhase::Off;
        announce(
            BATTERY,
            if is_off { "The power is already off." } else { "Someone pulls the plug." },
        )
        .label("crash")
    }

    fn step(&mut self, world: &mut World) -> Result<Next, Problem> {
        if !std::mem::replace(&mut self.begun, true)
            && world.machine.power_phase() != PowerPhase::Off
        {
            world.cut_power(self.charge);
            return Ok(Next::At(world.k.now));
        }
        Ok(match world.machine.step_power(&mut world.k) {
            Step::At(time) => Next::At(time),
            Step::Done | Step::Failed(_) => Next::DONE,
        })
    }

    fn progress(&self, world: &World) -> f64 {
        let saved = world
            .machine
            .drain_figures(Moment::NOW, world.k.now)
            .map_or(0, |figures| figures.moved.data_lines);
        saved as f64 / (*world.machine.power.dirty_lines).max(1) as f64
    }
}

#[derive(Clone)]
enum Recover {
    Start,
    /// An armed cut has not come yet, and the machine idles until it does.
    Awaiting(Crash),
    Booted,
}

fn recovered_lines(world: &World) -> (u64, Time) {
    let figures = world.machine.recovery_figures(Moment::NOW, world.k.now);
    figures.map_or((0, Time::ZERO), |figures| (figures.moved.data_lines, figures.time))
}

fn verdict(world: &World, violation: Option<Violation>) -> Next {
    let (lines, time) = recovered_lines(world);
    let caption = match violation {
        None if *world.machine.power.went_flat => format!("The machine is up after {time}. The battery died before the drain was complete, and nothing here checks for that: only a read can tell what survived."),
        None if lines == 0 => format!("The machine is up after {time}; only a read can tell what survived."),
        None => format!("The machine is up after {time}, with {} brought back.", counted(lines, "line")),
        Some(Violation::UnfinishedDrain) => "The recovery fails, and no attacker is needed for that: the battery went flat before the drain was complete.".into(),
        Some(_) => "The drain was complete, yet a check fails: memory is not as the chip left it, so the chip trusts none of it.".into(),
    };
    Verdict::end(violation.map_or(Outcome::Ok, |_| Outcome::Detected), announce(CORE, caption))
}

impl Command for Recover {
    fn intro(&self, _: &World) -> Draft {
        announce(BATTERY, "The plug goes back in.").label("recover")
    }

    fn step(&mut self, world: &mut World) -> Result<Next, Problem> {
        match self {
            Self::Start if world.machine.is_up() => {
                let Some(time) = world.outage.armed.take() else {
                    return Ok(Verdict::end(
                        Outcome::Ok,
                        announce(CORE, "The power never failed, so there is nothing to recover."),
                    ));
                };
                *self = Self::Awaiting(Crash::new(world.outage.charge));
                Ok(Next::At(time))
            }
            Self::Start => {
                world.restore_power();
                *self = Self::Booted;
                Ok(Next::At(world.k.now))
            }
            Self::Awaiting(crash) => Ok(match crash.step(world)? {
                Next::Done(_) => {
                    world.conclude(world.outage.line, None);
                    *self = Self::Start;
                    Next::At(world.k.now)
                }
                next => next,
            }),
            Self::Booted => Ok(match world.machine.step_power(&mut world.k) {
                Step::At(time) => Next::At(time),
                Step::Done => lost_metadata(world).unwrap_or_else(|| verdict(world, None)),
                Step::Failed(violation) => verdict(world, Some(violation)),
            }),
        }
    }

    fn progress(&self, world: &World) -> f64 {
        (recovered_lines(world).0 as f64 / (*world.machine.power.dirty_lines).max(1) as f64)
            .min(1.0)
    }
}

#[derive(Clone)]
struct Wait {
    time: Time,
    begun: bool,
}

impl Command for Wait {
    fn intro(&self, _: &World) -> Draft {
        announce(CORE, format!("{} go by.", self.time)).label("wait")
    }

    fn step(&mut self, world: &mut World) -> Result<Next, Problem> {
        if !std::mem::replace(&mut self.begun, true) {
            return Ok(Next::At(world.k.now + self.time));
        }
        world.machine.power.fade(&mut world.k, &mut world.machine.memory);
        Ok(Next::DONE)
    }
}
