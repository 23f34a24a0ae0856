//! Where a plane's pages lie at boot, as a formula, so that a drive of any size costs nothing.
//!
//! A new drive holds its logical pages in order. An aged one is in the steady state that greedy
//! cleaning reaches under uniform random writes: a block's valid pages decay exponentially with its
//! age, and the pages are scattered. Either way blocks are in ascending order of valid pages, and
//! a block's valid pages come first in it.

use super::Geometry;

/// Consecutive blocks with equally many valid pages.
#[derive(Clone, Copy)]
struct Class {
    valid: u64,
    first_block: u64,
    /// How many valid pages lie in earlier blocks.
    first_rank: u64,
}

pub struct Start {
    /// The blocks from this one on are erased.
    pub used_blocks: u64,
    classes: Vec<Class>,
    block_pages: u64,
    logical_pages: u64,
    /// A page's rank among the valid ones is its logical number times the first, and back.
    scatter: (u64, u64),
}

impl Start {
    pub fn new(geometry: &Geometry, aged: bool) -> Self {
        let Geometry { block_pages, data_blocks, .. } = *geometry;
        let logical_pages = data_blocks * block_pages;
        let used_blocks = if aged { geometry.blocks - geometry.least_free } else { data_blocks };
        let mut classes = Vec::new();
        let (mut first_block, mut first_rank) = (0, 0);
        for (blocks, valid) in census(used_blocks, block_pages, logical_pages).into_iter().zip(0..)
        {
            if blocks > 0 {
                classes.push(Class { valid, first_block, first_rank });
            }
            first_block += blocks;
            first_rank += blocks * valid;
        }
        let scatter = if aged { scatter(logical_pages) } else { (1, 1) };
        Self { used_blocks, classes, block_pages, logical_pages, scatter }
    }

    fn class(&self, is_reached: impl Fn(&Class) -> bool) -> Class {
        self.classes[self.classes.partition_point(is_reached) - 1]
    }

    pub fn valid(&self, block: u64) -> u64 {
        self.class(|class| class.first_block <= block).valid
    }

    #[inline]
    pub fn physical(&self, logical: u64) -> u64 {
        if self.classes.len() == 1 && self.classes[0].valid == self.block_pages {
            return logical;
        }
        let rank = logical * self.scatter.0 % self.logical_pages;
        let class = self.class(|class| class.first_rank <= rank);
        let within = rank - class.first_rank;
        (class.first_block + within / class.valid) * self.block_pages + within % class.valid
    }

    /// The logical page that a page of a used block holds, unless it is stale.
    pub fn logical(&self, physical: u64) -> Option<u64> {
        let (block, page) = (physical / self.block_pages, physical % self.block_pages);
        let class = self.class(|class| class.first_block <= block);
        let rank = class.first_rank + (block - class.first_block) * class.valid + page;
        (page < class.valid).then(|| rank * self.scatter.1 % self.logical_pages)
    }
}

/// How many blocks have each number of valid pages, with exactly `valid_pages` in all.
fn census(blocks: u64, block_pages: u64, valid_pages: u64) -> Vec<u64> {
    // `decay` is the logarithm of how much the oldest block has shrunk.
    let with = |decay: f64| {
        let up_to = |valid: u64| {
            let age = (block_pages as f64 / (valid as f64 + 0.5)).ln() / decay;
            (blocks as f64 * (1.0 - age).clamp(0.0, 1.0)).round() as u64
        };
        let below = |valid: u64| valid.checked_sub(1).map_or(0, up_to);
        (0..=block_pages).map(|valid| up_to(valid) - below(valid)).collect::<Vec<u64>>()
    };
    let total =
        |census: &[u64]| census.iter().zip(0..).map(|(blocks, valid)| blocks * valid).sum::<u64>();
    let (mut enough, mut too_few) = (1e-12, 1e4);
    for _ in 0..if blocks * block_pages > valid_pages { 64 } else { 0 } {
        let middle = (enough + too_few) / 2.0;
        *(if total(&with(middle)) >= valid_pages { &mut enough } else { &mut too_few }) = middle;
    }
    let mut census = with(enough);
    let mut excess = total(&census) - valid_pages;
    for valid in (1..census.len()).rev() {
        let moved = excess.min(census[valid]);
        census[valid] -= moved;
        census[valid - 1] += moved;
        excess -= moved;
    }
    census
}

/// A multiplier near the golden section of `modulus` that has an inverse, and that inverse.
fn scatter(modulus: u64) -> (u64, u64) {
    let inverse = |multiplier: u64| {
        let (mut old, mut new) = ((modulus as i64, 0i64), (multiplier as i64, 1i64));
        while new.0 != 0 {
            let quotient = old.0 / new.0;
            (old, new) = (new, (old.0 - quotient * new.0, old.1 - quotient * new.1));
        }
        (old.0 == 1).then(|| (multiplier, old.1.rem_euclid(modulus as i64) as u64))
    };
    ((modulus as f64 * 0.618_033_988_75) as u64..modulus).find_map(inverse).unwrap_or((1, 1))
}
