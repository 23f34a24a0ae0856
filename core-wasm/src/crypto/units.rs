//! The memory controller's AES and hash engines, as resources.

use crate::kernel::{Kernel, Metrics, Moment, Pool, Span, Time, Tracked};
use crate::protocol::DataKind;
use crate::scenario::{Setting, SettingGroup, Settings};

static AES_LATENCY: Setting = Setting::new(
    "aes.latency",
    "AES time",
    "40 cycles",
    "The time to make the pad for one 64 B line, or to put it through XTS.",
)
.time()
.source("Horus, Table I");
static AES_UNITS: Setting =
    Setting::new("aes.units", "AES units", "4", "How many AES engines work side by side.")
        .count(1, 64);
static AES_INTERVAL: Setting = interval_setting("aes.interval", "AES interval");
static HASH_LATENCY: Setting =
    Setting::new("hash.latency", "Hash time", "160 cycles", "The time for one MAC or tree hash.")
        .time()
        .source("Horus, Table I");
static HASH_UNITS: Setting =
    Setting::new("hash.units", "Hash units", "4", "How many hash engines work side by side.")
        .count(1, 64);
static HASH_INTERVAL: Setting = interval_setting("hash.interval", "Hash interval");

const fn interval_setting(key: &'static str, label: &'static str) -> Setting {
    let help = "How soon a unit takes its next line. With `latency` it is not pipelined, and ends one first.";
    Setting::new(key, label, "4 cycles", help).time().or_word("latency")
}

pub static SETTINGS: SettingGroup = SettingGroup {
    name: "Cipher engines",
    manual: "timing#engines",
    settings: &[
        &AES_LATENCY,
        &AES_INTERVAL,
        &AES_UNITS,
        &HASH_LATENCY,
        &HASH_INTERVAL,
        &HASH_UNITS,
    ],
    check: |_| Ok(()),
};

/// Why a hash is computed.
#[derive(Clone, Copy)]
pub enum HashUse {
    DataMac,
    TreeCheck,
    TreeUpdate,
    /// The MAC of one drained line.
    Vault,
    /// A hash over other hashes of drained lines.
    VaultTree,
}

const HASH_USES: [(&str, &str, DataKind); 5] = [
    ("mac", "Data MACs", DataKind::Mac),
    ("tree_check", "Tree checks", DataKind::Tree),
    ("tree_update", "Tree updates", DataKind::Tree),
    ("vault", "Vault MACs", DataKind::Mac),
    ("vault_tree", "MACs over vault MACs", DataKind::Tree),
];

#[derive(Clone, Copy, Default)]
pub struct CryptoWork {
    pub pads: u64,
    pub hashes: [u64; HASH_USES.len()],
}

impl CryptoWork {
    pub fn since(&self, earlier: &Self) -> Self {
        let hashes = std::array::from_fn(|n| self.hashes[n].saturating_sub(earlier.hashes[n]));
        Self { pads: self.pads.saturating_sub(earlier.pads), hashes }
    }

    pub fn metrics(work: Option<&Self>, prefix: &str, out: &mut Metrics) {
        out.count(
            format_args!("{prefix}.pads"),
            "AES operations",
            "Lines put through AES.",
            work.map(|w| w.pads),
        );
        let total = work.map(|work| work.hashes.iter().sum());
        out.count(
            format_args!("{prefix}.hashes"),
            "Hashes",
            "MACs and tree hashes computed.",
            total,
        );
        for (n, (name, label, data)) in HASH_USES.into_iter().enumerate() {
            let count = work.map(|work| work.hashes[n]).filter(|&count| count > 0 || n < 3);
            let help = "The hashes computed for this purpose.";
            out.count(format_args!("{prefix}.hashes.{name}"), label, help, count).colour(data);
        }
    }
}

#[derive(Clone)]
pub struct CryptoUnits {
    aes: Pool,
    hash: Pool,
    /// The latency and the issue interval of each.
    aes_times: (Time, Time),
    hash_times: (Time, Time),
    pub work: Tracked<CryptoWork>,
}

impl CryptoUnits {
    /// Nothing is pipelined unless the machine `overlaps` its work.
    pub fn new(settings: &Settings, overlaps: bool) -> Self {
        let times = |latency, interval| {
            let latency = settings.time(latency);
            (latency, if overlaps { settings.time(interval).min(latency) } else { latency })
        };
        Self {
            aes: Pool::new("AES", settings.whole(&AES_UNITS)),
            hash: Pool::new("Hash", settings.whole(&HASH_UNITS)),
            aes_times: times(&AES_LATENCY, &AES_INTERVAL),
            hash_times: times(&HASH_LATENCY, &HASH_INTERVAL),
            work: Tracked::default(),
        }
    }

    /// Counts a stream of hashes that keeps every unit busy, and gives its length.
    pub fn stream_hashes(&mut self, k: &Kernel, count: u64, purpose: HashUse) -> Time {
        self.work.edit(k).hashes[purpose as usize] += count;
        self.hash_times.1.share(count, self.hash.units())
    }

    /// The mean time for which an AES unit, and a hash unit, could take no other line.
    pub fn busy(&self, moment: Moment) -> [Time; 2] {
        let work = self.work.at(moment);
        [
            self.aes_times.1.share(work.pads, self.aes.units()),
            self.hash_times.1.share(work.hashes.iter().sum(), self.hash.units()),
        ]
    }

    pub fn cancel_all(&mut self) {
        self.aes.cancel_all();
        self.hash.cancel_all();
    }

    #[inline(always)]
    pub fn aes(&mut self, k: &mut Kernel, earliest: Time) -> Span {
        self.work.edit(k).pads += 1;
        self.aes.book_pipelined(k, earliest, self.aes_times)
    }

    #[inline(always)]
    pub fn hash(&mut self, k: &mut Kernel, earliest: Time, purpose: HashUse) -> Span {
        self.work.edit(k).hashes[purpose as usize] += 1;
        self.hash.book_pipelined(k, earliest, self.hash_times)
    }
}
