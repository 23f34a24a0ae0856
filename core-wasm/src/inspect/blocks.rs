//! One block of main memory: its bytes off chip, its copy on chip, and its decoded fields.

use super::sections::field;
use super::{Scene, captures};
use crate::attacker::OffChip;
use crate::cache::{Cache, Entry};
use crate::integrity::word;
use crate::kernel::text::{as_text, capitalised, digest};
use crate::memory::metadata::{Guard, Meta, MetadataMap};
use crate::memory::{Block, LineAddr, Region, WORDS_PER_LINE, ZERO_LINE, reverse_map};
use crate::protocol::{DataKind, Field, Inspection, Place};
use std::ops::Range;

/// A block as the attacker finds it.
pub struct Outside {
    pub bytes: Vec<u8>,
    /// The same, but for what the attacker changed.
    pub genuine: Vec<u8>,
    pub written: bool,
}

impl Outside {
    pub fn of(scene: &Scene<'_>, first: Block) -> Self {
        let mut outside = Self { bytes: Vec::new(), genuine: Vec::new(), written: false };
        for block in (0..scene.layout().lines_per_place(first.region)).map(|line| first.plus(line))
        {
            let (bytes, written) = scene.device().store.at(scene.moment, block);
            let genuine =
                scene.world.attacker.genuine(scene.moment, OffChip::Memory(block), &bytes);
            outside.bytes.extend(bytes);
            outside.genuine.extend(genuine.unwrap_or(&bytes));
            outside.written |= written;
        }
        outside
    }

    pub fn is_tampered(&self) -> bool {
        self.bytes != self.genuine
    }

    pub fn show(&self, scene: &Scene<'_>, inspection: &mut Inspection, data: DataKind) {
        if scene.world.is_real() || data == DataKind::Counter {
            let heading = if self.is_tampered() {
                "In memory, changed by the attacker"
            } else {
                "The attacker sees"
            };
            inspection.bytes(heading, &self.bytes, data, Some(&self.genuine));
        } else {
            inspection.summary += " `timing` fidelity keeps no bytes for it.";
        }
    }
}

/// The copies of a block in the caches, nearest the core first.
pub fn cached<'a>(scene: &Scene<'a>, block: Block) -> Vec<(&'a Cache, Entry, &'a [u8])> {
    let copy = |cache: &'a Cache, tag| {
        let then = cache.at(scene.moment);
        then.find(tag).map(|(slot, entry)| (cache, entry, then.bytes(slot)))
    };
    if block.region == Region::DATA {
        let caches = scene.data_caches();
        let copies = |alias: LineAddr| caches.iter().filter_map(move |cache| copy(cache, alias.0));
        return scene.aliases(LineAddr(block.index)).flat_map(copies).collect();
    }
    scene.protection().home(block).and_then(|(cache, tag)| copy(cache, tag)).into_iter().collect()
}

fn whereabouts(scene: &Scene<'_>, block: Block) -> Field {
    let copies = cached(scene, block);
    let state = if copies.iter().any(|copy| copy.1.dirty) { "dirty" } else { "clean" };
    field(
        "On chip",
        copies.first().map_or("no".into(), |copy| format!("{state}, in the {}", copy.0.spec.name)),
    )
}

/// The bytes that the chip would go by: its own copy, or else memory's.
fn current(scene: &Scene<'_>, block: Block) -> Vec<u8> {
    cached(scene, block)
        .first()
        .map_or_else(|| Outside::of(scene, block).bytes, |copy| copy.2.to_vec())
}

pub(super) fn inspect(scene: &Scene<'_>, place: &Place) -> Option<Inspection> {
    let block = scene.layout().block_at(place)?;
    if block.region == Region::DATA {
        return Some(data_line(scene, LineAddr(block.index)));
    }
    let known = scene.map().and_then(|map| Some(metadata_block(scene, map, map.meta(block)?)));
    known.or_else(|| other_block(scene, block))
}

