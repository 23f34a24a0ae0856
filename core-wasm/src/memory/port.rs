use super::{Device, LineAddr, Poison};
use crate::crypto::CryptoUnits;
use crate::kernel::Time;

/// What a protection or a drain works with: raw memory, the cipher engines and the poison.
#[derive(Clone)]
pub struct Port {
    pub device: Device,
    pub units: CryptoUnits,
    pub poison: Poison,
    /// The line that the latest read from memory had to correct, if it did.
    pub corrected: Option<LineAddr>,
    /// When the last of the metadata that the latest read waited for came from memory.
    pub metadata_arrived: Time,
}

impl Port {
    #[inline]
    pub fn take_corrected(&mut self, line: LineAddr) -> bool {
        self.corrected.take() == Some(line)
    }
}
