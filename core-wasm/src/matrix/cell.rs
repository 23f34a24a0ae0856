//! One attack on one machine, judged against a control run in which the attacker changes nothing.

use crate::commands::script::Script;
use crate::protocol::{
    MatrixCell, MatrixStep, MatrixVerdict as Verdict, Outcome, Problem, Promise, Scenario,
};
use crate::simulation::Simulation;

/// `promise` is the one that the attack tests, if the machine makes it.
pub fn run(scenario: &Scenario, promise: Option<Promise>) -> MatrixCell {
    attempt(scenario, promise).unwrap_or_else(|problem| MatrixCell {
        verdict: Verdict::NotApplicable,
        promised: false,
        broken: false,
        reason: problem.cause,
        at: None,
    })
}

fn attempt(scenario: &Scenario, promise: Option<Promise>) -> Result<MatrixCell, Problem> {
    let mut control = Script::compile(scenario);
    let lines = control.lines.len();
    control.lines = control.lines.iter().filter(|line| !line.spec.role.forges()).cloned().collect();
    let is_forged = control.lines.len() < lines;
    let control = finish(control)?.report().results.pop().map(|last| last.outcome);

    let mut simulation = finish(Script::compile(scenario))?;
    let (mut results, overview) = (simulation.report().results, simulation.overview());
    // A read that is right because the attack was stopped is told by what stopped it.
    let stop = results
        .iter()
        .position(|result| matches!(result.outcome, Outcome::Blocked | Outcome::Detected));
    let is_right = results.last().is_some_and(|last| last.outcome == Outcome::Ok);
    results.truncate(stop.filter(|_| is_right && is_forged).map_or(results.len(), |stop| stop + 1));
    let last = results.pop();
    let step =
        overview.alarms.first().copied().or(last.as_ref().map(|last| last.step)).unwrap_or(0);
    let verdict = judge(last.map(|last| last.outcome), control, is_forged);
    let is_defeat = match verdict {
        Verdict::Leaked | Verdict::Corrupt | Verdict::Stale => true,
        Verdict::Lost => promise == Some(Promise::Durability),
        _ => false,
    };
    let telling = simulation.frame(step, None).events.pop();
    let start = overview.lines.iter().rfind(|start| start.step <= step);
    Ok(MatrixCell {
        verdict,
        promised: promise.is_some(),
        broken: promise.is_some() && is_defeat,
        reason: telling.map(|event| event.caption).unwrap_or_default(),
        at: start.map(|start| MatrixStep { line: start.line, offset: step - start.step }),
    })
}

fn finish(script: Script) -> Result<Simulation, Problem> {
    let mut simulation = Simulation::of(script, false).map_err(|mut all| all.swap_remove(0))?;
    simulation.advance(u64::MAX).problem.map_or(Ok(simulation), Err)
}

/// An alarm that would have come anyway is no credit to the defence, and an attack that silences
/// one is no mere loss.
fn judge(outcome: Option<Outcome>, control: Option<Outcome>, is_forged: bool) -> Verdict {
    use Outcome::*;
    let Some(outcome) = outcome else { return Verdict::NotApplicable };
    match (outcome, control) {
        (Unchecked, _) => Verdict::NotApplicable,
        (Leaked | Equal, _) => Verdict::Leaked,
        (Hidden | Different, _) => Verdict::Hidden,
        (Blocked, _) => Verdict::Blocked,
        (Corrected, _) => Verdict::Corrected,
        (Ok, _) if is_forged => Verdict::NoEffect,
        (Ok, _) => Verdict::Intact,
        (_, Some(Stale | Corrupt)) | (Detected, Some(Detected)) => Verdict::Lost,
        (Detected, _) => Verdict::Detected,
        (Stale, _) => Verdict::Stale,
        (Corrupt, _) => Verdict::Corrupt,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cell(set: &[(&str, &str)], script: &str, promise: Promise) -> (Verdict, bool) {
        let set = set.iter().map(|&(key, value)| (key.into(), value.into())).collect();
        let (preset, seed, script) = ("classroom".into(), "1".into(), script.into());
        let cell =
            run(&Scenario { preset, seed, script, set, ..Scenario::default() }, Some(promise));
        (cell.verdict, cell.broken)
    }

    #[test]
    fn a_promise_that_a_scheme_cannot_keep_is_reported_broken() {
        let rollback = "capture old line 0\nwrite 0 \"new\"\nflush all\nreplay old\nread 0";
        let found = cell(&[("memory.protection", "ctr-mac")], rollback, Promise::Freshness);
        assert_eq!(found, (Verdict::Stale, true));
    }

    #[test]
    fn a_false_alarm_earns_no_credit_and_an_attack_that_silences_it_is_shown() {
        let set = [("drain.scheme", "adr"), ("memory.tree.update", "lazy")];
        let cut = "capture old line 0\nwrite 0 \"new\"\nflush 0\ncrash";
        let after = |attack| format!("{cut}\n{attack}\nrecover\nread 0");
        assert_eq!(cell(&set, &after("tamper data 0"), Promise::Integrity), (Verdict::Lost, false));
        assert_eq!(cell(&set, &after("replay old"), Promise::Freshness), (Verdict::Stale, true));
    }
}
