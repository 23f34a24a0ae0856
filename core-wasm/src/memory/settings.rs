//! The settings of the memory device.

use super::LINE_BYTES;
use super::PAGE_BYTES;
use super::dram::{DDR4_3200, DDR5_4800, Standard};
use crate::scenario::{Setting, SettingGroup, Settings, choices};
use std::collections::BTreeMap;

pub const HORUS_TABLE: &str = "Horus, Table I";

pub static SIZE: Setting = Setting::new(
    "memory.size",
    "Memory size",
    "32 GiB",
    "The addresses that the program can use. Metadata and buffers lie above them.",
)
.size(PAGE_BYTES, 1 << 40, PAGE_BYTES)
.source(HORUS_TABLE);
choices! {
    enum Technology {
        Pcm = ("pcm", "Persistent (PCM)", "Keeps its bytes without power; slow to write."),
        Dram = ("dram", "DRAM", "Fast, and fades when the power goes."),
    }
}

pub static TECHNOLOGY: Setting =
    Setting::new("memory.technology", "Technology", "pcm", "What main memory is made of.")
        .of::<Technology>()
        .source(HORUS_TABLE);
pub static PCM_READ: Setting = Setting::new(
    "memory.pcm.read",
    "PCM read time",
    "150 ns",
    "How long a read occupies its bank.",
)
.time()
.source(HORUS_TABLE)
.when(is_persistent);
pub static PCM_WRITE: Setting = Setting::new(
    "memory.pcm.write",
    "PCM write time",
    "500 ns",
    "How long a write occupies its bank.",
)
.time()
.source(HORUS_TABLE)
.when(is_persistent);
choices! {
    enum DramModel {
        Ddr4 = ("ddr4-3200", "DDR4-3200", "Each channel has two ranks of 16 banks with 8 KiB rows, and carries 25.4 GB/s."),
        Ddr5 = ("ddr5-4800", "DDR5-4800", "Each channel has two buses of 19.2 GB/s, each with two ranks of 32 banks."),
        Fixed = ("fixed", "Fixed latency", "Banks that take the same time for every request, with no rows and no bus."),
    }
}

static DRAM_MODEL: Setting = Setting::new(
    "memory.dram.model",
    "DRAM model",
    "ddr4-3200",
    "How DRAM is timed. Giving `memory.dram.latency` or `memory.banks` chooses `fixed`.",
)
.of::<DramModel>()
.when(|settings| !is_persistent(settings) && settings.flag(&OVERLAP));
pub static CHANNELS: Setting = Setting::new(
    "memory.channels",
    "Channels",
    "2",
    "Each has its own bus, banks and queues. They take turns at the addresses, a row at a time.",
)
.count(1, 16)
.when(|settings| standard(settings).is_some());
pub static DRAM_LATENCY: Setting = Setting::new(
    "memory.dram.latency",
    "DRAM access time",
    "50 ns",
    "How long a read or write occupies its bank.",
)
.time()
.when(|settings| !is_persistent(settings) && standard(settings).is_none());
pub static BANKS: Setting =
    Setting::new("memory.banks", "Banks", "16", "How many requests memory serves at once.")
        .count(1, 1024)
        .when(|settings| standard(settings).is_none());
pub static READ_ENTRIES: Setting = Setting::new(
    "memory.queue.reads",
    "Read queue entries",
    "32",
    "How many reads can wait for their banks, in each channel, before the next must stall.",
)
.count(1, 1024);
pub static QUEUE_ENTRIES: Setting = Setting::new(
    "memory.queue.entries",
    "Write queue entries",
    "32",
    "How many writes can wait on chip, for each channel, before the next must stall.",
)
.count(1, 256);
pub static OVERLAP: Setting = Setting::new(
    "machine.overlap",
    "Overlap work",
    "true",
    "When false, banks, cipher engines and every other resource take turns, one job at a time.",
);

pub static SETTINGS: SettingGroup = SettingGroup {
    name: "Main memory",
    manual: "timing#dram",
    settings: &[
        &SIZE,
        &TECHNOLOGY,
        &PCM_READ,
        &PCM_WRITE,
        &DRAM_MODEL,
        &CHANNELS,
        &DRAM_LATENCY,
        &BANKS,
        &READ_ENTRIES,
        &QUEUE_ENTRIES,
        &OVERLAP,
    ],
    check: |_| Ok(()),
};

pub fn is_persistent(settings: &Settings) -> bool {
    settings.pick::<Technology>(&TECHNOLOGY) == Technology::Pcm
}

/// The kind of DDR, unless memory has a fixed latency.
pub fn standard(settings: &Settings) -> Option<&'static Standard> {
    match settings.applies(&DRAM_MODEL).then(|| settings.pick(&DRAM_MODEL))? {
        DramModel::Ddr4 => Some(&DDR4_3200),
        DramModel::Ddr5 => Some(&DDR5_4800),
        DramModel::Fixed => None,
    }
}

/// A preset's settings, with the DRAM model that a scenario's own settings imply laid over them.
pub fn underlay(
    mut preset: BTreeMap<String, String>,
    set: &BTreeMap<String, String>,
) -> BTreeMap<String, String> {
    if [&DRAM_LATENCY, &BANKS].iter().any(|setting| set.contains_key(setting.key)) {
        preset.insert(DRAM_MODEL.key.into(), "fixed".into());
    }
    preset
}

pub const fn size_setting(
    key: &'static str,
    label: &'static str,
    default: &'static str,
    most: u64,
) -> Setting {
    Setting::new(key, label, default, "The cache's capacity: a whole number of sets.")
        .size(LINE_BYTES, most, LINE_BYTES)
        .source(HORUS_TABLE)
}

pub const fn ways_setting(
    key: &'static str,
    label: &'static str,
    default: &'static str,
) -> Setting {
    Setting::new(key, label, default, "How many blocks each set holds.")
        .count(1, 64)
        .source(HORUS_TABLE)
}
