//! What a whole machine promises, from what each of its schemes declares.

use crate::drive::settings::Encryption;
use crate::memory::protection;
use crate::memory::settings::is_persistent;
use crate::protocol::Promise;
use crate::scenario::Settings;
use crate::{drain, storage};

/// For memory, while the power stays on.
pub fn memory(settings: &Settings) -> Vec<Promise> {
    protection::chosen(settings).promises.into()
}

/// For memory, whenever the power is cut. DRAM starts afresh, and then reads as at first boot.
pub fn power_loss(settings: &Settings) -> Vec<Promise> {
    let needs_persistence = |promise| matches!(promise, Promise::Freshness | Promise::Durability);
    let kept = drain::chosen(settings).keeps;
    let mut promises = [memory(settings), vec![Promise::Durability]].concat();
    promises.retain(|&promise| {
        kept.contains(&promise) && (is_persistent(settings) || !needs_persistence(promise))
    });
    promises
}

/// For sectors, against an attacker on the link or the media.
pub fn storage(settings: &Settings) -> Vec<Promise> {
    storage::chosen(settings).promises.into()
}

/// For sectors, against a thief.
pub fn drive(settings: &Settings) -> Vec<Promise> {
    Encryption::of(settings).promises().into()
}
