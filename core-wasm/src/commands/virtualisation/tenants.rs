//! One workload in each of several VMs at once. Each has a core; all share caches and memory.

use super::chores::{Chores, Rules};
use super::privilege::privileged;
use super::{chosen_key_id, vms::creation};
use crate::commands::{Command, Next, Parsed, Plan, announce};
use crate::cpu::Core;
use crate::kernel::text::counted;
use crate::kernel::{Draft, Time};
use crate::memory::parts::CORE;
use crate::memory::settings::SIZE;
use crate::protocol::Problem;
use crate::scenario::Settings;
use crate::vm::settings::{PAGE_SIZE, page_lines};
use crate::vm::{Actor, Name};
use crate::workload::{FOOTPRINT, Footprint, START, VMS};
use crate::world::World;
use std::mem::swap;

/// With VMs, a footprint of `all` is one VM's equal share of memory.
pub fn shared_out(settings: Settings) -> Result<Settings, Problem> {
    let (vms, page) = (settings.whole(&VMS), settings.whole(&PAGE_SIZE));
    if vms == 0 || !settings.is_word(&FOOTPRINT) {
        return Ok(settings);
    }
    let share = (settings.whole(&SIZE) / vms / page * page).saturating_sub(settings.whole(&START));
    if share == 0 {
        let cause = format!("Memory is too small to give {} a page each.", counted(vms, "VM"));
        return Err(Problem::new(cause, "Raise `memory.size`, or lower `vm.page_size` or `vms`."));
    }
    settings.with(&FOOTPRINT, &share.to_string())
}

/// The command that `workload` makes, or one such in each of the VMs `vm1`, `vm2` and so on.
pub fn in_each_vm(
    plan: &mut Plan<'_>,
    settings: &Settings,
    footprint: Footprint,
    workload: impl Fn(&mut Plan<'_>) -> Parsed,
) -> Parsed {
    if settings.whole(&VMS) == 0 {
        return workload(plan);
    }
    let names = (1..=settings.whole(&VMS)).map(|number| format!("vm{number}"));
    // New VMs' memory must be zeroed wherever an earlier line may have written it.
    plan.needs.audit |=
        plan.has_program && names.clone().any(|name| !plan.needs.vms.contains(&name));
    plan.needs.vms.extend(names.clone());
    let tenant = |name: String| {
        let (core, work) = (Core::new(settings), workload(plan)?);
        Ok(Tenant { name: name.into(), core, work, next: Some(Time::ZERO) })
    };
    let vms: Vec<Name> = names.clone().map(Name::from).collect();
    let command = Box::new(Tenants {
        tenants: names.map(tenant).collect::<Result<_, Problem>>()?,
        lines: (footprint.first + footprint.lines).next_multiple_of(page_lines(settings)),
        key_id: chosen_key_id(settings)?,
        rules: Rules::new(settings),
        housed: 0,
        chores: Chores::default(),
        host: None,
    });
    privileged(move |call| vms.iter().try_for_each(|vm| call.on_vm(vm)), Ok(command))
}

#[derive(Clone)]
struct Tenant {
    name: Name,
    core: Core,
    work: Box<dyn Command>,
    /// Nothing once its work is done.
    next: Option<Time>,
}

impl Tenant {
    /// Trades places with the machine's core, which keeps the statistics of all.
    fn switch(&mut self, core: &mut Core) {
        swap(&mut self.core, core);
        swap(&mut self.core.stats, &mut core.stats);
    }

    fn step(&mut self, world: &mut World) -> Result<(), Problem> {
        world.machine.hypervisor.act_as(&world.k, Actor::Vm(self.name.clone()));
        self.switch(&mut world.machine.core);
        let next = self.work.step(world);
        self.switch(&mut world.machine.core);
        self.next = if let Next::At(time) = next? { Some(time) } else { None };
        Ok(())
    }
}

#[derive(Clone)]
struct Tenants {
    tenants: Vec<Tenant>,
    /// The memory, KeyID and rules for the VMs that do not exist yet.
    lines: u64,
    key_id: Option<u16>,
    rules: Rules,
    /// How many of the VMs are known to exist.
    housed: usize,
    chores: Chores,
    /// Who ran before, and runs again afterwards.
    host: Option<Actor>,
}

impl Command for Tenants {
    fn intro(&self, _: &World) -> Draft {
        let vms = counted(self.tenants.len() as u64, "VM");
        announce(CORE, format!("The workload runs in {vms}, each on a core of its own."))
            .label("workload")
    }

    fn step(&mut self, world: &mut World) -> Result<Next, Problem> {
        if let Some(time) = self.chores.step(world) {
            return Ok(Next::At(time));
        }
        let (now, machine) = (world.k.now, &world.machine);
        if let Some(Tenant { name, .. }) = self.tenants.get(self.housed) {
            self.housed += 1;
            if machine.page_tables().position(name).is_none() {
                self.chores.0.extend(creation(machine, name, self.lines, self.key_id, self.rules)?);
            }
            return Ok(Next::At(now));
        }
        let host = self.host.get_or_insert_with(|| Actor::clone(&machine.hypervisor.actor));
        let working = self.tenants.iter_mut().filter(|tenant| tenant.next.is_some());
        let Some(tenant) = working.min_by_key(|tenant| tenant.next) else {
            world.machine.hypervisor.act_as(&world.k, host.clone());
            return Ok(Next::DONE);
        };
        tenant.step(world)?;
        let next = self.tenants.iter().filter_map(|tenant| tenant.next).min();
        let idle = || self.tenants.iter().map(|tenant| tenant.core.idle_at()).max();
        Ok(Next::At(next.or_else(idle).unwrap_or(now).max(now)))
    }

    fn progress(&self, world: &World) -> f64 {
        let done: f64 = self.tenants.iter().map(|tenant| tenant.work.progress(world)).sum();
        done / self.tenants.len() as f64
    }
}
