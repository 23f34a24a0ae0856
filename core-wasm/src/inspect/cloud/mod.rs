//! TME's key table, virtual machines, and the same memory as each of them sees it.

pub mod keys;
mod pages;
pub mod picture;
mod viewers;
pub mod vms;

use super::Scene;
use super::blocks::cached;
use super::sections::field;
use crate::kernel::text::glimpse;
use crate::memory::LineAddr;
use crate::memory::protection::tme::Tme;
use crate::protocol::{Field, Inspection, Place};
use crate::vm::{Actor, Tables};

impl<'a> Scene<'a> {
    pub fn tme(&self) -> Option<&'a Tme> {
        self.world.machine.tme()
    }

    pub fn tables(&self) -> &'a Tables {
        self.world.machine.page_tables().at(self.moment)
    }

    pub fn actor(&self) -> &'a Actor {
        self.world.machine.hypervisor.actor.at(self.moment)
    }

    /// The tags under which the caches may hold a line, its owner's first.
    pub fn aliases(&self, line: LineAddr) -> impl Iterator<Item = LineAddr> + use<'a> {
        let owned = self.tables().as_owned(line);
        let key_ids = [0].into_iter().chain(self.tables().key_ids_seen.iter().copied());
        let others = key_ids.map(move |key_id| line.with_key(key_id));
        [owned].into_iter().chain(others.filter(move |&alias| alias != owned))
    }

    /// Which VMs have a line, and under which KeyIDs the caches hold it.
    pub fn ownership(&self, line: LineAddr) -> Vec<Field> {
        let owners = self.tables().holding(line.0..line.0 + 1).map(|entry| {
            let guest = LineAddr(entry.guest + (line.0 - entry.physical));
            field(format!("VM “{}”", entry.vm), format!("its {guest}, KeyID {}", entry.key_id))
        });
        let mut copies = cached(self, line.block());
        copies.dedup_by_key(|copy| copy.1.tag);
        let tags = copies.iter().filter(|_| copies.len() > 1).map(|(_, entry, bytes)| {
            field(format!("Cached under KeyID {}", LineAddr(entry.tag).key_id()), glimpse(bytes))
        });
        owners.chain(tags).collect()
    }

    /// Lines that run a command on a physical address, and leave whoever runs now in charge.
    pub fn as_host(&self, command: String) -> String {
        match self.tables().vms.is_empty() {
            true if !matches!(self.actor(), Actor::Vm(_)) => command,
            _ => self.as_actor(Actor::Hypervisor.word(), command),
        }
    }

    fn as_actor(&self, name: &str, command: String) -> String {
        let now = self.actor().word();
        if now == name { command } else { format!("as {name}\n{command}\nas {now}") }
    }

    fn has_key_ids(&self) -> bool {
        self.tme().is_some_and(|tme| tme.key_id_bits > 0)
    }

    /// The index within a part that the latest event to name one went to or came from.
    fn latest_index(&self, part: &str) -> Option<u64> {
        let places =
            self.events.iter().rev().flat_map(|event| [Some(&event.at), event.from.as_ref()]);
        places.flatten().filter(|place| place.part == part).find_map(|place| place.index)
    }
}

/// At most `most` of the items, in their order: all of them, or the first by two flags, false
/// before true.
fn foremost<T>(items: Vec<T>, most: usize, flags: impl Fn(&T) -> (bool, bool)) -> Vec<T> {
    let mut numbered: Vec<(usize, T)> = items.into_iter().enumerate().collect();
    let rank = |(first, second): (bool, bool)| 2 * u64::from(first) + u64::from(second);
    numbered.sort_by_cached_key(|(_, item)| rank(flags(item)));
    numbered.truncate(most);
    numbered.sort_by_cached_key(|(number, _)| *number as u64);
    numbered.into_iter().map(|(_, item)| item).collect()
}

pub(super) fn inspect(scene: &Scene<'_>, place: &Place) -> Option<Inspection> {
    match &*place.part {
        "keys" => keys::inspect(scene, place.index),
        "actor" => vms::inspect_actor(scene, place.index),
        "page-table" => Some(vms::inspect_tables(scene, place.index)),
        "viewer" => Some(viewers::inspect(scene, place.index)),
        "picture" => picture::inspect(scene),
        _ => None,
    }
}
