//! The values of `memory.protection`: choices of parts that have a name.

mod classic;
mod morphable;
mod sc_64;
mod sev;
mod sgx;
mod synergy;
mod tdx;
mod vault;

use super::settings::*;
use crate::memory::settings::SIZE;
use crate::protocol::Choice;
use crate::scenario::{Setting, Settings, units};
use std::collections::BTreeMap;

static SCHEMES: &[&Scheme] = &[
    &classic::NONE,
    &classic::TME,
    &classic::TME_MK,
    &classic::CTR,
    &classic::CTR_MAC,
    &classic::MERKLE,
    &classic::BMT,
    &sgx::SGX,
    &sc_64::SC_64,
    &vault::VAULT,
    &morphable::MORPHABLE,
    &synergy::SYNERGY,
    &sev::SEV,
    &sev::SEV_SNP,
    &tdx::TDX,
];

/// A memory of at most this size is drawn whole.
const SMALL_MEMORY: u64 = 16 << 10;

pub static PROTECTION: Setting = Setting::new(
    "memory.protection",
    "Memory",
    "bmt",
    "How lines are protected when they leave the chip: a named choice of parts.",
)
.choices(|| SCHEMES.iter().map(|scheme| scheme.choice).collect())
.source("Horus, §II-B")
.primary();

type Parts = &'static [(&'static Setting, &'static str)];
type Texts = BTreeMap<String, String>;

pub struct Scheme {
    pub choice: Choice,
    /// The design that it changes.
    base: Option<&'static Scheme>,
    parts: Parts,
    /// In place of some of those in a small memory, which would otherwise have no tree to draw.
    small: Parts,
}

impl Scheme {
    fn set(&self, texts: &mut Texts, is_small: bool) {
        self.base.iter().for_each(|base| base.set(texts, is_small));
        let parts = self.parts.iter().chain(self.small.iter().filter(|_| is_small));
        texts.extend(parts.map(|(setting, value)| (setting.key.into(), (*value).into())));
    }

    /// Its label, unless a part that it is known by has been changed.
    pub fn label(&self, settings: &Settings) -> &'static str {
        let defining = [
            &CIPHER,
            &MULTI_KEY,
            &PAD_ADDRESS,
            &PAD_COUNTER,
            &MACS,
            &MAC_BITS,
            &MAC_ADDRESS,
            &MAC_COUNTER,
            &PARITY,
            &TREE,
            &OVER_DATA,
            &ROOT,
            &VERIFY,
            &ACCESS,
        ];
        if defining.into_iter().any(|setting| settings.is_changed(setting)) {
            "A design of your own"
        } else {
            self.choice.label
        }
    }

    /// Says how it was shrunk, if it was.
    pub fn note(&self, settings: &Settings) -> Option<String> {
        let changes: Vec<_> = self
            .small
            .iter()
            .map(|(setting, value)| format!("`{}` = {value}", setting.key))
            .collect();
        let is_shrunk = settings.whole(&SIZE) <= SMALL_MEMORY && !changes.is_empty();
        is_shrunk.then(|| {
            format!(
                "{} is shrunk to suit this small memory: {}. Compare its costs with other designs' on a larger one, such as the `horus` preset's.",
                self.choice.label,
                changes.join(", ")
            )
        })
    }
}

fn named(name: &str) -> Option<&'static Scheme> {
    SCHEMES.iter().copied().find(|scheme| scheme.choice.value.eq_ignore_ascii_case(name.trim()))
}

pub fn chosen(settings: &Settings) -> &'static Scheme {
    named(settings.choice(&PROTECTION)).unwrap_or(SCHEMES[0])
}

/// A preset's settings, with the parts of the design that it or the scenario names laid over them.
pub fn underlay(preset: &Texts, set: &Texts) -> Texts {
    let text = |setting: &Setting| {
        set.get(setting.key).or(preset.get(setting.key)).map_or(setting.default, String::as_str)
    };
    let is_small = units::size(text(&SIZE).trim()).is_some_and(|bytes| bytes <= SMALL_MEMORY);
    let mut texts = preset.clone();
    named(text(&PROTECTION)).iter().for_each(|scheme| scheme.set(&mut texts, is_small));
    texts
}
