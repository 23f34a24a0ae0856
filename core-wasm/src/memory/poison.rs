//! Lines whose latest value was lost to a failed check.

use super::LineAddr;
use super::parts::CONTROLLER;
use crate::kernel::{Draft, Fingerprint, Kernel};
use crate::protocol::{DataKind, EventKind, Violation};
use rustc_hash::FxHashSet;

/// It is on chip and persistent: a mark in memory could be rolled back with the line.
#[derive(Clone, Default)]
pub struct Poison {
    lines: FxHashSet<u64>,
    /// A recovery has failed, so nothing in memory is believed.
    pub is_total: bool,
}

fn event(line: LineAddr, label: &str, caption: String) -> Draft {
    Draft::new(CONTROLLER, DataKind::Attack, caption).block(line.place()).label(label)
}

impl Poison {
    pub fn fingerprint(&self, hasher: &mut Fingerprint) {
        hasher.add_set(&self.lines);
        hasher.add(self.is_total);
    }

    #[inline]
    pub fn holds(&self, line: LineAddr) -> bool {
        !self.lines.is_empty() && self.lines.contains(&line.index())
    }

    pub fn lines(&self) -> impl Iterator<Item = u64> {
        self.lines.iter().copied()
    }

    /// `effect` is what the failed check does to the line, as a verb.
    #[cold]
    pub fn mark(&mut self, k: &mut Kernel, line: LineAddr, effect: &str) {
        self.lines.insert(line.index());
        k.emit(EventKind::Update, || {
            let caption = format!("The failed check {effect} line {line}, so the chip poisons it: every read will alarm until it is rewritten.");
            event(line, "poisoned", caption)
        });
    }

    #[inline]
    pub fn clear(&mut self, line: LineAddr) {
        if !self.lines.is_empty() {
            self.lines.remove(&line.index());
        }
    }

    /// After a failed recovery, no line is read or written.
    #[inline]
    pub fn admit(&self, k: &mut Kernel, line: LineAddr) -> Result<(), Violation> {
        if !self.is_total {
            return Ok(());
        }
        Err(k.raise(Violation::Unrecovered, || {
            let caption = format!("The last recovery failed its check, so memory's copy of line {line} may be out of date, and the chip refuses it.");
            event(line, "refused", caption)
        }))
    }

    /// Whether a line may be read.
    #[inline]
    pub fn check(&self, k: &mut Kernel, line: LineAddr) -> Result<(), Violation> {
        self.admit(k, line)?;
        if !self.holds(line) {
            return Ok(());
        }
        Err(k.raise(Violation::Poison, || {
            let caption = format!("Line {line} is poisoned: its latest value was lost to a failed check, so the chip refuses what memory holds.");
            event(line, "poisoned", caption)
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_finder_can_tell_poisoned_states_apart() {
        let [clean, line, all] =
            [(None, false), (Some(1), false), (None, true)].map(|(line, is_total)| {
                let mut hasher = Fingerprint::default();
                Poison { lines: line.into_iter().collect(), is_total }.fingerprint(&mut hasher);
                hasher.finish()
            });
        assert!(clean != line && clean != all && line != all);
    }
}
