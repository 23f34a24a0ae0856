//! From no protection to a Bonsai Merkle tree, each adding a part (Horus, §II-B), and Intel's TME.

use super::Scheme;
use crate::memory::design::settings::*;
use crate::protocol::Choice;

pub static NONE: Scheme = Scheme {
    choice: Choice { value: "none", label: "Unprotected", help: "Memory holds plaintext." },
    base: None,
    parts: &[(&CIPHER, "none"), (&MACS, "false"), (&TREE, "none")],
    small: &[],
};
pub static TME: Scheme = Scheme {
    choice: Choice {
        value: "tme",
        label: "TME (AES-XTS)",
        help: "Encrypts each line with AES-XTS under one key made at boot; checks nothing.",
    },
    base: Some(&NONE),
    parts: &[(&CIPHER, "xts")],
    small: &[],
};
pub static TME_MK: Scheme = Scheme {
    choice: Choice {
        value: "tme-mk",
        label: "TME-MK (many keys)",
        help: "AES-XTS under the key that the address's KeyID names; checks nothing.",
    },
    base: Some(&TME),
    parts: &[(&MULTI_KEY, "true")],
    small: &[],
};
pub static CTR: Scheme = Scheme {
    choice: Choice {
        value: "ctr",
        label: "Counter mode",
        help: "Encrypts each line with a one-time pad; checks nothing.",
    },
    base: Some(&NONE),
    parts: &[(&CIPHER, "counter")],
    small: &[],
};
pub static CTR_MAC: Scheme = Scheme {
    choice: Choice {
        value: "ctr-mac",
        label: "Counter mode + MAC",
        help: "Adds a MAC over each line's ciphertext, address and counter.",
    },
    base: Some(&CTR),
    parts: &[(&MACS, "true")],
    small: &[],
};
pub static MERKLE: Scheme = Scheme {
    choice: Choice {
        value: "merkle",
        label: "Merkle tree",
        help: "Adds a tree over the data and the counters, with its root on chip.",
    },
    base: Some(&BMT),
    parts: &[(&OVER_DATA, "true")],
    small: &[],
};
pub static BMT: Scheme = Scheme {
    choice: Choice {
        value: "bmt",
        label: "Bonsai Merkle tree",
        help: "Adds a tree over the counters alone; the MACs tie the data to them.",
    },
    base: Some(&CTR_MAC),
    parts: &[(&TREE, "hashes")],
    small: &[],
};
