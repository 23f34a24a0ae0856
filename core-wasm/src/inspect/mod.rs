//! State as the screen asks for it, at any step of the latest unit.

mod banks;
pub mod blocks;
pub mod caches;
pub mod captures;
mod chip;
mod close_up;
mod cloud;
mod drive;
mod hint;
mod in_use;
pub mod key_steps;
mod memory;
pub mod power;
pub mod sections;
mod sequence;
mod storage;
mod taint;

use crate::cache::Cache;
use crate::kernel::Moment;
use crate::memory::design::Design;
use crate::memory::metadata::MetadataMap;
use crate::memory::protection::Protection;
use crate::memory::{Device, Layout};
use crate::protocol::{Event, Frame, Inspection, Place, StageView};
use crate::world::World;

/// Knows some places, and gives nothing for the others.
type Inspector = fn(&Scene<'_>, &Place) -> Option<Inspection>;

/// Each with the topic of the manual that explains its places.
const INSPECTORS: &[(Inspector, &str)] = &[
    (power::inspect, "power-loss"),
    (banks::inspect, "timing#dram"),
    (blocks::inspect, "memory"),
    (caches::inspect, "memory#the-machine"),
    (chip::inspect, "memory#the-machine"),
    (cloud::inspect, "tme"),
    (drive::inspect, "drive"),
    (captures::inspect, "scenarios#attacks"),
    (storage::inspect, "storage"),
];

/// The parts that have a closer topic than their inspector's.
const TOPICS: &[(&[&str], &str)] = &[
    (&["core"], "timing#cores"),
    (&["aes", "counter"], "memory#counters"),
    (&["hash", "mac"], "memory#macs"),
    (&["root", "stored-root", "node"], "memory#the-tree"),
    (&["counter-cache", "mac-cache", "tree-cache"], "memory#metadata-caches"),
    (&["parity"], "designs#counter-trees"),
    (&["shadow"], "power-loss#with-no-battery-for-the-caches"),
    (&["owners", "reverse-map"], "confidential#the-designs"),
];

/// The world at one step.
pub struct Scene<'a> {
    pub world: &'a World,
    pub moment: Moment,
    /// The latest events, ending with this step's.
    pub events: &'a [Event],
    /// Events from further back, ending with the one that the figures are about. While a lesson
    /// only speaks, that is the point of the last line that did something.
    pub history: &'a [Event],
    /// The same, with any bookkeeping that has followed it.
    pub done: &'a [Event],
}

impl<'a> Scene<'a> {
    pub fn device(&self) -> &'a Device {
        self.world.machine.device()
    }

    pub fn layout(&self) -> &'a Layout {
        &self.device().layout
    }

    pub fn protection(&self) -> &'a Protection {
        self.world.machine.protection()
    }

    pub fn map(&self) -> Option<&'a MetadataMap> {
        self.protection().map()
    }

    pub fn design(&self) -> &'a Design {
        self.world.machine.design()
    }

    pub fn data_caches(&self) -> &'a [Cache] {
        self.world.machine.data_caches()
    }

    pub fn inspect(&self, place: &Place) -> Option<Inspection> {
        let closer = TOPICS.iter().find(|(parts, _)| parts.contains(&&*place.part));
        INSPECTORS.iter().find_map(|&(inspect, topic)| {
            let manual = closer.map_or(topic, |closer| closer.1);
            Some(Inspection { manual, ..inspect(self, place)? })
        })
    }

    /// What the latest event that concerns anything is about.
    fn subject(&self) -> Option<Inspection> {
        self.events
            .iter()
            .rev()
            .filter_map(|event| event.block.as_ref())
            .find_map(|block| self.inspect(block))
    }
}

/// The events that belong to the last one's script line.
fn last_line(events: &[Event]) -> &[Event] {
    let line = events.last().map(|event| event.line);
    let before = events.iter().rposition(|event| Some(event.line) != line);
    &events[before.map_or(0, |at| at + 1)..]
}

/// The frame of a scene, but for its drain, which takes other runs.
pub fn frame(scene: &Scene<'_>, selection: Option<&Place>) -> Frame {
    let stage = StageView {
        cores: chip::cores(scene),
        dram: banks::view(scene),
        caches: caches::data_caches(scene),
        controller: chip::controller(scene),
        memory: memory::view(scene),
        storage: storage::view(scene),
        drive: drive::view(scene),
        power: power::view(scene),
        attacker: captures::view(scene),
        keys: cloud::keys::view(scene),
        vms: cloud::vms::view(scene, selection),
        picture: cloud::picture::view(scene),
    };
    let inspection = selection.and_then(|place| scene.inspect(place)).or_else(|| scene.subject());
    Frame {
        step: scene.moment.0,
        events: scene.events.into(),
        stage,
        metrics: scene.world.metric_values(scene.moment),
        inspection,
        close_up: close_up::view(scene),
        sequence: sequence::view(scene),
        drain: Vec::new(),
        hint: hint::view(scene),
    }
}
