//! Ground truth: what the program really wrote, against which its reads are graded.

use crate::crypto::Fidelity;
use crate::kernel::{Fingerprint, Journal, Kernel, Metrics, Moment, SparseMap, Time, Tracked};
use crate::memory::hierarchy::Patch;
use crate::memory::{Hierarchy, LINE_BYTES, Line, LineAddr};
use crate::protocol::Outcome;
use crate::vm::{GuestLine, Mapping, Reached, Sharing, Tables};
use rustc_hash::FxHashSet;
use siphasher::sip::SipHasher13;
use std::collections::BTreeMap;
use std::ops::Range;

/// The grades of a read, from best to worst.
pub const GRADES: [Outcome; 5] =
    [Outcome::Ok, Outcome::Corrected, Outcome::Detected, Outcome::Stale, Outcome::Corrupt];

/// The latest value of every block of `N` bytes, and a hash of each earlier one.
#[derive(Clone)]
pub struct Ledger<const N: usize> {
    fidelity: Fidelity,
    /// In `timing` only an audit needs to know what was written.
    recording: bool,
    latest: SparseMap<[u8; N]>,
    earlier: FxHashSet<u64>,
    journal: Journal<u64, Option<[u8; N]>>,
}

fn fingerprint(index: u64, bytes: &[u8]) -> u64 {
    SipHasher13::new_with_keys(index, 0).hash(bytes)
}

impl<const N: usize> Ledger<N> {
    pub fn new(fidelity: Fidelity, audited: bool) -> Self {
        Self {
            fidelity,
            recording: audited || fidelity == Fidelity::Real,
            latest: SparseMap::default(),
            earlier: FxHashSet::default(),
            journal: Journal::default(),
        }
    }

    #[inline]
    pub fn write(&mut self, k: &Kernel, index: u64, offset: usize, bytes: &[u8]) {
        if !self.recording {
            return;
        }
        let old = self.latest.get(index).copied();
        self.journal.note(k, index, || old);
        let mut new = old.unwrap_or([0; N]);
        new[offset..][..bytes.len()].copy_from_slice(bytes);
        if let Some(old) = old.filter(|old| *old != new) {
            self.earlier.insert(fingerprint(index, &old));
        }
        self.latest.insert(index, new);
    }

    /// These blocks are as if never written.
    pub fn forget(&mut self, k: &Kernel, blocks: Range<u64>) {
        for index in self.written().into_iter().filter(|index| blocks.contains(index)) {
            let old = self.latest.remove(index);
            self.journal.note(k, index, || old);
        }
    }

    /// A write that may have taken effect. If its value comes back after another's, that is stale.
    pub fn note_attempt(&mut self, index: u64, bytes: &[u8; N]) {
        self.earlier.insert(fingerprint(index, bytes));
    }

    /// `read` is nothing after an alarm.
    #[inline]
    pub fn grade(&self, index: u64, read: Option<&[u8; N]>) -> Outcome {
        match read {
            None => Outcome::Detected,
            Some(_) if self.fidelity == Fidelity::Timing => Outcome::Unchecked,
            Some(bytes) if bytes == self.latest.get(index).unwrap_or(&[0; N]) => Outcome::Ok,
            Some(bytes)
                if *bytes == [0; N] || self.earlier.contains(&fingerprint(index, bytes)) =>
            {
                Outcome::Stale
            }
            Some(_) => Outcome::Corrupt,
        }
    }

    /// The last value written by a step, if there is one.
    pub fn latest(&self, moment: Moment, index: u64) -> Option<&[u8; N]> {
        self.journal.before(moment, index).map_or_else(|| self.latest.get(index), Option::as_ref)
    }

    pub fn fingerprint(&self, hasher: &mut Fingerprint) {
        hasher.add_set(self.latest.entries());
        hasher.add_set(&self.earlier);
    }

    /// Every block ever written, in order.
    pub fn written(&self) -> Vec<u64> {
        self.latest.sorted_keys()
    }
}

/// How many reads got each of `GRADES`.
#[derive(Clone, Copy, Default)]
pub struct Tally(pub [u64; GRADES.len()]);

impl Tally {
    pub fn add(&mut self, grade: Outcome) {
        if let Some(position) = GRADES.iter().position(|&known| known == grade) {
            self.0[position] += 1;
        }
    }

    pub fn worst(&self) -> Option<Outcome> {
        self.0.iter().rposition(|&count| count > 0).map(|position| GRADES[position])
    }

    pub fn metrics(this: Option<&Self>, key: &str, label: &str, help: &str, out: &mut Metrics) {
        out.count(key, label, help, this.map(|tally| tally.0.iter().sum()));
        for (position, grade) in GRADES.into_iter().enumerate() {
            let (name, count) = (grade.name(), this.map(|tally| tally.0[position]));
            out.count(
                format_args!("{key}.{name}"),
                name,
                format_args!("Those graded `{name}`."),
                count,
            );
        }
    }
}

