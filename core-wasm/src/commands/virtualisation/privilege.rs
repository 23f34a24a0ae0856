//! What a guest may have done. It cannot run a privileged command, but only ask the hypervisor to,
//! which refuses whatever would reach another VM's keys or pages, or the whole machine.

use crate::commands::{Command, Next, Parsed, Verdict, announce};
use crate::kernel::Draft;
use crate::memory::parts::CORE;
use crate::memory::protection::tme::{KeyMode, Tme};
use crate::protocol::{Outcome, Problem};
use crate::vm::{Actor, Keying, Name, Tables};
use crate::world::World;
use std::rc::Rc;

/// The reason for a refusal, as a clause.
pub type Permission = Result<(), String>;

/// The guest that asks, and the machine as it is then.
pub struct Hypercall<'a> {
    pub guest: &'a Name,
    pub tables: &'a Tables,
    /// Nothing without KeyIDs.
    tme: Option<&'a Tme>,
}

impl Hypercall<'_> {
    pub fn on_vm(&self, vm: &Name) -> Permission {
        if vm == self.guest { Ok(()) } else { Err(format!("only the host controls VM “{vm}”")) }
    }

    /// Whether the guest had this KeyID set up, and the host has not used it since.
    pub fn has_claimed(&self, key_id: u16) -> bool {
        self.tables.claims.get(&key_id) == Some(self.guest)
    }

    fn holds(&self, key_id: u16) -> bool {
        self.has_claimed(key_id) || self.tables.key_ids(|vm| *vm == **self.guest).contains(&key_id)
    }

    fn is_others(&self, key_id: u16) -> bool {
        self.tables.key_ids(|vm| *vm != **self.guest).contains(&key_id)
    }

    fn is_free(&self, key_id: u16) -> bool {
        let is_programmed =
            self.tme.is_some_and(|tme| tme.table.programmed().any(|id| id == key_id));
        !is_programmed && !self.is_others(key_id)
    }

    /// To have a page mapped under a KeyID is to read what it encrypts.
    pub fn to_use_key(&self, keying: Option<Keying>) -> Permission {
        match keying.map(|keying| keying.key_id) {
            Some(id @ 1..) if !self.holds(id) && !self.is_free(id) => {
                Err(format!("KeyID {id} is not its own"))
            }
            _ => Ok(()),
        }
    }

    /// A guest may change a key that only it uses, or have a hardware key made for a free KeyID.
    pub fn to_program_key(&self, key_id: u16, mode: KeyMode) -> Permission {
        if self.tme.is_none() {
            return Ok(());
        }
        if self.is_others(key_id) {
            return Err(format!("another VM uses KeyID {key_id}"));
        }
        let is_new = mode == KeyMode::Hardware && self.is_free(key_id);
        (is_new || self.holds(key_id)).then_some(()).ok_or(format!("KeyID {key_id} is not its own"))
    }
}

type Rule = dyn Fn(&Hypercall<'_>) -> Permission;

#[derive(Clone)]
struct Privileged {
    command: Box<dyn Command>,
    /// Nothing once the command has been let through.
    rule: Option<Rc<Rule>>,
}

impl Privileged {
    /// The guest that is refused, and why.
    fn refusal<'a>(&self, world: &'a World) -> Option<(&'a Name, String)> {
        let (rule, hypervisor) = (self.rule.as_ref()?, &world.machine.hypervisor);
        let Actor::Vm(guest) = &*hypervisor.actor else { return None };
        let tme = world.machine.tme().filter(|tme| tme.key_id_bits > 0);
        rule(&Hypercall { guest, tables: &hypervisor.tables, tme }).err().map(|why| (guest, why))
    }
}

impl Command for Privileged {
    fn intro(&self, world: &World) -> Draft {
        let Some((guest, _)) = self.refusal(world) else { return self.command.intro(world) };
        let caption =
            format!("VM “{guest}” cannot run a privileged command, so it asks the hypervisor to.");
        announce(CORE, caption).label("hypercall")
    }

    fn step(&mut self, world: &mut World) -> Result<Next, Problem> {
        if let Some((guest, why)) = self.refusal(world) {
            let caption = format!("The hypervisor refuses VM “{guest}”, because {why}.");
            return Ok(Verdict::end(Outcome::Blocked, announce(CORE, caption)));
        }
        self.rule = None;
        self.command.step(world)
    }

    fn progress(&self, world: &World) -> f64 {
        self.command.progress(world)
    }
}

/// The command ends `blocked`, and changes nothing, when a guest runs it against the rule.
pub fn privileged(
    rule: impl Fn(&Hypercall<'_>) -> Permission + 'static,
    command: Parsed,
) -> Parsed {
    Ok(Box::new(Privileged { command: command?, rule: Some(Rc::new(rule)) }))
}

/// A command that no guest may ask for.
pub fn host_only(command: Parsed) -> Parsed {
    privileged(|_| Err("the command acts on the whole machine".into()), command)
}
