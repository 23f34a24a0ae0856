//! Extended ADR: dirty lines go home by the run-time path, and the metadata caches follow. With
//! `bmt` this is Horus's Base-EU or Base-LU (§IV-B).

use super::{Scheme, adr};
use crate::drain::stages::{FlushMetadata, Resume, WriteHome};
use crate::drain::vault::{Contents, Reader, Writer};
use crate::drain::{Context, Seal, Stages};
use crate::protocol::{Choice, Promise};

pub const SCHEME: Scheme = Scheme {
    choice: Choice {
        value: "eadr",
        label: "eADR: every cache",
        help: "Writes every dirty line back as at run time, then the metadata.",
    },
    keeps: &[
        Promise::Secrecy,
        Promise::Unlinkability,
        Promise::Isolation,
        Promise::Integrity,
        Promise::Freshness,
        Promise::Durability,
    ],
    saves: super::Saves::Caches,
    drain,
    recover: |_| vec![Box::new(Reader::new(Seal::Tree)), Box::new(Resume)],
    ..adr::SCHEME
};

/// A lazy tree's root does not vouch for its dirty blocks, so they go to the vault instead of
/// their own places, under a small tree of their own.
fn drain(context: &mut Context<'_, '_>) -> Stages {
    let mut stages: Stages = vec![Box::new(WriteHome::default())];
    if !context.ports.memory.controller.protection.is_lazy() {
        stages.push(Box::new(FlushMetadata::default()));
    }
    stages.push(Box::new(Writer::new(Seal::Tree, Contents::Metadata)));
    stages
}
