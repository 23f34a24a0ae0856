//! eADR with an unpowered AES engine: dirty lines leave as plaintext (Sepencr, §2.3).

use super::{Scheme, eadr};
use crate::drain::Seal;
use crate::drain::in_place::{Cover, Restore, Save};
use crate::drain::stages::{FlushMetadata, Resume, WriteHome};
use crate::drain::vault::{Contents, Reader, Writer};
use crate::kernel::text::grouped;
use crate::protocol::{Choice, Field, Promise};

pub const SCHEME: Scheme = Scheme {
    choice: Choice {
        value: "eadr-plain",
        label: "eADR, AES unpowered",
        help: "Dirty lines leave as plaintext, and recovery encrypts them.",
    },
    needs: Some(super::Need {
        is_met: |design| design.counters.is_some() && !design.has_checks(),
        what: "counter mode alone: without power for the cipher engines, no MAC or tree can be kept right",
        nearest: "ctr",
    }),
    keeps: &[Promise::Durability],
    lines: super::Lines::Plaintext,
    registers: |persistent, moment| {
        vec![Field::new("Saved", grouped(persistent.in_place.at(moment).listed))]
    },
    drain: |context| {
        let save = Save::new(context, Cover::None);
        vec![
            Box::new(save),
            Box::new(FlushMetadata::default()),
            Box::new(Writer::new(Seal::Tree, Contents::Metadata)),
        ]
    },
    // Every line is back on chip before any is encrypted: an overflow would garble those still in the clear.
    recover: |_| {
        vec![
            Box::new(Reader::new(Seal::Tree)),
            Box::new(Restore::new(Cover::None)),
            Box::new(Resume),
            Box::new(WriteHome::default()),
        ]
    },
    ..eadr::SCHEME
};
