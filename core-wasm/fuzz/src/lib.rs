//! What the targets share: how a refusal must look, and how a scenario is put through its paces.

pub mod extremes;

use offchip_core::protocol::{Place, Problem, Scenario, Site};
use offchip_core::simulation::Simulation;

/// A run costs far more than a parse, so the parsers' targets run only some of their inputs.
pub const RUN_ONE_IN: usize = 13;
const UNITS: u64 = 400;
/// A message that quotes all of a long input cannot be read.
const LONGEST_MESSAGE: usize = 1500;

pub fn check_refusal(problem: &Problem) {
    for text in [&problem.cause, &problem.fix] {
        assert!((1..=LONGEST_MESSAGE).contains(&text.chars().count()), "{problem:?}");
    }
}

/// Runs the start of a scenario, then shows two of its steps and inspects what they concern.
pub fn exercise(scenario: &Scenario, choice: u64) {
    let mut simulation = match Simulation::load(scenario, false) {
        Ok(simulation) => simulation,
        Err(problems) => return problems.iter().for_each(check_refusal),
    };
    let progress = simulation.advance(UNITS);
    if let Some(problem) = &progress.problem {
        check_refusal(problem);
        assert!(!problem.fix.contains("fault in Offchip"), "{problem:?}");
    }
    for (key, value) in simulation.report().metrics {
        assert!(value.is_finite() && value >= 0.0, "{key} is {value}");
    }
    simulation.overview();
    let step = choice % (progress.steps + 1);
    let events = simulation.frame(step, None).events;
    let places = events
        .iter()
        .rev()
        .take(1)
        .flat_map(|event| [event.at.clone()].into_iter().chain(event.block.clone()));
    for place in places {
        // A link can select any index of any part.
        for index in [place.index, Some(choice << (choice % 38))] {
            simulation.frame(step, Some(&Place { index, ..place.clone() }));
        }
    }
    simulation.frame(progress.steps, None);
}

/// What is left can usually run.
pub fn without_refused_lines(scenario: Scenario, problems: &[Problem]) -> Scenario {
    let is_refused = |number: u32| {
        problems
            .iter()
            .any(|problem| matches!(problem.site, Site::Script { line, .. } if line == number))
    };
    let kept = scenario.script.lines().zip(1..).filter(|(_, number)| !is_refused(*number));
    Scenario { script: kept.flat_map(|(line, _)| [line, "\n"]).collect(), ..scenario }
}
