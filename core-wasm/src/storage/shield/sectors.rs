//! The logic block buffer: where packets become sectors, and sectors change key.

use super::explain::subject;
use super::table::Mapped;
use super::{BLOCK_BUFFER, Hybrid, Seal, Shield, captions};
use crate::drive::ZERO_SECTOR;
use crate::kernel::{Kernel, Span, Time};
use crate::memory::{LINE_BYTES, Port};
use crate::nvme::{Bus, Deferred, Outbound, Packet, SECTOR_BYTES, Sector, Step};
use crate::protocol::{EventKind, Place, Violation};
use std::ops::Range;

/// A sector on its way through the chip, as the drive's ciphertext.
#[derive(Clone)]
pub struct Buffered {
    pub row: usize,
    pub sector: usize,
    pub lba: u64,
    pub bytes: Box<Sector>,
    /// The bytes that have come from the drive, or gone to it.
    pub moved: usize,
    /// When its last packet arrived, or its ciphertext was made.
    ready: Time,
    /// When its MAC is made.
    busy_until: Time,
}

impl Buffered {
    pub fn is_whole(&self) -> bool {
        self.moved == SECTOR_BYTES
    }
}

/// The pads for one sector, from the engine that memory uses too.
pub fn book_pads(k: &mut Kernel, port: &mut Port, at: Time) -> Span {
    let first = port.units.aes(k, at);
    let rest = (1..SECTOR_BYTES as u64 / LINE_BYTES).map(|_| port.units.aes(k, at).end);
    Span { end: rest.fold(first.end, Time::max), ..first }
}

fn length(run: &Range<u64>) -> usize {
    (run.end - run.start) as usize
}

impl Shield {
    /// The entry that takes a packet, and whether it is new. Packets come in order, once each.
    fn entry_for(&mut self, k: &Kernel, at: Mapped, bytes: usize) -> Option<(usize, bool)> {
        let row = self.table.edit(k, at.row).filter(|row| row.held.is_none())?;
        let state = &mut row.sectors[at.sector];
        let moved = state.entry.and_then(|entry| self.buffer[entry].as_ref()).map(|b| b.moved);
        if at.offset != moved.unwrap_or(0) || at.offset + bytes > SECTOR_BYTES {
            return None;
        }
        if state.entry.is_some() || state.is_done {
            return state.entry.map(|entry| (entry, false));
        }
        let entry = self.buffer.iter().position(Option::is_none)?;
        let (Mapped { row, sector, lba, .. }, bytes) = (at, Box::new(ZERO_SECTOR));
        let (ready, busy_until) = (state.known, Time::ZERO);
        state.entry = Some(entry);
        self.buffer.edit(k)[entry] =
            Some(Buffered { row, sector, lba, bytes, moved: 0, ready, busy_until });
        Some((entry, true))
    }

    /// Takes one packet of a read.
    pub(super) fn gather(
        &mut self,
        bus: &mut Bus<'_>,
        at: Mapped,
        packet: Packet<'_>,
    ) -> Result<Time, Time> {
        let (entry, _) = self.entry_for(bus.k, at, packet.bytes.len()).ok_or(bus.k.now)?;
        let buffered = self.buffer.edit(bus.k)[entry].as_mut().ok_or(bus.k.now)?;
        buffered.bytes[at.offset..][..packet.bytes.len()].copy_from_slice(packet.bytes);
        buffered.moved += packet.bytes.len();
        buffered.ready = buffered.ready.max(packet.crossing.arrival);
        if buffered.is_whole() {
            bus.schedule(buffered.ready, Step::Gate(Deferred::Process(entry)));
        }
        bus.k.emit(EventKind::Transfer, || {
            captions::gathered(&bus.fabric.map, entry, buffered, packet)
        });
        Ok(packet.crossing.arrival)
    }

    /// A read's sector is whole and its metadata is known: checks it and passes it to memory.
    pub(super) fn admit(&mut self, bus: &mut Bus<'_>, entry: usize) {
        let Some(buffered) = self.buffer[entry].clone() else { return };
        let Some(row) = &self.table.rows[buffered.row] else { return };
        let seal = row.sectors[buffered.sector].seal;
        let runs: Vec<_> = row.addresses(buffered.sector, bus.fabric.map.page).collect();
        let result = match row.failed {
            true => Err(bus.k.now),
            false => self.check(bus, entry, &buffered, seal),
        };
        let result =
            result.and_then(|checked| self.land(bus, checked, entry, &buffered, seal, &runs));
        if let Some(row) = self.table.edit(bus.k, buffered.row) {
            row.failed |= result.is_err();
            row.sectors[buffered.sector].is_done = result.is_ok();
        }
        let (Ok(done) | Err(done)) = result;
        bus.schedule(done, Step::Gate(Deferred::Free(entry)));
    }

    fn check(
        &mut self,
        bus: &mut Bus<'_>,
        entry: usize,
        buffered: &Buffered,
        seal: Seal,
    ) -> Result<Time, Time> {
        let (computed, expected) = self.metadata.sealer.macs(buffered.lba, seal, &buffered.bytes);
        let hash = self.metadata.book_hash(bus.k, bus.k.now);
        let checked = bus.k.check(Violation::Mac, computed == expected, || {
            let draft = captions::checked(buffered.lba, seal, computed, expected);
            let operations =
                self.metadata.sealer.explain_mac_check(buffered.lba, seal, &buffered.bytes);
            draft
                .from(Place::at(BLOCK_BUFFER, entry as u64))
                .busy(hash)
                .computes(subject(buffered.lba), operations)
        });
        checked.map(|()| hash.end).or(Err(hash.end))
    }

