//! Counter-mode encryption, alone or with MACs and a tree (Horus, §II-B).

mod above;
mod captions;
mod macs;

pub use above::Pads;

use super::Fetched;
use crate::kernel::{Failure, Kernel, Time};
use crate::memory::design::{Change, Counter};
use crate::memory::metadata::{Advance, LineWork, Meta, Metadata, Opened};
use crate::memory::parts::{AES, CONTROLLER};
use crate::memory::{Line, LineAddr, Port, ZERO_LINE};
use crate::protocol::{DataKind, EventKind};

const KEY_BYTES: u64 = 16;
const REGISTER_BYTES: u64 = 8;

#[derive(Clone)]
pub struct CounterMode {
    pub(super) metadata: Metadata,
}

/// A line's counter, with the time at which the chip knew it.
#[derive(Clone, Copy)]
struct Known {
    counter: Counter,
    since: Time,
}

/// A line as memory has it, and its pad.
struct Stored {
    bytes: Line,
    arrived: Time,
    pad_made: Time,
}

impl CounterMode {
    fn work<'a>(&'a self, port: &'a Port, line: LineAddr, counter: Counter) -> LineWork<'a> {
        LineWork { sealer: &self.metadata.sealer, layout: &port.device.layout, line, counter }
    }

    /// A line's counter, from its opened block.
    #[inline(always)]
    fn counter(&self, (block, position): (Meta, usize), opened: Opened) -> Counter {
        self.metadata.map.format.get(self.metadata.bytes(block, opened.slot), position)
    }

    /// The other lines whose counters an overflow has moved on, each with its old one.
    fn moved_on(&self, block: Meta, advance: &Advance) -> Vec<(LineAddr, Counter)> {
        let (Change::Overflowed(moved), map) = (&advance.change, &self.metadata.map) else {
            return Vec::new();
        };
        let is_moved = |at: usize| {
            moved.contains(&at) && at != advance.position && !map.is_lent(&advance.old, at)
        };
        let lines = map.lines_under(block).enumerate().filter(|&(at, _)| is_moved(at));
        lines.map(|(at, line)| (LineAddr(line), map.format.get(&advance.old, at))).collect()
    }

    #[inline(always)]
    fn read_checked(
        &mut self,
        k: &mut Kernel,
        port: &mut Port,
        at: Time,
        line: LineAddr,
    ) -> Result<(Line, Time), Failure> {
        let (block, position) = self.metadata.map.counter_of(line);
        let opened = self.metadata.open(k, port, at, block)?;
        let counter = self.counter((block, position), opened);
        let (bytes, ready) =
            self.load(k, port, at, line, Known { counter, since: opened.arrived })?;
        if opened.missed {
            self.metadata.prefetch_after(k, port, at, block);
        }
        Ok((bytes, ready.max(opened.verified)))
    }

    /// The core gets the line as soon as it is decrypted, whatever the checks then find.
    #[cold]
    fn read_speculatively(
        &mut self,
        k: &mut Kernel,
        port: &mut Port,
        at: Time,
        line: LineAddr,
    ) -> (Line, Time) {
        let ((block, position), format) =
            (self.metadata.map.counter_of(line), self.metadata.map.format);
        let opened = self.metadata.open(k, port, at, block);
        let (counters, since) = match opened {
            Ok(opened) => (self.metadata.bytes(block, opened.slot), opened.arrived),
            Err(_) => self
                .metadata
                .unverified()
                .map_or((&ZERO_LINE[..], at), |(bytes, at)| (&bytes[..], at)),
        };
        let known = Known { counter: format.get(counters, position), since };
        let mut stored = self.fetch(k, port, at, line, known);
        let ready = stored.arrived.max(stored.pad_made);
        let mut plain = self.decrypt(k, port, line, known, (stored.bytes, ready));
        k.emit(EventKind::Update, || captions::released(line).time(ready));
        let came = stored.bytes;
        let checked = self
            .check_mac(k, port, at, line, known, &mut stored)
            .and_then(|mac| Ok(mac.max(opened?.verified)));
        let done = checked.unwrap_or_else(|failure| failure.at).max(ready);
        if stored.bytes != came {
            plain = self.decrypt(k, port, line, known, (stored.bytes, done));
        }
        port.metadata_arrived = since;
        let counts = self.metadata.counts.edit(k);
        (counts.speculated, counts.unchecked) =
            (counts.speculated + 1, counts.unchecked + (done - ready));
        k.emit(EventKind::Update, || {
            captions::speculated(line, done - ready, checked.is_ok()).time(done)
        });
        if opened.is_ok_and(|opened| opened.missed) {
            self.metadata.prefetch_after(k, port, at, block);
        }
        (plain, if stored.bytes == came { ready } else { done })
    }

    /// The pad is made while the line is on its way.
    #[inline(always)]
    fn fetch(
        &self,
        k: &mut Kernel,
        port: &mut Port,
        at: Time,
        line: LineAddr,
        known: Known,
    ) -> Stored {
        let pad = port.units.aes(k, known.since);
        k.emit(EventKind::Cipher, || {
            captions::pad(&self.work(port, line, known.counter)).busy(pad)
        });
        let mut bytes = ZERO_LINE;
        let arrived = port.device.read_into(
            k,
            at,
            (line.block(), &mut bytes),
            DataKind::Ciphertext,
            CONTROLLER,
        );
        Stored { bytes, arrived, pad_made: pad.end }
    }

    #[inline(always)]
    fn decrypt(
        &self,
        k: &mut Kernel,
        port: &Port,
        line: LineAddr,
        known: Known,
        (mut bytes, at): (Line, Time),
    ) -> Line {
        self.metadata.sealer.decrypt(line, known.counter, &mut bytes);
        k.emit(EventKind::Cipher, || {
            captions::decrypted(&self.work(port, line, known.counter), &bytes).time(at)
        });
        bytes
    }

