use rustc_hash::FxHashMap;

const SHARDS: usize = 16;

/// A map from block numbers that costs only what is touched. It grows a shard at a time, so that
/// the heap limit is met by a refusal and not by one huge allocation, and it lists keys in order.
#[derive(Clone)]
pub struct SparseMap<V> {
    shards: [FxHashMap<u64, V>; SHARDS],
    len: usize,
}

impl<V> Default for SparseMap<V> {
    fn default() -> Self {
        Self { shards: Default::default(), len: 0 }
    }
}

fn shard(key: u64) -> usize {
    (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as usize % SHARDS
}

impl<V> SparseMap<V> {
    #[inline(always)]
    pub fn get(&self, key: u64) -> Option<&V> {
        if self.len == 0 { None } else { self.search(key) }
    }

    #[inline(never)]
    fn search(&self, key: u64) -> Option<&V> {
        self.shards[shard(key)].get(&key)
    }

    pub fn get_mut(&mut self, key: u64) -> Option<&mut V> {
        self.shards[shard(key)].get_mut(&key)
    }

    pub fn insert(&mut self, key: u64, value: V) -> Option<V> {
        let old = self.shards[shard(key)].insert(key, value);
        self.len += usize::from(old.is_none());
        old
    }

    #[inline]
    pub fn remove(&mut self, key: u64) -> Option<V> {
        let old = if self.len == 0 { None } else { self.shards[shard(key)].remove(&key) };
        self.len -= usize::from(old.is_some());
        old
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn sorted_keys(&self) -> Vec<u64> {
        let mut keys: Vec<u64> = self.shards.iter().flat_map(|map| map.keys().copied()).collect();
        keys.sort_unstable();
        keys
    }
}
