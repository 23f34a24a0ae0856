//! Where the engines' declarations are listed.

use crate::commands::{self, script::FIDELITY_SETTINGS};
use crate::kernel::{Metrics, Moment};
use crate::protocol::{Catalog, MetricInfo};
use crate::scenario::{SettingGroup, preset};
use crate::world::World;
use crate::{cpu, crypto, drive, memory, vm, workload};

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// In the order of the form.
pub static SETTING_GROUPS: &[&SettingGroup] = &[
    &memory::metadata::settings::SETTINGS,
    &crate::drain::settings::SETTINGS,
    &memory::protection::tme::settings::SETTINGS,
    &memory::settings::SETTINGS,
    &memory::hierarchy::settings::SETTINGS,
    &crate::storage::settings::SETTINGS,
    &crate::nvme::settings::SETTINGS,
    &drive::settings::SETTINGS,
    &drive::flash::settings::SETTINGS,
    &crypto::SETTINGS,
    &cpu::SETTINGS,
    &vm::settings::SETTINGS,
    &workload::SETTINGS,
    &crate::storage::fio::SETTINGS,
    &drive::arrivals::SETTINGS,
    &FIDELITY_SETTINGS,
];

pub fn metrics() -> Vec<MetricInfo> {
    Metrics::declarations(|out| World::metrics(None, Moment::NOW, out))
}

pub fn catalog() -> Catalog {
    let settings = SETTING_GROUPS
        .iter()
        .flat_map(|group| group.settings.iter().map(|setting| setting.info(group.name)));
    Catalog {
        version: VERSION,
        presets: preset::all(),
        settings: settings.collect(),
        metrics: metrics(),
        commands: commands::all().map(|spec| spec.info.clone()).collect(),
        targets: commands::targets::all().map(|spec| spec.info.clone()).collect(),
    }
}
