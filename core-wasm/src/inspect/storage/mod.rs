//! Rings, buffers, cores and the interception engine, as the stage draws them.

mod places;
mod sectors;

pub use places::inspect;

use super::{Scene, caches};
use crate::drive::parts::sector;
use crate::kernel::text::{digest, glimpse};
use crate::memory::metadata::BLOCK_LINES;
use crate::memory::{LINE_BYTES, LineAddr};
use crate::nvme::{BUFFER, COMPLETION_RING, LINK, Opcode, SECTOR_BYTES, SUBMISSION_RING, Status};
use crate::protocol::{DataKind, Place, Shelf, ShelfItem, ShieldView, SlotView, StorageView};
use crate::storage::shield::{BLOCK_BUFFER, MemoryCache, REGION_TABLE, Shield, block_name};
use crate::storage::{HOST_CORE, Storage};

const OWNER_BIT: &str = "owner-bit";
const MOST_ITEMS: u64 = 4;
const MOST_BITS: u64 = 8;

/// What fills a place: its kind, label and value.
type Filling = Option<(DataKind, String, String)>;

fn item(place: Place, empty: (DataKind, String), filling: Filling) -> ShelfItem {
    let filled = filling.is_some();
    let (data, label, value) = filling.unwrap_or((empty.0, empty.1, String::new()));
    ShelfItem { place, label, value, data, filled }
}

fn shelf(
    scene: &Scene<'_>,
    part: &'static str,
    total: u64,
    fill: impl Fn(usize) -> Filling,
) -> Shelf {
    let places = scene.events.iter().rev().flat_map(|event| [Some(&event.at), event.from.as_ref()]);
    let in_use = places.flatten().filter(|place| place.part == part).find_map(|place| place.index);
    let first =
        (in_use.unwrap_or(0) / MOST_ITEMS * MOST_ITEMS).min(total.saturating_sub(MOST_ITEMS));
    let items = (first..total.min(first + MOST_ITEMS)).map(|index| {
        item(Place::at(part, index), (DataKind::Control, String::new()), fill(index as usize))
    });
    Shelf { part, total, items: items.collect(), ends: None }
}

fn ring(
    scene: &Scene<'_>,
    part: &'static str,
    total: u64,
    ends: [u64; 2],
    fill: impl Fn(usize) -> Filling,
) -> Shelf {
    Shelf { ends: Some(ends), ..shelf(scene, part, total, fill) }
}

/// "R5", "W12" or "sync".
fn order(opcode: Opcode, lba: u64) -> String {
    match opcode {
        Opcode::Read => format!("R{lba}"),
        Opcode::Write => format!("W{lba}"),
        Opcode::Flush => "sync".into(),
    }
}

fn cores(scene: &Scene<'_>, storage: &Storage) -> Shelf {
    let (cores, map) = (storage.stack.host.cores.at(scene.moment), &storage.fabric.map);
    let now = scene.events.last().map_or(f64::INFINITY, |event| event.time_ns);
    let mut shelf = shelf(scene, HOST_CORE, cores.len() as u64, |core| {
        let shift = Some(cores[core]).filter(|shift| shift.until.ns() >= now)?;
        storage.stack.jobs.at(scene.moment)[shift.slot].as_ref().filter(|_| shift.until.0 > 0)?;
        let (data, work) = if shift.is_cipher {
            (DataKind::Ciphertext, "XTS")
        } else {
            (DataKind::Control, "I/O")
        };
        Some((data, work.into(), map.slot_tag(shift.slot)))
    });
    for idle in shelf.items.iter_mut().filter(|item| !item.filled) {
        idle.label = format!("core {}", idle.place.index.unwrap_or(0));
    }
    shelf
}

/// Whether the block of memory that holds an address is under the storage key.
fn is_owned(scene: &Scene<'_>, address: u64) -> bool {
    scene.map().is_some_and(|map| {
        let (meta, position) = map.counter_of(LineAddr::holding(address));
        let block = map.block(meta);
        let queued =
            scene.device().queue.at(scene.moment).iter().rfind(|write| write.block == block);
        let stored = queued
            .map_or_else(|| scene.device().store.at(scene.moment, block).0, |write| write.bytes);
        map.is_lent(
            super::blocks::cached(scene, block).first().map_or(&stored, |copy| copy.2),
            position,
        )
    })
}

fn owners(scene: &Scene<'_>, storage: &Storage, buffer: &ShelfItem) -> Vec<ShelfItem> {
    let (map, slot) = (&storage.fabric.map, buffer.place.index.unwrap_or(0) as usize);
    let bytes = (0..map.capacity).step_by(SECTOR_BYTES).take(MOST_BITS as usize);
    let bits = bytes.map(|byte| {
        let address = map.buffer(slot, byte);
        let owned =
            is_owned(scene, address).then(|| (DataKind::Counter, "1".into(), String::new()));
        let place = Place::at(OWNER_BIT, address / (BLOCK_LINES * LINE_BYTES));
        item(place, (DataKind::Counter, "0".into()), owned)
    });
    bits.collect()
}

