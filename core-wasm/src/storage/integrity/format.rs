//! Where dm-integrity puts data, tags and journal on the drive, and what they hold.

use crate::crypto::{Authenticator, Keys};
use crate::drive::DiskBoot;
use crate::drive::parts::sector;
use crate::integrity::{HASH_BYTES, set_word, word};
use crate::nvme::{SECTOR_BYTES, Sector};
use crate::protocol::{DataKind, Home, Operand, Operation, OperationKind};
use crate::storage::crypt::Crypt;
use std::ops::Range;

pub const TAGS_PER_SECTOR: u64 = 64;
/// A job's tags fit in its journal header, and lie in one tag sector.
pub const LONGEST_JOB: u64 = 32;
/// The sectors of data between two tag areas, as in Linux.
const INTERLEAVE: u64 = 32768;
const STRIDE: u64 = INTERLEAVE + INTERLEAVE / TAGS_PER_SECTOR;
const HEADER_WORDS: usize = 5;

/// Each run of data is followed by its tags. After the last come the journal's entries: each is a
/// header, then the data.
#[derive(Clone)]
pub struct Format {
    pub crypt: Crypt,
    authenticator: Authenticator,
    sectors: u64,
    pub entries: u64,
    entry_sectors: u64,
}

/// What a sector of the drive is for.
pub enum Purpose {
    Data(u64),
    Tags(Range<u64>),
    Journal,
}

/// What a journal entry says of the data that follows it.
pub struct Header {
    pub sequence: u64,
    /// Every entry before this one is in its place, and is never replayed.
    pub oldest_open: u64,
    pub lba: u64,
    pub tags: Vec<u64>,
}

fn interleaved(lba: u64) -> u64 {
    lba / INTERLEAVE * STRIDE + lba % INTERLEAVE
}

impl Format {
    pub fn new(mut crypt: Crypt, keys: &Keys, sectors: u64, entries: u64, longest: u64) -> Self {
        let authenticator = Authenticator::new(keys, "dm-integrity");
        crypt.place = interleaved;
        Self { crypt, authenticator, sectors, entries, entry_sectors: 1 + longest.min(LONGEST_JOB) }
    }

    pub fn reserved_sectors(&self) -> u64 {
        self.journal_entry(0) + self.entries * self.entry_sectors - self.sectors
    }

    pub fn data(&self, lba: u64) -> u64 {
        interleaved(lba)
    }

    fn run_length(&self, run: u64) -> u64 {
        self.sectors.saturating_sub(run * INTERLEAVE).min(INTERLEAVE)
    }

    /// The sector that holds a tag, and the tag's position in it.
    pub fn tag_of(&self, lba: u64) -> (u64, usize) {
        let (run, within) = (lba / INTERLEAVE, lba % INTERLEAVE);
        let sector = run * STRIDE + self.run_length(run) + within / TAGS_PER_SECTOR;
        (sector, (lba % TAGS_PER_SECTOR) as usize)
    }

    /// The first sector of the entry with this sequence number.
    pub fn journal_entry(&self, sequence: u64) -> u64 {
        self.tag_of(self.sectors - 1).0 + 1 + sequence % self.entries * self.entry_sectors
    }

    pub fn purpose(&self, sector: u64) -> Purpose {
        let (run, within) = (sector / STRIDE, sector % STRIDE);
        match within.checked_sub(self.run_length(run)) {
            _ if sector >= self.journal_entry(0) => Purpose::Journal,
            None => Purpose::Data(run * INTERLEAVE + within),
            Some(number) => {
                let first = run * INTERLEAVE + number * TAGS_PER_SECTOR;
                Purpose::Tags(first..(first + TAGS_PER_SECTOR).min(self.sectors))
            }
        }
    }

    /// It covers no counter, so an old sector with its old tag is as good as the new.
    pub fn tag(&self, lba: u64, ciphertext: &[u8]) -> u64 {
        self.authenticator.hash(&[ciphertext, &lba.to_le_bytes()])
    }

    pub fn stored_tag(&self, name: &str, lba: u64, tag: u64) -> Operand {
        let (holder, position) = self.tag_of(lba);
        let home = Home::new(sector(holder), format!("tag sector {holder}"), position * HASH_BYTES);
        Operand::word(name, DataKind::Mac, tag).home(home)
    }

    pub fn explain_tag(&self, lba: u64, ciphertext: &[u8], tag: Operand) -> Vec<Operation> {
        let home = Home::new(sector(self.data(lba)), format!("sector {lba}"), 0);
        let number = Operand::word("sector", DataKind::Control, lba)
            .text(lba)
            .origin("Its number. No counter goes in, so the tag cannot say when it was written.");
        let parts = [Operand::ciphertext(ciphertext).home(home), number];
        self.authenticator.explain(OperationKind::Mac, &parts, tag)
    }

    pub fn encode(&self, header: &Header) -> Sector {
        let mut bytes = [0; SECTOR_BYTES];
        let fields = [header.sequence, header.oldest_open, header.lba, header.tags.len() as u64];
        for (position, &value) in (1..).zip(fields.iter().chain(&header.tags)) {
            set_word(&mut bytes, position, value);
        }
        let mac = self.authenticator.hash(&[&bytes[8..]]);
        set_word(&mut bytes, 0, mac);
        bytes
    }

    /// Nothing for an entry that is unused or forged.
    pub fn decode(&self, bytes: &[u8]) -> Option<Header> {
        let (lba, count) = (word(bytes, 3), word(bytes, 4));
        let fits =
            (1..self.entry_sectors).contains(&count) && lba.saturating_add(count) <= self.sectors;
        (word(bytes, 0) == self.authenticator.hash(&[&bytes[8..]]) && fits).then(|| Header {
            sequence: word(bytes, 1),
            oldest_open: word(bytes, 2),
            lba,
            tags: (0..count as usize).map(|n| word(bytes, HEADER_WORDS + n)).collect(),
        })
    }
}

impl DiskBoot for Format {
    fn sector(&self, sector: u64) -> Sector {
        let mut bytes = [0; SECTOR_BYTES];
        match self.purpose(sector) {
            Purpose::Data(lba) => bytes = self.crypt.sector(lba),
            Purpose::Tags(lbas) => lbas.enumerate().for_each(|(position, lba)| {
                set_word(&mut bytes, position, self.tag(lba, &self.crypt.sector(lba)));
            }),
            Purpose::Journal => {}
        }
        bytes
    }
}
