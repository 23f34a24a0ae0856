//! The settings of the host and of the storage protections.

use super::protection::{PROTECTION, chosen};
use super::shield;
use crate::cache::{CacheSpec, REPLACEMENT};
use crate::nvme::SECTOR_BYTES;
use crate::nvme::settings::RATES;
use crate::protocol::{DataKind, Problem};
use crate::scenario::{Setting, SettingGroup, Settings};

const SLIDES: &str = "D-Shield slides";
const MOST_CACHE: u64 = 64 << 20;

fn in_software(settings: &Settings) -> bool {
    chosen(settings).features.software
}

fn tagged(settings: &Settings) -> bool {
    chosen(settings).features.tags
}

fn shielded(settings: &Settings) -> bool {
    chosen(settings).features.shield
}

pub static CORES: Setting =
    Setting::new("host.cores", "Host cores", "4", "The cores that drive and encrypt disk I/O.")
        .count(1, 64)
        .source(SLIDES);
pub static SUBMIT: Setting = Setting::new(
    "host.submit",
    "Time to submit",
    "1 µs",
    "A core's work for each command that it submits, its memory accesses aside.",
)
.time();
pub static COMPLETE: Setting = Setting::new(
    "host.complete",
    "Time to complete",
    "1 µs",
    "A core's work for each completion, its memory accesses aside.",
)
.time();
pub static CRYPT_RATE: Setting = Setting::new(
    "storage.crypt.rate",
    "Software cipher speed",
    "1800 MiB/s",
    "AES-XTS on one core.",
)
.quantity(RATES, "1 MB/s", "1000 GB/s")
.or_word("unlimited")
.when(in_software);
pub static CRYPT_HANDOFF: Setting = Setting::new(
    "storage.crypt.handoff",
    "Software hand-offs",
    "9 µs",
    "A core's work to pass one request through dm-crypt's queues and threads.",
)
.time()
.when(in_software);
pub static TAG_RATE: Setting = Setting::new(
    "storage.tags.rate",
    "Software hash speed",
    "450 MiB/s",
    "The keyed hash on one core. The default is about that of SHA-256 with no special instructions.",
)
.quantity(RATES, "1 MB/s", "1000 GB/s")
.or_word("unlimited")
.when(tagged);
pub static TAG_HANDOFF: Setting = Setting::new(
    "storage.tags.handoff",
    "Hand-offs for tags",
    "0",
    "A core's work to pass one request through dm-integrity's queues and threads, on top of dm-crypt's.",
)
.time()
.when(tagged);
pub static JOURNAL: Setting = Setting::new(
    "storage.tags.journal",
    "Journal",
    "true",
    "Writes data and tags to a journal first, so that a power cut cannot part them.",
)
.when(tagged);
static TAG_SIZE: Setting = Setting::new(
    "storage.tag_cache.size",
    "Tag cache size",
    "256 KiB",
    "The tag sectors that dm-integrity keeps.",
)
.size(512, MOST_CACHE, 512)
.when(tagged);
static TAG_WAYS: Setting =
    Setting::new("storage.tag_cache.ways", "Tag cache ways", "8", "Blocks in each set.")
        .count(1, 64)
        .when(tagged);
static CMAC_SIZE: Setting = Setting::new(
    "storage.cmac_cache.size",
    "CMAC cache size",
    "256 KiB",
    "The blocks of counters and MACs that the chip keeps.",
)
.size(512, MOST_CACHE, 512)
.source(SLIDES)
.when(shielded);
static CMAC_WAYS: Setting =
    Setting::new("storage.cmac_cache.ways", "CMAC cache ways", "8", "Blocks in each set.")
        .count(1, 64)
        .source(SLIDES)
        .when(shielded);
