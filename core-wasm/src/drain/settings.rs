use super::schemes::{SCHEMES, chosen};
use crate::kernel::text::alternatives;
use crate::memory::LINE_BYTES;
use crate::memory::protection::{self, PROTECTION};
use crate::memory::settings::is_persistent;
use crate::protocol::{Choice, Problem};
use crate::scenario::units::Units;
use crate::scenario::{Setting, SettingGroup, Settings};

const JOULES: Units = &[
    ("kJ", 1e3),
    ("J", 1.0),
    ("mJ", 1e-3),
    ("uJ", 1e-6),
    ("µJ", 1e-6),
    ("nJ", 1e-9),
    ("pJ", 1e-12),
    ("fJ", 1e-15),
];
const WATTS: Units = &[("W", 1.0), ("mW", 1e-3)];
const HORUS_ENERGY: &str = "Horus, §V-G";

pub static SCHEME: Setting = Setting::new(
    "drain.scheme",
    "On power loss",
    "eadr",
    "What the battery saves when the power fails.",
)
.choices(|| SCHEMES.iter().map(|scheme| scheme.choice).collect())
.source("Horus and Sepencr")
.primary();
pub static BATTERY: Setting = Setting::new(
    "drain.battery",
    "Battery",
    "unlimited",
    "The energy for one drain. When it runs out, the drain stops where it is.",
)
.quantity(JOULES, "0 J", "1000 kJ")
.or_word("unlimited")
.when(|settings| chosen(settings).saves_queue);
pub static ORDER: Setting = Setting::new(
    "drain.order",
    "Drain order",
    "ascending",
    "The order in which dirty lines leave.",
)
.choices(|| {
    vec![
        Choice {
            value: "ascending",
            label: "Ascending",
            help: "By address, so that neighbours share tree nodes.",
        },
        Choice { value: "shuffled", label: "Shuffled", help: "At random, by the scenario's seed." },
    ]
})
.when(|settings| chosen(settings).saves_caches);
pub static RECOVERY: Setting = Setting::new(
    "drain.recovery",
    "Recover lines to",
    "cache",
    "Where Horus puts a line that has passed its check.",
)
.choices(|| {
    vec![
        Choice {
            value: "cache",
            label: "Their cache",
            help: "Back into its own cache level, dirty.",
        },
        Choice {
            value: "home",
            label: "Their address",
            help: "Into memory, as an ordinary protected write.",
        },
    ]
})
.source("Horus, §IV-C")
.when(|settings| chosen(settings).seal.is_per_line());
pub static SPACING: Setting = Setting::new("drain.spacing", "Spacing of `fill sparse`", "even", "The distance between dirty lines, adjusted to fill every set. `even` spreads them over all memory.")
    .size(LINE_BYTES, 1 << 40, LINE_BYTES)
    .or_word("even");
pub static REMANENCE: Setting = Setting::new(
    "memory.dram.remanence",
    "DRAM remanence",
    "5 s",
    "How long DRAM keeps its bytes without power.",
)
.time()
.when(|settings| !is_persistent(settings));
pub static WRITE_ENERGY: Setting = Setting::new(
    "energy.write",
    "Energy of a write",
    "531.8 nJ",
    "For 64 B written to memory in a drain.",
)
.quantity(JOULES, "0 J", "1 J")
.source(HORUS_ENERGY);
pub static READ_ENERGY: Setting = Setting::new(
    "energy.read",
    "Energy of a read",
    "5.5 nJ",
    "For 64 B read from memory in a drain.",
)
.quantity(JOULES, "0 J", "1 J")
.source(HORUS_ENERGY);
pub static XOR_ENERGY: Setting = Setting::new(
    "energy.xor",
    "Energy of an XOR",
    "800 fJ",
    "For each byte that meets a slot pad.",
)
.quantity(JOULES, "0 J", "1 J")
.source("Sepencr, §4.2");
pub static PROCESSOR_POWER: Setting = Setting::new(
    "energy.processor",
    "Processor power",
    "10 W",
    "What the chip draws for as long as a drain lasts.",
)
.quantity(WATTS, "0 W", "10000 W");

pub static SETTINGS: SettingGroup = SettingGroup {
    name: "Power loss",
    settings: &[
        &SCHEME,
        &BATTERY,
        &ORDER,
        &RECOVERY,
        &SPACING,
        &REMANENCE,
        &PROCESSOR_POWER,
        &WRITE_ENERGY,
        &READ_ENERGY,
        &XOR_ENERGY,
    ],
    check,
};

fn check(settings: &Settings) -> Result<(), Problem> {
    let (scheme, protection) = (chosen(settings), protection::chosen(settings).choice.value);
    let Some((allowed, reason)) =
        scheme.needs.filter(|(allowed, _)| !allowed.contains(&protection))
    else {
        return Ok(());
    };
    let cause = format!(
        "`{}` needs `memory.protection` to be {}, not {protection}: {reason}.",
        scheme.choice.value,
        alternatives(allowed)
    );
    let fix = format!("Set `memory.protection` to {}, or `drain.scheme` to eadr.", allowed[0]);
    Err(SCHEME.problem(cause, fix).with_remedy(PROTECTION.key, allowed[0]))
}
