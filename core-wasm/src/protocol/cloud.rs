//! The views of TME's keys, of virtual machines, and of a picture in memory.

use super::{DataKind, Place};
use serde::Serialize;
use ts_rs::TS;

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct KeysView {
    /// "AES-XTS-128".
    pub cipher: &'static str,
    /// How many KeyIDs there are: 1 under plain TME.
    pub total: u32,
    /// The first and the end of the lines that KeyID 0 leaves as plaintext.
    pub plain: [u64; 2],
    /// KeyID 0 and those in use, or as many of them as can be drawn.
    pub entries: Vec<KeyView>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct KeyView {
    /// The place is `keys` with this index.
    pub id: u16,
    /// "hardware key", "no encryption".
    pub mode: &'static str,
    /// The key's first bytes in hex; empty without a key, and in `timing`.
    pub start: String,
    pub encrypts: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct VmsView {
    /// The VMs, the kernel and the hypervisor, or as many of them as can be drawn.
    pub actors: Vec<ActorView>,
    /// The same of the page tables.
    pub entries: Vec<EntryView>,
    pub address: Option<AddressView>,
    pub owners: Option<OwnersView>,
    /// Null where memory has counters and a tree to draw instead.
    pub pages: Option<PagesView>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct ActorView {
    pub place: Place,
    pub name: String,
    pub running: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct EntryView {
    pub place: Place,
    pub vm: String,
    pub guest: String,
    /// With its KeyID: "K1 0x100".
    pub physical: String,
    /// It belongs to the VM that runs.
    pub current: bool,
}

/// The table of owners.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export)]
pub struct OwnersView {
    pub title: &'static str,
    /// It lies in memory, within the attacker's reach.
    pub outside: bool,
    /// As many as can be drawn, the VMs' pages first.
    pub entries: Vec<OwnerView>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export)]
pub struct OwnerView {
    pub place: Place,
    pub page: String,
    /// A VM's name, or "host".
    pub owner: String,
    /// The VM's address for it; null for a page of the host's.
    pub address: Option<String>,
    pub validated: bool,
    pub tampered: bool,
    pub on_path: bool,
}

/// The address last translated.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export)]
pub struct AddressView {
    pub guest: String,
    /// The KeyID in binary; empty without TME-MK.
    pub key_bits: String,
    pub physical: String,
}

/// Memory by page, as one viewer sees it.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct PagesView {
    pub pages: Vec<PageView>,
    /// Whose view the pages show: the selected viewer's, or else the probe's.
    pub viewer: String,
    /// The selected line, or else the line in use.
    pub line: String,
    /// What each viewer gets for that line.
    pub viewers: Vec<ViewerView>,
}

/// A page or, where there are too many, a run of pages.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export)]
pub struct PageView {
    pub address: String,
    pub size: String,
    /// The VMs that have it.
    pub owners: Vec<String>,
    /// Null without TME-MK, and for a free page.
    pub key_id: Option<u16>,
    /// At most four neighbours.
    pub lines: Vec<PageLine>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export)]
pub struct PageLine {
    pub place: Place,
    pub label: String,
    /// Null if the viewer's page table does not reach it.
    pub seen: Option<Seen>,
    /// Another address that reaches its cells.
    pub alias: Option<String>,
    pub written: bool,
    pub tampered: bool,
    pub outdated: bool,
    pub on_path: bool,
}

/// A glimpse of what a viewer gets.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct Seen {
    /// Text, "zeros" or hex; empty in `timing`.
    pub value: String,
    pub data: DataKind,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export)]
pub struct ViewerView {
    pub place: Place,
    pub name: String,
    /// The KeyID with which it reaches the line, under TME-MK.
    pub key_id: Option<u16>,
    pub seen: Option<Seen>,
    pub chosen: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct PictureView {
    /// Pixels along an edge.
    pub side: u32,
    pub panels: Vec<PicturePanel>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct PicturePanel {
    pub title: &'static str,
    /// It shows this machine's memory, and not a twin's.
    pub own: bool,
    pub data: DataKind,
    /// Row by row, a digit from 0 to 7 for each byte in memory: its top three bits.
    pub pixels: String,
    /// Row by row, 1 for each 16 B tile that differs from before the latest picture, else 0.
    pub changed: String,
}
