//! The drive as the stage draws it.

mod media;
mod places;
mod sights;

pub use places::inspect;

use super::Scene;
use crate::attacker::OffChip;
use crate::drive::{Drive, Encryption, Held, SECTOR_BYTES, Sector, WriteBuffer, parts};
use crate::kernel::text::{glimpse, hex, size};
use crate::protocol::{DataKind, DriveBufferView, DriveCell, DriveCellState, DriveView};
use crate::workload::arrivals::is_direct;

fn drive<'a>(scene: &Scene<'a>) -> &'a Drive {
    &scene.world.machine.drive
}

/// Nothing, unless the script uses the drive.
pub fn view(scene: &Scene<'_>) -> Option<DriveView> {
    let (drive, needs) = (drive(scene), &scene.world.needs);
    let choice = drive.encryption.choice();
    needs.drive.then(|| DriveView {
        size: size(drive.program_sectors() * SECTOR_BYTES),
        alone: is_direct(&scene.world.machine.settings),
        encryption: choice.value,
        encryption_label: choice.label,
        unlocked: *drive.unlocked.at(scene.moment),
        buffer: (drive.buffer.capacity > 0).then(|| buffer(scene)),
        matching: drive.gate.at(scene.moment).map(|gate| gate.matching().to_vec()),
        media: media::view(scene),
        sights: needs.thief.then(|| sights::view(scene)),
    })
}

/// The sector that the latest event of the drive concerns.
fn focus(scene: &Scene<'_>) -> Option<u64> {
    let mut blocks = scene.events.iter().rev().filter_map(|event| event.block.as_ref());
    blocks.find(|block| block.part == parts::sector(0).part)?.index
}

fn kind(drive: &Drive, lba: u64, in_buffer: bool) -> DataKind {
    match drive.encryption {
        Encryption::None => drive.host_kind(lba),
        lazy if in_buffer && lazy.is_lazy() => drive.host_kind(lba),
        _ => DataKind::Ciphertext,
    }
}

fn is_tampered(scene: &Scene<'_>, lba: u64) -> bool {
    let bytes = drive(scene).peek_at(scene.moment, lba);
    scene.world.attacker.genuine(scene.moment, OffChip::Sector(lba), &bytes).is_some()
}

/// `timing` keeps no bytes to show.
fn value(scene: &Scene<'_>, bytes: &Sector) -> String {
    if !scene.world.is_real() {
        return String::new();
    }
    // A block of metadata may have only one field in use.
    match bytes.iter().position(|&byte| byte != 0).filter(|&first| first >= 4) {
        Some(first) => format!("…{}", hex(&bytes[first..bytes.len().min(first + 4)])),
        None => glimpse(bytes),
    }
}

/// The buffer's sectors: at this step if it is small, and otherwise after this unit.
fn held(scene: &Scene<'_>) -> Vec<Held> {
    let buffer = &drive(scene).buffer;
    if buffer.capacity <= WriteBuffer::MOST_DRAWN {
        buffer.at(scene.moment).sectors
    } else {
        buffer.held()
    }
}

fn buffer(scene: &Scene<'_>) -> DriveBufferView {
    let (drive, buffer) = (drive(scene), &drive(scene).buffer);
    let picture = buffer.at(scene.moment);
    let cell = |held: &Held| DriveCell {
        place: parts::buffered(held.lba),
        label: format!("S{}", held.lba),
        value: held.bytes.as_ref().map_or(String::new(), |bytes| value(scene, bytes)),
        data: kind(drive, held.lba, true),
        tampered: is_tampered(scene, held.lba),
        state: if held.leaving { DriveCellState::Stale } else { DriveCellState::Written },
    };
    DriveBufferView {
        size: size(buffer.capacity * SECTOR_BYTES),
        data: kind(drive, 0, true),
        capacity: buffer.capacity,
        waiting: picture.waiting,
        leaving: picture.leaving,
        flush_above: buffer.flush_above,
        sectors: (buffer.capacity <= WriteBuffer::MOST_DRAWN)
            .then(|| picture.sectors.iter().map(cell).collect()),
    }
}
