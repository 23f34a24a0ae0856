//! The lines' MACs: in blocks of their own, or in the ECC bits, with parity to correct by.

use super::{CounterMode, Known, Stored, captions};
use crate::crypto::HashUse;
use crate::integrity::{set_word, word};
use crate::kernel::{Failure, Kernel, Time};
use crate::memory::metadata::parity;
use crate::memory::parts::{CONTROLLER, HASH};
use crate::memory::{Line, LineAddr, Port, WORDS_PER_LINE};
use crate::protocol::{DataKind, EventKind, Violation};

impl CounterMode {
    /// Gives the time at which the line may be decrypted.
    #[inline(always)]
    pub(super) fn check_mac(
        &mut self,
        k: &mut Kernel,
        port: &mut Port,
        at: Time,
        line: LineAddr,
        known: Known,
        stored: &mut Stored,
    ) -> Result<Time, Failure> {
        let mut ready = stored.arrived.max(stored.pad_made);
        let Some((design, (block, position))) =
            self.metadata.map.design.mac.zip(self.metadata.map.mac_of(line))
        else {
            return Ok(ready);
        };
        let opened =
            if design.in_ecc { None } else { Some(self.metadata.open(k, port, at, block)?) };
        let expected = match opened {
            Some(opened) => {
                self.metadata.map.mac_in(self.metadata.bytes(block, opened.slot), position)
            }
            None => port.device.sideband(line.block()) & design.mask(),
        };
        let computed = self.metadata.sealer.mac(line, known.counter, &stored.bytes);
        let hash = port.units.hash(k, stored.arrived.max(known.since), HashUse::DataMac);
        ready = ready.max(hash.end).max(opened.map_or(at, |opened| opened.verified));
        if computed != expected && design.corrects {
            k.emit(EventKind::Update, || {
                captions::suspected(
                    &self.work(port, line, known.counter),
                    &stored.bytes,
                    computed,
                    expected,
                )
                .busy(hash)
            });
            match self.correct(k, port, Known { since: ready, ..known }, line, &mut stored.bytes) {
                Ok(corrected) => return Ok(corrected),
                Err(tried) => ready = tried,
            }
        }
        let checked = k.check(Violation::Mac, computed == expected, || {
            let from =
                opened.map_or(CONTROLLER, |opened| self.metadata.cache(block).place(opened.slot));
            let work = self.work(port, line, known.counter);
            captions::mac_checked(&work, &stored.bytes, computed, expected)
                .from(from)
                .busy(hash)
                .time(ready)
        });
        if let (Err(_), Some(opened)) = (checked, opened) {
            self.metadata.distrust(k, block, opened.slot);
        }
        checked.map(|()| ready).map_err(Failure::at(ready))
    }

    /// Synergy: supposes each of the nine chips faulty in turn, and takes the version whose MAC
    /// passes. Either way it gives the time at which it is done.
    #[cold]
    fn correct(
        &mut self,
        k: &mut Kernel,
        port: &mut Port,
        known: Known,
        line: LineAddr,
        bytes: &mut Line,
    ) -> Result<Time, Time> {
        let ((block, position), mac) =
            (self.metadata.map.parity_of(line), port.device.sideband(line.block()));
        let (words, mut at) = port.device.read(k, known.since, block, DataKind::Mac, CONTROLLER);
        let (error, mut tried) = (word(&words, position) ^ parity(bytes, mac), Vec::new());
        for chip in 0..=WORDS_PER_LINE as usize {
            let (mut rebuilt, is_data) = (*bytes, chip < WORDS_PER_LINE as usize);
            if is_data {
                set_word(&mut rebuilt, chip, word(bytes, chip) ^ error);
            }
            let (computed, expected) = (
                self.metadata.sealer.mac(line, known.counter, &rebuilt),
                if is_data { mac } else { mac ^ error },
            );
            at = port.units.hash(k, at, HashUse::DataMac).end;
            tried.push(computed);
            if computed == expected {
                k.emit(EventKind::Check, || {
                    captions::corrected(
                        &self.work(port, line, known.counter),
                        [bytes, &rebuilt],
                        &tried,
                    )
                    .time(at)
                });
                (*bytes, port.corrected) = (rebuilt, Some(line));
                port.device.write(k, at, line.block(), bytes, DataKind::Ciphertext, HASH);
                port.device.attach_sideband(k, computed);
                return Ok(at);
            }
        }
        Err(at)
    }

    /// The line waits for its MAC, as the two are one write.
    #[inline(never)]
    pub(super) fn store_with_sideband(
        &mut self,
        k: &mut Kernel,
        port: &mut Port,
        at: Time,
        line: LineAddr,
        known: Known,
        bytes: &Line,
    ) -> Time {
        let (mac, hash) = (
            self.metadata.sealer.mac(line, known.counter, bytes),
            port.units.hash(k, at, HashUse::DataMac),
        );
        k.emit(EventKind::Hash, || {
            captions::mac_made(&self.work(port, line, known.counter), bytes, mac, CONTROLLER)
                .busy(hash)
        });
        let queued =
            port.device.write(k, hash.end, line.block(), bytes, DataKind::Ciphertext, HASH);
        port.device.attach_sideband(k, mac);
        match self.metadata.map.design.mac.is_some_and(|mac| mac.corrects) {
            true => port.device.write_word(
                k,
                queued,
                self.metadata.map.parity_of(line),
                parity(bytes, mac),
                HASH,
            ),
            false => queued,
        }
    }

    /// Puts a line's new MAC into its block, if it has one.
    #[inline(always)]
    pub(super) fn renew_mac(
        &mut self,
        k: &mut Kernel,
        port: &mut Port,
        at: Time,
        line: LineAddr,
        known: Known,
        bytes: &Line,
    ) -> Result<Time, Failure> {
        let Some((block, position)) = self.metadata.map.mac_of(line) else { return Ok(at) };
        let opened = self.metadata.open(k, port, known.since, block)?;
        let (mac, room) = (
            self.metadata.sealer.mac(line, known.counter, bytes),
            self.metadata.map.mac_bytes(position),
        );
        let hash = port.units.hash(k, at, HashUse::DataMac);
        self.metadata.overwrite(
            k,
            block,
            opened.slot,
            room.start,
            &mac.to_le_bytes()[..room.len()],
        );
        k.emit(EventKind::Hash, || {
            let slot = self.metadata.cache(block).place(opened.slot);
            captions::mac_made(&self.work(port, line, known.counter), bytes, mac, slot).busy(hash)
        });
        Ok(self.metadata.commit(k, port, hash.end.max(opened.verified), block, opened.slot))
    }
}
