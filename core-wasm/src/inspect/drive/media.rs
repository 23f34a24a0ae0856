//! The medium: whole if it is small, and otherwise the part in use.

use super::{Scene, drive, focus, is_tampered, kind, value};
use crate::drive::flash::{Flash, Page};
use crate::drive::parts;
use crate::protocol::{
    DriveCell, DriveCellState, DriveMediaView, FlashBlockView, FlashPackageView,
};

const MOST_SECTORS: u64 = 128;
const NEIGHBOURS: u64 = 32;
const MOST_PAGES: u64 = 128;
const MOST_PACKAGES_WITH_A_BLOCK: u64 = 8;
const MOST_PAGES_IN_A_BLOCK: u64 = 128;

pub fn view(scene: &Scene<'_>) -> DriveMediaView {
    drive(scene).media.flash().map_or_else(|| fixed(scene), |flash| packages(scene, flash))
}

fn fixed(scene: &Scene<'_>) -> DriveMediaView {
    let drive = drive(scene);
    let total = drive.sectors();
    let first = focus(scene).unwrap_or(0) / NEIGHBOURS * NEIGHBOURS;
    let shown = if total <= MOST_SECTORS { 0..total } else { first..total.min(first + NEIGHBOURS) };
    let cell = |lba| {
        let kept = drive.media.cells.at(scene.moment, lba);
        DriveCell {
            place: parts::sector(lba),
            label: format!("S{lba}"),
            value: kept.map_or(String::new(), |kept| value(scene, &kept.bytes)),
            data: kind(drive, lba, false),
            tampered: kept.is_some() && is_tampered(scene, lba),
            state: if kept.is_some() { DriveCellState::Written } else { DriveCellState::Untouched },
        }
    };
    DriveMediaView::Fixed { sectors: shown.map(cell).collect(), total }
}

fn page(scene: &Scene<'_>, flash: &Flash, physical: u64) -> DriveCell {
    let drive = drive(scene);
    let sectors = drive.sectors_per_page();
    let cells = physical * sectors..(physical + 1) * sectors;
    let kept = cells.into_iter().find_map(|sector| drive.media.cells.at(scene.moment, sector));
    let (logical, state) = match flash.page_at(scene.moment, physical) {
        Page::Erased => (None, DriveCellState::Erased),
        Page::Valid(page) if kept.is_some() || flash.is_rewritten(physical) => {
            (Some(page), DriveCellState::Written)
        }
        Page::Valid(page) => (Some(page), DriveCellState::Untouched),
        Page::Stale(page) => (page, DriveCellState::Stale),
    };
    DriveCell {
        place: parts::flash_page(physical),
        label: logical.map_or(String::new(), |page| format!("S{}", page * sectors)),
        value: kept.map_or(String::new(), |kept| value(scene, &kept.bytes)),
        data: kind(drive, logical.unwrap_or(0) * sectors, false),
        tampered: kept.is_some()
            && state == DriveCellState::Written
            && logical.is_some_and(|page| {
                (page * sectors..(page + 1) * sectors).any(|lba| is_tampered(scene, lba))
            }),
        state,
    }
}

/// The block of a package that an event last named, or else its first.
fn block_in_use(scene: &Scene<'_>, flash: &Flash, package: u64) -> u64 {
    let geometry = flash.geometry;
    let places = scene.events.iter().rev().flat_map(|event| [Some(&event.at), event.from.as_ref()]);
    let mut blocks = places.flatten().filter_map(|place| match &*place.part {
        "flash-page" => Some(place.index? / geometry.block_pages),
        "flash-block" => place.index,
        _ => None,
    });
    let used = blocks.find(|block| geometry.package_of(block / geometry.blocks) == package);
    used.unwrap_or(package * geometry.blocks)
}

fn packages(scene: &Scene<'_>, flash: &Flash) -> DriveMediaView {
    let geometry = flash.geometry;
    let whole = geometry.pages() <= MOST_PAGES;
    let has_room = geometry.packages <= MOST_PACKAGES_WITH_A_BLOCK
        && geometry.block_pages <= MOST_PAGES_IN_A_BLOCK;
    let block = |block: u64| {
        let pages = block * geometry.block_pages..(block + 1) * geometry.block_pages;
        FlashBlockView {
            place: parts::flash_block(block),
            pages: pages.map(|physical| page(scene, flash, physical)).collect(),
        }
    };
    let package = |package: u64| {
        let planes = || (package..geometry.planes).step_by(geometry.packages as usize);
        let erased: u64 = planes().map(|plane| flash.erased_pages_at(scene.moment, plane)).sum();
        let blocks = match (whole, has_room) {
            (true, _) => planes()
                .flat_map(|plane| plane * geometry.blocks..(plane + 1) * geometry.blocks)
                .collect(),
            (false, true) => vec![block_in_use(scene, flash, package)],
            (false, false) => Vec::new(),
        };
        FlashPackageView {
            valid: geometry.data_blocks as f64 / geometry.blocks as f64,
            erased: erased as f64 / (geometry.pages() / geometry.packages) as f64,
            blocks: blocks.into_iter().map(block).collect(),
        }
    };
    DriveMediaView::Flash { packages: (0..geometry.packages).map(package).collect(), whole }
}
