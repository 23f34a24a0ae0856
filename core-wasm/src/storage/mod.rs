//! The host's path to the drive: requests become jobs, a mapper turns jobs into NVMe commands, and
//! a gate passes their DMA. `docs/storage.md` describes the model.

mod breakdown;
mod captions;
mod crypt;
mod drain_client;
pub mod fio;
mod host;
pub mod integrity;
mod jobs;
mod metrics;
mod protection;
mod requests;
mod responses;
pub mod settings;
pub mod shield;

pub use breakdown::Breakdown;
pub use captions::HOST_CORE;
pub use host::{Content, Job, Phase, Request};
pub use protection::{PROTECTION, Scheme, chosen, setting_groups};
pub use requests::Ended;

use crate::crypto::Keys;
use crate::drive::{self, Drive, Provision};
use crate::kernel::{Kernel, Time, Tracked};
use crate::memory::{Borrower, Hierarchy, Layout};
use crate::nvme::settings::{MAX_TRANSFER, TIMEOUT};
use crate::nvme::{self, Bus, Controller, Direct, Driver, Fabric, Fault, Gate, HostMap, Step};
use crate::protocol::DataKind;
use crate::scenario::Settings;
use host::Host;
use integrity::Integrity;
use protection::{Mapper, Parts, Site};
use requests::Requests;
use shield::{Hybrid, Shield};
use std::any::Any;

const SECTOR: u64 = nvme::SECTOR_BYTES as u64;

/// One unit of storage work. One from before a reset or a power cut does nothing.
#[derive(Clone, Copy)]
pub struct Action {
    generation: u64,
    work: Work,
}

#[derive(Clone, Copy)]
enum Work {
    /// Waiting requests take the free slots.
    Admit,
    Job(usize),
    Nvme(Step),
}

#[derive(Clone)]
pub struct Storage {
    pub scheme: &'static Scheme,
    pub fabric: Fabric,
    pub stack: Stack,
}

/// All that works over the `Bus`.
#[derive(Clone)]
pub struct Stack {
    pub host: Host,
    pub requests: Requests,
    /// By slot.
    pub jobs: Tracked<Vec<Option<Job>>>,
    pub driver: Driver,
    pub shield: Option<Shield>,
    mapper: Box<dyn Mapper>,
    controller: Controller,
    /// The most sectors in a job.
    longest: u64,
    serials: u64,
    timeout: Time,
    /// NVMe steps on the agenda. With none, a command in flight can only time out.
    nvme_steps: u64,
    generation: u64,
    /// When the queues can be used; nothing while they must first be reset.
    ready: Option<Time>,
    /// When `admit` last asked to be called again, so that it asks only once.
    next_admission: Option<Time>,
    /// What the latest unit leaves for the machine's owner: actions, and jobs that are over.
    pub due: Vec<(Time, Action)>,
    pub finished: Vec<Job>,
}

/// A storage stack, with what it asks of the drive and of the memory controller.
pub type Built = (Option<Storage>, Provision, Option<Box<dyn Borrower>>);

impl Storage {
    pub fn build(settings: &Settings, keys: &Keys, layout: &mut Layout) -> Built {
        let (scheme, sectors) = (chosen(settings), settings.whole(&drive::settings::SIZE) / SECTOR);
        let (features, longest) = (scheme.features, settings.whole(&MAX_TRANSFER) / SECTOR);
        let map = HostMap::reserve(settings, (longest + u64::from(features.tags)) * SECTOR, layout);
        let Parts { mapper, shield, borrower, provision } =
            (scheme.build)(&mut Site { settings, keys, layout, map, sectors, longest });
        let stack = Stack {
            host: Host::new(settings, map.slots()),
            requests: Requests::default(),
            jobs: Tracked::new(vec![None; map.slots()]),
            driver: Driver::new(&map),
            shield,
            mapper,
            controller: Controller::new(&map),
            longest,
            serials: 0,
            timeout: settings.time(&TIMEOUT),
            nvme_steps: 0,
            generation: 0,
            ready: Some(Time::ZERO),
            next_admission: None,
            due: Vec::new(),
            finished: Vec::new(),
        };
        let on_link =
            if provision.host_encrypts { DataKind::Ciphertext } else { DataKind::Plaintext };
        (
            Some(Self { scheme, fabric: Fabric::new(settings, map, on_link), stack }),
            provision,
            borrower,
        )
    }

    pub fn integrity(&self) -> Option<&Integrity> {
        (&*self.stack.mapper as &dyn Any).downcast_ref()
    }

    /// The sector of the drive that holds one of the program's.
    pub fn physical(&self, lba: u64) -> u64 {
        self.integrity().map_or(lba, |integrity| integrity.format.data(lba))
    }

    /// Whether memory's own events are now left out of the story.
    pub fn is_folding(&self) -> bool {
        self.fabric.folds() && self.stack.requests.outstanding() > 0
    }

    /// The most lines that a drain can have to save for storage.
    pub fn most_dirty_lines(&self) -> u64 {
        let in_flight = self.fabric.map.slots() as u64 * self.stack.longest;
        self.stack.shield.as_ref().map_or(0, |shield| shield.most_dirty_lines(in_flight))
    }

