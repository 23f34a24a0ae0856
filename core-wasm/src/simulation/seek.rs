//! The second run, which goes to the step on screen.

use super::{Checkpoints, Run};
use crate::kernel::{Listener, WINDOW};
use crate::protocol::EventKind;

/// After a long seek, a copy this many steps earlier makes stepping back quick.
const NEAR_STEPS: u64 = 8192;

#[derive(Default)]
pub struct Cursor {
    /// A run at the end of the unit that holds a step, with that step.
    shown: Option<(Run, u64)>,
    near: Option<Run>,
}

fn run_to(run: &mut Run, step: u64) {
    while run.steps() < step && run.unit() {}
}

impl Cursor {
    fn starts<'a>(&'a self, checkpoints: &'a Checkpoints) -> impl Iterator<Item = &'a Run> {
        checkpoints.runs().chain(&self.near)
    }

    /// A run whose journals and window can show `step`.
    pub fn seek(&mut self, head: &Run, checkpoints: &Checkpoints, step: u64) -> &Run {
        let first_heard = step.saturating_sub(WINDOW) + 1;
        let shown = self.shown.take().filter(|(_, shown)| *shown <= step).map(|(run, _)| run);
        let start = self
            .starts(checkpoints)
            .filter(|run| run.steps() < first_heard)
            .max_by_key(|run| run.steps());
        let mut run = match (shown, start) {
            (Some(shown), start) if start.is_none_or(|start| start.steps() <= shown.steps()) => {
                shown
            }
            (_, Some(start)) => start.clone(),
            _ => Run::new(head.script.clone()),
        };
        if run.steps() + 4 * NEAR_STEPS < step && checkpoints.can_spare_a_copy() {
            run.world.k.recorder.listen(Listener::From(first_heard));
            run_to(&mut run, step - NEAR_STEPS);
            self.near = Some(run.clone());
        }
        run.world.k.recorder.listen(Listener::From(first_heard));
        run_to(&mut run, step);
        &self.shown.insert((run, step)).0
    }

    /// Replays only the stretches between checkpoints in which the kind's total grew.
    pub fn find(
        &self,
        head: &Run,
        checkpoints: &Checkpoints,
        kind: EventKind,
        step: u64,
        forward: bool,
    ) -> Option<u64> {
        let mut bounds: Vec<Option<&Run>> =
            self.starts(checkpoints).chain([head]).map(Some).collect();
        bounds.push(None);
        let steps = |bound: Option<&Run>| bound.map_or(0, Run::steps);
        let total = |bound: Option<&Run>| bound.map_or(0, |run| run.world.k.recorder.total(kind));
        bounds.sort_by_cached_key(|&bound| steps(bound));
        let mut stretches: Vec<_> = bounds
            .windows(2)
            .filter(|ends| total(ends[0]) < total(ends[1]))
            .filter(|ends| if forward { steps(ends[1]) > step } else { steps(ends[0]) + 1 < step })
            .collect();
        if !forward {
            stretches.reverse();
        }
        stretches.into_iter().find_map(|ends| {
            let mut run = ends[0].map_or_else(|| Run::new(head.script.clone()), Run::clone);
            let end = if forward { steps(ends[1]) } else { steps(ends[1]).min(step) };
            let mut nearest = None;
            while run.steps() < end && !(forward && nearest.is_some()) {
                run.world.k.recorder.listen(Listener::Kind(kind));
                let more = run.unit();
                let mut found = run.world.k.recorder.found().iter().copied();
                nearest = if forward {
                    found.find(|&at| at > step)
                } else {
                    found.rfind(|&at| at < step).or(nearest)
                };
                if !more {
                    break;
                }
            }
            nearest
        })
    }
}
