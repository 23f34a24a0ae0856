//! The values of `drain.scheme`.

mod adr;
mod eadr;
mod eadr_cme;
mod eadr_plain;
mod horus_dlm;
mod horus_slm;
mod none;
mod sepencr;

use super::{Context, Lines, Persistent, Saves, Seal, Stages, WORDS};
use crate::kernel::Moment;
use crate::memory::design::Design;
use crate::memory::protection::Protection;
use crate::memory::{LINE_BYTES, Layout, Region};
use crate::protocol::{Choice, Field, Promise};

pub(super) static SCHEMES: &[&Scheme] = &[
    &none::SCHEME,
    &adr::SCHEME,
    &eadr::SCHEME,
    &eadr_plain::SCHEME,
    &eadr_cme::SCHEME,
    &sepencr::SCHEME,
    &horus_slm::SCHEME,
    &horus_dlm::SCHEME,
];

/// What a scheme needs of the memory's design.
#[derive(Clone, Copy)]
pub(super) struct Need {
    pub is_met: fn(&Design) -> bool,
    /// What it is and why, to end a sentence.
    pub what: &'static str,
    /// A value of `memory.protection` that meets it.
    pub nearest: &'static str,
}

#[derive(Clone, Copy)]
pub struct Scheme {
    pub choice: Choice,
    /// None if it works with any memory.
    pub(super) needs: Option<Need>,
    /// Durability, if it gives that, and those promises of the memory's protection that outlast a cut.
    pub keeps: &'static [Promise],
    pub saves: Saves,
    pub lines: Lines,
    /// How the vault is protected. Under `Seal::Tree` it holds only metadata.
    pub seal: Seal,
    /// The persistent registers that it uses, for the stage.
    pub(super) registers: fn(&Persistent, Moment) -> Vec<Field>,
    /// What follows the write pending queue.
    pub(super) drain: fn(&mut Context<'_, '_>) -> Stages,
    pub(super) recover: fn(&mut Context<'_, '_>) -> Stages,
}

/// What a drain may have to save.
pub struct Room<'a> {
    pub slots: u64,
    pub protection: &'a Protection,
    pub client_lines: u64,
}

impl Scheme {
    pub fn reserve(&self, Room { slots, protection, client_lines }: Room<'_>, layout: &mut Layout) {
        let is_per_line = self.seal.is_per_line();
        let caches = protection.caches().filter(|_| is_per_line || protection.is_lazy());
        let metadata_lines: u64 = caches.map(|cache| cache.size() / LINE_BYTES).sum();
        if self.saves == Saves::Caches {
            self.seal.reserve(
                layout,
                if is_per_line { slots } else { 0 } + metadata_lines + client_lines,
            );
        }
        layout.reserve(
            Region::VAULT_ADDRESS,
            if self.lines.are_listed() { slots.div_ceil(WORDS) } else { 0 },
        );
        layout.reserve(Region::VAULT, u64::from(self.lines == Lines::SlotPadded));
    }

    pub fn powers_aes(&self) -> bool {
        self.saves == Saves::Caches && self.lines == Lines::Encrypted
    }
}
