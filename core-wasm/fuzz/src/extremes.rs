//! Scenarios made from the catalog, with values at and near the ends of their ranges.

use libfuzzer_sys::arbitrary::{Result, Unstructured};
use offchip_core::catalog::catalog;
use offchip_core::protocol::{Catalog, Scenario, SettingInfo, SettingKind};
use std::sync::LazyLock;

pub static CATALOG: LazyLock<Catalog> = LazyLock::new(catalog);

const TIMES: &[&str] = &["0", "1ps", "1cycle", "3ns", "7us", "1s", "3600s", "1e9s"];
const NUMBERS: &[&str] = &[
    "0",
    "1",
    "2",
    "3",
    "5",
    "7",
    "63",
    "64",
    "65",
    "128",
    "192",
    "511",
    "512",
    "700",
    "1024",
    "1536",
    "4096",
    "8128",
    "12288",
    "65536",
    "0x100000",
    "0xffffffff",
    "0xffffffffffffffff",
];

fn value(setting: &SettingInfo, bytes: &mut Unstructured<'_>) -> Result<String> {
    // "a size from 64 B to 1 TiB, in steps of 64 B, or all"
    let ends = setting.range.split_once(" from ").map_or("", |halves| halves.1);
    let ends = ends.split(", ").flat_map(|part| part.split(" to "));
    let mut values: Vec<&str> = ends.filter_map(|end| end.rsplit("or ").next()).collect();
    values.retain(|end| !end.is_empty() && !end.starts_with("in steps"));
    match setting.kind {
        SettingKind::Choice => values.extend(setting.choices.iter().map(|choice| choice.value)),
        SettingKind::Flag => values.extend(["true", "false"]),
        SettingKind::Time => values.extend(TIMES),
        SettingKind::Quantity => values.extend(["0.5", "1"]),
        _ if bytes.arbitrary()? => {}
        _ => values = NUMBERS.to_vec(),
    }
    // Large caches only slow the fuzzer down. The tests of the limits build them.
    if setting.key.contains("cache") {
        values.retain(|value| !value.ends_with("iB") && !value.starts_with("0x"));
    }
    Ok(bytes.choose(&values)?.replace([',', ' '], ""))
}

/// A command's example, with other numbers, targets and options.
fn line(bytes: &mut Unstructured<'_>) -> Result<String> {
    let command = bytes.choose(&CATALOG.commands)?;
    let mut example = command.example.to_owned();
    for target in ["data 0x40", "data 0x80", "memory"] {
        if command.usage.contains("TARGET") && bytes.arbitrary()? {
            example = example.replace(target, bytes.choose(&CATALOG.targets)?.example);
        }
    }
    let mut words = Vec::new();
    for word in example.replace("0 ns", "0ns").replace("0 s", "0s").split(' ') {
        let is_number = word.starts_with(|first: char| first.is_ascii_digit());
        words.push(match is_number && bytes.ratio(1, 3)? {
            true if word.ends_with('s') => bytes.choose(TIMES)?.to_string(),
            true => bytes.choose(NUMBERS)?.to_string(),
            false => word.replace("vm1", bytes.choose(&["vm1", "vm1", "vm2"])?),
        });
    }
    // Without its options, a command takes the settings of the same names.
    if command.usage.contains('=') && bytes.arbitrary()? {
        words.retain(|word| !word.contains('='));
    }
    Ok(words.join(" "))
}

/// Its settings may not go together, and its lines may be refused.
pub fn scenario(bytes: &mut Unstructured<'_>) -> Result<Scenario> {
    let mut scenario =
        Scenario { preset: "classroom".into(), seed: "1".into(), ..Scenario::default() };
    for setting in CATALOG.settings.iter().filter(|setting| setting.kind == SettingKind::Choice) {
        if bytes.arbitrary()? {
            scenario.set.insert(setting.key.into(), value(setting, bytes)?);
        }
    }
    for _ in 0..bytes.int_in_range(0..=24)? {
        let setting = bytes.choose(&CATALOG.settings)?;
        scenario.set.insert(setting.key.into(), value(setting, bytes)?);
    }
    for _ in 0..bytes.int_in_range(1..=16)? {
        scenario.script += &(line(bytes)? + "\n");
    }
    Ok(scenario)
}
