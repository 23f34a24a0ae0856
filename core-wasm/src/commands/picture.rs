//! Writing a picture to memory.

use super::{Command, CommandSpec, Next, Parsed, Plan, Role, info};
use crate::kernel::Draft;
use crate::kernel::text::{capitalised, size};
use crate::memory::parts::CORE;
use crate::memory::settings::SIZE;
use crate::memory::{LINE_BYTES, Line, LineAddr};
use crate::picture::drawing::{BYTES, Drawing, LINES};
use crate::protocol::{DataKind, Problem};
use crate::scenario::Words;
use crate::vm::Reached;
use crate::world::World;
use std::rc::Rc;

pub const COMMANDS: &[CommandSpec] = &[CommandSpec {
    info: info(
        "Program",
        "picture NAME ADDR",
        "picture locked 0",
        "Streams a 4 KiB picture, `locked` or `unlocked`, to memory, and shows what an attacker sees.",
    ),
    role: Role::Program,
    parse,
}];

fn parse(words: &mut Words<'_>, plan: &mut Plan<'_>) -> Parsed {
    let names = Drawing::NAMED.map(|named| named.0);
    let (name, drawing) = Drawing::NAMED[words.one_of("The picture", &names)?];
    let (first, memory) = (plan.address(words)?, plan.settings.whole(&SIZE));
    if first.index() * LINE_BYTES + BYTES as u64 > memory {
        return Err(words.problem(
            format!("The picture's {} run past the end of memory.", size(BYTES as u64)),
            format!("Use an address up to {:#x}.", memory - BYTES as u64),
        ));
    }
    plan.require_real("picture").map_err(|problem| words.place(problem))?;
    Ok(Box::new(Painting {
        name,
        first,
        pixels: drawing.lines().into(),
        lines: Vec::new(),
        done: 0,
    }))
}

#[derive(Clone)]
struct Painting {
    name: &'static str,
    first: LineAddr,
    pixels: Rc<[Line]>,
    /// Where its lines lie in memory, once it has begun.
    lines: Vec<Reached>,
    done: usize,
}

impl Command for Painting {
    fn intro(&self, world: &World) -> Draft {
        let caption = format!(
            "{} streams the picture “{}” to {}: {LINES} lines, straight past the caches.",
            world.machine.hypervisor.actor.name(),
            self.name,
            self.first
        );
        Draft::new(CORE, DataKind::Plaintext, capitalised(&caption)).label("picture")
    }

    fn step(&mut self, world: &mut World) -> Result<Next, Problem> {
        let World { k, machine, gallery, .. } = world;
        if self.lines.is_empty() {
            let hypervisor = &machine.hypervisor;
            let resolve = |line| hypervisor.tables.resolve(&hypervisor.actor, LineAddr(line));
            self.lines = (self.first.0..).take(LINES).map(resolve).collect::<Result<_, _>>()?;
            gallery.begin(k, machine, self.lines.iter().map(|reached| reached.line).collect());
        }
        let Some(reached) = world.admit(self.lines[self.done], true) else { return Ok(Next::DONE) };
        let bytes = &self.pixels[self.done];
        self.done += 1;
        world.gallery.write(&world.k, reached.line, bytes);
        let taken = world.store_below(reached, bytes);
        Ok(if self.done < LINES { Next::At(taken) } else { Next::DONE })
    }

    fn progress(&self, _: &World) -> f64 {
        self.done as f64 / LINES as f64
    }
}
