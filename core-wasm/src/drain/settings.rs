use super::schemes::{Need, SCHEMES, Scheme};
use super::{Order, RecoverTo, Saves};
use crate::memory::LINE_BYTES;
use crate::memory::design::{Design, PROTECTION};
use crate::memory::settings::is_persistent;
use crate::protocol::Problem;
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
.when(|settings| chosen(settings).saves >= Saves::Queue);

pub static ORDER: Setting = Setting::new(
    "drain.order",
    "Drain order",
    "ascending",
    "The order in which dirty lines leave.",
)
.of::<Order>()
.when(|settings| chosen(settings).saves == Saves::Caches);

pub static RECOVERY: Setting = Setting::new(
    "drain.recovery",
    "Recover lines to",
    "cache",
    "Where Horus puts a line that has passed its check.",
)
.of::<RecoverTo>()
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

pub fn chosen(settings: &Settings) -> &'static Scheme {
    let name = settings.choice(&SCHEME);
    SCHEMES.iter().find(|scheme| scheme.choice.value == name).unwrap_or(&SCHEMES[0])
}

pub static SETTINGS: SettingGroup = SettingGroup {
    name: "Power loss",
    manual: "power-loss",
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
    let scheme = chosen(settings);
    let Some(Need { what, nearest, .. }) =
        scheme.needs.filter(|need| !(need.is_met)(&Design::of(settings)))
    else {
        return Ok(());
    };
    let cause = format!("`{}` needs a memory with {what}.", scheme.choice.value);
    if settings.choice(&PROTECTION) == nearest {
        return Err(SCHEME.refuse(cause, "eadr"));
    }
    let fix = format!("Set `memory.protection` to {nearest}, or `drain.scheme` to eadr.");
    Err(SCHEME.problem(cause, fix).with_remedy(PROTECTION.key, nearest))
}
