//! What firmware can do inside the controller, whether it is the maker's or a thief's.
//!
//! It reaches the buffer only through the access-control memory's gates, where there are any.

use super::raw::find_in;
use super::sectors::{Kept, Sector, ZERO_SECTOR};
use super::{Drive, DriveKey, Gate};
use crate::crypto::Xts;
use crate::kernel::Kernel;

/// What reading out the whole buffer gives.
pub struct Dump {
    /// In order of LBA.
    pub sectors: Vec<(u64, Sector)>,
    /// What lies where the key waits with its data, if that is not blank.
    pub key: Option<DriveKey>,
}

impl Dump {
    pub fn find(&self, text: &[u8]) -> Option<u64> {
        find_in(self.sectors.iter().copied(), text).map(|found| found.1)
    }
}

impl Drive {
    /// The buffer's cells as they are, which only the gates' inputs ever see.
    pub fn buffer_cells(&self) -> Dump {
        let held = self.buffer.held().into_iter();
        let mut sectors: Vec<_> =
            held.map(|held| (held.lba, held.bytes.map_or(ZERO_SECTOR, |bytes| *bytes))).collect();
        sectors.sort_by_cached_key(|sector| sector.0);
        let key = self.host_key.filter(|_| self.encryption.is_lazy() && !sectors.is_empty());
        Dump { sectors, key }
    }

    /// Reads some of the buffer's cells, a word in each clock cycle.
    pub fn read_cells(&mut self, k: &Kernel, cells: &mut [u8]) {
        if let Some(gate) = self.gate.edit(k) {
            gate.pass(cells);
        }
    }

    pub fn dump_buffer(&mut self, k: &Kernel) -> Dump {
        let Dump { mut sectors, mut key } = self.buffer_cells();
        sectors.iter_mut().for_each(|(_, bytes)| self.read_cells(k, bytes));
        key.iter_mut().for_each(|key| self.read_cells(k, key));
        Dump { sectors, key: key.filter(|key| *key != [Gate::RESET; 32]) }
    }

    /// Searches every written page, stale ones too, decrypting with `key` if there is one. Gives
    /// the physical sector and its LBA.
    pub fn search_media(&self, text: &[u8], key: Option<&DriveKey>) -> Option<(u64, u64)> {
        let cipher = key.and_then(|key| Xts::with_key(self.fidelity, key));
        let mut written: Vec<(u64, &Kept)> = self.media.written().collect();
        // Stale copies first and in place, then the current ones in order, so that a text is
        // found even where it runs on into another page.
        written.sort_by_cached_key(|(physical, kept)| {
            if self.media.locate(kept.lba) == *physical { kept.lba + 1 } else { 0 }
        });
        let sectors = written.iter().map(|(_, kept)| (kept.lba, kept.decrypted(cipher.as_ref())));
        find_in(sectors, text).map(|(position, lba)| (written[position].0, lba))
    }

    /// The key in the volatile register, while the drive is unlocked.
    pub fn key_register(&self) -> Option<DriveKey> {
        self.host_key.filter(|_| *self.unlocked)
    }

    /// The data cable is pulled while the power stays on. Says whether the drive locked itself.
    pub fn disconnect(&mut self, k: &Kernel) -> bool {
        let locks = self.locks_on_disconnect && self.cipher.is_some();
        if locks {
            self.lock(k);
        }
        locks
    }

    /// The owner's host replaces the access code, and uses the new one from now on.
    pub fn change_code(&mut self, k: &mut Kernel, code: u128) {
        self.unlock(k);
        if let Some(gate) = self.gate.edit(k)
            && gate.write_code(code)
        {
            gate.offer(code);
            self.host_code = code;
        }
    }
}
