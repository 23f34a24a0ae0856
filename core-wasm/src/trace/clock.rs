//! Turns a file's time stamps into times that start at 0 and never decrease.

use super::number::{BILLION, Decimal};
use super::summary::Clock;
use crate::kernel::text::counted;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeUnit {
    pub name: &'static str,
    pub title: &'static str,
    pub clock: Clock,
    /// Ticks of the clock in `per` units.
    ticks: u64,
    per: u64,
}

const fn unit(name: &'static str, title: &'static str, ticks: u64) -> TimeUnit {
    TimeUnit { name, title, clock: Clock::Nanoseconds, ticks, per: 1 }
}

pub const SECONDS: TimeUnit = unit("s", "seconds", BILLION);
pub const MILLISECONDS: TimeUnit = unit("ms", "milliseconds", 1_000_000);
pub const MICROSECONDS: TimeUnit = unit("us", "microseconds", 1_000);
pub const WINDOWS_TICKS: TimeUnit = unit("100ns", "ticks of 100 ns", 100);
pub const NANOSECONDS: TimeUnit = unit("ns", "nanoseconds", 1);
pub const PICOSECONDS: TimeUnit = TimeUnit { per: 1000, ..unit("ps", "picoseconds", 1) };
pub const CYCLES: TimeUnit = TimeUnit { clock: Clock::Cycles, ..unit("cycles", "core cycles", 1) };
pub const UNITS: [TimeUnit; 7] =
    [SECONDS, MILLISECONDS, MICROSECONDS, WINDOWS_TICKS, NANOSECONDS, PICOSECONDS, CYCLES];

pub const DAY_NS: u64 = 86_400 * BILLION;
/// A longer gap is a faulty clock: blktrace can put one CPU's events 40 years ahead.
const LONGEST_GAP: u64 = 365 * DAY_NS;
/// A longer step back is a clock that started again, as when two traces are joined.
const LONGEST_STEP_BACK: u64 = BILLION;
/// Unless the stamps are back where they were within this many records: those were only late.
const MOST_LATE_RECORDS: u64 = 64;

impl TimeUnit {
    pub fn ticks_in(self, time: Decimal) -> Option<u64> {
        let fraction = u64::from(time.billionths) * self.ticks / BILLION;
        if self.per == 1 {
            return time.whole.checked_mul(self.ticks)?.checked_add(fraction);
        }
        (u128::from(time.whole) * u128::from(self.ticks) / u128::from(self.per)).try_into().ok()
    }

    /// The unit of which a second has so many.
    pub fn at_rate(per_second: u64) -> Self {
        let is_it = |unit: &Self| {
            unit.clock != Clock::Cycles && BILLION * unit.per / unit.ticks == per_second
        };
        let own = Self { per: per_second, ..unit("ticks", "the file's own ticks", BILLION) };
        UNITS.into_iter().find(is_it).unwrap_or(own)
    }

    /// Whether a stamp in this unit, counted from 1970, is a date from 2001 to 2039.
    pub fn is_unix_time(self, stamp: Decimal) -> bool {
        self.ticks_in(stamp).is_some_and(|ns| (BILLION..2_200_000_000).contains(&(ns / BILLION)))
    }

    /// The unit that makes a stamp a date, where it is not also a likely time since a machine
    /// started: 1.6e15 is microseconds since 1970, or 18 days in nanoseconds.
    pub fn dating(stamp: Decimal) -> Option<Self> {
        const WINDOWS_DATES: std::ops::Range<u64> =
            126_000_000_000_000_000..139_000_000_000_000_000;
        if stamp.has_mark {
            return SECONDS.is_unix_time(stamp).then_some(SECONDS);
        }
        let windows = WINDOWS_DATES.contains(&stamp.whole).then_some(WINDOWS_TICKS);
        windows.or(NANOSECONDS.is_unix_time(stamp).then_some(NANOSECONDS))
    }
}

#[derive(Default)]
pub struct Timeline {
    pub now: u64,
    /// The stamp that stands for `now`.
    latest: Option<u64>,
    /// The stamp at which the clock last started.
    first: u64,
    before_jump: Option<BeforeJump>,
    steps_back: u64,
    jumps: u64,
}

/// Where the clock stood before it jumped back, and the records since.
struct BeforeJump {
    stamp: u64,
    now: u64,
    records: u64,
}

impl Timeline {
    pub fn pass(&mut self, ticks: u64) {
        self.now = self.now.saturating_add(ticks);
    }

    pub fn reach(&mut self, stamp: u64) {
        if let Some(before) =
            self.before_jump.take().filter(|before| before.records <= MOST_LATE_RECORDS)
        {
            if (before.stamp..before.stamp.saturating_add(LONGEST_GAP)).contains(&stamp) {
                self.now = self.now.max(before.now.saturating_add(stamp - before.stamp));
                self.jumps -= 1;
                self.steps_back += before.records;
                self.latest = Some(stamp);
                return;
            }
            self.before_jump = Some(BeforeJump { records: before.records + 1, ..before });
        }
        if self.latest.is_none() {
            self.first = stamp;
        }
        let latest = self.latest.unwrap_or(stamp);
        if stamp > latest.saturating_add(LONGEST_GAP)
            || latest > stamp.saturating_add(LONGEST_STEP_BACK)
        {
            self.jumps += 1;
            if self.first < stamp && stamp < latest {
                self.before_jump.get_or_insert(BeforeJump {
                    stamp: latest,
                    now: self.now,
                    records: 1,
                });
            } else {
                (self.first, self.before_jump) = (stamp, None);
            }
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
