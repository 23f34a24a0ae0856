//! What a hostile host does: to the page tables, to the caches, and to the memory module. These are
//! the attacker's moves, whoever runs.

use super::{attack, by_the_attacker, forgery};
use crate::attacker::ATTACKER;
use crate::commands::virtualisation::ops::{Op, OpQueue, hypercall};
use crate::commands::virtualisation::pages::{Guest, page_start};
use crate::commands::{CommandSpec, Next, Parsed, Plan, Role, announce, stateless};
use crate::kernel::text::glimpse;
use crate::memory::LineAddr;
use crate::memory::design::settings::{ALIAS_CHECK, DISCARD};
use crate::memory::parts::{CORE, MEMORY};
use crate::memory::settings::SIZE;
use crate::protocol::{EventKind, Problem};
use crate::scenario::Words;
use crate::vm::settings::page_lines;
use crate::vm::{Mapping, PAGE_TABLE, Reached, Sharing};
use crate::world::World;
use std::collections::BTreeSet;

const fn intrusion(attack: CommandSpec) -> CommandSpec {
    CommandSpec { role: Role::Intrusion, ..attack }
}

/// A longer name stands before one that begins it.
pub const COMMANDS: &[CommandSpec] = &[
    forgery(attack(
        "page remap VM ADDR PHYSICAL",
        "page remap vm1 0 0x1000",
        "Points a VM's address at another page, with no flush and no change to memory.",
        remap,
    )),
    intrusion(attack(
        "page move VM ADDR PHYSICAL",
        "page move vm1 0 0x1000",
        "Copies a VM's page as the hypervisor reads it, with no flush, and points the VM at the copy.",
        relocate,
    )),
    forgery(attack(
        "discard ADDR",
        "discard 0x40",
        "Drops a physical line from the caches, with no write-back.",
        discard,
    )),
    forgery(attack(
        "alias boot PHYSICAL ADDR",
        "alias boot 0x1000 0x40",
        "Before the program: fits a memory module in which the first line's address reaches the second's cells.",
        |words, plan| alias(words, plan, true),
    )),
    forgery(attack("alias off", "alias off", "Ends every alias.", |_, _| {
        stateless(
            by_the_attacker(MEMORY, "The attacker lets every address reach its own cells again.")
                .label("alias off"),
            |world| {
                world.machine.device_mut().aliases.set(&world.k, Vec::new());
                Ok(Next::DONE)
            },
        )
    })),
    forgery(attack(
        "alias PHYSICAL ADDR",
        "alias 0x1000 0x40",
        "From now on the first line's address reaches the second's cells, below the encryption.",
        |words, plan| alias(words, plan, false),
    )),
    intrusion(attack(
        "copy PHYSICAL PHYSICAL",
        "copy 0x1000 0x1040",
        "The hypervisor loads the first line and stores it at the second, past the caches.",
        copy,
    )),
];

/// A VM's page, and the entry that points it at another frame.
struct Repointing {
    page: Guest,
    physical: u64,
    lines: u64,
}

impl Repointing {
    fn parse(words: &mut Words<'_>, plan: &Plan<'_>) -> Result<Self, Problem> {
        let (page, physical) = (Guest::parse(words, plan)?, page_start(words, plan)?);
        let lines = page_lines(plan.settings);
        if LineAddr::holding(plan.settings.whole(&SIZE)).0 < physical + lines {
            return Err(
                words.problem("The page runs past the end of memory.", "Choose an earlier one.")
            );
        }
        Ok(Self { page, physical, lines })
    }

    fn entries(&self, world: &World) -> Result<[Mapping; 2], Problem> {
        let old = self.page.mapped(world.machine.page_tables(), self.lines)?.remove(0);
        Ok([old.clone(), Mapping { physical: self.physical, ..old }])
    }
}

fn remap(words: &mut Words<'_>, plan: &mut Plan<'_>) -> Parsed {
    let repointing = Repointing::parse(words, plan)?;
    let caption = format!(
        "The hypervisor writes the page tables, and changes the entry for {}.",
        repointing.page.describe()
    );
    stateless(announce(PAGE_TABLE, caption).label("remap"), move |world| {
        let [old, new] = repointing.entries(world)?;
        OpQueue([Op::Remap(old, new)].into()).step(world);
        Ok(Next::DONE)
    })
}

