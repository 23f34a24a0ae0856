use super::{Kernel, Time};

/// An interval of work on one lane of the timeline.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    pub lane: &'static str,
    pub start: Time,
    pub end: Time,
}

impl Span {
    pub const fn instant(at: Time) -> Self {
        Self { lane: "", start: at, end: at }
    }
}

/// A job's place among the earlier intervals, or nothing if it follows the last; and its start.
type Gap = (Option<usize>, Time);

/// Something that does one job at a time. A job takes the first gap that fits it, so a booking in
/// the future does not block earlier work.
#[derive(Clone)]
pub struct Resource {
    lane: &'static str,
    /// Sorted, disjoint intervals, before `last`. The first `passed` of them are over.
    earlier: Vec<(Time, Time)>,
    passed: usize,
    /// Apart, because most jobs join it or follow it.
    last: (Time, Time),
}

impl Resource {
    pub fn new(lane: &'static str) -> Self {
        Self { lane, earlier: Vec::new(), passed: 0, last: Default::default() }
    }

    #[inline(always)]
    pub fn book(&mut self, k: &mut Kernel, earliest: Time, duration: Time) -> Span {
        k.book(self.lane, earliest, duration, |now, earliest| self.occupy(now, earliest, duration))
    }

    /// Forgets the bookings, as when the power fails.
    pub fn cancel_all(&mut self) {
        *self = Self::new(self.lane);
    }

    #[inline]
    fn occupy(&mut self, now: Time, earliest: Time, duration: Time) -> Time {
        self.fill(now, self.first_gap(earliest, duration), duration)
    }

    #[inline(always)]
    fn fill(&mut self, now: Time, (position, start): Gap, duration: Time) -> Time {
        let end = start + duration;
        match position {
            _ if duration == Time::ZERO => {}
            None if self.last.1 <= now => {
                self.earlier.clear();
                (self.passed, self.last) = (0, (start, end));
            }
            None if self.last.1 == start => self.last.1 = end,
            _ => self.insert(now, position, (start, end)),
        }
        start
    }

    #[inline(never)]
    fn insert(&mut self, now: Time, position: Option<usize>, job: (Time, Time)) {
        match position {
            None => self.earlier.push(std::mem::replace(&mut self.last, job)),
            Some(position) => match self.earlier.split_at_mut(position) {
                ([.., before], [after, ..])
                    if before.1 == job.0 && job.0 > now && after.0 == job.1 =>
                {
                    before.1 = after.1;
                    self.earlier.remove(position);
                }
                ([.., before], _) if before.1 == job.0 && job.0 > now => before.1 = job.1,
                (_, [after, ..]) if after.0 == job.1 => after.0 = job.0,
                _ => self.earlier.insert(position, job),
            },
        }
        while self.earlier.get(self.passed).is_some_and(|&(_, end)| end <= now) {
            self.passed += 1;
        }
        if self.passed > 16 + self.earlier.len() / 2 {
            self.earlier.drain(..std::mem::take(&mut self.passed));
        }
    }

    #[inline(always)]
    fn first_gap(&self, earliest: Time, duration: Time) -> Gap {
        if earliest + duration > self.last.0 || earliest >= self.last.1 {
            return (None, earliest.max(self.last.1));
        }
        self.earlier_gap(earliest, duration)
    }

    #[inline(never)]
    fn earlier_gap(&self, earliest: Time, duration: Time) -> Gap {
        let to_come = &self.earlier[self.passed..];
        let first = self.passed + to_come.partition_point(|&(_, end)| end <= earliest);
        let mut start = earliest;
        for position in first..=self.earlier.len() {
            let (next_start, next_end) = *self.earlier.get(position).unwrap_or(&self.last);
            if start + duration <= next_start {
                return (Some(position), start);
            }
            start = next_end;
        }
        (None, start)
    }
}

impl Kernel {
    /// `occupy` takes the present time and the earliest start, and gives the start. A machine that
    /// overlaps nothing has no need of it.
    #[inline(always)]
    fn book(
        &mut self,
        lane: &'static str,
        earliest: Time,
        duration: Time,
        occupy: impl FnOnce(Time, Time) -> Time,
    ) -> Span {
        let earliest = earliest.max(self.now);
        let start = match &mut self.serial_until {
            Some(until) => {
                let start = earliest.max(*until);
                *until = start + duration;
                start
            }
            None => occupy(self.now, earliest),
        };
        Span { lane, start, end: start + duration }
    }
}

/// Equal resources, of which a job takes whichever can start first.
#[derive(Clone)]
pub struct Pool {
    lane: &'static str,
    units: Vec<Resource>,
}

impl Pool {
    pub fn new(lane: &'static str, units: u64) -> Self {
        Self { lane, units: vec![Resource::new(lane); units.max(1) as usize] }
    }

    #[inline(always)]
    pub fn book(&mut self, k: &mut Kernel, earliest: Time, duration: Time) -> Span {
        k.book(self.lane, earliest, duration, |now, earliest| self.occupy(now, earliest, duration))
    }

    /// A job that takes `latency`, but lets the next into its unit after `interval`.
    #[inline(always)]
    pub fn book_pipelined(
        &mut self,
        k: &mut Kernel,
        earliest: Time,
        (latency, interval): (Time, Time),
    ) -> Span {
        k.book(self.lane, earliest, latency, |now, earliest| self.occupy(now, earliest, interval))
    }

    pub fn units(&self) -> u64 {
        self.units.len() as u64
    }

    #[inline(never)]
    fn occupy(&mut self, now: Time, earliest: Time, duration: Time) -> Time {
        let mut best = (0, (None, Time::NEVER));
        for (number, unit) in self.units.iter().enumerate() {
            let gap = unit.first_gap(earliest, duration);
            if gap.1 < best.1.1 {
                best = (number, gap);
            }
            if gap.1 == earliest {
                break;
            }
        }
        self.units[best.0].fill(now, best.1, duration)
    }

    pub fn cancel_all(&mut self) {
        self.units.iter_mut().for_each(Resource::cancel_all);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernel::random::rng;
    use rand::RngExt;

    #[test]
    fn each_job_takes_the_first_gap_of_a_plain_timetable() {
        let (mut k, mut resource) = (Kernel::new(true), Resource::new("test"));
        let mut random = rng(1, "test", 0);
        let mut taken = vec![false; 40_000];
        for _ in 0..2000 {
            k.now += Time(random.random_range(0..12));
            let earliest = k.now.0 as usize + random.random_range(0..60usize);
            let length = random.random_range(1..9usize);
            let start = (earliest..).find(|&t| !taken[t..t + length].contains(&true)).unwrap();
            taken[start..start + length].fill(true);
            let span = resource.book(&mut k, Time(earliest as u64), Time(length as u64));
            assert_eq!(span.start, Time(start as u64));
        }
    }

    #[test]
    fn a_pool_overlaps_jobs_unless_the_machine_is_serial() {
        for (overlap, starts) in [(true, [0, 0, 10]), (false, [0, 10, 20])] {
            let (mut k, mut pool) = (Kernel::new(overlap), Pool::new("test", 2));
            assert_eq!(starts.map(|_| pool.book(&mut k, Time::ZERO, Time(10)).start.0), starts);
        }
    }
}
