use super::{CloseUp, DrainLane, Hint, Sequence};
use super::{DataKind, Event, Inspection, KeysView, MetricValues, PictureView, Place, VmsView};
use serde::Serialize;
use ts_rs::TS;

/// Everything on screen at one step.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export)]
pub struct Frame {
    /// 0 is the machine at boot, before any event.
    pub step: u64,
    /// The latest events, oldest first. The last is this step's.
    pub events: Vec<Event>,
    pub stage: StageView,
    pub metrics: MetricValues,
    /// The selected place or, with none selected, what the step concerns.
    pub inspection: Option<Inspection>,
    pub close_up: Option<CloseUp>,
    pub sequence: Option<Sequence>,
    /// From a power cut until the power returns: this drain, then its alternative.
    pub drain: Vec<DrainLane>,
    pub hint: Option<Hint>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export)]
pub struct StageView {
    pub cores: CoresView,
    /// Unless memory has a fixed latency.
    pub dram: Option<super::DramView>,
    /// The data caches, from the core outwards.
    pub caches: Vec<CacheView>,
    pub controller: ControllerView,
    pub memory: MemoryView,
    /// Only if the script uses the disk.
    pub storage: Option<super::StorageView>,
    pub drive: Option<super::DriveView>,
    /// Present if the script cuts the power.
    pub power: Option<super::PowerView>,
    pub attacker: AttackerView,
    pub keys: Option<KeysView>,
    pub vms: Option<VmsView>,
    pub picture: Option<PictureView>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct CoresView {
    pub count: u64,
    /// The one that made the latest access.
    pub current: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct CacheView {
    pub part: &'static str,
    pub label: &'static str,
    /// Such as "16 MiB".
    pub size: String,
    pub data: DataKind,
    pub sets: u64,
    pub ways: u64,
    pub filled: u64,
    pub dirty: u64,
    pub contents: CacheContents,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(tag = "kind", rename_all = "kebab-case")]
#[ts(export)]
pub enum CacheContents {
    /// Up to 32 slots, each drawn; null is an empty one.
    Slots { slots: Vec<Option<SlotView>> },
    /// The slots in order, cut into at most 64 equal runs: the share of each that is filled or dirty.
    Heat { filled: Vec<f32>, dirty: Vec<f32> },
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct SlotView {
    /// The block's short name: "0x40", "C3", "M7", "T2.1".
    pub label: String,
    /// What a data line holds: its text, or its first bytes.
    pub text: String,
    pub block: Place,
    pub data: DataKind,
    pub dirty: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export)]
pub struct ControllerView {
    /// The protection's name, as shown.
    pub protection: &'static str,
    /// Those of the counter, MAC and tree caches that the protection has.
    pub caches: Vec<CacheView>,
    pub has_aes: bool,
    pub has_hash: bool,
    /// The root register in hex, if there is a tree.
    pub root: Option<String>,
    /// The write pending queue, oldest first.
    pub queue: Vec<SlotView>,
    pub queue_capacity: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export)]
pub struct MemoryView {
    /// "DRAM" or "Persistent memory".
    pub label: &'static str,
    pub size: String,
    /// True when `rows` hold every block. Otherwise each holds at most eight neighbours on the
    /// path of the line in use.
    pub whole: bool,
    /// The tree from its top node down, then counters, MACs and data, as far as they exist.
    pub rows: Vec<BlockRow>,
    /// Requests so far to each of 64 equal runs of the data, for the zoomed-out view.
    pub heat: Vec<u64>,
    /// The line in use, as a share of the way through the data.
    pub focus: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct BlockRow {
    /// "node", "counter", "mac" or "data".
    pub part: &'static str,
    pub label: String,
    pub data: DataKind,
    /// How many blocks the row really has.
    pub total: u64,
    pub cells: Vec<BlockCell>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export)]
pub struct BlockCell {
    pub place: Place,
    /// As in `SlotView`.
    pub label: String,
    /// A glimpse of its off-chip bytes: text or hex for data, "major:minor" of the line in use
    /// for counters, the first digits of a MAC, or of the hashes that a node holds.
    pub value: String,
    /// The tree node that holds its hash.
    pub parent: Option<Place>,
    /// The data lines that it holds or protects.
    pub first_line: u64,
    pub lines: u64,
    /// It is a data line that holds readable text.
    pub clear: bool,
    /// Changed since boot.
    pub written: bool,
    /// Its bytes are the attacker's.
    pub tampered: bool,
    /// The chip holds a newer version.
    pub outdated: bool,
    /// It belongs to the line in use.
    pub on_path: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct AttackerView {
    /// The captures' names. Capture `n` is the place `attacker` with index `n`.
    pub captures: Vec<String>,
}
