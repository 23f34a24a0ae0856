//! The core, the memory controller and their fixed parts.

use super::sections::field;
use super::{Scene, caches};
use crate::kernel::text::{digest, grouped, size};
use crate::memory::hierarchy::settings::CORES;
use crate::memory::{LINE_BYTES, design_parts};
use crate::protocol::{ControllerView, CoresView, Field, Inspection, Place};

fn root(scene: &Scene<'_>) -> Option<String> {
    let root = scene.protection().root(scene.moment, super::memory::line_in_focus(scene))?;
    if scene.map()?.has_counter_tree() {
        return Some(grouped(root));
    }
    Some(if scene.world.is_real() { digest(root) } else { "not computed".into() })
}

pub fn cores(scene: &Scene<'_>) -> CoresView {
    let machine = &scene.world.machine;
    let count = machine.settings.whole(&CORES);
    CoresView { count, current: *machine.cpu.current.at(scene.moment) as u64 % count }
}

pub fn controller(scene: &Scene<'_>) -> ControllerView {
    let queue = scene.device().queue.at(scene.moment).iter();
    ControllerView {
        protection: scene.world.machine.controller().scheme.label(&scene.world.machine.settings),
        caches: caches::metadata_caches(scene),
        has_aes: scene.design().encrypts(),
        has_hash: scene.design().has_checks(),
        root: root(scene),
        queue: queue
            .map(|pending| caches::slot_view(scene, pending.block, pending.data, true))
            .collect(),
        queue_capacity: scene.device().queue_capacity as u64,
    }
}

pub fn inspect(scene: &Scene<'_>, place: &Place) -> Option<Inspection> {
    let machine = &scene.world.machine;
    let (scheme, work) =
        (machine.controller().scheme, machine.controller().port.units.work.at(scene.moment));
    let (title, summary, fields): (_, _, Vec<Field>) = match &*place.part {
        "core" => {
            let stats = machine.cpu.stats.at(scene.moment);
            let fields =
                vec![field("Loads", grouped(stats.loads)), field("Stores", grouped(stats.stores))];
            ("Core", "Runs the program, which sees only plaintext.", fields)
        }
        "controller" => {
            let parts = design_parts(&machine.settings).into_iter();
            let fields = parts.map(|part| field(part.name, part.summary));
            let named = field("Protection", scheme.label(&machine.settings));
            (
                "Memory controller",
                "Every line that leaves the chip passes through these parts.",
                [named].into_iter().chain(fields).collect(),
            )
        }
        "aes" => (
            "AES engine",
            "Encrypts under a key that never leaves the chip.",
            vec![field("Lines so far", grouped(work.pads))],
        ),
        "hash" => {
            let fields = vec![field("Hashes so far", grouped(work.hashes.iter().sum()))];
            (
                "Hash engine",
                "Computes MACs and tree hashes under keys that never leave the chip.",
                fields,
            )
        }
        "root" => {
            let summary = "The hash or the counter of the tree's top node. It never leaves the chip, so it cannot be rolled back with memory.";
            ("Root register", summary, vec![field("Value", root(scene)?)])
        }
        "queue" => {
            let waiting = scene.device().queue.at(scene.moment).iter().zip(1..);
            let fields = waiting
                .map(|(pending, number)| field(number, scene.layout().describe(pending.block)))
                .collect();
            (
                "Write pending queue",
                "Writes wait here, still on chip, until memory has taken them.",
                fields,
            )
        }
        part if part == "memory" || scene.layout().region_at(place).is_some() => {
            let regions = scene
                .layout()
                .regions
                .iter()
                .copied()
                .filter(|&region| scene.layout().lines(region) > 0);
            let fields = regions
                .map(|region| {
                    field(region.info().label, size(scene.layout().lines(region) * LINE_BYTES))
                })
                .collect();
            (
                "Main memory",
                "It lies off chip: the attacker can read and change every byte.",
                fields,
            )
        }
        _ => return None,
    };
    let mut inspection = Inspection::new(title, summary);
    inspection.fields("State", fields);
    if place.part == "memory" {
        super::captures::offer_capture(scene, &mut inspection, "memory");
    }
    Some(inspection)
}