    fn land(
        &mut self,
        bus: &mut Bus<'_>,
        checked: Time,
        entry: usize,
        buffered: &Buffered,
        seal: Seal,
        runs: &[Range<u64>],
    ) -> Result<Time, Time> {
        let (lba, mut bytes) = (buffered.lba, *buffered.bytes);
        let to = bus.fabric.map.buffer_place(runs[0].start);
        let adopted = bus.in_memory(|k, memory| {
            Hybrid::adopt(k, memory, checked, runs[0].start, (lba, seal), &bytes)
        });
        if let Some(done) = adopted.transpose()? {
            let beneath = bus.beneath();
            bus.k.emit(EventKind::Transfer, || {
                captions::adopted(lba, entry, to, beneath).time(done)
            });
            return Ok(done);
        }
        let pads = book_pads(bus.k, &mut bus.memory.controller.port, bus.k.now);
        self.metadata.sealer.decrypt(lba, seal.counter, &mut bytes);
        self.metadata.work.edit(bus.k).decrypted += 1;
        bus.k.emit(EventKind::Cipher, || {
            captions::decrypted(&self.metadata.sealer, lba, seal, &bytes).busy(pads)
        });
        let (mut rest, mut done) = (&bytes[..], checked.max(pads.end));
        for run in runs {
            let part;
            (part, rest) = rest.split_at(length(run));
            done = bus.dma_write(done, run.start, part)?;
        }
        let (beneath, encrypts) = (bus.beneath(), bus.memory.controller.design.encrypts());
        bus.k.emit(EventKind::Transfer, || captions::landed(lba, to, encrypts, beneath).time(done));
        Ok(done)
    }

    /// Answers one packet of a write. The first of a sector has all of it encrypted.
    pub(super) fn serve(
        &mut self,
        bus: &mut Bus<'_>,
        asked: Time,
        at: Mapped,
        into: &mut [u8],
    ) -> Result<Outbound, Time> {
        let (entry, is_new) = self.entry_for(bus.k, at, into.len()).ok_or(asked)?;
        if is_new {
            self.seal(bus, asked, at, entry)?;
        }
        let buffered = self.buffer.edit(bus.k)[entry].as_mut().ok_or(asked)?;
        into.copy_from_slice(&buffered.bytes[at.offset..][..into.len()]);
        buffered.moved += into.len();
        let ready = buffered.ready.max(asked);
        if buffered.is_whole() {
            bus.schedule(ready.max(buffered.busy_until), Step::Gate(Deferred::Free(entry)));
        }
        Ok(Outbound { ready, from: Place::at(BLOCK_BUFFER, entry as u64) })
    }

    fn seal(
        &mut self,
        bus: &mut Bus<'_>,
        asked: Time,
        at: Mapped,
        entry: usize,
    ) -> Result<(), Time> {
        let row = self.table.rows[at.row].as_ref().filter(|row| !row.failed).ok_or(asked)?;
        let (state, mut bytes) = (row.sectors[at.sector], ZERO_SECTOR);
        let (mut filled, mut loaded, mut from) = (0, asked, None);
        for run in row.addresses(at.sector, bus.fabric.map.page) {
            loaded =
                loaded.max(bus.dma_read(asked, run.start, &mut bytes[filled..][..length(&run)])?);
            filled += length(&run);
            from.get_or_insert(bus.fabric.map.buffer_place(run.start));
        }
        let beneath = bus.beneath();
        bus.k.emit(EventKind::Transfer, || {
            captions::taken(at.lba, &bytes, from, beneath).time(loaded)
        });

        let counter = state.seal.counter.next(self.epoch);
        let seal = self.metadata.sealer.encrypt(bus.k, at.lba, counter, &mut bytes);
        let pads = book_pads(bus.k, &mut bus.memory.controller.port, asked.max(state.known));
        let ready = loaded.max(pads.end);
        if let Some(row) = self.table.edit(bus.k, at.row) {
            (row.sectors[at.sector].seal, row.sectors[at.sector].is_done) = (seal, true);
        }
        let hash = self.metadata.book_hash(bus.k, ready);
        if let Some(buffered) = &mut self.buffer.edit(bus.k)[entry] {
            (*buffered.bytes, buffered.ready, buffered.busy_until) = (bytes, ready, hash.end);
        }
        bus.k.emit(EventKind::Cipher, || {
            let operations = self.metadata.sealer.explain_cipher(at.lba, counter, &bytes, true);
            captions::encrypted(at.lba, state.seal, seal, &bytes, entry)
                .busy(pads)
                .computes(subject(at.lba), operations)
        });
        bus.k.emit(EventKind::Hash, || {
            let sealer = &self.metadata.sealer;
            let operations = sealer.explain_mac(
                at.lba,
                counter,
                &bytes,
                sealer.stored_mac("new MAC", at.lba, seal.mac),
            );
            captions::mac_made(at.lba, seal).busy(hash).computes(subject(at.lba), operations)
        });
        Ok(())
    }

    pub(super) fn free(&mut self, bus: &mut Bus<'_>, entry: usize) {
        let Some(buffered) = self.buffer.edit(bus.k)[entry].take() else { return };
        let Some(row) = self.table.edit(bus.k, buffered.row) else { return };
        row.sectors[buffered.sector].entry = None;
        if let Some(posted) = row.held.filter(|_| !row.is_buffered()) {
            bus.schedule(posted.crossing.arrival, Step::Gate(Deferred::Complete(buffered.row)));
        }
    }
}