fn shield(scene: &Scene<'_>, storage: &Storage, shield: &Shield) -> ShieldView {
    let (metadata, map) = (&shield.metadata, &storage.fabric.map);
    let (rows, buffer) = (shield.rows().at(scene.moment), shield.buffer.at(scene.moment));
    let caches = metadata.caches.iter().map(|cache| {
        caches::view(cache, scene.moment, |entry| SlotView {
            label: metadata.sealer.block_at(entry.tag).map(block_name).unwrap_or_default(),
            text: String::new(),
            block: sector(entry.tag),
            data: cache.spec.data,
            dirty: entry.dirty,
        })
    });
    ShieldView {
        table: shelf(scene, REGION_TABLE, rows.len() as u64, |number| {
            let row = rows[number].as_ref()?;
            let value =
                row.held.map_or(order(row.command.opcode, row.command.lba), |_| "held".into());
            Some((DataKind::Control, map.slot_tag(number), value))
        }),
        buffer: shelf(scene, BLOCK_BUFFER, buffer.len() as u64, |entry| {
            let buffered = buffer[entry].as_ref()?;
            let is_write = rows[buffered.row].as_ref()?.command.opcode == Opcode::Write;
            let bytes = if is_write { SECTOR_BYTES } else { buffered.moved };
            Some((DataKind::Ciphertext, format!("S{}", buffered.lba), format!("{bytes} B")))
        }),
        caches: caches.collect(),
        root: if scene.world.is_real() {
            digest(*metadata.root.at(scene.moment))
        } else {
            "not computed".into()
        },
        memory_cache: metadata.memory_cache.as_ref().map(|cache| {
            shelf(scene, MemoryCache::PART, cache.slots, |slot| {
                let block = cache.block_in(scene.moment, slot as u64)?;
                Some((DataKind::Counter, block_name(block), String::new()))
            })
        }),
    }
}

fn probe(scene: &Scene<'_>, storage: &Storage) -> ShelfItem {
    let probe = storage.fabric.link.probe.at(scene.moment);
    let (label, value) = match (probe.data, probe.bytes.len()) {
        (_, 0) => return item(LINK, (DataKind::Control, "nothing yet".into()), None),
        (DataKind::Control, 4) => ("a doorbell".into(), String::new()),
        (DataKind::Control, 16) => ("a completion".into(), String::new()),
        (DataKind::Control, _) => ("a command".into(), String::new()),
        (_, bytes) if scene.world.is_real() => (format!("{bytes} B"), glimpse(&probe.bytes)),
        (_, bytes) => (format!("{bytes} B"), String::new()),
    };
    ShelfItem { place: LINK, label, value, data: probe.data, filled: true }
}

pub fn view(scene: &Scene<'_>) -> Option<StorageView> {
    let machine = &scene.world.machine;
    let (storage, moment) = (machine.storage.as_ref()?, scene.moment);
    let (map, features) = (&storage.fabric.map, storage.scheme.features);
    let (ring_entries, jobs) =
        (storage.fabric.ring_entries.at(moment), storage.stack.jobs.at(moment));
    let entries = map.entry_number(map.queues, 0);
    let tag = |entry: usize, id| map.tag(entry / map.entries() as usize, id);
    let in_memory =
        if scene.design().encrypts() { DataKind::Ciphertext } else { DataKind::Plaintext };
    let buffers = shelf(scene, BUFFER, jobs.len() as u64, |slot| {
        let job = jobs[slot].as_ref().filter(|job| job.opcode != Opcode::Flush)?;
        Some((in_memory, map.slot_tag(slot), order(job.opcode, job.lba)))
    });
    let hybrid = buffers.items.iter().filter(|_| features.hybrid);
    Some(StorageView {
        protection: storage.scheme.choice.label,
        shows_memory: !storage.fabric.folds() || machine.cpu.stats.at(moment).instructions() > 0,
        cores: cores(scene, storage),
        software_time: features
            .software
            .then(|| storage.stack.host.time.at(moment).cipher.to_string()),
        tag_cache: storage.integrity().map(|integrity| {
            caches::view(&integrity.cache, moment, |entry| SlotView {
                label: "tags".into(),
                text: String::new(),
                block: sector(entry.tag),
                data: DataKind::Mac,
                dirty: false,
            })
        }),
        submissions: ring(scene, SUBMISSION_RING, entries, ring_entries.ends[0], |entry| {
            let fetched = ring_entries
                .fetched
                .as_ref()
                .filter(|fetched| fetched.0 == entry as u64 && jobs.iter().any(Option::is_some));
            let command = ring_entries
                .submissions
                .get(&(entry as u64))
                .or(fetched.map(|fetched| &fetched.1))?;
            Some((DataKind::Control, tag(entry, command.id), order(command.opcode, command.lba)))
        }),
        completions: ring(scene, COMPLETION_RING, entries, ring_entries.ends[1], |entry| {
            let completion = ring_entries.completions.get(&(entry as u64))?;
            let (data, value) = match completion.status {
                Status::SUCCESS => (DataKind::Control, "done"),
                _ => (DataKind::Attack, "error"),
            };
            Some((data, tag(entry, completion.id), value.into()))
        }),
        owners: hybrid.map(|buffer| owners(scene, storage, buffer)).collect(),
        buffers,
        shield: storage.stack.shield.as_ref().map(|engine| shield(scene, storage, engine)),
        probe: probe(scene, storage),
        sectors: sectors::marks(scene, storage),
    })
}
