use super::design::{self, Access, Design, Scheme};
use super::metadata::Metadata;
use super::protection::{Fetched, Protection};
use super::settings::OVERLAP;
use super::{Device, LINE_BYTES, Layout, Line, LineAddr, Poison, Port, Region, Store};
use crate::crypto::{CryptoUnits, CryptoWork, Keys};
use crate::kernel::{Failure, Kernel, Metrics, Moment, Time, ratio};
use crate::protocol::Unit;
use crate::scenario::Settings;

/// The memory controller: protected reads and writes of whole lines.
#[derive(Clone)]
pub struct Controller {
    /// The named design that `design` began as.
    pub scheme: &'static Scheme,
    pub design: Design,
    pub protection: Protection,
    pub port: Port,
}

impl Controller {
    /// `layout` is complete: `protection` and every other part have reserved their regions.
    pub fn new(settings: &Settings, keys: &Keys, protection: Protection, layout: Layout) -> Self {
        let store = Store::new(keys.fidelity, layout.regions, protection.boot_image());
        let port = Port {
            device: Device::new(settings, layout, store),
            units: CryptoUnits::new(settings, settings.flag(&OVERLAP)),
            poison: Poison::default(),
            corrected: None,
            metadata_arrived: Time::ZERO,
        };
        Self { scheme: design::chosen(settings), design: Design::of(settings), protection, port }
    }

    pub fn layout(&self) -> &Layout {
        &self.port.device.layout
    }

    pub fn read(&mut self, k: &mut Kernel, at: Time, line: LineAddr) -> Fetched {
        if let Err(violation) = self.port.poison.check(k, line) {
            return Failure { violation, at }.into();
        }
        self.protection.read(k, &mut self.port, at, line)
    }

    /// Gives the time at which the controller is done with the line. If a check keeps the line
    /// from being written, it is poisoned.
    pub fn write(&mut self, k: &mut Kernel, at: Time, line: LineAddr, bytes: &Line) -> Time {
        if self.port.poison.admit(k, line).is_err() {
            return at;
        }
        match self.protection.write(k, &mut self.port, at, line, bytes) {
            Ok(done) => {
                self.port.poison.clear(line);
                done
            }
            Err(failure) => {
                self.port.poison.mark(k, line, "stops the write of");
                failure.at
            }
        }
    }

    /// A boot under new keys. Metadata made under the old ones is useless, so a memory that has
    /// any is initialised afresh; any other keeps whatever bytes it still has.
    pub fn rekey(&mut self, k: &Kernel, keys: &Keys) {
        self.protection.rekey(k, keys);
        self.port.poison = Poison::default();
        let (store, boot) = (&mut self.port.device.store, self.protection.boot_image());
        if self.protection.metadata().is_some()
            || self.design.has_sideband()
            || self.design.access == Access::ReverseMap
        {
            store.reset(k, boot)
        } else {
            store.rebase(k, boot)
        }
    }

    pub fn reset_metrics(&mut self, k: &Kernel) {
        self.port.device.reset_metrics(k);
        self.port.units.work.set(k, CryptoWork::default());
        if let Some(metadata) = self.protection.metadata_mut() {
            metadata.reset_metrics(k);
        }
    }

    pub fn metrics(
        this: Option<&Self>,
        regions: &[Region],
        (moment, elapsed): (Moment, Time),
        out: &mut Metrics,
    ) {
        out.group("Memory");
        Device::metrics(this.map(|c| &c.port.device), regions, (moment, elapsed), out);
        out.group("Protection");
        CryptoWork::metrics(this.map(|c| c.port.units.work.at(moment)), "memory", out);
        Metadata::metrics(this.and_then(|c| c.protection.metadata()), moment, out);

        out.group("Space");
        let is_free =
            |c: &Self, region| region == Region::MAC && c.design.mac.is_none_or(|mac| mac.in_ecc);
        let bytes = |region| {
            this.map(|c| if is_free(c, region) { 0 } else { c.layout().lines(region) * LINE_BYTES })
        };
        let regions = Region::METADATA;
        let total: Option<u64> = regions.into_iter().map(bytes).sum();
        out.bytes(
            "memory.metadata_bytes",
            "Metadata in memory",
            "Counters, MACs, the tree and any parity, shadow table or reverse map together, but for MACs in the ECC bits.",
            total,
        );
        for region in regions {
            let info = region.info();
            let key = format!("memory.metadata_bytes.{}", info.metric);
            let room = bytes(region).filter(|&room| room > 0 || info.is_standard);
            out.bytes(&key, info.label, "Their room in main memory.", room).colour(info.data);
        }
        let share = total
            .zip(bytes(Region::DATA))
            .and_then(|(total, data)| ratio(total as f64, data as f64));
        out.add(
            "memory.metadata_share",
            "Metadata against data",
            "Metadata as a share of the data that it protects.",
            Unit::Share,
            share,
        );
        let on_chip = this.map(|c| c.protection.on_chip_bytes());
        out.bytes(
            "memory.on_chip_bytes",
            "Protection on chip",
            "Metadata caches, keys and the root register.",
            on_chip,
        );
    }
}
