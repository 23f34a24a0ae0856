//! What the inspector says of each place on the way to the drive.

use super::{OWNER_BIT, is_owned, sectors};
use crate::cache::Cache;
use crate::inspect::sections::field;
use crate::inspect::{Scene, caches};
use crate::kernel::text::{digest, grouped, size};
use crate::nvme::{BUFFER, COMPLETION_RING, Command, SECTOR_BYTES, SUBMISSION_RING, sector_range};
use crate::protocol::{DataKind, Field, Inspection, Place};
use crate::storage::shield::{BLOCK_BUFFER, MemoryCache, REGION_TABLE, Shield};
use crate::storage::{HOST_CORE, Phase, Storage};

const SHOWN: usize = 64;

fn with(
    title: impl Into<String>,
    summary: &str,
    fields: impl IntoIterator<Item = Field>,
) -> Inspection {
    let mut inspection = Inspection::new(title, summary);
    inspection.fields("State", fields);
    inspection
}

fn command_fields(command: &Command) -> Vec<Field> {
    vec![
        field("Opcode", format!("{} ({})", command.opcode as u8, command.opcode.name())),
        field("Identifier", command.id),
        field("First LBA", grouped(command.lba)),
        field("Sectors", command.sectors),
        field("PRP1", format!("{:#x}", command.prp1)),
        field("PRP2", format!("{:#x}", command.prp2)),
    ]
}

fn cache(
    scene: &Scene<'_>,
    storage: &Storage,
    cache: &Cache,
    place: &Place,
    purpose: &str,
) -> Option<Inspection> {
    let slot = place.index.map(|slot| slot as usize).filter(|&slot| slot < cache.slots());
    match slot.and_then(|slot| cache.at(scene.moment).entry(slot)) {
        Some(entry) => sectors::inspect(scene, storage, entry.tag),
        None => Some(caches::summary(cache, scene.moment, purpose)),
    }
}

fn ring(scene: &Scene<'_>, storage: &Storage, place: &Place) -> Inspection {
    let (ring_entries, entry) =
        (storage.fabric.ring_entries.at(scene.moment), place.index.unwrap_or(u64::MAX));
    if place.part == SUBMISSION_RING {
        let summary = "Commands wait here, in host memory, until the drive fetches them.";
        let command = ring_entries.submissions.get(&entry);
        let mut inspection =
            with("Submission ring", summary, command.map(command_fields).unwrap_or_default());
        command.iter().for_each(|command| {
            inspection.bytes("The entry", &command.encode(), DataKind::Control, None)
        });
        inspection.attack("Flip a bit of the next entry", "tamper ring submission".into());
        return inspection;
    }
    let completion = ring_entries.completions.get(&entry);
    let fields = completion.into_iter().flat_map(|completion| {
        [
            field("Identifier", completion.id),
            field("Status", completion.status.name()),
            field("Phase", u8::from(completion.phase)),
            field("Submission head", completion.submission_head),
        ]
    });
    let summary =
        "The drive writes an entry here for each command, in the order in which they end.";
    let mut inspection = with("Completion ring", summary, fields);
    completion
        .iter()
        .for_each(|entry| inspection.bytes("The entry", &entry.encode(), DataKind::Control, None));
    inspection.attack("Flip a bit of the next entry", "tamper ring completion".into());
    inspection
}

fn buffer(scene: &Scene<'_>, storage: &Storage, slot: Option<usize>) -> Inspection {
    let job = slot.and_then(|slot| storage.stack.jobs.at(scene.moment).get(slot)?.as_ref());
    let fields = job.into_iter().flat_map(|job| {
        let state = match job.phase {
            Phase::Behind => "waiting for an earlier request",
            Phase::InFlight => "with the drive",
            _ => "with the host",
        };
        [
            field(
                "Request",
                format!("{} {}", job.opcode.name(), sector_range(job.lba, job.sectors)),
            ),
            field("First address", format!("{:#x}", storage.fabric.map.buffer(job.slot, 0))),
            field("Now", state),
        ]
    });
    with("I/O buffer", "Pages of host memory that the drive reads and writes by DMA.", fields)
}

