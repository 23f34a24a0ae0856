//! The block requests of a whole run in bounded space, for the charts.

use super::Drive;
use crate::kernel::{Kernel, Time};
use crate::protocol::{RequestGroup, RequestHistory, ResponseBin, SlowRequest};

const MOST_GROUPS: usize = 256;
const BINS_IN_AN_OCTAVE: u32 = 4;

/// A finished request.
#[derive(Clone, Copy)]
pub struct Served {
    pub arrival: Time,
    pub response: Time,
    pub lba: u64,
    pub write: bool,
    /// The step that shows its completion.
    pub step: u64,
    /// The share of the drive's buffer in use after it.
    pub occupancy: f64,
}

impl Served {
    /// Call when the latest step is the request's last.
    pub fn new(
        k: &Kernel,
        drive: &Drive,
        arrival: Time,
        response: Time,
        lba: u64,
        write: bool,
    ) -> Self {
        let occupancy = drive.buffer.occupied() as f64 / drive.buffer.capacity.max(1) as f64;
        Self { arrival, response, lba, write, step: k.recorder.steps(), occupancy }
    }
}

/// Consecutive requests.
#[derive(Clone, Copy)]
struct Group {
    count: u64,
    total_ns: f64,
    slowest: Served,
    fullest: f64,
}

impl Group {
    #[inline]
    fn absorb(&mut self, other: &Self) {
        self.count += other.count;
        self.total_ns += other.total_ns;
        self.fullest = self.fullest.max(other.fullest);
        if other.slowest.response > self.slowest.response {
            self.slowest = other.slowest;
        }
    }
}

#[derive(Clone, Default)]
pub struct History {
    groups: Vec<Group>,
    /// Each group has `1 << doublings` requests.
    doublings: u32,
    /// Reads and writes in each bin of response time.
    bins: Vec<[u64; 2]>,
}

/// Each octave of picoseconds is cut into equal parts.
fn bin_of(time: Time) -> usize {
    let time = time.0.max(BINS_IN_AN_OCTAVE.into());
    let shift = time.ilog2() - BINS_IN_AN_OCTAVE.ilog2();
    ((shift * BINS_IN_AN_OCTAVE) as u64 + (time >> shift)) as usize - BINS_IN_AN_OCTAVE as usize
}

fn lower_edge_ns(bin: usize) -> f64 {
    let (octave, part) = (bin as u32 / BINS_IN_AN_OCTAVE, bin as u32 % BINS_IN_AN_OCTAVE);
    f64::from(BINS_IN_AN_OCTAVE + part) * f64::from(octave).exp2() / 1e3
}

impl History {
    #[inline]
    pub fn add(&mut self, served: Served) {
        let bin = bin_of(served.response);
        if bin >= self.bins.len() {
            self.bins.resize(bin + 1, [0; 2]);
        }
        self.bins[bin][usize::from(served.write)] += 1;
        let single = Group {
            count: 1,
            total_ns: served.response.ns(),
            slowest: served,
            fullest: served.occupancy,
        };
        match self.groups.last_mut().filter(|last| last.count < 1 << self.doublings) {
            Some(last) => last.absorb(&single),
            None => self.open(single),
        }
    }

    fn open(&mut self, group: Group) {
        if self.groups.len() == MOST_GROUPS {
            let joined = self.groups.chunks_exact(2).map(|pair| {
                let mut first = pair[0];
                first.absorb(&pair[1]);
                first
            });
            self.groups = joined.collect();
            self.doublings += 1;
        }
        self.groups.push(group);
    }

    /// Nothing before the first request.
    pub fn view(&self) -> Option<RequestHistory> {
        let groups =
            self.groups.iter().map(|&Group { count, total_ns, slowest, fullest }| RequestGroup {
                count,
                mean_ns: total_ns / count as f64,
                occupancy: fullest,
                slowest: SlowRequest {
                    arrival_ns: slowest.arrival.ns(),
                    response_ns: slowest.response.ns(),
                    lba: slowest.lba,
                    write: slowest.write,
                    step: slowest.step,
                },
            });
        let used = self.bins.iter().enumerate().filter(|(_, counts)| **counts != [0; 2]);
        let bins = used.map(|(bin, &[reads, writes])| ResponseBin {
            from_ns: lower_edge_ns(bin),
            to_ns: lower_edge_ns(bin + 1),
            reads,
            writes,
        });
        (!self.groups.is_empty())
            .then(|| RequestHistory { groups: groups.collect(), bins: bins.collect() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_every_count_and_the_slowest_request_in_bounded_space() {
        let mut history = History::default();
        let response = |n: u64| Time(1000 + n * 7919 % 10_007 * 1_000_003);
        for n in 0..5000 {
            let (arrival, write) = (Time(n), n % 5 == 0);
            history.add(Served {
                arrival,
                response: response(n),
                lba: n,
                write,
                step: n,
                occupancy: 0.0,
            });
        }
        let view = history.view().unwrap();
        assert!(view.groups.len() <= MOST_GROUPS);
        assert_eq!(view.groups.iter().map(|group| group.count).sum::<u64>(), 5000);
        let slowest = (0..5000).max_by_key(|&n| response(n)).unwrap();
        assert!(view.groups.iter().any(|group| group.slowest.step == slowest));
        for bin in view.bins {
            let inside =
                (0..5000).filter(|&n| (bin.from_ns..bin.to_ns).contains(&response(n).ns()));
            assert_eq!(bin.reads + bin.writes, inside.count() as u64);
        }
    }
}
