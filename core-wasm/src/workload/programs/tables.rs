//! Two programs on hash tables.

use super::{Array, Iteration, Program, arrays, mixed};
use crate::kernel::random::Random;
use crate::memory::LINE_BYTES;
use rand::RngExt;
use rand_distr::Zipf;

/// The probe phase of a hash join, in which every tuple finds its match.
#[derive(Clone)]
pub struct Join {
    arrays: [Array; 3],
    tuples: u64,
    next: u64,
    key: u64,
}

impl Join {
    pub fn new(bytes: u64, mut random: Random) -> Self {
        let (arrays, tuples) = arrays(bytes, [("tuples", 16), ("buckets", 32), ("results", 16)]);
        Self { arrays, tuples, next: 0, key: random.random() }
    }
}

impl Program for Join {
    fn iterate(&mut self, out: &mut Iteration) {
        let [tuples, buckets, results] = self.arrays;
        let tuple = out.load(tuples.at(self.next), None);
        out.compute(14);
        out.load(buckets.at(mixed(self.key, self.next) % self.tuples), Some(tuple));
        out.compute(14);
        out.store(results.at(self.next), None);
        out.compute(6);
        self.next = (self.next + 1) % self.tuples;
    }
}

const VALUE_LINES: u64 = 4;
const SKEW: f64 = 0.99;
/// Receiving, parsing and answering one request.
const INSTRUCTIONS_A_REQUEST: u64 = 2000;

/// A server of 256 B values. Half of its requests replace one, and a few keys get most of them.
#[derive(Clone)]
pub struct KeyValue {
    arrays: [Array; 2],
    items: u64,
    ranks: Option<Zipf<f64>>,
    keys: [u64; 2],
    random: Random,
}

impl KeyValue {
    pub fn new(bytes: u64, mut random: Random) -> Self {
        let (arrays, items) =
            arrays(bytes, [("buckets", 8), ("items", (1 + VALUE_LINES) * LINE_BYTES)]);
        Self {
            arrays,
            items,
            ranks: Zipf::new(items as f64, SKEW).ok(),
            keys: random.random(),
            random,
        }
    }
}

impl Program for KeyValue {
    fn iterate(&mut self, out: &mut Iteration) {
        let rank = self.ranks.map_or(0, |ranks| self.random.sample(ranks) as u64);
        let ([buckets, items], [bucket, item]) =
            (self.arrays, self.keys.map(|key| mixed(key, rank) % self.items));
        let link = out.load(buckets.at(bucket), None);
        let header = out.load(items.at(item), Some(link));
        out.compute(20);
        let is_update = self.random.random();
        for line in 1..=VALUE_LINES {
            out.touch(items.byte(item, line * LINE_BYTES), is_update, Some(header));
            out.compute(8);
        }
        out.compute(INSTRUCTIONS_A_REQUEST);
    }
}
