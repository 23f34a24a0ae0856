//! Running the program as a VM, the kernel or the hypervisor.

use super::{GROUP, access, known_vm};
use crate::commands::sought::sought_text;
use crate::commands::{
    Command, CommandSpec, Next, Parsed, Plan, Role, Verdict, announce, info, stateless,
};
use crate::kernel::Draft;
use crate::kernel::text::{capitalised, glimpse};
use crate::memory::parts::CORE;
use crate::memory::{LINE_BYTES, LineAddr};
use crate::protocol::{DataKind, Outcome, Problem};
use crate::scenario::Words;
use crate::vm::{Actor, Reached};
use crate::world::World;
use memchr::memmem;
use std::rc::Rc;

pub const COMMANDS: &[CommandSpec] = &[
    CommandSpec {
        info: info(
            GROUP,
            "as NAME",
            "as vm1",
            "Runs what follows as a VM, as the `kernel` (KeyID 0) or as the `hypervisor` (any KeyID that is not private).",
        ),
        role: Role::Other,
        parse: act_as,
    },
    CommandSpec {
        info: info(
            "Attacks",
            "peek ADDR \"text\"",
            "peek 0x40 \"balance\"",
            "Software loads a line and looks for another's secret in it: leaked or hidden.",
        ),
        role: Role::Program,
        parse: peek,
    },
];

fn act_as(words: &mut Words<'_>, plan: &mut Plan<'_>) -> Parsed {
    let (actor, reach) = if words.accept("kernel") {
        (Actor::Kernel, "its direct map reaches every page, with KeyID 0")
    } else if words.accept("hypervisor") {
        match access(plan.settings).is_confidential() {
            true => (Actor::Hypervisor, "it names physical addresses, and no VM trusts it"),
            false => (Actor::Hypervisor, "it can reach every page, with any KeyID"),
        }
    } else {
        (Actor::Vm(known_vm(words, plan)?), "its addresses pass through its page table")
    };
    let intro = announce(CORE, format!("Now {} runs; {reach}.", actor.name())).label(actor.word());
    stateless(intro, move |world| {
        if let Actor::Vm(name) = &actor {
            world.machine.page_tables().vm(name)?;
        }
        world.machine.hypervisor.act_as(&world.k, actor.clone());
        Ok(Next::DONE)
    })
}

fn peek(words: &mut Words<'_>, plan: &mut Plan<'_>) -> Parsed {
    let (line, text) = (plan.address(words)?, sought_text(words)?);
    if text.len() > LINE_BYTES as usize {
        return Err(words.problem("The text is longer than a line's 64 bytes.", "Shorten it."));
    }
    plan.require_real("peek").map_err(|problem| words.place(problem))?;
    let sought = glimpse(&text);
    let deed = format!("reads line {line}, in the hope of finding {sought}");
    on_line((line, false), DataKind::Attack, "peek", deed, move |world, Reached { line, .. }| {
        let World { k, machine, .. } = world;
        let Ok(bytes) = machine.cpu.access(k, &mut machine.memory, line, None) else {
            return Next::DONE;
        };
        let (who, got) = (capitalised(&machine.hypervisor.actor.name()), glimpse(&bytes));
        let (outcome, caption) = match memmem::find(&bytes, &text) {
            Some(_) => (Outcome::Leaked, format!("{who} gets {got}: the secret has leaked.")),
            None => (Outcome::Hidden, format!("{who} gets {got}, with no trace of {sought}.")),
        };
        world.findings.last_read = Some(bytes.into());
        Verdict::end(outcome, Draft::new(CORE, DataKind::Attack, caption).block(line.place()))
    })
}

type Act = dyn Fn(&mut World, Reached) -> Next;

#[derive(Clone)]
struct OnLine {
    line: LineAddr,
    is_store: bool,
    data: DataKind,
    label: &'static str,
    deed: String,
    act: Rc<Act>,
}

impl Command for OnLine {
    fn intro(&self, world: &World) -> Draft {
        let hypervisor = &world.machine.hypervisor;
        let caption = capitalised(&format!("{} {}.", hypervisor.actor.name(), self.deed));
        Draft::new(CORE, self.data, caption).block(hypervisor.locate(self.line)).label(self.label)
    }

    fn step(&mut self, world: &mut World) -> Result<Next, Problem> {
        let Some(reached) = world.reach(self.line, self.is_store)? else {
            world.findings.last_read = None;
            return Ok(Next::DONE);
        };
        Ok((self.act)(world, reached))
    }
}

/// A command on one line of whoever runs it. `deed` follows that name in the opening caption, and
/// `act` gets where the address leads, unless access control refuses it.
pub fn on_line(
    (line, is_store): (LineAddr, bool),
    data: DataKind,
    label: &'static str,
    deed: String,
    act: impl Fn(&mut World, Reached) -> Next + 'static,
) -> Parsed {
    Ok(Box::new(OnLine { line, is_store, data, label, deed, act: Rc::new(act) }))
}
