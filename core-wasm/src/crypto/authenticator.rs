use super::{Keys, PadSeed};
use siphasher::sip::SipHasher24;
use std::hash::Hasher;

/// SipHash-2-4 under one key: 64-bit MACs and tree hashes.
#[derive(Clone)]
pub struct Authenticator {
    keyed: Option<SipHasher24>,
}

impl Authenticator {
    pub fn new(keys: &Keys, purpose: &str) -> Self {
        Self { keyed: keys.derive(purpose).map(|key| SipHasher24::new_with_key(&key)) }
    }

    #[inline]
    pub fn hash(&self, parts: &[&[u8]]) -> u64 {
        self.keyed.map_or(0, |mut hasher| {
            parts.iter().for_each(|part| hasher.write(part));
            hasher.finish()
        })
    }

    /// Binds ciphertext to its address and counter.
    #[inline]
    pub fn mac(&self, seed: PadSeed, ciphertext: &[u8]) -> u64 {
        self.hash(&[ciphertext, &seed.bits().to_le_bytes()])
    }
}
