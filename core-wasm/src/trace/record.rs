//! What a trace asks of the machine, whatever its format.

pub const SECTOR_BYTES: u64 = 512;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Op {
    #[default]
    Read,
    Write,
    /// A read and then a write of the same bytes.
    Modify,
    /// Costs core time and touches no data.
    Instruction,
}

/// One access or request, at the address that the file gives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Record {
    /// Since the first record, in the trace's [`Clock`](super::Clock). It never decreases.
    pub time: u64,
    /// Numbered from 0 in order of appearance. Always 0 in a memory trace.
    pub volume: u32,
    /// In bytes, for block traces too.
    pub address: u64,
    pub bytes: u32,
    pub op: Op,
    /// Its number among the file's records, from 1. The accesses of one record share it.
    pub number: u64,
}

/// One request of a block trace, placed on the simulated drive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BlockRecord {
    /// Since the first request. It never decreases, and is 0 throughout a trace without times.
    pub arrival_ns: u64,
    /// The first 512 B sector. Volumes are already laid out on the one drive.
    pub lba: u64,
    /// At least 1, and `lba + sectors` is within the drive.
    pub sectors: u32,
    pub write: bool,
}
