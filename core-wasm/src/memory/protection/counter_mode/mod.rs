//! Counter-mode encryption, alone or with MACs and a tree (Horus, §II-B).

mod tell;

use super::{Features, Fetched, Protection, Scheme, chosen};
use crate::crypto::{HashUse, Keys};
use crate::integrity::word;
use crate::kernel::{Failure, Kernel, Time};
use crate::memory::metadata::{Advance, Counter, LineWork, Metadata};
use crate::memory::parts::{AES, CONTROLLER};
use crate::memory::{BootImage, Layout, Line, LineAddr, Port, ZERO_LINE};
use crate::protocol::{Choice, DataKind, EventKind, Promise, Violation};
use crate::scenario::Settings;
use std::rc::Rc;

const KEY_BYTES: u64 = 16;

pub static CTR: Scheme = Scheme {
    choice: Choice {
        value: "ctr",
        label: "Counter mode",
        help: "Encrypts each line with a one-time pad; checks nothing.",
    },
    promises: &[Promise::Secrecy, Promise::Unlinkability],
    features: Features { encrypts: true, counters: true, ..Features::NONE },
    settings: None,
    build,
};
pub static CTR_MAC: Scheme = Scheme {
    choice: Choice {
        value: "ctr-mac",
        label: "Counter mode + MAC",
        help: "Adds a MAC over each line's ciphertext, address and counter.",
    },
    promises: &[Promise::Secrecy, Promise::Unlinkability, Promise::Integrity],
    features: Features { macs: true, ..CTR.features },
    settings: None,
    build,
};
pub static MERKLE: Scheme = Scheme {
    choice: Choice {
        value: "merkle",
        label: "Merkle tree",
        help: "Adds a tree over the data and the counters, with its root on chip.",
    },
    promises: BMT.promises,
    features: Features { tree_over_data: true, ..BMT.features },
    settings: None,
    build,
};
pub static BMT: Scheme = Scheme {
    choice: Choice {
        value: "bmt",
        label: "Bonsai Merkle tree",
        help: "Adds a tree over the counters alone; the MACs tie the data to them.",
    },
    promises: &[Promise::Secrecy, Promise::Unlinkability, Promise::Integrity, Promise::Freshness],
    features: Features { tree: true, ..CTR_MAC.features },
    settings: None,
    build,
};

fn build(settings: &Settings, keys: &Keys, layout: &mut Layout) -> Box<dyn Protection> {
    Box::new(CounterMode {
        metadata: Metadata::new(settings, chosen(settings).features, keys, layout),
    })
}

#[derive(Clone)]
struct CounterMode {
    metadata: Metadata,
}

/// A line's counter, with the time at which the chip knew it.
#[derive(Clone, Copy)]
struct Known {
    counter: Counter,
    since: Time,
}

impl CounterMode {
    fn work<'a>(&'a self, port: &'a Port, line: LineAddr, counter: Counter) -> LineWork<'a> {
        LineWork { sealer: &self.metadata.sealer, layout: &port.device.layout, line, counter }
    }

    fn read_checked(
        &mut self,
        k: &mut Kernel,
        port: &mut Port,
        at: Time,
        line: LineAddr,
    ) -> Result<(Line, Time), Failure> {
        let (block, position) = self.metadata.map.counter_of(line);
        let opened = self.metadata.open(k, port, at, block)?;
        let counter =
            self.metadata.map.format.get(self.metadata.bytes(block, opened.slot), position);
        let (bytes, ready) =
            self.load(k, port, at, line, Known { counter, since: opened.arrived })?;
        Ok((bytes, ready.max(opened.verified)))
    }

    /// Fetches, checks and decrypts a line. The pad is made while the line is on its way.
    fn load(
        &mut self,
        k: &mut Kernel,
        port: &mut Port,
        at: Time,
        line: LineAddr,
        known: Known,
    ) -> Result<(Line, Time), Failure> {
        let pad = port.units.aes(k, known.since);
        k.emit(EventKind::Cipher, || tell::pad(&self.work(port, line, known.counter)).busy(pad));
        let mut bytes = ZERO_LINE;
        let arrived = port.device.read_into(
            k,
            at,
            (line.block(), &mut bytes),
            DataKind::Ciphertext,
            CONTROLLER,
        );
        let mut ready = arrived.max(pad.end);

        if let Some((block, position)) = self.metadata.map.mac_of(line) {
            let opened = self.metadata.open(k, port, at, block)?;
            let expected = word(self.metadata.bytes(block, opened.slot), position);
            let computed = self.metadata.sealer.mac(line, known.counter, &bytes);
            let hash = port.units.hash(k, arrived.max(known.since), HashUse::DataMac);
            ready = ready.max(hash.end).max(opened.verified);
            let from = self.metadata.cache(block).place(opened.slot);
            let checked = k.check(Violation::Mac, computed == expected, || {
                let work = self.work(port, line, known.counter);
                tell::mac_checked(&work, &bytes, computed, expected)
                    .from(from)
                    .busy(hash)
                    .time(ready)
            });
            if let Err(violation) = checked {
                self.metadata.distrust(k, block, opened.slot);
                return Err(Failure { violation, at: ready });
            }
        }
        self.metadata.sealer.decrypt(line, known.counter, &mut bytes);
        k.emit(EventKind::Cipher, || {
            tell::decrypted(&self.work(port, line, known.counter), &bytes).time(ready)
        });
        Ok((bytes, ready))
    }

