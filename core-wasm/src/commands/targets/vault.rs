//! The vault as an attack's target.

use super::{Target, TargetSpec};
use crate::attacker::{Aim, Extent, MemorySnapshot, OffChip, Snapshot};
use crate::commands::info;
use crate::drain::settings::SCHEME;
use crate::drain::{REGIONS, WORDS};
use crate::kernel::Kernel;
use crate::machine::Machine;
use crate::memory::design::PROTECTION;
use crate::memory::{Block, Image, Region};
use crate::protocol::{Place, Problem};
use std::any::Any;
use std::rc::Rc;

pub const TARGETS: &[TargetSpec] = &[
    TargetSpec {
        info: info(
            "Vault",
            "vault N",
            "vault 0",
            "The Nth drained line, from 0, wherever the scheme put it. For `capture`, `vault` alone is the whole vault.",
        ),
        parse: |words, plan| {
            plan.needs.power = true;
            if words.is_done() {
                return Ok(Target::Whole("the whole vault", |machine| {
                    Rc::new(VaultSnapshot(MemorySnapshot(machine.device().store.image().clone())))
                }));
            }
            let number = words.number("The line's number")?;
            Target::block(move |machine| {
                if machine.power.scheme.lines.are_listed() {
                    return saved_in_place(machine, number);
                }
                let block = existing(machine, Region::VAULT, number, number)?;
                let mac = mac(machine, number)
                    .ok()
                    .filter(|_| machine.power.scheme.seal.mac_number(1) == Some(1));
                let aim = Aim::new(
                    format!("vault line V{number}"),
                    machine.device().layout.place(block),
                    vec![Extent::line(block)],
                );
                Ok(Aim { seal: mac.map(|mac| mac.extents).unwrap_or_default(), ..aim })
            })
        },
    },
    TargetSpec {
        info: info(
            "Vault",
            "vault-mac N",
            "vault-mac 0",
            "The stored MAC that covers the Nth drained line.",
        ),
        parse: |words, _| {
            let number = words.number("The line's number")?;
            Target::block(move |machine| mac(machine, number))
        },
    },
    TargetSpec {
        info: info(
            "Vault",
            "vault-address N",
            "vault-address 0",
            "The saved address of the Nth drained line; under `sepencr`, of cache slot N.",
        ),
        parse: |words, _| {
            let number = words.number("The line's number")?;
            Target::block(move |machine| {
                word(machine, Region::VAULT_ADDRESS, number, number, "address")
            })
        },
    },
];

/// Such a scheme leaves its lines at their own addresses, and the rest in the vault after them.
fn saved_in_place(machine: &Machine, number: u64) -> Result<Aim, Problem> {
    let block = machine
        .power
        .saved_blocks(&machine.memory)
        .zip(0..)
        .find(|saved| saved.1 == number)
        .ok_or_else(|| {
            Problem::new(
                format!("No drain has left a line {number} in memory."),
                "Put this between `crash` and `recover`, and count the drained lines from 0.",
            )
        })?
        .0;
    let layout = &machine.device().layout;
    let name = format!("the drained {}", layout.describe(block));
    Ok(Aim::new(name, layout.place(block), vec![Extent::line(block)]))
}

fn no_vault(machine: &Machine, region: Region) -> Problem {
    let (scheme, noun) = (machine.power.scheme.choice.value, region.info().noun);
    let cause = format!("`{scheme}` keeps no {noun} here.");
    let mut problem =
        Problem::new(cause, "Set `drain.scheme` to horus-slm, which has a whole vault.");
    // Horus borrows the memory's MAC engine.
    if machine.device().layout.lines(Region::MAC) == 0 {
        problem.fix += " Then set `memory.protection` to bmt.";
        problem = problem.with_remedy(PROTECTION.key, "bmt");
    }
    problem.with_remedy(SCHEME.key, "horus-slm")
}

fn existing(machine: &Machine, region: Region, index: u64, number: u64) -> Result<Block, Problem> {
    match machine.device().layout.lines(region) {
        0 => Err(no_vault(machine, region)),
        lines if index >= lines => Err(Problem::new(
            format!("The vault has no room for a line {number}."),
            "Count the drained lines from 0.",
        )),
        _ => Ok(Block::new(region, index)),
    }
}

fn word(
    machine: &Machine,
    region: Region,
    word: u64,
    number: u64,
    what: &str,
) -> Result<Aim, Problem> {
    let block = existing(machine, region, word / WORDS, number)?;
    let name = format!("the saved {what} of line {number}");
    Ok(Aim::new(
        name,
        machine.device().layout.place(block),
        vec![Extent::word(block, (word % WORDS) as usize)],
    ))
}

fn mac(machine: &Machine, number: u64) -> Result<Aim, Problem> {
    word(
        machine,
        Region::VAULT_MAC,
        machine.power.scheme.seal.mac_number(number).unwrap_or(0),
        number,
        "MAC",
    )
}

struct VaultSnapshot(MemorySnapshot);

impl VaultSnapshot {
    fn differing(&self, other: &Image) -> impl Iterator<Item = Block> {
        self.0.differing_blocks(other).into_iter().filter(|block| REGIONS.contains(&block.region))
    }
}

impl Snapshot for VaultSnapshot {
    fn place(&self) -> Place {
        Place::part(Region::VAULT.info().part)
    }

    fn differences(&self, machine: &Machine) -> Vec<OffChip> {
        self.differing(machine.device().store.image()).map(OffChip::Memory).collect()
    }

    fn restore(&self, k: &Kernel, machine: &mut Machine) {
        let store = &mut machine.device_mut().store;
        for block in self.differing(store.image()).collect::<Vec<_>>() {
            store.put(k, block, &self.0.0.get(block));
        }
    }

    fn equals(&self, other: &dyn Snapshot) -> bool {
        (other as &dyn Any)
            .downcast_ref::<Self>()
            .is_some_and(|other| self.differing(&other.0.0).next().is_none())
    }
}
