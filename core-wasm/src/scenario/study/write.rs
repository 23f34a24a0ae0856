//! Writes a study so that it reads back the same.

use super::{KINDS, NORMALISINGS, parse};
use crate::protocol::{Axis, ChartSpec, Scenario, Study, Variant};
use crate::scenario::file::{self, print_value};
use crate::scenario::rewrite::rewrite;
use std::collections::BTreeMap;
use toml_writer::{ToTomlKey, ToTomlValue};

pub fn to_toml(study: &Study) -> String {
    let whole = file::to_toml(&study.scenario);
    let mut out = file::to_toml(&Scenario { set: BTreeMap::new(), ..study.scenario.clone() });
    let settings = &whole[out.len()..];
    out += &text("description", &study.description);
    if study.seeds != 1 {
        out += &format!("seeds = {}\n", study.seeds);
    }
    out += settings;
    out.extend(study.axes.iter().map(axis));
    if !study.baseline.is_empty() {
        out += &format!("\n[baseline]\n{}\n", pairs(&study.baseline).join("\n"));
    }
    out + &chart(&study.chart)
}

/// As `to_toml`, but with the comments and layout of `text`, the file that it came from.
pub fn update_toml(study: &Study, text: &str) -> String {
    rewrite(text, &to_toml(study), |text| Some(to_toml(&parse(text).ok()?.study)))
}

fn text(key: &str, value: &str) -> String {
    if value.is_empty() { String::new() } else { format!("{key} = {}\n", value.to_toml_value()) }
}

fn list(values: &[String]) -> String {
    format!("[{}]", values.iter().map(|value| print_value(value)).collect::<Vec<_>>().join(", "))
}

fn texts(key: &str, values: &[String]) -> String {
    match values {
        [] => String::new(),
        [one] => format!("{key} = {}\n", one.to_toml_value()),
        many => format!("{key} = {}\n", list(many)),
    }
}

fn pairs(pairs: &BTreeMap<String, String>) -> Vec<String> {
    let pair = |(key, value): (&String, &String)| {
        format!("{} = {}", key.to_toml_key(), print_value(value))
    };
    pairs.iter().map(pair).collect()
}

fn axis(axis: &Axis) -> String {
    let mut out = String::from("\n[[axis]]\n");
    if axis.settings.first() != Some(&axis.name) {
        out += &format!("name = {}\n", axis.name.to_toml_value());
    }
    out += &texts("setting", &axis.settings);
    if axis.variants.is_empty() {
        return out + &format!("values = {}\n", list(&axis.values));
    }
    out + &format!("values = [\n{}]\n", axis.variants.iter().map(variant).collect::<String>())
}

fn variant(variant: &Variant) -> String {
    let mut fields = vec![format!("label = {}", variant.label.to_toml_value())];
    for (key, value) in [("preset", &variant.preset), ("script", &variant.script)] {
        fields.extend(value.iter().map(|value| format!("{key} = {}", value.to_toml_value())));
    }
    if !variant.set.is_empty() {
        fields.push(format!("set = {{ {} }}", pairs(&variant.set).join(", ")));
    }
    format!("  {{ {} }},\n", fields.join(", "))
}

fn word<T: PartialEq>(known: &[(&'static str, T)], value: Option<T>) -> &'static str {
    known.iter().find(|choice| Some(&choice.1) == value.as_ref()).map_or("", |choice| choice.0)
}

fn chart(chart: &ChartSpec) -> String {
    let flag = |key: &str, on: bool| if on { format!("{key} = true\n") } else { String::new() };
    [
        "\n[chart]\n".into(),
        text("kind", word(KINDS, Some(chart.kind))),
        texts("metric", &chart.metrics),
        text("label", &chart.label),
        text("x", &chart.x),
        text("x_metric", &chart.x_metric),
        text("series", &chart.series),
        texts("mean", &chart.mean),
        text("normalise", word(NORMALISINGS, chart.normalise)),
        flag("log_x", chart.log_x),
        flag("log_y", chart.log_y),
        flag("geomean", chart.geomean),
        text("y_min", &chart.y_min),
        text("y_max", &chart.y_max),
        flag("confidence", chart.confidence),
    ]
    .concat()
}
