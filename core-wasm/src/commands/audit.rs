//! Reading back all that was ever written.

use super::disk::SectorAudit;
use super::{Command, CommandSpec, Next, Role, Verdict, announce, info};
use crate::kernel::Draft;
use crate::kernel::text::{counted, glimpse, grouped};
use crate::memory::parts::CORE;
use crate::observer::{GRADES, Tally};
use crate::protocol::{DataKind, EventKind, Outcome, Problem};
use crate::vm::Reached;
use crate::world::World;
use std::rc::Rc;

pub const COMMANDS: &[CommandSpec] = &[CommandSpec {
    info: info(
        "Program",
        "audit",
        "audit",
        "Reads back all that was ever written: ok, or the worst of corrupt, stale and detected.",
    ),
    role: Role::Program,
    parse: |_, plan| {
        plan.needs.audit = true;
        plan.wants_real = true;
        Ok(Box::new(Audit { lines: None, done: 0, sectors: SectorAudit::default() }))
    },
}];

#[derive(Clone)]
struct Audit {
    lines: Option<Rc<Vec<Reached>>>,
    done: usize,
    sectors: SectorAudit,
}

/// A read that access control refuses counts as `detected`: its VM knows that the line is lost.
fn audit_line(world: &mut World, reached: Reached) {
    let line = reached.line;
    world.k.emit(EventKind::Request, || {
        Draft::new(CORE, DataKind::Plaintext, format!("The audit reads line {line}."))
            .block(line.place())
            .label("audit")
    });
    let (bytes, grade) = match world.machine.admit(&mut world.k, reached, false) {
        Ok(()) => {
            let (bytes, grade) = world.load(reached);
            (bytes.ok(), grade)
        }
        Err(_) => (None, Outcome::Detected),
    };
    world.observer.audit.edit(&world.k).get_or_insert_default().add(grade);
    world.k.emit(EventKind::Update, || {
        let found = bytes.map_or("an alarm".into(), |bytes| glimpse(&bytes));
        let caption = format!("Line {line} gives {found}: {}.", grade.name());
        Draft::new(CORE, DataKind::Plaintext, caption).block(line.place()).label(grade.name())
    });
}

fn verdict(world: &World) -> Next {
    if !world.is_real() {
        return Verdict::end(
            Outcome::Unchecked,
            announce(CORE, "The audit is done; `timing` fidelity has no bytes to grade."),
        );
    }
    let tally = world.observer.audit.unwrap_or_default();
    let grades = GRADES.iter().zip(tally.0).filter(|(_, count)| *count > 0);
    let parts: Vec<String> =
        grades.map(|(grade, count)| format!("{} {}", grouped(count), grade.name())).collect();
    let caption = match tally.0.iter().sum() {
        0 => "Nothing was ever written, so nothing can be lost.".into(),
        total => {
            format!("The audit read {}: {}.", counted(total, "written block"), parts.join(", "))
        }
    };
    Verdict::end(tally.worst().unwrap_or(Outcome::Ok), announce(CORE, caption))
}

impl Command for Audit {
    fn intro(&self, _: &World) -> Draft {
        announce(
            CORE,
            "The audit reads back everything that was ever written, to see what survived.",
        )
        .label("audit")
    }

    fn step(&mut self, world: &mut World) -> Result<Next, Problem> {
        let lines = self.lines.get_or_insert_with(|| {
            world.observer.audit.set(&world.k, Some(Tally::default()));
            Rc::new(world.observer.audited(world.machine.page_tables()))
        });
        let Some(&line) = lines.get(self.done) else {
            return Ok(self.sectors.step(world).unwrap_or_else(|| verdict(world)));
        };
        self.done += 1;
        audit_line(world, line);
        Ok(Next::At(world.machine.cpu.next_issue()))
    }

    fn progress(&self, _: &World) -> f64 {
        self.lines.as_ref().map_or(0.0, |lines| self.done as f64 / lines.len().max(1) as f64)
    }
}
