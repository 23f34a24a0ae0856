//! Where the engines' settings are listed. A scheme lists its own.

use crate::protocol::Problem;
use crate::scenario::{SettingGroup, Settings};
use crate::{cpu, crypto, drain, drive, memory, nvme, storage, vm, workload};
use std::collections::BTreeMap;
use std::sync::LazyLock;

/// In the order of the form.
pub static SETTING_GROUPS: LazyLock<Vec<&SettingGroup>> = LazyLock::new(|| {
    let mut groups = vec![
        &memory::design::settings::SETTINGS,
        &memory::metadata::settings::SETTINGS,
        &drain::settings::SETTINGS,
        &memory::protection::tme::settings::SETTINGS,
    ];
    for group in storage::setting_groups() {
        if !groups.iter().any(|known| std::ptr::eq(*known, group)) {
            groups.push(group);
        }
    }
    groups.extend([
        &memory::settings::SETTINGS,
        &memory::hierarchy::settings::SETTINGS,
        &storage::settings::SETTINGS,
        &nvme::settings::SETTINGS,
        &drive::settings::SETTINGS,
        &drive::flash::settings::SETTINGS,
        &crypto::SETTINGS,
        &cpu::SETTINGS,
        &vm::settings::SETTINGS,
        &workload::SETTINGS,
        &storage::fio::SETTINGS,
        &workload::arrivals::SETTINGS,
        &crypto::fidelity::SETTINGS,
    ]);
    groups
});

/// Each setting's default, then the preset's value, the named design's, and the scenario's.
pub fn resolve(
    preset: &BTreeMap<String, String>,
    set: &BTreeMap<String, String>,
    problems: &mut Vec<Problem>,
) -> Settings {
    let preset = memory::settings::underlay(memory::design::underlay(preset, set), set);
    Settings::resolve(&SETTING_GROUPS, &preset, set, problems)
}
