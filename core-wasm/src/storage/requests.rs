//! Requests, from their arrival until their last job is over.

use super::Breakdown;
use super::host::{Job, Request};
use super::responses::Responses;
use crate::kernel::{Kernel, Time, Tracked};
use crate::nvme::Opcode;
use std::collections::{BTreeMap, VecDeque};

/// A request that is over.
#[derive(Clone, Copy)]
pub struct Ended {
    pub id: u64,
    pub thread: usize,
    pub opcode: Opcode,
    pub lba: u64,
    pub response: Time,
    pub failed: bool,
}

#[derive(Clone)]
struct Open {
    request: Request,
    /// The sectors that have been given to jobs.
    assigned: u64,
    jobs: u64,
    failed: bool,
}

#[derive(Clone, Default)]
pub struct Requests {
    open: BTreeMap<u64, Open>,
    /// Those with sectors that no job has yet, oldest first.
    waiting: VecDeque<u64>,
    submitted: u64,
    pub ended: Vec<Ended>,
    pub responses: Tracked<Responses>,
}

impl Requests {
    pub fn outstanding(&self) -> usize {
        self.open.len()
    }

    pub(super) fn push(&mut self, request: Request) -> u64 {
        self.submitted += 1;
        self.open.insert(self.submitted, Open { request, assigned: 0, jobs: 0, failed: false });
        self.waiting.push_back(self.submitted);
        self.submitted
    }

    /// The oldest waiting request, with its number and how many of its sectors have jobs.
    pub(super) fn next(&self) -> Option<(u64, &Request, u64)> {
        let (&id, open) = self.open.get_key_value(self.waiting.front()?)?;
        Some((id, &open.request, open.assigned))
    }

    pub(super) fn assign(&mut self, job: &Job) {
        let Some(open) = self.open.get_mut(&job.id) else { return };
        (open.assigned, open.jobs) = (open.assigned + job.sectors, open.jobs + 1);
        if open.assigned == open.request.sectors {
            self.waiting.pop_front();
        }
    }

    pub(super) fn settle(&mut self, k: &Kernel, job: &Job, parts: Breakdown) {
        let Some(open) = self.open.get_mut(&job.id) else { return };
        (open.jobs, open.failed) = (open.jobs - 1, open.failed || job.failed);
        if open.jobs > 0 || open.assigned < open.request.sectors {
            return;
        }
        let Request { opcode, lba, sectors, arrival, thread, .. } = open.request;
        let (response, failed) = (k.now - arrival, open.failed);
        self.open.remove(&job.id);
        if opcode != Opcode::Flush {
            self.responses.edit(k).add(opcode == Opcode::Write, sectors, response, parts);
        }
        self.ended.push(Ended { id: job.id, thread, opcode, lba, response, failed });
    }

    pub(super) fn clear(&mut self) {
        self.open.clear();
        self.waiting.clear();
    }
}
