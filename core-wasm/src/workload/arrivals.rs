//! Generated block requests that arrive on their own clock, as a trace's do.

use crate::drive::SECTOR_BYTES;
use crate::kernel::random::Random;
use crate::scenario::units::{PLAIN, SHARE};
use crate::scenario::{Setting, SettingGroup, Settings};
use crate::trace::BlockRecord;
use rand::RngExt;
use rand_distr::Exp1;

pub static LOAD: Setting = Setting::new(
    "trace.load",
    "Load",
    "1",
    "Block traces and `requests` arrive this many times as fast as their own times say.",
)
.quantity(&[("", 1.0), ("x", 1.0), ("×", 1.0)], "0.001", "1000000");
pub static DIRECT: Setting = Setting::new(
    "drive.direct",
    "Bypass host and link",
    "false",
    "Block traces and `requests` go straight to the drive, unless a storage protection is on.",
)
.when(|settings| settings.choice(&crate::storage::PROTECTION) == "none");
pub static DIRECT_DEPTH: Setting = Setting::new(
    "drive.direct_depth",
    "Requests in the drive",
    "32",
    "How many requests the bypass lets in at once. The others wait, and their wait counts.",
)
.count(1, 1024)
.when(is_direct);
pub static COUNT: Setting = Setting::new(
    "requests.count",
    "Requests",
    "1000",
    "How many requests a `requests` line makes.",
)
.count(1, 1 << 32);
pub static RATE: Setting = Setting::new(
    "requests.rate",
    "Arrival rate",
    "1000",
    "Requests a second, for `requests poisson`.",
)
.quantity(PLAIN, "0.001", "1000000000");
pub static SIZE: Setting = Setting::new(
    "requests.size",
    "Request size",
    "4 KiB",
    "For `requests poisson`, which aligns requests to it.",
)
.size(SECTOR_BYTES, 16 << 20, SECTOR_BYTES);
pub static WRITES: Setting =
    Setting::new("requests.writes", "Write share", "50%", "For `requests poisson`.")
        .quantity(SHARE, "0%", "100%");
pub static FOOTPRINT: Setting = Setting::new(
    "requests.footprint",
    "Footprint",
    "all",
    "How much of the drive `requests` ranges over.",
)
.size(SECTOR_BYTES, 16 << 40, SECTOR_BYTES)
.or_word("all");

pub static SETTINGS: SettingGroup = SettingGroup {
    name: "Block traces and arrivals",
    manual: "drive#block-traces-and-arrivals",
    settings: &[&LOAD, &DIRECT, &DIRECT_DEPTH, &COUNT, &RATE, &SIZE, &WRITES, &FOOTPRINT],
    check: |_| Ok(()),
};

pub fn is_direct(settings: &Settings) -> bool {
    settings.flag(&DIRECT) && settings.applies(&DIRECT)
}

/// The statistics of a stream of requests.
#[derive(Clone, Copy)]
pub struct Profile {
    /// Requests a second.
    pub rate: f64,
    pub writes: f64,
    /// Requests are aligned to this many sectors, and a geometric number of such units long.
    pub unit: u64,
    pub mean_units: f64,
    /// The mean number of requests in a burst, in which they come `BURST_SPEED` times as fast.
    pub burst: f64,
    /// The share that returns to where one of the latest writes began.
    pub reuse: f64,
}

const BURST_SPEED: f64 = 100.0;
const RECENT_WRITES: usize = 64;

const fn stand_in(rate: f64, writes: f64, mean_units: f64, burst: f64, reuse: f64) -> Profile {
    Profile { rate, writes, unit: 8, mean_units, burst, reuse }
}

/// Our own round figures for the kinds of server whose traces FESSD used. None is fitted to its
/// results.
pub const STAND_INS: [(&str, &str, Profile); 4] = [
    ("exchange", "a mail server", stand_in(200.0, 0.6, 3.0, 16.0, 0.2)),
    ("cello", "a shared file server", stand_in(75.0, 0.8, 2.0, 16.0, 0.3)),
    ("financial", "transaction processing", stand_in(50.0, 0.8, 1.5, 4.0, 0.4)),
    ("tpc-h", "database queries", stand_in(175.0, 0.1, 8.0, 4.0, 0.1)),
];

impl Profile {
    pub fn poisson(settings: &Settings) -> Self {
        Self {
            rate: settings.quantity(&RATE),
            writes: settings.quantity(&WRITES),
            unit: settings.whole(&SIZE) / SECTOR_BYTES,
            mean_units: 1.0,
            burst: 1.0,
            reuse: 0.0,
        }
    }
}

#[derive(Clone)]
pub struct Arrivals {
    profile: Profile,
    /// The footprint, in the profile's units.
    units: u64,
    random: Random,
    recent: Vec<u64>,
    clock_ns: f64,
    made: u64,
    count: u64,
}

impl Arrivals {
    /// A footprint smaller than the profile's unit makes the unit smaller.
    pub fn new(profile: Profile, sectors: u64, count: u64, random: Random) -> Self {
        let profile = Profile { unit: profile.unit.min(sectors), ..profile };
        Self {
            profile,
            units: sectors / profile.unit,
            random,
            recent: Vec::new(),
            clock_ns: 0.0,
            made: 0,
            count,
        }
    }

    pub fn done(&self) -> f64 {
        self.made as f64 / self.count as f64
    }

    fn gap_ns(&mut self) -> f64 {
        let Profile { rate, burst, .. } = self.profile;
        let within = 1e9 / rate / BURST_SPEED;
        // The pause between bursts keeps the mean rate.
        let between = 1e9 / rate * burst - within * (burst - 1.0);
        let mean = if self.random.random_bool(1.0 / burst) { between } else { within };
        mean * self.random.sample::<f64, _>(Exp1)
    }
}

impl Iterator for Arrivals {
    type Item = BlockRecord;

    fn next(&mut self) -> Option<BlockRecord> {
        if self.made == self.count {
            return None;
        }
        if self.made > 0 {
            self.clock_ns += self.gap_ns();
        }
        self.made += 1;
        let Profile { writes, unit, mean_units, reuse, .. } = self.profile;
        let random = &mut self.random;
        let mut length = 1;
        while length < self.units && !random.random_bool(1.0 / mean_units) {
            length += 1;
        }
        let first = match !self.recent.is_empty() && random.random_bool(reuse) {
            true => self.recent[random.random_range(0..self.recent.len() as u32) as usize],
            false => random.random_range(0..self.units),
        };
        let (first, write) = (first.min(self.units - length), random.random_bool(writes));
        if write && reuse > 0.0 {
            if self.recent.len() == RECENT_WRITES {
                self.recent.remove(0);
            }
            self.recent.push(first);
        }
        let sectors = (length * unit) as u32;
        Some(BlockRecord { arrival_ns: self.clock_ns as u64, lba: first * unit, sectors, write })
    }
}
