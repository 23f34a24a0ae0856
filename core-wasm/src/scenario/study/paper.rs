//! The paper file: what a paper says, and the studies that check it.

use super::{NORMALISINGS, read};
use crate::kernel::text::{quoted, suggestion};
use crate::protocol::{
    Claim, Figure, FreeParameter, Grade, Mark, Paper, Problem, Published, Quoted, Ranking,
    Reduction,
};
use crate::scenario::document::{Document, Entry};
use crate::scenario::fields::Fields;

const GRADES: &[(&str, Grade)] = &[
    ("exact", Grade::Exact),
    ("band", Grade::Band),
    ("order", Grade::Order),
    ("input", Grade::Input),
];
const REDUCTIONS: &[(&str, Reduction)] = &[
    ("mean", Reduction::Mean),
    ("geomean", Reduction::Geomean),
    ("least", Reduction::Least),
    ("greatest", Reduction::Greatest),
];

pub fn parse(text: &str) -> Result<Paper, Problem> {
    let document = Document::parse(text)?;
    let known =
        ["name", "title", "venue", "idea", "lessons", "assumptions", "quoted", "free", "figure"];
    let fields = Fields::new("a paper", 1, document.fields()?, &known)?;
    fields.check_copies(&["figure"], "figures")?;
    fields.check_copies(&["free"], "free parameters")?;
    let mut paper = Paper {
        name: fields.required("name")?,
        title: fields.required("title")?,
        venue: fields.required("venue")?,
        idea: prose(&fields.required("idea")?),
        lessons: fields.texts("lessons")?,
        assumptions: fields.each("assumptions", |entry| Ok(prose(&entry.scalar()?)))?,
        quoted: fields.each("quoted", |entry| {
            let cost = Fields::of(entry, "a quoted cost", &["what", "value"])?;
            Ok(Quoted { what: cost.required("what")?, value: cost.required("value")? })
        })?,
        free: Vec::new(),
        figures: Vec::new(),
    };
    for entry in fields.items("free") {
        paper.free.push(read_free(&entry, &paper.free)?);
    }
    for entry in fields.items("figure") {
        paper.figures.push(read_figure(&entry, &paper)?);
    }
    Ok(paper)
}

