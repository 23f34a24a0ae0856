//! Counters, MACs and tree nodes: their three caches, their checks and their updates.
//!
//! What is on chip is trusted. For every other block under the tree, the parent's current bytes
//! hold the hash of the copy in memory. A lazy eviction would break that, and mending it can evict
//! more, so evicted dirty blocks wait on chip in `evicted`, where lookups still find them, until
//! `settle` has hashed each into its parent. Nothing recurses, whatever the caches' size.
//!
//! If that parent fails its own check, it cannot take the hash. The block is then `detached`: its
//! hash stays on chip beside the root, and checks end there, so its old copy cannot pass.

mod counters;
mod explain;
mod fetch;
mod flush;
mod lending;
mod map;
mod sealer;
pub mod settings;
mod tell;
mod update;

pub use counters::{Counter, CounterFormat};
pub use explain::LineWork;
pub use fetch::Opened;
pub use flush::FlushCursor;
pub use lending::BLOCK_LINES;
pub use map::{Guard, MACS_PER_BLOCK, Meta, MetadataMap};
pub use sealer::Sealer;
pub use update::Advance;

use super::protection::Features;
use super::{Layout, Line};
use crate::cache::{Cache, CacheStats, Slot};
use crate::crypto::Keys;
use crate::integrity::HASH_BYTES;
use crate::kernel::{Kernel, Metrics, Moment, Tracked};
use crate::scenario::Settings;
use rustc_hash::FxHashMap;
use settings::{CACHES, UPDATE, WRITE_THROUGH};
use std::rc::Rc;

#[derive(Clone)]
pub struct Metadata {
    pub map: MetadataMap,
    pub sealer: Rc<Sealer>,
    /// The root register, if there is a tree.
    pub root: Option<Tracked<u64>>,
    pub overflows: Tracked<u64>,
    /// As many of `CACHES` as the protection has.
    caches: Vec<Cache>,
    lazy: bool,
    write_through: bool,
    evicted: Vec<(Meta, Vec<u8>)>,
    detached: FxHashMap<fetch::Key, u64>,
    /// The blocks being fetched, and their lines end to end.
    chain: Vec<fetch::Link>,
    chain_lines: Vec<Line>,
}

impl Metadata {
    pub fn new(settings: &Settings, features: Features, keys: &Keys, layout: &mut Layout) -> Self {
        let map = MetadataMap::reserve(settings, features, layout);
        let sealer = Rc::new(Sealer::new(keys, &map));
        let specs = CACHES.iter().zip(settings::block_bytes(settings));
        let write_through = settings.flag(&WRITE_THROUGH);
        Self {
            map,
            root: sealer.boot_root().map(Tracked::new),
            sealer,
            overflows: Tracked::default(),
            caches: specs
                .filter(|(spec, _)| settings.applies(spec.size))
                .map(|(spec, block_bytes)| Cache::new(spec, settings, block_bytes))
                .collect(),
            lazy: features.tree && settings.choice(&UPDATE) == "lazy" && !write_through,
            write_through,
            evicted: Vec::new(),
            detached: FxHashMap::default(),
            chain: Vec::new(),
            chain_lines: Vec::new(),
        }
    }

    /// Whether the root lags behind the dirty blocks on chip.
    pub fn is_lazy(&self) -> bool {
        self.lazy
    }

    pub fn caches(&self) -> impl Iterator<Item = &Cache> {
        self.caches.iter()
    }

    #[inline(always)]
    pub fn cache(&self, meta: Meta) -> &Cache {
        &self.caches[meta.kind()]
    }

    #[inline(always)]
    pub fn bytes(&self, meta: Meta, slot: Slot) -> &[u8] {
        self.cache(meta).bytes(slot)
    }

    /// Changes an open block. `commit` must follow.
    #[inline(always)]
    pub fn overwrite(&mut self, k: &Kernel, meta: Meta, slot: Slot, bytes: &Line) {
        self.caches[meta.kind()].write(k, slot, 0, bytes);
    }

    /// Changes one MAC or hash of an open block. `commit` must follow.
    #[inline(always)]
    pub fn set_word(&mut self, k: &Kernel, meta: Meta, slot: Slot, position: usize, value: u64) {
        self.caches[meta.kind()].write(k, slot, position * HASH_BYTES, &value.to_le_bytes());
    }

    /// Drops a MAC block that may be the forged half of a failed check. A dirty one must stay, and
    /// its forged MAC then fails again.
    pub fn distrust(&mut self, k: &Kernel, meta: Meta, slot: Slot) {
        let is_clean = self.cache(meta).entry(slot).is_some_and(|entry| !entry.dirty);
        if is_clean && self.map.guard(meta) == Guard::None {
            self.forget(k, meta, slot);
        }
    }

    pub fn rekey(&mut self, k: &Kernel, keys: &Keys) {
        self.sealer = Rc::new(Sealer::new(keys, &self.map));
        self.detached.clear();
        if let Some((root, fresh)) = self.root.as_mut().zip(self.sealer.boot_root()) {
            root.set(k, fresh);
        }
    }

    pub fn reset_metrics(&mut self, k: &Kernel) {
        self.caches.iter_mut().for_each(|cache| cache.stats.set(k, CacheStats::default()));
        self.overflows.set(k, 0);
    }

    pub fn metrics(this: Option<&Self>, moment: Moment, out: &mut Metrics) {
        let help = "Minor counters that overflowed, each re-encrypting its block's lines.";
        out.count(
            "memory.overflows",
            "Counter overflows",
            help,
            this.map(|m| *m.overflows.at(moment)),
        );
        let height = this.and_then(|m| m.map.shape.as_ref()).map(|shape| shape.height().into());
        out.count(
            "memory.tree.levels",
            "Tree levels",
            "Levels of nodes above the counters.",
            height,
        );
        out.group("Metadata caches");
        for (kind, spec) in CACHES.iter().enumerate() {
            Cache::metrics(this.and_then(|m| m.caches.get(kind)), spec, moment, out);
        }
    }
}