fn relocate(words: &mut Words<'_>, plan: &mut Plan<'_>) -> Parsed {
    let repointing = Repointing::parse(words, plan)?;
    let caption = format!(
        "The hypervisor copies page {} to {}.",
        repointing.page.describe(),
        LineAddr(repointing.physical)
    );
    hypercall(plan, "move", caption, move |world| {
        let [old, new] = repointing.entries(world)?;
        let key_id = if old.sharing == Sharing::Private { 0 } else { old.key_id };
        let [from, to] =
            [&old, &new].map(|run| Reached::by_host(LineAddr(run.physical).with_key(key_id)));
        Ok(vec![Op::Copy { from, to, lines: old.lines }, Op::Remap(old, new)])
    })
}

fn copy(words: &mut Words<'_>, plan: &mut Plan<'_>) -> Parsed {
    let lines = [plan.address(words)?, plan.address(words)?];
    let caption = format!(
        "The hypervisor loads line {} and stores it at {}, as any software can.",
        lines[0], lines[1]
    );
    hypercall(plan, "copy", caption, move |world| {
        let [from, to] = lines.map(|line| world.machine.page_tables().as_hypervisor(line));
        Ok(vec![Op::Copy { from, to, lines: 1 }])
    })
}

fn discard(words: &mut Words<'_>, plan: &mut Plan<'_>) -> Parsed {
    let (line, is_allowed) = (plan.address(words)?, plan.settings.flag(&DISCARD));
    let caption =
        format!("The hypervisor tells the caches to drop line {line}, without writing it back.");
    stateless(announce(CORE, caption).block(line.place()).label("discard"), move |world| {
        if !is_allowed {
            world.findings.refusal = Some("this design lets no software drop a dirty line");
            return Ok(Next::DONE);
        }
        let World { k, machine, .. } = world;
        let tags: BTreeSet<LineAddr> =
            machine.memory.cached_lines().filter(|tag| tag.index() == line.0).collect();
        let dropped: Vec<_> =
            tags.into_iter().filter_map(|tag| machine.memory.take(k, tag)).collect();
        k.emit(EventKind::Attack, || {
            let draft = match dropped.iter().find(|cached| cached.dirty) {
                Some(lost) => {
                    let caption = format!("{} is gone. It never left the cache, so no counter, MAC or tree has heard of it.", glimpse(&lost.bytes));
                    announce(machine.data_caches()[lost.level].place(lost.slot), caption)
                }
                None => announce(CORE, format!("Line {line} was not dirty, so nothing is lost.")),
            };
            draft.block(line.place()).label("discard")
        });
        Ok(Next::DONE)
    })
}

fn alias(words: &mut Words<'_>, plan: &mut Plan<'_>, at_boot: bool) -> Parsed {
    let [ghost, line] = [plan.address(words)?, plan.address(words)?];
    if ghost == line {
        return Err(words.problem("A line cannot be an alias of itself.", "Name two lines."));
    }
    if at_boot && plan.has_program {
        let fix = "Put it before the program's first line, or write `alias` to switch one on now.";
        return Err(words.problem("The machine has booted already.", fix));
    }
    let is_checked = at_boot && plan.settings.flag(&ALIAS_CHECK);
    let intro = match at_boot {
        true => "The attacker fits a memory module that claims more cells than it has.",
        false => {
            "The attacker flips a switch between the chip and its memory, which changes an address on its way."
        }
    };
    stateless(by_the_attacker(ATTACKER, intro).label("alias"), move |world| {
        let (k, device) = (&mut world.k, world.machine.device_mut());
        device.aliases.edit(k).retain(|alias| alias.0 != ghost.0);
        device.aliases.edit(k).push((ghost.0, line.0));
        k.emit(EventKind::Attack, || {
            let caption = format!("Address {ghost} now reaches the cells of {line}. The chip takes them for two lines.");
            by_the_attacker(line.place(), caption).from(ATTACKER).block(line.place()).label("alias")
        });
        if is_checked && device.check_aliases(k, [line, ghost]).is_err() {
            device.aliases.edit(k).pop();
        }
        Ok(Next::DONE)
    })
}