    /// Queues a request behind those before it, and gives its number.
    pub fn submit(&mut self, request: Request) -> u64 {
        self.stack.schedule(request.arrival, Work::Admit);
        self.stack.requests.push(request)
    }

    pub fn act(
        &mut self,
        k: &mut Kernel,
        memory: &mut Hierarchy,
        drive: &mut Drive,
        action: Action,
    ) {
        let (stack, bus) =
            (&mut self.stack, &mut Bus { k, memory, drive, fabric: &mut self.fabric });
        if action.generation != stack.generation {
            return;
        }
        let result = match action.work {
            Work::Admit => {
                stack.admit(bus);
                Ok(())
            }
            Work::Job(slot) => stack.step_job(bus, slot),
            Work::Nvme(step) => stack.step_nvme(bus, step),
        };
        if let Err(fault) = result {
            Driver::report(bus.k, fault);
            bus.fabric.counts.edit(bus.k).resets += 1;
            stack.abandon(bus.k, bus.fabric);
            stack.schedule(bus.k.now, Work::Admit);
        }
        if stack.nvme_steps == 0 && bus.fabric.due.is_empty() && stack.driver.is_waiting() {
            stack.schedule(bus.k.now + stack.timeout, Work::Nvme(Step::Timeout));
        }
        stack.nvme_steps += bus.fabric.due.len() as u64;
        bus.fabric.due.drain(..).for_each(|(at, step)| stack.schedule(at, Work::Nvme(step)));
    }

    /// One unit of `flush all`. Gives the time of the next, or nothing when all is on the media.
    pub fn flush(
        &mut self,
        k: &mut Kernel,
        memory: &mut Hierarchy,
        drive: &mut Drive,
    ) -> Option<Time> {
        let (stack, bus) =
            (&mut self.stack, &mut Bus { k, memory, drive, fabric: &mut self.fabric });
        if stack.ready.is_none() {
            return Some(stack.restart(bus));
        }
        if let Some(shield) = &mut stack.shield {
            if let Some(done) = shield.metadata.flush_next(bus) {
                return Some(done);
            }
            shield.metadata.erase(bus.k);
        }
        stack.mapper.forget(bus.k);
        Hybrid::of_mut(bus.memory).into_iter().for_each(Hybrid::forget);
        bus.drive.sync_step(bus.k, bus.k.now)
    }

    /// Every request is lost. D-Shield's dirty metadata stays for the drain.
    pub fn lose_power(&mut self, k: &Kernel, memory: &mut Hierarchy) {
        self.stack.requests.clear();
        self.stack.abandon(k, &mut self.fabric);
        self.stack.host.cores.edit(k).fill(Default::default());
        self.fabric.link.cancel_all();
        Hybrid::of_mut(memory).into_iter().for_each(Hybrid::forget);
    }
}

impl Stack {
    fn schedule(&mut self, at: Time, work: Work) {
        self.due.push((at, Action { generation: self.generation, work }));
    }

    fn step_nvme(&mut self, bus: &mut Bus<'_>, step: Step) -> Result<(), Fault> {
        self.nvme_steps -= u64::from(step != Step::Timeout);
        let gate: &mut dyn Gate = match &mut self.shield {
            Some(shield) => shield,
            None => &mut Direct,
        };
        match step {
            Step::Doorbell { queue, tail } => self.controller.doorbell(bus, gate, queue, tail),
            Step::Serve(key) => self.controller.serve(bus, gate, key),
            Step::Gate(work) if gate.resume(bus, work) => self.controller.wake(bus, gate),
            Step::Interrupt { queue } => return self.interrupt(bus, queue),
            Step::Timeout if self.nvme_steps == 0 && self.driver.is_waiting() => {
                return Err(Fault::Silence);
            }
            Step::Gate(_) | Step::Timeout => {}
        }
        Ok(())
    }

    /// Fails every job, and leaves the queues to be reset before their next use.
    fn abandon(&mut self, k: &Kernel, fabric: &mut Fabric) {
        (self.generation, self.nvme_steps, self.ready) = (self.generation + 1, 0, None);
        (self.driver, self.controller) = (Driver::new(&fabric.map), Controller::new(&fabric.map));
        self.next_admission = None;
        fabric.due.clear();
        fabric.ring_entries.set(k, Default::default());
        self.mapper.forget(k);
        self.host.woken.clear();
        self.shield.iter_mut().for_each(|shield| shield.abandon(k));
        let jobs: Vec<Job> = self.jobs.edit(k).iter_mut().filter_map(Option::take).collect();
        jobs.into_iter().for_each(|job| self.retire(k, fabric, Job { failed: true, ..job }));
    }

    fn restart(&mut self, bus: &mut Bus<'_>) -> Time {
        let reset = self.driver.reset(bus).max(self.mapper.repair(bus));
        let ready = self.shield.as_mut().map_or(reset, |shield| shield.repair(bus).max(reset));
        *self.ready.insert(ready)
    }
}
