//! The settings of the flash medium.

use super::Geometry;
use crate::drive::SECTOR_BYTES;
use crate::drive::settings::{FESSD_TABLE, PAGE_SIZE, SIZE, is_fixed};
use crate::protocol::Problem;
use crate::scenario::units::SHARE;
use crate::scenario::{Setting, SettingGroup, Settings};

/// Pages are numbered within a plane in 32 bits; this leaves room for reserved sectors.
const MOST_PAGES_IN_A_PLANE: u64 = 1 << 31;

const fn flash(
    key: &'static str,
    label: &'static str,
    default: &'static str,
    help: &'static str,
) -> Setting {
    Setting::new(key, label, default, help).source(FESSD_TABLE).when(|settings| !is_fixed(settings))
}

pub static PACKAGES: Setting = flash(
    "drive.flash.packages",
    "Packages",
    "4",
    "Each does one thing at a time. Consecutive pages go to different packages.",
)
.count(1, 64);
pub static PLANES: Setting = flash(
    "drive.flash.planes",
    "Planes in a package",
    "4",
    "Each has its own log and free blocks. Its number of blocks follows from the drive's size.",
)
.count(1, 16);
pub static BLOCK_PAGES: Setting = flash(
    "drive.flash.block_pages",
    "Pages in a block",
    "64",
    "How many pages are erased at once.",
)
.count(2, 1024);
pub static READ: Setting = flash(
    "drive.flash.read",
    "Page read time",
    "25 µs",
    "From the cells to the package's register.",
)
.time();
pub static PROGRAM: Setting =
    flash("drive.flash.program", "Page program time", "200 µs", "From the register to the cells.")
        .time();
pub static ERASE: Setting =
    flash("drive.flash.erase", "Block erase time", "1.5 ms", "For a whole block.").time();
pub static TRANSFER: Setting = flash(
    "drive.flash.transfer",
    "Page transfer time",
    "105.6 µs",
    "A whole page over the package's serial bus; part of one takes its share.",
)
.time()
.source("the simulator that FESSD used; its Table 1 omits the bus");
pub static RESERVED: Setting = flash(
    "drive.flash.reserved",
    "Reserved flash",
    "15%",
    "The share of the blocks that is spare. A tiny drive gets more, so that it can always clean.",
)
.quantity(SHARE, "0%", "90%");
pub static CLEAN_BELOW: Setting = flash(
    "drive.flash.clean_below",
    "Clean below",
    "5%",
    "A plane is cleaned when a smaller share of its blocks is free.",
)
.quantity(SHARE, "0%", "50%");
pub static AGED: Setting = flash(
    "drive.flash.aged",
    "Start aged",
    "false",
    "Whether the drive starts as if after long random writing, so that cleaning begins at once.",
)
.source(crate::scenario::OURS);

pub static SETTINGS: SettingGroup = SettingGroup {
    name: "Flash",
    manual: "drive#the-medium",
    settings: &[
        &PACKAGES,
        &PLANES,
        &BLOCK_PAGES,
        &READ,
        &PROGRAM,
        &ERASE,
        &TRANSFER,
        &RESERVED,
        &CLEAN_BELOW,
        &AGED,
    ],
    check,
};

fn check(settings: &Settings) -> Result<(), Problem> {
    if is_fixed(settings) {
        return Ok(());
    }
    let (reserved, low) = (settings.quantity(&RESERVED), settings.quantity(&CLEAN_BELOW));
    if low > reserved {
        let cause = "Cleaning cannot keep more blocks free than are reserved.";
        return Err(CLEAN_BELOW.refuse(cause, &format!("{}%", (reserved * 100.0 / 3.0).floor())));
    }
    let pages = settings.whole(&SIZE).div_ceil(settings.whole(&PAGE_SIZE).max(SECTOR_BYTES));
    if Geometry::new(settings, pages).plane_pages() > MOST_PAGES_IN_A_PLANE {
        return Err(SIZE.problem(
            "The flash is over its limit of 2,147,483,648 pages in a plane.",
            "Use a smaller drive, larger pages, or more packages or planes.",
        ));
    }
    Ok(())
}
