//! A workload in each of several VMs at once, which are made first if they are missing.

use super::ops::OpQueue;
use super::privilege::privileged;
use super::rules::Rules;
use super::{chosen_keying, vms::creation};
use crate::commands::threads::Threads;
use crate::commands::{Command, Next, Parsed, Plan, announce};
use crate::kernel::Draft;
use crate::kernel::text::counted;
use crate::memory::parts::CORE;
use crate::protocol::Problem;
use crate::scenario::Settings;
use crate::vm::settings::page_lines;
use crate::vm::{Actor, Keying, Name};
use crate::workload::Footprint;
use crate::world::World;

/// Runs threads in the VMs of these names, each of which needs room for the footprint.
pub fn in_vms(
    plan: &mut Plan<'_>,
    settings: &Settings,
    footprint: Footprint,
    names: Vec<Name>,
    threads: Threads,
) -> Parsed {
    // New VMs' memory must be zeroed wherever an earlier line may have written it.
    plan.needs.audit |=
        plan.has_program && names.iter().any(|name| !plan.needs.vms.contains(&**name));
    plan.needs.vms.extend(names.iter().map(|name| name.to_string()));
    let command = Box::new(Tenants {
        names: names.clone(),
        threads,
        lines: (footprint.first + footprint.lines).next_multiple_of(page_lines(settings)),
        keying: chosen_keying(settings)?,
        rules: Rules::new(settings),
        housed: 0,
        ops: OpQueue::default(),
        host: None,
    });
    privileged(move |call| names.iter().try_for_each(|vm| call.on_vm(vm)), Ok(command))
}

#[derive(Clone)]
struct Tenants {
    names: Vec<Name>,
    threads: Threads,
    /// The memory, KeyID and rules for the VMs that do not exist yet.
    lines: u64,
    keying: Option<Keying>,
    rules: Rules,
    /// How many of the VMs are known to exist.
    housed: usize,
    ops: OpQueue,
    /// Who ran before, and runs again afterwards.
    host: Option<Actor>,
}

impl Command for Tenants {
    fn intro(&self, _: &World) -> Draft {
        let vms = counted(self.names.len() as u64, "VM");
        announce(CORE, format!("The workload runs in {vms}, each on a core of its own."))
            .label("workload")
    }

    fn step(&mut self, world: &mut World) -> Result<Next, Problem> {
        if let Some(time) = self.ops.step(world) {
            return Ok(Next::At(time));
        }
        let (now, machine) = (world.k.now, &world.machine);
        if let Some(name) = self.names.get(self.housed) {
            self.housed += 1;
            if machine.page_tables().position(name).is_none() {
                self.ops.0.extend(creation(machine, name, self.lines, self.keying, self.rules)?);
            }
            return Ok(Next::At(now));
        }
        let host = self.host.get_or_insert_with(|| Actor::clone(&machine.hypervisor.actor));
        let next = self.threads.step(world)?;
        if matches!(next, Next::Done(_)) {
            world.machine.hypervisor.act_as(&world.k, host.clone());
        }
        Ok(next)
    }

    fn progress(&self, world: &World) -> f64 {
        self.threads.progress(world)
    }
}
