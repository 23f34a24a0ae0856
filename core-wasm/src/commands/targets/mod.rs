//! What an attack can aim at.

mod disk;
mod owners;
mod vault;

use super::{Info, Plan, info};
use crate::attacker::{Aim, Extent, MemorySnapshot, OffChip, Snapshot};
use crate::integrity::HASH_BYTES;
use crate::machine::Machine;
use crate::memory::design::settings::{PARITY, PERSISTENCE, ROOT};
use crate::memory::design::{Design, PROTECTION, Persistence, chosen};
use crate::memory::metadata::{Meta, MetadataMap, STORED_ROOT};
use crate::memory::{Block, LineAddr, Region, sideband_of};
use crate::protocol::Problem;
use crate::scenario::{Setting, Words};
use std::rc::Rc;

static TABLES: &[&[TargetSpec]] = &[MEMORY_TARGETS, owners::TARGETS, vault::TARGETS, disk::TARGETS];

pub fn all() -> impl Iterator<Item = &'static TargetSpec> {
    TABLES.iter().copied().flatten()
}

pub struct TargetSpec {
    pub info: Info,
    pub parse: fn(&mut Words<'_>, &mut Plan<'_>) -> Result<Target, Problem>,
}

/// Finds a target's bytes when the attack runs.
pub type Locate = Rc<dyn Fn(&Machine) -> Result<Aim, Problem>>;

#[derive(Clone)]
pub enum Target {
    Block(Locate),
    /// A whole medium, with its name in a sentence.
    Whole(&'static str, fn(&Machine) -> Rc<dyn Snapshot>),
}

impl Target {
    pub fn block(
        locate: impl Fn(&Machine) -> Result<Aim, Problem> + 'static,
    ) -> Result<Self, Problem> {
        Ok(Self::Block(Rc::new(locate)))
    }

    pub fn parse(words: &mut Words<'_>, plan: &mut Plan<'_>) -> Result<Self, Problem> {
        let specs: Vec<&TargetSpec> = all().collect();
        let names: Vec<&str> = specs.iter().map(|spec| spec.info.name).collect();
        let spec = specs[words.one_of("The target", &names)?];
        let usage = std::mem::replace(&mut words.usage, spec.info.usage);
        let target = (spec.parse)(words, plan)?;
        words.usage = usage;
        Ok(target)
    }

