//! The inspector's view of the drive's parts, slots, pages and blocks.

use super::{Scene, drive, held, sights};
use crate::drive::flash::{Flash, Page};
use crate::drive::{Encryption, SECTOR_BYTES, Sector, ZERO_SECTOR};
use crate::inspect::sections::field;
use crate::kernel::text::{as_text, capitalised, counted, grouped, size};
use crate::protocol::{Field, Inspection, Place};

pub fn inspect(scene: &Scene<'_>, place: &Place) -> Option<Inspection> {
    let flash = drive(scene).media.flash();
    match (&*place.part, place.index) {
        ("drive-buffer", Some(lba)) => slot(scene, lba).or_else(|| part(scene, "drive-buffer")),
        ("flash-page", Some(page)) => flash_page(scene, flash?, page),
        ("flash-block", Some(block)) => flash_block(scene, flash?, block),
        (name, _) => part(scene, name),
    }
}

fn yes_or_no(yes: bool) -> &'static str {
    if yes { "yes" } else { "no" }
}

fn part(scene: &Scene<'_>, name: &str) -> Option<Inspection> {
    let drive = drive(scene);
    let (stats, scheme) = (drive.stats.at(scene.moment), drive.encryption.choice());
    let (title, summary, fields): (_, _, Vec<Field>) = match name {
        "drive" => (
            "Drive",
            "It lies outside the processor, and can be stolen.",
            vec![
                field("For the program", size(drive.program_sectors() * SECTOR_BYTES)),
                field(
                    "Reserved for metadata",
                    counted(drive.sectors() - drive.program_sectors(), "sector"),
                ),
                field("Reads", grouped(stats.requests[0])),
                field("Writes", grouped(stats.requests[1])),
            ],
        ),
        "drive-controller" => {
            ("Drive controller", scheme.help, vec![field("Encryption", scheme.label)])
        }
        "drive-port" => (
            "Host interface",
            "Data from the host arrives here. The drive cannot tell one host from another.",
            vec![],
        ),
        "drive-aes" => (
            "Drive AES engine",
            "AES-XTS on each sector, under a key from the host that is lost with the power.",
            vec![
                field("Has the key", yes_or_no(*drive.unlocked.at(scene.moment))),
                field("Sectors so far", grouped(stats.aes_sectors)),
            ],
        ),
        "drive-buffer" => {
            let picture = drive.buffer.at(scene.moment);
            let has_key = drive.encryption.is_lazy() && picture.waiting + picture.leaving > 0;
            (
                "Write buffer",
                "Non-volatile memory in the controller. A write is acknowledged once it is here.",
                vec![
                    field("Room for", counted(drive.buffer.capacity, "sector")),
                    field("Waiting", grouped(picture.waiting)),
                    field("On their way to the medium", grouped(picture.leaving)),
                    field("Flushes above", grouped(drive.buffer.flush_above)),
                    field("Holds the key too", yes_or_no(has_key)),
                ],
            )
        }
        "drive-gate" => {
            let gate = (*drive.gate.at(scene.moment))?;
            let registers = gate.matching().iter().map(|&bit| if bit { "1" } else { "0" });
            (
                "Access control",
                "Hardware between the firmware and the buffer. Unless the offered code matches, every word reads as zeros.",
                vec![
                    field("Code register reads as", gate.read_code()),
                    field(
                        "Offered code",
                        gate.offered().map_or("none".into(), |code| format!("{code:#x}")),
                    ),
                    field("Matching register", registers.collect::<Vec<_>>().join(" and ")),
                    field("Logic, quoted from FESSD", "413 gates, against 21,337 for AES"),
                ],
            )
        }
        "drive-thief" => (
            "Owner and thief",
            "The same sectors as the owner reads them, and as a thief's firmware does once the power has been cut.",
            vec![],
        ),
        "drive-media" => match drive.media.flash().map(|flash| flash.geometry) {
            Some(geometry) => (
                "Flash",
                "Written a page at a time and never in place; erased a block at a time.",
                vec![
                    field("Packages", geometry.packages),
                    field("Planes in each", geometry.planes / geometry.packages),
                    field("Blocks in a plane", grouped(geometry.blocks)),
                    field("Of which spare", grouped(geometry.blocks - geometry.data_blocks)),
                    field("Pages in a block", geometry.block_pages),
                    field("Page", size(drive.sectors_per_page() * SECTOR_BYTES)),
                    field("Erases so far", grouped(stats.erases)),
                ],
            ),
            None => {
                ("Medium", "Every page takes the same time, and is overwritten in place.", vec![])
            }
        },
        _ => return None,
    };
    let mut inspection = Inspection::new(title, summary);
    inspection.fields("State", fields);
    Some(inspection)
}

