//! State as it was at any step of the latest unit.
//!
//! A unit is atomic, but the screen stops at each of its events. While someone listens, drawable
//! containers note what each change replaced, and a view undoes the changes after its step.

use super::Kernel;
use rustc_hash::FxHashMap;
use std::hash::Hash;
use std::ops::Deref;

/// The step whose state a view asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Moment(pub u64);

impl Moment {
    pub const NOW: Self = Self(u64::MAX);
}

/// The values that the latest unit replaced in a keyed container.
#[derive(Clone)]
pub struct Journal<K, V> {
    /// How many steps had passed, the key, and its value before the change.
    entries: Vec<(u64, K, V)>,
}

impl<K, V> Default for Journal<K, V> {
    fn default() -> Self {
        Self { entries: Vec::new() }
    }
}

impl<K: Copy + Eq + Hash, V> Journal<K, V> {
    /// Call before changing `key`. `old` runs only while someone listens.
    #[inline(always)]
    pub fn note(&mut self, k: &Kernel, key: K, old: impl FnOnce() -> V) {
        if k.recorder.is_journalling() {
            std::hint::cold_path();
            self.push(k, key, old());
        }
    }

    #[cold]
    #[inline(never)]
    fn push(&mut self, k: &Kernel, key: K, old: V) {
        if self.entries.last().is_some_and(|entry| entry.0 < k.recorder.steps_before_unit()) {
            self.entries.clear();
        }
        self.entries.push((k.recorder.steps(), key, old));
    }

    fn after(&self, moment: Moment) -> &[(u64, K, V)] {
        &self.entries[self.entries.partition_point(|entry| entry.0 < moment.0)..]
    }

    /// The value of `key` at `moment`, if it has changed since.
    pub fn before(&self, moment: Moment, key: K) -> Option<&V> {
        self.after(moment).iter().find(|entry| entry.1 == key).map(|entry| &entry.2)
    }

    /// `before` for every key at once.
    pub fn undone(&self, moment: Moment) -> FxHashMap<K, &V> {
        self.after(moment).iter().rev().map(|entry| (entry.1, &entry.2)).collect()
    }
}

/// A small value (a register, a short queue, some statistics) that can be read at any step.
#[derive(Clone, Default)]
pub struct Tracked<T> {
    value: T,
    journal: Journal<(), T>,
}

impl<T: Clone> Tracked<T> {
    pub fn new(value: T) -> Self {
        Self { value, journal: Journal::default() }
    }

    #[inline(always)]
    pub fn edit(&mut self, k: &Kernel) -> &mut T {
        if k.recorder.is_journalling() {
            self.save(k);
        }
        &mut self.value
    }

    #[cold]
    #[inline(never)]
    fn save(&mut self, k: &Kernel) {
        self.journal.push(k, (), self.value.clone());
    }

    pub fn set(&mut self, k: &Kernel, value: T) {
        *self.edit(k) = value;
    }

    pub fn at(&self, moment: Moment) -> &T {
        self.journal.before(moment, ()).unwrap_or(&self.value)
    }
}

impl<T> Deref for Tracked<T> {
    type Target = T;
    fn deref(&self) -> &T {
        &self.value
    }
}
