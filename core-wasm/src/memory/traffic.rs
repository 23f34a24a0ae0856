use super::{REGION_SLOTS, Region};
use crate::kernel::Metrics;

type ByRegion = [u64; REGION_SLOTS];

/// Requests to main memory, by what they carry.
#[derive(Clone, Copy, Default)]
pub struct Traffic {
    pub reads: ByRegion,
    pub writes: ByRegion,
}

impl Traffic {
    pub fn total_reads(&self) -> u64 {
        self.reads.iter().sum()
    }

    pub fn total_writes(&self) -> u64 {
        self.writes.iter().sum()
    }

    pub fn total(&self) -> u64 {
        self.total_reads() + self.total_writes()
    }

    pub fn add(&mut self, more: &Self) {
        for (own, more) in [(&mut self.reads, &more.reads), (&mut self.writes, &more.writes)] {
            own.iter_mut().zip(more).for_each(|(own, more)| *own += more);
        }
    }

    pub fn since(&self, earlier: &Self) -> Self {
        let minus = |now: &ByRegion, then: &ByRegion| {
            std::array::from_fn(|n| now[n].saturating_sub(then[n]))
        };
        Self {
            reads: minus(&self.reads, &earlier.reads),
            writes: minus(&self.writes, &earlier.writes),
        }
    }

    /// `phase` names the requests in labels, as in "Memory" or "Drain".
    pub fn metrics(
        traffic: Option<&Self>,
        regions: &[Region],
        prefix: &str,
        phase: &str,
        out: &mut Metrics,
    ) {
        let both = traffic.map(|t| std::array::from_fn(|n| t.reads[n] + t.writes[n]));
        let kinds: [(&str, Option<ByRegion>); 3] = [
            ("requests", both),
            ("reads", traffic.map(|t| t.reads)),
            ("writes", traffic.map(|t| t.writes)),
        ];
        for (kind, counts) in kinds {
            let total = counts.map(|counts| counts.iter().sum());
            let help = format_args!("All 64 B {kind} to main memory, metadata included.");
            out.count(format_args!("{prefix}.{kind}"), format_args!("{phase} {kind}"), help, total);
            for region in regions {
                let info = region.info();
                let count = counts.map(|counts| counts[region.slot()]);
                let count = count.filter(|&count| count > 0 || info.is_standard);
                let help = format_args!("The {kind} that carry {}s.", info.noun);
                out.count(format_args!("{prefix}.{kind}.{}", info.metric), info.label, help, count)
                    .colour(info.data);
            }
        }
    }
}
