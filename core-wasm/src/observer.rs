//! Ground truth: what the program really wrote, against which its reads are graded.

use crate::crypto::Fidelity;
use crate::kernel::{Fingerprint, Journal, Kernel, Metrics, Moment, SparseMap, Time, Tracked};
use crate::memory::{Hierarchy, LINE_BYTES, Line, LineAddr};
use crate::protocol::Outcome;
use rustc_hash::FxHashSet;
use siphasher::sip::SipHasher13;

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

    pub fn fingerprint(&self, print: &mut Fingerprint) {
        print.add_set(self.latest.entries());
        print.add_set(&self.earlier);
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
    pub memory: Ledger<{ LINE_BYTES as usize }>,
    pub grades: Tracked<Tally>,
    /// The latest audit's grades.
    pub audit: Tracked<Option<Tally>>,
}

impl Observer {
    pub fn new(fidelity: Fidelity, audited: bool) -> Self {
        Self {
            memory: Ledger::new(fidelity, audited),
            grades: Tracked::default(),
            audit: Tracked::default(),
        }
    }

    /// Writes a whole line below the caches, as DMA does, and remembers it unless it is refused.
    /// Gives the time at which it was taken.
    #[inline]
    pub fn write_below(
        &mut self,
        k: &mut Kernel,
        memory: &mut Hierarchy,
        at: Time,
        (line, bytes): (LineAddr, &Line),
    ) -> Time {
        if memory.controller.port.poison.admit(k, line).is_err() {
            return at;
        }
        self.memory.write(k, line.index(), 0, bytes);
        memory.snoop_write(k, at, line, bytes)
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
    }
}
