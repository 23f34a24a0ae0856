use super::{DataKind, Place};
use serde::Serialize;
use ts_rs::TS;

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export)]
pub struct DriveView {
    pub size: String,
    /// Requests bypass the host and the link, so the drive is all there is to see.
    pub alone: bool,
    /// The value of `drive.encryption`, and its name as shown.
    pub encryption: &'static str,
    pub encryption_label: &'static str,
    /// False from a power cut until the owner's host sends its key again.
    pub unlocked: bool,
    pub buffer: Option<DriveBufferView>,
    /// FESSD's matching registers.
    pub matching: Option<Vec<bool>>,
    pub media: DriveMediaView,
    /// The sector in use as its owner and a thief would read it, if the script steals the drive.
    pub sights: Option<Vec<DriveSight>>,
}

/// Counts are in sectors.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export)]
pub struct DriveBufferView {
    pub size: String,
    pub data: DataKind,
    pub capacity: u64,
    pub waiting: u64,
    pub leaving: u64,
    pub flush_above: u64,
    /// Oldest first. Null if the buffer is too large to draw whole.
    pub sectors: Option<Vec<DriveCell>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
#[ts(export)]
pub enum DriveCellState {
    Erased,
    /// As it was at boot.
    Untouched,
    Written,
    /// A newer copy exists, or the buffer is about to give this one up.
    Stale,
}

/// A sector of the buffer or of a fixed medium, or a page of flash.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct DriveCell {
    pub place: Place,
    /// Its first sector, as in "S12".
    pub label: String,
    /// A glimpse of its bytes as they lie.
    pub value: String,
    pub data: DataKind,
    pub state: DriveCellState,
    /// Its bytes are the attacker's.
    pub tampered: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(tag = "kind", rename_all = "kebab-case")]
#[ts(export)]
pub enum DriveMediaView {
    /// Every sector if they are few; otherwise the neighbours of the one in use.
    Fixed { sectors: Vec<DriveCell>, total: u64 },
    /// `whole` is false when each package shows only the block that it last used.
    Flash { packages: Vec<FlashPackageView>, whole: bool },
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct FlashPackageView {
    /// Shares of its pages; the rest are stale.
    pub valid: f64,
    pub erased: f64,
    pub blocks: Vec<FlashBlockView>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct FlashBlockView {
    pub place: Place,
    pub pages: Vec<DriveCell>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export)]
pub struct DriveSight {
    /// Such as "Buffer" or "Flash".
    pub lies_in: &'static str,
    pub sector: String,
    pub owner: String,
    pub thief: String,
    /// What the thief gets: plaintext, ciphertext, or control for the reset value.
    pub data: DataKind,
}
