//! The security matrix: every attack, run against every scheme.

mod attacks;
mod cell;

use crate::commands::script::Script;
use crate::protocol::{Choice, MatrixColumn, MatrixRow, MatrixTable, Problem, Scenario};
use crate::scenario::file;
use crate::simulation::analyse;
use attacks::{Attack, FRONTS, Front};
use std::collections::BTreeMap;

type Set = BTreeMap<String, String>;

const OWN: Choice =
    Choice { value: "own", label: "Your design", help: "The settings that you chose." };

/// With any `own` settings, each table that they bear on begins with a column for them.
pub fn matrix(own: &Set) -> Result<Vec<MatrixTable>, Problem> {
    FRONTS.iter().map(|front| table(front, own)).collect()
}

/// The table of this title alone, if there is one.
pub fn titled(title: &str) -> Result<Option<MatrixTable>, Problem> {
    FRONTS
        .iter()
        .find(|front| front.title == title)
        .map(|front| table(front, &Set::new()))
        .transpose()
}

fn with(scenario: &Scenario, set: &Set) -> Scenario {
    let mut changed = scenario.clone();
    changed.set.extend(set.clone());
    changed
}

fn table(front: &Front, own: &Set) -> Result<MatrixTable, Problem> {
    let first = file::parse(front.attacks[0].text)?.scenario;
    let machine = Scenario { script: String::new(), ..first };
    let is_shown =
        !own.is_empty() && (front.is_about_memory || own.contains_key(front.setting.key));
    if let Some(problem) =
        is_shown.then(|| analyse(&with(&machine, own)).problems.into_iter().next()).flatten()
    {
        return Err(problem);
    }
    let columns = columns(front, &machine, is_shown.then_some(own));
    let rows =
        front.attacks.iter().map(|attack| row(attack, &columns)).collect::<Result<_, _>>()?;
    Ok(MatrixTable { title: front.title, setting: front.setting.key, columns, rows })
}

/// A choice that the machine refuses gets the settings that the refusal advises.
fn columns(front: &Front, machine: &Scenario, own: Option<&Set>) -> Vec<MatrixColumn> {
    let key = front.setting.key;
    let chosen = |choice: &Choice| {
        let set = Set::from([(key.into(), choice.value.into())]);
        let problems = analyse(&with(machine, &set)).problems;
        problems.into_iter().flat_map(|problem| problem.remedy).chain(set).collect::<Set>()
    };
    let mut choices = front.setting.info("").choices;
    if let Some(only) = front.only {
        choices = only
            .iter()
            .flat_map(|value| choices.iter().find(|choice| choice.value == *value))
            .copied()
            .collect();
    }
    let sets: Vec<Set> = choices.iter().map(chosen).collect();
    let column = |(choice, set): (Choice, &Set)| {
        let Script { settings, analysis, .. } = Script::compile(&with(machine, set));
        let is_needed =
            |other: &str| other != key && sets.iter().any(|set| set.contains_key(other));
        let needed = analysis.settings.into_iter().filter(|(other, _)| is_needed(other));
        MatrixColumn {
            choice,
            set: set.clone(),
            context: needed.map(|(other, state)| (other, state.value)).collect(),
            promises: (front.promises)(&settings),
        }
    };
    own.map(|own| (OWN, own))
        .into_iter()
        .chain(choices.into_iter().zip(&sets))
        .map(column)
        .collect()
}

fn row(attack: &Attack, columns: &[MatrixColumn]) -> Result<MatrixRow, Problem> {
    let scenario = file::parse(attack.text)?.scenario;
    let cells = columns.iter().map(|column| {
        let promise = attack.tests.filter(|promise| column.promises.contains(promise));
        cell::run(&with(&scenario, &column.set), promise)
    });
    let story = scenario.script.lines().find_map(|line| line.strip_prefix("say "));
    Ok(MatrixRow {
        name: attack.name,
        story: story.unwrap_or_default().into(),
        tests: attack.tests,
        cells: cells.collect(),
        scenario,
    })
}
