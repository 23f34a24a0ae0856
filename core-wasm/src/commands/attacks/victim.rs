//! Two small programs that compute with a secret, a bit at a time, while the attacker's probes watch.

use super::{attack, by_the_attacker};
use crate::attacker::ATTACKER;
use crate::attacker::side_channel::{KNOWN_BITS, Probes, Round};
use crate::commands::flush::FlushAll;
use crate::commands::{Command, CommandSpec, Next, Parsed, Plan, Role, announce, info, stateless};
use crate::kernel::text::{counted, glimpse};
use crate::kernel::{Draft, Time};
use crate::memory::parts::CORE;
use crate::memory::{Line, LineAddr, to_line};
use crate::protocol::{DataKind, EventKind, Problem};
use crate::scenario::Words;
use crate::world::World;
use std::rc::Rc;

const MOST_BYTES: usize = 16;

pub const COMMANDS: &[CommandSpec] = &[
    attack(
        "probe bus",
        "probe bus",
        "While a `victim` runs, logs each data line's address and ciphertext on the memory bus.",
        |_, plan| {
            plan.probes.bus = true;
            armed("The attacker clips a probe to the memory bus. It sees addresses and ciphertext, and has no key.".into())
        },
    ),
    attack(
        "probe timing PHYSICAL",
        "probe timing 0x1800",
        "While a `victim` runs, times the host's own read of this line after each of its steps.",
        |words, plan| {
            let line = *plan.probes.timed.insert(plan.address(words)?);
            armed(format!(
                "The attacker takes a stopwatch. It will read only its own line, {line}."
            ))
        },
    ),
    CommandSpec {
        info: info(
            "Attacks",
            "victim swap ADDR ADDR \"text\"",
            "victim swap 0 0x40 \"key\"",
            "For each bit of a secret, loads two lines, swaps them if the bit is 1, and stores both.",
        ),
        role: Role::Program,
        parse: |words, plan| victim(words, plan, true),
    },
    CommandSpec {
        info: info(
            "Attacks",
            "victim lookup ADDR ADDR \"text\"",
            "victim lookup 0 0x1000 \"key\"",
            "For each bit of a secret, loads a table's first line if the bit is 0, and else its second.",
        ),
        role: Role::Program,
        parse: |words, plan| victim(words, plan, false),
    },
];

fn armed(caption: String) -> Parsed {
    stateless(by_the_attacker(ATTACKER, caption).label("probe"), |_| Ok(Next::DONE))
}

fn victim(words: &mut Words<'_>, plan: &mut Plan<'_>, swaps: bool) -> Parsed {
    let lines = [plan.address(words)?, plan.address(words)?];
    if lines[0] == lines[1] {
        return Err(
            words.problem("Both addresses lie in one line.", "Name two lines, 64 B or more apart.")
        );
    }
    let text = words.text(MOST_BYTES)?;
    let secret: Vec<bool> =
        text.iter().flat_map(|byte| (0..8).rev().map(move |bit| byte >> bit & 1 == 1)).collect();
    let ones = secret.iter().filter(|&&bit| bit).count();
    if secret.len() < 16 || ones.min(secret.len() - ones) < 2 {
        let fix = "Use at least two characters, such as \"key\".";
        return Err(words.problem("So plain a secret could be guessed by luck.", fix));
    }
    plan.require_real("victim").map_err(|problem| words.place(problem))?;
    plan.watched = Some(plan.probes);
    let known = KNOWN_BITS.iter().filter(|_| plan.probes.any());
    Ok(Box::new(Victim {
        swaps,
        lines,
        shown: glimpse(&text),
        bits: known.chain(&secret).copied().collect(),
        secret: secret.into(),
        probes: plan.probes,
        round: 0,
        stage: Stage::Work,
        latency: Time::ZERO,
    }))
}

/// The parts of one round. Each waits until the machine is idle.
#[derive(Clone)]
enum Stage {
    Work,
    Time,
    /// The attacker empties the caches, so that the next step must go to memory.
    Evict(FlushAll),
    Log,
}

#[derive(Clone)]
struct Victim {
    swaps: bool,
    lines: [LineAddr; 2],
    shown: String,
    /// One for each round after the first: those that the attacker chose, and then the secret's.
    bits: Rc<[bool]>,
    secret: Rc<[bool]>,
    probes: Probes,
    round: usize,
    stage: Stage,
    latency: Time,
}

/// Each gives nothing if the access is refused or raises an alarm.
fn load(world: &mut World, line: LineAddr) -> Result<Option<Line>, Problem> {
    Ok(world.reach(line, false)?.and_then(|reached| world.load(reached).0.ok()))
}

fn store(world: &mut World, line: LineAddr, bytes: &Line) -> Result<(), Problem> {
    world.reach(line, true)?.into_iter().for_each(|reached| world.store(reached, (0, bytes)));
    Ok(())
}

