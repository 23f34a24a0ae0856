//! The metadata caches' settings.

use crate::cache::{CacheSpec, replacement_setting};
use crate::memory::LINE_BYTES;
use crate::memory::design::Design;
use crate::memory::design::settings::{ARITY, has_counters, has_mac_blocks, has_tree};
use crate::memory::settings::{size_setting, ways_setting};
use crate::protocol::{DataKind, Problem};
use crate::scenario::{Setting, SettingGroup, Settings, choices};

const LARGEST_CACHE: u64 = 64 << 20;
const MORPHABLE_TABLE: &str = "Morphable Counters, Table I";

choices! {
    pub enum NodePolicy {
        Equal = ("equal", "Like any block", "The cache's replacement takes no notice of levels."),
        KeepUpper = ("keep-upper", "Keep the upper levels", "Of a full set, the oldest block of the lowest level leaves."),
    }
}

pub static UNIFIED: Setting = Setting::new(
    "cache.metadata.unified",
    "One cache for counters and nodes",
    "false",
    "It takes the place of the counter cache and the tree cache.",
)
.source(MORPHABLE_TABLE)
.when(has_tree);
pub static NODE_POLICY: Setting = Setting::new(
    "memory.tree.policy",
    "Tree nodes are kept",
    "equal",
    "Whether a cache favours the nodes near the root.",
)
.of::<NodePolicy>()
.when(has_tree);
pub static PREFETCH: Setting = Setting::new(
    "memory.counters.prefetch",
    "Counter prefetch",
    "0",
    "After a read misses its counter block, this many of the next are fetched and checked too.",
)
.count(0, 16)
.when(has_counters);

static COUNTER_SIZE: Setting =
    size_setting("cache.counter.size", "Counter cache size", "256 KiB", LARGEST_CACHE)
        .when(has_counter_cache);
static COUNTER_WAYS: Setting =
    ways_setting("cache.counter.ways", "Counter cache ways", "8").when(has_counter_cache);
static COUNTER_POLICY: Setting =
    replacement_setting("cache.counter.replacement", "Counter cache replacement")
        .when(has_counter_cache);
static MAC_SIZE: Setting =
    size_setting("cache.mac.size", "MAC cache size", "512 KiB", LARGEST_CACHE).when(has_mac_blocks);
static MAC_WAYS: Setting =
    ways_setting("cache.mac.ways", "MAC cache ways", "8").when(has_mac_blocks);
static MAC_POLICY: Setting =
    replacement_setting("cache.mac.replacement", "MAC cache replacement").when(has_mac_blocks);
static TREE_SIZE: Setting =
    size_setting("cache.tree.size", "Tree cache size", "256 KiB", LARGEST_CACHE)
        .when(has_tree_cache);
static TREE_WAYS: Setting =
    ways_setting("cache.tree.ways", "Tree cache ways", "8").when(has_tree_cache);
static TREE_POLICY: Setting =
    replacement_setting("cache.tree.replacement", "Tree cache replacement").when(has_tree_cache);
static UNIFIED_SIZE: Setting =
    size_setting("cache.metadata.size", "Metadata cache size", "512 KiB", LARGEST_CACHE)
        .source("our assumption: as much as the two caches that it replaces")
        .when(is_unified);
static UNIFIED_WAYS: Setting = ways_setting("cache.metadata.ways", "Metadata cache ways", "8")
    .source(MORPHABLE_TABLE)
    .when(is_unified);
static UNIFIED_POLICY: Setting =
    replacement_setting("cache.metadata.replacement", "Metadata cache replacement")
        .when(is_unified);

pub static COUNTER_CACHE: CacheSpec = CacheSpec {
    part: "counter-cache",
    label: "Counter cache",
    name: "counter cache",
    data: DataKind::Counter,
    size: &COUNTER_SIZE,
    ways: &COUNTER_WAYS,
    replacement: &COUNTER_POLICY,
};
pub static MAC_CACHE: CacheSpec = CacheSpec {
    part: "mac-cache",
    label: "MAC cache",
    name: "MAC cache",
    data: DataKind::Mac,
    size: &MAC_SIZE,
    ways: &MAC_WAYS,
    replacement: &MAC_POLICY,
};
pub static TREE_CACHE: CacheSpec = CacheSpec {
    part: "tree-cache",
    label: "Tree cache",
    name: "tree cache",
    data: DataKind::Tree,
    size: &TREE_SIZE,
    ways: &TREE_WAYS,
    replacement: &TREE_POLICY,
};
/// It stands where the counter cache does.
pub static UNIFIED_CACHE: CacheSpec = CacheSpec {
    part: "counter-cache",
    label: "Metadata cache",
    name: "metadata cache",
    data: DataKind::Counter,
    size: &UNIFIED_SIZE,
    ways: &UNIFIED_WAYS,
    replacement: &UNIFIED_POLICY,
};

pub static CACHES: [&CacheSpec; 4] = [&COUNTER_CACHE, &UNIFIED_CACHE, &MAC_CACHE, &TREE_CACHE];

pub static SETTINGS: SettingGroup = SettingGroup {
    name: "Metadata caches",
    manual: "memory#metadata-caches",
    settings: &[
        &UNIFIED,
        &UNIFIED_SIZE,
        &UNIFIED_WAYS,
        &UNIFIED_POLICY,
        &COUNTER_SIZE,
        &COUNTER_WAYS,
        &COUNTER_POLICY,
        &PREFETCH,
        &MAC_SIZE,
        &MAC_WAYS,
        &MAC_POLICY,
        &TREE_SIZE,
        &TREE_WAYS,
        &TREE_POLICY,
        &NODE_POLICY,
    ],
    check,
};

pub fn is_unified(settings: &Settings) -> bool {
    has_tree(settings) && settings.flag(&UNIFIED)
}

fn has_counter_cache(settings: &Settings) -> bool {
    has_counters(settings) && !is_unified(settings)
}

fn has_tree_cache(settings: &Settings) -> bool {
    has_tree(settings) && !is_unified(settings)
}

pub fn block_bytes(spec: &CacheSpec, design: &Design) -> usize {
    let lines =
        design.tree.filter(|_| spec.data == DataKind::Tree).map_or(1, |tree| tree.node_lines());
    (lines * LINE_BYTES) as usize
}

fn check(settings: &Settings) -> Result<(), Problem> {
    let design = Design::of(settings);
    if is_unified(settings) && design.tree.is_some_and(|tree| tree.node_lines() > 1) {
        let cause = "One cache holds blocks of one size, and a node of more than eight hashes takes several lines.";
        return Err(ARITY.refuse(cause, "8"));
    }
    CACHES.iter().try_for_each(|spec| spec.check(settings, block_bytes(spec, &design)))
}