fn engine(
    scene: &Scene<'_>,
    storage: &Storage,
    shield: &Shield,
    place: &Place,
) -> Option<Inspection> {
    let (metadata, moment, index) =
        (&shield.metadata, scene.moment, place.index.map(|n| n as usize));
    Some(match &*place.part {
        "cmac-cache" => {
            let purpose = "Checked blocks of sector counters and MACs. A hit saves a drive read.";
            cache(scene, storage, &metadata.caches[0], place, purpose)?
        }
        "storage-tree-cache" => {
            let purpose =
                "Checked nodes of the drive's tree. A check stops at the first that is here.";
            cache(scene, storage, &metadata.caches[1], place, purpose)?
        }
        "storage-root" => with(
            "Storage root register",
            "The hash of the drive's whole tree. It never leaves the chip, so it cannot be rolled back with the disk.",
            [field("Value", digest(*metadata.root.at(moment)))],
        ),
        "storage-engine" => with(
            "Storage cipher and hash",
            "Encrypts and checks sectors, under keys that neither software nor the drive ever sees.",
            [field("Hashes so far", grouped(metadata.work.at(moment).hashes))],
        ),
        REGION_TABLE => {
            let row = index.and_then(|row| shield.rows().at(moment).get(row)?.as_ref());
            let mut fields = row.map(|row| command_fields(&row.command)).unwrap_or_default();
            let pages = row.iter().flat_map(|row| &row.segments).take(8).zip(0..);
            fields.extend(pages.map(|(run, n)| {
                field(format!("Page {n}"), format!("{:#x} to {:#x}", run.start, run.end - 1))
            }));
            let summary = "It knows where the rings lie. From each command that it sees fetched, it learns which addresses mean which sectors.";
            with("Region table", summary, fields)
        }
        BLOCK_BUFFER => {
            let buffered = index.and_then(|entry| shield.buffer.at(moment).get(entry)?.as_ref());
            let fields = buffered.into_iter().flat_map(|buffered| {
                [
                    field("Sector", grouped(buffered.lba)),
                    field("Moved", format!("{} of 512 B", buffered.moved)),
                ]
            });
            let summary = "A MAC covers 512 B and a packet brings less, so each sector is gathered here first.";
            let mut inspection = with("Block buffer", summary, fields);
            if let Some(buffered) = buffered.filter(|_| scene.world.is_real()) {
                inspection.bytes(
                    "First 64 bytes",
                    &buffered.bytes[..SHOWN],
                    DataKind::Ciphertext,
                    None,
                );
            }
            inspection
        }
        MemoryCache::PART => {
            let cache = metadata.memory_cache.as_ref()?;
            let fields = [
                field("Size", size(cache.slots * SECTOR_BYTES as u64)),
                field("Blocks held", grouped(*cache.filled.at(moment))),
                field("Hits", grouped(cache.lookups.at(moment).hits)),
            ];
            let summary = "CMAC blocks that have left the chip. Memory's own tree protects them, so a hit needs no storage tree.";
            with("CMAC cache in memory", summary, fields)
        }
        OWNER_BIT => {
            let address = place.index?.checked_mul(SECTOR_BYTES as u64);
            let address =
                address.filter(|address| storage.fabric.map.buffers().contains(address))?;
            let key = if is_owned(scene, address) { "storage" } else { "memory" };
            let summary =
                "A bit of memory's counter block: it says under which key a 512 B block lies.";
            with(
                "Ownership bit",
                summary,
                [field("Block", format!("{address:#x}")), field("Key", key)],
            )
        }
        _ => return None,
    })
}

pub fn inspect(scene: &Scene<'_>, place: &Place) -> Option<Inspection> {
    let (storage, moment) = (scene.world.machine.storage.as_ref()?, scene.moment);
    let scheme = storage.scheme.choice;
    Some(match &*place.part {
        "sector" => sectors::inspect(scene, storage, place.index?)?,
        SUBMISSION_RING | COMPLETION_RING => ring(scene, storage, place),
        BUFFER => buffer(scene, storage, place.index.map(|slot| slot as usize)),
        "driver" => with(
            "NVMe driver",
            "Writes commands, rings doorbells and reads completions. It is the same under every protection.",
            [field("Commands so far", grouped(storage.fabric.counts.at(moment).commands))],
        ),
        "host" | HOST_CORE => {
            let time = storage.stack.host.time.at(moment);
            let fields = [
                field("In the program and driver", time.host),
                field("In software ciphers", time.cipher),
            ];
            with(
                "Host cores",
                "They run the program, the driver and any software protection.",
                fields,
            )
        }
        "pcie-port" => {
            with("Where the link enters the chip", scheme.help, [field("Protection", scheme.label)])
        }
        "pcie" => {
            let (link, summary) =
                (&storage.fabric.link, "The link lies off chip, so a probe reads every packet.");
            let mut inspection = with(
                "Probe on the PCIe link",
                summary,
                [field("Bytes so far", grouped(*link.bytes.at(moment)))],
            );
            let probe = link.probe.at(moment);
            if !probe.bytes.is_empty() {
                let heading = format!(
                    "The last packet to the {}",
                    if probe.to_host { "host" } else { "drive" }
                );
                inspection.bytes(
                    &heading,
                    &probe.bytes[..probe.bytes.len().min(SHOWN)],
                    probe.data,
                    None,
                );
            }
            crate::inspect::captures::offer_capture(scene, &mut inspection, "disk");
            inspection
        }
        "tag-cache" => {
            let purpose =
                "The tag sectors that dm-integrity keeps. A miss costs a command of its own.";
            cache(scene, storage, &storage.integrity()?.cache, place, purpose)?
        }
        _ => engine(scene, storage, storage.stack.shield.as_ref()?, place)?,
    })
}
