//! Owns the simulated parts and wires them. Nothing here sees the attacker or the observer.

use crate::cpu::Core;
use crate::crypto::Keys;
use crate::drain::{self, Guest, Lines, Ports, Power};
use crate::drive::Drive;
use crate::kernel::{Kernel, Metrics, Moment, Time, Tracked, ratio};
use crate::memory::settings::SIZE;
use crate::memory::{Controller, Device, Hierarchy, Layout};
use crate::protocol::Unit;
use crate::scenario::Settings;
use crate::storage::Storage;
use crate::vm::Hypervisor;

#[derive(Clone)]
pub struct Machine {
    pub settings: Settings,
    pub keys: Keys,
    pub core: Core,
    pub hypervisor: Hypervisor,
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
        let mut layout = Layout::new(settings.whole(&SIZE));
        let (storage, provision, tenant) = if uses_disk {
            Storage::build(settings, &keys, &mut layout)
        } else {
            Default::default()
        };
        let encrypts_above = drain::chosen(settings).lines == Lines::AsCached;
        let controller = Controller::new(settings, &keys, layout, tenant, encrypts_above);
        let mut memory = Hierarchy::new(settings, controller);
        let guest_lines = storage.as_ref().map_or(0, Storage::most_dirty_lines);
        Self {
            settings: settings.clone(),
            keys,
            core: Core::new(settings),
            hypervisor: Hypervisor::default(),
            power: Power::new(settings, keys, &mut memory, guest_lines),
            memory,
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

    /// When the next piece of the program's unfinished work is done, if any is left.
    pub fn busy_until(&self, now: Time) -> Option<Time> {
        self.memory.busy_until(now).or(Some(self.core.idle_at()).filter(|&idle| idle > now))
    }

    /// The supply, and what it drains.
    pub fn power_ports(&mut self) -> (&mut Power, Ports<'_>) {
        let guest = self.storage.as_mut().map(|storage| storage as &mut dyn Guest);
        (&mut self.power, Ports { memory: &mut self.memory, drive: &mut self.drive, guest })
    }

    pub fn reset_metrics(&mut self, k: &Kernel) {
        self.measured_since.set(k, k.now);
        self.core.stats.set(k, Default::default());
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
        Core::metrics(this.map(|machine| &machine.core), moment, elapsed.unwrap_or_default(), out);
        let help = "Last-level misses in 1,000 instructions.";
        out.add(
            "core.mpki",
            "Misses in 1,000 instructions",
            help,
            Unit::Count,
            this.and_then(|machine| machine.mpki(moment)),
        );
        Hypervisor::metrics(this.map(|machine| &machine.hypervisor), moment, out);
        Hierarchy::metrics(this.map(|machine| &machine.memory), moment, out);
        let storage = this.and_then(|m| Some((m.storage.as_ref()?, &m.memory, &m.drive)));
        Storage::metrics(storage, moment, elapsed.unwrap_or_default(), out);
        Drive::metrics(this.map(|machine| &machine.drive), moment, out);
        Power::metrics(this.map(|machine| (&machine.power, &machine.memory)), moment, now, out);
    }

    fn mpki(&self, moment: Moment) -> Option<f64> {
        let misses = self.memory.caches.last()?.stats.at(moment).misses;
        ratio(1000.0 * misses as f64, self.core.stats.at(moment).instructions() as f64)
    }
}
