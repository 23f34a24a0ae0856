use super::{BlockRow, Field, Place};
use serde::Serialize;
use ts_rs::TS;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
#[ts(export)]
pub enum PowerPhase {
    #[default]
    On,
    Draining,
    Off,
    Recovering,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export)]
pub struct PowerView {
    pub phase: PowerPhase,
    /// What the battery feeds in a drain.
    pub feeds_queue: bool,
    pub feeds_caches: bool,
    pub feeds_aes: bool,
    pub has_slot_pads: bool,
    /// The cache slots whose pads this drain has used.
    pub spent_pads: Vec<Place>,
    /// Null is unlimited.
    pub battery_j: Option<f64>,
    /// What the drain has taken, until the mains return.
    pub used_j: f64,
    /// The battery could not finish the drain, and the mains have not returned.
    pub is_flat: bool,
    /// Dirty data lines at the cut, and how many the drain or the recovery has moved.
    pub lines: u64,
    pub moved: u64,
    /// The persistent registers that the scheme uses.
    pub registers: Vec<Field>,
    /// The regions of memory that the scheme has reserved.
    pub vault: Vec<VaultRow>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export)]
pub struct VaultRow {
    /// Every block if they are few, or else the neighbours of the one in use.
    pub blocks: BlockRow,
    /// Blocks that the latest drain has written, and that its recovery has read.
    pub written: u64,
    pub read: u64,
}
