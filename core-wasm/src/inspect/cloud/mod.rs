//! TME's key table, virtual machines, and the same memory as each of them sees it.

pub mod keys;
pub mod owners;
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
use crate::vm::{Actor, Sharing, Tables};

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
        let owned = self.tables().as_owned(line).line;
        let key_ids = [0].into_iter().chain(self.tables().key_ids_seen.iter().copied());
        let others = key_ids.map(move |key_id| line.with_key(key_id));
        [owned].into_iter().chain(others.filter(move |&alias| alias != owned))
    }

    /// Another address that reaches a line's cells.
    fn alias_of(&self, line: LineAddr) -> Option<LineAddr> {
        let aliases = self.device().aliases.at(self.moment);
        aliases.iter().find(|alias| alias.1 == line.0).map(|alias| LineAddr(alias.0))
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
        owners
            .chain(tags)
            .chain(self.alias_of(line).map(|alias| field("Also reached by", alias)))
            .chain(owners::sideband(self, line))
            .collect()
    }

    /// Lines that run a command on a physical line, and leave whoever runs now in charge. The host
    /// runs it, unless the line is private. `rest` follows the address.
    pub fn on_line(&self, verb: &str, line: LineAddr, rest: &str) -> String {
        let command = |line: LineAddr| format!("{verb} {line}{rest}");
        let mut holders = self.tables().holding(line.0..line.0 + 1);
        match holders.find(|entry| entry.sharing == Sharing::Private) {
            Some(entry) => {
                self.as_actor(&entry.vm, command(LineAddr(entry.guest + (line.0 - entry.physical))))
            }
            None if self.tables().vms.is_empty() && !matches!(self.actor(), Actor::Vm(_)) => {
                command(line)
            }
            None => self.as_actor(Actor::Hypervisor.word(), command(line)),
        }
    }

    /// Adds the hypervisor's attacks on a VM's line.
    pub fn offer_host_attacks(&self, inspection: &mut Inspection, line: LineAddr) {
        let tables = self.tables();
        let Some(entry) = tables.holding(line.0..line.0 + 1).next() else { return };
        if cached(self, line.block()).iter().any(|copy| copy.1.dirty) {
            inspection.attack("Discard", format!("discard {line}"));
        }
        let Some(free) = tables.free_run(2, self.layout().program_lines()) else { return };
        let (alias, spare) = (self.alias_of(line).unwrap_or(LineAddr(free)), LineAddr(free + 1));
        if self.alias_of(line).is_some() {
            inspection.attack("Copy through the alias", format!("copy {alias} {spare}"));
            inspection.attack("Write the copy back", format!("copy {spare} {alias}"));
        } else {
            inspection.attack(format!("Make {alias} its alias"), format!("alias {alias} {line}"));
        }
        let own = entry.guest + (line.0 - entry.physical);
        let other = if own == entry.guest { entry.guest + entry.lines - 1 } else { entry.guest };
        for (channel, probe, work) in [
            ("ciphertext", "bus".into(), "swap"),
            ("addresses", "bus".into(), "lookup"),
            ("timing", format!("timing {spare}"), "lookup"),
        ]
        .into_iter()
        .filter(|_| own != other)
        {
            let victim = self.as_actor(
                &entry.vm,
                format!("victim {work} {} {} \"key\"", LineAddr(other), LineAddr(own)),
            );
            inspection.attack(
                format!("Spy: {channel}"),
                format!("probe {probe}\n{victim}\ninfer {channel}"),
            );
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
        "owners" => owners::inspect(scene, place.index),
        "viewer" => Some(viewers::inspect(scene, place.index)),
        "picture" => picture::inspect(scene),
        _ => None,
    }
}
