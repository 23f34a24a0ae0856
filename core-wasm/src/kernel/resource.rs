use super::{Kernel, Time};
use std::collections::VecDeque;

/// An interval of work on one lane of the timeline.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    pub lane: &'static str,
    pub start: Time,
    pub end: Time,
}

/// Something that does one job at a time. A job takes the first gap that fits it, so a booking in
/// the future does not block earlier work.
#[derive(Clone)]
pub struct Resource {
    lane: &'static str,
    /// Sorted, disjoint intervals.
    busy: VecDeque<(Time, Time)>,
}

impl Resource {
    pub fn new(lane: &'static str) -> Self {
        Self { lane, busy: VecDeque::new() }
    }

    #[inline]
    pub fn book(&mut self, k: &mut Kernel, earliest: Time, duration: Time) -> Span {
        let earliest = earliest.max(k.now);
        let start = match &mut k.serial_until {
            Some(until) => {
                let start = earliest.max(*until);
                *until = start + duration;
                start
            }
            None => self.occupy(k.now, earliest, duration),
        };
        Span { lane: self.lane, start, end: start + duration }
    }

    /// Forgets the bookings, as when the power fails.
    pub fn cancel_all(&mut self) {
        self.busy.clear();
    }

    fn occupy(&mut self, now: Time, earliest: Time, duration: Time) -> Time {
        while self.busy.front().is_some_and(|&(_, end)| end <= now) {
            self.busy.pop_front();
        }
        let (position, start) = self.first_gap(earliest, duration);
        let end = start + duration;
        match position.checked_sub(1).map(|before| &mut self.busy[before]) {
            Some(before) if before.1 == start => before.1 = end,
            _ if duration == Time::ZERO => {}
            _ => self.busy.insert(position, (start, end)),
        }
        start
    }

    fn first_gap(&self, earliest: Time, duration: Time) -> (usize, Time) {
        if self.busy.back().is_none_or(|&(_, end)| end <= earliest) {
            return (self.busy.len(), earliest);
        }
        let mut position = self.busy.partition_point(|&(_, end)| end <= earliest);
        let mut start = earliest;
        while let Some(&(next_start, next_end)) = self.busy.get(position) {
            if start + duration <= next_start {
                break;
            }
            start = next_end;
            position += 1;
        }
        (position, start)
    }
}

/// Equal resources, of which a job takes whichever can start first.
#[derive(Clone)]
pub struct Pool {
    units: Vec<Resource>,
}

impl Pool {
    pub fn new(lane: &'static str, units: u64) -> Self {
        Self { units: vec![Resource::new(lane); units.max(1) as usize] }
    }

    #[inline]
    pub fn book(&mut self, k: &mut Kernel, earliest: Time, duration: Time) -> Span {
        if k.serial_until.is_some() || self.units.len() == 1 {
            return self.units[0].book(k, earliest, duration);
        }
        let earliest = earliest.max(k.now);
        let mut best = (Time::NEVER, 0);
        for (number, unit) in self.units.iter().enumerate() {
            best = best.min((unit.first_gap(earliest, duration).1, number));
            if best.0 == earliest {
                break;
            }
        }
        self.units[best.1].book(k, best.0, duration)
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
