//! Accesses to caches that hold ciphertext.

use super::{Access, Hierarchy, Patch};
use crate::kernel::{Kernel, Time};
use crate::memory::protection::Pads;
use crate::memory::{Controller, Line, LineAddr};

impl Hierarchy {
    fn pads(&mut self, k: &mut Kernel, at: Time, line: LineAddr, is_store: bool) -> Option<Pads> {
        let Controller { protection, port, .. } = &mut self.controller;
        protection.pads(k, port, at, line, is_store)
    }

    fn rewrite(
        &mut self,
        k: &mut Kernel,
        at: Time,
        pads: &Pads,
        store: Option<Patch<'_>>,
    ) -> Access {
        let mut access = self.access_stored(k, at, pads.line, None);
        let Ok(plain) = &mut access.bytes else { return access };
        let (is_hit, port) = (!access.missed, &mut self.controller.port);
        pads.decrypt(plain);
        if store.is_none_or(|(_, patch)| patch.len() < plain.len()) {
            access.ready = access.ready.max(pads.wait(k, port, access.looked_up, plain, None));
        }
        if let Some((offset, patch)) = store {
            let mut patched = *plain;
            patched[offset..][..patch.len()].copy_from_slice(patch);
            let bytes = pads.encrypted(k, patched);
            access.ready =
                access.ready.max(pads.wait(k, port, access.looked_up, &patched, Some(&bytes)));
            if let Some(slot) = self.caches[0].find(pads.line.0) {
                self.store(k, slot, pads.line, (0, &bytes));
            }
        }
        if is_hit {
            access.looked_up = access.ready;
        }
        access
    }

    /// After an overflow, gives the other lines of the block their new pads, through the caches.
    fn reencrypt(&mut self, k: &mut Kernel, at: Time, pads: &Pads) -> Time {
        pads.of_overflow(k).fold(at, |at, other| self.rewrite(k, at, &other, Some((0, &[]))).ready)
    }

    pub(super) fn access_ciphered(
        &mut self,
        k: &mut Kernel,
        at: Time,
        line: LineAddr,
        store: Option<Patch<'_>>,
    ) -> Access {
        let Some(pads) = self.pads(k, at, line, store.is_some()) else {
            return self.access_stored(k, at, line, store);
        };
        let access = self.rewrite(k, at, &pads, store);
        Access { ready: self.reencrypt(k, access.ready, &pads), ..access }
    }

    /// The form in which the caches would hold a newly written line.
    pub fn cached_form(&mut self, k: &mut Kernel, line: LineAddr, bytes: Line) -> Line {
        let Some(pads) = self.pads(k, k.now, line, true) else { return bytes };
        let bytes = pads.encrypted(k, bytes);
        self.reencrypt(k, k.now, &pads);
        bytes
    }
}
