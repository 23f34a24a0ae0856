//! Where counter mode keeps its metadata.

use crate::memory::{Region, RegionInfo};
use crate::protocol::DataKind;

impl Region {
    pub const COUNTER: Self = Self(&RegionInfo {
        slot: 1,
        part: "counter",
        metric: "counter",
        is_standard: true,
        label: "Counters",
        data: DataKind::Counter,
        noun: "counter block",
        letter: "C",
        lane: "counter",
    });
    pub const MAC: Self = Self(&RegionInfo {
        slot: 2,
        part: "mac",
        metric: "mac",
        is_standard: true,
        label: "MACs",
        data: DataKind::Mac,
        noun: "MAC block",
        letter: "M",
        lane: "MAC",
    });
    pub const NODE: Self = Self(&RegionInfo {
        slot: 3,
        part: "node",
        metric: "tree",
        is_standard: true,
        label: "Tree",
        data: DataKind::Tree,
        noun: "tree node",
        letter: "T",
        lane: "tree",
    });
    pub const ROOT: Self = Self(&RegionInfo {
        slot: 7,
        part: "stored-root",
        metric: "root",
        is_standard: false,
        label: "Root",
        data: DataKind::Tree,
        noun: "stored root",
        letter: "RT",
        lane: "tree",
    });
    pub const PARITY: Self = Self(&RegionInfo {
        slot: 8,
        part: "parity",
        metric: "parity",
        is_standard: false,
        label: "Parity",
        data: DataKind::Mac,
        noun: "parity block",
        letter: "P",
        lane: "parity",
    });
    pub const SHADOW: Self = Self(&RegionInfo {
        slot: 9,
        part: "shadow",
        metric: "shadow",
        is_standard: false,
        label: "Shadow",
        data: DataKind::Control,
        noun: "shadow block",
        letter: "SH",
        lane: "shadow",
    });

    pub const METADATA: [Self; 7] = [
        Self::COUNTER,
        Self::MAC,
        Self::NODE,
        Self::ROOT,
        Self::PARITY,
        Self::SHADOW,
        Self::REVERSE_MAP,
    ];
}
