//! No battery: everything on chip is lost.

use super::Scheme;
use crate::drain::Seal;
use crate::drain::stages::{MendMetadata, Resume};
use crate::protocol::{Choice, Promise};

pub const SCHEME: Scheme = Scheme {
    choice: Choice { value: "none", label: "Nothing is saved", help: "There is no battery." },
    needs: None,
    // A counter that is lost is used again.
    keeps: &[Promise::Secrecy, Promise::Isolation, Promise::Integrity],
    saves: super::Saves::Nothing,
    lines: super::Lines::Encrypted,
    seal: Seal::Tree,
    registers: |persistent, moment| persistent.vault.at(moment).fields(Seal::Tree),
    drain: |_| Vec::new(),
    recover: |_| vec![Box::new(MendMetadata::default()), Box::new(Resume)],
};
