//! What a drain or a recovery has done and cost.

use super::Home;
use super::settings::{PROCESSOR_POWER, READ_ENERGY, WRITE_ENERGY, XOR_ENERGY};
use crate::crypto::CryptoWork;
use crate::kernel::{Kernel, Metrics, Moment, Time, Tracked};
use crate::memory::{Port, Region, Traffic};
use crate::protocol::Unit;
use crate::scenario::Settings;

/// Energy densities in Wh/cm³ (Horus, §V-G).
const BATTERIES: [(&str, &str, f64); 2] =
    [("supercap", "Supercapacitor volume", 1e-4), ("li_thin", "Lithium thin-film volume", 1e-2)];

#[derive(Clone, Copy, Default)]
pub struct Moved {
    pub data_lines: u64,
    pub metadata_lines: u64,
    pub xored_bytes: u64,
}

impl Moved {
    pub fn count(&mut self, home: Home) {
        *if matches!(home, Home::Data { .. }) {
            &mut self.data_lines
        } else {
            &mut self.metadata_lines
        } += 1;
    }
}

/// Watts, and joules for each write, read and XORed byte.
#[derive(Clone, Copy)]
pub struct Rates([f64; 4]);

impl Rates {
    pub fn new(settings: &Settings) -> Self {
        Self(
            [&PROCESSOR_POWER, &WRITE_ENERGY, &READ_ENERGY, &XOR_ENERGY]
                .map(|setting| settings.quantity(setting)),
        )
    }
}

#[derive(Clone, Copy)]
pub struct Figures {
    pub time: Time,
    pub moved: Moved,
    pub traffic: Traffic,
    pub work: CryptoWork,
    rates: Rates,
    battery: f64,
}

impl Figures {
    fn demand_parts(&self) -> [f64; 4] {
        let amounts = [
            self.time.seconds(),
            self.traffic.total_writes() as f64,
            self.traffic.total_reads() as f64,
            self.moved.xored_bytes as f64,
        ];
        std::array::from_fn(|part| amounts[part] * self.rates.0[part])
    }

    /// The energy that the work asks for. A drain stops only between units, so its last may ask
    /// for more than the battery has.
    pub fn demand(&self) -> f64 {
        self.demand_parts().iter().sum()
    }

    pub fn energy(&self) -> f64 {
        self.demand().min(self.battery)
    }

    fn energy_parts(&self) -> [f64; 4] {
        let share = if self.demand() > self.battery { self.battery / self.demand() } else { 1.0 };
        self.demand_parts().map(|part| part * share)
    }

    /// `phase` is "Drain" or "Recovery".
    pub(super) fn metrics(
        this: Option<&Self>,
        regions: &[Region],
        prefix: &str,
        phase: &str,
        out: &mut Metrics,
    ) {
        let lower = phase.to_lowercase();
        out.time(
            &format!("{prefix}.time_ns"),
            &format!("{phase} time"),
            &format!("How long the latest {lower} took."),
            this.map(|f| f.time),
        );
        out.count(
            format_args!("{prefix}.lines"),
            "Data lines",
            format_args!("Dirty data lines that the {lower} moved."),
            this.map(|f| f.moved.data_lines),
        );
        let help =
            format_args!("Lines of the metadata caches that the {lower} moved, evictions aside.");
        out.count(
            format_args!("{prefix}.metadata_lines"),
            "Metadata lines",
            help,
            this.map(|f| f.moved.metadata_lines),
        );
        Traffic::metrics(this.map(|f| &f.traffic), regions, prefix, phase, out);
        CryptoWork::metrics(this.map(|f| &f.work), prefix, out);
    }

    pub(super) fn energy_metrics(this: Option<&Self>, out: &mut Metrics) {
        let energy = this.map(Self::energy);
        out.add(
            "drain.energy_j",
            "Drain energy",
            "What the latest drain took from the battery.",
            Unit::Joules,
            energy,
        );
        let parts = [
            ("processor", "Processor"),
            ("writes", "Memory writes"),
            ("reads", "Memory reads"),
            ("xor", "XOR gates"),
        ];
        for (part, (name, label)) in parts.into_iter().enumerate() {
            let value = this.map(|figures| figures.energy_parts()[part]);
            out.add(
                format_args!("drain.energy_j.{name}"),
                label,
                "Its part of the drain's energy.",
                Unit::Joules,
                value,
            );
        }
        for (name, label, density) in BATTERIES {
            let (help, volume) = (
                format_args!("The drain's energy at {density} Wh/cm³."),
                energy.map(|joules| joules / 3600.0 / density),
            );
            out.add(format_args!("drain.battery.{name}_cm3"), label, help, Unit::CubicCm, volume);
        }
    }
}

#[derive(Clone, Copy)]
enum State {
    /// What the clock and the counts stood at when it began.
    Open(Time, Traffic, CryptoWork),
    Closed(Figures),
}

/// The account of the latest drain, or of the latest recovery.
#[derive(Clone)]
pub struct Meter {
    rates: Rates,
    pub battery: f64,
    state: Tracked<Option<State>>,
    pub moved: Tracked<Moved>,
}

impl Meter {
    pub fn new(settings: &Settings, battery: f64) -> Self {
        Self {
            rates: Rates::new(settings),
            battery,
            state: Tracked::default(),
            moved: Tracked::default(),
        }
    }

    /// Writes that are still queued count as part of what begins now.
    pub fn open(&mut self, k: &Kernel, port: &Port) {
        let mut traffic = *port.device.traffic;
        for pending in port.device.queue.iter() {
            let writes = &mut traffic.writes[pending.block.region.slot()];
            *writes = writes.saturating_sub(1);
        }
        self.state.set(k, Some(State::Open(k.now, traffic, *port.units.work)));
        self.moved.set(k, Moved::default());
    }

    pub fn close(&mut self, k: &Kernel, port: &Port) {
        if let Some(figures) = self.figures(port, Moment::NOW, k.now) {
            self.state.set(k, Some(State::Closed(figures)));
        }
    }

    pub fn figures(&self, port: &Port, moment: Moment, now: Time) -> Option<Figures> {
        Some(match (*self.state.at(moment))? {
            State::Closed(figures) => figures,
            State::Open(began, traffic, work) => Figures {
                time: now - began,
                moved: *self.moved.at(moment),
                traffic: port.device.traffic.at(moment).since(&traffic),
                work: port.units.work.at(moment).since(&work),
                rates: self.rates,
                battery: self.battery,
            },
        })
    }
}
