//! What a whole machine promises, from what each of its schemes declares.

use crate::drain::Saves;
use crate::drive::settings::Encryption;
use crate::memory::design::{Design, Persistence};
use crate::memory::settings::is_persistent;
use crate::protocol::Promise;
use crate::scenario::Settings;
use crate::{drain, storage};

/// For memory, while the power stays on.
pub fn memory(settings: &Settings) -> Vec<Promise> {
    Design::of(settings).promises()
}

/// For memory, whenever the power is cut. DRAM starts afresh, and then reads as at first boot.
pub fn power_loss(settings: &Settings) -> Vec<Promise> {
    use Promise::{Durability, FlushDurability, Freshness, Unlinkability};
    let (scheme, design) = (drain::chosen(settings), Design::of(settings));
    let keeps_counters = design.counters.is_none() || design.persistence != Persistence::None;
    let keeps_flushed =
        scheme.saves >= Saves::Queue && (scheme.saves == Saves::Caches || keeps_counters);
    let mut promises = [memory(settings), vec![Durability, FlushDurability]].concat();
    promises.retain(|&promise| match promise {
        Durability | FlushDurability | Freshness if !is_persistent(settings) => false,
        FlushDurability => keeps_flushed,
        Unlinkability if keeps_flushed && scheme.saves == Saves::Queue => true,
        _ => scheme.keeps.contains(&promise),
    });
    promises
}

/// For sectors, against an attacker on the link or the media.
pub fn storage(settings: &Settings) -> Vec<Promise> {
    storage::chosen(settings).promises.into()
}

/// The same, whenever the power is cut. A synced write survives if the host's memory comes back,
/// and if a battery saves whatever the scheme keeps on chip to tell what is fresh.
pub fn storage_power_loss(settings: &Settings) -> Vec<Promise> {
    let mut promises = storage(settings);
    let boots = !is_persistent(settings)
        || power_loss(settings).contains(&Promise::FlushDurability)
        || !Design::of(settings).has_checks();
    let is_saved =
        !promises.contains(&Promise::Freshness) || drain::chosen(settings).saves == Saves::Caches;
    promises.extend((boots && is_saved).then_some(Promise::FlushDurability));
    promises
}

/// For sectors, against a thief.
pub fn drive(settings: &Settings) -> Vec<Promise> {
    Encryption::of(settings).promises().into()
}
