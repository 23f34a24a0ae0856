//! AMD's Secure Encrypted Virtualization, as "SEVurity" and "Battering RAM" describe it, before
//! the updates that answered CacheWarp and BadRAM.

use super::Scheme;
use super::classic::NONE;
use crate::memory::design::settings::*;
use crate::protocol::Choice;

pub static SEV: Scheme = Scheme {
    choice: Choice {
        value: "sev",
        label: "AMD SEV",
        help: "XEX under a key for each VM, which the hypervisor cannot use; checks nothing.",
    },
    base: Some(&NONE),
    parts: &[(&CIPHER, "xex"), (&MULTI_KEY, "true"), (&ACCESS, "keys")],
    small: &[],
};
pub static SEV_SNP: Scheme = Scheme {
    choice: Choice {
        value: "sev-snp",
        label: "AMD SEV-SNP",
        help: "Adds a reverse map in memory, which says whose each page is, and at what address.",
    },
    base: Some(&SEV),
    parts: &[(&ACCESS, "reverse-map")],
    small: &[],
};
