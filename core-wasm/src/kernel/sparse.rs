use super::heap;
use rustc_hash::FxHashMap;
use std::rc::Rc;

const FEWEST_SHARDS: usize = 16;
/// The shards are split once they hold this many entries on average, which bounds what a write
/// to a clone copies.
const FULL_SHARD: usize = 1024;
const SPLIT: usize = 4;

type Shard<V> = FxHashMap<u64, V>;
/// A power of two of them.
type Shards<V> = Rc<[Option<Rc<Shard<V>>>]>;

/// A map from block numbers that costs only what is touched. It grows a shard at a time, so that
/// the heap limit is met by a refusal and not by one huge allocation, and it lists keys in order.
/// A clone shares each shard until one side writes to it.
#[derive(Clone)]
pub struct SparseMap<V> {
    shards: Option<Shards<V>>,
    len: usize,
}

impl<V> Default for SparseMap<V> {
    fn default() -> Self {
        Self { shards: None, len: 0 }
    }
}

#[inline(always)]
fn shard(key: u64, shards: usize) -> usize {
    (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as usize & (shards - 1)
}

impl<V: Clone> SparseMap<V> {
    #[inline(always)]
    pub fn get(&self, key: u64) -> Option<&V> {
        if self.len == 0 { None } else { self.search(key) }
    }

    #[inline(never)]
    fn search(&self, key: u64) -> Option<&V> {
        let shards = self.shards.as_ref()?;
        shards[shard(key, shards.len())].as_ref()?.get(&key)
    }

    fn shard_mut(&mut self, key: u64) -> &mut Shard<V> {
        let shards = self.shards.get_or_insert_with(|| vec![None; FEWEST_SHARDS].into());
        let at = shard(key, shards.len());
        let own = Rc::make_mut(shards)[at].get_or_insert_default();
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
        if self.shards.as_ref().is_some_and(|shards| self.len > shards.len() * FULL_SHARD) {
            self.split();
        }
        old
    }

    #[cold]
    fn split(&mut self) {
        let Some(mut old) = self.shards.take() else { return };
        self.shards = Some(vec![None; old.len() * SPLIT].into());
        for shard in Rc::make_mut(&mut old).iter_mut().filter_map(Option::take) {
            if Rc::strong_count(&shard) > 1 {
                heap::note_unshared(shard.capacity() * size_of::<(u64, V)>());
            }
            for (&key, value) in shard.iter() {
                self.shard_mut(key).insert(key, value.clone());
            }
        }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_splits_without_loss_and_a_clone_copies_little_of_it() {
        let (mut map, mut early) = (SparseMap::default(), SparseMap::default());
        for key in 0..100_000 {
            assert_eq!(map.insert(key * 3, key), None);
            if key == 9_999 {
                early = map.clone();
            }
        }
        assert!((0..300_000).all(|key| map.get(key).copied() == (key % 3 == 0).then_some(key / 3)));
        assert!(early.sorted_keys().into_iter().eq((0..10_000).map(|key| key * 3)));

        let before = map.clone();
        map.insert(3, 7);
        let pairs = map.shards.iter().chain(&before.shards).collect::<Vec<_>>();
        let copied = pairs[0]
            .iter()
            .flatten()
            .zip(pairs[1].iter().flatten())
            .filter(|(a, b)| !Rc::ptr_eq(a, b));
        assert!((1..=FULL_SHARD).contains(&copied.map(|(own, _)| own.len()).sum::<usize>()));
        assert_eq!((before.get(3), map.get(3)), (Some(&1), Some(&7)));
    }
}
