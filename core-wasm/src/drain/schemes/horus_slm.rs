//! Horus with a single level of MACs: every dirty line goes to the vault, and no tree is touched
//! (§IV-C).

use super::{Scheme, eadr};
use crate::drain::Seal;
use crate::drain::stages::Resume;
use crate::drain::vault::{Contents, Reader, Writer};
use crate::protocol::Choice;

pub const SCHEME: Scheme = Scheme {
    choice: Choice {
        value: "horus-slm",
        label: "Horus, one MAC level",
        help: "Streams dirty lines into a vault, with a MAC for each.",
    },
    needs: Some(super::Need {
        is_met: |design| design.counters.is_some() && design.mac.is_some(),
        what: "counter mode and MACs: it borrows the memory's AES and MAC engines",
        nearest: "bmt",
    }),
    seal: Seal::Macs,
    registers: |persistent, moment| persistent.vault.at(moment).fields(Seal::Macs),
    drain: |_| vec![Box::new(Writer::new(Seal::Macs, Contents::Everything))],
    recover: |_| vec![Box::new(Reader::new(Seal::Macs)), Box::new(Resume)],
    ..eadr::SCHEME
};
