//! The values of `drain.scheme`.

mod adr;
mod eadr;
mod eadr_cme;
mod eadr_plain;
mod horus_dlm;
mod horus_slm;
mod none;
mod sepencr;

use super::settings::SCHEME;
use super::{Context, Seal, Stages};
use crate::protocol::{Choice, Promise};
use crate::scenario::{SettingGroup, Settings};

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

pub fn chosen(settings: &Settings) -> &'static Scheme {
    let name = settings.choice(&SCHEME);
    SCHEMES.iter().find(|scheme| scheme.choice.value == name).unwrap_or(&SCHEMES[0])
}

pub fn setting_groups() -> impl Iterator<Item = &'static SettingGroup> {
    SCHEMES.iter().filter_map(|scheme| scheme.settings)
}

#[derive(Clone, Copy)]
pub struct Scheme {
    pub choice: Choice,
    /// The scheme's own settings, if no other group has them.
    pub settings: Option<&'static SettingGroup>,
    /// The protections that it works with, nearest fix first, and why. None means any.
    pub(super) needs: Option<(&'static [&'static str], &'static str)>,
    /// Durability, if it gives that, and those promises of the memory's protection that outlast a cut.
    pub keeps: &'static [Promise],
    pub saves_queue: bool,
    pub saves_caches: bool,
    /// Whether the battery feeds the AES engine.
    pub powers_aes: bool,
    /// The data caches hold ciphertext.
    pub encrypts_caches: bool,
    /// Each cache slot has a pad of its own on chip.
    pub has_slot_pads: bool,
    /// Lines are saved at their own addresses but not in run-time form, so memory needs a list.
    pub lists_addresses: bool,
    /// How the vault is protected. Under `Seal::Tree` it holds only metadata.
    pub seal: Seal,
    /// What follows the write pending queue.
    pub(super) drain: fn(&mut Context<'_, '_>) -> Stages,
    pub(super) recover: fn(&mut Context<'_, '_>) -> Stages,
}
