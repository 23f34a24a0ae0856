//! Owns the simulated parts and wires them. Nothing here sees the attacker or the observer.

mod utilisation;

pub use utilisation::RESOURCES;

use crate::cache::Cache;
use crate::cpu::Cpu;
use crate::crypto::Keys;
use crate::drain::{self, Client, Figures, Lines, Ports, Power, Room, Step};
use crate::drive::Drive;
use crate::kernel::{Kernel, Metrics, Moment, Time, Tracked, ratio};
use crate::memory::design::Design;
use crate::memory::protection::tme::Tme;
use crate::memory::protection::{Protection, Wiring};
use crate::memory::settings::SIZE;
use crate::memory::{Controller, Device, Hierarchy, Layout, Region, hierarchy};
use crate::protocol::{PowerPhase, Unit};
use crate::scenario::Settings;
use crate::storage::Storage;
use crate::vm::owners::{Owners, Refusal};
use crate::vm::{Hypervisor, Reached, Tables};
use std::rc::Rc;

/// Every part's regions, in the order of their slots.
pub static REGIONS: &[Region] = &[
    Region::DATA,
    Region::COUNTER,
    Region::MAC,
    Region::NODE,
    Region::VAULT,
    Region::VAULT_ADDRESS,
    Region::VAULT_MAC,
    Region::ROOT,
    Region::PARITY,
    Region::SHADOW,
    Region::REVERSE_MAP,
];

#[derive(Clone)]
pub struct Machine {
    pub settings: Settings,
    pub keys: Keys,
    pub cpu: Cpu,
    pub hypervisor: Hypervisor,
    pub owners: Option<Owners>,
    pub memory: Hierarchy,
    pub power: Power,
    pub drive: Drive,
    /// Only if the script uses the disk, as its rings and buffers enlarge memory and its tree.
    pub storage: Option<Storage>,
    /// When the metrics were last reset.
    pub measured_since: Tracked<Time>,
}

impl Machine {
    pub fn new(settings: &Settings, keys: Keys, uses_disk: bool) -> Self {
        let (scheme, mut layout) =
            (drain::chosen(settings), Layout::new(settings.whole(&SIZE), REGIONS));
        let (storage, provision, borrower) = if uses_disk {
            Storage::build(settings, &keys, &mut layout)
        } else {
            Default::default()
        };
        let wiring = match borrower {
            Some(borrower) => Wiring::Lending(borrower),
            None if scheme.lines == Lines::AsCached => Wiring::AboveCaches,
            None => Wiring::BelowCaches,
        };
        let protection = Protection::new(settings, &keys, wiring, &mut layout);
        let client_lines = storage.as_ref().map_or(0, Storage::most_dirty_lines);
        let room = Room {
            slots: hierarchy::settings::slots(settings),
            protection: &protection,
            client_lines,
        };
        scheme.reserve(room, &mut layout);
        let owners = Owners::new(settings, &mut layout);
        Self {
            settings: settings.clone(),
            keys,
            cpu: Cpu::new(settings),
            hypervisor: Hypervisor::default(),
            owners,
            power: Power::new(settings, keys),
            memory: Hierarchy::new(settings, Controller::new(settings, &keys, protection, layout)),
            drive: Drive::new(settings, &keys, provision),
            storage,
            measured_since: Tracked::default(),
        }
    }

    pub fn device(&self) -> &Device {
        &self.memory.controller.port.device
    }

    pub fn device_mut(&mut self) -> &mut Device {
        &mut self.memory.controller.port.device
    }

    pub fn controller(&self) -> &Controller {
        &self.memory.controller
    }

    pub fn design(&self) -> &Design {
        &self.controller().design
    }

    pub fn protection(&self) -> &Protection {
        &self.controller().protection
    }

    pub fn tme(&self) -> Option<&Tme> {
        self.protection().tme()
    }

    pub fn tme_mut(&mut self) -> Option<&mut Tme> {
        self.memory.controller.protection.tme_mut()
    }

    /// From the core outwards.
    pub fn data_caches(&self) -> &[Cache] {
        &self.memory.caches
    }

    pub fn page_tables(&self) -> &Tracked<Rc<Tables>> {
        &self.hypervisor.tables
    }

    /// Holds an access to the table of owners, if there is one.
    #[inline]
    pub fn admit(&self, k: &mut Kernel, reached: Reached, is_store: bool) -> Result<(), Refusal> {
        let owners = self.owners.filter(|_| !self.page_tables().vms.is_empty());
        owners.map_or(Ok(()), |owners| {
            owners.check(k, self.page_tables(), self.device(), reached, is_store)
        })
    }

