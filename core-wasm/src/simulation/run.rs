//! One pass through a script, a unit at a time. It is a plain value: a clone is a checkpoint.

use crate::commands::power::Crash;
use crate::commands::script::{Script, ScriptLine};
use crate::commands::{Command, Next, Role, Verdict, announce};
use crate::kernel::Time;
use crate::kernel::text::counted;
use crate::memory::parts::CORE;
use crate::protocol::{EventKind, Outcome, PowerPhase, Problem, RunState, Site};
use crate::world::{Action, Findings, World};
use std::rc::Rc;

/// The clock stops after 213 days, and would then report wrong times.
const MOST_DAYS: u64 = 200;

#[derive(Clone)]
enum Phase {
    /// The line at `position` has not begun.
    Before,
    Working(Box<dyn Command>),
    /// The command is done, and its last misses and writes are still under way.
    Settling(Option<Box<Verdict>>),
    /// An armed power cut drains, before the line at `position`.
    Struck(Crash),
}

#[derive(Clone)]
pub struct Run {
    pub world: World,
    pub script: Rc<Script>,
    pub state: RunState,
    pub problem: Option<Problem>,
    /// The step and time at which each line so far began.
    pub line_starts: Vec<(u64, Time)>,
    /// The line and last step of each command that an armed power cut kept from ending.
    pub interrupted: Vec<(u32, u64)>,
    /// The script's lines, or those given to `perform`.
    lines: Rc<[ScriptLine]>,
    position: usize,
    phase: Phase,
}

