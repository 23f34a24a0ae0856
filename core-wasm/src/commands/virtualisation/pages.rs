//! Changes to the page tables. ADDR is the VM's own address; PHYSICAL is memory's.

use super::chores::{Chore, Rules, errand};
use super::privilege::{Hypercall, Permission, privileged};
use super::{GROUP, chosen_key_id, known_vm, sized};
use crate::commands::{CommandSpec, Parsed, Plan, Role, info};
use crate::kernel::text::{quoted, size};
use crate::memory::{LINE_BYTES, LineAddr};
use crate::protocol::Problem;
use crate::scenario::Words;
use crate::vm::settings::{FLUSH, KEY, SIZE, ZERO, page_lines};
use crate::vm::{Mapping, Name, Tables};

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
            "Maps the first VM's page into the second as well, under the same KeyID.",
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
];

/// A page as a VM addresses it.
#[derive(Clone)]
struct Guest {
    vm: Name,
    first: u64,
}

impl Guest {
    fn parse(words: &mut Words<'_>, plan: &Plan<'_>) -> Result<Self, Problem> {
        Ok(Self { vm: known_vm(words, plan)?, first: page_start(words, plan)? })
    }

    fn describe(&self) -> String {
        format!("{} of VM “{}”", LineAddr(self.first), self.vm)
    }

    fn mapped(&self, tables: &Tables, lines: u64) -> Result<Vec<Mapping>, Problem> {
        tables.covering(&self.vm, self.first..self.first + lines)
    }

    /// Checks that the VM has nothing there yet, and gives its own KeyID.
    fn vacant(&self, tables: &Tables, lines: u64) -> Result<u16, Problem> {
        if let Some(taken) = tables.within(&self.vm, self.first..self.first + lines).first() {
            let (vm, address) = (&self.vm, LineAddr(taken.guest));
            return Err(Problem::new(
                format!("VM {} has a page at its address {address} already.", quoted(vm)),
                format!("Use another address, or put `page free {vm} {address}` first."),
            ));
        }
        Ok(tables.vm(&self.vm)?.key_id)
    }

    /// A guest may offer another VM a page under that VM's own key, or one that it had made for it.
    fn may_receive(&self, call: &Hypercall<'_>, key_id: Option<u16>) -> Permission {
        let own = call.tables.vm(&self.vm).ok().map(|vm| vm.key_id);
        match key_id {
            _ if self.vm == *call.guest => call.to_use_key(key_id),
            Some(id) if key_id != own && !call.has_claimed(id) => call.on_vm(&self.vm),
            _ => Ok(()),
        }
    }

    /// The entry that shows here what `part` shows at `from`.
    fn mirror(&self, from: &Self, part: &Mapping) -> Mapping {
        Mapping { vm: self.vm.clone(), guest: self.first + (part.guest - from.first), ..*part }
    }
}

fn page_start(words: &mut Words<'_>, plan: &Plan<'_>) -> Result<u64, Problem> {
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
    let (lines, key_id) = (sized(&settings)?, chosen_key_id(&settings)?);
    let rules = Rules::new(&settings);
    let caption =
        format!("The hypervisor maps memory at {} to {}.", LineAddr(physical), to.describe());
    let page = to.clone();
    let rule = move |call: &Hypercall<'_>| {
        call.tables
            .holding(physical..physical + lines)
            .try_for_each(|held| call.on_vm(&held.vm))?;
        if key_id.is_some_and(|id| call.has_claimed(id)) {
            return Ok(());
        }
        call.on_vm(&page.vm).and(call.to_use_key(key_id))
    };
    let command = errand(plan, "map", caption, move |world| {
        let tables = world.machine.page_tables();
        let own = to.vacant(tables, lines)?;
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
        let key_id = key_id.unwrap_or(own);
        let mapping = Mapping { vm: to.vm.clone(), guest: to.first, physical, lines, key_id };
        Ok(rules.giving(mapping).collect())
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
    let command = errand(plan, "share", caption, move |world| {
        let tables = world.machine.page_tables();
        to.vacant(tables, lines)?;
        let parts = from.mapped(tables, lines)?;
        Ok(parts.iter().map(|part| Chore::Map(to.mirror(&from, part))).collect())
    });
    privileged(rule, command)
}

fn give(words: &mut Words<'_>, plan: &mut Plan<'_>) -> Parsed {
    let (from, to) = (Guest::parse(words, plan)?, Guest::parse(words, plan)?);
    let settings = words.options(&[&SIZE, &KEY, &FLUSH, &ZERO], plan.settings)?;
    let (lines, key_id) = (sized(&settings)?, chosen_key_id(&settings)?);
    let rules = Rules::new(&settings);
    let caption = format!(
        "The hypervisor hands page {} over to “{}”{}.",
        from.describe(),
        to.vm,
        if settings.flag(&FLUSH) { "" } else { ", and skips the flush" }
    );
    let (giver, page) = (from.vm.clone(), to.clone());
    let command = errand(plan, "hand over", caption, move |world| {
        let tables = world.machine.page_tables();
        let own = to.vacant(tables, lines)?;
        let mut chores = Vec::new();
        for part in from.mapped(tables, lines)? {
            if tables.holding(part.physical_lines()).count() > 1 {
                return Err(Problem::new(
                    format!("The page at {} is shared.", LineAddr(part.physical)),
                    "Take it from the others with `page free` first.",
                ));
            }
            let mapping = Mapping { key_id: key_id.unwrap_or(own), ..to.mirror(&from, &part) };
            chores.extend([Chore::Unmap(part)].into_iter().chain(rules.giving(mapping)));
        }
        Ok(chores)
    });
    privileged(move |call| call.on_vm(&giver).and(page.may_receive(call, key_id)), command)
}

fn free(words: &mut Words<'_>, plan: &mut Plan<'_>) -> Parsed {
    let from = Guest::parse(words, plan)?;
    let settings = words.options(&[&SIZE, &FLUSH], plan.settings)?;
    let (lines, rules) = (sized(&settings)?, Rules::new(&settings));
    let (caption, vm) =
        (format!("The hypervisor frees page {}.", from.describe()), from.vm.clone());
    let command = errand(plan, "free", caption, move |world| {
        let parts = from.mapped(world.machine.page_tables(), lines)?;
        Ok(parts.into_iter().flat_map(|part| rules.taking(part)).collect())
    });
    privileged(move |call| call.on_vm(&vm), command)
}
