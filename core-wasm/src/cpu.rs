//! The cores that run the program. One with a single outstanding miss waits for every access. With
//! more it runs on past a load, as far as its instruction window reaches.

use crate::kernel::{Kernel, Metrics, Moment, Slots, Time, Tracked, ratio};
use crate::memory::hierarchy::Patch;
use crate::memory::hierarchy::settings::{CORES, OUTSTANDING, overlaps_misses};
use crate::memory::{Hierarchy, Line, LineAddr};
use crate::protocol::{Unit, Violation};
use crate::scenario::{FREQUENCY, Setting, SettingGroup, Settings, units};
use std::collections::VecDeque;

static WINDOW: Setting = Setting::new(
    "core.window",
    "Instruction window",
    "192",
    "How many instructions can be in flight, counted from a load that is not yet answered.",
)
.count(1, 1 << 16)
.when(overlaps_misses);
static IPC: Setting = Setting::new(
    "core.ipc",
    "Instructions a cycle",
    "1",
    "The core's speed while nothing holds it up.",
)
.quantity(units::PLAIN, "0.01", "16");

pub static SETTINGS: SettingGroup = SettingGroup {
    name: "Core",
    manual: "timing#cores",
    settings: &[&CORES, &FREQUENCY, &IPC, &OUTSTANDING, &WINDOW],
    check: |_| Ok(()),
};

const REPORTED_CORES: usize = 8;

/// Summed over the cores.
#[derive(Clone, Copy, Default)]
pub struct CpuStats {
    pub loads: u64,
    pub stores: u64,
    /// Those that touch no memory.
    pub other_instructions: u64,
    /// Of the accesses and of the loads, those that a trace sent to the controller at times of its own.
    pub stamped: u64,
    pub stamped_loads: u64,
    /// How many cores have had work.
    pub cores: u64,
}

impl CpuStats {
    pub fn instructions(self) -> u64 {
        self.other_instructions.saturating_add(self.loads + self.stores - self.stamped)
    }
}

/// What the memory system tells the core of an access.
#[derive(Clone, Copy)]
pub struct Answer {
    /// Until then the core can do nothing else.
    pub taken: Time,
    pub ready: Time,
    /// It went to memory, and so takes one of the outstanding misses.
    pub missed: bool,
}

#[derive(Clone)]
struct Core {
    /// When the next instruction can enter the window, and that instruction's number.
    ready: Time,
    number: u64,
    /// The loads that may yet fill the window: the first instruction that waits for each, and
    /// when it is answered.
    loads: VecDeque<(u64, Time)>,
    misses: Slots,
    /// When the latest access is answered, and when all are.
    answered: Time,
    idle: Time,
}

impl Core {
    #[inline]
    fn advance(&mut self, from: Time, instructions: u64, instruction_ps: f64) {
        let length = |instructions: u64| Time((instructions as f64 * instruction_ps) as u64);
        self.number = self.number.saturating_add(instructions);
        self.ready = self.ready.max(from) + length(instructions);
        while let Some((held, answered)) = self.loads.pop_front_if(|load| load.0 <= self.number) {
            self.ready = self.ready.max(answered + length(self.number - held));
        }
    }
}

#[derive(Clone)]
pub struct Cpu {
    cycle_ps: f64,
    instruction_ps: f64,
    /// Nothing, if a core waits for every access.
    window: Option<u64>,
    outstanding: u64,
    /// Those that have run, of which `current` runs the next instruction.
    cores: Vec<Core>,
    pub current: Tracked<usize>,
    /// The next access needs a result that is known at this time.
    operand: Time,
    pub stats: Tracked<CpuStats>,
    /// Of each of the first cores, over the latest workload or trace that it finished.
    pub ipcs: Tracked<[Option<f64>; REPORTED_CORES]>,
}

