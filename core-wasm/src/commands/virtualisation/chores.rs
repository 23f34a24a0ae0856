//! The hypervisor's work, cut into units. A command checks what it is asked, then lists its chores.

use crate::commands::{Command, Next, Parsed, Plan, announce};
use crate::kernel::{Draft, Moment, Time};
use crate::memory::parts::CORE;
use crate::memory::protection::tme::KeyMode;
use crate::memory::{LineAddr, Region, ZERO_LINE};
use crate::protocol::{EventKind, Problem};
use crate::scenario::Settings;
use crate::vm::settings::{FLUSH, ZERO};
use crate::vm::{Actor, Mapping, Name, Vm, tell};
use crate::world::World;
use std::collections::{BTreeSet, VecDeque};
use std::ops::Range;
use std::rc::Rc;

#[derive(Clone)]
pub enum Chore {
    Add(Vm),
    Remove(Name),
    Program(u16, KeyMode),
    Map(Mapping),
    Unmap(Mapping),
    /// Every cached copy of these physical lines, under whatever KeyID.
    Flush(Range<u64>),
    FlushLine(LineAddr),
    Zero(Mapping),
    ZeroLine(LineAddr),
}

/// Which of the rules for a page that changes hands are kept.
#[derive(Clone, Copy)]
pub struct Rules {
    flush: bool,
    zero: bool,
}

impl Rules {
    pub fn new(settings: &Settings) -> Self {
        Self { flush: settings.flag(&FLUSH), zero: settings.flag(&ZERO) }
    }

    fn flushing(self, mapping: &Mapping) -> Option<Chore> {
        self.flush.then(|| Chore::Flush(mapping.physical_lines()))
    }

    pub fn giving(self, mapping: Mapping) -> impl Iterator<Item = Chore> {
        let zeroing = self.zero.then(|| Chore::Zero(mapping.clone()));
        [self.flushing(&mapping), zeroing, Some(Chore::Map(mapping))].into_iter().flatten()
    }

    pub fn taking(self, mapping: Mapping) -> impl Iterator<Item = Chore> {
        let flushing = self.flushing(&mapping);
        [Chore::Unmap(mapping)].into_iter().chain(flushing)
    }
}

#[derive(Clone, Default)]
pub struct Chores(pub VecDeque<Chore>);

impl Chores {
    /// Does one chore and gives the time for the next, or nothing if none was left.
    pub fn step(&mut self, world: &mut World) -> Option<Time> {
        let World { k, machine, observer, .. } = world;
        let (now, hypervisor, memory) = (k.now, &mut machine.hypervisor, &mut machine.memory);
        match self.0.pop_front()? {
            Chore::Add(vm) => {
                hypervisor.edit(k).vms.push(vm.clone());
                k.emit(EventKind::Update, || tell::created(&hypervisor.tables, &vm));
            }
            Chore::Remove(name) => {
                hypervisor.edit(k).vms.retain(|vm| vm.name != name);
                hypervisor.edit(k).claims.retain(|_, guest| *guest != name);
                if *hypervisor.actor == Actor::Vm(name.clone()) {
                    hypervisor.act_as(k, Actor::Kernel);
                }
                k.emit(EventKind::Update, || tell::destroyed(&name));
            }
            Chore::Program(key_id, mode) => {
                hypervisor.edit(k).claims.remove(&key_id);
                if let Some(tme) = memory.controller.protection.tme_mut() {
                    tme.program(k, key_id, mode, &[]);
                }
            }
            Chore::Map(mapping) => {
                hypervisor.map(k, mapping.clone());
                k.emit(EventKind::Update, || tell::mapped(&hypervisor.tables, &mapping));
            }
            Chore::Unmap(mapping) => {
                hypervisor.edit(k).unmap(&mapping);
                hypervisor.translated.set(k, None);
                k.emit(EventKind::Update, || tell::unmapped(&mapping));
            }
            Chore::Flush(lines) => {
                let slots = memory.caches.iter().flat_map(|cache| {
                    (0..cache.slots()).filter_map(|slot| Some(LineAddr(cache.entry(slot)?.tag)))
                });
                self.first(slots.filter(|line| lines.contains(&line.index())), Chore::FlushLine);
            }
            Chore::FlushLine(line) => return Some(memory.flush(k, now, line).unwrap_or(now)),
            Chore::Zero(mapping) => self.zero(world, &mapping),
            Chore::ZeroLine(line) => {
                if observer.memory.latest(Moment::NOW, line.index()).is_some() {
                    return Some(observer.write_below(k, memory, now, (line, &ZERO_LINE)));
                }
                return Some(memory.snoop_write(k, now, line, &ZERO_LINE));
            }
        }
        Some(now)
    }

    /// Puts a chore for each of the lines ahead of the others.
    fn first(&mut self, lines: impl Iterator<Item = LineAddr>, chore: fn(LineAddr) -> Chore) {
        let lines: BTreeSet<LineAddr> = lines.collect();
        lines.into_iter().rev().for_each(|line| self.0.push_front(chore(line)));
    }

    /// Lines that were ever written are overwritten one by one. The others become zeros under the
    /// new key at no cost, as at boot, so that a VM of many GiB starts at once.
    fn zero(&mut self, World { k, machine, observer, .. }: &mut World, mapping: &Mapping) {
        let (lines, key_id) = (mapping.physical_lines(), mapping.key_id);
        if let Some(zeros) = machine.tme().map(|tme| tme.zeros(key_id)) {
            machine.device_mut().store.cover(k, lines.clone(), zeros);
        }
        k.emit(EventKind::Update, || tell::zeroing(mapping));
        let stored = machine.device().store.image().blocks();
        let stored =
            stored.take_while(|block| block.region == Region::DATA).map(|block| block.index);
        let written = observer.memory.written().into_iter().chain(stored);
        let written = written.filter(|line| lines.contains(line));
        self.first(written.map(|line| LineAddr(line).with_key(key_id)), Chore::ZeroLine);
    }
}

type Listing = dyn Fn(&World) -> Result<Vec<Chore>, Problem>;

#[derive(Clone)]
struct Errand {
    intro: Draft,
    list: Rc<Listing>,
    chores: Option<Chores>,
}

impl Command for Errand {
    fn intro(&self, _: &World) -> Draft {
        self.intro.clone()
    }

    fn step(&mut self, world: &mut World) -> Result<Next, Problem> {
        let chores = match &mut self.chores {
            Some(chores) => chores,
            none => none.insert(Chores((self.list)(world)?.into())),
        };
        Ok(chores.step(world).map_or(Next::DONE, Next::At))
    }
}

/// A command that lists its chores when it begins.
pub fn errand(
    plan: &mut Plan<'_>,
    label: &str,
    caption: String,
    list: impl Fn(&World) -> Result<Vec<Chore>, Problem> + 'static,
) -> Parsed {
    // Zeroing must know which lines were ever written, in `timing` too.
    plan.needs.audit = true;
    let intro = announce(CORE, caption).label(label);
    Ok(Box::new(Errand { intro, list: Rc::new(list), chores: None }))
}
