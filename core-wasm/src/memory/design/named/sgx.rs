//! The tree of SGX's memory encryption engine, as "Morphable Counters" (MICRO 2018) describes it:
//! eight 56-bit counters and a MAC in each block. A VM stands for an enclave.

use super::Scheme;
use super::classic::CTR_MAC;
use crate::memory::design::settings::*;
use crate::protocol::Choice;

pub static SGX: Scheme = Scheme {
    choice: Choice {
        value: "sgx",
        label: "SGX's counter tree",
        help: "Each block has eight 56-bit counters, and a MAC under its parent's counter. Only an enclave reaches its pages.",
    },
    base: Some(&CTR_MAC),
    parts: &[
        (&COUNTERS, "monolithic"),
        (&MAC_BITS, "56"),
        (&TREE, "counters"),
        (&NODES, "monolithic"),
        (&ARITY, "8"),
        (&UPDATE, "lazy"),
        (&ACCESS, "enclave"),
        (&DISCARD, "false"),
    ],
    small: &[],
};
