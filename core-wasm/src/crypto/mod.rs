//! Thin wrappers over library ciphers.
//!
//! In `timing` fidelity every pad and hash is zero. Data then stays zero, which the stores do not
//! keep, and every check compares zero with zero: the same code runs, without its cost.

mod authenticator;
pub mod bare;
pub mod fidelity;
mod pad;
mod units;
mod xts;

pub use authenticator::Authenticator;
pub use fidelity::Fidelity;
pub use pad::{PadCipher, PadDomain, PadSeed};
pub use units::{CryptoUnits, CryptoWork, HashUse, SETTINGS};
pub use xts::{TweakMode, Xts, XtsUnit};

use crate::kernel::random::rng;
use crate::protocol::{DataKind, Operand};
use rand::Rng;

/// The bitsliced AES takes as long over one block as over these four, so they go together.
type Batch = [aes::Block; 4];

fn key_operand(key: &[u8]) -> Operand {
    let origin = "A secret of the part that computes. It never crosses a bus.";
    Operand::new("key", DataKind::Control, key).secret().origin(origin)
}

/// The source of every key. They follow from the scenario's seed, so they keep no real secret.
#[derive(Clone, Copy)]
pub struct Keys {
    pub seed: u64,
    pub fidelity: Fidelity,
    /// Raised by a boot that makes new keys.
    pub generation: u64,
}

impl Keys {
    /// The key for a purpose, or nothing in `timing`.
    pub fn derive<const N: usize>(&self, purpose: &str) -> Option<[u8; N]> {
        let mut key = [0; N];
        rng(self.seed, purpose, self.generation).fill_bytes(&mut key);
        (self.fidelity == Fidelity::Real).then_some(key)
    }
}
