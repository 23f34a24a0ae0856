//! dm-integrity beneath dm-crypt: a keyed tag for each sector, a cache of tags, and a journal.
//!
//! A job's buffer begins with one sector for a journal header or a tag sector. A write is complete
//! only when journal, data and tags are all on the drive, so the tag cache is never dirty.

mod captions;
mod format;
mod journal;

pub use format::{Format, Purpose};

use super::crypt::{Crypt, DM_CRYPT, Pass};
use super::host::{Host, Job};
use super::protection::{Features, Mapper, Move, Parts, Scheme, Site};
use super::settings::{JOURNAL, TAG_CACHE, TAG_HANDOFF, TAG_RATE};
use crate::cache::{Cache, Entry, Slot};
use crate::integrity::{set_word, word};
use crate::kernel::{Kernel, Time};
use crate::nvme::{Bus, Opcode, SECTOR_BYTES, Transfer};
use crate::protocol::{Choice, DataKind, EventKind, Operand, Operation, Promise, Violation};
use crate::scenario::Settings;
use format::LONGEST_JOB;
use journal::Journal;
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

pub static DM_INTEGRITY: Scheme = Scheme {
    choice: Choice {
        value: "dm-integrity",
        label: "dm-crypt + dm-integrity",
        help: "Adds a keyed tag for each sector, and a journal; there is no tree.",
    },
    promises: &[Promise::Secrecy, Promise::Integrity],
    features: Features { tags: true, ..DM_CRYPT.features },
    settings: None,
    build,
};

fn build(&mut Site { settings, keys, map, sectors, longest, .. }: &mut Site<'_>) -> Parts {
    let crypt = Crypt::new(settings, keys).with_handoff(settings.time(&TAG_HANDOFF));
    let format = Format::new(crypt, keys, sectors, map.slots() as u64, longest);
    let (reserved, boot) = (format.reserved_sectors(), Rc::new(format.clone()));
    Parts::in_software(Integrity::new(settings, format)).encrypting(boot, reserved)
}

const HEADROOM: u64 = SECTOR_BYTES as u64;

#[derive(Clone, Copy)]
enum Stage {
    Cipher,
    Journal,
    Data,
    FindTags,
    TakeTags,
    WriteTags,
}

const WRITE: &[Stage] = {
    use Stage::*;
    &[Cipher, Journal, Data, FindTags, TakeTags, WriteTags]
};
const READ: &[Stage] = &[Stage::FindTags, Stage::TakeTags, Stage::Data, Stage::Cipher];

#[derive(Clone)]
pub struct Integrity {
    pub format: Format,
    pub cache: Cache,
    byte_ps: f64,
    journal: Option<Journal>,
    /// For each tag sector that is being fetched or written: the slot that does so, then those
    /// that wait. Two writes of one tag sector could otherwise land in the wrong order.
    locks: BTreeMap<u64, VecDeque<usize>>,
    /// Until when a core works on a bio, by its request and number. Linux gives a whole bio to one
    /// worker, so the jobs that we cut it into take turns.
    working: BTreeMap<(u64, u64), Time>,
}

impl Integrity {
    pub fn new(settings: &Settings, format: Format) -> Self {
        Self {
            format,
            cache: Cache::new(&TAG_CACHE, settings, SECTOR_BYTES).with_hashed_sets(),
            byte_ps: 1e12 / settings.quantity(&TAG_RATE),
            journal: settings.flag(&JOURNAL).then(Journal::default),
            locks: BTreeMap::new(),
            working: BTreeMap::new(),
        }
    }

    fn lock(&mut self, sector: u64, slot: usize) -> bool {
        let line = self.locks.entry(sector).or_default();
        if !line.contains(&slot) {
            line.push_back(slot);
        }
        line[0] == slot
    }

    fn unlock(&mut self, host: &mut Host, sector: u64, slot: usize) {
        let Some(line) = self.locks.get_mut(&sector).filter(|line| line[0] == slot) else { return };
        line.pop_front();
        match line.front() {
            Some(&next) => host.woken.push(next),
            None => _ = self.locks.remove(&sector),
        }
    }

