//! The study file: a scenario with axes, a baseline and a chart.

use super::{KINDS, NORMALISINGS};
use crate::kernel::text::quoted;
use crate::protocol::{Axis, ChartSpec, Problem, Study, StudyFile, Variant};
use crate::scenario::document::{Document, Entry};
use crate::scenario::fields::Fields;
use crate::scenario::file;

const OWN_FIELDS: &[&str] = &["description", "seeds", "axis", "baseline", "chart"];

pub fn parse(text: &str) -> Result<StudyFile, Problem> {
    let document = Document::parse(text)?;
    read(&Fields::new("a study", 1, document.fields()?, &field_names(&[]))?, None)
}

pub(super) fn field_names(more: &[&'static str]) -> Vec<&'static str> {
    [file::FIELDS, OWN_FIELDS, more].concat()
}

/// What `fields` leave out comes from `like`, except for its title, description and chart.
pub(super) fn read(fields: &Fields<'_>, like: Option<&StudyFile>) -> Result<StudyFile, Problem> {
    let (mut source, _) = file::read(fields.entries())?;
    let mut study = Study { seeds: 1, ..Study::default() };
    if let Some(like) = like {
        study = like.study.clone();
        let (own, old) = (&mut source.scenario, &like.source.scenario);
        let inherit = |key, own: &mut String, old: &String| {
            if fields.get(key).is_none() {
                own.clone_from(old);
            }
        };
        inherit("preset", &mut own.preset, &old.preset);
        inherit("seed", &mut own.seed, &old.seed);
        inherit("script", &mut own.script, &old.script);
        own.set = old.set.clone().into_iter().chain(own.set.clone()).collect();
        if fields.get("script").is_none() {
            source.script_line = like.source.script_line;
        }
    }
    study.scenario = source.scenario.clone();
    study.description = fields.text("description")?.trim().into();
    if let Some(seeds) = fields.get("seeds") {
        let text = seeds.scalar()?;
        study.seeds = text.parse().map_err(|_| {
            let cause = format!("`seeds` cannot be {}.", quoted(&text));
            seeds.problem(cause, "Write how many times each point runs, such as 3.")
        })?;
    }
    let inherited = study.axes.len();
    for entry in fields.items("axis") {
        let axis = read_axis(&Fields::of(&entry, "an axis", &["name", "setting", "values"])?)?;
        let replaced = study.axes[..inherited].iter().position(|old| old.name == axis.name);
        let index = replaced.unwrap_or(study.axes.len());
        source.field_lines.insert(format!("axis {}", index + 1), entry.line());
        match replaced {
            Some(index) => study.axes[index] = axis,
            None => study.axes.push(axis),
        }
    }
    if fields.get("baseline").is_some() {
        study.baseline = fields.pairs("baseline")?;
    }
    study.chart = fields.get("chart").map(read_chart).transpose()?.unwrap_or_default();
    Ok(StudyFile { study, source })
}

pub(super) fn read_axis(fields: &Fields<'_>) -> Result<Axis, Problem> {
    let settings = fields.texts("setting")?;
    let name = fields.optional("name")?.or_else(|| settings.first().cloned());
    let name = name.ok_or_else(|| {
        fields.problem("An axis needs a `setting` or a `name`.", "Add `setting = \"KEY\"` to it.")
    })?;
    let mut axis = Axis { name, settings, ..Axis::default() };
    for item in fields.items("values") {
        if item.table().is_ok() {
            axis.variants.push(read_variant(&item)?);
        } else {
            axis.values.push(item.scalar()?);
        }
        if !axis.variants.is_empty() && axis.values.len() + axis.settings.len() > 0 {
            return Err(item.problem(
                "An axis of labelled variants takes no `setting` and no plain values.",
                "Write every value as `{ label = \"…\", set = { … } }`, and give the axis a `name`.",
            ));
        }
    }
    Ok(axis)
}

fn read_variant(table: &Entry<'_>) -> Result<Variant, Problem> {
    let fields = Fields::of(table, "a variant", &["label", "preset", "script", "set"])?;
    Ok(Variant {
        label: fields.optional("label")?.ok_or_else(|| fields.missing("label"))?,
        preset: fields.optional("preset")?,
        script: fields.optional("script")?,
        set: fields.pairs("set")?,
    })
}

fn read_chart(table: &Entry<'_>) -> Result<ChartSpec, Problem> {
    let known = [
        "kind",
        "metric",
        "label",
        "x",
        "x_metric",
        "series",
        "mean",
        "normalise",
        "log_x",
        "log_y",
        "geomean",
        "y_min",
        "y_max",
        "confidence",
    ];
    let fields = Fields::of(table, "a chart", &known)?;
    Ok(ChartSpec {
        kind: fields.choice("kind", KINDS)?.unwrap_or_default(),
        metrics: fields.texts("metric")?,
        label: fields.text("label")?,
        x: fields.text("x")?,
        x_metric: fields.text("x_metric")?,
        series: fields.text("series")?,
        mean: fields.texts("mean")?,
        normalise: fields.choice("normalise", NORMALISINGS)?,
        log_x: fields.flag("log_x")?,
        log_y: fields.flag("log_y")?,
        geomean: fields.flag("geomean")?,
        y_min: fields.text("y_min")?,
        y_max: fields.text("y_max")?,
        confidence: fields.flag("confidence")?,
    })
}