/// A paragraph on one line, however the file wraps it.
fn prose(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn read_free(table: &Entry<'_>, earlier: &[FreeParameter]) -> Result<FreeParameter, Problem> {
    let fields = Fields::of(table, "a free parameter", &["name", "setting", "values", "reason"])?;
    let axis = read::read_axis(&fields)?;
    if earlier.iter().any(|other| other.axis.name == axis.name) {
        let cause = format!("Two free parameters are called {}.", quoted(&axis.name));
        return Err(fields.problem(cause, "Rename or remove one."));
    }
    if axis.settings.is_empty() && axis.variants.is_empty() {
        return Err(fields.missing("setting"));
    }
    Ok(FreeParameter { axis, reason: prose(&fields.required("reason")?), line: fields.line })
}

/// The free parameters that a figure or claim names. Without the field, it has all of `inherited`.
fn read_dependencies(
    fields: &Fields<'_>,
    declared: &[&str],
    inherited: &[impl ToString],
) -> Result<Vec<String>, Problem> {
    if fields.get("free").is_none() {
        return Ok(inherited.iter().map(ToString::to_string).collect());
    }
    fields.each("free", |entry| {
        let name = entry.scalar()?;
        if declared.contains(&name.as_str()) {
            return Ok(name);
        }
        let cause = format!("The paper has no free parameter {}.", quoted(&name));
        Err(entry.problem(
            cause,
            match declared {
                [] => "Declare it in a `[[free]]` table.".into(),
                _ => suggestion(&name, declared),
            },
        ))
    })
}

fn read_row(row: &Entry<'_>, is_derived: bool) -> Result<Published, Problem> {
    let mut at = row.list()?.iter().map(Entry::scalar).collect::<Result<Vec<_>, _>>()?;
    let derived = if is_derived { prose(&at.pop().unwrap_or_default()) } else { String::new() };
    if is_derived && derived.is_empty() {
        return Err(row.problem("This row has no derivation.", "End it with one, in quotes."));
    }
    Ok(Published { value: at.pop().unwrap_or_default(), at, derived, line: row.line() })
}

fn read_figure(table: &Entry<'_>, paper: &Paper) -> Result<Figure, Problem> {
    let earlier = &paper.figures;
    let own = ["name", "like", "cites", "published", "derived", "marks", "free", "claim"];
    let known = read::field_names(&own);
    let fields = Fields::of(table, "a figure", &known)?;
    let name = fields.required("name")?;
    fields.required("title")?;
    let named = |name: &str| earlier.iter().find(|figure| figure.name == name);
    let is_slug = name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'));
    if named(&name).is_some() || !is_slug {
        return Err(fields.problem(
            format!("A figure cannot be named {}.", quoted(&name)),
            "Give each figure a name of its own, in small letters, digits and hyphens.",
        ));
    }
    let like = fields.each("like", |entry| {
        let wanted = entry.scalar()?;
        named(&wanted).map(|figure| &figure.file).ok_or_else(|| {
            let names: Vec<&str> = earlier.iter().map(|figure| figure.name.as_str()).collect();
            let cause = format!("No earlier figure is named {}.", quoted(&wanted));
            entry.problem(cause, suggestion(&wanted, &names))
        })
    })?;
    let declared: Vec<&str> = paper.free.iter().map(|free| free.axis.name.as_str()).collect();
    let inherited = read_dependencies(&fields, &declared, &declared)?;
    let claims = fields.each("claim", |entry| read_claim(entry, &declared, &inherited))?;
    let is_used = |free: &&FreeParameter| claims.iter().any(|c| c.free.contains(&free.axis.name));
    Ok(Figure {
        name,
        cites: fields.text("cites")?,
        file: read::read(&fields, like.first().copied())?,
        published: [
            fields.each("published", |row| read_row(row, false))?,
            fields.each("derived", |row| read_row(row, true))?,
        ]
        .concat(),
        marks: fields.each("marks", |entry| {
            let mark = Fields::of(entry, "a mark", &["label", "value"])?;
            let (label, value) = (mark.required("label")?, mark.required("value")?);
            Ok(Mark { label, value, line: mark.line })
        })?,
        free: paper.free.iter().filter(is_used).cloned().collect(),
        claims,
    })
}

fn read_claim(
    table: &Entry<'_>,
    declared: &[&str],
    inherited: &[String],
) -> Result<Claim, Problem> {
    let known = [
        "text",
        "metric",
        "setting",
        "at",
        "against",
        "normalise",
        "over",
        "rising",
        "paper",
        "derived",
        "grade",
        "given",
        "free",
        "calibrated",
        "cause",
        "pinned",
    ];
    let fields = Fields::of(table, "a claim", &known)?;
    let grade = fields.choice("grade", GRADES)?.ok_or_else(|| fields.missing("grade"))?;
    let given = prose(&fields.text("given")?);
    let free = read_dependencies(&fields, declared, inherited)?;
    let claim = Claim {
        text: prose(&fields.required("text")?),
        metric: fields.text("metric")?,
        setting: fields.text("setting")?,
        at: fields.pairs("at")?,
        against: fields.pairs("against")?,
        normalise: fields.choice("normalise", NORMALISINGS)?,
        over: fields.choice("over", REDUCTIONS)?,
        rising: fields.get("rising").map(read_ranking).transpose()?,
        paper: fields.text("paper")?,
        derived: prose(&fields.text("derived")?),
        grade,
        free: if grade == Grade::Input || !given.is_empty() { Vec::new() } else { free },
        given,
        calibrated: fields.flag("calibrated")?,
        cause: prose(&fields.text("cause")?),
        pinned: fields.texts("pinned")?,
        line: fields.line,
    };
    let only_for = |field: &str, grade: &str| {
        let cause = format!("`{field}` belongs to a claim whose grade is `{grade}`.");
        Err(fields.problem(cause, format!("Write `grade = \"{grade}\"`, or remove `{field}`.")))
    };
    match claim.rising {
        Some(_) if claim.grade != Grade::Order => only_for("rising", "order"),
        None if claim.paper.is_empty() => Err(fields.missing("paper")),
        _ if !claim.setting.is_empty() && claim.grade != Grade::Input => {
            only_for("setting", "input")
        }
        _ => Ok(claim),
    }
}

fn read_ranking(table: &Entry<'_>) -> Result<Ranking, Problem> {
    if let [axis] = &table.flattened()?[..] {
        let values = axis.list()?.iter().map(Entry::scalar).collect::<Result<Vec<_>, _>>()?;
        if values.len() >= 2 {
            return Ok(Ranking { axis: axis.key.clone(), values });
        }
    }
    Err(table.problem(
        "`rising` takes one axis and at least two of its values.",
        "Write `rising = { Axis = [\"least\", \"greatest\"] }`.",
    ))
}
