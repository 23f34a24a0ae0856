//! Block requests as a script command makes them, and the ground truth that grades their reads.
//!
//! A command calls `Plan::use_disk` when it is parsed. It then calls `World::submit_io` for each
//! request, returns `Next::when_io_ends` to sleep until one ends, and learns which from
//! `World::take_ended_io`.

use super::{Action, World};
use crate::crypto::Fidelity;
use crate::drive::Sector;
use crate::drive::history::{History, Served};
use crate::kernel::Time;
use crate::machine::Machine;
use crate::nvme::{Opcode, SECTOR_BYTES};
use crate::observer::Ledger;
use crate::protocol::Outcome;
use crate::storage::{self, Breakdown, Content, Ended, Job, Request};
use crate::trace::BlockRecord;
use std::collections::BTreeMap;

#[derive(Clone)]
pub struct BlockIo {
    pub sectors: Ledger<SECTOR_BYTES>,
    /// What writes that failed or lost power may have left. Either that or the old value is right.
    unconfirmed: BTreeMap<u64, Vec<Sector>>,
    /// The latest sector to be graded, unless it alarmed, and its grade.
    pub last_read: Option<(Option<Box<Sector>>, Outcome)>,
    pub history: History,
    script_waits: bool,
}

impl BlockIo {
    pub fn new(fidelity: Fidelity, audited: bool) -> Self {
        let sectors = Ledger::new(fidelity, audited);
        Self {
            sectors,
            unconfirmed: BTreeMap::new(),
            last_read: None,
            history: History::default(),
            script_waits: false,
        }
    }
}

impl World {
    /// Queues a request behind those before it, and gives its number. It starts no earlier than
    /// its arrival. Its sectors must be the program's, and only a flush has none.
    pub fn submit_io(&mut self, mut request: Request) -> u64 {
        request.key_id = self.machine.hypervisor.own_key_id();
        if !self.is_real() {
            request.content = Content::Zeros;
        }
        let id = self.machine.storage.as_mut().map_or(0, |storage| storage.submit(request));
        self.collect_io();
        id
    }

    pub fn outstanding_io(&self) -> usize {
        self.machine.storage.as_ref().map_or(0, |storage| storage.stack.requests.outstanding())
    }

    pub fn wake_script_when_io_ends(&mut self) {
        self.io.script_waits = true;
    }

    /// The requests that have ended since this was last called. Call it at every step.
    pub fn take_ended_io(&mut self) -> Vec<Ended> {
        let ended = self.machine.storage.as_mut().map(|storage| &mut storage.stack.requests.ended);
        ended.map(std::mem::take).unwrap_or_default()
    }

    pub fn step_storage(&mut self, action: storage::Action) {
        let outstanding = self.outstanding_io();
        let Machine { storage: Some(storage), memory, drive, .. } = &mut self.machine else {
            return;
        };
        let known = storage.stack.requests.ended.len();
        storage.act(&mut self.k, memory, drive, action);
        for &Ended { opcode, lba, response, .. } in &storage.stack.requests.ended[known..] {
            if opcode != Opcode::Flush {
                let (arrival, write) = (self.k.now - response, opcode == Opcode::Write);
                self.io.history.add(Served::new(&self.k, drive, arrival, response, lba, write));
            }
        }
        self.collect_io();
        // A power cut that has struck already has the script's turn.
        if self.outstanding_io() < outstanding && self.io.script_waits && !self.outage.struck {
            self.io.script_waits = false;
            self.agenda.schedule(self.k.now, Action::Script);
        }
    }

    /// Counts a request that went straight to the drive, which began on it at `start`.
    pub fn count_direct_io(&mut self, record: &BlockRecord, arrival: Time, start: Time, end: Time) {
        let Machine { storage: Some(storage), drive, .. } = &mut self.machine else { return };
        let (BlockRecord { lba, sectors, write, .. }, response) = (*record, end - arrival);
        let parts = Breakdown::drive_alone(end - start);
        storage.stack.requests.responses.edit(&self.k).add(write, sectors.into(), response, parts);
        self.io.history.add(Served::new(&self.k, drive, arrival, response, lba, write));
    }

    pub fn cut_storage_power(&mut self) {
        let Machine { storage: Some(storage), memory, .. } = &mut self.machine else { return };
        storage.lose_power(&self.k, memory);
        storage.stack.finished.retain(Job::is_write);
        self.io.script_waits = false;
        self.collect_io();
        self.take_ended_io();
    }

    fn collect_io(&mut self) {
        let Some(storage) = &mut self.machine.storage else { return };
        for (at, action) in storage.stack.due.drain(..) {
            self.agenda.schedule(at.max(self.k.now), Action::Storage(action));
        }
        for job in std::mem::take(&mut storage.stack.finished) {
            let sectors = job.data.as_deref().map(|data| data.as_chunks::<SECTOR_BYTES>().0);
            for (lba, n) in (job.lba..job.lba + job.sectors).zip(0..) {
                match (job.opcode, sectors.map(|sectors| &sectors[n])) {
                    (Opcode::Write, Some(bytes)) => self.note_write(lba, bytes, job.failed),
                    (Opcode::Read, bytes) if job.verify => self.grade_sector(lba, bytes),
                    _ => {}
                }
            }
        }
    }

    pub fn note_write(&mut self, lba: u64, bytes: &Sector, failed: bool) {
        if failed {
            self.io.unconfirmed.entry(lba).or_default().push(*bytes);
            self.io.sectors.note_attempt(lba, bytes);
        } else {
            self.io.unconfirmed.remove(&lba);
        }
        self.io.sectors.write(&self.k, lba, 0, if failed { &[] } else { bytes });
    }

    /// The first good read of an unconfirmed sector settles it.
    pub fn grade_sector(&mut self, lba: u64, bytes: Option<&Sector>) {
        let is_possible =
            |bytes: &&Sector| self.io.unconfirmed.get(&lba).is_some_and(|d| d.contains(bytes));
        if let Some(bytes) = bytes.filter(is_possible) {
            self.note_write(lba, bytes, false);
        }
        let grade = self.io.sectors.grade(lba, bytes);
        if grade == Outcome::Ok {
            self.io.unconfirmed.remove(&lba);
        }
        self.count_read(grade);
        self.io.last_read = Some((bytes.map(|bytes| Box::new(*bytes)), grade));
    }
}
