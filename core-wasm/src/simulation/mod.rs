//! Load, advance, seek, view.
//!
//! The first pass runs ahead with nobody listening and leaves checkpoints. To show a step, a
//! second run restores the checkpoint before it and replays, listening only to the last events.

mod checkpoints;
mod report;
mod run;
mod samples;
mod seek;

pub use run::Run;

use crate::commands::script::Script;
use crate::inspect;
use crate::kernel::heap;
use crate::protocol::{
    Analysis, EventKind, Frame, LineStart, Overview, Place, Problem, Progress, Report, Scenario,
};
use checkpoints::Checkpoints;
use samples::Samples;
use seek::Cursor;
use std::rc::Rc;

pub fn analyse(scenario: &Scenario) -> Analysis {
    Script::compile(scenario).analysis
}

pub struct Simulation {
    head: Run,
    checkpoints: Checkpoints,
    samples: Samples,
    cursor: Cursor,
}

impl Simulation {
    /// Without `seekable` it keeps no checkpoints or samples, and every seek replays from boot.
    pub fn load(scenario: &Scenario, seekable: bool) -> Result<Self, Vec<Problem>> {
        Self::of(Script::compile(scenario), seekable)
    }

    pub fn of(script: Script, seekable: bool) -> Result<Self, Vec<Problem>> {
        if !script.analysis.problems.is_empty() {
            return Err(script.analysis.problems);
        }
        let heap_before = heap::bytes();
        let head = Run::new(Rc::new(script));
        let checkpoints = Checkpoints::new(seekable, heap::bytes().saturating_sub(heap_before));
        Ok(Self { head, checkpoints, samples: Samples::new(seekable), cursor: Cursor::default() })
    }

    /// Takes the first pass at most `units` further.
    pub fn advance(&mut self, units: u64) -> Progress {
        for _ in 0..units {
            let more = self.head.unit();
            if let Err(problem) = heap::check_limit() {
                self.head.fail(problem);
                break;
            }
            self.samples.offer(&self.head);
            if !more {
                break;
            }
            self.checkpoints.offer(&self.head);
        }
        let Run { world, state, problem, .. } = &self.head;
        Progress {
            state: *state,
            steps: self.head.steps(),
            line: world.k.recorder.line,
            line_done: self.head.line_done(),
            time_ns: world.k.now.ns(),
            problem: problem.clone(),
        }
    }

    pub fn report(&self) -> Report {
        report::report(&self.head)
    }

    pub fn overview(&self) -> Overview {
        let lines = self.head.script.lines.iter().zip(&self.head.line_starts);
        Overview {
            lines: lines
                .map(|(line, &(step, time))| LineStart {
                    line: line.number,
                    step,
                    time_ns: time.ns(),
                    group: line.spec.info.group,
                })
                .collect(),
            cues: self.head.script.cues.clone(),
            alarms: self.head.world.k.recorder.first_alarms().to_vec(),
            samples: self.samples.until(&self.head),
            requests: self.head.world.io.history.view(),
            misreads: self.head.world.findings.misreads.clone(),
        }
    }

    /// A step beyond the first pass gives the latest one.
    pub fn frame(&mut self, step: u64, selection: Option<&Place>) -> Frame {
        let step = step.min(self.head.steps());
        inspect::frame(
            &self.cursor.seek(&self.head, &self.checkpoints, step).world,
            step,
            selection,
        )
    }

    /// The nearest step of a kind after `step`, or before it.
    pub fn find(&self, kind: EventKind, step: u64, forward: bool) -> Option<u64> {
        self.cursor.find(&self.head, &self.checkpoints, kind, step, forward)
    }
}
