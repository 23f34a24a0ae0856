use super::Run;
use super::bottleneck::bottleneck;
use crate::catalog::VERSION;
use crate::kernel::Moment;
use crate::protocol::{CommandResult, Expectation, Interruption, MetricValues, Report};
use crate::scenario::document::FORMAT;
use siphasher::sip::SipHasher24;

/// Links carry the digest, so this list is fixed: a new metric must not make old links differ.
const DIGESTED: [&str; 9] = [
    "time_ns",
    "cache.llc.misses",
    "memory.reads",
    "memory.writes",
    "drain.lines",
    "drain.time_ns",
    "recovery.time_ns",
    "io.count",
    "io.p99_response_ns",
];

pub fn report(run: &Run) -> Report {
    let (lines, findings) = (&run.script.lines, &run.world.findings);
    let command =
        |number: u32| lines[lines.partition_point(|line| line.number < number)].text.clone();
    let results: Vec<CommandResult> = findings
        .outcomes
        .iter()
        .map(|&(line, outcome, step)| CommandResult { line, command: command(line), outcome, step })
        .collect();
    let expectations = findings.expectations.iter().cloned();
    let metrics = run.world.metric_values(Moment::NOW);
    Report {
        format: FORMAT,
        version: VERSION,
        fidelity: run.script.keys.fidelity.name(),
        digest: digest(&results, &metrics),
        results,
        expectations: expectations
            .map(|(line, held, found, step)| Expectation {
                line,
                command: command(line),
                passed: held == Some(true),
                skipped: held.is_none(),
                found,
                step,
            })
            .collect(),
        interrupted: run
            .interrupted
            .iter()
            .map(|&(line, step)| Interruption { line, command: command(line), step })
            .collect(),
        bottleneck: bottleneck(&metrics),
        metrics,
        notes: [&run.script.analysis.notes[..], &findings.notes].concat(),
    }
}

fn digest(results: &[CommandResult], metrics: &MetricValues) -> String {
    let outcomes = results.iter().flat_map(|result| result.outcome.name().bytes());
    let values =
        DIGESTED.iter().flat_map(|key| metrics.get(*key).copied().unwrap_or(0.0).to_le_bytes());
    format!("{:08x}", SipHasher24::new().hash(&outcomes.chain(values).collect::<Vec<u8>>()) as u32)
}
