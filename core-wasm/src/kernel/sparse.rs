use super::heap;
use rustc_hash::FxHashMap;
use std::rc::Rc;

const SHARDS: usize = 16;

type Shard<V> = FxHashMap<u64, V>;
type Shards<V> = [Option<Rc<Shard<V>>>; SHARDS];

/// A map from block numbers that costs only what is touched. It grows a shard at a time, so that
/// the heap limit is met by a refusal and not by one huge allocation, and it lists keys in order.
/// A clone shares each shard until one side writes to it.
#[derive(Clone)]
pub struct SparseMap<V> {
    shards: Option<Rc<Shards<V>>>,
    len: usize,
}

impl<V> Default for SparseMap<V> {
    fn default() -> Self {
        Self { shards: None, len: 0 }
    }
}

fn shard(key: u64) -> usize {
    (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as usize % SHARDS
}

impl<V: Clone> SparseMap<V> {
    #[inline(always)]
    pub fn get(&self, key: u64) -> Option<&V> {
        if self.len == 0 { None } else { self.search(key) }
    }

    #[inline(never)]
    fn search(&self, key: u64) -> Option<&V> {
        self.shards.as_ref()?[shard(key)].as_ref()?.get(&key)
    }

    fn shard_mut(&mut self, key: u64) -> &mut Shard<V> {
        let own =
            Rc::make_mut(self.shards.get_or_insert_default())[shard(key)].get_or_insert_default();
        if Rc::strong_count(own) > 1 {
            heap::note_unshared(own.capacity() * size_of::<(u64, V)>());
        }
        Rc::make_mut(own)
    }

    pub fn get_mut(&mut self, key: u64) -> Option<&mut V> {
        self.shard_mut(key).get_mut(&key)
    }

    pub fn insert(&mut self, key: u64, value: V) -> Option<V> {
        let old = self.shard_mut(key).insert(key, value);
        self.len += usize::from(old.is_none());
        old
    }

    #[inline]
    pub fn remove(&mut self, key: u64) -> Option<V> {
        let old = if self.len == 0 { None } else { self.shard_mut(key).remove(&key) };
        self.len -= usize::from(old.is_some());
        old
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// In no fixed order.
    pub fn entries(&self) -> impl Iterator<Item = (&u64, &V)> {
        self.shards.iter().flat_map(|shards| shards.iter().flatten()).flat_map(|shard| shard.iter())
    }

    pub fn sorted_keys(&self) -> Vec<u64> {
        let mut keys: Vec<u64> = self.entries().map(|(&key, _)| key).collect();
        keys.sort_unstable();
        keys
    }
}
