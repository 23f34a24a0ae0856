//! Turns a file's time stamps into times that start at 0 and never decrease.

use super::number::{BILLION, Decimal};
use super::summary::Clock;
use crate::kernel::text::counted;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeUnit {
    pub name: &'static str,
    pub title: &'static str,
    pub clock: Clock,
    /// Ticks of the clock in one unit.
    ticks: u64,
}

const fn unit(name: &'static str, title: &'static str, ticks: u64) -> TimeUnit {
    TimeUnit { name, title, clock: Clock::Nanoseconds, ticks }
}

pub const SECONDS: TimeUnit = unit("s", "seconds", BILLION);
pub const MILLISECONDS: TimeUnit = unit("ms", "milliseconds", 1_000_000);
pub const MICROSECONDS: TimeUnit = unit("us", "microseconds", 1_000);
pub const WINDOWS_TICKS: TimeUnit = unit("100ns", "ticks of 100 ns", 100);
pub const NANOSECONDS: TimeUnit = unit("ns", "nanoseconds", 1);
pub const CYCLES: TimeUnit = TimeUnit { clock: Clock::Cycles, ..unit("cycles", "core cycles", 1) };
pub const UNITS: [TimeUnit; 6] =
    [SECONDS, MILLISECONDS, MICROSECONDS, WINDOWS_TICKS, NANOSECONDS, CYCLES];

pub const DAY_NS: u64 = 86_400 * BILLION;
/// A longer gap is a faulty clock: blktrace can put one CPU's events 40 years ahead.
const LONGEST_GAP: u64 = 365 * DAY_NS;
/// A longer step back is a clock that started again, as when two traces are joined.
const LONGEST_STEP_BACK: u64 = BILLION;

impl TimeUnit {
    pub fn ticks_in(self, time: Decimal) -> Option<u64> {
        let fraction = u64::from(time.billionths) * self.ticks / BILLION;
        time.whole.checked_mul(self.ticks)?.checked_add(fraction)
    }
}

#[derive(Default)]
pub struct Timeline {
    pub now: u64,
    /// The stamp that stands for `now`.
    latest: Option<u64>,
    steps_back: u64,
    jumps: u64,
}

impl Timeline {
    pub fn pass(&mut self, ticks: u64) {
        self.now = self.now.saturating_add(ticks);
    }

    pub fn reach(&mut self, stamp: u64) {
        let latest = self.latest.unwrap_or(stamp);
        if stamp > latest.saturating_add(LONGEST_GAP)
            || latest > stamp.saturating_add(LONGEST_STEP_BACK)
        {
            self.jumps += 1;
        } else if stamp < latest {
            self.steps_back += 1;
            return;
        } else {
            self.pass(stamp - latest);
        }
        self.latest = Some(stamp);
    }

    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if self.steps_back > 0 {
            notes.push(format!(
                "Time steps back at {}; each is issued with the record before it.",
                counted(self.steps_back, "record")
            ));
        }
        if self.jumps > 0 {
            notes.push(format!(
                "The clock jumps {}, back by over a second or ahead by over a year; \
                 a jump counts as no time.",
                counted(self.jumps, "time")
            ));
        }
        notes
    }
}
