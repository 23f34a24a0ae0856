use super::{Keys, PadSeed, key_operand};
use crate::protocol::{Operand, Operation, OperationKind};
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

    #[inline(always)]
    pub fn hash(&self, parts: &[&[u8]]) -> u64 {
        self.keyed.as_ref().map_or(0, |keyed| digest(keyed, parts))
    }

    /// Binds ciphertext to its address and counter.
    #[inline]
    pub fn mac(&self, seed: PadSeed, ciphertext: &[u8]) -> u64 {
        self.hash(&[ciphertext, &seed.bits().to_le_bytes()])
    }

    /// The hashing of `parts` that gave `output`, or nothing in `timing`.
    pub fn explain(
        &self,
        kind: OperationKind,
        parts: &[Operand],
        output: Operand,
    ) -> Vec<Operation> {
        let inputs = self.keyed.map(|keyed| [&[key_operand(&keyed.key())], parts].concat());
        inputs.map(|inputs| Operation::new(kind, inputs, output)).into_iter().collect()
    }
}

#[inline(never)]
fn digest(keyed: &SipHasher24, parts: &[&[u8]]) -> u64 {
    let mut hasher = *keyed;
    parts.iter().for_each(|part| hasher.write(part));
    hasher.finish()
}
