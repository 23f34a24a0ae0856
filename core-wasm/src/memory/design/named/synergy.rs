//! "SYNERGY: Rethinking Secure-Memory Design for Error-Correcting Memories" (HPCA 2018).

use super::Scheme;
use super::sgx::SGX;
use crate::memory::design::settings::*;
use crate::protocol::Choice;

pub static SYNERGY: Scheme = Scheme {
    choice: Choice {
        value: "synergy",
        label: "Synergy",
        help: "SGX's tree, with each MAC in the ECC chip, and parity to correct what it detects.",
    },
    base: Some(&SGX),
    parts: &[
        (&ACCESS, "none"),
        (&DISCARD, "true"),
        (&MAC_BITS, "64"),
        (&MAC_PLACE, "ecc"),
        (&PARITY, "true"),
    ],
    small: &[],
};
