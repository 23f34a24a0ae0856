//! Five persistent data structures, as Sepencr evaluates them. Each really is that structure: its
//! transactions follow its pointers, and every word that they touch becomes a load or a store.

mod btree;
mod flat;
mod hash;
mod heap;
mod rbtree;

pub use heap::{Heap, WORD, WordAccess};

use crate::kernel::random::Random;
use rand::RngExt;

/// The most that any structure needs beside each value, and once for its header.
const ROOM_FOR_EACH: u64 = 128;
const ROOM_ONCE: u64 = 512;

#[derive(Clone, Copy, Debug)]
pub enum Structure {
    Array,
    Queue,
    BTree,
    Hash,
    RbTree,
}

#[derive(Clone)]
pub struct Transactions {
    structure: Structure,
    pub heap: Heap,
    /// The structure's first words, from which all the rest is reached.
    header: u64,
    /// How many values fit. Keys are drawn from this range, so that memory never runs out.
    capacity: u64,
    random: Random,
}

impl Transactions {
    /// Nothing, if not even two values fit.
    pub fn new(
        structure: Structure,
        start: u64,
        bytes: u64,
        value_bytes: u64,
        random: Random,
    ) -> Option<Self> {
        let capacity = bytes.checked_sub(ROOM_ONCE)? / (value_bytes + ROOM_FOR_EACH);
        let mut heap = Heap::new(start, value_bytes);
        let header = heap.allocate(match structure {
            Structure::Array => capacity * value_bytes,
            Structure::Queue => flat::QUEUE_HEADER + capacity * value_bytes,
            Structure::Hash => capacity * WORD,
            Structure::BTree | Structure::RbTree => WORD,
        });
        (capacity >= 2).then_some(Self { structure, heap, header, capacity, random })
    }

    /// Runs one transaction, which leaves its accesses in the heap.
    pub fn run(&mut self) {
        let Self { heap, header, capacity, random, .. } = self;
        let (key, content) = (random.random_range(0..*capacity), random.random());
        let value = match self.structure {
            Structure::Array => {
                return flat::swap(heap, *header, key, random.random_range(0..*capacity), content);
            }
            Structure::Queue => {
                return flat::push_or_pop(heap, *header, *capacity, random.random(), content);
            }
            Structure::Hash => hash::entry(heap, *header, *capacity, key),
            Structure::BTree => btree::entry(heap, *header, key),
            Structure::RbTree => rbtree::entry(heap, *header, key),
        };
        heap.write_value(value, content);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernel::random::rng;
    use std::collections::BTreeMap;

    #[test]
    fn each_map_finds_what_a_plain_map_holds_in_few_steps() {
        let maps: [fn(&mut Heap, u64, u64) -> u64; 3] =
            [|heap, at, key| hash::entry(heap, at, 4096, key), btree::entry, rbtree::entry];
        for entry in maps {
            let (mut heap, mut random) = (Heap::new(0, 64), rng(1, "test", 0));
            let (header, mut plain) = (heap.allocate(4096 * WORD), BTreeMap::new());
            // Ascending keys would turn a tree that failed to balance into a list.
            for key in (0..2000).chain((0..6000).map(|_| random.random_range(0..4096))) {
                heap.accesses.clear();
                let value = entry(&mut heap, header, key);
                assert_eq!(value, *plain.entry(key).or_insert(value));
                assert!(heap.accesses.len() < 250, "{} accesses", heap.accesses.len());
            }
            let mut values: Vec<u64> = plain.into_values().collect();
            values.sort_unstable();
            assert!(values.windows(2).all(|pair| pair[1] - pair[0] >= 64));
        }
    }

    #[test]
    fn no_structure_outgrows_its_footprint() {
        use Structure::*;
        for structure in [Array, Queue, BTree, Hash, RbTree] {
            let mut transactions =
                Transactions::new(structure, 4096, 16384, 64, rng(1, "test", 0)).unwrap();
            (0..3000).for_each(|_| transactions.run());
            assert!(
                transactions
                    .heap
                    .accesses
                    .iter()
                    .all(|access| (4096..4096 + 16384).contains(&access.address)),
                "{structure:?}"
            );
        }
    }
}
