//! The machine with those who watch it: all that a script command can act on.

mod access;
mod block_io;

use crate::attacker::Attacker;
use crate::crypto::{Fidelity, Keys};
use crate::kernel::{Agenda, Kernel, Metrics, Moment, Time, Tracked};
use crate::machine::Machine;
use crate::memory::settings::OVERLAP;
use crate::memory::{Line, ZERO_LINE};
use crate::observer::Observer;
use crate::picture::Gallery;
use crate::protocol::{EventKind, MetricInfo, MetricValues, Misread, Outcome, Problem};
use crate::scenario::Settings;
use block_io::BlockIo;
use std::collections::BTreeSet;
use std::rc::Rc;

/// One atomic, bounded unit of work. Attacks and crashes land between units.
#[derive(Clone)]
pub enum Action {
    /// The current script command takes its next step.
    Script,
    /// The drive flushes its buffer in the background.
    Drive,
    Storage(crate::storage::Action),
    /// One of `World::timed`.
    Timed(usize),
}

/// An attack that the script has set for a time.
#[derive(Clone)]
pub struct Timed {
    pub line: u32,
    pub strike: Rc<Strike>,
}

pub type Strike = dyn Fn(&mut World) -> Result<(), Problem>;

/// What the script has found so far. Lines count from 1.
#[derive(Clone, Default)]
pub struct Findings {
    /// Line, outcome and step.
    pub outcomes: Vec<(u32, Outcome, u64)>,
    /// Line, whether it held unless it was skipped, what was found, and step.
    pub expectations: Vec<(u32, Option<bool>, String, u64)>,
    /// The bytes of the last literal read, unless it alarmed.
    pub last_read: Option<Vec<u8>>,
    pub notes: Vec<String>,
    pub misreads: Vec<Misread>,
    /// Why access control refused something that no outcome has reported yet, as a clause.
    pub refusal: Option<&'static str>,
    /// How far apart the latest `fill sparse` put its lines.
    pub spacing_bytes: Tracked<Option<u64>>,
}

impl Findings {
    /// Adds a note to the report, once.
    pub fn note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }
}

/// A power cut that the script has armed.
#[derive(Clone, Default)]
pub struct Outage {
    pub armed: Option<Time>,
    /// What the battery will hold then, if not all that it can.
    pub charge: Option<f64>,
    /// The script line that armed it.
    pub line: u32,
    /// It has come, and the program's commands are skipped until `recover`.
    pub struck: bool,
    /// It kept the latest command from its outcome, which then cannot be expected.
    pub cut_short: bool,
}

/// What the script asks of the machine before it is built.
#[derive(Clone, Default)]
pub struct Needs {
    /// The texts that the bus probe must watch for.
    pub scanned: Vec<Vec<u8>>,
    /// It asks whether a pad was used twice.
    pub pads: bool,
    pub audit: bool,
    /// The VMs that the script makes. With any, the stage draws the page tables.
    pub vms: BTreeSet<String>,
    /// The script cuts the power, so the stage shows the battery.
    pub power: bool,
    /// The script uses the drive, so the stage shows it.
    pub drive: bool,
    /// It makes block requests, so the host needs its queues: see `Plan::use_disk`.
    pub disk: bool,
    /// It steals the drive, so the stage shows what a thief would read.
    pub thief: bool,
    /// It asks for predictions, so the stage must not foretell what a thief gets.
    pub questions: bool,
}

#[derive(Clone)]
pub struct World {
    pub k: Kernel,
    pub agenda: Agenda<Action>,
    pub machine: Machine,
    pub observer: Observer,
    pub io: BlockIo,
    pub attacker: Attacker,
    pub gallery: Gallery,
    pub findings: Findings,
    pub outage: Outage,
    pub timed: Vec<Timed>,
    pub needs: Rc<Needs>,
    /// How many values the workloads have made up.
    payloads: u64,
    alarms_before_reset: Tracked<u64>,
}

impl World {
    pub fn new(settings: &Settings, keys: Keys, needs: &Needs) -> Self {
        let mut k = Kernel::new(settings.flag(&OVERLAP));
        needs.scanned.iter().for_each(|text| k.wiretap.watch(text));
        if needs.pads {
            k.wiretap.watch_pads();
        }
        Self {
            k,
            agenda: Agenda::default(),
            machine: Machine::new(settings, keys, needs.disk),
            observer: Observer::new(keys.fidelity, needs.audit),
            io: BlockIo::new(keys.fidelity, needs.audit),
            attacker: Attacker::default(),
            gallery: Gallery::default(),
            findings: Findings::default(),
            outage: Outage::default(),
            timed: Vec::new(),
            needs: Rc::new(needs.clone()),
            payloads: 0,
            alarms_before_reset: Tracked::default(),
        }
    }

