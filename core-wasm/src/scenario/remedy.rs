//! Makes a remedy whole. A check sees only its own rule, so the value that it offers may break another.

use crate::protocol::{Analysis, Problem, Scenario, Site};
use std::collections::BTreeMap;

const MOST_ROUNDS: usize = 6;

type Remedy = BTreeMap<String, String>;

/// Extends the remedies of `analysis` until no further one would be offered.
pub fn complete(analysis: &mut Analysis, scenario: &Scenario, analyse: fn(&Scenario) -> Analysis) {
    let offered = remedies_of(&analysis.problems);
    let Some(first) = analysis.problems.iter().position(|problem| !problem.remedy.is_empty())
    else {
        return;
    };
    let Some(mut whole) = follow(offered.clone(), scenario, analyse) else {
        // Two schemes each ask for what the other refuses, so one of them has to go.
        let Site::Setting { key } = analysis.problems[first].site.clone() else { return };
        let Some(state) = analysis.settings.get(&key) else { return };
        if let Some(retreat) = follow([(key, state.preset_value.clone())].into(), scenario, analyse)
        {
            let problem = &mut analysis.problems[first];
            (problem.fix, problem.remedy) = (format!("Set {}.", describe(&retreat)), retreat);
        }
        return;
    };
    for problem in &mut analysis.problems {
        let mut own = whole.clone();
        own.retain(|key, _| problem.remedy.contains_key(key));
        if own != problem.remedy {
            (problem.fix, problem.remedy) = (format!("Set {}.", describe(&own)), own);
        }
    }
    whole.retain(|key, _| !offered.contains_key(key));
    if !whole.is_empty() {
        let problem = &mut analysis.problems[first];
        problem.fix += &format!(" Then set {}.", describe(&whole));
        problem.remedy.extend(whole);
    }
}

fn remedies_of(problems: &[Problem]) -> Remedy {
    problems.iter().flat_map(|problem| problem.remedy.clone()).collect()
}

/// `None` if the remedies go round in a circle.
fn follow(
    mut remedy: Remedy,
    scenario: &Scenario,
    analyse: fn(&Scenario) -> Analysis,
) -> Option<Remedy> {
    let mut mended = scenario.clone();
    for _ in 0..MOST_ROUNDS {
        mended.set.extend(remedy.clone());
        let further = remedies_of(&analyse(&mended).problems);
        if further.is_empty() {
            return Some(remedy);
        }
        remedy.extend(further);
    }
    None
}

fn describe(remedy: &Remedy) -> String {
    let changes = remedy.iter().map(|(key, value)| format!("`{key}` to {value}"));
    changes.collect::<Vec<_>>().join(" and ")
}
