//! Where the engines' settings are listed. A scheme lists its own.

use crate::scenario::SettingGroup;
use crate::{cpu, crypto, drain, drive, memory, nvme, storage, vm, workload};
use std::sync::LazyLock;

/// In the order of the form.
pub static SETTING_GROUPS: LazyLock<Vec<&SettingGroup>> = LazyLock::new(|| {
    let mut groups = vec![&memory::metadata::settings::SETTINGS, &drain::settings::SETTINGS];
    let schemes = memory::protection::setting_groups().chain(drain::setting_groups());
    for group in schemes.chain(storage::setting_groups()) {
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