#[derive(Clone)]
pub struct Observer {
    /// By physical line, whoever wrote it.
    pub memory: Ledger<{ LINE_BYTES as usize }>,
    /// By `GuestLine`: what each VM has at its own addresses, whatever the host does to its pages.
    pub guests: Ledger<{ LINE_BYTES as usize }>,
    /// The bits that the latest victim computed with.
    pub secret: Vec<bool>,
    /// How many of them the latest inference got right, and of how many.
    pub inferred: Tracked<Option<[u64; 2]>>,
    pub grades: Tracked<Tally>,
    /// The latest audit's grades.
    pub audit: Tracked<Option<Tally>>,
}

impl Observer {
    pub fn new(fidelity: Fidelity, audited: bool) -> Self {
        Self {
            memory: Ledger::new(fidelity, audited),
            guests: Ledger::new(fidelity, false),
            secret: Vec::new(),
            inferred: Tracked::default(),
            grades: Tracked::default(),
            audit: Tracked::default(),
        }
    }

    /// The ledger that an access is held to, and its line there.
    #[inline]
    pub fn ledger(&self, reached: Reached) -> (&Ledger<{ LINE_BYTES as usize }>, u64) {
        reached.guest.map_or((&self.memory, reached.line.index()), |guest| (&self.guests, guest.0))
    }

    /// A store counts for whoever made it, and for each VM that has agreed to share its page.
    #[inline]
    pub fn note_store(
        &mut self,
        k: &Kernel,
        tables: &Tables,
        reached: Reached,
        (offset, bytes): Patch<'_>,
    ) {
        let line = reached.line.index();
        self.memory.write(k, line, offset, bytes);
        if self.guests.recording {
            let sharers =
                tables.holding(line..line + 1).filter(|entry| entry.sharing == Sharing::Shared);
            for guest in sharers.filter_map(|entry| entry.reach(line).guest).chain(reached.guest) {
                self.guests.write(k, guest.0, offset, bytes);
            }
        }
    }

    /// Writes a whole line below the caches, and remembers it unless it is refused. Gives the time
    /// at which it was taken.
    #[inline]
    pub fn write_below(
        &mut self,
        k: &mut Kernel,
        (memory, tables): (&mut Hierarchy, &Tables),
        at: Time,
        (reached, bytes): (Reached, &Line),
    ) -> Time {
        if memory.controller.port.poison.admit(k, reached.line).is_err() {
            return at;
        }
        self.note_store(k, tables, reached, (0, bytes));
        memory.snoop_write(k, at, reached.line, bytes)
    }

    /// A VM takes a new page as it finds it, but for the addresses at which it expects other bytes.
    pub fn note_mapping(&mut self, k: &Kernel, mapping: &Mapping) {
        let lines = if self.guests.recording { self.memory.written() } else { Vec::new() };
        for line in lines.into_iter().filter(|line| mapping.physical_lines().contains(line)) {
            let guest =
                mapping.reach(line).guest.filter(|guest| self.guests.latest.get(guest.0).is_none());
            if let Some((guest, bytes)) = guest.zip(self.memory.latest.get(line)) {
                self.guests.write(k, guest.0, 0, bytes);
            }
        }
    }

    /// A VM has given these addresses up of its own accord.
    pub fn forget(&mut self, k: &Kernel, run: &Mapping) {
        let [first, end] =
            [run.guest, run.guest + run.lines].map(|line| GuestLine::new(run.serial, line).0);
        self.guests.forget(k, first..end);
    }

    /// What an audit reads: all that a VM wrote and still has an address for, and the host's lines.
    pub fn audited(&self, tables: &Tables) -> Vec<Reached> {
        let own = self.guests.written().into_iter().map(GuestLine).filter_map(|guest| {
            let vm = tables.vms.values().find(|vm| vm.serial == guest.serial())?;
            let (position, reached) = tables.translate(&vm.name, guest.line())?;
            (tables.mappings[position].sharing != Sharing::Shared).then_some(reached)
        });
        let physical = self.memory.written().into_iter().filter(|&line| !tables.is_abandoned(line));
        let all = physical.map(|line| tables.as_owned(LineAddr(line))).chain(own);
        let key = |reached: Reached| (reached.line.index(), reached.guest.map(|guest| guest.0));
        all.map(|reached| (key(reached), reached))
            .collect::<BTreeMap<_, _>>()
            .into_values()
            .collect()
    }

    pub fn metrics(this: Option<&Self>, moment: Moment, out: &mut Metrics) {
        let grades = this.filter(|observer| observer.memory.fidelity == Fidelity::Real);
        let help = "The program's reads, compared with what it really wrote.";
        Tally::metrics(
            grades.map(|observer| observer.grades.at(moment)),
            "reads",
            "Reads graded",
            help,
            out,
        );
        let audit = grades.and_then(|observer| observer.audit.at(moment).as_ref());
        Tally::metrics(audit, "audit", "Blocks audited", "What the latest `audit` read back.", out);
        let inferred = this.and_then(|observer| *observer.inferred.at(moment));
        let help =
            "How many bits of the victim's secret the latest `infer` got right. A coin gets half.";
        out.count(
            "inference.right_bits",
            "Bits inferred rightly",
            help,
            inferred.map(|bits| bits[0]),
        );
        out.count(
            "inference.bits",
            "Bits of the secret",
            "How many it tried.",
            inferred.map(|bits| bits[1]),
        );
    }
}