    /// Fetches, checks and decrypts a line.
    #[inline(always)]
    fn load(
        &mut self,
        k: &mut Kernel,
        port: &mut Port,
        at: Time,
        line: LineAddr,
        known: Known,
    ) -> Result<(Line, Time), Failure> {
        let mut stored = self.fetch(k, port, at, line, known);
        let ready = self.check_mac(k, port, at, line, known, &mut stored)?;
        Ok((self.decrypt(k, port, line, known, (stored.bytes, ready)), ready))
    }

    /// Encrypts a line, and queues it with its new MAC.
    fn store(
        &mut self,
        k: &mut Kernel,
        port: &mut Port,
        line: LineAddr,
        known: Known,
        plain: &Line,
    ) -> Result<Time, Failure> {
        let mut bytes = *plain;
        self.metadata.sealer.encrypt(k, line, known.counter, &mut bytes);
        let pad = port.units.aes(k, known.since);
        k.emit(EventKind::Cipher, || {
            captions::encrypted(&self.work(port, line, known.counter), plain, &bytes).busy(pad)
        });
        if self.metadata.map.design.mac.is_some_and(|mac| mac.in_ecc) {
            return Ok(self.store_with_sideband(k, port, pad.end, line, known, &bytes));
        }
        let queued = port.device.write(k, pad.end, line.block(), &bytes, DataKind::Ciphertext, AES);
        Ok(queued.max(self.renew_mac(k, port, pad.end, line, known, &bytes)?))
    }

    /// After an overflow, moves the other lines from their old counters to their new one.
    #[cold]
    fn reencrypt(
        &mut self,
        k: &mut Kernel,
        port: &mut Port,
        at: Time,
        block: Meta,
        advance: &Advance,
    ) -> Time {
        let (requests, mut done) = (port.device.traffic.total(), at);
        for (line, counter) in self.moved_on(block, advance) {
            let known = Known { counter, since: at };
            k.emit(EventKind::Request, || {
                captions::reencrypting(
                    &self.work(port, line, advance.after),
                    known.counter,
                    advance,
                )
            });
            let moved = self.load(k, port, at, line, known).and_then(|(bytes, since)| {
                self.store(k, port, line, Known { counter: advance.after, since }, &bytes)
            });
            done = done.max(moved.unwrap_or_else(|failure| {
                port.poison.mark(k, line, "stops the write of");
                failure.at
            }));
        }
        self.metadata.counts.edit(k).overflow_requests += port.device.traffic.total() - requests;
        done
    }

    #[inline(always)]
    fn write_checked(
        &mut self,
        k: &mut Kernel,
        port: &mut Port,
        at: Time,
        line: LineAddr,
        plain: &Line,
    ) -> Result<Time, Failure> {
        let (block, position) = self.metadata.map.counter_of(line);
        let opened = self.metadata.open(k, port, at, block)?;
        let (own, since) = ((block, opened.slot), opened.verified);
        let advance = self.metadata.advance(k, block, opened.slot, position);
        let kind = if matches!(advance.change, Change::Overflowed(_)) {
            EventKind::Overflow
        } else {
            EventKind::Update
        };
        k.emit(kind, || {
            let (work, place) = (
                self.work(port, line, advance.after),
                self.metadata.cache(block).place(opened.slot),
            );
            captions::advanced(&work, &advance, self.metadata.bytes(block, opened.slot), place)
                .time(since)
        });
        // The nodes above a MAC block could push the counter block out of a cache that they share.
        let early = self
            .metadata
            .macs_can_evict_counters()
            .then(|| self.metadata.commit_advance(k, port, since, own, &advance));
        let moved = match advance.change {
            Change::Overflowed(_) => self.reencrypt(k, port, since, block, &advance),
            Change::None | Change::Repacked => since,
        };
        // The counter has moved on, so the tree must learn of it even if the store fails.
        let stored = self.store(k, port, line, Known { counter: advance.after, since }, plain);
        let committed =
            early.unwrap_or_else(|| self.metadata.commit_advance(k, port, since, own, &advance));
        Ok(moved.max(stored?).max(committed))
    }

    #[inline(always)]
    pub(super) fn read(
        &mut self,
        k: &mut Kernel,
        port: &mut Port,
        at: Time,
        line: LineAddr,
    ) -> Fetched {
        port.corrected = None;
        let read = match self.metadata.map.design.speculates {
            true => Ok(self.read_speculatively(k, port, at, line)),
            false => self.read_checked(k, port, at, line),
        };
        let fetched = match read {
            Ok((bytes, ready)) => Fetched { bytes: Ok(bytes), ready },
            Err(failure) => failure.into(),
        };
        self.metadata.settle(k, port, fetched.ready);
        fetched
    }

    pub(super) fn write(
        &mut self,
        k: &mut Kernel,
        port: &mut Port,
        at: Time,
        line: LineAddr,
        bytes: &Line,
    ) -> Result<Time, Failure> {
        let written = self.write_checked(k, port, at, line, bytes);
        let settled = self.metadata.settle(k, port, written.unwrap_or_else(|failure| failure.at));
        written.and(Ok(settled))
    }

    pub(super) fn on_chip_bytes(&self) -> u64 {
        let design = &self.metadata.map.design;
        let keys = 1 + u64::from(design.mac.is_some()) + u64::from(design.tree.is_some());
        let caches: u64 = self.metadata.caches().map(|cache| cache.size()).sum();
        caches + keys * KEY_BYTES + self.metadata.registers() * REGISTER_BYTES
    }
}
