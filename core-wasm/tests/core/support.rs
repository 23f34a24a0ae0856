use offchip_core::catalog::catalog;
use offchip_core::commands::script::Script;
use offchip_core::kernel::random::{Random, rng};
use offchip_core::protocol::{
    Event, Frame, Outcome, Place, Problem, Report, RunState, Scenario, Section,
};
use offchip_core::scenario::Settings;
use offchip_core::simulation::{Run, Simulation, analyse};
use offchip_core::trace::{Keep, TraceReader, TraceReference, shelf};
use proptest::test_runner::{Config, RngSeed};
use rand::RngExt;
use std::collections::BTreeMap;
use std::rc::Rc;

pub const COUNTER_MODES: [&str; 4] = ["ctr", "ctr-mac", "merkle", "bmt"];

/// One-way, two-entry metadata caches and two-bit minors: evictions cascade and counters overflow.
pub const CRAMPED: &str = "cache.counter.size=128 cache.counter.ways=1 cache.mac.size=128 \
    cache.mac.ways=1 cache.tree.size=128 cache.tree.ways=1 memory.counters.minor_bits=2 \
    memory.queue.entries=2";

/// `set` is `key=value` words. `preset=NAME` chooses the preset, `classroom` by default.
pub fn scenario(set: &str, script: &str) -> Scenario {
    let pairs = set.split_whitespace().map(|pair| pair.split_once('=').unwrap());
    let mut set: BTreeMap<String, String> = pairs.map(|(k, v)| (k.into(), v.into())).collect();
    let preset = set.remove("preset").unwrap_or("classroom".into());
    let seed = set.remove("seed").unwrap_or("1".into());
    Scenario { title: String::new(), preset, seed, script: script.into(), set }
}

pub fn settings(set: &str) -> Settings {
    Script::compile(&scenario(set, "")).settings
}

/// Makes `trace NAME` mean this text, on this thread.
pub fn supply(name: &str, text: &str) {
    let mut reader = TraceReader::new(&Default::default(), Keep::Records).unwrap();
    reader.push(text.as_bytes()).unwrap();
    shelf::supply(
        TraceReference { name: name.into(), ..Default::default() },
        reader.finish().unwrap(),
    );
}

pub fn repeats_a_pad(set: &str, script: &str) -> bool {
    let mut run = Run::new(Rc::new(Script::compile(&scenario(set, script))));
    run.world.k.wiretap.watch_pads();
    while run.unit() {}
    !run.world.k.wiretap.repeated_pads().is_empty()
}

/// A simulation at the end of its first pass, with its step count.
pub fn finished(set: &str, script: &str) -> (Simulation, u64) {
    finish(set, script, true)
}

fn finish(set: &str, script: &str, seekable: bool) -> (Simulation, u64) {
    let mut simulation = Simulation::load(&scenario(set, script), seekable).unwrap();
    let progress = simulation.advance(u64::MAX);
    assert_eq!(progress.state, RunState::Finished, "{:?}", progress.problem);
    (simulation, progress.steps)
}

pub fn run(set: &str, script: &str) -> Report {
    finish(set, script, false).0.report()
}

pub fn outcomes(set: &str, script: &str) -> Vec<Outcome> {
    run(set, script).results.iter().map(|result| result.outcome).collect()
}

pub fn last_outcome(set: &str, script: &str) -> Outcome {
    *outcomes(set, script).last().unwrap()
}

/// Every event of a run, in order.
pub fn events(set: &str, script: &str) -> Vec<Event> {
    let ((mut simulation, mut step), mut all) = (finished(set, script), Vec::new());
    while step > 0 {
        let latest = simulation.frame(step, None).events;
        step = latest[0].step - 1;
        all.splice(0..0, latest);
    }
    all
}

pub fn last_frame(set: &str, script: &str, selection: Option<&Place>) -> Frame {
    let (mut simulation, steps) = finished(set, script);
    simulation.frame(steps, selection)
}

/// What the inspector shows at the end of a run, in the first field whose name begins so.
pub fn inspected(set: &str, script: &str, place: &Place, name: &str) -> String {
    let sections = last_frame(set, script, Some(place)).inspection.unwrap().sections;
    let mut fields = sections.into_iter().flat_map(|section| match section {
        Section::Fields { fields, .. } => fields,
        _ => Vec::new(),
    });
    fields.find(|field| field.name.starts_with(name)).unwrap().value
}

