//! Changes to the page tables. ADDR is the VM's own address; PHYSICAL is memory's.

use super::ops::{Op, hypercall};
use super::privilege::{Hypercall, Permission, privileged};
use super::rules::Rules;
use super::{GROUP, access, chosen_keying, known_vm, sized};
use crate::commands::{CommandSpec, Parsed, Plan, Role, info};
use crate::kernel::text::{quoted, size};
use crate::memory::design::{PROTECTION, chosen};
use crate::memory::{LINE_BYTES, LineAddr};
use crate::protocol::Problem;
use crate::scenario::Words;
use crate::vm::settings::{FLUSH, KEY, SIZE, ZERO, page_lines};
use crate::vm::{Actor, Keying, Mapping, Name, Sharing, Tables, Vm};
use crate::world::World;

pub const COMMANDS: &[CommandSpec] = &[
    CommandSpec {
        info: info(
            GROUP,
            "page map VM ADDR PHYSICAL [size=SIZE] [key=N] [flush=FLAG] [zero=FLAG]",
            "page map vm1 0x1000 0x1000",
            "Gives a VM a free page of memory, under the VM's KeyID or another.",
        ),
        role: Role::Program,
        parse: map,
    },
    CommandSpec {
        info: info(
            GROUP,
            "page share VM ADDR VM ADDR [size=SIZE]",
            "page share vm1 0 vm2 0x1000",
            "Maps the first VM's page into the second as well, under the same KeyID. Only its VM can share a private page.",
        ),
        role: Role::Program,
        parse: share,
    },
    CommandSpec {
        info: info(
            GROUP,
            "page give VM ADDR VM ADDR [size=SIZE] [key=N] [flush=FLAG] [zero=FLAG]",
            "page give vm1 0 vm2 0x1000",
            "Hands a page over: unmaps it, flushes it, zeroes it under the new KeyID and maps it.",
        ),
        role: Role::Program,
        parse: give,
    },
    CommandSpec {
        info: info(
            GROUP,
            "page free VM ADDR [size=SIZE] [flush=FLAG]",
            "page free vm1 0",
            "Takes a page from a VM and flushes it, without erasing it.",
        ),
        role: Role::Program,
        parse: free,
    },
    CommandSpec {
        info: info(
            GROUP,
            "page validate VM ADDR",
            "page validate vm1 0",
            "Has a VM validate a page again, which it must never do. It validates a new address by itself.",
        ),
        role: Role::Program,
        parse: validate,
    },
];

/// A page as a VM addresses it.
#[derive(Clone)]
pub struct Guest {
    pub vm: Name,
    pub first: u64,
}

impl Guest {
    pub fn parse(words: &mut Words<'_>, plan: &Plan<'_>) -> Result<Self, Problem> {
        Ok(Self { vm: known_vm(words, plan)?, first: page_start(words, plan)? })
    }

    pub fn describe(&self) -> String {
        format!("{} of VM “{}”", LineAddr(self.first), self.vm)
    }

    pub fn mapped(&self, tables: &Tables, lines: u64) -> Result<Vec<Mapping>, Problem> {
        tables.covering(&self.vm, self.first..self.first + lines)
    }

    /// Checks that the VM has nothing there yet.
    fn vacant<'a>(&self, tables: &'a Tables, lines: u64) -> Result<&'a Vm, Problem> {
        if let Some(taken) = tables.within(&self.vm, self.first..self.first + lines).first() {
            let (vm, address) = (&self.vm, LineAddr(taken.guest));
            return Err(Problem::new(
                format!("VM {} has a page at its address {address} already.", quoted(vm)),
                format!("Use another address, or put `page free {vm} {address}` first."),
            ));
        }
        tables.vm(&self.vm)
    }

    /// A refusal, if anyone but the VM would put a shared page where it keeps private data.
    fn guard(&self, world: &World, lines: u64, is_shared: bool) -> Option<Vec<Op>> {
        let hypervisor = &world.machine.hypervisor;
        let mut lost = hypervisor
            .tables
            .lost
            .iter()
            .filter(|run| run.vm == self.vm && run.sharing == Sharing::Private);
        let is_exposed = is_shared
            && *hypervisor.actor != Actor::Vm(self.vm.clone())
            && lost.any(|run| run.within(self.first..self.first + lines).is_some());
        is_exposed.then(|| {
            vec![Op::Refuse("the VM uses that address privately, and only it can make it shared")]
        })
    }

    /// A guest may offer another VM a page under that VM's own key, or one that it had made for it.
    fn may_receive(&self, call: &Hypercall<'_>, keying: Option<Keying>) -> Permission {
        let own = call.tables.vm(&self.vm).ok().map(|vm| vm.keying.key_id);
        match keying.map(|keying| keying.key_id) {
            _ if self.vm == *call.guest => call.to_use_key(keying),
            Some(id) if Some(id) != own && !call.has_claimed(id) => call.on_vm(&self.vm),
            _ => Ok(()),
        }
    }

    /// The entry of `vm`, its own, that shows here what `part` shows at `from`.
    fn mirror(&self, vm: &Vm, (from, part): (&Self, &Mapping), keying: Option<Keying>) -> Mapping {
        vm.mapping(self.first + (part.guest - from.first), part.physical_lines(), keying)
    }
}

