//! Caches that hold ciphertext: counter mode moves from below them to above them, so every access
//! needs a pad and every store a new counter.

use super::{Access, Hierarchy, Patch};
use crate::kernel::{Draft, Kernel, Time};
use crate::memory::design::{Change, Counter};
use crate::memory::metadata::{LineWork, Sealer};
use crate::memory::parts::AES;
use crate::memory::{Line, LineAddr};
use crate::protocol::{DataKind, EventKind};
use std::rc::Rc;

/// A line's counter before and after an access.
struct Counters {
    sealer: Rc<Sealer>,
    old: Counter,
    new: Counter,
    known: Time,
    /// After an overflow, the lines that it moved on, with their old counters.
    overflowed: Option<Vec<(LineAddr, Counter)>>,
}

impl Hierarchy {
    fn counters(
        &mut self,
        k: &mut Kernel,
        at: Time,
        line: LineAddr,
        advance: bool,
    ) -> Option<Counters> {
        let (metadata, port) = self.controller.metadata_mut()?;
        let ((block, position), format) = (metadata.map.counter_of(line), metadata.map.format);
        let opened = metadata.open(k, port, at, block).ok()?;
        let old = format.get(metadata.bytes(block, opened.slot), position);
        let (mut new, mut overflowed) = (old, None);
        if advance {
            let advanced = metadata.advance(k, block, opened.slot, position);
            metadata.commit_advance(k, port, opened.verified, (block, opened.slot), &advanced);
            new = advanced.after;
            if let Change::Overflowed(moved) = advanced.change {
                let lines = metadata
                    .map
                    .lines_under(block)
                    .enumerate()
                    .filter(|(at, _)| moved.contains(at));
                overflowed = Some(
                    lines
                        .map(|(at, line)| (LineAddr(line), format.get(&advanced.old, at)))
                        .collect(),
                );
            }
        }
        Some(Counters {
            sealer: metadata.sealer.clone(),
            old,
            new,
            known: opened.verified,
            overflowed,
        })
    }

    fn pad(
        &mut self,
        k: &mut Kernel,
        at: Time,
        (sealer, line, counter): (&Sealer, LineAddr, Counter),
        plain: &Line,
        stored: Option<&Line>,
    ) -> Time {
        let pad = self.controller.port.units.aes(k, at);
        k.emit(EventKind::Cipher, || {
            let work = LineWork { sealer, layout: self.controller.layout(), line, counter };
            let (purpose, data, mut operations) = match stored {
                Some(stored) => ("encrypt", DataKind::Ciphertext, work.encryption(plain, stored)),
                None => ("decrypt", DataKind::Plaintext, work.decryption(plain)),
            };
            // The ciphertext is in the cache, and not in memory.
            for xor in operations.iter_mut().skip(1) {
                let cached = if stored.is_some() { &mut xor.output } else { &mut xor.inputs[1] };
                cached.name = "in the cache".into();
                cached.home = None;
            }
            let caption = format!("The caches hold only ciphertext, so the core waits for the pad of counter {counter} to {purpose} line {line}.");
            let draft = Draft::new(AES, data, caption).block(line.place()).label("XOR").busy(pad);
            draft.computes(work.subject(), operations)
        });
        pad.end
    }

    fn rewrite(
        &mut self,
        k: &mut Kernel,
        at: Time,
        line: LineAddr,
        counters: &Counters,
        store: Option<Patch<'_>>,
    ) -> Access {
        let mut access = self.access_stored(k, at, line, None);
        let Ok(plain) = &mut access.bytes else { return access };
        let (is_hit, start) =
            (access.ready == access.looked_up, access.looked_up.max(counters.known));
        counters.sealer.decrypt(line, counters.old, plain);
        if store.is_none_or(|(_, patch)| patch.len() < plain.len()) {
            access.ready = access.ready.max(self.pad(
                k,
                start,
                (&counters.sealer, line, counters.old),
                plain,
                None,
            ));
        }
        if let Some((offset, patch)) = store {
            let mut patched = *plain;
            patched[offset..][..patch.len()].copy_from_slice(patch);
            let mut bytes = patched;
            counters.sealer.encrypt(k, line, counters.new, &mut bytes);
            access.ready = access.ready.max(self.pad(
                k,
                start,
                (&counters.sealer, line, counters.new),
                &patched,
                Some(&bytes),
            ));
            if let Some(slot) = self.caches[0].find(line.0) {
                self.store(k, slot, line, (0, &bytes));
            }
        }
        if is_hit {
            access.looked_up = access.ready;
        }
        access
    }

    /// After an overflow, gives the other lines of the block their new pads, through the caches.
    fn reencrypt(
        &mut self,
        k: &mut Kernel,
        mut at: Time,
        line: LineAddr,
        counters: &Counters,
    ) -> Time {
        let Some(olds) = &counters.overflowed else { return at };
        k.emit(EventKind::Overflow, || {
            let caption = format!("The minor counter of line {line} is full, so all {} lines that share its major need new pads.", olds.len());
            Draft::new(AES, DataKind::Counter, caption).block(line.place()).label("overflow")
        });
        for &(other, old) in olds.iter().filter(|(other, _)| *other != line) {
            let counters =
                Counters { sealer: counters.sealer.clone(), old, overflowed: None, ..*counters };
            at = self.rewrite(k, at, other, &counters, Some((0, &[]))).ready;
        }
        at
    }

    pub(super) fn access_ciphered(
        &mut self,
        k: &mut Kernel,
        at: Time,
        line: LineAddr,
        store: Option<Patch<'_>>,
    ) -> Access {
        // Only counter mode with no checks runs here, so a counter is always to be had.
        let Some(counters) = self.counters(k, at, line, store.is_some()) else {
            return self.access_stored(k, at, line, store);
        };
        let access = self.rewrite(k, at, line, &counters, store);
        Access { ready: self.reencrypt(k, access.ready, line, &counters), ..access }
    }

    /// The form in which the caches would hold a newly written line.
    pub fn cached_form(&mut self, k: &mut Kernel, line: LineAddr, mut bytes: Line) -> Line {
        if let Some(counters) =
            self.controller.encrypts_above.then(|| self.counters(k, k.now, line, true)).flatten()
        {
            counters.sealer.encrypt(k, line, counters.new, &mut bytes);
            self.reencrypt(k, k.now, line, &counters);
        }
        bytes
    }
}
