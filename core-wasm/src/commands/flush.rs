//! Writing the caches back.

use super::virtualisation::acting::on_line;
use super::{Command, CommandSpec, Next, Parsed, Plan, Role, announce, info};
use crate::kernel::Draft;
use crate::kernel::text::counted;
use crate::memory::LineAddr;
use crate::memory::metadata::FlushCursor;
use crate::memory::parts::{CONTROLLER, CORE};
use crate::protocol::{DataKind, EventKind, Problem};
use crate::scenario::Words;
use crate::vm::Reached;
use crate::world::World;
use std::rc::Rc;

pub const COMMANDS: &[CommandSpec] = &[
    CommandSpec {
        info: info(
            "Program",
            "flush ADDR",
            "flush 0x40",
            "Writes one data line back to memory and drops it. Its metadata stays cached.",
        ),
        role: Role::Program,
        parse: flush_line,
    },
    CommandSpec {
        info: info(
            "Program",
            "flush all",
            "flush all",
            "Empties every cache and queue, so that the next read comes from off chip.",
        ),
        role: Role::Program,
        parse: |_, _| Ok(Box::new(FlushAll::Start)),
    },
];

fn flush_line(words: &mut Words<'_>, plan: &mut Plan<'_>) -> Parsed {
    let line = plan.address(words)?;
    let deed = format!("flushes line {line} out of the caches");
    on_line((line, false), DataKind::Control, "flush", deed, |world, Reached { line, .. }| {
        let now = world.k.now;
        if world.machine.memory.flush(&mut world.k, now, line).is_none() {
            world.k.emit(EventKind::Update, || {
                announce(CORE, format!("Line {line} is not cached, so there is nothing to flush."))
            });
        }
        Next::DONE
    })
}

#[derive(Clone)]
pub enum FlushAll {
    Start,
    Data { lines: Rc<[LineAddr]>, done: usize },
    Metadata(FlushCursor),
}

impl Command for FlushAll {
    fn intro(&self, _: &World) -> Draft {
        announce(
            CORE,
            "Every cache is emptied, so that whatever is read next must come from off chip.",
        )
        .label("flush all")
    }

    fn step(&mut self, world: &mut World) -> Result<Next, Problem> {
        let World { k, machine, .. } = world;
        if let (Self::Start, Some(storage)) = (&self, &mut machine.storage)
            && let Some(time) = storage.flush(k, &mut machine.memory, &mut machine.drive)
        {
            return Ok(Next::At(time));
        }
        let (memory, now) = (&mut machine.memory, k.now);
        let next = match self {
            Self::Start => {
                *self = Self::Data { lines: memory.dirty_lines().into(), done: 0 };
                None
            }
            Self::Data { lines, done } if *done < lines.len() => {
                *done += 1;
                memory.flush(k, now, lines[*done - 1])
            }
            Self::Data { .. } => {
                *self = Self::Metadata(FlushCursor::default());
                Some(memory.idle_at())
            }
            Self::Metadata(cursor) => {
                let flushed = memory.controller.flush_metadata(k, now, cursor);
                if flushed.is_none() {
                    let clean = memory.controller.erase_metadata(k) + memory.erase(k);
                    if clean > 0 {
                        let caption = || {
                            format!(
                                "What is left in the caches ({}) is clean, so it is just dropped.",
                                counted(clean, "block")
                            )
                        };
                        k.emit(EventKind::Evict, || announce(CONTROLLER, caption()).label("empty"));
                    }
                    return Ok(Next::DONE);
                }
                flushed
            }
        };
        Ok(Next::At(next.unwrap_or(now)))
    }

    fn progress(&self, _: &World) -> f64 {
        match self {
            Self::Start => 0.0,
            Self::Data { lines, done } => *done as f64 / lines.len().max(1) as f64,
            Self::Metadata(_) => 1.0,
        }
    }
}
