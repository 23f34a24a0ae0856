//! Response times in bounded space.

use super::{Breakdown, SECTOR};
use crate::kernel::{Metrics, Time, ratio};
use crate::protocol::Unit;

/// Times that share this many leading bits share a bucket, so a percentile is within 0.4%.
const BUCKET_BITS: u32 = 9;

/// Each array has reads, then writes.
#[derive(Clone, Default)]
pub struct Responses {
    counts: [u64; 2],
    sums_ns: [f64; 2],
    /// The sums of `Breakdown::split`.
    parts_ns: [f64; 6],
    sectors: u64,
    /// How many responses fell in each bucket, and the longest of them: by the number of bits
    /// that follow the leading ones, and then by those.
    buckets: Vec<Vec<[(u64, Time); 2]>>,
}

fn grown<T: Default>(list: &mut Vec<T>, index: usize) -> &mut T {
    if index >= list.len() {
        list.resize_with(index + 1, T::default);
    }
    &mut list[index]
}

impl Responses {
    pub fn add(&mut self, is_write: bool, sectors: u64, response: Time, parts: Breakdown) {
        self.parts_ns
            .iter_mut()
            .zip(parts.split(response))
            .for_each(|(sum, part)| *sum += part.ns());
        self.counts[usize::from(is_write)] += 1;
        self.sums_ns[usize::from(is_write)] += response.ns();
        self.sectors += sectors;
        let dropped = (u64::BITS - response.0.leading_zeros()).saturating_sub(BUCKET_BITS);
        // Wherever bits are dropped, the first of the leading ones is set.
        let leading = (response.0 >> dropped) - (u64::from(dropped > 0) << (BUCKET_BITS - 1));
        let octave = grown(&mut self.buckets, dropped as usize);
        let bucket = &mut grown(octave, leading as usize)[usize::from(is_write)];
        *bucket = (bucket.0 + 1, bucket.1.max(response));
    }

    pub(super) fn count(&self) -> u64 {
        self.counts[0] + self.counts[1]
    }

    pub(super) fn mean_parts_ns(&self) -> Option<[f64; 6]> {
        (self.count() > 0).then(|| self.parts_ns.map(|sum| sum / self.count() as f64))
    }

    fn percentile(&self, kinds: &[usize], per_mille: u64) -> Option<Time> {
        let count: u64 = kinds.iter().map(|&kind| self.counts[kind]).sum();
        let (rank, mut seen) = ((count * per_mille).div_ceil(1000).max(1), 0);
        self.buckets.iter().flatten().find_map(|bucket| {
            seen += kinds.iter().map(|&kind| bucket[kind].0).sum::<u64>();
            kinds.iter().map(|&kind| bucket[kind].1).max().filter(|_| seen >= rank)
        })
    }

    pub(super) fn metrics(this: Option<&Self>, elapsed: Time, out: &mut Metrics) {
        let (count, bytes) = (this.map(Self::count), this.map(|r| r.sectors * SECTOR));
        out.count("io.count", "Requests", "Block reads and writes that have ended.", count);
        out.count("io.count.reads", "Reads", "Read requests.", this.map(|r| r.counts[0]));
        out.count("io.count.writes", "Writes", "Write requests.", this.map(|r| r.counts[1]));
        out.bytes("io.bytes", "Data moved", "The bytes that the requests read or wrote.", bytes);
        let rate = |total: Option<u64>| ratio(total? as f64, elapsed.seconds());
        out.add(
            "io.per_second",
            "IOPS",
            "Requests in a simulated second.",
            Unit::PerSecond,
            rate(count),
        );
        let help = "The requests' bytes in a simulated second.";
        out.add("io.bytes_per_second", "Bandwidth, bytes", help, Unit::PerSecond, rate(bytes));
        let (mean, help) = (
            this.and_then(|r| ratio(r.sums_ns[0] + r.sums_ns[1], r.count() as f64)),
            "From a request's arrival until the program has its result.",
        );
        out.add("io.mean_response_ns", "Mean response", help, Unit::Ns, mean);
        for (kind, n) in [("read", 0), ("write", 1)] {
            let mean = this.and_then(|r| ratio(r.sums_ns[n], r.counts[n] as f64));
            let (key, label) =
                (format!("io.mean_{kind}_response_ns"), format!("Mean {kind} response"));
            out.add(key, label, format_args!("The mean response of the {kind}s."), Unit::Ns, mean);
            let (key, label) =
                (format!("io.p99_{kind}_response_ns"), format!("99th percentile {kind}"));
            let time = this.and_then(|r| r.percentile(&[n], 990));
            out.time(
                &key,
                &label,
                &format!("Of the {kind}s' response times, to within 0.4%."),
                time,
            );
        }
        let percentiles = [
            ("p50", "Median", 500),
            ("p99", "99th percentile", 990),
            ("p999", "99.9th percentile", 999),
            ("max", "Longest", 1000),
        ];
        for (name, label, per_mille) in percentiles {
            let time = this.and_then(|r| r.percentile(&[0, 1], per_mille));
            let help = "Of all response times, to within 0.4%.";
            out.time(&format!("io.{name}_response_ns"), &format!("{label} response"), help, time);
        }
    }
}
