//! What stands between the last-level cache and the memory bus.

pub mod counter_mode;
mod plain;
pub mod tme;

use super::metadata::Metadata;
use super::{BootImage, Layout, Line, LineAddr, Port};
use crate::crypto::Keys;
use crate::kernel::{Failure, Kernel, Time};
use crate::protocol::{Choice, Promise, Violation};
use crate::scenario::{Setting, SettingGroup, Settings};
use dyn_clone::DynClone;
use std::any::Any;
use std::rc::Rc;

/// The values of `memory.protection`.
static SCHEMES: &[&Scheme] = &[
    &plain::NONE,
    &tme::TME,
    &tme::TME_MK,
    &counter_mode::CTR,
    &counter_mode::CTR_MAC,
    &counter_mode::MERKLE,
    &counter_mode::BMT,
];

pub static PROTECTION: Setting = Setting::new(
    "memory.protection",
    "Memory",
    "bmt",
    "How lines are protected when they leave the chip.",
)
.choices(|| SCHEMES.iter().map(|scheme| scheme.choice).collect())
.source("Horus, §II-B")
.primary();

pub struct Scheme {
    pub choice: Choice,
    pub features: Features,
    /// Tests and the security matrix hold the scheme to these.
    pub promises: &'static [Promise],
    /// The scheme's own settings, if no other group has them.
    pub settings: Option<&'static SettingGroup>,
    /// Reserves the scheme's regions in the layout.
    pub build: fn(&Settings, &Keys, &mut Layout) -> Box<dyn Protection>,
}

/// What a scheme has, for the settings, commands and other schemes that depend on it.
#[derive(Clone, Copy)]
pub struct Features {
    pub encrypts: bool,
    pub counters: bool,
    pub macs: bool,
    pub tree: bool,
    /// The tree covers the data's MACs as well as the counters.
    pub tree_over_data: bool,
}

impl Features {
    pub const NONE: Self =
        Self { encrypts: false, counters: false, macs: false, tree: false, tree_over_data: false };
}

pub fn chosen(settings: &Settings) -> &'static Scheme {
    let name = settings.choice(&PROTECTION);
    SCHEMES.iter().find(|scheme| scheme.choice.value == name).unwrap_or(&SCHEMES[0])
}

pub fn setting_groups() -> impl Iterator<Item = &'static SettingGroup> {
    SCHEMES.iter().filter_map(|scheme| scheme.settings)
}

pub struct Fetched {
    /// The plaintext, or the check that it failed.
    pub bytes: Result<Line, Violation>,
    pub ready: Time,
}

impl From<Failure> for Fetched {
    fn from(Failure { violation, at }: Failure) -> Self {
        Self { bytes: Err(violation), ready: at }
    }
}

/// A memory protection.
pub trait Protection: DynClone + Any {
    /// Gives no byte that has failed a check, or whose check is still to come.
    fn read(&mut self, k: &mut Kernel, port: &mut Port, at: Time, line: LineAddr) -> Fetched;

    /// Gives the time at which the line is queued and its metadata is up to date on chip. After
    /// a failure the value is lost, and the caller must see that the old one is not read.
    fn write(
        &mut self,
        k: &mut Kernel,
        port: &mut Port,
        at: Time,
        line: LineAddr,
        bytes: &Line,
    ) -> Result<Time, Failure>;

    /// Memory as boot leaves it, such that every line reads as zeros. None means all zeros.
    fn boot_image(&self) -> Option<Rc<dyn BootImage>> {
        None
    }

    /// Starts afresh under new keys, as a boot with volatile memory does.
    fn rekey(&mut self, _k: &Kernel, _keys: &Keys) {}

    fn metadata(&self) -> Option<&Metadata> {
        None
    }

    fn metadata_mut(&mut self) -> Option<&mut Metadata> {
        None
    }

    fn on_chip_bytes(&self) -> u64 {
        0
    }
}

dyn_clone::clone_trait_object!(Protection);
