//! The same bytes as the owner reads them, and as a thief would.

use super::{Scene, drive, focus, held, kind};
use crate::attacker::thief::Gains;
use crate::drive::{Sector, ZERO_SECTOR};
use crate::kernel::text::glimpse;
use crate::protocol::{DataKind, DriveSight};

/// The theft that has happened since the drive's last request.
fn theft(scene: &Scene<'_>) -> Option<Gains> {
    let gains = *scene.world.attacker.theft.at(scene.moment);
    (gains.requests == Some(drive(scene).stats.at(scene.moment).total())).then_some(gains)
}

/// The owner's bytes, the thief's, and what those are. Between thefts, the thief is one who has
/// just cut the power.
pub fn compare(
    scene: &Scene<'_>,
    lba: u64,
    cells: &Sector,
    in_buffer: bool,
) -> (Sector, Sector, DataKind) {
    let (drive, gains) = (drive(scene), theft(scene).unwrap_or_default());
    let owner = drive.decrypted(lba, cells, in_buffer);
    if gains.unlocked_drive || (gains.key && !in_buffer) {
        return (owner, owner, drive.host_kind(lba));
    }
    let (mut thief, mut data) = (*cells, kind(drive, lba, in_buffer));
    if let Some(mut gate) = drive.gate.at(scene.moment).filter(|_| in_buffer) {
        if *drive.unlocked.at(scene.moment) {
            gate.clear();
        }
        gate.tick();
        gate.pass(&mut thief);
        data = if gate.is_open() { data } else { DataKind::Control };
    }
    (owner, thief, data)
}

pub fn view(scene: &Scene<'_>) -> Vec<DriveSight> {
    let (drive, focus) = (drive(scene), focus(scene));
    let is_withheld = scene.world.needs.questions && theft(scene).is_none();
    let sight = |lies_in, lba: u64, cells: &Sector, in_buffer| {
        let (owner, thief, data) = compare(scene, lba, cells, in_buffer);
        let (thief, data) =
            if is_withheld { ("?".into(), DataKind::Attack) } else { (glimpse(&thief), data) };
        DriveSight { lies_in, sector: format!("S{lba}"), owner: glimpse(&owner), thief, data }
    };
    // The program's own sectors say more than metadata does.
    let rank = |lba: u64| (lba < drive.program_sectors(), Some(lba) == focus);
    let buffered = held(scene).into_iter().max_by_key(|held| rank(held.lba));
    let buffered = buffered
        .map(|held| sight("Buffer", held.lba, held.bytes.as_deref().unwrap_or(&ZERO_SECTOR), true));
    let written = drive.media.written().filter_map(|(physical, _)| {
        Some((physical, drive.media.cells.at(scene.moment, physical)?))
    });
    let stored = written
        .max_by_key(|(physical, kept)| (rank(kept.lba), drive.media.locate(kept.lba) == *physical));
    let medium = if drive.media.flash().is_some() { "Flash" } else { "Medium" };
    buffered
        .into_iter()
        .chain(stored.map(|(_, kept)| sight(medium, kept.lba, &kept.bytes, false)))
        .collect()
}