    /// Encrypts a line, queues it and renews its MAC.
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
            tell::encrypted(&self.work(port, line, known.counter), plain, &bytes).busy(pad)
        });
        let queued = port.device.write(k, pad.end, line.block(), &bytes, DataKind::Ciphertext, AES);

        let Some((block, position)) = self.metadata.map.mac_of(line) else { return Ok(queued) };
        let opened = self.metadata.open(k, port, known.since, block)?;
        let mac = self.metadata.sealer.mac(line, known.counter, &bytes);
        let hash = port.units.hash(k, pad.end, HashUse::DataMac);
        self.metadata.set_word(k, block, opened.slot, position, mac);
        k.emit(EventKind::Hash, || {
            let slot = self.metadata.cache(block).place(opened.slot);
            tell::mac_made(&self.work(port, line, known.counter), &bytes, mac, slot).busy(hash)
        });
        let made = hash.end.max(opened.verified);
        Ok(queued.max(self.metadata.commit(k, port, made, block, opened.slot)))
    }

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
        let format = self.metadata.map.format;
        let Advance { before, after: counter, old_block } =
            self.metadata.advance(k, block, opened.slot, position);
        let place = self.metadata.cache(block).place(opened.slot);

        let mut done = opened.verified;
        if let Some(old) = old_block {
            let page = self.metadata.map.lines_under(block);
            k.emit(EventKind::Overflow, || {
                tell::overflowed(
                    &self.work(port, line, counter),
                    before,
                    &old,
                    page.end - page.start,
                    place,
                )
            });
            for (position, other) in
                page.map(LineAddr).enumerate().filter(|(_, other)| other.0 != line.index())
            {
                if self.metadata.is_lent(&old, position) {
                    continue;
                }
                let known = Known { counter: format.get(&old, position), since: opened.verified };
                k.emit(EventKind::Request, || {
                    tell::reencrypting(&self.work(port, other, counter), known.counter, &old)
                });
                let moved =
                    self.load(k, port, known.since, other, known).and_then(|(bytes, since)| {
                        self.store(k, port, other, Known { counter, since }, &bytes)
                    });
                done = done.max(moved.unwrap_or_else(|failure| {
                    port.poison.mark(k, other);
                    failure.at
                }));
            }
        } else {
            k.emit(EventKind::Update, || {
                let work = self.work(port, line, counter);
                let racks = work.neighbours(self.metadata.bytes(block, opened.slot));
                tell::advanced(&work, before, place).racks(racks).time(done)
            });
        }
        // The counter has moved on, so the tree must learn of it even if the store fails.
        let stored = self.store(k, port, line, Known { counter, since: opened.verified }, plain);
        let committed = self.metadata.commit(k, port, opened.verified, block, opened.slot);
        Ok(done.max(stored?).max(committed))
    }
}

impl Protection for CounterMode {
    fn read(&mut self, k: &mut Kernel, port: &mut Port, at: Time, line: LineAddr) -> Fetched {
        let fetched = match self.read_checked(k, port, at, line) {
            Ok((bytes, ready)) => Fetched { bytes: Ok(bytes), ready },
            Err(failure) => failure.into(),
        };
        self.metadata.settle(k, port, fetched.ready);
        fetched
    }

    fn write(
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

    fn boot_image(&self) -> Option<Rc<dyn BootImage>> {
        Some(self.metadata.sealer.clone())
    }

    fn rekey(&mut self, k: &Kernel, keys: &Keys) {
        self.metadata.rekey(k, keys);
    }

    fn metadata(&self) -> Option<&Metadata> {
        Some(&self.metadata)
    }

    fn metadata_mut(&mut self) -> Option<&mut Metadata> {
        Some(&mut self.metadata)
    }

    fn on_chip_bytes(&self) -> u64 {
        let keys = self.metadata.caches().count() as u64 * KEY_BYTES;
        let root = self.metadata.root.as_ref().map_or(0, |_| size_of::<u64>() as u64);
        self.metadata.caches().map(|cache| cache.size()).sum::<u64>() + keys + root
    }
}