pub fn page_start(words: &mut Words<'_>, plan: &Plan<'_>) -> Result<u64, Problem> {
    let (line, page) = (plan.address(words)?.index(), page_lines(plan.settings));
    if line % page == 0 {
        return Ok(line);
    }
    Err(words.problem(
        format!("Pages have {}, so none begins at {}.", size(page * LINE_BYTES), LineAddr(line)),
        format!("Use {}, or lower `vm.page_size`.", LineAddr(line - line % page)),
    ))
}

fn map(words: &mut Words<'_>, plan: &mut Plan<'_>) -> Parsed {
    let (to, physical) = (Guest::parse(words, plan)?, page_start(words, plan)?);
    let settings = words.options(&[&SIZE, &KEY, &FLUSH, &ZERO], plan.settings)?;
    let (lines, keying) = (sized(&settings)?, chosen_keying(&settings)?);
    let rules = Rules::new(&settings);
    let caption =
        format!("The hypervisor maps memory at {} to {}.", LineAddr(physical), to.describe());
    let page = to.clone();
    let rule = move |call: &Hypercall<'_>| {
        call.tables
            .holding(physical..physical + lines)
            .try_for_each(|held| call.on_vm(&held.vm))?;
        if keying.is_some_and(|keying| call.has_claimed(keying.key_id)) {
            return Ok(());
        }
        call.on_vm(&page.vm).and(call.to_use_key(keying))
    };
    let command = hypercall(plan, "map", caption, move |world| {
        let tables = world.machine.page_tables();
        let vm = to.vacant(tables, lines)?;
        if physical + lines > world.machine.device().layout.program_lines() {
            let fix = "Lower `size`, or raise `memory.size`.";
            return Err(Problem::new("The pages run past the end of memory.", fix));
        }
        if let Some(owner) = tables.holding(physical..physical + lines).next() {
            let first = LineAddr(owner.physical.max(physical));
            return Err(Problem::new(
                format!("The page at {first} belongs to VM {}.", quoted(&owner.vm)),
                "Choose a free page, or use `page share` or `page give`.",
            ));
        }
        let mapping = vm.mapping(to.first, physical..physical + lines, keying);
        let refusal = to.guard(world, lines, mapping.sharing == Sharing::Shared);
        Ok(refusal.unwrap_or_else(|| rules.giving(mapping).collect()))
    });
    privileged(rule, command)
}

fn share(words: &mut Words<'_>, plan: &mut Plan<'_>) -> Parsed {
    let (from, to) = (Guest::parse(words, plan)?, Guest::parse(words, plan)?);
    let lines = sized(&words.options(&[&SIZE], plan.settings)?)?;
    let caption = format!("The hypervisor shares page {} with “{}”.", from.describe(), to.vm);
    let page = from.clone();
    let rule = move |call: &Hypercall<'_>| match page.mapped(call.tables, lines) {
        Ok(parts) if parts.iter().all(|part| call.has_claimed(part.key_id)) => Ok(()),
        _ => call.on_vm(&page.vm),
    };
    let command = hypercall(plan, "share", caption, move |world| {
        let tables = world.machine.page_tables();
        let (vm, mut ops) = (to.vacant(tables, lines)?, Vec::new());
        for part in from.mapped(tables, lines)? {
            let is_private = part.sharing == Sharing::Private;
            if is_private && *world.machine.hypervisor.actor != Actor::Vm(from.vm.clone()) {
                return Ok(vec![Op::Refuse("only its own VM can make a private page shared")]);
            }
            let key_id = if is_private { 0 } else { part.key_id };
            let shared = Mapping { key_id, sharing: Sharing::Shared, ..part.clone() };
            let mirrored = to.mirror(vm, (&from, &part), Some(shared.keying()));
            if is_private {
                let [from, to] = [&part, &shared].map(|run| run.reach(run.physical));
                ops.extend([Op::Copy { from, to, lines: part.lines }, Op::Convert(part.clone())]);
            }
            ops.extend((part != shared).then_some(Op::Remap(part, shared)));
            ops.push(Op::Map(mirrored));
        }
        Ok(to.guard(world, lines, true).unwrap_or(ops))
    });
    privileged(rule, command)
}

