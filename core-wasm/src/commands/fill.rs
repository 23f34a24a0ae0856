//! The worst case for a drain: every cache line dirty, and far from every other.

use super::virtualisation::privilege::host_only;
use super::{Command, CommandSpec, Next, Role, announce, info};
use crate::drain::settings::SPACING;
use crate::kernel::Draft;
use crate::kernel::text::{grouped, size};
use crate::machine::Machine;
use crate::memory::parts::CORE;
use crate::memory::{LINE_BYTES, LineAddr};
use crate::protocol::{DataKind, EventKind, Problem};
use crate::vm::Reached;
use crate::world::World;
use std::rc::Rc;

pub const COMMANDS: &[CommandSpec] = &[CommandSpec {
    info: info(
        "Power",
        "fill sparse",
        "fill sparse",
        "Makes every cache line dirty and far apart: the worst case for a drain.",
    ),
    role: Role::Program,
    parse: |_, _| host_only(Ok(Box::new(Fill::Start))),
}];

#[derive(Clone)]
enum Fill {
    Start,
    /// What was dirty before goes home first.
    Flushing {
        dirty: Rc<Vec<LineAddr>>,
        done: usize,
    },
    Placing {
        stride: u64,
        lines: u64,
        done: u64,
    },
}

fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// How many distinct lines the caches hold, and the distance between them in lines. A stride that
/// shares no factor with a cache's set count fills all of its sets equally.
fn layout(machine: &Machine) -> Result<(u64, u64), Problem> {
    let (memory, settings) = (&machine.memory, &machine.settings);
    let last = memory.caches.last().map_or(0, |cache| cache.slots());
    let lines = if memory.is_inclusive() { last } else { memory.slots() } as u64;
    let widest = memory.controller.layout().program_lines() / lines;
    let wanted = if settings.is_word(&SPACING) {
        widest.max(1)
    } else {
        settings.whole(&SPACING) / LINE_BYTES
    };
    let fills_sets =
        |&stride: &u64| memory.caches.iter().all(|cache| gcd(stride, cache.sets()) == 1);
    let stride = (wanted..=widest)
        .find(fills_sets)
        .or_else(|| (1..=widest).rfind(fills_sets).filter(|_| wanted <= widest));
    stride.map(|stride| (lines, stride)).ok_or_else(|| {
        let cause = format!(
            "Memory is too small for {} lines that lie {} apart.",
            grouped(lines),
            size(wanted * LINE_BYTES)
        );
        Problem::new(cause, "Raise `memory.size`, or lower `drain.spacing` or the caches' sizes.")
    })
}

/// Places line `number` straight into its slots, as a whole-line store that fetches nothing.
fn place(world: &mut World, number: u64, line: LineAddr) {
    let Some(reached) = world.admit(Reached::by_host(line), true) else { return };
    let payload = world.payload();
    let World { k, machine, observer, .. } = world;
    observer.note_store(k, machine.page_tables(), reached, (0, &payload));
    let (memory, mut now) = (&mut machine.memory, k.now);
    let bytes = memory.cached_form(k, line, payload);
    memory.take(k, line);
    let mut first = 0;
    for level in (0..memory.caches.len()).rev() {
        let slots = memory.caches[level].slots() as u64;
        if (first..first + slots).contains(&number) {
            let slot = memory.place_dirty(k, &mut now, level, line, &bytes);
            k.emit(EventKind::Fill, || {
                let caption = format!("Line {line} is made dirty in the {}, far from its neighbours so that they share little metadata.", memory.caches[level].spec.name);
                Draft::new(memory.caches[level].place(slot), DataKind::Plaintext, caption).from(CORE).block(line.place()).label(line.to_string())
            });
        }
        first += if memory.is_inclusive() { 0 } else { slots };
    }
}

impl Command for Fill {
    fn intro(&self, _: &World) -> Draft {
        announce(
            CORE,
            "Every cache slot is made dirty: the worst case, for which a battery must be sized.",
        )
        .label("fill")
    }

    fn step(&mut self, world: &mut World) -> Result<Next, Problem> {
        let (memory, mut at) = (&mut world.machine.memory, world.k.now);
        match self {
            Self::Start
                if memory.controller.port.poison.admit(&mut world.k, LineAddr(0)).is_err() =>
            {
                return Ok(Next::DONE);
            }
            Self::Start => *self = Self::Flushing { dirty: Rc::new(memory.dirty_lines()), done: 0 },
            Self::Flushing { dirty, done } if *done < dirty.len() => {
                at = memory.flush(&mut world.k, at, dirty[*done]).unwrap_or(at);
                *done += 1;
            }
            Self::Flushing { .. } => {
                memory.erase(&world.k);
                let (lines, stride) = layout(&world.machine)?;
                world.findings.spacing_bytes.set(&world.k, Some(stride * LINE_BYTES));
                *self = Self::Placing { stride, lines, done: 0 };
            }
            Self::Placing { lines, done, .. } if done == lines => return Ok(Next::DONE),
            Self::Placing { stride, done, .. } => {
                place(world, *done, LineAddr(*done * *stride));
                *done += 1;
                // Encrypted caches write counters back as they fill, and must wait for room to.
                let device = world.machine.device_mut();
                device.issue_writes(&mut world.k);
                at = device.next_retirement().unwrap_or(at);
            }
        }
        Ok(Next::At(at))
    }

    fn progress(&self, _: &World) -> f64 {
        match *self {
            Self::Placing { lines, done, .. } => done as f64 / lines as f64,
            _ => 0.0,
        }
    }
}
