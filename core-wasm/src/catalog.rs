//! All that the core declares, for forms, completion and the reference.

use crate::commands;
use crate::protocol::{Catalog, SettingGroupInfo};
use crate::scenario::preset;
use crate::setting_groups::SETTING_GROUPS;
use crate::world::World;

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

pub fn catalog() -> Catalog {
    let settings = SETTING_GROUPS
        .iter()
        .flat_map(|group| group.settings.iter().map(|setting| setting.info(group.name)));
    Catalog {
        version: VERSION,
        presets: preset::all(),
        settings: settings.collect(),
        groups: SETTING_GROUPS
            .iter()
            .map(|group| SettingGroupInfo { name: group.name, manual: group.manual })
            .collect(),
        metrics: World::metric_declarations(),
        commands: commands::all().map(|spec| spec.info.described()).collect(),
        targets: commands::targets::all().map(|spec| spec.info.described()).collect(),
    }
}
