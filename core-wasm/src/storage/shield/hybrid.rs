//! D-Shield-Hyb: 512 B blocks of memory that stay under the storage key.
//!
//! A bit in the memory's counter block says who owns each block. An owned block's LBA, counter and
//! MAC lie in a line of protected memory, since the LBA may be rewritten while the block stays.

use super::captions;
use super::explain::subject;
use super::sealer::{Seal, Sealer};
use super::sectors::book_pads;
use crate::drive::ZERO_SECTOR;
use crate::integrity::{set_word, word};
use crate::kernel::{Failure, Kernel, Resource, Time, Tracked};
use crate::memory::design::settings::{COUNTERS, PER_BLOCK, is_split};
use crate::memory::design::{Design, PROTECTION};
use crate::memory::metadata::BLOCK_LINES;
use crate::memory::parts::CONTROLLER;
use crate::memory::protection::Fetched;
use crate::memory::{
    Below, Borrower, Controller, Hierarchy, LINE_BYTES, Layout, LineAddr, ZERO_LINE, to_line,
};
use crate::nvme::{HostMap, SECTOR_BYTES, Sector};
use crate::protocol::{DataKind, EventKind, Place, Problem, Violation};
use crate::scenario::Settings;
use crate::storage::settings::HASH_LATENCY;
use std::any::Any;
use std::rc::Rc;

const LINE: usize = LINE_BYTES as usize;

pub fn check_hybrid(settings: &Settings) -> Result<(), Problem> {
    let why = "D-Shield-Hyb and -Pro keep ownership bits in memory's counter blocks";
    let design = Design::of(settings);
    let is_bonsai = design.tree.is_some_and(|tree| tree.counters.is_none() && !tree.over_data);
    if !is_bonsai || design.mac.is_none() {
        return Err(PROTECTION.refuse(format!("{why}, under a Bonsai Merkle tree."), "bmt"));
    }
    if !is_split(settings) {
        return Err(COUNTERS.refuse(format!("{why}, taken from the major counter."), "split"));
    }
    let lines = settings.whole(&PER_BLOCK);
    let fitting = (lines / BLOCK_LINES).clamp(1, 8) * BLOCK_LINES;
    if lines != fitting {
        let cause = format!("{why}: eight bits at most, each for eight lines.");
        return Err(PER_BLOCK.refuse(cause, &fitting.to_string()));
    }
    Ok(())
}

#[derive(Clone, Copy, Default)]
pub struct Handovers {
    pub adopted: u64,
    pub decrypted: u64,
    pub converted: u64,
}

/// The block that was last checked and decrypted. The MAC covers all 512 B, so without this each
/// of its lines would fetch the other seven.
#[derive(Clone)]
struct Latch {
    first: LineAddr,
    plain: Box<Sector>,
    ready: Time,
}

#[derive(Clone)]
pub struct Hybrid {
    sealer: Rc<Sealer>,
    map: HostMap,
    records: u64,
    latch: Option<Latch>,
    hash: Resource,
    hash_time: Time,
    pub handovers: Tracked<Handovers>,
}

impl Hybrid {
    pub fn reserve(
        settings: &Settings,
        sealer: Rc<Sealer>,
        map: HostMap,
        layout: &mut Layout,
    ) -> Self {
        let buffers = map.buffers();
        Self {
            sealer,
            map,
            records: layout.reserve_protected((buffers.end - buffers.start) / BLOCK_LINES),
            latch: None,
            hash: Resource::new("Hash"),
            hash_time: settings.time(&HASH_LATENCY),
            handovers: Tracked::default(),
        }
    }

    pub fn of(memory: &Hierarchy) -> Option<&Self> {
        (memory.controller.protection.borrower()? as &dyn Any).downcast_ref()
    }

    pub fn of_mut(memory: &mut Hierarchy) -> Option<&mut Self> {
        (memory.controller.protection.borrower_mut()? as &mut dyn Any).downcast_mut()
    }

    pub fn forget(&mut self) {
        self.latch = None;
        self.hash.cancel_all();
    }

    fn record(&self, first: LineAddr) -> LineAddr {
        LineAddr::holding(
            self.records + (first.0 * LINE_BYTES - self.map.buffers().start) / BLOCK_LINES,
        )
    }

    /// Stores a checked sector as it is. Nothing, unless this is Hyb and the address begins a block.
    pub fn adopt(
        k: &mut Kernel,
        memory: &mut Hierarchy,
        at: Time,
        address: u64,
        (lba, seal): (u64, Seal),
        ciphertext: &Sector,
    ) -> Option<Result<Time, Time>> {
        let (is_block, first) =
            (address.is_multiple_of(SECTOR_BYTES as u64), LineAddr::holding(address));
        let hybrid = Self::of_mut(memory).filter(|hybrid| is_block && hybrid.covers(first))?;
        hybrid.latch.take_if(|latch| latch.first == first);
        hybrid.handovers.edit(k).adopted += 1;
        let (address, mut record) = (hybrid.record(first), ZERO_LINE);
        set_word(&mut record, 0, lba);
        seal.write(&mut record, 1);
        let mut done = memory.write_back(k, at, address, &record);
        let Controller { protection, port, .. } = &mut memory.controller;
        if let Err(failed) = protection.below(port)?.lend(k, at, first, true) {
            return Some(Err(failed.at));
        }
        for (bytes, line) in ciphertext.chunks(LINE).zip((first.0..).map(LineAddr)) {
            memory.take(k, line);
            memory.controller.port.poison.clear(line);
            let device = &mut memory.controller.port.device;
            done = device.write(
                k,
                done,
                line.block(),
                &to_line(bytes),
                DataKind::Ciphertext,
                CONTROLLER,
            );
        }
        Some(Ok(done))
    }

