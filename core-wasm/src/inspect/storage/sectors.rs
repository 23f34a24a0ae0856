//! The drive's sectors, by what the host keeps in them.

use crate::attacker::OffChip;
use crate::drive::{Sector, ZERO_SECTOR};
use crate::inspect::Scene;
use crate::inspect::captures::offer_capture;
use crate::inspect::sections::field;
use crate::integrity::{Node, word};
use crate::kernel::text::{capitalised, digest, grouped};
use crate::protocol::{DataKind, Inspection, SectorMark};
use crate::storage::Storage;
use crate::storage::integrity::Purpose;
use crate::storage::shield::{Seal, SectorMetadata, block_kind, block_name, describe_block};

const MOST_MARKED: u64 = 128;
const SHOWN: usize = 64;

enum Role<'a> {
    Host(Purpose),
    Block(&'a SectorMetadata, Node),
}

fn role(storage: &Storage, sector: u64) -> Role<'_> {
    let metadata = storage.stack.shield.as_ref().map(|shield| &shield.metadata);
    match metadata.and_then(|metadata| Some((metadata, metadata.sealer.block_at(sector)?))) {
        Some((metadata, block)) => Role::Block(metadata, block),
        None => Role::Host(
            storage.integrity().map_or(Purpose::Data(sector), |tags| tags.format.purpose(sector)),
        ),
    }
}

/// A sector's bytes, and what the host wrote there if those are the attacker's.
fn bytes<'a>(scene: &Scene<'a>, sector: u64) -> (Sector, Option<&'a [u8]>) {
    let bytes = scene.world.machine.drive.peek_at(scene.moment, sector);
    (bytes, scene.world.attacker.genuine(scene.moment, OffChip::Sector(sector), &bytes))
}

pub fn marks(scene: &Scene<'_>, storage: &Storage) -> Vec<SectorMark> {
    let drive = &scene.world.machine.drive;
    if drive.sectors() > MOST_MARKED {
        return Vec::new();
    }
    let written = drive.written();
    let marks = (0..drive.sectors()).filter_map(|sector| {
        let tampered = written.contains(&sector) && bytes(scene, sector).1.is_some();
        let (label, data) = match role(storage, sector) {
            Role::Host(Purpose::Data(_)) if !tampered => return None,
            Role::Host(Purpose::Data(_)) => (format!("S{sector}"), drive.host_kind(sector)),
            Role::Host(Purpose::Tags(_)) => ("tags".into(), DataKind::Mac),
            Role::Host(Purpose::Journal) => ("jnl".into(), DataKind::Control),
            Role::Block(_, block) => (block_name(block), block_kind(block)),
        };
        Some(SectorMark { sector, label, data, tampered })
    });
    marks.collect()
}

/// The entries of a CMAC block or a node.
fn entries(
    inspection: &mut Inspection,
    heading: &str,
    metadata: &SectorMetadata,
    block: Node,
    bytes: &[u8],
) {
    let (sealer, shape) = (&metadata.sealer, metadata.sealer.shape());
    let Some(below) = block.level.checked_sub(1) else {
        let lbas = (block.index * sealer.per_block..sealer.sectors).take(sealer.per_block as usize);
        let seals = lbas.enumerate().map(|(position, lba)| {
            let Seal { counter, mac } = Seal::read(bytes, position);
            let value = match (counter.0, mac) {
                (0, 0) => "never written".into(),
                _ => format!("{counter} · {}", digest(mac)),
            };
            field(format!("Sector {}", grouped(lba)), value)
        });
        return inspection.fields(&format!("{heading}: counter · MAC"), seals);
    };
    let children = (block.index * shape.arity(1)..shape.width(below)).take(shape.arity(1) as usize);
    let hashes = children.enumerate().map(|(position, index)| {
        field(block_name(Node { level: below, index }), digest(word(bytes, position)))
    });
    inspection.fields(&format!("{heading}: hashes"), hashes);
}

fn block(
    scene: &Scene<'_>,
    metadata: &SectorMetadata,
    block: Node,
    stored: &Sector,
) -> (Inspection, String) {
    let sealer = &metadata.sealer;
    let lba = sealer.shape().leaves_under(block).start * sealer.per_block;
    let (summary, target) = match block.level {
        0 => (
            "Counters and MACs lie together, so that one read brings both.",
            format!("sector-mac {lba}"),
        ),
        level => (
            "Its own hash is in its parent, and so on up to the root on chip.",
            format!("sector-node {level} {lba}"),
        ),
    };
    let mut inspection = Inspection::new(capitalised(&describe_block(block)), summary);
    let cache = metadata.caches[usize::from(block.level > 0)].at(scene.moment);
    if let Some((slot, _)) = cache.find(sealer.home(block)).filter(|(_, entry)| entry.dirty) {
        entries(&mut inspection, "On chip, newer", metadata, block, cache.bytes(slot));
    }
    entries(&mut inspection, "On the drive", metadata, block, stored);
    (inspection, target)
}

pub fn inspect(scene: &Scene<'_>, storage: &Storage, sector: u64) -> Option<Inspection> {
    let drive = Some(&scene.world.machine.drive).filter(|drive| sector < drive.sectors())?;
    let (stored, genuine) = bytes(scene, sector);
    let (mut inspection, target) = match role(storage, sector) {
        Role::Block(metadata, node) => block(scene, metadata, node, &stored),
        Role::Host(Purpose::Journal) => {
            let summary = "Each write comes here first: a header with its tags, then its data.";
            return Some(Inspection::new(format!("Journal, sector {}", grouped(sector)), summary));
        }
        Role::Host(Purpose::Tags(lbas)) => {
            let summary =
                "A keyed tag for each of 64 sectors. Nothing says which version is the latest.";
            let mut inspection =
                Inspection::new(format!("Tag sector {}", grouped(sector)), summary);
            let tags = lbas.clone().enumerate();
            let tags = tags.map(|(n, lba)| {
                field(format!("Sector {}", grouped(lba)), digest(word(&stored, n)))
            });
            inspection.fields("Tags", tags);
            (inspection, format!("sector-mac {}", lbas.start))
        }
        Role::Host(Purpose::Data(lba)) => {
            let mut inspection =
                Inspection::new(format!("Sector {}", grouped(lba)), storage.scheme.choice.help);
            if scene.world.is_real() {
                let latest =
                    scene.world.io.sectors.latest(scene.moment, lba).unwrap_or(&ZERO_SECTOR);
                inspection.plaintext("The program last wrote", latest);
                let heading = format!("The drive hands anyone (first {SHOWN} bytes)");
                inspection.bytes(&heading, &stored[..SHOWN], drive.host_kind(0), genuine);
            }
            inspection.action("Read", format!("disk read {lba}"));
            inspection.typed_action("Write", format!("disk write {lba} \"\""));
            (inspection, format!("sector {lba}"))
        }
    };
    inspection.attack("Flip a bit", format!("tamper {target}"));
    offer_capture(scene, &mut inspection, &target);
    Some(inspection)
}
