//! The operations of one script line, whole.

use super::Run;
use crate::commands::script::Script;
use crate::crypto::fidelity::FIDELITY;
use crate::kernel::Listener;
use crate::protocol::{Explained, Explanation, Problem, Scenario};
use crate::scenario::document::FORMAT;
use std::rc::Rc;

const MOST_OPERATIONS: usize = 10_000;

pub fn explain(scenario: &Scenario, line: u32) -> Result<Explanation, Vec<Problem>> {
    // `timing` computes nothing, and its counts and times are those of `real`.
    let mut real = scenario.clone();
    real.set.insert(FIDELITY.key.into(), "real".into());
    let script = Script::compile(&real);
    if !script.analysis.problems.is_empty() {
        return Err(script.analysis.problems);
    }
    if script.lines.iter().all(|known| known.number != line) {
        let nearest = script
            .lines
            .iter()
            .min_by_key(|known| (script.is_silent(known.number), known.number.abs_diff(line)));
        let fix = nearest.map_or("Write a script first.".into(), |near| {
            format!("Lines count from the script's first. Line {} is `{}`.", near.number, near.text)
        });
        return Err(vec![Problem::new(format!("Line {line} of the script runs no command."), fix)]);
    }
    let (mut run, mut operations) = (Run::new(Rc::new(script)), Vec::new());
    while run.world.k.recorder.line != line && run.unit() {}
    run.world.k.recorder.listen(Listener::From(run.steps()));
    while run.world.k.recorder.line == line && operations.len() <= MOST_OPERATIONS {
        let (before, more) = (run.steps(), run.unit());
        for event in run.world.k.recorder.unit_events() {
            let Some(work) =
                event.computation.filter(|_| event.step > before && event.line == line)
            else {
                continue;
            };
            let explained = |operation| Explained {
                step: event.step,
                subject: work.subject.clone(),
                operation,
            };
            operations.extend(work.operations.into_iter().map(explained));
        }
        if !more {
            break;
        }
    }
    if let Some(problem) = run.problem {
        return Err(vec![problem]);
    }
    let truncated = operations.len() > MOST_OPERATIONS;
    operations.truncate(MOST_OPERATIONS);
    Ok(Explanation { format: FORMAT, operations, truncated })
}