    /// A core that can take the job now, or when to ask again.
    fn worker(&mut self, host: &Host, job: &Job, now: Time) -> Result<usize, Time> {
        self.working.retain(|_, until| *until > now);
        self.working
            .get(&(job.id, job.bio))
            .map_or_else(|| host.idle_core(now), |&until| Err(until))
    }

    /// Encrypts and tags a write, or checks and decrypts a read.
    fn cipher(&mut self, bus: &mut Bus<'_>, host: &mut Host, job: &mut Job, core: usize) -> Move {
        let extra = Time((job.bytes() as f64 * self.byte_ps) as u64);
        let (mut tags, mut first) = (Vec::new(), None);
        let pass = Pass { core, first: HEADROOM, extra };
        let done = self.format.crypt.pass(bus, host, job, pass, |bus, ciphertext| {
            let sectors = ciphertext.chunks(SECTOR_BYTES).zip(job.lba..);
            tags.extend(sectors.map(|(sector, lba)| self.format.tag(lba, sector)));
            if job.is_write() {
                first = bus.k.recorder.may_be_heard().then(|| ciphertext[..SECTOR_BYTES].to_vec());
                return true;
            }
            let wrong = tags.iter().zip(&job.tags).position(|(ours, stored)| ours != stored);
            let n = wrong.unwrap_or(0);
            let checked = || {
                let (lba, bytes) =
                    (job.lba + n as u64, &ciphertext[n * SECTOR_BYTES..][..SECTOR_BYTES]);
                let ours = self.format.explain_tag(
                    lba,
                    bytes,
                    Operand::word("computed now", DataKind::Mac, tags[n]),
                );
                let operations = Operation::checked(
                    ours,
                    self.format.stored_tag("stored tag", lba, job.tags[n]),
                );
                captions::checked(job, core, n as u64, tags[n], job.tags[n])
                    .computes(format!("sector {lba}"), operations)
            };
            bus.k.check(Violation::Mac, wrong.is_none(), checked).is_ok()
        });
        job.tags = tags;
        self.working.insert((job.id, job.bio), host.cores[core].until);
        if job.is_write() && done.is_ok() {
            bus.k.emit(EventKind::Hash, || {
                let tag = self.format.stored_tag("new tag", job.lba, job.tags[0]);
                let operations = first.map(|bytes| self.format.explain_tag(job.lba, &bytes, tag));
                captions::tagged(job, core)
                    .computes(format!("sector {}", job.lba), operations.unwrap_or_default())
            });
        }
        done.map_or_else(Move::Failed, Move::At)
    }

    fn journal(
        &mut self,
        bus: &mut Bus<'_>,
        host: &mut Host,
        job: &Job,
    ) -> Result<(Move, u8), Time> {
        let header = self.journal.as_mut().and_then(|journal| journal.append(&self.format, job));
        let Some(header) = header else { return Ok((Move::Wait, 0)) };
        let done = bus.store_buffer(bus.k.now, (job.slot, 0), &self.format.encode(&header))?;
        host.run(bus.k, job, done);
        let lba = self.format.journal_entry(header.sequence);
        bus.k.emit(EventKind::Request, || captions::journalling(job, lba));
        Ok((Move::Issue(Transfer { lba, sectors: job.sectors + 1, ..job.transfer() }), 1))
    }

    /// A read copies its tags out of a cached sector. A write changes them, in cache and buffer.
    fn use_tags(
        &mut self,
        bus: &mut Bus<'_>,
        host: &mut Host,
        job: &mut Job,
        slot: Slot,
        at: Time,
    ) -> Result<Move, Time> {
        let ((sector, first), mut bytes) =
            (self.format.tag_of(job.lba), self.cache.bytes(slot).to_vec());
        let mut done = at;
        if job.is_write() {
            job.tags.iter().zip(first..).for_each(|(&tag, n)| set_word(&mut bytes, n, tag));
            self.cache.fill(bus.k, slot, Entry { tag: sector, dirty: false }, &bytes);
            done = bus.store_buffer(at, (job.slot, 0), &bytes)?;
            bus.k.emit(EventKind::Update, || {
                captions::retagged(job, sector, self.cache.place(slot))
            });
        } else {
            job.tags = (first..first + job.sectors as usize).map(|n| word(&bytes, n)).collect();
            self.unlock(host, sector, job.slot);
        }
        Ok(Move::At(host.run(bus.k, job, done).end))
    }

