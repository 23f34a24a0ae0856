use crate::cache::{CacheSpec, REPLACEMENT, replacement_setting};
use crate::kernel::text::size;
use crate::memory::LINE_BYTES;
use crate::memory::settings::{HORUS_TABLE, size_setting, ways_setting};
use crate::protocol::{DataKind, Problem};
use crate::scenario::{Setting, SettingGroup, Settings};

type Text = &'static str;

const MOST_PRIVATE_BYTES: u64 = 160 << 20;

const fn latency_setting(key: Text, label: Text, default: Text) -> Setting {
    Setting::new(key, label, default, "The time of one lookup. A miss adds the next level's.")
        .time()
        .source(HORUS_TABLE)
}

pub static CORES: Setting = Setting::new(
    "core.count",
    "Cores",
    "1",
    "Each has its own L1 and L2, and all share the last-level cache. `cores=` puts work on several.",
)
.count(1, 64);
pub static OUTSTANDING: Setting = Setting::new(
    "core.outstanding_misses",
    "Outstanding misses",
    "1",
    "How many misses a core can have under way. With 1 it waits for every access.",
)
.count(1, 64);

static LEVELS: Setting = Setting::new(
    "cache.levels",
    "Cache levels",
    "3",
    "1 is the last-level cache alone, 2 adds L1, and 3 adds L2.",
)
.count(1, 3)
.source(HORUS_TABLE);
pub static INCLUSIVE: Setting = Setting::new(
    "cache.inclusive",
    "Inclusive",
    "true",
    "A line that leaves a level also leaves the levels above it.",
)
.when(has_l1);
pub static BUFFER: Setting = Setting::new(
    "cache.writeback_buffer",
    "Write-back buffer",
    "8",
    "How many evicted lines the controller can work on before a miss must wait.",
)
.count(1, 256);

static L1_SIZE: Setting = size_setting("cache.l1.size", "L1 size", "64 KiB", 16 << 20).when(has_l1);
static L1_WAYS: Setting = ways_setting("cache.l1.ways", "L1 ways", "2").when(has_l1);
static L1_LATENCY: Setting =
    latency_setting("cache.l1.latency", "L1 time", "2 cycles").when(has_l1);
static L2_SIZE: Setting = size_setting("cache.l2.size", "L2 size", "2 MiB", 64 << 20).when(has_l2);
static L2_WAYS: Setting = ways_setting("cache.l2.ways", "L2 ways", "8").when(has_l2);
static L2_LATENCY: Setting =
    latency_setting("cache.l2.latency", "L2 time", "20 cycles").when(has_l2);
pub static LLC_SIZE: Setting = size_setting("cache.llc.size", "LLC size", "16 MiB", 512 << 20);
static LLC_WAYS: Setting = ways_setting("cache.llc.ways", "LLC ways", "16");
static LLC_LATENCY: Setting = latency_setting("cache.llc.latency", "LLC time", "32 cycles");

static L1_POLICY: Setting =
    replacement_setting("cache.l1.replacement", "L1 replacement").when(has_l1);
static L2_POLICY: Setting =
    replacement_setting("cache.l2.replacement", "L2 replacement").when(has_l2);
static LLC_POLICY: Setting = replacement_setting("cache.llc.replacement", "LLC replacement");

const fn data_cache(
    part: Text,
    label: Text,
    name: Text,
    [size, ways, replacement]: [&'static Setting; 3],
) -> CacheSpec {
    CacheSpec { part, label, name, data: DataKind::Plaintext, size, ways, replacement }
}

/// Each level with its latency, from the core outwards.
pub static ALL_LEVELS: [(CacheSpec, &Setting); 3] = [
    (data_cache("l1", "L1", "L1 cache", [&L1_SIZE, &L1_WAYS, &L1_POLICY]), &L1_LATENCY),
    (data_cache("l2", "L2", "L2 cache", [&L2_SIZE, &L2_WAYS, &L2_POLICY]), &L2_LATENCY),
    (
        data_cache(
            "llc",
            "Last-level cache",
            "last-level cache",
            [&LLC_SIZE, &LLC_WAYS, &LLC_POLICY],
        ),
        &LLC_LATENCY,
    ),
];

pub static SETTINGS: SettingGroup = SettingGroup {
    name: "Data caches",
    manual: "timing#cores",
    settings: &[
        &LEVELS,
        &LLC_SIZE,
        &LLC_WAYS,
        &LLC_LATENCY,
        &L1_SIZE,
        &L1_WAYS,
        &L1_LATENCY,
        &L2_SIZE,
        &L2_WAYS,
        &L2_LATENCY,
        &INCLUSIVE,
        &REPLACEMENT,
        &LLC_POLICY,
        &L1_POLICY,
        &L2_POLICY,
        &BUFFER,
    ],
    check,
};

fn has_l1(settings: &Settings) -> bool {
    settings.whole(&LEVELS) >= 2
}

fn has_l2(settings: &Settings) -> bool {
    settings.whole(&LEVELS) == 3
}

fn check(settings: &Settings) -> Result<(), Problem> {
    ALL_LEVELS.iter().try_for_each(|(spec, _)| spec.check(settings, LINE_BYTES as usize))?;
    let private = slots(settings) * LINE_BYTES - settings.whole(&LLC_SIZE);
    if private <= MOST_PRIVATE_BYTES {
        return Ok(());
    }
    let cause = format!(
        "The cores' own caches come to {}, which is over their limit of {}.",
        size(private),
        size(MOST_PRIVATE_BYTES)
    );
    let most = MOST_PRIVATE_BYTES / (private / settings.whole(&CORES));
    Err(CORES.refuse(cause, &most.to_string()))
}

/// The levels that these settings give the machine.
pub fn levels(settings: &Settings) -> impl Iterator<Item = &'static (CacheSpec, &'static Setting)> {
    ALL_LEVELS.iter().filter(|(spec, _)| settings.applies(spec.size))
}

pub fn overlaps_misses(settings: &Settings) -> bool {
    settings.whole(&OUTSTANDING) > 1
}

/// How many of a level the machine has.
pub fn copies(settings: &Settings, level: &CacheSpec) -> u64 {
    if level.size.key == LLC_SIZE.key { 1 } else { settings.whole(&CORES) }
}

/// The slots of all levels together.
pub fn slots(settings: &Settings) -> u64 {
    let slots = |spec: &CacheSpec| settings.whole(spec.size) / LINE_BYTES * copies(settings, spec);
    levels(settings).map(|(spec, _)| slots(spec)).sum()
}
