//! Load, advance, seek, view.
//!
//! The first pass runs ahead with nobody listening and leaves checkpoints. To show a step, a
//! second run restores the checkpoint before it and replays, listening only to the last events.

mod bottleneck;
mod checkpoints;
mod drains;
mod explain;
mod report;
mod run;
mod samples;
mod seek;
mod story;

pub use explain::explain;
pub use run::Run;

use crate::commands::script::Script;
use crate::inspect::{self, Scene};
use crate::kernel::{Moment, WINDOW, heap};
use crate::protocol::{
    Analysis, EventKind, Frame, LineStart, Overview, Place, Problem, Progress, Report, Scenario,
};
use checkpoints::Checkpoints;
use drains::Drains;
use samples::Samples;
use seek::Cursor;
use std::cell::OnceCell;
use std::rc::Rc;
use story::Story;

pub fn analyse(scenario: &Scenario) -> Analysis {
    let script = Script::compile(scenario);
    Analysis { lines: script.parsed_lines(), ..script.analysis }
}

pub struct Simulation {
    head: Run,
    checkpoints: Checkpoints,
    samples: Samples,
    cursor: Cursor,
    /// Empty unless it is seekable.
    story: OnceCell<Story>,
    drains: Option<Drains>,
}

impl Simulation {
    /// Without `seekable` it keeps no checkpoints or samples, and every seek replays from boot.
    pub fn load(scenario: &Scenario, seekable: bool) -> Result<Self, Vec<Problem>> {
        let drains = seekable.then(|| Drains::new(scenario));
        Ok(Self { drains, ..Self::of(Script::compile(scenario), seekable)? })
    }

    pub fn of(script: Script, seekable: bool) -> Result<Self, Vec<Problem>> {
        if !script.analysis.problems.is_empty() {
            return Err(script.analysis.problems);
        }
        let heap_before = heap::bytes();
        let head = Run::new(Rc::new(script));
        let checkpoints = Checkpoints::new(seekable, heap::bytes().saturating_sub(heap_before));
        let story = if seekable { OnceCell::new() } else { Story::default().into() };
        let (samples, cursor) = (Samples::new(seekable), Cursor::default());
        Ok(Self { head, checkpoints, samples, cursor, story, drains: None })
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
            key_steps: self
                .story
                .get_or_init(|| Story::of(self.head.script.clone()))
                .key_steps
                .clone(),
        }
    }

    /// A step beyond the first pass gives the latest one.
    pub fn frame(&mut self, step: u64, selection: Option<&Place>) -> Frame {
        self.frame_at(step, selection, false)
    }

    /// Like `frame`, but at the end of a line its events end with that line's last key step.
    pub fn key_frame(&mut self, step: u64, selection: Option<&Place>) -> Frame {
        self.frame_at(step, selection, true)
    }

    fn frame_at(&mut self, step: u64, selection: Option<&Place>, by_keys: bool) -> Frame {
        let (step, script) = (step.min(self.head.steps()), &self.head.script);
        let story = self.story.get_or_init(|| Story::of(script.clone()));
        let world = &self.cursor.seek(&self.head, &self.checkpoints, step).world;
        let (moment, told) = (Moment(step), story.events.get(..step as usize));
        let window =
            if told.is_none() { world.k.recorder.events_until(moment) } else { Vec::new() };
        let all = told.unwrap_or(&window);
        // Without the bookkeeping that ends a line.
        let until_told = |end: usize| {
            let last = all[..end].last().map_or(0, |event| event.step);
            &all[..end.saturating_sub((last - story.told_at(last)) as usize)]
        };
        let latest = if by_keys { until_told(all.len()) } else { all };
        let doing =
            all.iter().rposition(|event| !script.is_silent(event.line)).map_or(0, |at| at + 1);
        let history = if doing < all.len() { until_told(doing) } else { latest };
        let events = &latest[latest.len().saturating_sub(WINDOW as usize)..];
        let scene = Scene { world, moment, events, history, done: &all[..doing] };
        let drain = self.drains.as_ref().map(|drains| drains.lanes(&scene, told));
        Frame { drain: drain.unwrap_or_default(), ..inspect::frame(&scene, selection) }
    }

    /// The nearest step of a kind after `step`, or before it.
    pub fn find(&self, kind: EventKind, step: u64, forward: bool) -> Option<u64> {
        self.cursor.find(&self.head, &self.checkpoints, kind, step, forward)
    }
}
