//! The journal: a circular log, which is replayed in order after a power cut or a reset.

use super::captions;
use super::format::{Format, Header};
use crate::integrity::set_word;
use crate::kernel::Time;
use crate::nvme::{Bus, SECTOR_BYTES};
use crate::protocol::{DataKind, EventKind};
use crate::storage::host::{Host, Job};
use std::collections::BTreeMap;

#[derive(Clone, Default)]
pub struct Journal {
    next: u64,
    /// The entries whose data and tags are not yet in their places, each with its job's slot.
    open: BTreeMap<u64, usize>,
    /// The slots of jobs that found the log full.
    waiting: Vec<usize>,
}

impl Journal {
    /// The header of a job's entry. Nothing while that would overwrite an open entry: `close`
    /// then wakes the job.
    pub fn append(&mut self, format: &Format, job: &Job) -> Option<Header> {
        let oldest_open = self.open.keys().next().copied().unwrap_or(self.next);
        if self.next - oldest_open == format.entries {
            self.waiting.push(job.slot);
            return None;
        }
        let sequence = self.next;
        self.next += 1;
        self.open.insert(sequence, job.slot);
        Some(Header { sequence, oldest_open, lba: job.lba, tags: job.tags.clone() })
    }

    pub fn close(&mut self, host: &mut Host, job: &Job) {
        self.open.retain(|_, slot| *slot != job.slot);
        host.woken.append(&mut self.waiting);
    }

    pub fn forget(&mut self) {
        self.open.clear();
        self.waiting.clear();
    }

    /// Copies to their places, oldest first, the entries that no header says are there already.
    /// It looks at neither data nor tags in place, so damage to them cannot bring an entry back.
    pub fn replay(&mut self, bus: &mut Bus<'_>, format: &Format) -> Time {
        let mut done = bus.k.now;
        let mut read = |bus: &mut Bus<'_>, sector, data| {
            let mut bytes = [0; SECTOR_BYTES];
            done = done.max(bus.private_read(bus.k.now, sector, data, &mut bytes).arrival);
            bytes
        };
        let (mut log, mut first) = (BTreeMap::new(), 0);
        for entry in (0..format.entries).map(|number| format.journal_entry(number)) {
            let Some(header) = format.decode(&read(bus, entry, DataKind::Mac)) else { continue };
            (first, self.next) =
                (header.oldest_open.max(first), self.next.max(header.sequence + 1));
            log.insert(header.sequence, (entry, header));
        }
        let (mut copied, mut written) = (0, bus.k.now);
        for (entry, header) in log.split_off(&first).into_values() {
            let (tag_sector, position) = format.tag_of(header.lba);
            let (mut tags, mut writes) = (read(bus, tag_sector, DataKind::Mac), Vec::new());
            for (n, &tag) in (0..).zip(&header.tags) {
                set_word(&mut tags, position + n as usize, tag);
                let data = read(bus, entry + 1 + n, DataKind::Ciphertext);
                writes.push((format.data(header.lba + n), DataKind::Ciphertext, data));
                copied += 1;
            }
            writes.push((tag_sector, DataKind::Mac, tags));
            for (sector, kind, bytes) in writes {
                written =
                    written.max(bus.private_write(bus.k.now, sector, kind, &bytes, |_, _| {}));
            }
        }
        let done = done + (written - bus.k.now);
        bus.k.emit(EventKind::Update, || captions::replayed(copied).time(done));
        done
    }
}
