//! Intel's Trust Domain Extensions with cryptographic integrity, as "Battering RAM" (§7.2) describes them.

use super::Scheme;
use super::classic::TME_MK;
use crate::memory::design::settings::*;
use crate::protocol::Choice;

pub static TDX: Scheme = Scheme {
    choice: Choice {
        value: "tdx",
        label: "Intel TDX",
        help: "TME-MK with private KeyIDs, and an owner bit and a 28-bit MAC in each line's ECC bits.",
    },
    base: Some(&TME_MK),
    parts: &[
        (&MACS, "true"),
        (&MAC_BITS, "28"),
        (&MAC_PLACE, "ecc"),
        (&ACCESS, "owner-bit"),
        (&DISCARD, "false"),
        (&ALIAS_CHECK, "true"),
    ],
    small: &[],
};