/// Shows a sector from both sides, and offers to steal its text.
fn show(scene: &Scene<'_>, inspection: &mut Inspection, lba: u64, cells: &Sector, in_buffer: bool) {
    const SHOWN: usize = 32;
    if !scene.world.is_real() {
        return;
    }
    let (owner, thief, data) = sights::compare(scene, lba, cells, in_buffer);
    let owners = if as_text(&owner).is_some() { &owner[..] } else { &owner[..SHOWN] };
    inspection.plaintext(&format!("The owner reads sector {lba}"), owners);
    match as_text(&thief) {
        Some(_) => inspection.plaintext("A thief reads", &thief),
        None => inspection.bytes("A thief reads, to begin with", &thief[..SHOWN], data, None),
    }
    let text = as_text(&owner).filter(|text| text.len() >= 4 && inspection.actions.is_empty());
    if let Some(text) = text.map(|text| text.replace('\\', "\\\\").replace('"', "\\\"")) {
        inspection.attack("Steal the drive", format!("steal \"{text}\""));
        if drive(scene).encryption != Encryption::None {
            inspection.attack("Hot plug", format!("steal hot-plug \"{text}\""));
        }
    }
}

fn slot(scene: &Scene<'_>, lba: u64) -> Option<Inspection> {
    let held = held(scene).into_iter().rfind(|held| held.lba == lba)?;
    let summary = match held.leaving {
        true => "It is on its way to the medium, and keeps its slot until it is there.",
        false => "It has been acknowledged, and waits for its turn to go to the medium.",
    };
    let mut inspection = Inspection::new(format!("Sector {lba} in the write buffer"), summary);
    show(scene, &mut inspection, lba, held.bytes.as_deref().unwrap_or(&ZERO_SECTOR), true);
    Some(inspection)
}

fn flash_page(scene: &Scene<'_>, flash: &Flash, physical: u64) -> Option<Inspection> {
    const MOST_SECTORS_SHOWN: usize = 2;
    let (drive, geometry) = (drive(scene), flash.geometry);
    let (logical, summary) = match (physical < geometry.pages())
        .then(|| flash.page_at(scene.moment, physical))?
    {
        Page::Erased => (None, "Erased: it can be programmed once."),
        Page::Valid(page) => (Some(page), "Valid: the map points here."),
        Page::Stale(page) => (
            page,
            "Stale: a newer copy lies elsewhere, but these bytes stay until the block is erased.",
        ),
    };
    let mut inspection = Inspection::new(capitalised(&flash.describe(physical)), summary);
    let Some(page) = logical else { return Some(inspection) };
    let count = drive.sectors_per_page();
    let plane = physical / geometry.plane_pages();
    inspection.fields(
        "Place",
        [
            field("Sectors", format!("{} to {}", page * count, (page + 1) * count - 1)),
            field("Package", geometry.package_of(plane)),
            field("Plane", plane / geometry.packages),
        ],
    );
    let mut sectors: Vec<_> = (0..count)
        .map(|n| {
            (page * count + n, drive.on_media(scene.moment, physical * count + n, page * count + n))
        })
        .collect();
    sectors.sort_by_cached_key(|(_, (_, written))| u64::from(!written));
    for (lba, (cells, _)) in sectors.into_iter().take(MOST_SECTORS_SHOWN) {
        show(scene, &mut inspection, lba, &cells, false);
    }
    Some(inspection)
}

fn flash_block(scene: &Scene<'_>, flash: &Flash, block: u64) -> Option<Inspection> {
    let geometry = flash.geometry;
    let first =
        (block < geometry.planes * geometry.blocks).then(|| block * geometry.block_pages)?;
    let count = |is: fn(&Page) -> bool| {
        (first..first + geometry.block_pages)
            .map(|page| flash.page_at(scene.moment, page))
            .filter(is)
            .count()
    };
    let summary = "The unit of erasing. Cleaning must first copy its valid pages elsewhere.";
    let mut inspection = Inspection::new(format!("Block {block}"), summary);
    inspection.fields(
        "Pages",
        [
            field("Valid", count(|page| matches!(page, Page::Valid(_)))),
            field("Stale", count(|page| matches!(page, Page::Stale(_)))),
            field("Erased", count(|page| *page == Page::Erased)),
        ],
    );
    Some(inspection)
}
