//! "Morphable Counters: Enabling Compact Integrity Trees For Low-Overhead Secure Memories" (MICRO 2018).

use super::Scheme;
use super::classic::CTR_MAC;
use crate::memory::design::settings::*;
use crate::protocol::Choice;

pub static MORPHABLE: Scheme = Scheme {
    choice: Choice {
        value: "morphable",
        label: "Morphable Counters",
        help: "A counter tree with 128 counters in every block, whose format follows their use.",
    },
    base: Some(&CTR_MAC),
    parts: &[
        (&COUNTERS, "morphable"),
        (&PER_BLOCK, "128"),
        (&TREE, "counters"),
        (&NODES, "morphable"),
        (&ARITY, "128"),
        (&UPDATE, "lazy"),
    ],
    small: &[(&PER_BLOCK, "8"), (&ARITY, "8")],
};
