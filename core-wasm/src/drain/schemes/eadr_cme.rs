//! Counter-mode encryption above the caches, which then drain as they are (Sepencr, §3.1).

use super::{Scheme, eadr, eadr_plain};
use crate::protocol::Choice;

pub const SCHEME: Scheme = Scheme {
    choice: Choice {
        value: "eadr-cme",
        label: "eADR, encrypted caches",
        help: "The caches hold ciphertext, so every access pays for a pad.",
    },
    needs: eadr_plain::SCHEME.needs,
    lines: super::Lines::AsCached,
    ..eadr::SCHEME
};
