//! VAULT's tree of variable arity, as "Morphable Counters" (MICRO 2018) describes it. A counter
//! block carries its own MAC here, which leaves its minors six bits.

use super::Scheme;
use super::sc_64::SC_64;
use crate::memory::design::settings::*;
use crate::protocol::Choice;

pub static VAULT: Scheme = Scheme {
    choice: Choice {
        value: "vault",
        label: "VAULT",
        help: "A counter tree whose higher nodes have fewer and longer counters: 64, 32, then 16.",
    },
    base: Some(&SC_64),
    parts: &[(&ARITY, "32"), (&UPPER_ARITY, "16")],
    small: &[
        (&PER_BLOCK, "8"),
        (&MINOR_BITS, "3"),
        (&ARITY, "4"),
        (&UPPER_ARITY, "2"),
        (&NODE_MINOR_BITS, "4"),
    ],
};