impl Victim {
    fn work(&self, world: &mut World) -> Result<(), Problem> {
        let ([first, second], bit) =
            (self.lines, self.round.checked_sub(1).map(|at| self.bits[at]));
        world.k.emit(EventKind::Request, || self.captions(bit));
        let values = match bit {
            None => [b"first value", b"other value"].map(|text| to_line(text)),
            Some(bit) if !self.swaps => return load(world, self.lines[usize::from(bit)]).map(drop),
            Some(bit) => {
                let Some((mut a, mut b)) = load(world, first)?.zip(load(world, second)?) else {
                    return Ok(());
                };
                // With no branch, as a constant-time library does it.
                let mask = u8::from(bit).wrapping_neg();
                for (a, b) in a.iter_mut().zip(&mut b) {
                    let difference = (*a ^ *b) & mask;
                    (*a, *b) = (*a ^ difference, *b ^ difference);
                }
                [a, b]
            }
        };
        store(world, first, &values[0]).and_then(|()| store(world, second, &values[1]))
    }

    fn captions(&self, bit: Option<bool>) -> Draft {
        let known = self.bits.len() - self.secret.len();
        let which = match self.round.checked_sub(known + 1) {
            Some(at) => format!("Bit {} of the secret", at + 1),
            None => format!("Bit {} of the attacker's own input", self.round),
        };
        let caption = match (bit, self.swaps) {
            (None, _) => "The victim gives its two lines their values.".into(),
            (Some(true), true) => {
                format!("{which} is 1, so the victim loads both lines, swaps them and stores both.")
            }
            (Some(false), true) => format!(
                "{which} is 0, so the victim loads both lines and stores them as they were."
            ),
            (Some(bit), false) => format!(
                "{which} is {}, so the victim loads line {}.",
                u8::from(bit),
                self.lines[usize::from(bit)]
            ),
        };
        Draft::new(CORE, DataKind::Plaintext, caption).label("victim")
    }

    fn time_own_read(&mut self, world: &mut World, line: LineAddr) {
        let Some(own) = world.admit(world.machine.page_tables().as_hypervisor(line), false) else {
            return;
        };
        let World { k, machine, .. } = world;
        let start = k.now;
        _ = machine.cpu.access(k, &mut machine.memory, own.line, None);
        self.latency = machine.cpu.answered() - start;
        k.emit(EventKind::Update, || {
            let caption =
                format!("The attacker's read of its own line, {line}, took {}.", self.latency);
            by_the_attacker(ATTACKER, caption).block(line.place()).label(self.latency.to_string())
        });
    }
}

impl Command for Victim {
    fn intro(&self, _: &World) -> Draft {
        let bits = counted(self.secret.len() as u64, "bit");
        let first = if self.probes.any() {
            " The attacker first has it work on 8 bits of its own, and empties the caches after every step."
        } else {
            ""
        };
        announce(CORE, format!("The victim computes with the {bits} of {}.{first}", self.shown))
            .label("victim")
    }

    fn step(&mut self, world: &mut World) -> Result<Next, Problem> {
        let is_evicting = matches!(self.stage, Stage::Evict(_));
        if let Some(time) = (!is_evicting).then(|| world.machine.busy_until(&mut world.k)).flatten()
        {
            return Ok(Next::At(time));
        }
        self.stage = match &mut self.stage {
            Stage::Work => {
                if self.round == 0 {
                    (world.attacker.log, world.observer.secret) =
                        (Rc::default(), self.secret.to_vec());
                }
                world.k.wiretap.crossings = self.probes.bus.then(Vec::new);
                self.work(world)?;
                if self.probes.any() { Stage::Time } else { Stage::Log }
            }
            Stage::Time => {
                self.probes.timed.into_iter().for_each(|line| self.time_own_read(world, line));
                Stage::Evict(FlushAll::Start)
            }
            Stage::Evict(flush) => match flush.step(world)? {
                Next::Done(_) => Stage::Log,
                next => return Ok(next),
            },
            Stage::Log => {
                let bus = world.k.wiretap.crossings.take().unwrap_or_default();
                Rc::make_mut(&mut world.attacker.log).push(Round { bus, latency: self.latency });
                self.round += 1;
                if self.round > self.bits.len()
                    || world.findings.refusal.is_some()
                    || world.k.has_machine_check()
                {
                    if self.probes.any() {
                        let steps = counted(self.round as u64 - 1, "step");
                        let caption =
                            || format!("The attacker's log now has {steps} of the victim.");
                        world.k.emit(EventKind::Attack, || {
                            by_the_attacker(ATTACKER, caption()).label("log")
                        });
                    }
                    return Ok(Next::DONE);
                }
                Stage::Work
            }
        };
        Ok(Next::At(world.k.now))
    }

    fn progress(&self, _: &World) -> f64 {
        self.round as f64 / (self.bits.len() + 1) as f64
    }
}
