//! Who runs, and the page tables.

use super::{foremost, pages};
use crate::inspect::Scene;
use crate::inspect::sections::field;
use crate::kernel::text::{capitalised, size};
use crate::memory::{LINE_BYTES, LineAddr};
use crate::protocol::{ActorView, AddressView, EntryView, Field, Inspection, Place, VmsView};
use crate::vm::captions::tag;
use crate::vm::settings::page_lines;
use crate::vm::{Actor, Mapping, Sharing};
use std::collections::BTreeSet;

const MOST_ACTORS: usize = 4;
const MOST_ENTRIES: usize = 4;
const MOST_LISTED: usize = 64;

fn first_line(entry: &Mapping) -> LineAddr {
    LineAddr(entry.physical).with_key(entry.key_id)
}

fn actors(scene: &Scene<'_>) -> Vec<ActorView> {
    let all = scene.tables().actors().zip(0..).map(|(actor, index)| ActorView {
        place: Place::at("actor", index),
        name: actor.word().into(),
        running: actor.word() == scene.actor().word(),
    });
    let latest = scene.latest_index("actor");
    foremost(all.collect(), MOST_ACTORS, |actor| (!actor.running, actor.place.index != latest))
}

fn entries(scene: &Scene<'_>) -> Vec<EntryView> {
    let all = scene.tables().mappings.iter().zip(0..).map(|(entry, index)| EntryView {
        place: Place::at("page-table", index),
        vm: entry.vm.to_string(),
        guest: LineAddr(entry.guest).to_string(),
        physical: tag(first_line(entry)),
        current: *entry.vm == *scene.actor().word(),
    });
    let latest = scene.latest_index("page-table");
    foremost(all.collect(), MOST_ENTRIES, |entry| (entry.place.index != latest, !entry.current))
}

pub fn view(scene: &Scene<'_>, selection: Option<&Place>) -> Option<VmsView> {
    if scene.world.needs.vms.is_empty() {
        return None;
    }
    let hypervisor = &scene.world.machine.hypervisor;
    let bits = scene.tme().map_or(0, |tme| tme.key_id_bits as usize);
    let address = hypervisor.translated.at(scene.moment).map(|(guest, physical)| AddressView {
        guest: guest.to_string(),
        key_bits: if bits == 0 { String::new() } else { format!("{:0bits$b}", physical.key_id()) },
        physical: physical.with_key(0).to_string(),
    });
    Some(VmsView {
        actors: actors(scene),
        entries: entries(scene),
        address,
        owners: super::owners::view(scene),
        pages: scene.map().is_none().then(|| pages::view(scene, selection)),
    })
}

fn listed<'a>(entries: impl Iterator<Item = &'a Mapping>) -> impl Iterator<Item = Field> {
    entries.take(MOST_LISTED).map(|entry| {
        field(
            format!("{} {}", entry.vm, LineAddr(entry.guest)),
            format!("{}, {}", tag(first_line(entry)), size(entry.lines * LINE_BYTES)),
        )
    })
}

pub(super) fn inspect_actor(scene: &Scene<'_>, index: Option<u64>) -> Option<Inspection> {
    let actor = scene.tables().actors().nth(usize::try_from(index?).ok()?)?;
    let summary = match actor {
        Actor::Vm(_) => "It reaches only the pages that its page table maps, and knows of no key.",
        Actor::Hypervisor if scene.design().access.is_confidential() => {
            "It writes the page tables, but no VM trusts it with its private pages."
        }
        Actor::Hypervisor => "It writes the page tables and the key table, so it must be trusted.",
        _ => "The host's kernel. Its direct map reaches every page, always with KeyID 0.",
    };
    let mut inspection = Inspection::new(capitalised(&actor.name()), summary);
    let own = scene.tables().mappings.iter().filter(|entry| *entry.vm == *actor.word());
    inspection.fields("Page table", listed(own));
    inspection.action("Run as this", format!("as {}", actor.word()));
    if let Actor::Vm(name) = actor {
        inspection.action("Destroy", format!("vm destroy {name}"));
    }
    Some(inspection)
}

pub(super) fn inspect_tables(scene: &Scene<'_>, index: Option<u64>) -> Inspection {
    let mappings = &scene.tables().mappings;
    let Some(entry) = index.and_then(|index| mappings.get(usize::try_from(index).ok()?)) else {
        let summary =
            "The hypervisor maps each VM's addresses to pages of memory, each with a KeyID.";
        let mut inspection = Inspection::new("Page tables", summary);
        inspection.fields("Entries", listed(mappings.iter()));
        return inspection;
    };
    let (vm, guest) = (&entry.vm, LineAddr(entry.guest));
    let summary = "The VM never sees the physical address or the KeyID.";
    let mut inspection = Inspection::new(format!("Page {guest} of “{vm}”"), summary);
    inspection.fields(
        "Entry",
        [
            field("Physical address", LineAddr(entry.physical)),
            field("KeyID", entry.key_id),
            field("Size", size(entry.lines * LINE_BYTES)),
            field(
                "Open to",
                match entry.sharing {
                    Sharing::Private => "the VM alone",
                    Sharing::Own => "the VM and the hypervisor",
                    Sharing::Shared => "whoever shares it",
                },
            ),
        ],
    );
    inspection.action("Read as this VM", scene.as_actor(vm, format!("read {guest}")));
    inspection.action("Free", format!("page free {vm} {guest}"));
    let page = page_lines(&scene.world.machine.settings);
    let frames = mappings
        .iter()
        .flat_map(|run| run.physical_lines().step_by(page as usize).take(MOST_ENTRIES));
    let others: BTreeSet<u64> = frames.filter(|&frame| frame != entry.physical).collect();
    for other in others.into_iter().take(MOST_ENTRIES).map(LineAddr) {
        inspection
            .attack(format!("Point it at {other}"), format!("page remap {vm} {guest} {other}"));
    }
    if let Some(free) = scene.tables().free_run(page, scene.layout().program_lines()).map(LineAddr)
    {
        inspection.attack(format!("Move it to {free}"), format!("page move {vm} {guest} {free}"));
    }
    inspection
}
