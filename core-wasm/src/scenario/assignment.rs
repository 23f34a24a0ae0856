//! The assignment file: a scenario with variables, questions and challenges. The client judges.

use super::document::{Document, Entry};
use super::fields::Fields;
use super::file;
use crate::kernel::text::{quoted, suggestion};
use crate::protocol::{Assignment, Goal, Opponent, Problem, ScenarioFile, Task, Variable};

const OWN_FIELDS: &[&str] = &["name", "description", "most_units", "vary", "question", "challenge"];
const TASK_FIELDS: &[&str] =
    &["name", "title", "text", "points", "preset", "script", "set", "within"];
const CHALLENGE_FIELDS: &[&str] =
    &["allow", "most_lines", "unlock", "smallest", "stop", "depth", "power_cuts"];

pub fn parse(text: &str) -> Result<Assignment, Problem> {
    let document = Document::parse(text)?;
    let known = [file::FIELDS, OWN_FIELDS].concat();
    let fields = Fields::new("an assignment", 1, document.fields()?, &known)?;
    fields.check_copies(&["question", "challenge"], "tasks")?;
    let (shared, _) = file::read(fields.entries())?;
    let mut tasks = fields.each("question", |table| read_question(table, &shared))?;
    tasks.extend(fields.each("challenge", |table| read_challenge(table, &shared))?);
    tasks.sort_by_cached_key(|task| task.line);
    if tasks.is_empty() {
        let fix = "Add a `[[question]]` or a `[[challenge]]`.";
        return Err(fields.problem("The assignment has nothing to do.", fix));
    }
    let variables = fields.get("vary").map(Entry::table).transpose()?.unwrap_or_default();
    Ok(Assignment {
        name: fields.required("name")?,
        title: fields.required("title")?,
        description: fields.text("description")?.trim().into(),
        seed: shared.scenario.seed,
        most_units: number(&fields, "most_units", 200_000.0, 1e8)?,
        variables: variables.iter().map(read_variable).collect::<Result<_, _>>()?,
        tasks,
    })
}

fn read_variable(entry: &Entry<'_>) -> Result<Variable, Problem> {
    let values = entry.items().iter().map(Entry::scalar).collect::<Result<_, _>>()?;
    Ok(Variable { name: entry.key.clone(), values, line: entry.line() })
}

fn read_question(table: &Entry<'_>, shared: &ScenarioFile) -> Result<Task, Problem> {
    let fields = Fields::of(table, "a question", &[TASK_FIELDS, &["answer"]].concat())?;
    Ok(Task { answer: Some(fields.required("answer")?), ..read_task(&fields, shared)? })
}

fn read_challenge(table: &Entry<'_>, shared: &ScenarioFile) -> Result<Task, Problem> {
    read_task(&Fields::of(table, "a challenge", &[TASK_FIELDS, CHALLENGE_FIELDS].concat())?, shared)
}

/// The preset, script and settings that a task leaves out are the assignment's.
fn read_task(fields: &Fields<'_>, shared: &ScenarioFile) -> Result<Task, Problem> {
    let (own, _) = file::read(fields.entries())?;
    let mut source = shared.clone();
    source.scenario.title = fields.required("title")?;
    if fields.get("preset").is_some() {
        source.scenario.preset = own.scenario.preset;
    }
    if fields.get("script").is_some() {
        (source.scenario.script, source.script_line) = (own.scenario.script, own.script_line);
        source.script_is_inline = own.script_is_inline;
    }
    source.scenario.set.extend(own.scenario.set);
    source.setting_lines.extend(own.setting_lines);
    source.field_lines.extend(own.field_lines);
    Ok(Task {
        name: fields.required("name")?,
        text: fields.required("text")?.trim().into(),
        points: number(fields, "points", 1.0, 1000.0)?,
        line: fields.line,
        source,
        answer: None,
        within: fields.optional("within")?,
        allow: fields.texts("allow")?,
        most_lines: number(fields, "most_lines", 20.0, 200.0)?,
        unlock: fields.texts("unlock")?,
        smallest: fields.optional("smallest")?,
        stop: read_opponent(fields)?,
    })
}

fn read_opponent(fields: &Fields<'_>) -> Result<Option<Opponent>, Problem> {
    let Some(stop) = fields.get("stop") else {
        let idle = ["depth", "power_cuts"].into_iter().find_map(|key| fields.get(key));
        let refusal = |entry: &Entry<'_>| {
            entry.problem(
                format!("`{}` bounds an attacker, and there is none.", entry.key),
                "Add `stop = [\"stale\"]`, or remove it.",
            )
        };
        return idle.map_or(Ok(None), |entry| Err(refusal(entry)));
    };
    let (words, names) = (fields.texts("stop")?, Goal::ALL.map(Goal::name));
    let refusal = |word: &str| {
        stop.problem(format!("There is no goal {}.", quoted(word)), suggestion(word, &names))
    };
    let goal = |word: &String| {
        Goal::ALL.into_iter().find(|goal| goal.name() == word).ok_or_else(|| refusal(word))
    };
    let goals: Vec<Goal> = words.iter().map(goal).collect::<Result<_, _>>()?;
    if goals.is_empty() {
        return Err(stop.problem("`stop` has no goal.", suggestion("", &names)));
    }
    let choice = |key: &str, known: &[&str], usual: usize| {
        let Some(entry) = fields.get(key) else { return Ok(usual) };
        let text = entry.scalar()?;
        let refusal = || {
            entry.problem(
                format!("`{key}` cannot be {}.", quoted(&text)),
                format!("Write one of {}.", known.join(", ")),
            )
        };
        known.iter().position(|known| *known == text).ok_or_else(refusal)
    };
    let depth = choice("depth", &["1", "2", "3", "4", "5"], 3)? as u32 + 1;
    Ok(Some(Opponent { goals, depth, power: choice("power_cuts", &["false", "true"], 0)? == 1 }))
}

fn number(fields: &Fields<'_>, key: &str, usual: f64, most: f64) -> Result<f64, Problem> {
    let Some(entry) = fields.get(key) else { return Ok(usual) };
    let text = entry.scalar()?;
    text.parse().ok().filter(|number| (0.0..=most).contains(number)).ok_or_else(|| {
        let fix = format!("Write a number from 0 to {most}.");
        entry.problem(format!("`{key}` cannot be {}.", quoted(&text)), fix)
    })
}
