//! What an attack can aim at on the drive, and on the way to it.

use super::{Target, TargetSpec};
use crate::attacker::{Aim, DiskSnapshot, Extent, OffChip};
use crate::commands::{Plan, info};
use crate::drive::parts::sector;
use crate::integrity::HASH_BYTES;
use crate::kernel::text::grouped;
use crate::machine::Machine;
use crate::memory::{LINE_BYTES, LineAddr};
use crate::nvme::{COMPLETION_BYTES, SECTOR_BYTES};
use crate::protocol::Problem;
use crate::scenario::Words;
use crate::storage::shield::{Seal, describe_block};
use crate::storage::{PROTECTION, Storage, chosen};
use std::rc::Rc;

pub const TARGETS: &[TargetSpec] = &[
    TargetSpec {
        info: info("Disk", "sector LBA", "sector 5", "A 512 B sector, without its MAC or tag."),
        parse: |words, plan| {
            let lba = plan.lba(words)?;
            on_storage(move |storage| Ok(data(storage, lba)))
        },
    },
    TargetSpec {
        info: info(
            "Disk",
            "block LBA",
            "block 5",
            "That sector together with its tag, or its counter and MAC, if it has any.",
        ),
        parse: |words, plan| {
            let lba = plan.lba(words)?;
            on_storage(move |storage| {
                let Aim { name, place, extents, seal, .. } = data(storage, lba);
                let with = match storage.scheme.features.tags {
                    _ if seal.is_empty() => "",
                    true => " with its tag",
                    false => " with its counter and MAC",
                };
                Ok(Aim::new(name + with, place, [extents, seal].concat()))
            })
        },
    },
    TargetSpec {
        info: info(
            "Disk",
            "sector-mac LBA",
            "sector-mac 5",
            "That sector's tag or, under D-Shield, its counter and MAC.",
        ),
        parse: |words, plan| {
            let features = chosen(plan.settings).features;
            require(words, plan, features.tags || features.shield, "MACs or tags")?;
            let lba = plan.lba(words)?;
            on_storage(move |storage| seal(storage, lba).ok_or_else(absent))
        },
    },
    TargetSpec {
        info: info(
            "Disk",
            "sector-node LEVEL LBA",
            "sector-node 1 5",
            "A node of D-Shield's tree above that sector; level 1 is its CMAC block's parent.",
        ),
        parse: |words, plan| {
            require(words, plan, chosen(plan.settings).features.shield, "tree")?;
            let (level, lba) = (words.number("The level")?, plan.lba(words)?);
            on_storage(move |storage| node(storage, level, lba))
        },
    },
    TargetSpec {
        info: info("Disk", "disk", "disk", "For `capture`: the whole drive, metadata included."),
        parse: |_, plan| {
            plan.use_disk();
            Ok(Target::Whole("the whole disk", |machine| {
                Rc::new(DiskSnapshot(machine.drive.image()))
            }))
        },
    },
    TargetSpec {
        info: info(
            "Disk",
            "ring KIND",
            "ring completion",
            "The next entry of the first queue's `submission` or `completion` ring, in memory.",
        ),
        parse: |words, plan| {
            plan.use_disk();
            let is_completion = words.one_of("The ring", &["submission", "completion"])? == 1;
            on_storage(move |storage| Ok(ring(storage, is_completion)))
        },
    },
];

fn require(words: &Words<'_>, plan: &Plan<'_>, has: bool, what: &str) -> Result<(), Problem> {
    let scheme = chosen(plan.settings).choice.value;
    let cause = format!("A disk protected by `{scheme}` has no {what} to attack.");
    if has { Ok(()) } else { Err(words.place(PROTECTION.refuse(cause, "d-shield"))) }
}

fn absent() -> Problem {
    Problem::new("This disk has no such metadata.", "Choose another target.")
}

fn on_storage(
    locate: impl Fn(&Storage) -> Result<Aim, Problem> + 'static,
) -> Result<Target, Problem> {
    Target::block(move |machine: &Machine| locate(machine.storage.as_ref().ok_or_else(absent)?))
}

fn part(name: String, home: u64, first: usize, length: usize) -> Aim {
    let extent = Extent { block: OffChip::Sector(home), bytes: first..first + length };
    Aim::new(name, sector(home), vec![extent])
}

fn whole(name: String, home: u64) -> Aim {
    part(name, home, 0, SECTOR_BYTES)
}

fn data(storage: &Storage, lba: u64) -> Aim {
    let seal = seal(storage, lba).map(|seal| seal.extents).unwrap_or_default();
    Aim { seal, ..whole(format!("sector {}", grouped(lba)), storage.physical(lba)) }
}

fn seal(storage: &Storage, lba: u64) -> Option<Aim> {
    if let Some(integrity) = storage.integrity() {
        let (home, position) = integrity.format.tag_of(lba);
        let name = format!("the tag of sector {}", grouped(lba));
        return Some(part(name, home, position * HASH_BYTES, HASH_BYTES));
    }
    let sealer = &storage.stack.shield.as_ref()?.metadata.sealer;
    let (block, position) = sealer.block_of(lba);
    let name = format!("the counter and MAC of sector {}", grouped(lba));
    let aim = part(name, sealer.home(block), position * Seal::BYTES, Seal::BYTES);
    Some(Aim { own_bit: HASH_BYTES * 8, ..aim })
}

fn node(storage: &Storage, level: u64, lba: u64) -> Result<Aim, Problem> {
    let sealer = &storage.stack.shield.as_ref().ok_or_else(absent)?.metadata.sealer;
    let shape = sealer.shape();
    let mut path =
        std::iter::successors(shape.parent(sealer.block_of(lba).0), |step| shape.parent(step.0));
    let (node, position) =
        path.find(|(node, _)| u64::from(node.level) == level).ok_or_else(|| {
            let fix = format!("Use a level from 1 to {}.", shape.height());
            Problem::new(format!("The storage tree has no level {level}."), fix)
        })?;
    Ok(Aim { own_bit: position * HASH_BYTES * 8, ..whole(describe_block(node), sealer.home(node)) })
}

fn ring(storage: &Storage, is_completion: bool) -> Aim {
    let map = &storage.fabric.map;
    let (tail, head) = storage.stack.driver.next_positions(map, 0);
    let (name, place, address, length) = match is_completion {
        true => {
            ("completion", map.completion_place(0, head), map.completion(0, head), COMPLETION_BYTES)
        }
        false => ("submission", map.submission_place(0, tail), map.submission(0, tail), LINE_BYTES),
    };
    let (block, first) =
        (OffChip::Memory(LineAddr::holding(address).block()), address % LINE_BYTES);
    let extent = Extent { block, bytes: first as usize..(first + length) as usize };
    Aim::new(format!("the next {name} entry"), place, vec![extent])
}
