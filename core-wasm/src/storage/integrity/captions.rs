//! The events of dm-integrity.

use crate::kernel::Draft;
use crate::kernel::text::{counted, digest_pair, grouped, short_digest};
use crate::nvme::{Beneath, DRIVER, sector_range};
use crate::protocol::{DataKind, Place};
use crate::storage::captions::{buffer, core};
use crate::storage::host::Job;
use crate::storage::settings::TAG_CACHE;

fn of(job: &Job) -> String {
    sector_range(job.lba, job.sectors)
}

pub fn checked(job: &Job, number: usize, nth: u64, computed: u64, expected: u64) -> Draft {
    let (lba, (ours, stored)) = (grouped(job.lba + nth), digest_pair(computed, expected));
    let caption = if computed == expected {
        format!(
            "The tag over sector {lba} and its number is {ours}, as stored: it was once written there, but the tag cannot say when."
        )
    } else {
        format!(
            "Sector {lba} does not fit its tag: the core computes {ours}, but {stored} is stored."
        )
    };
    Draft::new(core(number), DataKind::Mac, caption).message("checks the tag").label("tag").check(
        "Sector against its tag",
        computed,
        expected,
    )
}

pub fn tagged(job: &Job, number: usize) -> Draft {
    let tag = short_digest(job.tags[0]);
    let caption = format!(
        "In the same pass the core computes a keyed tag, {tag}, over the ciphertext and the number of sector {}.",
        grouped(job.lba)
    );
    Draft::new(core(number), DataKind::Mac, caption).label(tag)
}

pub fn journalling(job: &Job, entry: u64) -> Draft {
    let caption = format!(
        "A power cut could part {} from the tags, so both go first to the journal at sector {}.",
        of(job),
        grouped(entry)
    );
    Draft::new(DRIVER, DataKind::Mac, caption).label("journal")
}

pub fn hit(job: &Job, slot: Place) -> Draft {
    let caption = format!("The tag cache has the tags of {}, which saves a read.", of(job));
    Draft::new(slot, DataKind::Mac, caption).label("hit")
}

pub fn miss(job: &Job, sector: u64) -> Draft {
    let caption = format!(
        "The tags of {} are not cached, so they take a command of their own, for sector {}.",
        of(job),
        grouped(sector)
    );
    Draft::new(Place::part(TAG_CACHE.part), DataKind::Mac, caption).label("miss")
}

pub fn filled(job: &Job, sector: u64, slot: Place, beneath: Beneath) -> Draft {
    let caption = format!(
        "Tag sector {} enters the tag cache; nothing checks that it is the latest{beneath}.",
        grouped(sector)
    );
    Draft::new(slot, DataKind::Mac, caption).from(buffer(job)).label("tags")
}

pub fn retagged(job: &Job, sector: u64, slot: Place) -> Draft {
    let caption = format!(
        "The new tags of {} join their neighbours, and all of tag sector {} must be written back.",
        of(job),
        grouped(sector)
    );
    Draft::new(buffer(job), DataKind::Mac, caption).from(slot).label("tags")
}

pub fn replayed(copied: u64) -> Draft {
    let caption = format!(
        "dm-integrity replays its journal, and copies again {} that a cut could have parted from their tags.",
        counted(copied, "sector")
    );
    Draft::new(DRIVER, DataKind::Mac, caption).label("journal")
}
