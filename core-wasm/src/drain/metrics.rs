use super::meter::Meter;
use super::{Figures, Lines, Power, REGIONS, Seal};
use crate::kernel::{Metrics, Moment, Time};
use crate::memory::{Hierarchy, LINE_BYTES, Region};

impl Power {
    fn on_chip_bytes(&self, slots: u64) -> u64 {
        const REGISTER: u64 = 8;
        let seal = match self.scheme.seal {
            Seal::Tree => 0,
            Seal::Macs => 2 * REGISTER + 2 * LINE_BYTES,
            Seal::MacsOfMacs => 2 * REGISTER + 3 * LINE_BYTES,
        };
        let for_each_slot = u64::from(self.scheme.lines == Lines::SlotPadded) * LINE_BYTES
            + u64::from(self.scheme.lines.are_listed()) * REGISTER;
        seal + slots * for_each_slot
    }

    pub fn metrics(
        this: Option<(&Self, &Hierarchy)>,
        regions: &[Region],
        moment: Moment,
        now: Time,
        out: &mut Metrics,
    ) {
        let figures = |meter: fn(&Self) -> &Meter| {
            this.and_then(|(power, memory)| {
                meter(power).figures(&memory.controller.port, moment, now)
            })
        };
        let drain = figures(|power| &power.drain);
        out.group("Drain");
        Figures::metrics(drain.as_ref(), regions, "drain", "Drain", out);
        Figures::energy_metrics(drain.as_ref(), out);
        let flat = this
            .filter(|_| drain.is_some())
            .map(|(power, _)| u64::from(*power.went_flat.at(moment)));
        out.count(
            "drain.battery.flat",
            "Battery went flat",
            "1 if the latest drain stopped for lack of energy.",
            flat,
        );
        out.group("Recovery");
        Figures::metrics(
            figures(|power| &power.recovery).as_ref(),
            regions,
            "recovery",
            "Recovery",
            out,
        );

        out.group("Space");
        let slots = |memory: &Hierarchy| memory.slots() as u64;
        out.bytes(
            "drain.on_chip_bytes",
            "Drain on chip",
            "Slot pads, address buffer and Horus's registers.",
            this.map(|(power, memory)| power.on_chip_bytes(slots(memory))),
        );
        let pads = this
            .filter(|(power, _)| power.scheme.lines == Lines::SlotPadded)
            .map(|(_, memory)| slots(memory) * LINE_BYTES);
        out.bytes(
            "drain.slot_pad_bytes",
            "Slot pads",
            "Sepencr's pads, one for each cache slot.",
            pads,
        );
        let reserved = this.map(|(_, memory)| {
            REGIONS.map(|region| memory.controller.layout().lines(region)).iter().sum::<u64>()
                * LINE_BYTES
        });
        out.bytes(
            "drain.off_chip_bytes",
            "Drain in memory",
            "The room reserved for the vault, its addresses and its MACs.",
            reserved,
        );
    }
}
