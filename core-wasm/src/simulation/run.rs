//! One pass through a script, a unit at a time. It is a plain value: a clone is a checkpoint.

use crate::commands::script::{Script, ScriptLine};
use crate::commands::{Command, Next, Role, Verdict, announce};
use crate::kernel::text::counted;
use crate::kernel::{Draft, Time};
use crate::memory::parts::CORE;
use crate::protocol::{DataKind, EventKind, Outcome, Problem, RunState, Site};
use crate::world::{Action, World};
use std::rc::Rc;

#[derive(Clone)]
enum Phase {
    /// The line at `position` has not begun.
    Before,
    Working(Box<dyn Command>),
    /// The command is done, and its last misses and writes are still under way.
    Settling(Option<Box<Verdict>>),
}

#[derive(Clone)]
pub struct Run {
    pub world: World,
    pub script: Rc<Script>,
    pub state: RunState,
    pub problem: Option<Problem>,
    /// The step and time at which each line so far began.
    pub line_starts: Vec<(u64, Time)>,
    position: usize,
    phase: Phase,
    alarms_before_line: u64,
}

impl Run {
    pub fn new(script: Rc<Script>) -> Self {
        let mut world = World::new(&script.settings, script.keys, &script.needs);
        world.agenda.schedule(Time::ZERO, Action::Script);
        Self {
            world,
            script,
            state: RunState::Running,
            problem: None,
            line_starts: Vec::new(),
            position: 0,
            phase: Phase::Before,
            alarms_before_line: 0,
        }
    }

    pub fn steps(&self) -> u64 {
        self.world.k.recorder.steps()
    }

    pub fn is_over(&self) -> bool {
        matches!(self.state, RunState::Finished | RunState::Failed)
    }

    /// How much of the current line is done.
    pub fn line_done(&self) -> f64 {
        match &self.phase {
            Phase::Before => 0.0,
            Phase::Working(command) => command.progress(&self.world),
            Phase::Settling(_) => 1.0,
        }
    }

    /// Runs the next unit, and says whether another can follow.
    #[inline]
    pub fn unit(&mut self) -> bool {
        if self.is_over() {
            return false;
        }
        // A starved command keeps its turn, so that streaming cannot reorder the agenda.
        let was_starved = self.state == RunState::Starved;
        self.state = RunState::Running;
        if let Err(problem) = if was_starved { self.step_script() } else { self.next_action() } {
            self.fail(problem);
        }
        self.state == RunState::Running
    }

    pub fn fail(&mut self, problem: Problem) {
        self.problem =
            Some(problem.at(Site::Script { line: self.world.k.recorder.line, column: 1 }));
        self.state = RunState::Failed;
    }

    #[inline]
    fn next_action(&mut self) -> Result<(), Problem> {
        let World { k, agenda, machine, .. } = &mut self.world;
        let (time, action) = agenda.pop().ok_or_else(|| {
            Problem::new(
                "The command waits for something that will never happen.",
                "This is a fault in Offchip: please report the scenario.",
            )
        })?;
        k.now = k.now.max(time);
        k.recorder.begin_unit();
        machine.device_mut().retire_due(k);
        match action {
            Action::Script => self.step_script(),
        }
    }

    #[inline]
    fn step_script(&mut self) -> Result<(), Problem> {
        let mut at = self.world.k.now;
        match &mut self.phase {
            Phase::Before => self.begin_line(),
            Phase::Working(command) => match command.step(&mut self.world)? {
                Next::At(time) => at = time,
                Next::Wait => return Ok(()),
                Next::Starved => {
                    self.state = RunState::Starved;
                    return Ok(());
                }
                Next::Done(verdict) => self.phase = Phase::Settling(verdict),
            },
            Phase::Settling(verdict) => {
                let is_program = self.script.lines[self.position].spec.role == Role::Program;
                match self.world.machine.busy_until(at).filter(|_| is_program) {
                    Some(time) => at = time,
                    None => {
                        let verdict = verdict.take();
                        self.end_line(verdict);
                    }
                }
            }
        }
        self.world.agenda.schedule(at, Action::Script);
        Ok(())
    }

    fn begin_line(&mut self) {
        let Some(ScriptLine { number, command, .. }) = self.script.lines.get(self.position) else {
            return self.finish();
        };
        let intro = command.intro(&self.world);
        let k = &mut self.world.k;
        k.recorder.line = *number;
        k.emit(EventKind::Command, || intro);
        self.line_starts.push((k.recorder.steps(), k.now));
        self.alarms_before_line = k.alarms();
        self.phase = Phase::Working(command.clone());
    }

    fn end_line(&mut self, verdict: Option<Box<Verdict>>) {
        let World { k, findings, .. } = &mut self.world;
        let alarms = k.alarms() - self.alarms_before_line;
        let verdict = verdict.map(|verdict| *verdict).or_else(|| {
            (alarms > 0).then(|| {
                let caption = format!(
                    "{} failed during this command, so the chip raises an alarm.",
                    counted(alarms, "check")
                );
                Verdict::new(Outcome::Detected, Draft::new(CORE, DataKind::Attack, caption))
            })
        });
        if let Some(Verdict { outcome, draft }) = verdict {
            k.emit(EventKind::Result, || draft);
            findings.outcomes.push((k.recorder.line, outcome, k.recorder.steps()));
        }
        self.position += 1;
        self.phase = Phase::Before;
    }

    fn finish(&mut self) {
        let k = &mut self.world.k;
        k.recorder.line = 0;
        let caption = format!(
            "The script ends after {} of simulated time, with {}.",
            k.now,
            counted(k.alarms(), "alarm")
        );
        k.emit(EventKind::End, || announce(CORE, caption));
        self.state = RunState::Finished;
    }
}
