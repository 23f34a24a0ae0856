//! The host's cores, and the jobs that they work on.

use super::settings::{COMPLETE, CORES, SUBMIT};
use crate::kernel::{Kernel, Moment, Span, Time, Tracked};
use crate::nvme::Opcode;
use crate::scenario::Settings;
use std::rc::Rc;

/// What a write puts in its sectors.
#[derive(Clone)]
pub enum Content {
    Zeros,
    /// The same in each sector, padded with zeros.
    Text(Rc<[u8]>),
    /// A value that no other request or sector has.
    Unique,
}

/// A block request, of any length.
#[derive(Clone)]
pub struct Request {
    pub opcode: Opcode,
    pub lba: u64,
    pub sectors: u64,
    /// Its response time counts from here.
    pub arrival: Time,
    /// The thread that makes it, which chooses its core and its queue.
    pub thread: usize,
    pub content: Content,
    /// Whether the program loads what it has read. Only then is a read graded.
    pub verify: bool,
    /// Its core's other work, before it is submitted.
    pub think: Time,
    /// Under TME-MK, the KeyID of its buffers: that of the VM that makes it.
    pub key_id: u16,
}

impl Request {
    pub fn new(opcode: Opcode, lba: u64, sectors: u64, arrival: Time) -> Self {
        Self {
            opcode,
            lba,
            sectors,
            arrival,
            thread: 0,
            content: Content::Unique,
            verify: true,
            think: Time::ZERO,
            key_id: 0,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    /// An earlier job on the same sectors is not over.
    Behind,
    Filling,
    Mapping,
    InFlight,
    Reaped,
    Consuming,
    Ending,
}

/// As much of a request as one buffer holds.
#[derive(Clone)]
pub struct Job {
    /// Jobs are numbered in the order of their requests.
    pub serial: u64,
    pub id: u64,
    pub slot: usize,
    pub core: usize,
    pub opcode: Opcode,
    pub lba: u64,
    pub sectors: u64,
    pub is_first: bool,
    /// Which of its request's commands it would be in, if no mapper cut those shorter.
    pub bio: u64,
    pub content: Content,
    pub verify: bool,
    pub think: Time,
    pub phase: Phase,
    pub failed: bool,
    /// What the program stored or loaded.
    pub data: Option<Rc<[u8]>>,
    /// For the mapper's use.
    pub stage: u8,
    pub tags: Vec<u64>,
}

impl Job {
    /// Whether the order of the two matters. A flush follows every earlier write.
    pub fn conflicts_with(&self, earlier: &Self) -> bool {
        let overlap =
            self.lba < earlier.lba + earlier.sectors && earlier.lba < self.lba + self.sectors;
        match self.opcode {
            Opcode::Flush => earlier.is_write(),
            _ => overlap && (self.is_write() || earlier.is_write()),
        }
    }
}

/// Time on the cores, summed.
#[derive(Clone, Copy, Default)]
pub struct CoreTime {
    /// In the program and the driver.
    pub host: Time,
    pub cipher: Time,
}

/// What a core was last given to do.
#[derive(Clone, Copy, Default)]
pub struct Shift {
    pub until: Time,
    pub slot: usize,
    pub is_cipher: bool,
}

#[derive(Clone)]
pub struct Host {
    pub cores: Tracked<Vec<Shift>>,
    pub submit: Time,
    pub complete: Time,
    pub time: Tracked<CoreTime>,
    /// By slot, for the job that has it.
    pub spent: Vec<CoreTime>,
    /// The slots of waiting jobs that can go on.
    pub woken: Vec<usize>,
}

impl Host {
    pub fn new(settings: &Settings, slots: usize) -> Self {
        Self {
            cores: Tracked::new(vec![Shift::default(); settings.whole(&CORES) as usize]),
            submit: settings.time(&SUBMIT),
            complete: settings.time(&COMPLETE),
            time: Tracked::default(),
            spent: vec![CoreTime::default(); slots],
            woken: Vec::new(),
        }
    }

    /// The mean time for which a core has worked.
    pub fn busy(&self, moment: Moment) -> Time {
        let time = self.time.at(moment);
        (time.host + time.cipher).share(1, self.cores.len() as u64)
    }

    /// A core that is free now, or when the first will be.
    pub fn idle_core(&self, now: Time) -> Result<usize, Time> {
        let first = self.cores.iter().map(|shift| shift.until).zip(0..).min().unwrap_or_default();
        if first.0 <= now { Ok(first.1) } else { Err(first.0) }
    }

    /// Occupies a core from when it is free.
    pub fn work(&mut self, k: &Kernel, core: usize, shift: Shift) -> Span {
        let start = k.now.max(self.cores[core].until);
        self.cores.edit(k)[core] = shift;
        for time in [self.time.edit(k), &mut self.spent[shift.slot]] {
            *if shift.is_cipher { &mut time.cipher } else { &mut time.host } += shift.until - start;
        }
        Span { lane: "Cores", start, end: shift.until }
    }

    /// The job's own core runs the program or the driver.
    pub fn run(&mut self, k: &Kernel, job: &Job, until: Time) -> Span {
        self.work(k, job.core, Shift { until, slot: job.slot, is_cipher: false })
    }
}
