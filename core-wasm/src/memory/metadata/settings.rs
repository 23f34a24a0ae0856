use super::counters::MINOR_ROOM_BITS;
use crate::cache::CacheSpec;
use crate::integrity::HASH_BYTES;
use crate::memory::LINE_BYTES;
use crate::memory::hierarchy::settings::{size_setting, ways_setting};
use crate::memory::protection::{PROTECTION, chosen};
use crate::memory::settings::HORUS_TABLE;
use crate::protocol::{Choice, DataKind, Problem};
use crate::scenario::{Setting, SettingGroup, Settings};

const HORUS_BACKGROUND: &str = "Horus, §II";
const LARGEST_CACHE: u64 = 64 << 20;

pub static UPDATE: Setting = Setting::new(
    "memory.tree.update",
    "Tree update",
    "eager",
    "When a change reaches the nodes above it.",
)
.choices(|| {
    vec![
        Choice {
            value: "eager",
            label: "Eager",
            help: "Every write updates its whole path and the root.",
        },
        Choice {
            value: "lazy",
            label: "Lazy",
            help: "A parent is updated when its dirty child is evicted.",
        },
    ]
})
.source(HORUS_BACKGROUND)
.primary()
.when(has_tree);
pub static ARITY: Setting = Setting::new(
    "memory.tree.arity",
    "Tree arity",
    "8",
    "Hashes in a node. Each has 64 bits, so a node of more than eight takes several lines.",
)
.count(2, 64)
.source(HORUS_TABLE)
.when(has_tree);
pub static COUNTERS: Setting = Setting::new(
    "memory.counters.kind",
    "Counters",
    "split",
    "How a 64 B block holds its counters.",
)
.choices(|| {
    vec![
        Choice {
            value: "split",
            label: "Split",
            help: "One 64-bit major counter, and a short minor for each line.",
        },
        Choice {
            value: "monolithic",
            label: "Monolithic",
            help: "Eight 64-bit counters, which never overflow.",
        },
    ]
})
.source(HORUS_BACKGROUND)
.when(has_counters);
pub static PER_BLOCK: Setting = Setting::new(
    "memory.counters.per_block",
    "Lines to a counter block",
    "64",
    "How many lines share a major counter.",
)
.count(1, MINOR_ROOM_BITS)
.source(HORUS_BACKGROUND)
.when(is_split);
pub static MINOR_BITS: Setting = Setting::new(
    "memory.counters.minor_bits",
    "Minor counter bits",
    "7",
    "An overflow re-encrypts all lines of the block.",
)
.count(1, 16)
.source(HORUS_BACKGROUND)
.when(is_split);
pub static WRITE_THROUGH: Setting = Setting::new(
    "memory.metadata.write_through",
    "Write metadata through",
    "false",
    "Every changed counter, MAC and node is queued for memory at once, which makes a lazy tree eager.",
)
.when(has_counters);

static COUNTER_SIZE: Setting =
    size_setting("cache.counter.size", "Counter cache size", "256 KiB", LARGEST_CACHE)
        .when(has_counters);
static COUNTER_WAYS: Setting =
    ways_setting("cache.counter.ways", "Counter cache ways", "8").when(has_counters);
static MAC_SIZE: Setting =
    size_setting("cache.mac.size", "MAC cache size", "512 KiB", LARGEST_CACHE).when(has_macs);
static MAC_WAYS: Setting = ways_setting("cache.mac.ways", "MAC cache ways", "8").when(has_macs);
static TREE_SIZE: Setting =
    size_setting("cache.tree.size", "Tree cache size", "256 KiB", LARGEST_CACHE).when(has_tree);
static TREE_WAYS: Setting = ways_setting("cache.tree.ways", "Tree cache ways", "8").when(has_tree);

/// In the order of `Meta`'s variants.
pub static CACHES: [CacheSpec; 3] = [
    CacheSpec {
        part: "counter-cache",
        label: "Counter cache",
        name: "counter cache",
        data: DataKind::Counter,
        size: &COUNTER_SIZE,
        ways: &COUNTER_WAYS,
    },
    CacheSpec {
        part: "mac-cache",
        label: "MAC cache",
        name: "MAC cache",
        data: DataKind::Mac,
        size: &MAC_SIZE,
        ways: &MAC_WAYS,
    },
    CacheSpec {
        part: "tree-cache",
        label: "Tree cache",
        name: "tree cache",
        data: DataKind::Tree,
        size: &TREE_SIZE,
        ways: &TREE_WAYS,
    },
];

pub static SETTINGS: SettingGroup = SettingGroup {
    name: "Memory protection",
    settings: &[
        &PROTECTION,
        &UPDATE,
        &ARITY,
        &COUNTERS,
        &PER_BLOCK,
        &MINOR_BITS,
        &WRITE_THROUGH,
        &COUNTER_SIZE,
        &COUNTER_WAYS,
        &MAC_SIZE,
        &MAC_WAYS,
        &TREE_SIZE,
        &TREE_WAYS,
    ],
    check,
};

fn has_counters(settings: &Settings) -> bool {
    chosen(settings).features.counters
}

fn has_macs(settings: &Settings) -> bool {
    chosen(settings).features.macs
}

fn has_tree(settings: &Settings) -> bool {
    chosen(settings).features.tree
}

pub fn is_split(settings: &Settings) -> bool {
    has_counters(settings) && settings.choice(&COUNTERS) == "split"
}

pub fn node_lines(settings: &Settings) -> u64 {
    (settings.whole(&ARITY) * HASH_BYTES as u64).div_ceil(LINE_BYTES)
}

/// The size of a block in each of `CACHES`.
pub fn block_bytes(settings: &Settings) -> [usize; 3] {
    [1, 1, node_lines(settings)].map(|lines| (lines * LINE_BYTES) as usize)
}

fn check(settings: &Settings) -> Result<(), Problem> {
    let (lines, bits) = (settings.whole(&PER_BLOCK), settings.whole(&MINOR_BITS));
    if is_split(settings) && lines * bits > MINOR_ROOM_BITS {
        let cause = format!(
            "{lines} minor counters of {bits} bits do not fit in the {MINOR_ROOM_BITS} bits that a block has beside its major counter."
        );
        return Err(PER_BLOCK.refuse(cause, &(MINOR_ROOM_BITS / bits).to_string()));
    }
    CACHES
        .iter()
        .zip(block_bytes(settings))
        .try_for_each(|(spec, bytes)| spec.check(settings, bytes))
}
