//! Counter mode above the caches: every access needs a pad, and every store a new counter.

use super::CounterMode;
use crate::kernel::{Draft, Kernel, Time};
use crate::memory::design::Counter;
use crate::memory::metadata::{LineWork, Sealer};
use crate::memory::parts::AES;
use crate::memory::{Line, LineAddr, Port};
use crate::protocol::{DataKind, EventKind};
use std::rc::Rc;

/// A line's counter before and after an access.
pub struct Pads {
    sealer: Rc<Sealer>,
    pub line: LineAddr,
    old: Counter,
    new: Counter,
    known: Time,
    /// After an overflow, the other lines that it moved on, with their old counters.
    moved: Vec<(LineAddr, Counter)>,
}

impl CounterMode {
    /// Only counter mode with no checks runs above the caches, so a counter is always to be had.
    pub(in crate::memory::protection) fn pads(
        &mut self,
        k: &mut Kernel,
        port: &mut Port,
        at: Time,
        line: LineAddr,
        is_store: bool,
    ) -> Option<Pads> {
        let (block, position) = self.metadata.map.counter_of(line);
        let opened = self.metadata.open(k, port, at, block).ok()?;
        let (old, known) = (self.counter((block, position), opened), opened.verified);
        let mut pads = Pads {
            sealer: self.metadata.sealer.clone(),
            line,
            old,
            new: old,
            known,
            moved: Vec::new(),
        };
        if is_store {
            let advance = self.metadata.advance(k, block, opened.slot, position);
            self.metadata.commit_advance(k, port, known, (block, opened.slot), &advance);
            (pads.new, pads.moved) = (advance.after, self.moved_on(block, &advance));
        }
        Some(pads)
    }
}

impl Pads {
    pub fn decrypt(&self, bytes: &mut Line) {
        self.sealer.decrypt(self.line, self.old, bytes);
    }

    pub fn encrypted(&self, k: &mut Kernel, mut bytes: Line) -> Line {
        self.sealer.encrypt(k, self.line, self.new, &mut bytes);
        bytes
    }

    /// Spends the time of a pad: the new one if it gave `stored`, or else the old one.
    pub fn wait(
        &self,
        k: &mut Kernel,
        port: &mut Port,
        at: Time,
        plain: &Line,
        stored: Option<&Line>,
    ) -> Time {
        let (line, counter) = (self.line, if stored.is_some() { self.new } else { self.old });
        let pad = port.units.aes(k, at.max(self.known));
        k.emit(EventKind::Cipher, || {
            let work = LineWork { sealer: &self.sealer, layout: &port.device.layout, line, counter };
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

    /// The pads of the lines that an overflow has moved on, each of which must be rewritten.
    pub fn of_overflow(&self, k: &mut Kernel) -> impl Iterator<Item = Self> + use<'_> {
        if !self.moved.is_empty() {
            k.emit(EventKind::Overflow, || {
                let caption = format!("The minor counter of line {} is full, so all {} lines that share its major need new pads.", self.line, self.moved.len() + 1);
                Draft::new(AES, DataKind::Counter, caption).block(self.line.place()).label("overflow")
            });
        }
        self.moved.iter().map(|&(line, old)| Self {
            sealer: self.sealer.clone(),
            line,
            old,
            moved: Vec::new(),
            ..*self
        })
    }
}
