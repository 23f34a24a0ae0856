use serde::Serialize;
use ts_rs::TS;

/// The block requests of a run, for its charts.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct RequestHistory {
    /// At most a few hundred runs of consecutive requests.
    pub groups: Vec<RequestGroup>,
    /// The bins that are not empty, fastest first.
    pub bins: Vec<ResponseBin>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export)]
pub struct RequestGroup {
    pub count: u64,
    pub mean_ns: f64,
    /// The largest share of the drive's buffer that was in use.
    pub occupancy: f64,
    pub slowest: SlowRequest,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export)]
pub struct SlowRequest {
    pub arrival_ns: f64,
    pub response_ns: f64,
    pub lba: u64,
    pub write: bool,
    /// The step that shows its completion.
    pub step: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export)]
pub struct ResponseBin {
    pub from_ns: f64,
    pub to_ns: f64,
    pub reads: u64,
    pub writes: u64,
}
