//! The settings of the memory device.

use super::PAGE_BYTES;
use crate::scenario::{Setting, SettingGroup, Settings, choices};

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
pub static DRAM_LATENCY: Setting = Setting::new(
    "memory.dram.latency",
    "DRAM access time",
    "50 ns",
    "How long a read or write occupies its bank.",
)
.time()
.when(|settings| !is_persistent(settings));
pub static BANKS: Setting =
    Setting::new("memory.banks", "Banks", "16", "How many requests memory serves at once.")
        .count(1, 1024);
pub static QUEUE_ENTRIES: Setting = Setting::new(
    "memory.queue.entries",
    "Write queue entries",
    "32",
    "How many writes can wait on chip before the next must stall.",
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
    settings: &[
        &SIZE,
        &TECHNOLOGY,
        &PCM_READ,
        &PCM_WRITE,
        &DRAM_LATENCY,
        &BANKS,
        &QUEUE_ENTRIES,
        &OVERLAP,
    ],
    check: |_| Ok(()),
};

pub fn is_persistent(settings: &Settings) -> bool {
    settings.pick::<Technology>(&TECHNOLOGY) == Technology::Pcm
}