impl Cpu {
    pub fn new(settings: &Settings) -> Self {
        let cycle_ps = 1e12 / settings.quantity(&FREQUENCY);
        let mut cpu = Self {
            cycle_ps,
            instruction_ps: cycle_ps / settings.quantity(&IPC),
            window: overlaps_misses(settings).then(|| settings.whole(&WINDOW)),
            outstanding: settings.whole(&OUTSTANDING),
            cores: Vec::new(),
            current: Tracked::default(),
            operand: Time::ZERO,
            stats: Tracked::default(),
            ipcs: Tracked::default(),
        };
        cpu.cores.push(cpu.idle_core());
        cpu
    }

    fn idle_core(&self) -> Core {
        let (misses, zero) = (Slots::new(self.outstanding), Time::ZERO);
        Core { ready: zero, number: 0, loads: VecDeque::new(), misses, answered: zero, idle: zero }
    }

    /// Makes another core the current one.
    #[inline]
    pub fn switch(&mut self, k: &Kernel, core: usize) {
        while self.cores.len() <= core {
            self.cores.push(self.idle_core());
        }
        self.current.set(k, core);
        if core as u64 >= self.stats.cores {
            self.stats.edit(k).cores = core as u64 + 1;
        }
    }

    #[inline(always)]
    fn core(&self) -> &Core {
        &self.cores[*self.current]
    }

    /// When the current core can begin its next instruction.
    #[inline]
    pub fn ready(&self) -> Time {
        self.core().ready
    }

    /// When its next access can begin, which may have to wait for a miss to end.
    #[inline]
    pub fn next_issue(&self) -> Time {
        self.core().ready.max(self.core().misses.free_at())
    }

    /// When its latest access is answered.
    #[inline]
    pub fn answered(&self) -> Time {
        self.core().answered
    }

    /// When every core has finished all that it began.
    pub fn idle_at(&self) -> Time {
        self.cores.iter().map(|core| core.idle.max(core.ready)).max().unwrap_or_default()
    }

    /// Makes the next instruction wait for every access so far, as one that depends on them does.
    pub fn wait_for_misses(&mut self) {
        let core = &mut self.cores[*self.current];
        core.ready = core.ready.max(core.idle);
    }

    /// Makes the next access alone wait until `time`. Later instructions pass it.
    pub fn depend_on(&mut self, time: Time) {
        self.operand = time;
    }

    /// Forgets the accesses under way, as when the power fails.
    pub fn stop(&mut self) {
        let idle = self.idle_core();
        self.cores.fill(idle);
    }

    /// Runs instructions that touch no memory.
    #[inline]
    pub fn compute(&mut self, k: &Kernel, instructions: u64) {
        let stats = self.stats.edit(k);
        stats.other_instructions = stats.other_instructions.saturating_add(instructions);
        self.cores[*self.current].advance(k.now, instructions, self.instruction_ps);
    }

    #[inline(always)]
    fn count(&mut self, k: &Kernel, is_store: bool) {
        let stats = self.stats.edit(k);
        *if is_store { &mut stats.stores } else { &mut stats.loads } += 1;
    }

    /// Issues one access, which `send` makes at the time that it is given.
    #[inline]
    pub fn issue(
        &mut self,
        k: &mut Kernel,
        is_store: bool,
        send: impl FnOnce(&mut Kernel, Time) -> Answer,
    ) {
        self.count(k, is_store);
        let start = self.next_issue().max(k.now);
        let at = start.max(std::mem::take(&mut self.operand));
        let (answer, core) = (send(k, at), &mut self.cores[*self.current]);
        (core.answered, core.idle) = (answer.ready, core.idle.max(answer.ready));
        let Some(window) = self.window else { return core.ready = answer.ready };
        if answer.missed {
            core.misses.hold_until(answer.ready);
        }
        if !is_store {
            core.loads.push_back((core.number.saturating_add(window), answer.ready));
        }
        core.advance(start + (answer.taken - at), 1, self.instruction_ps);
    }