static TREE_SIZE: Setting = Setting::new(
    "storage.tree_cache.size",
    "Storage tree cache size",
    "256 KiB",
    "The nodes of the drive's tree that the chip keeps.",
)
.size(512, MOST_CACHE, 512)
.source(SLIDES)
.when(shielded);
static TREE_WAYS: Setting =
    Setting::new("storage.tree_cache.ways", "Storage tree cache ways", "8", "Blocks in each set.")
        .count(1, 64)
        .source(SLIDES)
        .when(shielded);
pub static PER_BLOCK: Setting = Setting::new(
    "storage.cmac.per_block",
    "Sectors to a CMAC block",
    "32",
    "Each has an 8 B counter and an 8 B MAC; 32 fill the block.",
)
.count(2, 32)
.when(shielded);
pub static ARITY: Setting =
    Setting::new("storage.tree.arity", "Storage tree arity", "64", "Hashes in a node; 64 fill it.")
        .count(2, 64)
        .when(shielded);
pub static BUFFER_SECTORS: Setting = Setting::new(
    "storage.buffer.sectors",
    "Block buffer sectors",
    "64",
    "Sectors that can be gathered or waiting for their check. When it is full, DMA stalls.",
)
.count(1, 1024)
.when(shielded);
pub static HASH_LATENCY: Setting = Setting::new(
    "storage.hash.latency",
    "Sector hash time",
    "320 cycles",
    "The time for one MAC or tree hash over 512 B.",
)
.time()
.source(SLIDES)
.when(shielded);
pub static HASH_UNITS: Setting =
    Setting::new("storage.hash.units", "Sector hash units", "2", "Hashes computed at once.")
        .count(1, 64)
        .when(shielded);
pub static MEMORY_CACHE: Setting = Setting::new(
    "storage.memory_cache.size",
    "CMAC cache in memory",
    "128 MiB",
    "The protected memory in which D-Shield-Pro keeps CMAC blocks that leave the chip.",
)
.size(512, 4 << 30, 512)
.source(SLIDES)
.when(|settings| chosen(settings).features.memory_cache);

pub static TAG_CACHE: CacheSpec = CacheSpec {
    part: "tag-cache",
    label: "Tag cache",
    name: "tag cache",
    data: DataKind::Mac,
    size: &TAG_SIZE,
    ways: &TAG_WAYS,
    replacement: &REPLACEMENT,
};
pub static CMAC_CACHE: CacheSpec = CacheSpec {
    part: "cmac-cache",
    label: "CMAC cache",
    name: "CMAC cache",
    data: DataKind::Counter,
    size: &CMAC_SIZE,
    ways: &CMAC_WAYS,
    replacement: &REPLACEMENT,
};
pub static TREE_CACHE: CacheSpec = CacheSpec {
    part: "storage-tree-cache",
    label: "Storage tree cache",
    name: "storage tree cache",
    data: DataKind::Tree,
    size: &TREE_SIZE,
    ways: &TREE_WAYS,
    replacement: &REPLACEMENT,
};

pub static SETTINGS: SettingGroup = SettingGroup {
    name: "Storage protection",
    manual: "storage",
    settings: &[
        &PROTECTION,
        &CORES,
        &SUBMIT,
        &COMPLETE,
        &CRYPT_RATE,
        &CRYPT_HANDOFF,
        &TAG_RATE,
        &TAG_HANDOFF,
        &JOURNAL,
        &TAG_SIZE,
        &TAG_WAYS,
        &PER_BLOCK,
        &ARITY,
        &CMAC_SIZE,
        &CMAC_WAYS,
        &TREE_SIZE,
        &TREE_WAYS,
        &BUFFER_SECTORS,
        &HASH_LATENCY,
        &HASH_UNITS,
        &MEMORY_CACHE,
    ],
    check,
};

fn check(settings: &Settings) -> Result<(), Problem> {
    if chosen(settings).features.hybrid {
        shield::check_hybrid(settings)?;
    }
    [&TAG_CACHE, &CMAC_CACHE, &TREE_CACHE]
        .into_iter()
        .try_for_each(|cache| cache.check(settings, SECTOR_BYTES))
}
