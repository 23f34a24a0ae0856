use super::DataKind;
use serde::Serialize;
use ts_rs::TS;

/// What a request finds at its bank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
#[ts(export)]
pub enum RowOutcome {
    /// Its row is open.
    Hit,
    /// No row is open.
    Miss,
    /// Another row is open, and must be closed.
    Conflict,
}

/// DRAM's channels, and the row that each bank has open.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct DramView {
    /// Such as "DDR4-3200".
    pub standard: &'static str,
    pub channels: Vec<ChannelView>,
    /// The latest request to a bank.
    pub latest: Option<BankRequest>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct ChannelView {
    pub label: String,
    /// What each bank's open row holds. The banks of all channels are numbered as one run.
    pub banks: Vec<Option<DataKind>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct BankRequest {
    /// The index of its place, in the part `bank`.
    pub bank: u64,
    /// Such as "Channel 0, bank 5".
    pub label: String,
    pub outcome: RowOutcome,
    pub opened: RowView,
    pub closed: Option<RowView>,
    /// What it takes with nothing else under way, such as "44.7 ns".
    pub time: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct RowView {
    /// Such as "Counters".
    pub label: &'static str,
    pub data: DataKind,
}
