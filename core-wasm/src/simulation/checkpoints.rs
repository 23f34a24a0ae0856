use super::Run;
use crate::kernel::heap;

const BUDGET_BYTES: usize = 256 << 20;
const MOST: usize = 128;
const FIRST_INTERVAL: u64 = 512;
/// Copying this many bytes takes about a tenth as long as a unit, so that much can be afforded.
const BYTES_A_UNIT: usize = 256;

/// Copies of the first pass, evenly spread and thinned to a budget.
pub struct Checkpoints {
    /// Each with its size in bytes.
    saved: Vec<(Run, usize)>,
    interval: u64,
    units_to_next: u64,
    latest_bytes: usize,
    /// `heap::unshared` when the latest was saved.
    unshared: usize,
}

impl Checkpoints {
    pub fn new(enabled: bool, run_bytes: usize) -> Self {
        let interval = FIRST_INTERVAL.max((run_bytes / BYTES_A_UNIT) as u64);
        let units_to_next = if enabled { interval } else { u64::MAX };
        Self {
            saved: Vec::new(),
            interval,
            units_to_next,
            latest_bytes: run_bytes,
            unshared: heap::unshared(),
        }
    }

    pub fn runs(&self) -> impl Iterator<Item = &Run> {
        self.saved.iter().map(|saved| &saved.0)
    }

    /// Whether one more copy of the run, beside the checkpoints, is cheap in memory.
    pub fn can_spare_a_copy(&self) -> bool {
        self.latest_bytes <= BUDGET_BYTES / 2
    }

    /// Call after every unit.
    #[inline]
    pub fn offer(&mut self, run: &Run) {
        self.units_to_next -= 1;
        if self.units_to_next == 0 {
            self.save(run);
        }
    }

    fn save(&mut self, run: &Run) {
        let before = heap::bytes();
        let copy = run.clone();
        // A copy shares the stores at first, and comes to own what the run then changes: probably
        // as much as the copy before it did.
        let changed =
            heap::unshared().wrapping_sub(std::mem::replace(&mut self.unshared, heap::unshared()));
        self.latest_bytes = heap::bytes().saturating_sub(before) + changed;
        if self.latest_bytes > BUDGET_BYTES {
            self.saved.pop();
            self.units_to_next = u64::MAX;
            return;
        }
        self.saved.push((copy, self.latest_bytes));
        while self.saved.len() > MOST
            || self.saved.iter().map(|saved| saved.1).sum::<usize>() > BUDGET_BYTES
        {
            // Every other one goes, and the newest stays.
            let mut later = self.saved.len();
            for pair in self.saved[..later - 1].rchunks_exact_mut(2) {
                // The older now holds alone what the two shared.
                pair[0].1 = pair[0].1.max(pair[1].1);
            }
            self.saved.retain(|_| {
                later -= 1;
                later.is_multiple_of(2)
            });
            self.interval *= 2;
        }
        self.units_to_next = self.interval.max((self.latest_bytes / BYTES_A_UNIT) as u64);
    }
}
