//! A hypervisor and its virtual machines: who runs the program, and what its addresses mean.
//!
//! The page tables are the hypervisor's own records. They lie outside the simulated memory, and a
//! translation takes no time, as if it always hit in the TLB.

pub mod captions;
pub mod owners;
pub mod settings;
mod tables;

pub use tables::{GuestLine, Keying, Mapping, Name, Reached, Sharing, Tables, Vm, replace};

use crate::kernel::{Kernel, Metrics, Moment, Tracked};
use crate::memory::LineAddr;
use crate::protocol::{EventKind, Place, Problem};
use std::rc::Rc;

pub const PAGE_TABLE: Place = Place::part("page-table");

#[derive(Clone, Default, PartialEq)]
pub enum Actor {
    /// As the kernel, in a script that has not said who runs it.
    #[default]
    Program,
    /// Physical addresses through the direct map, under KeyID 0.
    Kernel,
    /// Physical addresses, each under the KeyID of the VM that has the page, unless that is private.
    Hypervisor,
    Vm(Name),
}

impl Actor {
    /// As a sentence names it.
    pub fn name(&self) -> String {
        match self {
            Self::Program => "the program".into(),
            Self::Kernel => "the kernel".into(),
            Self::Hypervisor => "the hypervisor".into(),
            Self::Vm(name) => format!("VM “{name}”"),
        }
    }

    /// Its name in the script and on the stage.
    pub fn word(&self) -> &str {
        match self {
            Self::Program | Self::Kernel => "kernel",
            Self::Hypervisor => "hypervisor",
            Self::Vm(name) => name,
        }
    }
}

impl Tables {
    /// The VMs, then the kernel and the hypervisor: the order of the stage's places.
    pub fn actors(&self) -> impl Iterator<Item = Actor> {
        let vms = self.vms.values().map(|vm| Actor::Vm(vm.name.clone()));
        vms.chain([Actor::Kernel, Actor::Hypervisor])
    }

    pub fn place_of(&self, actor: &Actor) -> Place {
        let position = self.actors().position(|known| known.word() == actor.word());
        Place::at("actor", position.unwrap_or_default() as u64)
    }

    /// Where an actor's address leads.
    #[inline]
    pub fn resolve(&self, actor: &Actor, line: LineAddr) -> Result<Reached, Problem> {
        match actor {
            Actor::Program | Actor::Kernel => Ok(Reached::by_host(line)),
            Actor::Hypervisor => Ok(self.as_hypervisor(line)),
            Actor::Vm(name) => match self.translate(name, line.index()) {
                Some((_, reached)) => Ok(reached),
                None => self.vm(name).and(Err(tables::unmapped(name, line))),
            },
        }
    }

    pub fn as_hypervisor(&self, line: LineAddr) -> Reached {
        let owned = self.as_owned(line);
        Reached::by_host(if owned.is_private { line.with_key(0) } else { owned.line })
    }
}

#[derive(Clone, Default)]
pub struct Hypervisor {
    pub tables: Tracked<Rc<Tables>>,
    pub actor: Tracked<Actor>,
    /// The address last translated, and what it became.
    pub translated: Tracked<Option<(LineAddr, LineAddr)>>,
}

impl Hypervisor {
    pub fn edit(&mut self, k: &Kernel) -> &mut Tables {
        Rc::make_mut(self.tables.edit(k))
    }

    pub fn act_as(&mut self, k: &Kernel, actor: Actor) {
        self.actor.set(k, actor);
        self.translated.set(k, None);
    }

    /// A KeyID that a guest has programmed is its own. One that the host programs is nobody's.
    pub fn note_programming(&mut self, k: &Kernel, key_id: u16) {
        match Actor::clone(&self.actor) {
            Actor::Vm(guest) => self.edit(k).claims.insert(key_id, guest),
            _ => self.edit(k).claims.remove(&key_id),
        };
    }

    /// A guest loses its claim to a KeyID once anyone else puts a page under it.
    pub fn map(&mut self, k: &Kernel, mapping: Mapping) {
        let actor = Actor::clone(&self.actor);
        let tables = self.edit(k);
        tables
            .claims
            .retain(|&id, guest| id != mapping.key_id || actor == Actor::Vm(guest.clone()));
        tables.map(mapping);
    }

    /// Where on the stage an address of the current actor leads.
    pub fn locate(&self, line: LineAddr) -> Place {
        self.tables.resolve(&self.actor, line).map_or(line, |reached| reached.line).place()
    }

    /// Sends an address of the current actor through its page table.
    #[inline]
    pub fn translate(&mut self, k: &mut Kernel, line: LineAddr) -> Result<Reached, Problem> {
        if *self.actor == Actor::Program {
            return Ok(Reached::by_host(line));
        }
        let reached = self.tables.resolve(&self.actor, line)?;
        self.translated.set(k, Some((line, reached.line)));
        k.emit(EventKind::Transfer, || {
            captions::translated(&self.tables, &self.actor, line, reached.line)
        });
        Ok(reached)
    }

    /// How many lines from address 0 the current actor can use without a gap.
    pub fn reach(&self) -> u64 {
        let Actor::Vm(name) = &*self.actor else { return u64::MAX };
        tables::reached(&self.tables.within(name, 0..u64::MAX), 0)
    }

    /// The KeyID that the current actor gives to its I/O buffers. A device reaches no private page.
    pub fn own_key_id(&self) -> u16 {
        let Actor::Vm(name) = &*self.actor else { return 0 };
        let keying = self.tables.vm(name).ok().map(|vm| vm.keying);
        keying.filter(|keying| keying.sharing != Sharing::Private).map_or(0, |keying| keying.key_id)
    }

    /// A boot with volatile memory finds no VMs.
    pub fn forget(&mut self, k: &Kernel) {
        let mut tables = Tables::default();
        tables.vms_made = self.tables.vms_made;
        self.tables.set(k, Rc::new(tables));
        self.act_as(k, Actor::Program);
    }

    pub fn metrics(this: Option<&Self>, moment: Moment, out: &mut Metrics) {
        let tables =
            this.map(|this| this.tables.at(moment)).filter(|tables| !tables.vms.is_empty());
        out.group("Virtual machines");
        let vms = tables.map(|tables| tables.vms.len() as u64);
        out.count("vm.count", "VMs", "The virtual machines that exist.", vms);
        let key_ids = tables.map(|tables| tables.key_ids(|_| true).range(1..).count() as u64);
        let help = "The KeyIDs that VMs and their pages have, KeyID 0 aside.";
        out.count("vm.keyids", "KeyIDs in use", help, key_ids);
    }
}
