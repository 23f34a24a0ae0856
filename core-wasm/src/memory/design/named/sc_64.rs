//! Split counters at every level: the baseline of "Morphable Counters" (MICRO 2018).

use super::Scheme;
use super::classic::CTR_MAC;
use crate::memory::design::settings::*;
use crate::protocol::Choice;

pub static SC_64: Scheme = Scheme {
    choice: Choice {
        value: "sc-64",
        label: "SC-64",
        help: "A counter tree with 64 six-bit minor counters in every block.",
    },
    base: Some(&CTR_MAC),
    parts: &[
        (&COUNTERS, "split"),
        (&PER_BLOCK, "64"),
        (&MINOR_BITS, "6"),
        (&TREE, "counters"),
        (&NODES, "split"),
        (&ARITY, "64"),
        (&UPDATE, "lazy"),
    ],
    small: &[(&PER_BLOCK, "16"), (&MINOR_BITS, "3"), (&ARITY, "4"), (&NODE_MINOR_BITS, "2")],
};