fn other_block(scene: &Scene<'_>, block: Block) -> Option<Inspection> {
    let in_use = |lines: Range<u64>| {
        let line = super::in_use::line_in_use(scene).filter(|line| lines.contains(&line.0));
        line.or(Some(LineAddr(lines.start))).filter(|line| line.0 < scene.layout().program_lines())
    };
    let (summary, target) = match block.region {
        region if region == Region::ROOT => (
            "The tree's root. It lies off chip, so it can be rolled back with the tree.",
            "root".into(),
        ),
        region if region == Region::PARITY => (
            "For each of eight lines, the XOR of its eight words and its MAC.",
            format!("parity {}", LineAddr(block.index * WORDS_PER_LINE)),
        ),
        region if region == Region::SHADOW => (
            "Says what slots of the metadata caches hold that memory lacks.",
            format!("shadow {}", block.index),
        ),
        region if region == Region::MAC => (
            "The ECC bits of eight lines, which are read and written with their line.",
            format!(
                "mac {}",
                in_use(block.index * WORDS_PER_LINE..(block.index + 1) * WORDS_PER_LINE)?
            ),
        ),
        region if region == Region::REVERSE_MAP => {
            let (frames, page) =
                (reverse_map::frames_in(block.index), scene.world.machine.owners?.page_lines);
            (
                "The owners of four pages.",
                format!("owner {}", in_use(frames.start * page..frames.end * page)?),
            )
        }
        _ => return None,
    };
    let mut inspection = Inspection::new(capitalised(&scene.layout().describe(block)), summary);
    Outside::of(scene, block).show(scene, &mut inspection, block.region.info().data);
    offer_attacks(scene, &mut inspection, &target);
    Some(inspection)
}

pub fn offer_attacks(scene: &Scene<'_>, inspection: &mut Inspection, target: &str) {
    inspection.attack("Flip a bit", format!("tamper {target}"));
    captures::offer_capture(scene, inspection, target);
}

fn data_line(scene: &Scene<'_>, line: LineAddr) -> Inspection {
    let is_programs = line.index() < scene.layout().program_lines();
    let summary = if is_programs {
        "64 bytes of the program's data."
    } else {
        "64 bytes that the system uses, above the program's addresses."
    };
    let mut inspection = Inspection::new(format!("Line {line}"), summary);
    if scene.world.is_real() && is_programs {
        let latest = scene.world.observer.memory.latest(scene.moment, line.index());
        inspection.plaintext(
            if latest.is_some() { "The program last wrote" } else { "Never written" },
            latest.unwrap_or(&ZERO_LINE),
        );
        if let Some(copy) = cached(scene, line.block())
            .first()
            .filter(|copy| copy.2 != latest.unwrap_or(&ZERO_LINE))
        {
            inspection.plaintext("But the cache holds", copy.2);
        }
    }
    let outside = Outside::of(scene, line.block());
    let readable = scene.world.is_real() && as_text(&outside.bytes).is_some();
    outside.show(
        scene,
        &mut inspection,
        if readable || !scene.design().encrypts() {
            DataKind::Plaintext
        } else {
            DataKind::Ciphertext
        },
    );
    if readable {
        inspection.plaintext("Which reads as", &outside.bytes);
    }

    let mut fields = vec![whereabouts(scene, line.block())];
    fields.extend(scene.ownership(line));
    if let Some(map) = scene.map() {
        let within = |meta| format!("in {}", scene.layout().name(map.block(meta)));
        let (meta, position) = map.counter_of(line);
        fields.push(field(
            format!("Counter, {}", within(meta)),
            map.format.get(&current(scene, map.block(meta)), position),
        ));
        if let Some((meta, position)) = map.mac_of(line).filter(|_| scene.world.is_real()) {
            fields.push(field(
                format!("MAC, {}", within(meta)),
                digest(map.mac_in(&current(scene, map.block(meta)), position)),
            ));
        }
    }
    inspection.fields("State", fields);
    if is_programs {
        inspection.action("Read", scene.on_line("read", line, ""));
        inspection.action("Flush", scene.on_line("flush", line, ""));
        inspection.typed_action("Write", scene.on_line("write", line, " \"\""));
        offer_attacks(scene, &mut inspection, &format!("data {line}"));
        scene.offer_host_attacks(&mut inspection, line);
    }
    inspection
}

