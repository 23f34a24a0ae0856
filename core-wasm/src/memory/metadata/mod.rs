//! Counters, MACs and tree nodes: their caches, their checks and their updates.
//!
//! What is on chip is trusted. For every other block under the tree, the parent's current bytes
//! hold the hash of the copy in memory, or the counter under its MAC. A lazy eviction would break that, and mending it can evict
//! more, so evicted dirty blocks wait on chip in `evicted`, where lookups still find them, until
//! `settle` has hashed each into its parent. Nothing recurses, whatever the caches' size.
//!
//! If that parent fails its own check, it cannot take the hash. The block is then `detached`: its
//! hash stays on chip beside the root, and checks end there, so its old copy cannot pass.

mod caches;
mod captions;
mod counter_tree;
mod counts;
mod explain;
mod fetch;
mod flush;
mod lending;
mod map;
mod persistence;
mod recovery;
mod regions;
mod sealer;
pub mod settings;
mod update;

pub use counts::Counts;
pub use explain::LineWork;
pub use fetch::Opened;
pub use flush::FlushCursor;
pub use lending::{BLOCK_LINES, OWNER_BITS};
pub use map::{Guard, Meta, MetadataMap, STORED_ROOT};
pub use recovery::Recovery;
pub use sealer::{Sealer, parity};
pub use update::Advance;

use super::design::settings::{UPDATE, Update};
use super::design::{CounterFormat, Design};
use super::{Layout, Line};
use crate::cache::{Cache, CacheStats, Slot};
use crate::crypto::Keys;
use crate::kernel::{Fingerprint, Kernel, Metrics, Moment, Tracked};
use crate::scenario::Settings;
use caches::{Caches, Key};
use persistence::Persister;
use rustc_hash::FxHashMap;
use settings::{CACHES, PREFETCH};
use std::rc::Rc;

#[derive(Clone)]
pub(super) struct Metadata {
    pub map: MetadataMap,
    pub sealer: Rc<Sealer>,
    /// The root registers, by `MetadataMap::root_of`, if there is a tree and its root is on chip.
    pub root: Option<Tracked<[u64; 2]>>,
    pub counts: Tracked<Counts>,
    caches: Caches,
    lazy: bool,
    persister: Persister,
    prefetch: u64,
    evicted: Vec<(Meta, Vec<u8>)>,
    /// The hash of each detached block or, in a counter tree, a counter that no other has had.
    detached: FxHashMap<Key, u64>,
    detachments: u64,
    /// The blocks being fetched, and their lines end to end.
    chain: Vec<fetch::Link>,
    chain_lines: Vec<Line>,
}

impl Metadata {
    pub fn new(
        settings: &Settings,
        design: Design,
        format: CounterFormat,
        keys: &Keys,
        layout: &mut Layout,
    ) -> Self {
        let map = MetadataMap::reserve(design, format, layout);
        let (sealer, caches) =
            (Rc::new(Sealer::new(keys, &map)), Caches::new(settings, &map, layout));
        let persister = Persister::new(settings, &map, &caches, layout);
        let wants_lazy = settings.pick::<Update>(&UPDATE) == Update::Lazy;
        Self {
            root: design
                .tree
                .filter(|tree| tree.root_on_chip)
                .map(|_| Tracked::new(sealer.boot_roots())),
            lazy: design.tree.is_some() && persister.is_lazy().unwrap_or(wants_lazy),
            map,
            sealer,
            counts: Tracked::default(),
            caches,
            persister,
            prefetch: settings.whole(&PREFETCH),
            evicted: Vec::new(),
            detached: FxHashMap::default(),
            detachments: 0,
            chain: Vec::new(),
            chain_lines: Vec::new(),
        }
    }

    /// Whether the root lags behind the dirty blocks on chip.
    pub fn is_lazy(&self) -> bool {
        self.lazy
    }

    #[inline(always)]
    pub fn macs_can_evict_counters(&self) -> bool {
        self.caches.is_unified() && self.map.design.tree.is_some_and(|tree| tree.over_data)
    }

    /// How many 64-bit values it keeps on chip outside its caches.
    pub fn registers(&self) -> u64 {
        let trees =
            self.map.shape.iter().filter(|_| self.root.is_some()).flat_map(|shape| shape.trees());
        trees.count() as u64 + self.persister.registers()
    }

    pub fn caches(&self) -> impl Iterator<Item = &Cache> {
        self.caches.all.iter()
    }

    #[inline(always)]
    pub fn cache(&self, meta: Meta) -> &Cache {
        self.caches.of(meta.kind())
    }

    /// The cache that a block would be in, if its kind has one, and its tag there.
    pub fn home(&self, meta: Meta) -> Option<(&Cache, u64)> {
        self.caches
            .has(meta.kind())
            .then(|| (self.cache(meta), self.caches.tag(self.map.key(meta))))
    }

    /// The block that a tag stands for, if the cache is one of these.
    pub fn tagged(&self, cache: &Cache, tag: u64) -> Option<Meta> {
        let (kind, _) = self.caches.kinds().find(|(_, own)| std::ptr::eq(own.spec, cache.spec))?;
        Some(self.map.keyed(self.caches.key(kind, tag)))
    }

    #[inline(always)]
    pub fn bytes(&self, meta: Meta, slot: Slot) -> &[u8] {
        self.cache(meta).bytes(slot)
    }

    /// Changes part of an open block. `commit` must follow.
    #[inline(always)]
    pub fn overwrite(&mut self, k: &Kernel, meta: Meta, slot: Slot, offset: usize, bytes: &[u8]) {
        self.caches.of_mut(meta.kind()).write(k, slot, offset, bytes);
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
        self.persister.start_afresh();
        self.root.iter_mut().for_each(|root| root.set(k, self.sealer.boot_roots()));
    }

    pub fn fingerprint(&self, hasher: &mut Fingerprint) {
        self.caches().for_each(|cache| cache.fingerprint(hasher));
        hasher.add((self.root.as_deref(), self.detachments));
        hasher.add_set(&self.detached);
        self.persister.fingerprint(hasher);
    }

    pub fn reset_metrics(&mut self, k: &Kernel) {
        self.caches.all.iter_mut().for_each(|cache| cache.stats.set(k, CacheStats::default()));
        self.counts.set(k, Counts::default());
    }

    pub fn metrics(this: Option<&Self>, moment: Moment, out: &mut Metrics) {
        Counts::metrics(this.map(|m| (m.counts.at(moment), &m.map.design)), out);
        let height = this.and_then(|m| m.map.shape.as_ref()).map(|shape| shape.height().into());
        out.count(
            "memory.tree.levels",
            "Tree levels",
            "Levels of nodes above the counters.",
            height,
        );
        out.group("Metadata caches");
        for spec in CACHES {
            let cache = this.and_then(|m| m.caches().find(|cache| std::ptr::eq(cache.spec, spec)));
            Cache::metrics(cache, spec, moment, out);
        }
    }
}
