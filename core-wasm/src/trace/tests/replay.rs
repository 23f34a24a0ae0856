use super::*;
use crate::protocol::{EventKind, Report, RunState, Scenario};
use crate::simulation::{Simulation, analyse};

fn scenario(script: &str, set: &[(&str, &str)]) -> Scenario {
    let set = set.iter().map(|&(key, value)| (key.into(), value.into())).collect();
    Scenario {
        preset: "classroom".into(),
        seed: "1".into(),
        script: script.into(),
        set,
        ..Scenario::default()
    }
}

/// Runs a script in which `file` is the trace `t`.
fn simulate(file: &str, script: &str, set: &[(&str, &str)]) -> Simulation {
    shelf::supply(TraceReference { name: "t".into(), ..TraceReference::default() }, read(file));
    let mut simulation = Simulation::load(&scenario(script, set), true).unwrap();
    assert_eq!(simulation.advance(u64::MAX).state, RunState::Finished);
    simulation
}

fn run(file: &str, set: &[(&str, &str)]) -> Report {
    simulate(file, "trace t", set).report()
}

#[test]
fn a_trace_costs_what_the_same_script_lines_cost() {
    let traced = simulate(" L 3c,8\n M 80,4\n S 1000,1\n", "trace t\nflush all", &[]).report();
    let lines = "read 0\nread 0x40\nread 0x80\nwrite 0x80 \"a\"\nwrite 0x1000 \"b\"\nflush all";
    let written = simulate(" L 0,1", lines, &[]).report();
    for key in [
        "core.accesses.loads",
        "core.accesses.stores",
        "cache.llc.misses",
        "memory.reads",
        "memory.writes",
    ] {
        assert_eq!(traced.metrics[key], written.metrics[key], "{key}");
    }
}

#[test]
fn records_taken_below_the_caches_pass_them_by() {
    let report = run("0x40 R\n0x40 R\n0x80 W\n", &[("memory.protection", "none")]);
    let counts =
        ["memory.reads", "memory.writes", "cache.llc.misses"].map(|key| report.metrics[key]);
    assert_eq!(counts, [2.0, 1.0, 0.0]);
}

#[test]
fn instructions_gaps_and_stamps_take_their_time() {
    let set = [("core.frequency", "1 GHz"), ("memory.protection", "none")];
    let extra_ns = |short: &str, long: &str| {
        run(long, &set).metrics["time_ns"] - run(short, &set).metrics["time_ns"]
    };
    assert_eq!(extra_ns("7 64\n", "1007 64\n"), 1000.0);
    assert_eq!(extra_ns(" L 0,1\n", "I  0,1\nI  1,1\nI  2,1\n L 0,1\nI  3,1\n"), 3.0);
    assert_eq!(extra_ns("0x0 READ 5\n0x40 READ 9000\n", "0x0 READ 5\n0x40 READ 9500\n"), 500.0);
}

#[test]
fn real_bytes_survive_a_trace_at_either_entry() {
    for line in
        [|at: u64| format!("0x{at:x} W\n0x{:x} R\n", at / 2), |at| format!(" M {at:x},80\n")]
    {
        let file: String = (0..300).map(|index| line(index * 0x1_0440)).collect();
        let script = "write 0 \"cached\"\ntrace t\nexpect alarms <= 0";
        let report = simulate(&file, script, &[]).report();
        assert!(report.expectations.iter().all(|expectation| expectation.passed));
        assert_eq!(report.metrics["reads"], report.metrics["reads.ok"]);
        assert!(report.notes[0].contains("wrap round"));
    }
}

#[test]
fn any_step_of_a_trace_can_be_revisited() {
    let file: String = (0..5000).map(|index| format!("9 {} 4096\n", index * 64)).collect();
    let mut simulation = simulate(&file, "trace t", &[("memory.protection", "none")]);
    let end = simulation.advance(0).steps;
    let step = simulation.find(EventKind::Request, end, false).unwrap();
    let frame = simulation.frame(step, None);
    let caption = &frame.events.last().unwrap().caption;
    assert!(caption.starts_with("Record 5,000 of 5,000"), "{caption}");
    simulation.frame(3, None);
    assert_eq!(simulation.frame(step, None), frame);
}

#[test]
fn trace_lines_are_read_and_checked() {
    let lines = TraceLine::all_in("say x\ntrace \"my #1.csv\" unit=MS id=0a # mine\n");
    let TraceLine { line, command, reference, .. } = &lines[0];
    assert_eq!((*line, command.as_str()), (2, "trace \"my #1.csv\" unit=MS id=0a"));
    assert_eq!(
        (reference.name.as_str(), &reference.options),
        ("my #1.csv", &options(r#"{"unit":"ms"}"#))
    );
    for (script, words) in
        [("trace t formt=spc", "`format`"), ("trace my file", "quotes"), ("trace t unit=h", "ms")]
    {
        assert!(analyse(&scenario(script, &[])).problems[0].fix.contains(words), "{script}");
    }
    let mut missing = Simulation::load(&scenario("trace nowhere", &[]), false).unwrap();
    assert!(missing.advance(9).problem.unwrap().cause.contains("not supplied"));
}
