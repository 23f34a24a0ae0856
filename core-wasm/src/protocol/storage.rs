use super::{CacheView, DataKind, Place};
use serde::Serialize;
use ts_rs::TS;

/// The host's path to the drive.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export)]
pub struct StorageView {
    /// The protection's name, as shown.
    pub protection: &'static str,
    /// Whether the run has steps in memory's own parts that deserve their room.
    pub shows_memory: bool,
    pub cores: Shelf,
    /// The cores' time so far in a software protection, if there is one.
    pub software_time: Option<String>,
    pub tag_cache: Option<CacheView>,
    pub submissions: Shelf,
    pub completions: Shelf,
    pub buffers: Shelf,
    /// Under Hyb, for each buffer shown, the ownership bits of its first blocks.
    pub owners: Vec<Vec<ShelfItem>>,
    pub shield: Option<ShieldView>,
    /// The last packet on the link, as a probe reads it.
    pub probe: ShelfItem,
    /// On a small drive, the sectors that hold metadata or the attacker's bytes.
    pub sectors: Vec<SectorMark>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export)]
pub struct ShieldView {
    pub table: Shelf,
    pub buffer: Shelf,
    /// The CMAC cache and the tree cache.
    pub caches: Vec<CacheView>,
    /// In hex.
    pub root: String,
    pub memory_cache: Option<Shelf>,
}

/// Numbered places of one part: all of a few, or else the neighbours of the one in use.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct Shelf {
    pub part: &'static str,
    pub total: u64,
    pub items: Vec<ShelfItem>,
    /// Of a ring: the next entry to be taken, and the next to be filled.
    pub ends: Option<[u64; 2]>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct ShelfItem {
    pub place: Place,
    pub label: String,
    pub value: String,
    pub data: DataKind,
    pub filled: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct SectorMark {
    pub sector: u64,
    pub label: String,
    pub data: DataKind,
    pub tampered: bool,
}
