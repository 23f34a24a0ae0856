//! The core that runs the program: it issues accesses in order, and may leave misses outstanding.

use crate::kernel::{Kernel, Metrics, Moment, Time, Tracked, ratio};
use crate::memory::hierarchy::Patch;
use crate::memory::{Hierarchy, Line, LineAddr, ZERO_LINE};
use crate::protocol::{Unit, Violation};
use crate::scenario::{FREQUENCY, Setting, SettingGroup, Settings, units};

static OUTSTANDING: Setting = Setting::new(
    "core.outstanding_misses",
    "Outstanding misses",
    "1",
    "How many misses can be under way before the core stalls. With 1 it waits for each.",
)
.count(1, 64);
static IPC: Setting = Setting::new(
    "core.ipc",
    "Instructions a cycle",
    "1",
    "The core's speed between memory accesses.",
)
.quantity(units::PLAIN, "0.01", "16");

pub static SETTINGS: SettingGroup =
    SettingGroup { name: "Core", settings: &[&FREQUENCY, &IPC, &OUTSTANDING], check: |_| Ok(()) };

#[derive(Clone, Copy, Default)]
pub struct CoreStats {
    pub loads: u64,
    pub stores: u64,
    /// Those that touch no memory.
    pub other_instructions: u64,
}

impl CoreStats {
    pub fn instructions(self) -> u64 {
        self.other_instructions.saturating_add(self.loads + self.stores)
    }
}

#[derive(Clone)]
pub struct Core {
    instruction_ps: f64,
    ready: Time,
    /// When each miss under way is answered.
    misses: Vec<Time>,
    pub stats: Tracked<CoreStats>,
}

impl Core {
    pub fn new(settings: &Settings) -> Self {
        Self {
            instruction_ps: 1e12 / (settings.quantity(&FREQUENCY) * settings.quantity(&IPC)),
            ready: Time::ZERO,
            misses: vec![Time::ZERO; settings.whole(&OUTSTANDING) as usize],
            stats: Tracked::default(),
        }
    }

    /// When the next instruction can begin.
    #[inline]
    pub fn next_issue(&self) -> Time {
        self.ready.max(self.misses.iter().copied().min().unwrap_or_default())
    }

    /// When every access so far is answered.
    pub fn idle_at(&self) -> Time {
        self.misses.iter().copied().fold(self.ready, Time::max)
    }

    /// Makes the next instruction wait for every access so far, as one that depends on them does.
    pub fn wait_for_misses(&mut self) {
        self.ready = self.idle_at();
    }

    /// Forgets the accesses under way, as when the power fails.
    pub fn stop(&mut self) {
        self.ready = Time::ZERO;
        self.misses.fill(Time::ZERO);
    }

    /// Runs instructions that touch no memory.
    pub fn compute(&mut self, k: &Kernel, instructions: u64) {
        let stats = self.stats.edit(k);
        stats.other_instructions = stats.other_instructions.saturating_add(instructions);
        self.ready =
            self.next_issue().max(k.now) + Time((instructions as f64 * self.instruction_ps) as u64);
    }

    /// Issues one request, which `send` answers with when the core may go on and when it is done.
    #[inline]
    pub fn issue(
        &mut self,
        k: &mut Kernel,
        is_store: bool,
        send: impl FnOnce(&mut Kernel, Time) -> (Time, Time),
    ) {
        let stats = self.stats.edit(k);
        *if is_store { &mut stats.stores } else { &mut stats.loads } += 1;
        let done;
        (self.ready, done) = send(k, self.next_issue().max(k.now));
        if let Some(free) = self.misses.iter_mut().min() {
            *free = done;
        }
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
        let mut bytes = Ok(ZERO_LINE);
        self.issue(k, store.is_some(), |k, at| {
            let access = memory.access(k, at, line, store);
            bytes = access.bytes;
            (access.looked_up, access.ready)
        });
        bytes
    }

    pub fn metrics(this: Option<&Self>, moment: Moment, elapsed: Time, out: &mut Metrics) {
        let stats = this.map(|core| *core.stats.at(moment));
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
        let instructions = stats.map(CoreStats::instructions);
        out.count(
            "core.instructions",
            "Instructions",
            "Accesses, and the instructions between them.",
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
    }
}