fn metadata_block(scene: &Scene<'_>, map: &MetadataMap, meta: Meta) -> Inspection {
    let (block, lines) = (map.block(meta), map.lines_under(meta));
    let range = format!("lines {} to {}", LineAddr(lines.start), LineAddr(lines.end - 1));
    // Attacks aim at the line last in use if it is one of the block's, so that its next read shows them.
    let in_use = super::in_use::line_in_use(scene).filter(|line| lines.contains(&line.0));
    let line = in_use.unwrap_or(LineAddr(lines.start));
    let (summary, target) = match meta {
        Meta::Counter(_) => (
            format!("Counts the writes to {range}, so that no pad is used twice."),
            format!("counter {line}"),
        ),
        Meta::Mac(_) => (format!("The MACs of {range}."), format!("mac {line}")),
        Meta::Node(node) => {
            let over_counter = map.path(map.counter_of(line).0).any(|(above, _)| above == node);
            let target =
                format!("{} {} {line}", if over_counter { "node" } else { "mac-node" }, node.level);
            let held = if map.has_counter_tree() { "counter" } else { "hash" };
            (format!("Holds the {held} of each block below it, and so guards {range}."), target)
        }
    };
    let mut inspection = Inspection::new(capitalised(&scene.layout().describe(block)), summary);
    let guard = match map.guard(meta) {
        Guard::None => "nowhere".into(),
        Guard::Root => "in the root".into(),
        Guard::Node(parent, _) => {
            format!("in {}", scene.layout().name(map.block(Meta::Node(parent))))
        }
    };
    inspection.fields(
        "State",
        [
            whereabouts(scene, block),
            field(
                if map.has_counter_tree() { "Its counter is kept" } else { "Its hash is kept" },
                guard,
            ),
        ],
    );
    let outside = Outside::of(scene, block);
    if scene.world.is_real() || matches!(meta, Meta::Counter(_)) {
        let in_memory = decode(scene, map, meta, &outside.bytes);
        let on_chip = decode(scene, map, meta, &current(scene, block));
        inspection.fields(
            "On chip, unlike memory",
            on_chip.into_iter().filter(|field| !in_memory.contains(field)),
        );
        inspection.fields("In memory", in_memory);
    }
    outside.show(scene, &mut inspection, block.region.info().data);
    if line.index() < scene.layout().program_lines() {
        offer_attacks(scene, &mut inspection, &target);
    }
    inspection
}

fn decode(scene: &Scene<'_>, map: &MetadataMap, meta: Meta, bytes: &[u8]) -> Vec<Field> {
    let lines = map.lines_under(meta).map(LineAddr).enumerate();
    match meta {
        Meta::Node(node) => {
            let entry = |(position, child)| match (
                map.format_of(meta),
                scene.layout().name(map.block(child)),
            ) {
                (Some(format), name) => {
                    field(format!("Counter of {name}"), format.get(bytes, position))
                }
                (None, name) => field(format!("Hash of {name}"), digest(word(bytes, position))),
            };
            map.children(node).enumerate().map(entry).collect()
        }
        Meta::Counter(_) => {
            let counters = lines.map(|(position, line)| (line, map.format.get(bytes, position)));
            let (idle, used): (Vec<_>, Vec<_>) =
                counters.partition(|(_, counter)| counter.low() == 0);
            let others = idle.first().map(|(_, counter)| {
                field(if used.is_empty() { "Every line" } else { "The other lines" }, counter)
            });
            used.into_iter()
                .map(|(line, counter)| field(format!("Line {line}"), counter))
                .chain(others)
                .collect()
        }
        _ => lines
            .map(|(position, line)| {
                field(format!("Line {line}"), digest(map.mac_in(bytes, position)))
            })
            .collect(),
    }
}
