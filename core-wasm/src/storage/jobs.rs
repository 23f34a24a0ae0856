//! The block layer: it cuts requests into jobs, keeps overlapping ones in order, and steps each.

use super::host::{Content, Job, Phase};
use super::protection::{Linear, Mapper, Move};
use super::{Breakdown, Stack, Work, captions};
use crate::kernel::{Kernel, Time};
use crate::nvme::{Bus, Fabric, Fault, Opcode, SECTOR_BYTES, Status};
use crate::protocol::EventKind;
use std::mem::take;

impl Job {
    fn payload(&self) -> Vec<u8> {
        let mut bytes = vec![0; self.bytes()];
        for (sector, lba) in bytes.chunks_mut(SECTOR_BYTES).zip(self.lba..) {
            let mut begin_with = |text: &[u8]| sector[..text.len()].copy_from_slice(text);
            match &self.content {
                Content::Zeros => {}
                Content::Text(text) => begin_with(text),
                Content::Unique => begin_with(format!("write {} at {lba}", self.id).as_bytes()),
            }
        }
        bytes
    }
}

impl Stack {
    fn is_behind(&self, job: &Job) -> bool {
        let mut earlier = self.jobs.iter().flatten().filter(|other| other.serial < job.serial);
        earlier.any(|earlier| job.conflicts_with(earlier))
    }

    /// A thread uses its own queue while that has room, and then the others.
    pub(super) fn admit(&mut self, bus: &mut Bus<'_>) {
        let (map, now) = (bus.fabric.map, bus.k.now);
        let ready = self.ready.unwrap_or_else(|| self.restart(bus));
        while let Some((id, request, assigned)) = self.requests.next() {
            if ready.max(request.arrival) > now {
                let at = ready.max(request.arrival);
                if self.next_admission.replace(at) != Some(at) {
                    self.schedule(at, Work::Admit);
                }
                return;
            }
            let first = request.thread % map.queues * map.depth;
            let mut slots = (first..map.slots()).chain(0..first);
            let Some(slot) = slots.find(|&slot| self.jobs[slot].is_none()) else { return };
            let lba = request.lba + assigned;
            self.serials += 1;
            let mut job = Job {
                serial: self.serials,
                id,
                slot,
                core: request.thread % self.host.cores.len(),
                opcode: request.opcode,
                lba,
                sectors: (request.sectors - assigned)
                    .min(self.longest)
                    .min(self.mapper.longest_run(lba)),
                is_first: assigned == 0,
                bio: assigned / self.longest,
                content: request.content.clone(),
                verify: request.verify,
                think: if assigned == 0 { request.think } else { Time::ZERO },
                phase: Phase::Filling,
                failed: false,
                data: None,
                stage: 0,
                tags: Vec::new(),
            };
            let keyed = bus.key_buffer(now, slot, request.key_id);
            self.requests.assign(&job);
            if self.is_behind(&job) {
                job.phase = Phase::Behind;
                bus.k.emit(EventKind::Update, || captions::behind(&job));
            } else {
                self.schedule(keyed, Work::Job(slot));
            }
            self.jobs.edit(bus.k)[slot] = Some(job);
        }
    }

    pub(super) fn step_job(&mut self, bus: &mut Bus<'_>, slot: usize) -> Result<(), Fault> {
        let Some(mut job) = self.jobs[slot].clone() else { return Ok(()) };
        let free = self.host.cores[job.core].until;
        if job.phase == Phase::Ending {
            self.finish(bus, job);
        } else if free > bus.k.now {
            self.schedule(free, Work::Job(slot));
        } else {
            bus.memory.switch(job.core);
            let next = self.advance(bus, &mut job);
            bus.memory.switch(0);
            let next = next?;
            self.jobs.edit(bus.k)[slot] = Some(job);
            next.into_iter().for_each(|at| self.schedule(at, Work::Job(slot)));
        }
        while let Some(woken) = self.host.woken.pop() {
            self.schedule(bus.k.now, Work::Job(woken));
        }
        Ok(())
    }

