//! How busy each resource has been.

use super::Machine;
use crate::kernel::{Metrics, Moment, Time, ratio};
use crate::protocol::Unit;
use crate::storage::Storage;

pub struct Metered {
    /// Its metric is `utilisation.` and this.
    pub name: &'static str,
    pub label: &'static str,
    /// As a sentence names it.
    pub noun: &'static str,
    /// The mean time for which each of its units has been busy, if the machine has any.
    busy: fn(&Machine, Moment) -> Option<Time>,
}

const fn metered(
    name: &'static str,
    label: &'static str,
    noun: &'static str,
    busy: fn(&Machine, Moment) -> Option<Time>,
) -> Metered {
    Metered { name, label, noun, busy }
}

pub static RESOURCES: &[Metered] = &[
    metered("core", "Cores", "the cores", |m, moment| m.cpu.busy(moment)),
    metered("misses", "Outstanding misses", "the slots for outstanding misses", |m, moment| {
        Some(m.memory.misses.at(moment).time().share(1, m.cpu.miss_slots(moment)?))
    }),
    metered("bus", "Memory bus", "the memory buses", |m, moment| m.device().busy(moment).0),
    metered("banks", "Banks", "memory's banks", |m, moment| Some(m.device().busy(moment).1)),
    metered("aes", "AES units", "the AES units", |m, moment| {
        Some(m.controller().port.units.busy(moment)[0])
    }),
    metered("hash", "Hash units", "the hash units", |m, moment| {
        Some(m.controller().port.units.busy(moment)[1])
    }),
    metered("host", "Host cores", "the host's cores", |m, moment| {
        Some(m.storage.as_ref()?.stack.host.busy(moment))
    }),
    metered("link", "PCIe link", "the lanes of the link's busier direction", |m, moment| {
        Some(m.storage.as_ref()?.fabric.link.busy(moment))
    }),
    metered("sector_hash", "Sector hash units", "D-Shield's hash units", |m, moment| {
        let Storage { stack, .. } = m.storage.as_ref()?;
        Some(stack.shield.as_ref()?.metadata.busy(moment))
    }),
    metered("medium", "Drive medium", "the units of the drive's medium", |m, moment| {
        Some(m.drive.busy(moment)?[0])
    }),
    metered("buffer", "Drive buffer", "the ports of the drive's buffer", |m, moment| {
        Some(m.drive.busy(moment)?[1])
    }),
    metered("drive_aes", "Drive AES", "the drive's AES units", |m, moment| {
        Some(m.drive.busy(moment)?[2])
    }),
];

impl Machine {
    pub(super) fn utilisation(this: Option<&Self>, measured: (Moment, Time), out: &mut Metrics) {
        out.group("Utilisation");
        let (moment, elapsed) = measured;
        for Metered { name, label, noun, busy } in RESOURCES {
            let busy = this.and_then(|machine| busy(machine, moment));
            // In the middle of a run, work is booked beyond the present.
            let share = busy.and_then(|busy| ratio(busy.min(elapsed).ns(), elapsed.ns()));
            let help = format_args!("The share of the time for which {noun} are busy.");
            out.add(format_args!("utilisation.{name}"), label, help, Unit::Share, share);
        }
    }
}
