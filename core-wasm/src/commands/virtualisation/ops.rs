//! The hypervisor's work, cut into units. A command checks what it is asked, then lists its ops.

use crate::commands::{Command, Next, Parsed, Plan, announce};
use crate::kernel::{Draft, Moment, Time};
use crate::machine::Machine;
use crate::memory::design::Access;
use crate::memory::parts::CORE;
use crate::memory::protection::Fetched;
use crate::memory::protection::tme::KeyMode;
use crate::memory::{LineAddr, Region, WORDS_PER_LINE, ZERO_LINE};
use crate::protocol::{EventKind, Problem};
use crate::vm::{Actor, Hypervisor, Mapping, Name, Reached, Vm, captions, replace};
use crate::world::World;
use std::collections::{BTreeSet, VecDeque};
use std::ops::Range;
use std::rc::Rc;

#[derive(Clone)]
pub enum Op {
    Add(Vm),
    Remove(Name),
    Program(u16, KeyMode),
    Map(Mapping),
    Unmap(Mapping),
    /// The same addresses get another entry, and nothing else changes.
    Remap(Mapping, Mapping),
    /// Every cached copy of these physical lines, under whatever KeyID.
    Flush(Range<u64>),
    FlushKey(u16),
    FlushLine(LineAddr),
    Zero(Mapping),
    ZeroLine(LineAddr),
    /// So many lines, past the caches. If access control refuses one, the other ops are dropped.
    Copy {
        from: Reached,
        to: Reached,
        lines: u64,
    },
    /// Gives a private run to its VM in the table of owners.
    Assign(Mapping),
    Validate(Mapping),
    /// Takes back whichever pages are assigned at a run's addresses.
    Release(Mapping),
    /// The same for a run that its VM is making shared, which keeps its bytes.
    Convert(Mapping),
    /// Takes back these physical lines, whoever has them.
    Reclaim(Range<u64>),
    /// Writes the entries of a run's pages.
    Record(Mapping),
    /// The command ends `blocked`, for this reason.
    Refuse(&'static str),
}

#[derive(Clone, Default)]
pub struct OpQueue(pub VecDeque<Op>);

impl OpQueue {
    /// Does one op and gives the time for the next, or nothing if none was left.
    pub fn step(&mut self, world: &mut World) -> Option<Time> {
        let World { k, machine, observer, .. } = world;
        let (now, hypervisor, memory) = (k.now, &mut machine.hypervisor, &mut machine.memory);
        let has_asked =
            |hypervisor: &Hypervisor, run: &Mapping| *hypervisor.actor == Actor::Vm(run.vm.clone());
        match self.0.pop_front()? {
            Op::Add(vm) => {
                hypervisor.edit(k).vms.insert(vm.name.clone(), vm.clone());
                hypervisor.edit(k).vms_made = vm.serial;
                k.emit(EventKind::Update, || captions::created(&hypervisor.tables, &vm));
            }
            Op::Remove(name) => {
                let tables = hypervisor.edit(k);
                tables.vms.shift_remove(&name);
                tables.claims.retain(|_, guest| *guest != name);
                tables.lost.retain(|run| run.vm != name);
                if *hypervisor.actor == Actor::Vm(name.clone()) {
                    hypervisor.act_as(k, Actor::Kernel);
                }
                k.emit(EventKind::Update, || captions::destroyed(&name));
            }
            Op::Program(key_id, mode) => {
                hypervisor.edit(k).claims.remove(&key_id);
                if let Some(tme) = memory.controller.protection.tme_mut() {
                    tme.program(k, key_id, mode, &[]);
                }
            }
            Op::Map(mapping) => {
                if has_asked(hypervisor, &mapping) {
                    observer.forget(k, &mapping);
                    replace(&mut hypervisor.edit(k).lost, &mapping, None);
                }
                observer.note_mapping(k, &mapping);
                hypervisor.map(k, mapping.clone());
                k.emit(EventKind::Update, || captions::mapped(&hypervisor.tables, &mapping));
            }
            Op::Unmap(mapping) => {
                if has_asked(hypervisor, &mapping) {
                    observer.forget(k, &mapping);
                } else {
                    hypervisor.edit(k).lost.push(mapping.clone());
                }
                hypervisor.edit(k).unmap(&mapping);
                hypervisor.translated.set(k, None);
                k.emit(EventKind::Update, || captions::unmapped(&mapping));
            }
            Op::Remap(old, new) => {
                hypervisor.edit(k).remap(&old, new.clone());
                hypervisor.translated.set(k, None);
                match new.sharing == old.sharing {
                    true => k.emit(EventKind::Attack, || {
                        captions::remapped(&hypervisor.tables, &old, &new)
                    }),
                    false => k.emit(EventKind::Update, || captions::shared(&new)),
                }
            }
            Op::Flush(lines) => self.first(
                memory.cached_lines().filter(|line| lines.contains(&line.index())),
                Op::FlushLine,
            ),
            Op::FlushKey(key_id) => self
                .first(memory.cached_lines().filter(|line| line.key_id() == key_id), Op::FlushLine),
            Op::FlushLine(line) => return Some(memory.flush(k, now, line).unwrap_or(now)),
            Op::Zero(mapping) => self.zero(world, &mapping),
            Op::ZeroLine(line) => {
                if observer.memory.latest(Moment::NOW, line.index()).is_some() {
                    return Some(world.store_below(Reached::by_host(line), &ZERO_LINE));
                }
                return Some(memory.snoop_write(k, now, line, &ZERO_LINE));
            }
            Op::Copy { from, to, lines } => return Some(self.copy(world, [from, to], lines)),
            Op::Assign(run) => {
                hypervisor.edit(k).assigned.push(run.clone());
                self.0.push_front(Op::Record(run));
            }
            Op::Release(run) => {
                let own = |other: &Mapping| {
                    other.within(run.guest_lines()).filter(|_| other.vm == run.vm)
                };
                let runs = hypervisor.edit(k).unassign(own);
                self.release(runs, machine.design().access);
            }
            Op::Validate(run) => {
                replace(&mut hypervisor.edit(k).lost, &run, None);
                self.0.push_front(Op::Record(run));
            }
            Op::Convert(run) => {
                replace(&mut hypervisor.edit(k).assigned, &run, None);
                self.0.push_front(Op::Record(run));
            }
            Op::Refuse(reason) => world.findings.refusal = Some(reason),
            Op::Reclaim(lines) => {
                let runs = hypervisor.edit(k).unassign(|run| run.at(lines.clone()));
                self.release(runs, machine.design().access);
            }
            Op::Record(run) => {
                let device = &mut memory.controller.port.device;
                return Some(
                    machine.owners.map_or(now, |owners| owners.record(k, hypervisor, device, &run)),
                );
            }
        }
        Some(now)
    }

