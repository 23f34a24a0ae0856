//! The key table: from the KeyID in an address to a cipher, or to none.

use super::Sideband;
use crate::crypto::{TweakMode, Xts};
use crate::integrity::set_word;
use crate::memory::{
    Block, BootImage, LINE_BYTES, Line, LineAddr, Region, WORDS_PER_LINE, ZERO_LINE,
};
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
    pub mode: TweakMode,
    pub sideband: Option<Sideband>,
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

    /// What a read would give of a line with these ECC bits, or nothing if it would raise an alarm.
    pub fn opened(&self, line: LineAddr, stored: Line, word: u64) -> Option<Line> {
        let Some(sideband) = &self.sideband else { return Some(self.decrypted(line, stored)) };
        match (sideband.decode(word), sideband.decode(sideband.on(self, line, &stored).word())) {
            ((Some(true), _), (Some(false), _)) => Some(ZERO_LINE),
            (found, wanted) => (found == wanted).then(|| self.decrypted(line, stored)),
        }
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
        let keyed = |index| LineAddr(index).with_key(self.key_id);
        if block.region == Region::DATA {
            return self.table.encrypted(keyed(block.index), ZERO_LINE);
        }
        let mut words = ZERO_LINE;
        if let Some(sideband) = self.table.sideband.as_ref().filter(|_| block.region == Region::MAC)
        {
            for position in 0..WORDS_PER_LINE {
                let line = keyed(block.index * WORDS_PER_LINE + position);
                let stored = self.table.encrypted(line, ZERO_LINE);
                set_word(
                    &mut words,
                    position as usize,
                    sideband.on(&self.table, line, &stored).word(),
                );
            }
        }
        words
    }
}