impl Run {
    pub fn new(script: Rc<Script>) -> Self {
        let mut world = World::new(&script.settings, script.keys, &script.needs);
        world.agenda.schedule(Time::ZERO, Action::Script);
        Self {
            world,
            lines: script.lines.clone(),
            script,
            state: RunState::Running,
            problem: None,
            line_starts: Vec::new(),
            interrupted: Vec::new(),
            position: 0,
            phase: Phase::Before,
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
            Phase::Struck(crash) => crash.progress(&self.world),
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

    /// Runs lines as if they came next in the script, and forgets the outcomes before them.
    /// `watch` sees the world after each unit.
    pub fn perform(&mut self, lines: &Rc<[ScriptLine]>, mut watch: impl FnMut(&World)) {
        (self.lines, self.position) = (lines.clone(), 0);
        self.world.findings = Findings::default();
        (self.line_starts, self.interrupted) = Default::default();
        while (self.position < lines.len() || !matches!(self.phase, Phase::Before)) && self.unit() {
            watch(&self.world);
        }
    }

    pub fn fail(&mut self, mut problem: Problem) {
        let outcomes = &self.world.findings.outcomes;
        if let Some((line, ..)) = outcomes.iter().rfind(|outcome| outcome.1 == Outcome::Blocked) {
            let refused = self.lines.iter().find(|known| known.number == *line);
            if let Some(refused) =
                refused.filter(|known| known.spec.info.group == "Virtual machines")
            {
                problem.cause +=
                    &format!(" Before that, `{}` was blocked, and changed nothing.", refused.text);
            }
        }
        self.problem =
            Some(problem.at(Site::Script { line: self.world.k.recorder.line, column: 1 }));
        self.state = RunState::Failed;
    }

    #[inline]
    fn next_action(&mut self) -> Result<(), Problem> {
        self.strike_if_due();
        let World { k, agenda, machine, .. } = &mut self.world;
        let (time, action) = agenda.pop().ok_or_else(|| {
            Problem::new(
                "The command waits for something that will never happen.",
                "This is a fault in Offchip: please report the scenario.",
            )
        })?;
        k.now = k.now.max(time);
        k.recorder.begin_unit();
        let folded = machine.storage.as_ref().is_some_and(|storage| storage.is_folding());
        k.folding(folded, |k| machine.device_mut().retire_due(k));
        match action {
            Action::Script => self.step_script()?,
            Action::Drive => machine.drive.wake(k),
            Action::Storage(action) => self.world.step_storage(action),
            Action::Timed(number) => self.world.timed[number].strike.clone()(&mut self.world)?,
        }
        if let Some(time) = self.world.machine.drive.take_wake() {
            self.world.agenda.schedule(time, Action::Drive);
        }
        Ok(())
    }

    /// An armed power cut that is due before the next unit takes the place of the command at work.
    #[inline]
    fn strike_if_due(&mut self) {
        let World { agenda, machine, outage, .. } = &mut self.world;
        let is_due = |time: &mut Time| agenda.next_time().is_some_and(|next| *time <= next);
        let Some(time) = outage.armed.take_if(is_due) else { return };
        let role = self.lines.get(self.position).map(|line| line.spec.role);
        let is_cut_short = match (&self.phase, machine.power_phase()) {
            (_, PowerPhase::Draining) => return,
            (_, PowerPhase::Recovering) => true,
            (Phase::Before, PowerPhase::On) => false,
            (Phase::Working(_) | Phase::Settling(_), PowerPhase::On)
                if role.is_some_and(Role::is_work) =>
            {
                true
            }
            // It waits for the power to be on, and for an attack, a check or a wait to end.
            _ => {
                outage.armed = Some(time);
                return;
            }
        };
        outage.struck = true;
        self.phase = Phase::Struck(Crash::new(outage.charge));
        agenda.retain(|action| !matches!(action, Action::Script));
        agenda.schedule(time, Action::Script);
        if is_cut_short {
            self.interrupt_line();
        }
    }

    fn interrupt_line(&mut self) {
        self.world.outage.cut_short = true;
        self.interrupted.push((self.world.k.recorder.line, self.steps()));
        self.position += 1;
    }

    #[inline]
    fn step_script(&mut self) -> Result<(), Problem> {
        let mut at = self.world.k.now;
        match &mut self.phase {
            Phase::Before => self.begin_line()?,
            Phase::Struck(crash) => match crash.step(&mut self.world)? {
                Next::At(time) => at = time,
                _ => {
                    self.world.conclude(self.world.outage.line, None);
                    self.phase = Phase::Before;
                }
            },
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
                let is_program = self.lines[self.position].spec.role.is_work();
                match self.world.machine.busy_until(&mut self.world.k).filter(|_| is_program) {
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

    fn begin_line(&mut self) -> Result<(), Problem> {
        if self.world.k.now.seconds() > (MOST_DAYS * 86_400) as f64 {
            let cause = format!("The run is over the simulated time limit of {MOST_DAYS} days.");
            return Err(Problem::new(cause, "Shorten its waits or its latencies."));
        }
        let Some(ScriptLine { number, spec, command, .. }) = self.lines.get(self.position) else {
            self.finish();
            return Ok(());
        };
        self.world.k.recorder.line = *number;
        let is_unpowered =
            spec.role.is_work() && self.world.machine.power_phase() == PowerPhase::Off;
        if is_unpowered && !self.world.outage.struck {
            let cause = format!("`{}` needs power, and the power is off.", spec.info.name);
            return Err(Problem::new(cause, "Put `recover` before it."));
        }
        let skipped = || {
            announce(CORE, "The power is off, so the program never gets to this line.")
                .label("skipped")
        };
        let is_told = !is_unpowered && self.world.k.recorder.may_be_heard();
        let intro = is_told.then(|| command.intro(&self.world));
        let k = &mut self.world.k;
        k.emit(EventKind::Command, || intro.unwrap_or_else(skipped));
        self.line_starts.push((k.recorder.steps(), k.now));
        if is_unpowered {
            self.interrupt_line();
        } else {
            self.phase = Phase::Working(command.clone());
        }
        Ok(())
    }

    fn end_line(&mut self, verdict: Option<Box<Verdict>>) {
        if self.world.conclude(self.world.k.recorder.line, verdict.map(|verdict| *verdict)) {
            self.world.outage.cut_short = false;
        }
        self.position += 1;
        self.phase = Phase::Before;
    }

    fn finish(&mut self) {
        let (warm_up, early_alarms) = self.world.warm_up();
        let unfired = self.world.disarm();
        let World { k, machine, findings, .. } = &mut self.world;
        k.recorder.line = 0;
        let time = k.now - warm_up;
        let alarms = counted(k.recorder.total(EventKind::Alarm) - early_alarms, "alarm");
        let mut caption = format!("The script ends after {time} of simulated time, with {alarms}.");
        if warm_up > Time::ZERO || early_alarms > 0 {
            let alarms = counted(early_alarms, "alarm");
            caption += &format!(" That leaves out a warm-up of {warm_up}, with {alarms}.");
        }
        if *machine.power.went_flat {
            caption += " The battery went flat before the last drain was complete.";
        }
        let skipped = findings.expectations.iter().filter(|check| check.1.is_none()).count();
        if skipped > 0 {
            caption += &format!(" The power cut skipped {}.", counted(skipped as u64, "check"));
        }
        for line in unfired {
            let note =
                format!("What line {line} armed never happens, because the script ends first.");
            caption += &format!(" {note}");
            findings.note(format!("{note} Shorten its delay, or add a `wait`."));
        }
        k.emit(EventKind::End, || announce(CORE, caption));
        self.state = RunState::Finished;
    }
}