    /// Counts an access that no core waits for, but the end of its command does.
    pub fn count_stamped(&mut self, k: &Kernel, is_store: bool, ready: Time) {
        self.count(k, is_store);
        let stats = self.stats.edit(k);
        stats.stamped += 1;
        stats.stamped_loads += u64::from(!is_store);
        let core = &mut self.cores[*self.current];
        core.idle = core.idle.max(ready);
    }

    /// A load or store through the caches. Gives the line, or the check that it failed.
    #[inline]
    pub fn access(
        &mut self,
        k: &mut Kernel,
        memory: &mut Hierarchy,
        line: LineAddr,
        store: Option<Patch<'_>>,
    ) -> Result<Line, Violation> {
        let mut bytes = Err(Violation::Mac);
        self.issue(k, store.is_some(), |k, at| {
            let access = memory.access(k, at, line, store);
            bytes = access.bytes;
            Answer { taken: at, ready: access.ready, missed: access.missed }
        });
        bytes
    }

    /// The current core's work, which began at `since`, is over.
    pub fn note_ipc(&mut self, k: &Kernel, instructions: u64, since: Time) {
        let cycles =
            (self.core().idle.max(self.ready()).max(k.now) - since).0 as f64 / self.cycle_ps;
        if let Some(ipc) = self.ipcs.edit(k).get_mut(*self.current) {
            *ipc = ratio(instructions as f64, cycles).filter(|_| instructions > 0);
        }
    }

    /// The mean time for which a core with work has run instructions, if any has.
    pub fn busy(&self, moment: Moment) -> Option<Time> {
        let stats = self.stats.at(moment);
        let issued =
            if self.window.is_some() { stats.instructions() } else { stats.other_instructions };
        let time = Time((issued as f64 * self.instruction_ps) as u64);
        (stats.instructions() > 0).then(|| time.share(1, stats.cores.max(1)))
    }

    /// How many misses the cores with work can have outstanding, if each can have several.
    pub fn miss_slots(&self, moment: Moment) -> Option<u64> {
        let stats = self.stats.at(moment);
        self.window.filter(|_| stats.stamped == 0).map(|_| self.outstanding * stats.cores.max(1))
    }

    pub fn metrics(this: Option<&Self>, moment: Moment, elapsed: Time, out: &mut Metrics) {
        let stats = this.map(|cpu| *cpu.stats.at(moment));
        let accesses = stats.map(|stats| stats.loads + stats.stores);
        out.count(
            "core.accesses",
            "Accesses",
            "The program's loads and stores, in lines.",
            accesses,
        );
        out.count("core.accesses.loads", "Loads", "Lines loaded.", stats.map(|stats| stats.loads));
        out.count(
            "core.accesses.stores",
            "Stores",
            "Lines stored into.",
            stats.map(|stats| stats.stores),
        );
        let instructions = stats.map(CpuStats::instructions);
        out.count(
            "core.instructions",
            "Instructions",
            "Accesses, and the instructions between them. A trace with time stamps has none.",
            instructions,
        );
        let rate = accesses.and_then(|accesses| ratio(accesses as f64, elapsed.seconds()));
        out.add(
            "core.accesses_per_second",
            "Throughput",
            "Accesses in a simulated second.",
            Unit::PerSecond,
            rate,
        );
        let ipc = this.zip(stats).filter(|(_, stats)| stats.instructions() > 0);
        let ipc = ipc.and_then(|(cpu, stats)| {
            let cycles = elapsed.0 as f64 / cpu.cycle_ps * stats.cores.max(1) as f64;
            ratio(stats.instructions() as f64, cycles)
        });
        let help = "Instructions a cycle, as a mean over the cores that had work.";
        out.add("core.mean_ipc", "IPC", help, Unit::Count, ipc);
        let several = this.filter(|cpu| cpu.stats.at(moment).cores > 1);
        for core in 0..REPORTED_CORES {
            out.add(
                format_args!("core.ipc_{core}"),
                format_args!("IPC of core {core}"),
                "Over its own part of the latest work on several cores.",
                Unit::Count,
                several.and_then(|cpu| cpu.ipcs.at(moment)[core]),
            );
        }
    }
}
