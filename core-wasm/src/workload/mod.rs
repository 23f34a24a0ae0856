//! Generators of memory accesses and of block requests.

pub mod arrivals;
pub mod persistent;
mod placement;
pub mod programs;

pub use placement::Placement;

use crate::kernel::random::{Random, Shuffle};
use crate::kernel::text::size;
use crate::memory::settings::SIZE;
use crate::memory::{LINE_BYTES, LineAddr};
use crate::protocol::Problem;
use crate::scenario::{Setting, SettingGroup, Settings, units};
use rand::RngExt;
use rand_distr::Zipf;

const LARGEST: u64 = 1 << 40;

pub static COUNT: Setting = Setting::new(
    "workload.count",
    "Accesses",
    "1000",
    "How many accesses or transactions a workload makes.",
)
.count(1, 1 << 40);
pub static WRITES: Setting =
    Setting::new("workload.writes", "Write share", "30%", "The share of accesses that are stores.")
        .quantity(units::SHARE, "0%", "100%");
pub static START: Setting =
    Setting::new("workload.start", "First address", "0", "Where a workload's footprint begins.")
        .size(0, LARGEST, LINE_BYTES);
pub static FOOTPRINT: Setting = Setting::new(
    "workload.footprint",
    "Footprint",
    "all",
    "How much memory a workload ranges over.",
)
.size(LINE_BYTES, LARGEST, LINE_BYTES)
.or_word("all");
pub static GAP: Setting = Setting::new(
    "workload.gap",
    "Instructions between",
    "0",
    "Instructions that touch no memory, after each access.",
)
.count(0, 1 << 30);
pub static STRIDE: Setting = Setting::new(
    "workload.stride",
    "Stride",
    "4 KiB",
    "The distance between the accesses of `strided`.",
)
.size(LINE_BYTES, LARGEST, LINE_BYTES);
pub static SKEW: Setting = Setting::new(
    "workload.skew",
    "Zipf skew",
    "0.99",
    "The exponent of `zipf`: 0 is uniform, and more is hotter.",
)
.quantity(units::PLAIN, "0", "10");

pub static VMS: Setting = Setting::new(
    "workload.vms",
    "VMs",
    "0",
    "Runs the whole workload in each of this many VMs at once, making those that are missing.",
)
.count(0, 256);

pub static CORES: Setting = Setting::new(
    "workload.cores",
    "Copies",
    "auto",
    "Runs a copy on each of this many cores, in memory of its own. `auto` is all cores for a program such as `bfs`, and otherwise one.",
)
.count(1, 64)
.or_word("auto");
pub static WARMUP: Setting = Setting::new(
    "workload.warmup",
    "Warm-up",
    "0",
    "Accesses that each copy of a program such as `bfs` makes before the metrics begin.",
)
.count(0, 1 << 40);

pub static TRANSACTION: Setting = Setting::new(
    "workload.transaction",
    "Transaction size",
    "64 B",
    "The size of the values in a persistent data structure.",
)
.size(LINE_BYTES, 64 << 10, LINE_BYTES)
.source("Sepencr, §4.1");

pub static SETTINGS: SettingGroup = SettingGroup {
    name: "Workloads",
    manual: "timing#programs",
    settings: &[
        &COUNT,
        &WRITES,
        &START,
        &FOOTPRINT,
        &GAP,
        &STRIDE,
        &SKEW,
        &TRANSACTION,
        &VMS,
        &CORES,
        &WARMUP,
    ],
    check: |_| Ok(()),
};

/// The lines that a workload ranges over.
#[derive(Clone, Copy)]
pub struct Footprint {
    pub first: u64,
    pub lines: u64,
}

impl Footprint {
    pub fn new(settings: &Settings) -> Result<Self, Problem> {
        let (start, memory) = (settings.whole(&START), settings.whole(&SIZE));
        let room = memory.saturating_sub(start);
        let bytes = if settings.is_word(&FOOTPRINT) { room } else { settings.whole(&FOOTPRINT) };
        if bytes > room || bytes == 0 {
            let cause = format!(
                "The workload's footprint runs past the end of the {} of memory.",
                size(memory)
            );
            return Err(Problem::new(
                cause,
                "Lower `footprint` or `start`, or raise `memory.size`.",
            ));
        }
        Ok(Self { first: start / LINE_BYTES, lines: bytes / LINE_BYTES })
    }
}

#[derive(Clone)]
pub enum Pattern {
    /// Every `stride` lines. Each lap starts one line further on, so that all are reached.
    Strided {
        stride: u64,
        next: u64,
    },
    Uniform,
    /// The popular lines are scattered over the footprint.
    Zipf(Zipf<f64>, Shuffle),
    /// One random cycle through every line, each access depending on the one before.
    Chase(Shuffle),
}

impl Pattern {
    pub fn zipf(settings: &Settings, lines: u64, random: &mut Random) -> Self {
        let ranks = Zipf::new(lines as f64, settings.quantity(&SKEW));
        ranks.map_or(Self::Uniform, |ranks| Self::Zipf(ranks, Shuffle::new(lines, random)))
    }
}

pub struct Request {
    pub line: LineAddr,
    pub is_store: bool,
    /// The next access needs this one's answer.
    pub blocks: bool,
}

#[derive(Clone)]
pub struct Generator {
    pattern: Pattern,
    footprint: Footprint,
    write_share: f64,
    random: Random,
    made: u64,
}

impl Generator {
    pub fn new(
        pattern: Pattern,
        footprint: Footprint,
        settings: &Settings,
        random: Random,
    ) -> Self {
        Self {
            pattern,
            footprint,
            write_share: settings.quantity(&WRITES).min(1.0),
            random,
            made: 0,
        }
    }

    #[inline]
    pub fn request(&mut self) -> Request {
        let lines = self.footprint.lines;
        let offset = match &mut self.pattern {
            Pattern::Strided { stride, next } => {
                let offset = *next;
                *next += *stride;
                if *next >= lines {
                    *next = (offset + 1) % lines.min(*stride);
                }
                offset
            }
            Pattern::Uniform => self.random.random_range(0..lines),
            Pattern::Zipf(ranks, scatter) => scatter.at(self.random.sample(*ranks) as u64 - 1),
            Pattern::Chase(cycle) => cycle.at(self.made),
        };
        self.made += 1;
        Request {
            line: LineAddr(self.footprint.first + offset),
            is_store: self.random.random_bool(self.write_share),
            blocks: matches!(self.pattern, Pattern::Chase(_)),
        }
    }
}
