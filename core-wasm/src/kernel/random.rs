//! All randomness comes from the scenario's seed.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use siphasher::sip::SipHasher24;

pub type Random = ChaCha8Rng;

/// An independent stream for each purpose and number.
pub fn rng(seed: u64, purpose: &str, number: u64) -> Random {
    Random::seed_from_u64(SipHasher24::new_with_keys(seed, number).hash(purpose.as_bytes()))
}

/// A permutation of `0..len` that needs no table.
#[derive(Clone)]
pub struct Shuffle {
    len: u64,
    bits: u32,
    keys: [u64; 3],
}

impl Shuffle {
    pub fn new(len: u64, random: &mut Random) -> Self {
        let bits = len.next_power_of_two().trailing_zeros().max(2);
        Self { len, bits, keys: std::array::from_fn(|_| random.next_u64()) }
    }

    /// Each round is a bijection on `bits` bits; walking its cycle brings the value into range.
    pub fn at(&self, position: u64) -> u64 {
        let mask = (1 << self.bits) - 1;
        let mut value = position % self.len;
        loop {
            for key in self.keys {
                value = value.wrapping_mul(key | 1).wrapping_add(key >> 20) & mask;
                value ^= value >> (self.bits / 2);
            }
            if value < self.len {
                return value;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shuffle_visits_every_value_once() {
        for len in [1, 2, 3, 64, 1000] {
            let shuffle = Shuffle::new(len, &mut rng(1, "test", len));
            let mut values: Vec<u64> = (0..len).map(|position| shuffle.at(position)).collect();
            values.sort_unstable();
            assert_eq!(values, (0..len).collect::<Vec<_>>());
        }
    }
}
