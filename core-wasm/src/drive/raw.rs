//! Sectors as the host would get them, at no simulated cost: for the attacker and the screen.
//!
//! These go through the drive's own encryption, as an attacker on the link or in a rogue host
//! does while the drive is unlocked. A thief who has only the drive uses `firmware` instead.

use super::sectors::{Kept, Sector, ZERO_SECTOR};
use super::{Drive, Encryption};
use crate::crypto::Xts;
use crate::kernel::{Kernel, Moment};
use memchr::memmem;
use std::collections::{BTreeMap, BTreeSet};

/// Every sector that differs from the boot image, at one time.
#[derive(Clone, PartialEq)]
pub struct DiskImage(BTreeMap<u64, Sector>);

impl Drive {
    pub(super) fn buffer_cipher(&self) -> Option<&Xts> {
        self.cipher.as_ref().filter(|_| self.encryption == Encryption::EncryptedBuffer)
    }

    /// What the owner makes of bytes that lie in the buffer, or on the medium.
    pub fn decrypted(&self, lba: u64, bytes: &Sector, in_buffer: bool) -> Sector {
        Kept::new(lba, bytes).decrypted(if in_buffer {
            self.buffer_cipher()
        } else {
            self.cipher.as_ref()
        })
    }

    /// A physical sector's bytes at a step, and whether they were written since boot.
    pub fn on_media(&self, moment: Moment, physical: u64, lba: u64) -> (Sector, bool) {
        let Some(kept) = self.media.cells.at(moment, physical) else {
            let mut kept = Kept::new(lba, &self.untouched(lba));
            kept.encrypt(self.cipher.as_ref());
            return (*kept.bytes, false);
        };
        (*kept.bytes, true)
    }

    fn untouched(&self, lba: u64) -> Sector {
        let boot = self.boot.as_ref().filter(|_| lba < self.sectors);
        boot.map_or(ZERO_SECTOR, |boot| boot.sector(lba))
    }

    pub fn peek(&self, lba: u64) -> Sector {
        let bytes = match self.buffer.get(lba) {
            Some(buffered) => buffered.map(|kept| kept.decrypted(self.buffer_cipher())),
            None => self.media.get(lba).map(|kept| kept.decrypted(self.cipher.as_ref())),
        };
        bytes.unwrap_or_else(|| self.untouched(lba))
    }

    /// `peek` at a step of the latest unit.
    pub fn peek_at(&self, moment: Moment, lba: u64) -> Sector {
        self.journal.before(moment, lba).copied().unwrap_or_else(|| self.peek(lba))
    }

    /// Call before changing what the host would read from a sector.
    pub(super) fn note(&mut self, k: &Kernel, lba: u64) {
        if k.recorder.is_journalling() {
            let old = self.peek(lba);
            self.journal.note(k, lba, || old);
        }
    }

    /// Changes a sector where it lies.
    pub fn poke(&mut self, k: &Kernel, lba: u64, bytes: &Sector) {
        self.note(k, lba);
        let sealed = |cipher| {
            let mut kept = Kept::new(lba, bytes);
            kept.encrypt(cipher);
            kept
        };
        let (for_buffer, for_media) = (sealed(self.buffer_cipher()), sealed(self.cipher.as_ref()));
        self.buffer.patch(k, &for_buffer);
        if self.buffer.overwrites(self.paging.single(lba)).mask == 0 {
            self.media.cells.set(k, self.media.locate(lba), Some(for_media));
        }
    }

    /// The sectors that have been written since boot, in order.
    pub fn written(&self) -> BTreeSet<u64> {
        let buffered = self.buffer.held().into_iter().map(|held| held.lba);
        self.media.written().map(|(_, kept)| kept.lba).chain(buffered).collect()
    }

    pub fn image(&self) -> DiskImage {
        let sectors = self.written().into_iter().map(|lba| (lba, self.peek(lba)));
        DiskImage(sectors.filter(|(lba, bytes)| *bytes != self.untouched(*lba)).collect())
    }

    fn in_image(&self, image: &DiskImage, lba: u64) -> Sector {
        image.0.get(&lba).copied().unwrap_or_else(|| self.untouched(lba))
    }

    /// The sectors that `restore` would change, in order.
    pub fn differences(&self, image: &DiskImage) -> Vec<u64> {
        let mut candidates = self.written();
        candidates.extend(image.0.keys());
        candidates.into_iter().filter(|&lba| self.peek(lba) != self.in_image(image, lba)).collect()
    }

    pub fn restore(&mut self, k: &Kernel, image: &DiskImage) {
        for lba in self.differences(image) {
            self.poke(k, lba, &self.in_image(image, lba));
        }
    }

    /// The sector in which a text begins, if the unlocked drive would hand it to whoever asks, or
    /// an old copy of it lies unencrypted on the medium.
    pub fn find(&self, text: &[u8]) -> Option<u64> {
        let current = self.written().into_iter().map(|lba| (lba, self.peek(lba)));
        let raw = || self.media.written().map(|(_, kept)| (kept.lba, *kept.bytes));
        find_in(current, text).or_else(|| find_in(raw(), text)).map(|found| found.1)
    }
}

/// The position and LBA of the sector in which a text begins. It may run on into the next LBA.
pub(super) fn find_in(
    sectors: impl Iterator<Item = (u64, Sector)>,
    text: &[u8],
) -> Option<(usize, u64)> {
    let finder = memmem::Finder::new(text);
    let mut previous: Option<(u64, Sector)> = None;
    for (position, (lba, bytes)) in sectors.enumerate() {
        if finder.find(&bytes).is_some() {
            return Some((position, lba));
        }
        if let Some((before, earlier)) = previous.filter(|previous| previous.0 + 1 == lba)
            && finder.find([earlier, bytes].as_flattened()).is_some()
        {
            return Some((position - 1, before));
        }
        previous = Some((lba, bytes));
    }
    None
}
