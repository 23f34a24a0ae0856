//! The scenario file.

use super::document::{Document, Entry, FORMAT};
use super::preset;
use super::rewrite::rewrite;
use crate::kernel::text::quoted;
use crate::protocol::{Problem, Scenario, ScenarioFile};
use std::collections::BTreeMap;
use toml_writer::{ToTomlKey, ToTomlValue, TomlStringBuilder};

const DEFAULT_SEED: &str = "1";
pub const FIELDS: &[&str] = &["format", "title", "preset", "seed", "script", "set"];

pub fn parse(text: &str) -> Result<ScenarioFile, Problem> {
    let document = Document::parse(text)?;
    let (file, others) = read(document.fields()?)?;
    let other_kinds: [(&[&str], _, _); 2] = [
        (&["axis"], "a study", "Open it on the Studies page, or run `offchip sweep`."),
        (
            &["question", "challenge"],
            "an assignment",
            "Open it in Homework's editor, or give it to `offchip grade`.",
        ),
    ];
    for (keys, kind, fix) in other_kinds {
        if let Some(field) = others.iter().find(|field| keys.contains(&field.key.as_str())) {
            return Err(field.problem(format!("This is {kind}, not a scenario."), fix));
        }
    }
    match others.first() {
        Some(field) => Err(field.unknown("a scenario", FIELDS)),
        None => Ok(file),
    }
}

/// Takes a scenario's fields, and returns the others for a format that extends it.
pub fn read(fields: Vec<Entry<'_>>) -> Result<(ScenarioFile, Vec<Entry<'_>>), Problem> {
    let mut file = ScenarioFile {
        scenario: Scenario {
            preset: preset::DEFAULT.into(),
            seed: DEFAULT_SEED.into(),
            ..Scenario::default()
        },
        script_line: 1,
        script_is_inline: false,
        setting_lines: BTreeMap::new(),
        field_lines: BTreeMap::new(),
    };
    let mut others = Vec::new();
    for field in fields {
        file.field_lines.insert(field.key.clone(), field.line());
        match field.key.as_str() {
            "title" => file.scenario.title = field.scalar()?,
            "preset" => file.scenario.preset = field.scalar()?,
            "seed" => file.scenario.seed = field.scalar()?,
            "script" => {
                file.scenario.script = field.scalar()?;
                file.script_line = field.text_line();
                file.script_is_inline = !field.source().contains('\n');
            }
            "set" => read_settings(&field, &mut file)?,
            _ => others.push(field),
        }
    }
    Ok((file, others))
}

fn read_settings(table: &Entry<'_>, file: &mut ScenarioFile) -> Result<(), Problem> {
    for entry in table.flattened()? {
        let key = quoted(&entry.key);
        if FIELDS.contains(&entry.key.as_str()) {
            let cause = format!("{key} stands below `[set]`, where it counts as a setting.");
            return Err(entry.problem(cause, "Move it above `[set]`."));
        }
        if file.scenario.set.insert(entry.key.clone(), entry.scalar()?).is_some() {
            return Err(entry.problem(format!("{key} is set twice."), "Remove one of the two."));
        }
        file.setting_lines.insert(entry.key.clone(), entry.line());
    }
    Ok(())
}

pub fn to_toml(scenario: &Scenario) -> String {
    let mut out = format!("format = {FORMAT}\n");
    if !scenario.title.is_empty() {
        out += &format!("title = {}\n", scenario.title.to_toml_value());
    }
    out += &format!("preset = {}\n", scenario.preset.to_toml_value());
    if scenario.seed != DEFAULT_SEED {
        out += &format!("seed = {}\n", print_value(&scenario.seed));
    }
    let script = TomlStringBuilder::new(&scenario.script);
    let script = script.as_ml_literal().unwrap_or_else(|| script.as_ml_basic());
    out += &format!("script = {}\n", script.to_toml_value());
    if !scenario.set.is_empty() {
        out += "\n[set]\n";
    }
    let must_quote = has_nested_keys(&scenario.set);
    for (key, value) in &scenario.set {
        let key = if must_quote { key.to_toml_key() } else { dotted(key) };
        out += &format!("{key} = {}\n", print_value(value));
    }
    out
}

/// As `to_toml`, but with the comments and layout of `text`, the file that it came from.
pub fn update_toml(scenario: &Scenario, text: &str) -> String {
    rewrite(text, &to_toml(scenario), |text| Some(to_toml(&parse(text).ok()?.scenario)))
}

/// Whether a key lies below another. TOML can then hold the two only if both are quoted.
fn has_nested_keys(set: &BTreeMap<String, String>) -> bool {
    set.keys().any(|key| key.match_indices('.').any(|(dot, _)| set.contains_key(&key[..dot])))
}

fn dotted(key: &str) -> String {
    key.split('.').map(|part| part.to_toml_key()).collect::<Vec<_>>().join(".")
}

pub fn print_value(value: &str) -> String {
    let is_integer = value.parse::<i64>().is_ok_and(|number| number.to_string() == value);
    if is_integer || value == "true" || value == "false" {
        value.into()
    } else {
        value.to_toml_value()
    }
}
