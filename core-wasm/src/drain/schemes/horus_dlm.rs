//! Horus with a double level of MACs: only a MAC over each eight MACs is stored (§IV-C2).

use super::{Scheme, horus_slm};
use crate::drain::Seal;
use crate::drain::stages::Resume;
use crate::drain::vault::{Contents, Reader, Writer};
use crate::protocol::Choice;

pub const SCHEME: Scheme = Scheme {
    choice: Choice {
        value: "horus-dlm",
        label: "Horus, two MAC levels",
        help: "Streams dirty lines into a vault, with one stored MAC for each eight.",
    },
    seal: Seal::MacsOfMacs,
    drain: |_| vec![Box::new(Writer::new(Seal::MacsOfMacs, Contents::Everything))],
    recover: |_| vec![Box::new(Reader::new(Seal::MacsOfMacs)), Box::new(Resume)],
    ..horus_slm::SCHEME
};