    pub fn parse_block(words: &mut Words<'_>, plan: &mut Plan<'_>) -> Result<Locate, Problem> {
        match Self::parse(words, plan)? {
            Self::Block(locate) => Ok(locate),
            Self::Whole(name, _) => Err(words.problem(
                format!("Only `capture` can take {name}."),
                "Name one block, such as `data 0x40`.",
            )),
        }
    }
}

const MEMORY_TARGETS: &[TargetSpec] = &[
    TargetSpec {
        info: info(
            "Memory",
            "data ADDR",
            "data 0x40",
            "The 64 B line that holds ADDR, without its MAC.",
        ),
        parse: |words, plan| {
            let line = plan.address(words)?;
            Target::block(move |machine| Ok(data(machine, line)))
        },
    },
    TargetSpec {
        info: info(
            "Memory",
            "line ADDR",
            "line 0x40",
            "That line with its MAC and its counter's block, as far as it has them.",
        ),
        parse: |words, plan| {
            let line = plan.address(words)?;
            Target::block(move |machine| Ok(whole_line(machine, line)))
        },
    },
    TargetSpec {
        info: info("Memory", "mac ADDR", "mac 0x40", "That line's MAC."),
        parse: |words, plan| {
            require(words, plan, "MACs", |design| design.mac.is_some(), (&PROTECTION, "ctr-mac"))?;
            let line = plan.address(words)?;
            Target::block(move |machine| mac(machine, line).ok_or_else(absent))
        },
    },
    TargetSpec {
        info: info(
            "Memory",
            "counter ADDR",
            "counter 0x40",
            "The block that holds that line's counter.",
        ),
        parse: |words, plan| {
            require(
                words,
                plan,
                "counters",
                |design| design.counters.is_some(),
                (&PROTECTION, "ctr"),
            )?;
            let line = plan.address(words)?;
            Target::block(move |machine| {
                let map = map(machine).ok_or_else(absent)?;
                let (block, position) = map.counter_of(line);
                Ok(metadata(machine, map, block, map.format.first_bit(position)))
            })
        },
    },
    TargetSpec {
        info: info(
            "Memory",
            "node LEVEL ADDR",
            "node 1 0x40",
            "A tree node above that line's counter; level 1 is the counter block's parent.",
        ),
        parse: |words, plan| {
            require(words, plan, "tree", |design| design.tree.is_some(), (&PROTECTION, "bmt"))?;
            node(words, plan, |map, line| Some(map.counter_of(line).0))
        },
    },
    TargetSpec {
        info: info(
            "Memory",
            "mac-node LEVEL ADDR",
            "mac-node 1 0x40",
            "Under `merkle`, a tree node above that line's MAC block.",
        ),
        parse: |words, plan| {
            require(
                words,
                plan,
                "tree over its MACs",
                |design| design.tree.is_some_and(|tree| tree.over_data),
                (&PROTECTION, "merkle"),
            )?;
            node(words, plan, |map, line| Some(map.mac_of(line)?.0))
        },
    },
    TargetSpec {
        info: info("Memory", "root", "root", "The tree's root, if it is kept in memory."),
        parse: |words, plan| {
            require(
                words,
                plan,
                "root in memory",
                |design| design.tree.is_some_and(|tree| !tree.root_on_chip),
                (&ROOT, "in-memory"),
            )?;
            Target::block(|machine| {
                Ok(part_of(
                    machine,
                    "the stored root".into(),
                    Extent::word(STORED_ROOT, 0),
                    STORED_ROOT,
                ))
            })
        },
    },
    TargetSpec {
        info: info("Memory", "parity ADDR", "parity 0x40", "That line's 8 B parity."),
        parse: |words, plan| {
            require(
                words,
                plan,
                "parity",
                |design| design.mac.is_some_and(|mac| mac.corrects),
                (&PARITY, "true"),
            )?;
            let line = plan.address(words)?;
            Target::block(move |machine| {
                let (block, position) = map(machine).ok_or_else(absent)?.parity_of(line);
                Ok(part_of(
                    machine,
                    format!("the parity of line {line}"),
                    Extent::word(block, position),
                    block,
                ))
            })
        },
    },
    TargetSpec {
        info: info("Memory", "shadow N", "shadow 0", "The Nth line of Anubis's shadow table."),
        parse: |words, plan| {
            require(
                words,
                plan,
                "shadow table",
                |design| design.persistence == Persistence::Anubis,
                (&PERSISTENCE, "anubis"),
            )?;
            let block = Block::new(Region::SHADOW, words.number("The line")?);
            Target::block(move |machine| {
                let (layout, lines) =
                    (&machine.device().layout, machine.device().layout.lines(Region::SHADOW));
                if block.index >= lines {
                    return Err(Problem::new(
                        format!("The shadow table has no line {}.", block.index),
                        format!("Use one from 0 to {}.", lines - 1),
                    ));
                }
                Ok(part_of(machine, layout.describe(block), Extent::line(block), block))
            })
        },
    },
    TargetSpec {
        info: info(
            "Memory",
            "memory",
            "memory",
            "For `capture`: all of main memory, metadata included.",
        ),
        parse: |_, _| {
            Ok(Target::Whole("all of memory", |machine| {
                Rc::new(MemorySnapshot(machine.device().store.image().clone()))
            }))
        },
    },
];

pub(super) fn require(
    words: &Words<'_>,
    plan: &Plan<'_>,
    what: &str,
    has: fn(&Design) -> bool,
    (setting, remedy): (&Setting, &str),
) -> Result<(), Problem> {
    let scheme = chosen(plan.settings);
    if has(&Design::of(plan.settings)) {
        return Ok(());
    }
    let cause = format!("Memory protected by `{}` has no {what} to attack.", scheme.choice.value);
    Err(words.place(setting.refuse(cause, remedy)))
}

fn part_of(machine: &Machine, name: String, extent: Extent, block: Block) -> Aim {
    Aim::new(name, machine.device().layout.place(block), vec![extent])
}

pub(super) fn absent() -> Problem {
    Problem::new("This memory has no such metadata.", "Choose another target.")
}

fn map(machine: &Machine) -> Option<&MetadataMap> {
    machine.protection().map()
}

fn data(machine: &Machine, line: LineAddr) -> Aim {
    let seal = mac(machine, line).map(|mac| mac.extents).unwrap_or_default();
    Aim { seal, ..Aim::new(format!("line {line}"), line.place(), vec![Extent::line(line.block())]) }
}

fn whole_line(machine: &Machine, line: LineAddr) -> Aim {
    let Aim { name, place, extents, seal, .. } = data(machine, line);
    let counters = map(machine).map(|map| Extent::line(map.block(map.counter_of(line).0)));
    let with = match (&counters, seal.is_empty()) {
        (None, true) => "",
        (None, false) => " with its ECC bits",
        (Some(_), true) => " with its counter",
        (Some(_), false) => " with its MAC and its counter",
    };
    Aim::new(name + with, place, extents.into_iter().chain(seal).chain(counters).collect())
}

pub(super) fn mac(machine: &Machine, line: LineAddr) -> Option<Aim> {
    if machine.design().has_sideband() {
        let (block, position) = sideband_of(line.block());
        return Some(Aim::new(
            format!("the ECC bits of line {line}"),
            line.place(),
            vec![Extent::word(block, position)],
        ));
    }
    let map = map(machine)?;
    let (meta, position) = map.mac_of(line)?;
    let (block, name) = (map.block(meta), format!("the MAC of line {line}"));
    Some(Aim::new(
        name,
        machine.device().layout.place(block),
        vec![Extent { block: OffChip::Memory(block), bytes: map.mac_bytes(position) }],
    ))
}

fn metadata(machine: &Machine, map: &MetadataMap, meta: Meta, own_bit: usize) -> Aim {
    let (first, layout) = (map.block(meta), &machine.device().layout);
    let extents = (0..map.lines(meta.kind())).map(|line| Extent::line(first.plus(line))).collect();
    Aim { own_bit, ..Aim::new(layout.describe(first), layout.place(first), extents) }
}

fn node(
    words: &mut Words<'_>,
    plan: &Plan<'_>,
    leaf: fn(&MetadataMap, LineAddr) -> Option<Meta>,
) -> Result<Target, Problem> {
    let level = words.number("The level")?;
    let line = plan.address(words)?;
    Target::block(move |machine| {
        let map = map(machine).ok_or_else(absent)?;
        let path = || leaf(map, line).into_iter().flat_map(|leaf| map.path(leaf));
        let (node, position) =
            path().find(|(node, _)| u64::from(node.level) == level).ok_or_else(|| {
                Problem::new(
                    format!("The tree has no level {level}."),
                    format!("Use a level from 1 to {}.", path().count()),
                )
            })?;
        let format = map.format_of(Meta::Node(node));
        let own_bit = format.map_or(position * HASH_BYTES * 8, |format| format.first_bit(position));
        Ok(metadata(machine, map, Meta::Node(node), own_bit))
    })
}