    pub fn is_real(&self) -> bool {
        self.machine.keys.fidelity == Fidelity::Real
    }

    /// A value for a workload to store, unlike any before it. In `timing` it is zeros.
    #[inline]
    pub fn payload(&mut self) -> Line {
        self.payloads += 1;
        let mut line = ZERO_LINE;
        if self.is_real() {
            let mut digits = [b'0'; 8];
            let mut rest = self.payloads;
            for digit in digits.iter_mut().rev() {
                *digit = b"0123456789abcdef"[rest as usize % 16];
                rest /= 16;
            }
            line[..5].copy_from_slice(b"data ");
            line[5..13].copy_from_slice(&digits);
        }
        line
    }

    /// The mains will fail after `delay`, on behalf of the script line at work.
    pub fn arm_cut(&mut self, delay: Time, charge: Option<f64>) {
        let outage = &mut self.outage;
        if outage.armed.is_some() {
            let (old, new) = (outage.line, self.k.recorder.line);
            self.findings.note(format!(
                "The power cut of line {old} never comes: line {new} arms another in its place."
            ));
        }
        (outage.armed, outage.charge, outage.line) =
            (Some(self.k.now + delay), charge, self.k.recorder.line);
    }

    /// Drops the timed cut and attacks that have not come yet, and gives the lines that armed them.
    pub fn disarm(&mut self) -> Vec<u32> {
        let mut lines = Vec::from_iter(self.outage.armed.take().map(|_| self.outage.line));
        self.agenda.retain(|action| {
            let Action::Timed(number) = action else { return true };
            lines.push(self.timed[*number].line);
            false
        });
        lines.sort_unstable();
        lines
    }

    /// The mains fail: whatever the program had under way stops, and the drain begins.
    pub fn cut_power(&mut self, charge: Option<f64>) {
        self.machine.cpu.stop();
        self.k.wiretap.crossings = None;
        self.machine.run_on(&self.k, 0);
        self.cut_storage_power();
        self.machine.drive.lose_power(&self.k);
        let (power, mut ports) = self.machine.power_ports();
        power.cut(&mut self.k, &mut ports, charge);
    }

    /// The mains return, and recovery begins.
    pub fn restore_power(&mut self) {
        self.outage.struck = false;
        if !self.machine.device().persistent {
            self.machine.hypervisor.forget(&self.k);
        }
        let (power, mut ports) = self.machine.power_ports();
        power.boot(&mut self.k, &mut ports);
    }

    pub fn reset_metrics(&mut self) {
        self.machine.reset_metrics(&self.k);
        self.observer.grades.set(&self.k, Default::default());
        self.alarms_before_reset.set(&self.k, self.k.recorder.total(EventKind::Alarm));
    }

    /// The time and the alarms that `metrics reset` took out of the metrics.
    pub fn warm_up(&self) -> (Time, u64) {
        (*self.machine.measured_since, *self.alarms_before_reset)
    }

    /// Lists every metric: with a world, its values; without, only the declarations.
    pub fn metrics(this: Option<&Self>, moment: Moment, out: &mut Metrics) {
        let now = this.map_or(Time::ZERO, |world| world.k.time_at(moment));
        Machine::metrics(this.map(|world| &world.machine), moment, now, out);
        let spacing = this.and_then(|world| *world.findings.spacing_bytes.at(moment));
        out.group("Drain");
        out.bytes(
            "drain.spacing_bytes",
            "Spacing",
            "How far apart `fill sparse` put its lines.",
            spacing,
        );
        out.group("Outcomes");
        let alarms = this.map(|world| {
            world.k.recorder.total_at(EventKind::Alarm, moment)
                - world.alarms_before_reset.at(moment)
        });
        out.count("alarms", "Alarms", "Checks that failed.", alarms);
        Observer::metrics(this.map(|world| &world.observer), moment, out);
    }

    pub fn metric_declarations() -> Vec<MetricInfo> {
        Metrics::declarations(|out| Self::metrics(None, Moment::NOW, out))
    }

    pub fn metric_values(&self, moment: Moment) -> MetricValues {
        Metrics::values(|out| Self::metrics(Some(self), moment, out))
    }
}