    /// The block that holds a line, checked and decrypted, if storage owns it.
    fn open(
        &mut self,
        k: &mut Kernel,
        below: &mut Below<'_>,
        at: Time,
        line: LineAddr,
    ) -> Result<Option<&Latch>, Failure> {
        let first = LineAddr(line.0 - line.0 % BLOCK_LINES);
        if !self.covers(line) {
            return Ok(None);
        }
        let Some(known) = below.lent_since(k, at, line)? else { return Ok(None) };
        if self.latch.as_ref().is_some_and(|latch| latch.first == first) {
            return Ok(self.latch.as_ref());
        }
        below.port.poison.check(k, self.record(first)).map_err(Failure::at(known))?;
        let fetched = below.read(k, known, self.record(first));
        let port = &mut *below.port;
        let record = fetched.bytes.map_err(Failure::at(fetched.ready))?;
        let (lba, seal) = (word(&record, 0), Seal::read(&record, 1));
        let (mut bytes, mut arrived) = (ZERO_SECTOR, fetched.ready);
        for (into, line) in bytes.chunks_mut(LINE).zip((first.0..).map(LineAddr)) {
            let (line, time) =
                port.device.read(k, at, line.block(), DataKind::Ciphertext, CONTROLLER);
            into.copy_from_slice(&line);
            arrived = arrived.max(time);
        }
        let (computed, expected) = self.sealer.macs(lba, seal, &bytes);
        let (hash, from) = (self.hash.book(k, arrived, self.hash_time), self.place(first));
        k.folding(false, |k| {
            let checked = || {
                let draft = captions::owned_checked(lba, computed, expected).from(from).busy(hash);
                draft.computes(subject(lba), self.sealer.explain_mac_check(lba, seal, &bytes))
            };
            k.check(Violation::Mac, computed == expected, checked)
        })
        .map_err(Failure::at(hash.end))?;
        let pads = book_pads(k, port, fetched.ready);
        self.sealer.decrypt(lba, seal.counter, &mut bytes);
        self.handovers.edit(k).decrypted += 1;
        k.folding(false, |k| {
            k.emit(EventKind::Cipher, || {
                captions::decrypted(&self.sealer, lba, seal, &bytes).busy(pads)
            })
        });
        Ok(Some(self.latch.insert(Latch {
            first,
            plain: Box::new(bytes),
            ready: hash.end.max(pads.end),
        })))
    }

    fn covers(&self, line: LineAddr) -> bool {
        self.map.buffers().contains(&(line.0 * LINE_BYTES))
    }

    fn place(&self, line: LineAddr) -> Place {
        self.map.buffer_place(line.0 * LINE_BYTES)
    }
}

impl Borrower for Hybrid {
    fn read(
        &mut self,
        k: &mut Kernel,
        below: &mut Below<'_>,
        at: Time,
        line: LineAddr,
    ) -> Option<Fetched> {
        match self.open(k, below, at, line) {
            Ok(latch) => latch.map(|Latch { first, plain, ready }| Fetched {
                bytes: Ok(to_line(&plain[(line.0 - first.0) as usize * LINE..][..LINE])),
                ready: at.max(*ready),
            }),
            Err(failure) => Some(failure.into()),
        }
    }

    /// The bit stays set while the lines are rewritten, so a counter's overflow passes them by.
    /// That leaves those already rewritten under counters that are gone, so it all begins again.
    fn give_back(
        &mut self,
        k: &mut Kernel,
        below: &mut Below<'_>,
        at: Time,
        line: LineAddr,
    ) -> Result<Time, Failure> {
        let Some(Latch { first, plain, ready }) = self.open(k, below, at, line)?.cloned() else {
            return Ok(at);
        };
        let (mut position, mut done) = (0, at.max(ready));
        while position < BLOCK_LINES {
            let before = below.overflows();
            let bytes = to_line(&plain[position as usize * LINE..][..LINE]);
            done = done.max(below.write(k, at.max(ready), LineAddr(first.0 + position), &bytes)?);
            position = if below.overflows() == before { position + 1 } else { 0 };
        }
        self.latch = None;
        let done = below.lend(k, done, first, false)?;
        self.handovers.edit(k).converted += 1;
        k.folding(false, |k| {
            k.emit(EventKind::Cipher, || captions::converted(self.place(first)).time(done))
        });
        Ok(done)
    }
}
