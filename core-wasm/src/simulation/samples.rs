use super::Run;
use crate::kernel::Moment;
use crate::protocol::Sample;

const MOST: usize = 128;

/// The metrics at evenly spread steps, for the charts.
pub struct Samples {
    taken: Vec<Sample>,
    /// Steps left out between two samples.
    gap: u64,
    latest: u64,
}

fn sample(run: &Run) -> Sample {
    Sample {
        step: run.steps(),
        time_ns: run.world.k.now.ns(),
        metrics: run.world.metric_values(Moment::NOW),
    }
}

impl Samples {
    pub fn new(enabled: bool) -> Self {
        Self { taken: Vec::new(), gap: if enabled { 0 } else { u64::MAX }, latest: 0 }
    }

    /// Call after every unit.
    #[inline]
    pub fn offer(&mut self, run: &Run) {
        if run.steps() <= self.latest + self.gap {
            return;
        }
        self.latest = run.steps();
        self.taken.push(sample(run));
        if self.taken.len() > MOST {
            self.taken = std::mem::take(&mut self.taken).into_iter().step_by(2).collect();
            self.gap = self.latest / self.taken.len() as u64;
        }
    }

    pub fn until(&self, run: &Run) -> Vec<Sample> {
        let earlier = self.taken.iter().filter(|taken| taken.step < run.steps());
        earlier.cloned().chain([sample(run)]).collect()
    }
}
