//! The areas of main memory. The part that keeps something there declares its region, in an
//! `impl Region` of its own, and `machine::REGIONS` lists them all.

use crate::protocol::DataKind;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

pub const REGION_SLOTS: usize = 12;

pub struct RegionInfo {
    /// Its position in memory, below `REGION_SLOTS`. No two regions share one.
    pub slot: u8,
    pub part: &'static str,
    /// Its name in metric keys.
    pub metric: &'static str,
    /// Its metrics are reported even when they are zero.
    pub is_standard: bool,
    pub label: &'static str,
    pub data: DataKind,
    /// What one block is called in a sentence, and before its number.
    pub noun: &'static str,
    pub letter: &'static str,
    /// What its requests are called in a drain's lane.
    pub lane: &'static str,
}

#[derive(Clone, Copy)]
pub struct Region(pub &'static RegionInfo);

impl Region {
    /// The only region with addresses that a program can use.
    pub const DATA: Self = Self(&RegionInfo {
        slot: 0,
        part: "data",
        metric: "data",
        is_standard: true,
        label: "Data",
        data: DataKind::Ciphertext,
        noun: "line",
        letter: "",
        lane: "data",
    });

    pub fn info(self) -> &'static RegionInfo {
        self.0
    }

    #[inline(always)]
    pub fn slot(self) -> usize {
        self.0.slot.into()
    }
}

impl PartialEq for Region {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.slot() == other.slot()
    }
}

impl Eq for Region {}

impl Ord for Region {
    fn cmp(&self, other: &Self) -> Ordering {
        self.slot().cmp(&other.slot())
    }
}

impl PartialOrd for Region {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Region {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.slot.hash(state);
    }
}

impl fmt::Debug for Region {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.0.part)
    }
}
