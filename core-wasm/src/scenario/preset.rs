//! The machines of `scenarios/presets/`.

use super::file;
use crate::kernel::text::{quoted, suggestion};
use crate::protocol::{PresetInfo, Problem, Scenario, Site};

pub const DEFAULT: &str = "classroom";
const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/presets.rs"));

pub fn load(name: &str) -> Result<Scenario, Problem> {
    let Some((_, text)) = FILES.iter().find(|file| file.0 == name) else {
        let names: Vec<&str> = FILES.iter().map(|file| file.0).collect();
        let cause = format!("There is no preset {}.", quoted(name));
        return Err(
            Problem::new(cause, suggestion(name, &names)).at(Site::Field { key: "preset".into() })
        );
    };
    Ok(file::parse(text)?.scenario)
}

pub fn all() -> Vec<PresetInfo> {
    let info = |name| Some(PresetInfo { name, title: load(name).ok()?.title });
    FILES.iter().filter_map(|file| info(file.0)).collect()
}
