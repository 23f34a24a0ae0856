//! Replaying the journal.

use super::{Integrity, tell};
use crate::integrity::{set_word, word};
use crate::kernel::Time;
use crate::nvme::{Bus, SECTOR_BYTES};
use crate::protocol::{DataKind, EventKind};
use std::collections::BTreeMap;

impl Integrity {
    /// Entries are never struck out, so an old one may outlive a newer write. A sector is therefore
    /// redone only from its newest entry, and only if it and its tag disagree.
    pub(super) fn replay_journal(&mut self, bus: &mut Bus<'_>) -> Time {
        let (format, mut done) = (&self.format, bus.k.now);
        let mut read = |bus: &mut Bus<'_>, sector, data| {
            let mut bytes = [0; SECTOR_BYTES];
            done = done.max(bus.private_read(bus.k.now, sector, data, &mut bytes).arrival);
            bytes
        };
        let mut newest = BTreeMap::new();
        for entry in (0..format.slots).map(|slot| format.journal_entry(slot)) {
            let Some(header) = format.decode(&read(bus, entry, DataKind::Mac)) else { continue };
            self.sequence = self.sequence.max(header.sequence);
            for (n, &tag) in (0..).zip(&header.tags) {
                let copy = (header.sequence, entry + 1 + n, tag);
                let known = newest.entry(header.lba + n).or_insert(copy);
                *known = copy.max(*known);
            }
        }
        let (mut mended, mut written) = (0, Time::ZERO);
        for (lba, (_, copy, tag)) in newest {
            let (tag_sector, position) = format.tag_of(lba);
            let mut tags = read(bus, tag_sector, DataKind::Mac);
            let home = read(bus, format.data(lba), DataKind::Ciphertext);
            if format.tag(lba, &home) == word(&tags, position) {
                continue;
            }
            let data = read(bus, copy, DataKind::Ciphertext);
            set_word(&mut tags, position, tag);
            let writes =
                [(format.data(lba), DataKind::Ciphertext, data), (tag_sector, DataKind::Mac, tags)];
            for (sector, kind, bytes) in writes {
                written =
                    written.max(bus.private_write(bus.k.now, sector, kind, &bytes, |_, _| {}));
            }
            mended += 1;
        }
        let done = done + (written - bus.k.now);
        bus.k.emit(EventKind::Update, || tell::replayed(mended).time(done));
        done
    }
}
