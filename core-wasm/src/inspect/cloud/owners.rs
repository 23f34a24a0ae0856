//! The table of owners, and a line's ECC bits.

use super::foremost;
use crate::inspect::Scene;
use crate::inspect::blocks::{Outside, offer_attacks};
use crate::inspect::sections::field;
use crate::integrity::word;
use crate::kernel::text::hex;
use crate::memory::reverse_map::{self, Entry};
use crate::memory::{LineAddr, sideband_of};
use crate::protocol::{DataKind, Field, Inspection, OwnerView, OwnersView};
use crate::vm::owners::{Owners, place};
use std::collections::BTreeSet;

const MOST_DRAWN: usize = 4;

fn entry(scene: &Scene<'_>, owners: Owners, frame: u64) -> Entry {
    owners.entry(scene.tables(), scene.device(), scene.moment, frame)
}

/// An entry's bytes in memory, as they are and as the chip wrote them.
fn stored(scene: &Scene<'_>, frame: u64) -> [Vec<u8>; 2] {
    let (block, within) = reverse_map::locate(frame);
    let Outside { bytes, genuine, .. } = Outside::of(scene, block);
    [bytes, genuine].map(|bytes| bytes[within.clone()].to_vec())
}

pub fn view(scene: &Scene<'_>) -> Option<OwnersView> {
    let (owners, tables, latest) =
        (scene.world.machine.owners?, scene.tables(), scene.latest_index("owners"));
    let runs = tables.assigned.iter().chain(&tables.mappings);
    let frames = runs
        .flat_map(|run| run.physical_lines().step_by(owners.page_lines as usize).take(MOST_DRAWN));
    let mut frames: BTreeSet<u64> =
        frames.map(|line| line / owners.page_lines).chain(latest).collect();
    for frame in (0..scene.layout().program_lines() / owners.page_lines).take(MOST_DRAWN) {
        frames.extend((frames.len() < MOST_DRAWN).then_some(frame));
    }
    let frames =
        foremost(frames.into_iter().collect(), MOST_DRAWN, |&frame| (Some(frame) != latest, false));
    let entries = frames.into_iter().map(|frame| {
        let entry = entry(scene, owners, frame);
        OwnerView {
            place: place(frame),
            page: LineAddr(frame * owners.page_lines).to_string(),
            owner: tables.owner_in(entry),
            address: entry.is_assigned.then(|| format!("{:#x}", entry.address)),
            validated: entry.is_validated,
            tampered: owners.is_in_memory()
                && matches!(stored(scene, frame), [now, genuine] if now != genuine),
            on_path: Some(frame) == latest,
        }
    });
    Some(OwnersView {
        title: owners.title(),
        outside: owners.is_in_memory(),
        entries: entries.collect(),
    })
}

pub(super) fn inspect(scene: &Scene<'_>, frame: Option<u64>) -> Option<Inspection> {
    let owners = scene.world.machine.owners?;
    let summary = match owners.is_in_memory() {
        true => {
            "Says whose each page is, and at what address. No software but the chip's can write it, but it lies in memory."
        }
        false => {
            "Says whose each page is, and at what address. Neither the hypervisor nor a probe can change it."
        }
    };
    let Some(frame) =
        frame.filter(|&frame| frame < scene.layout().program_lines().div_ceil(owners.page_lines))
    else {
        return Some(Inspection::new(owners.title(), summary));
    };
    let (page, entry) = (LineAddr(frame * owners.page_lines), entry(scene, owners, frame));
    let mut inspection = Inspection::new(format!("Owner of page {page}"), summary);
    let fields = [
        field("Owner", scene.tables().owner_in(entry)),
        field("At its address", format!("{:#x}", entry.address)),
        field("Validated", if entry.is_validated { "yes" } else { "no" }),
    ];
    inspection.fields("Entry", fields.into_iter().take(if entry.is_assigned { 3 } else { 1 }));
    if owners.is_in_memory() {
        let [bytes, genuine] = stored(scene, frame);
        inspection.bytes("The attacker sees", &bytes, DataKind::Control, Some(&genuine));
        offer_attacks(scene, &mut inspection, &format!("owner {page}"));
    }
    Some(inspection)
}

/// What a line's ECC bits hold, under a cipher with no counters.
pub fn sideband(scene: &Scene<'_>, line: LineAddr) -> Vec<Field> {
    let Some(sideband) =
        scene.tme().and_then(|tme| tme.table.sideband.as_ref()).filter(|_| scene.world.is_real())
    else {
        return Vec::new();
    };
    let (block, position) = sideband_of(line.block());
    let (owner, mac) = sideband.decode(word(&Outside::of(scene, block).bytes, position));
    let owner = owner.map(|bit| {
        field("Owner bit", if bit { "1: a VM wrote it" } else { "0: the host wrote it" })
    });
    owner.into_iter().chain(mac.map(|mac| field("MAC", hex(&mac.to_le_bytes()[..4])))).collect()
}
