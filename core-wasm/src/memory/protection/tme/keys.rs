//! The key table: from the KeyID in an address to a cipher, or to none.

use crate::crypto::Xts;
use crate::memory::{Block, BootImage, LINE_BYTES, Line, LineAddr, Region, ZERO_LINE};
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyMode {
    Software,
    Hardware,
    Unencrypted,
    Platform,
}

impl KeyMode {
    /// As the script writes them.
    pub const NAMED: [(&str, Self); 4] = [
        ("software", Self::Software),
        ("hardware", Self::Hardware),
        ("none", Self::Unencrypted),
        ("platform", Self::Platform),
    ];

    pub fn label(self) -> &'static str {
        match self {
            Self::Software => "software key",
            Self::Hardware => "hardware key",
            Self::Unencrypted => "no encryption",
            Self::Platform => "platform key",
        }
    }
}

/// Why a line crosses the bus as plaintext.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exemption {
    Excluded,
    Bypassed,
    Unencrypted,
}

#[derive(Clone)]
pub struct KeyTable {
    pub(super) platform: Xts,
    /// Every KeyID that is not here behaves as the platform key.
    pub(super) programmed: BTreeMap<u16, (KeyMode, Option<Xts>)>,
    pub bypass: bool,
    pub excluded: Range<u64>,
}

/// The physical address, without the KeyID.
pub fn tweak(line: LineAddr) -> u64 {
    line.index() * LINE_BYTES
}

impl KeyTable {
    pub fn mode(&self, key_id: u16) -> KeyMode {
        self.programmed.get(&key_id).map_or(KeyMode::Platform, |entry| entry.0)
    }

    pub fn programmed(&self) -> impl Iterator<Item = u16> {
        self.programmed.keys().copied()
    }

    pub fn key(&self, key_id: u16) -> Result<&Xts, Exemption> {
        match self.programmed.get(&key_id) {
            Some((_, key)) => key.as_ref().ok_or(Exemption::Unencrypted),
            None if self.bypass => Err(Exemption::Bypassed),
            None => Ok(&self.platform),
        }
    }

    #[inline]
    pub fn key_for(&self, line: LineAddr) -> Result<&Xts, Exemption> {
        if line.key_id() == 0 && self.excluded.contains(&line.index()) {
            return Err(Exemption::Excluded);
        }
        self.key(line.key_id())
    }

    pub fn encrypted(&self, line: LineAddr, mut bytes: Line) -> Line {
        if let Ok(key) = self.key_for(line) {
            key.encrypt(tweak(line), &mut bytes);
        }
        bytes
    }

    pub fn decrypted(&self, line: LineAddr, mut bytes: Line) -> Line {
        if let Ok(key) = self.key_for(line) {
            key.decrypt(tweak(line), &mut bytes);
        }
        bytes
    }
}

/// Memory full of zeros, written under one KeyID with the keys of that time.
pub(super) struct Zeros {
    pub table: Rc<KeyTable>,
    pub key_id: u16,
}

impl BootImage for Zeros {
    fn line(&self, block: Block) -> Line {
        if block.region != Region::DATA {
            return ZERO_LINE;
        }
        self.table.encrypted(LineAddr(block.index).with_key(self.key_id), ZERO_LINE)
    }
}