    /// Whether a drain keeps anything of its own in memory.
    pub fn has_drain_regions(&self) -> bool {
        drain::REGIONS.iter().any(|&region| self.device().layout.lines(region) > 0)
    }

    pub fn power_phase(&self) -> PowerPhase {
        *self.power.phase
    }

    /// It has power, and has not failed its last recovery.
    pub fn is_up(&self) -> bool {
        self.power_phase() == PowerPhase::On && !self.controller().port.poison.is_total
    }

    /// What the latest drain had cost by `moment`, when the time was `now`.
    pub fn drain_figures(&self, moment: Moment, now: Time) -> Option<Figures> {
        self.power.drain_figures(&self.controller().port, moment, now)
    }

    pub fn recovery_figures(&self, moment: Moment, now: Time) -> Option<Figures> {
        self.power.recovery_figures(&self.controller().port, moment, now)
    }

    /// One unit of the drain or the recovery under way.
    pub fn step_power(&mut self, k: &mut Kernel) -> Step {
        let (power, mut ports) = self.power_ports();
        power.step(k, &mut ports)
    }

    /// Lets the program's unfinished work end. Gives the time of its next piece, if any is left.
    pub fn busy_until(&mut self, k: &mut Kernel) -> Option<Time> {
        self.memory.busy_until(k).or(Some(self.cpu.idle_at()).filter(|&idle| idle > k.now))
    }

    /// The accesses that follow are this core's. Beyond `core.count`, cores share private caches.
    #[inline]
    pub fn run_on(&mut self, k: &Kernel, core: usize) {
        self.cpu.switch(k, core);
        self.memory.switch(core);
    }

    /// The supply, and what it drains.
    pub fn power_ports(&mut self) -> (&mut Power, Ports<'_>) {
        let client = self.storage.as_mut().map(|storage| storage as &mut dyn Client);
        (&mut self.power, Ports { memory: &mut self.memory, drive: &mut self.drive, client })
    }

    pub fn reset_metrics(&mut self, k: &Kernel) {
        self.measured_since.set(k, k.now);
        self.cpu.stats.set(k, Default::default());
        self.cpu.ipcs.set(k, Default::default());
        self.memory.reset_metrics(k);
        self.drive.reset_metrics(k);
        self.storage.iter_mut().for_each(|storage| storage.reset_metrics(k, &mut self.memory));
    }

    /// `now` is the time reached at `moment`.
    pub fn metrics(this: Option<&Self>, moment: Moment, now: Time, out: &mut Metrics) {
        let elapsed = this.map(|machine| now - *machine.measured_since.at(moment));
        out.group("Run");
        out.time(
            "time_ns",
            "Time",
            "Simulated time since boot, or since `metrics reset`.",
            elapsed,
        );
        Cpu::metrics(this.map(|machine| &machine.cpu), moment, elapsed.unwrap_or_default(), out);
        let help = "Last-level misses, or a controller trace's reads, in 1,000 instructions.";
        out.add(
            "core.mpki",
            "Misses in 1,000 instructions",
            help,
            Unit::Count,
            this.and_then(|machine| machine.mpki(moment)),
        );
        Hypervisor::metrics(this.map(|machine| &machine.hypervisor), moment, out);
        let measured = (moment, elapsed.unwrap_or_default());
        Self::utilisation(this, measured, out);
        Hierarchy::metrics(this.map(|machine| &machine.memory), REGIONS, measured, out);
        let storage = this.and_then(|m| Some((m.storage.as_ref()?, &m.memory, &m.drive)));
        Storage::metrics(storage, moment, elapsed.unwrap_or_default(), out);
        Drive::metrics(this.map(|machine| &machine.drive), moment, out);
        Power::metrics(
            this.map(|machine| (&machine.power, &machine.memory)),
            REGIONS,
            moment,
            now,
            out,
        );
    }

    fn mpki(&self, moment: Moment) -> Option<f64> {
        let (misses, stats) = (self.memory.misses.at(moment).count, self.cpu.stats.at(moment));
        ratio(
            1000.0 * misses.saturating_sub(stats.stamped_loads) as f64,
            stats.instructions() as f64,
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::memory::REGION_SLOTS;

    #[test]
    fn every_region_has_a_slot_of_its_own() {
        assert!(REGIONS.is_sorted_by(|a, b| a < b));
        assert!(REGIONS.iter().all(|region| region.slot() < REGION_SLOTS));
    }
}