/// Script lines that write each of these data lines.
pub fn writes(lines: impl IntoIterator<Item = u64>) -> String {
    lines.into_iter().map(|line| format!("write {} \"line {line}\"\n", line * 64)).collect()
}

#[track_caller]
pub fn assert_metrics(set: &str, script: &str, expected: &[(&str, u64)]) {
    let metrics = run(set, script).metrics;
    for &(key, value) in expected {
        assert_eq!(metrics.get(key), Some(&(value as f64)), "{key} of {set}\n{script}");
    }
}

/// The first problem, whether it is found before the run or during it.
pub fn problem(set: &str, script: &str) -> Problem {
    match Simulation::load(&scenario(set, script), false) {
        Ok(mut simulation) => simulation.advance(u64::MAX).problem.unwrap(),
        Err(problems) => problems[0].clone(),
    }
}

/// Runs a script, all of whose `expect` lines must hold with no alarm, unless a timed cut skips them.
pub fn assert_honest(set: &str, script: &str) -> Report {
    let report = run(set, script);
    let failed: Vec<_> =
        report.expectations.iter().filter(|check| !check.passed && !check.skipped).collect();
    assert!(failed.is_empty(), "{set}: {:?}", failed[0]);
    assert_eq!(report.metrics["alarms"], 0.0, "{set}");
    report
}

/// The metrics that both fidelities must agree on.
pub fn counts_and_times(report: &Report) -> Vec<(&String, &f64)> {
    let graded = |key: &str| key.starts_with("reads") || key.starts_with("audit");
    report.metrics.iter().filter(|(key, _)| !graded(key)).collect()
}

/// Every value of a choice setting, so that a new scheme is tested without being listed.
pub fn choices(key: &str) -> Vec<&'static str> {
    let setting = catalog().settings.into_iter().find(|setting| setting.key == key).unwrap();
    setting.choices.iter().map(|choice| choice.value).collect()
}

/// Every combination of these settings' choices that the machine accepts.
pub fn allowed(keys: &[&str]) -> Vec<String> {
    let mut sets = keys.iter().fold(vec![String::new()], |sets, key| {
        let with = |set| choices(key).into_iter().map(move |value| format!("{set} {key}={value} "));
        sets.into_iter().flat_map(with).collect()
    });
    sets.retain(|set| is_allowed(set));
    sets
}

pub fn is_allowed(set: &str) -> bool {
    analyse(&scenario(set, "")).problems.is_empty()
}

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Writes a random program beside a plain map, with the map's value expected after each read.
pub struct Program {
    pub script: String,
    pub memory: BTreeMap<u64, String>,
    pub random: Random,
    lines: u64,
}

impl Program {
    pub fn new(seed: u64, lines: u64) -> Self {
        Self {
            script: String::new(),
            memory: BTreeMap::new(),
            random: rng(seed, "program", 0),
            lines,
        }
    }

    pub fn push(&mut self, line: &str) -> &mut Self {
        self.script += line;
        self.script.push('\n');
        self
    }

    pub fn read(&mut self, address: u64) -> &mut Self {
        let value = self.memory.get(&address).cloned().unwrap_or_default();
        self.push(&format!("read {address}\nexpect value \"{value}\""))
    }

    pub fn read_everything(&mut self) -> &mut Self {
        for address in self.memory.keys().copied().collect::<Vec<_>>() {
            self.read(address);
        }
        self
    }

    pub fn commands(&mut self, count: usize) -> &mut Self {
        for _ in 0..count {
            // A few hot lines make counters overflow.
            let range = if self.random.random_bool(0.3) { 3 } else { self.lines };
            let address = self.random.random_range(0..range) * 64;
            match self.random.random_range(0..100) {
                0..50 => {
                    let value = format!("v{}", self.script.len());
                    self.push(&format!("write {address} \"{value}\""));
                    self.memory.insert(address, value);
                }
                50..78 => _ = self.read(address),
                78..99 => _ = self.push(&format!("flush {address}")),
                _ => _ = self.push("flush all"),
            }
        }
        self
    }
}

pub fn alarms_of(world: &offchip_core::world::World) -> u64 {
    world.k.recorder.total(offchip_core::protocol::EventKind::Alarm)
}