fn give(words: &mut Words<'_>, plan: &mut Plan<'_>) -> Parsed {
    let (from, to) = (Guest::parse(words, plan)?, Guest::parse(words, plan)?);
    let settings = words.options(&[&SIZE, &KEY, &FLUSH, &ZERO], plan.settings)?;
    let (lines, keying) = (sized(&settings)?, chosen_keying(&settings)?);
    let rules = Rules::new(&settings);
    let caption = format!(
        "The hypervisor hands page {} over to “{}”{}.",
        from.describe(),
        to.vm,
        if settings.flag(&FLUSH) { "" } else { ", and skips the flush" }
    );
    let (giver, page) = (from.vm.clone(), to.clone());
    let command = hypercall(plan, "hand over", caption, move |world| {
        let tables = world.machine.page_tables();
        let vm = to.vacant(tables, lines)?;
        let mut ops = Vec::new();
        for part in from.mapped(tables, lines)? {
            if tables.holding(part.physical_lines()).count() > 1 {
                return Err(Problem::new(
                    format!("The page at {} is shared.", LineAddr(part.physical)),
                    "Take it from the others with `page free` first.",
                ));
            }
            let mapping = to.mirror(vm, (&from, &part), keying);
            ops.extend(rules.unmapping(part).chain(rules.giving(mapping)));
        }
        let is_shared = keying.unwrap_or(vm.keying).sharing == Sharing::Shared;
        Ok(to.guard(world, lines, is_shared).unwrap_or(ops))
    });
    privileged(move |call| call.on_vm(&giver).and(page.may_receive(call, keying)), command)
}

fn free(words: &mut Words<'_>, plan: &mut Plan<'_>) -> Parsed {
    let from = Guest::parse(words, plan)?;
    let settings = words.options(&[&SIZE, &FLUSH], plan.settings)?;
    let (lines, rules) = (sized(&settings)?, Rules::new(&settings));
    let (caption, vm) =
        (format!("The hypervisor frees page {}.", from.describe()), from.vm.clone());
    let command = hypercall(plan, "free", caption, move |world| {
        let parts = from.mapped(world.machine.page_tables(), lines)?;
        Ok(parts.into_iter().flat_map(|part| rules.taking(part)).collect())
    });
    privileged(move |call| call.on_vm(&vm), command)
}

fn validate(words: &mut Words<'_>, plan: &mut Plan<'_>) -> Parsed {
    if !access(plan.settings).has_owners() {
        let cause = format!(
            "`{}` has no table of owners, so there is nothing to validate.",
            chosen(plan.settings).choice.value
        );
        return Err(words.place(PROTECTION.refuse(cause, "sev-snp")));
    }
    let (page, lines) = (Guest::parse(words, plan)?, page_lines(plan.settings));
    let caption = format!(
        "VM “{}” is asked to validate the page at its address {}.",
        page.vm,
        LineAddr(page.first)
    );
    hypercall(plan, "validate", caption, move |world| {
        let tables = world.machine.page_tables();
        let part = page.mapped(tables, lines)?.remove(0);
        let is_assigned = tables
            .assigned
            .iter()
            .any(|run| run.within(part.guest_lines()).as_ref() == Some(&part));
        Ok(vec![match &*world.machine.hypervisor.actor {
            Actor::Vm(name) if *name == page.vm && is_assigned => Op::Validate(part),
            Actor::Vm(name) if *name == page.vm => {
                Op::Refuse("the page is not assigned to that VM at that address")
            }
            _ => Op::Refuse("only a VM can validate its own page"),
        }])
    })
}
