//! What goes to memory with each write, so that metadata can outlast a power cut with no battery
//! for the caches. It all enters the write queue in the write's own unit.

use super::caches::{Caches, Key};
use super::sealer::OWN_MAC;
use super::{Advance, Meta, Metadata, MetadataMap};
use crate::cache::Slot;
use crate::crypto::HashUse;
use crate::integrity::set_word;
use crate::kernel::{Fingerprint, Kernel, Time};
use crate::memory::design::settings::{STOP_LOSS, TRIAD_LEVELS, guesses_counters};
use crate::memory::design::{Change, Persistence};
use crate::memory::{Block, Layout, Line, Port, Region, WORDS_PER_LINE, ZERO_LINE, to_line};
use crate::protocol::{DataKind, EventKind};
use crate::scenario::Settings;
use rustc_hash::FxHashMap;

#[derive(Clone)]
pub(super) struct Persister {
    pub is_on: bool,
    /// Blocks below this level are written through. Counter blocks are at level 0.
    pub levels: u8,
    /// A counter in memory is fewer than this many writes behind.
    pub stop_loss: Option<u64>,
    pub shadow: Option<Shadow>,
}

/// Anubis's table: an entry in memory for each slot of the counter and tree caches.
#[derive(Clone)]
pub(super) struct Shadow {
    /// An entry is a whole block, as a counter tree needs (ASIT), and not just its name (AGIT).
    pub is_whole: bool,
    /// The entry of the tree cache's first slot.
    pub first_node: usize,
    slots: usize,
    /// What the chip knows of each entry in use: the name in it, or its hash.
    entries: FxHashMap<usize, u64>,
    /// A persistent register: the XOR of the whole entries' keyed hashes.
    pub seal: u64,
}

/// A block's name in the table. It is never zero.
fn name_of((kind, number): Key) -> u64 {
    (number << 1 | u64::from(kind == Meta::NODE)) + 1
}

pub(super) fn named(name: u64) -> Option<Key> {
    name.checked_sub(1)
        .map(|bits| (if bits & 1 == 1 { Meta::NODE } else { Meta::COUNTER }, bits >> 1))
}

impl Persister {
    pub fn fingerprint(&self, hasher: &mut Fingerprint) {
        if let Some(shadow) = &self.shadow {
            hasher.add_set(&shadow.entries);
            hasher.add(shadow.seal);
        }
    }

    pub fn new(
        settings: &Settings,
        map: &MetadataMap,
        caches: &Caches,
        layout: &mut Layout,
    ) -> Self {
        let how = map.design.persistence;
        let shadow = (how == Persistence::Anubis).then(|| {
            let own = caches.kinds().filter(|(kind, _)| *kind != Meta::MAC);
            let slots: usize = own.map(|(_, cache)| cache.slots()).sum();
            let is_whole = map.has_counter_tree();
            layout.reserve(
                Region::SHADOW,
                (slots as u64).div_ceil(if is_whole { 1 } else { WORDS_PER_LINE }),
            );
            let first_node = caches.of(Meta::COUNTER).slots() % slots;
            Shadow { is_whole, first_node, slots, entries: FxHashMap::default(), seal: 0 }
        });
        Self {
            is_on: how != Persistence::None,
            levels: match how {
                Persistence::None | Persistence::Osiris | Persistence::Anubis => 0,
                Persistence::Leaf => 1,
                Persistence::Triad => 1 + settings.whole(&TRIAD_LEVELS) as u8,
                Persistence::Strict => u8::MAX,
            },
            stop_loss: guesses_counters(settings).then(|| settings.whole(&STOP_LOSS)),
            shadow,
        }
    }

    /// How the tree must be updated, if it matters. Recovery needs a root that is up to date, or
    /// else a copy of every block that is ahead of it.
    pub fn is_lazy(&self) -> Option<bool> {
        self.is_on.then(|| self.shadow.as_ref().is_some_and(|shadow| shadow.is_whole))
    }