    /// Does a job's next piece of work on its core. Gives the time of the one after, if it is known.
    fn advance(&mut self, bus: &mut Bus<'_>, job: &mut Job) -> Result<Option<Time>, Fault> {
        let (now, buffer) = (bus.k.now, (job.slot, self.mapper.headroom()));
        let (phase, done) = match job.phase {
            Phase::Filling if job.is_write() => {
                let bytes = job.payload();
                let stored = bus.store_buffer(now, buffer, &bytes).map(|done| done + job.think);
                let span = self.host.run(bus.k, job, stored.unwrap_or_else(|failed| failed));
                let beneath = bus.beneath();
                bus.k.emit(EventKind::Transfer, || {
                    captions::filled(job, &bytes, beneath).busy(span)
                });
                job.data = Some(bytes.into());
                (Phase::Mapping, stored)
            }
            Phase::Filling => (Phase::Mapping, Ok(self.host.run(bus.k, job, now + job.think).end)),
            Phase::Reaped => {
                let done = self.host.run(bus.k, job, now + self.host.complete).end;
                (Phase::Mapping, if job.failed { Err(done) } else { Ok(done) })
            }
            Phase::Mapping => {
                let mapper: &mut dyn Mapper =
                    if job.opcode == Opcode::Flush { &mut Linear } else { &mut *self.mapper };
                match mapper.advance(bus, &mut self.host, job) {
                    Move::Issue(transfer) => {
                        let start = now.max(self.host.cores[job.core].until) + self.host.submit;
                        let done = self.driver.submit(bus, start, job.slot, transfer)?;
                        self.host.run(bus.k, job, done);
                        job.phase = Phase::InFlight;
                        return Ok(None);
                    }
                    Move::Wait => return Ok(None),
                    Move::At(time) => (Phase::Mapping, Ok(time)),
                    Move::Done(time) if job.opcode == Opcode::Read && job.verify => {
                        (Phase::Consuming, Ok(time))
                    }
                    Move::Done(time) => (Phase::Ending, Ok(time)),
                    Move::Failed(time) => (Phase::Ending, Err(time)),
                }
            }
            Phase::Consuming => {
                let mut bytes = vec![0; job.bytes()];
                let loaded = bus.load_buffer(now, buffer, &mut bytes);
                let span = self.host.run(bus.k, job, loaded.unwrap_or_else(|failed| failed));
                let beneath = bus.beneath();
                if loaded.is_ok() {
                    bus.k.emit(EventKind::Transfer, || {
                        captions::consumed(job, &bytes, beneath).busy(span)
                    });
                    job.data = Some(bytes.into());
                }
                (Phase::Ending, loaded)
            }
            Phase::Behind | Phase::InFlight | Phase::Ending => return Ok(None),
        };
        (job.phase, job.failed) = if done.is_ok() { (phase, false) } else { (Phase::Ending, true) };
        Ok(Some(done.unwrap_or_else(|failed| failed)))
    }

    pub(super) fn interrupt(&mut self, bus: &mut Bus<'_>, queue: usize) -> Result<(), Fault> {
        while let Some((slot, status, done)) = self.driver.reap(bus, queue)? {
            if let Some(job) = &mut self.jobs.edit(bus.k)[slot] {
                (job.phase, job.failed) = (Phase::Reaped, status != Status::SUCCESS);
            }
            self.schedule(done, Work::Job(slot));
        }
        Ok(())
    }

    fn finish(&mut self, bus: &mut Bus<'_>, job: Job) {
        self.jobs.edit(bus.k)[job.slot] = None;
        self.mapper.release(bus.k, &mut self.host, &job);
        self.retire(bus.k, bus.fabric, job);
        for slot in 0..self.jobs.len() {
            let is_free = |job: &Job| job.phase == Phase::Behind && !self.is_behind(job);
            if self.jobs[slot].as_ref().is_some_and(is_free) {
                self.jobs.edit(bus.k)[slot].iter_mut().for_each(|job| job.phase = Phase::Filling);
                self.schedule(bus.k.now, Work::Job(slot));
            }
        }
        self.admit(bus);
    }

    pub(super) fn retire(&mut self, k: &Kernel, fabric: &mut Fabric, job: Job) {
        let (cores, commands) =
            (take(&mut self.host.spent[job.slot]), take(&mut fabric.spent[job.slot]));
        self.requests.settle(k, &job, Breakdown::of(cores, commands));
        self.finished.push(job);
    }
}
