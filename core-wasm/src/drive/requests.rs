//! Reads and writes of runs of sectors. A run is served a page at a time.

use super::captions::{self, Encrypting};
use super::cells::{Access, Work};
use super::parts::{AES, PORT};
use super::sectors::{Kept, Piece, Sector, ZERO_SECTOR};
use super::stats::Cost;
use super::{Drive, Encryption};
use crate::crypto::Fidelity;
use crate::kernel::bytes::is_zero;
use crate::kernel::{Draft, Kernel, Span, Time};
use crate::protocol::{DataKind, EventKind, OperationKind, Place};

fn length(span: Span) -> Time {
    span.end - span.start
}

impl Drive {
    /// Takes sectors that have reached the drive by `at`, and gives the time at which it can
    /// acknowledge them. From now on they survive a power cut. The run must lie within `sectors`.
    pub fn write(&mut self, k: &mut Kernel, at: Time, lba: u64, data: &[Sector]) -> Time {
        self.write_run(k, at, lba, data.len() as u64, Some(data))
    }

    /// `write` for zeros.
    pub fn write_zeros(&mut self, k: &mut Kernel, at: Time, lba: u64, count: u64) -> Time {
        self.write_run(k, at, lba, count, None)
    }

    /// Fills `into`, and gives the time at which the last sector can leave the drive.
    pub fn read(&mut self, k: &mut Kernel, at: Time, lba: u64, into: &mut [Sector]) -> Time {
        for (sector, lba) in into.iter_mut().zip(lba..) {
            *sector = self.peek(lba);
        }
        self.read_unseen(k, at, lba, into.len() as u64)
    }

    /// `read` for a caller that does not want the bytes.
    pub fn read_unseen(&mut self, k: &mut Kernel, at: Time, lba: u64, count: u64) -> Time {
        self.unlock(k);
        let at = at.max(k.now);
        let mut slowest = (at, Cost::default());
        for piece in self.paging.pieces(lba, count) {
            let buffered = self.buffer.hits(piece);
            let missing = piece.only(!buffered.mask);
            let served = [
                (buffered.mask != 0).then(|| self.read_buffer(k, at, buffered)),
                (missing.mask != 0).then(|| self.read_media(k, at, missing)),
            ];
            for part in served.into_iter().flatten() {
                if part.0 > slowest.0 {
                    slowest = part;
                }
            }
        }
        self.stats.edit(k).count(false, count, slowest.0 - at, slowest.1, self.buffer.occupied());
        slowest.0
    }

    fn read_buffer(&mut self, k: &mut Kernel, at: Time, piece: Piece) -> (Time, Cost) {
        let span = self.buffer.book_read(k, at, piece.count());
        self.stats.edit(k).read_hits += piece.count();
        let encrypted = self.encryption == Encryption::EncryptedBuffer;
        k.emit(EventKind::Hit, || {
            let draft =
                captions::read_hit(piece, self.kind(piece, encrypted), encrypted).busy(span);
            self.through_gate(draft, piece, ["in the buffer", "to the host"])
        });
        let cost = Cost { buffer: length(span), ..Cost::default() };
        if encrypted { self.decrypt(k, span.end, piece, cost) } else { (span.end, cost) }
    }

    fn read_media(&mut self, k: &mut Kernel, at: Time, piece: Piece) -> (Time, Cost) {
        let encrypted = self.encryption != Encryption::None;
        let access = self.access(at, piece, if encrypted { AES } else { PORT });
        let work = self.media.read(k, &mut self.stats, access);
        let cost = Cost { media: work.busy, ..Cost::default() };
        if encrypted { self.decrypt(k, work.end, piece, cost) } else { (work.end, cost) }
    }

    fn write_run(
        &mut self,
        k: &mut Kernel,
        at: Time,
        lba: u64,
        count: u64,
        data: Option<&[Sector]>,
    ) -> Time {
        self.unlock(k);
        let at = at.max(k.now);
        let (mut end, mut cost) = (at, Cost::default());
        for piece in self.paging.pieces(lba, count) {
            let kept =
                self.take_in(k, piece, data.map(|data| &data[(piece.lowest() - lba) as usize..]));
            if self.buffer.capacity > 0 {
                end = end.max(self.write_buffer(k, at, piece, kept, &mut cost));
            } else {
                let through = self.write_through(k, at, piece, kept);
                if through.0 > end {
                    (end, cost) = through;
                }
            }
        }
        self.stats.edit(k).count(true, count, end - at, cost, self.buffer.occupied());
        self.alarm_clock.ask(self.buffer.next_work(end));
        end
    }