    /// Whether a block that has changed goes to memory at once.
    #[inline(always)]
    pub fn takes(&self, meta: Meta, advance: Option<&Advance>) -> bool {
        let is_guessable = |every| {
            advance.is_some_and(|own| own.change == Change::None && own.after.low() % every != 0)
        };
        self.is_on
            && match (meta, self.stop_loss) {
                (Meta::Mac(_), _) => true,
                (Meta::Counter(_), Some(every)) => !is_guessable(every),
                _ => meta.level() < self.levels,
            }
    }

    /// The seal, and each whole entry's hash.
    pub fn registers(&self) -> u64 {
        self.shadow
            .as_ref()
            .filter(|shadow| shadow.is_whole)
            .map_or(0, |shadow| 1 + shadow.slots as u64)
    }

    /// The caches are empty, so no name in the table can be counted on.
    pub fn forget_names(&mut self) {
        self.shadow
            .iter_mut()
            .filter(|shadow| !shadow.is_whole)
            .for_each(|shadow| shadow.entries.clear());
    }

    pub fn start_afresh(&mut self) {
        self.shadow
            .iter_mut()
            .for_each(|shadow| (shadow.entries, shadow.seal) = Default::default());
    }
}

impl Shadow {
    fn entry_of(&self, kind: usize, slot: Slot) -> usize {
        slot + if kind == Meta::NODE { self.first_node } else { 0 }
    }
}

impl Metadata {
    pub(super) fn entry_hash(&self, entry: u64, bytes: &Line) -> u64 {
        self.sealer.hasher.hash(&[b"shadow", &entry.to_le_bytes(), bytes])
    }

    /// Notes in Anubis's table, if there is one, that a slot holds a block that memory lacks.
    #[inline(always)]
    pub(super) fn shadow(
        &mut self,
        k: &mut Kernel,
        port: &mut Port,
        at: Time,
        key: Key,
        slot: Slot,
    ) -> Time {
        if self.persister.shadow.is_none() { at } else { self.write_entry(k, port, at, key, slot) }
    }

    #[inline(never)]
    fn write_entry(
        &mut self,
        k: &mut Kernel,
        port: &mut Port,
        at: Time,
        key: Key,
        slot: Slot,
    ) -> Time {
        let Some(shadow) = &self.persister.shadow else { return at };
        let (entry, is_whole, name) = (shadow.entry_of(key.0, slot), shadow.is_whole, name_of(key));
        let (from, mut bytes) = (self.caches.of(key.0).place(slot), ZERO_LINE);
        if is_whole {
            bytes = to_line(self.caches.of(key.0).bytes(slot));
            set_word(&mut bytes, OWN_MAC, name);
        } else if shadow.entries.get(&entry) == Some(&name) {
            return at;
        }
        let known = if is_whole { self.entry_hash(entry as u64, &bytes) } else { name };
        if let Some(shadow) = &mut self.persister.shadow {
            shadow.seal ^= known ^ shadow.entries.insert(entry, known).unwrap_or(0);
        }
        k.emit(EventKind::Update, || self.subject_of(port, key).shadowed(from.clone(), is_whole));
        if is_whole {
            let hashed = port.units.hash(k, at, HashUse::TreeUpdate).end;
            return port.device.write(
                k,
                hashed,
                Block::new(Region::SHADOW, entry as u64),
                &bytes,
                DataKind::Control,
                from,
            );
        }
        let word = (
            Block::new(Region::SHADOW, entry as u64 / WORDS_PER_LINE),
            entry % WORDS_PER_LINE as usize,
        );
        port.device.write_word(k, at, word, name, from)
    }

    /// A dirty block has left its slot. A whole copy must go too, or recovery would bring it back.
    pub(super) fn unshadow(
        &mut self,
        k: &mut Kernel,
        port: &mut Port,
        at: Time,
        kind: usize,
        slot: Slot,
    ) -> Time {
        let Some(shadow) = self.persister.shadow.as_mut().filter(|shadow| shadow.is_whole) else {
            return at;
        };
        let entry = shadow.entry_of(kind, slot);
        let Some(hash) = shadow.entries.remove(&entry) else { return at };
        shadow.seal ^= hash;
        let (block, from) =
            (Block::new(Region::SHADOW, entry as u64), self.caches.of(kind).place(slot));
        port.device.write(k, at, block, &ZERO_LINE, DataKind::Control, from)
    }
}
