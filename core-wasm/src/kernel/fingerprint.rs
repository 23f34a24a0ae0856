//! A short name for a state, by which a search knows that it has been there before.

use siphasher::sip::SipHasher13;
use std::hash::{Hash, Hasher};

#[derive(Default)]
pub struct Fingerprint(SipHasher13);

impl Fingerprint {
    pub fn of(value: impl Hash) -> u64 {
        let mut hasher = Self::default();
        hasher.add(value);
        hasher.finish()
    }

    #[inline]
    pub fn add(&mut self, value: impl Hash) {
        value.hash(&mut self.0);
    }

    /// For distinct values whose order means nothing.
    pub fn add_set(&mut self, values: impl IntoIterator<Item = impl Hash>) {
        self.add(values.into_iter().map(Self::of).fold(0, u64::wrapping_add));
    }

    pub fn finish(&self) -> u64 {
        self.0.finish()
    }
}