    /// Puts an op for each of the lines ahead of the others.
    fn first(&mut self, lines: impl Iterator<Item = LineAddr>, op: fn(LineAddr) -> Op) {
        let lines: BTreeSet<LineAddr> = lines.collect();
        lines.into_iter().rev().for_each(|line| self.0.push_front(op(line)));
    }

    /// An enclave has no key of its own, so its pages are erased before the host gets them back.
    fn release(&mut self, runs: Vec<Mapping>, access: Access) {
        for run in runs {
            self.0.push_front(Op::Record(run.clone()));
            if access == Access::Enclave {
                self.0.push_front(Op::Zero(run.clone()));
            }
            self.0.push_front(Op::Flush(run.physical_lines()));
        }
    }

    fn copy(&mut self, world: &mut World, [from, to]: [Reached; 2], lines: u64) -> Time {
        let now = world.k.now;
        // A VM that turns its page into a shared one has been checked as its owner.
        let is_in_place = from.line.index() == to.line.index() && from.is_private;
        if world
            .admit(from, false)
            .and_then(|_| if is_in_place { Some(to) } else { world.admit(to, true) })
            .is_none()
        {
            self.0.clear();
            return now;
        }
        if lines > 1 {
            self.0.push_front(Op::Copy { from: from.next(), to: to.next(), lines: lines - 1 });
        }
        let World { k, machine: Machine { memory, hypervisor, .. }, observer, .. } = world;
        let Fetched { bytes: Ok(bytes), ready } = memory.snoop_read(k, now, from.line) else {
            return now;
        };
        if is_in_place {
            memory.take(k, from.line);
        }
        observer.write_below(k, (memory, &hypervisor.tables), ready, (to, &bytes))
    }

    /// Lines that were ever written are overwritten one by one. The others become zeros under the
    /// new key at no cost, as at boot, so that a VM of many GiB starts at once.
    fn zero(&mut self, World { k, machine, observer, .. }: &mut World, mapping: &Mapping) {
        let (lines, key_id) = (mapping.physical_lines(), mapping.key_id);
        if let Some(zeros) = machine.tme().map(|tme| tme.zeros(key_id)) {
            machine.device_mut().store.cover(k, Region::DATA, lines.clone(), zeros);
        }
        k.emit(EventKind::Update, || captions::zeroing(mapping));
        let (device, poison) = (machine.device(), &machine.controller().port.poison);
        let stored = device.store.image().written_in(Region::DATA);
        let known = observer.memory.written().into_iter().chain(stored).chain(poison.lines());
        let mut written: Vec<u64> = known.collect();
        if machine.design().has_sideband() {
            // Eight lines' ECC bits are kept together, and those of a written line's neighbours with its own.
            let words = device.store.image().written_in(Region::MAC).into_iter();
            let blocks = words.chain(written.iter().map(|line| line / WORDS_PER_LINE));
            written = blocks
                .flat_map(|block| block * WORDS_PER_LINE..(block + 1) * WORDS_PER_LINE)
                .collect();
        }
        let written = written.into_iter().filter(|line| lines.contains(line));
        self.first(written.map(|line| LineAddr(line).with_key(key_id)), Op::ZeroLine);
    }
}

type Listing = dyn Fn(&World) -> Result<Vec<Op>, Problem>;

#[derive(Clone)]
struct Hypercall {
    intro: Draft,
    list: Rc<Listing>,
    ops: Option<OpQueue>,
}

impl Command for Hypercall {
    fn intro(&self, _: &World) -> Draft {
        self.intro.clone()
    }

    fn step(&mut self, world: &mut World) -> Result<Next, Problem> {
        let ops = match &mut self.ops {
            Some(ops) => ops,
            none => none.insert(OpQueue((self.list)(world)?.into())),
        };
        Ok(ops.step(world).map_or(Next::DONE, Next::At))
    }
}

/// A command that lists its ops when it begins.
pub fn hypercall(
    plan: &mut Plan<'_>,
    label: &str,
    caption: String,
    list: impl Fn(&World) -> Result<Vec<Op>, Problem> + 'static,
) -> Parsed {
    // Zeroing must know which lines were ever written, in `timing` too.
    plan.needs.audit = true;
    let intro = announce(CORE, caption).label(label);
    Ok(Box::new(Hypercall { intro, list: Rc::new(list), ops: None }))
}
