//! A run's first lines, heard whole, so that they can be told by their key steps.

use super::Run;
use crate::commands::script::Script;
use crate::inspect::key_steps;
use crate::kernel::Listener;
use crate::protocol::{Cue, Event, KeyStep};
use std::rc::Rc;

/// The story ends before the first line with more steps than this. It has no key steps.
const LONGEST_LINE: usize = 1500;
const MOST_STEPS: usize = 12_000;
/// Folded work takes units, and no steps.
const MOST_UNITS: usize = 50_000;

#[derive(Default)]
pub struct Story {
    /// Event `n` is step `n + 1`.
    pub events: Vec<Event>,
    pub key_steps: Vec<KeyStep>,
}

impl Story {
    pub fn of(script: Rc<Script>) -> Self {
        let (mut run, mut story, mut line) =
            (Run::new(script), Self::default(), Vec::<Event>::new());
        run.world.k.recorder.listen(Listener::From(1));
        for _ in 0..MOST_UNITS {
            let (before, more) = (run.steps(), run.unit());
            for event in run.world.k.recorder.unit_events().into_iter().filter(|e| e.step > before)
            {
                if line.last().is_some_and(|last| last.line != event.line) {
                    story.add(std::mem::take(&mut line), &run);
                }
                line.push(event);
            }
            if !more || line.len() > LONGEST_LINE || story.events.len() > MOST_STEPS {
                break;
            }
        }
        story
    }

    fn add(&mut self, line: Vec<Event>, run: &Run) {
        if !run.script.is_silent(line[0].line) {
            let (layout, shows) =
                (&run.world.machine.device().layout, shown(&run.script.cues, line[0].line));
            self.key_steps.extend(key_steps::of_line(&line, layout, &shows));
        }
        self.events.extend(line);
    }

    /// The step whose event is told when a line ends at `step`.
    pub fn told_at(&self, step: u64) -> u64 {
        let found = self.key_steps.binary_search_by_key(&step, |key| key.step);
        found.map_or(step, |at| self.key_steps[at].told)
    }
}

/// What the scene that a line belongs to shows.
fn shown(cues: &[Cue], of_line: u32) -> Vec<String> {
    let mut shown = Vec::new();
    for cue in cues {
        match cue {
            Cue::Say { line, .. } | Cue::Ask { line, .. } if *line > of_line => break,
            Cue::Say { .. } | Cue::Ask { .. } => shown.clear(),
            Cue::Show { parts, .. } => shown.extend(parts.iter().cloned()),
            Cue::Hurry { .. } | Cue::Variant { .. } => {}
        }
    }
    shown
}