    /// Gives the move, and how many stages it completes.
    fn work(
        &mut self,
        bus: &mut Bus<'_>,
        host: &mut Host,
        job: &mut Job,
        stage: Stage,
    ) -> Result<(Move, u8), Time> {
        let (now, sector) = (bus.k.now, self.format.tag_of(job.lba).0);
        let tags = |opcode| Move::Issue(Transfer { opcode, lba: sector, sectors: 1, offset: 0 });
        let needs_lock = job.is_write() || self.cache.find(sector).is_none();
        Ok(match stage {
            Stage::Cipher => match self.worker(host, job, now) {
                Ok(core) => {
                    (self.cipher(bus, host, job, core), 1 + u8::from(self.journal.is_none()))
                }
                Err(free) => (Move::At(free), 0),
            },
            Stage::Journal => self.journal(bus, host, job)?,
            Stage::Data => {
                let lba = self.format.data(job.lba);
                (Move::Issue(Transfer { lba, offset: HEADROOM, ..job.transfer() }), 1)
            }
            Stage::FindTags if needs_lock && !self.lock(sector, job.slot) => (Move::Wait, 0),
            Stage::FindTags => match self.cache.lookup(bus.k, sector) {
                Some(slot) => {
                    bus.k.emit(EventKind::Hit, || captions::hit(job, self.cache.place(slot)));
                    (self.use_tags(bus, host, job, slot, now)?, 2)
                }
                None => {
                    bus.k.emit(EventKind::Miss, || captions::miss(job, sector));
                    (tags(Opcode::Read), 1)
                }
            },
            Stage::TakeTags => {
                let mut bytes = [0; SECTOR_BYTES];
                let loaded = bus.load_buffer(now, (job.slot, 0), &mut bytes)?;
                let slot = self.cache.victim(sector);
                self.cache.fill(bus.k, slot, Entry { tag: sector, dirty: false }, &bytes);
                let beneath = bus.beneath();
                bus.k.emit(EventKind::Fill, || {
                    captions::filled(job, sector, self.cache.place(slot), beneath)
                });
                (self.use_tags(bus, host, job, slot, loaded)?, 1)
            }
            Stage::WriteTags => (tags(Opcode::Write), 1),
        })
    }
}

impl Mapper for Integrity {
    fn advance(&mut self, bus: &mut Bus<'_>, host: &mut Host, job: &mut Job) -> Move {
        let stages = if job.is_write() { WRITE } else { READ };
        let Some(&stage) = stages.get(job.stage as usize) else { return Move::Done(bus.k.now) };
        let (next, completed) =
            self.work(bus, host, job, stage).unwrap_or_else(|failed| (Move::Failed(failed), 0));
        job.stage += completed;
        next
    }

    /// After a failure the cached tags may be forged, or newer than the drive's.
    fn release(&mut self, k: &Kernel, host: &mut Host, job: &Job) {
        let sector = self.format.tag_of(job.lba).0;
        self.unlock(host, sector, job.slot);
        self.journal.iter_mut().for_each(|journal| journal.close(host, job));
        if let Some(slot) = self.cache.find(sector).filter(|_| job.failed) {
            self.cache.remove(k, slot);
        }
    }

    fn headroom(&self) -> u64 {
        HEADROOM
    }

    fn longest_run(&self, lba: u64) -> u64 {
        LONGEST_JOB - lba % LONGEST_JOB
    }

    fn forget(&mut self, k: &Kernel) {
        self.cache.erase(k);
        self.locks.clear();
        self.working.clear();
        self.journal.iter_mut().for_each(Journal::forget);
    }

    fn reset_metrics(&mut self, k: &Kernel) {
        self.cache.stats.set(k, Default::default());
    }

    fn repair(&mut self, bus: &mut Bus<'_>) -> Time {
        let now = bus.k.now;
        self.journal.as_mut().map_or(now, |journal| journal.replay(bus, &self.format))
    }
}