    /// The bytes to keep for a piece. In `timing`, zeros are not kept.
    #[inline]
    fn take_in(&mut self, k: &Kernel, piece: Piece, data: Option<&[Sector]>) -> Vec<Kept> {
        let is_real = self.fidelity == Fidelity::Real;
        if !is_real && data.is_none() {
            return Vec::new();
        }
        let sectors = piece.lbas().enumerate().filter_map(|(number, lba)| {
            self.note(k, lba);
            let bytes = data.map_or(&ZERO_SECTOR, |data| &data[number]);
            (is_real || !is_zero(bytes)).then(|| Kept::new(lba, bytes))
        });
        sectors.collect()
    }

    fn write_buffer(
        &mut self,
        k: &mut Kernel,
        at: Time,
        piece: Piece,
        mut kept: Vec<Kept>,
        cost: &mut Cost,
    ) -> Time {
        let turn = at.max(self.intake);
        let mut ready = self.make_room(k, turn, piece);
        cost.stall += ready - turn;
        let encrypts = self.encryption == Encryption::EncryptedBuffer;
        let mut from = PORT;
        if encrypts {
            (ready, from) = self.encrypt(k, ready, piece, &mut kept, Encrypting::First);
            cost.aes += self.aes_time * piece.count();
        }
        let span = self.buffer.book_write(k, ready, piece.count());
        let pipelined = encrypts && self.aes_pipelined;
        self.intake = if pipelined { span.start } else { span.end };
        cost.buffer += length(span);
        let replaced = self.buffer.overwrites(piece).count();
        self.stats.edit(k).write_hits += replaced;
        self.buffer.put(k, piece, kept, span.end);
        k.emit(if replaced > 0 { EventKind::Hit } else { EventKind::Fill }, || {
            let data = self.kind(piece, encrypts);
            let draft = captions::buffered(piece, data, self.encryption, replaced > 0).from(from);
            self.through_gate(draft.busy(span), piece, ["from the host", "in the buffer"])
        });
        span.end
    }

    fn write_through(
        &mut self,
        k: &mut Kernel,
        at: Time,
        piece: Piece,
        mut kept: Vec<Kept>,
    ) -> (Time, Cost) {
        let (mut ready, mut from, mut cost) = (at, PORT, Cost::default());
        if self.encryption != Encryption::None {
            (ready, from) = self.encrypt(k, at, piece, &mut kept, Encrypting::First);
            cost.aes = self.aes_time * piece.count();
        }
        let work = self.store(k, ready, piece, kept, from);
        (work.end, Cost { media: work.busy, ..cost })
    }

    /// Gives the time at which the ciphertext is ready, and where.
    pub(super) fn encrypt(
        &mut self,
        k: &mut Kernel,
        at: Time,
        piece: Piece,
        kept: &mut [Kept],
        why: Encrypting,
    ) -> (Time, Place) {
        kept.iter_mut().for_each(|kept| kept.encrypt(self.cipher.as_ref()));
        let span = self.aes.book(k, at, self.aes_time * piece.count());
        self.stats.edit(k).aes_sectors += piece.count();
        k.emit(EventKind::Cipher, || {
            let draft = captions::encrypted(piece, kept, why, span);
            let Some(first) = kept.first() else { return draft };
            let plain = first.decrypted(self.cipher.as_ref());
            self.explain_cipher(draft, OperationKind::XtsEncrypt, first.lba, &plain)
        });
        (span.end, AES)
    }

    fn decrypt(&mut self, k: &mut Kernel, at: Time, piece: Piece, cost: Cost) -> (Time, Cost) {
        let span = self.aes.book(k, at, self.aes_time * piece.count());
        self.stats.edit(k).aes_sectors += piece.count();
        k.emit(EventKind::Cipher, || {
            let (draft, lba) =
                (captions::decrypted(piece, self.kind(piece, false), span), piece.lowest());
            self.explain_cipher(draft, OperationKind::XtsDecrypt, lba, &self.peek(lba))
        });
        (span.end, Cost { aes: length(span), ..cost })
    }

    pub(super) fn store(
        &mut self,
        k: &mut Kernel,
        at: Time,
        piece: Piece,
        kept: Vec<Kept>,
        from: Place,
    ) -> Work {
        let access = self.access(at, piece, from);
        self.media.write(k, &mut self.stats, access, kept)
    }

    #[inline]
    fn access(&self, at: Time, piece: Piece, other: Place) -> Access {
        let data = self.kind(piece, self.encryption != Encryption::None);
        Access { at, piece, other, data }
    }

    fn through_gate(&self, draft: Draft, piece: Piece, names: [&str; 2]) -> Draft {
        let (gate, lba) = (self.gate.filter(|_| self.fidelity == Fidelity::Real), piece.lowest());
        self.explain_gate(draft, gate, (lba, &self.peek(lba)), names)
    }

    fn kind(&self, piece: Piece, encrypted: bool) -> DataKind {
        if encrypted { DataKind::Ciphertext } else { self.host_kind(piece.lowest()) }
    }
}
