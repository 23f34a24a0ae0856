//! Random programs under random attacks, undone attacks, timed cuts and batteries from zero. What
//! is checked on each machine follows from what its schemes promise.

use crate::parts::designs;
use crate::support::*;
use offchip_core::commands::script::Script;
use offchip_core::kernel::Moment;
use offchip_core::kernel::random::{Random, rng};
use offchip_core::promises;
use offchip_core::protocol::Promise::{Freshness, Integrity};
use offchip_core::protocol::RunState;
use offchip_core::simulation::{Run, Simulation};
use rand::RngExt;
use rand::seq::IndexedRandom;
use std::rc::Rc;

/// Neighbours in a counter block, and lines that share only higher nodes or a cache set.
const LINES: [u64; 6] = [0x40, 0x80, 0x440, 0x840, 0x1040, 0x1c80];
const TARGETS: [&str; 8] =
    ["data", "line", "mac", "counter", "node 1", "node 2", "node 3", "mac-node 1"];
const SHAPES: [&str; 4] = [
    "",
    CRAMPED,
    "cache.tree.size=64 cache.tree.ways=1 cache.llc.size=128 drain.recovery=home",
    "cache.levels=2 memory.counters.minor_bits=1 memory.metadata.write_through=true",
];

struct Hostile {
    script: String,
    random: Random,
    targets: Vec<&'static str>,
    captures: usize,
    /// The flips that have not been made a second time.
    flips: Vec<String>,
}

impl Hostile {
    fn line(&mut self) -> u64 {
        *LINES.choose(&mut self.random).unwrap()
    }

    fn push(&mut self, line: &str) {
        self.script += &format!("{line}\n");
    }

    fn program(&mut self) {
        let (line, value) = (self.line(), self.script.len());
        let command = match self.random.random_range(0..20) {
            0..7 => format!("write {line} \"v{value}\""),
            7..13 => format!("read {line}"),
            13..18 => format!("flush {line}"),
            _ => "flush all".into(),
        };
        self.push(&command);
    }

    fn attack(&mut self) {
        let (line, other) = (self.line(), self.line());
        let target = *self.targets.choose(&mut self.random).unwrap();
        let command = match self.random.random_range(0..10) {
            0..2 => {
                self.flips.push(format!("tamper {target} {line}"));
                format!("tamper {target} {line}")
            }
            2..5 => self.flips.pop().unwrap_or_default(),
            5 => format!("splice {target} {line} {target} {other}"),
            6 | 7 => {
                let whole = ["memory".into(), "vault".into(), format!("{target} {line}")];
                self.captures += 1;
                format!("capture c{} {}", self.captures, whole.choose(&mut self.random).unwrap())
            }
            _ => format!("replay c{}", self.random.random_range(0..=self.captures)),
        };
        self.push(&command);
    }

    fn moves(&mut self, count: usize, attacks: f64) {
        for _ in 0..count {
            if self.random.random_bool(attacks) { self.attack() } else { self.program() }
        }
    }

    fn arm(&mut self) {
        let nanoseconds = 1 << self.random.random_range(0..13);
        self.push(&format!("after {nanoseconds} ns crash"));
    }

    fn power_cut(&mut self, attacks: f64) {
        if self.random.random_bool(0.7) {
            self.arm();
            self.moves(4, attacks);
        }
        self.push("wait 10 us\ncrash");
        for _ in 0..2 {
            (0..self.random.random_range(0..3)).for_each(|_| self.attack());
            if self.random.random_bool(0.2) {
                self.arm();
            }
            self.push("recover");
        }
    }
}

fn script(targets: &[&'static str], seed: u64, cuts: bool) -> String {
    let (script, random) = ("capture c0 memory\n".into(), rng(seed, "hostile", 0));
    let mut hostile =
        Hostile { script, random, targets: targets.into(), captures: 0, flips: vec![] };
    let attacks = *[0.05, 0.2, 0.4].choose(&mut hostile.random).unwrap();
    for _ in 0..3 {
        hostile.moves(20, attacks);
        if cuts {
            hostile.power_cut(attacks);
        }
    }
    // Whatever the chip has lost track of, some earlier state now passes for the latest.
    for capture in 0..=hostile.captures {
        hostile.push(&format!("flush all\nreplay c{capture}\naudit"));
    }
    hostile.script
}

#[derive(Default)]
struct Seen {
    ok: f64,
    detected: f64,
    stale: f64,
    corrupt: f64,
    repeated_pads: usize,
}

fn play(set: &str, script: &str) -> Seen {
    let mut run = Run::new(Rc::new(Script::compile(&scenario(set, script))));
    run.world.k.wiretap.watch_pads();
    while run.unit() {}
    assert_eq!(run.state, RunState::Finished, "{set}: {:?}", run.problem);
    let reads = run.world.metric_values(Moment::NOW);
    Seen {
        ok: reads["reads.ok"],
        detected: reads["reads.detected"],
        stale: reads["reads.stale"],
        corrupt: reads["reads.corrupt"],
        repeated_pads: run.world.k.wiretap.repeated_pads().len(),
    }
}

#[test]
fn no_attack_or_battery_breaks_a_promise() {
    let runs = std::env::var("OFFCHIP_HOSTILE_RUNS").map_or(60, |runs| runs.parse().unwrap());
    let (mut kept, mut unpromised) = (Seen::default(), Seen::default());
    let mut random = rng(1, "machines", 0);
    let named =
        allowed(&["memory.protection", "drain.scheme"]).into_iter().map(|pair| (pair, runs));
    let own = ["drain.scheme=adr", "drain.scheme=eadr", "drain.scheme=horus-dlm"].into_iter();
    let own = own.flat_map(|drain| designs(drain, 20)).map(|(set, _)| (set, runs / 10));
    for (pair, runs) in named.chain(own) {
        let is_there = |target: &&str| {
            let tried = Simulation::load(&scenario(&pair, &format!("tamper {target} 0")), false);
            tried.is_ok_and(|mut tried| tried.advance(u64::MAX).problem.is_none())
        };
        let targets: Vec<_> = TARGETS.into_iter().filter(is_there).collect();
        let settings = settings(&pair);
        let runs = if promises::memory(&settings).contains(&Integrity) { runs } else { 4 };
        for number in 0..runs {
            let cuts = number % 4 > 0;
            let promised = if cuts { promises::power_loss } else { promises::memory }(&settings);
            let battery = match random.random_range(0..16) {
                11.. => "unlimited".into(),
                power => format!("{}nJ", ((1 << power) - 1) * random.random_range(100..200)),
            };
            let update = ["eager", "lazy"].choose(&mut random).unwrap();
            let shape = SHAPES.choose(&mut random).unwrap();
            let set = format!("{pair} {shape} memory.tree.update={update} drain.battery={battery}");
            if !is_allowed(&set) {
                continue;
            }
            let script = script(&targets, random.random(), cuts);
            let seen = play(&set, &script);
            if promised.contains(&Integrity) {
                assert_eq!(seen.corrupt, 0.0, "{set}\n{script}");
            }
            if promised.contains(&Freshness) {
                assert_eq!((seen.stale, seen.repeated_pads), (0.0, 0), "{set}\n{script}");
                (kept.ok, kept.detected) = (kept.ok + seen.ok, kept.detected + seen.detected);
            }
            unpromised.stale += seen.stale;
            unpromised.corrupt += seen.corrupt;
            unpromised.repeated_pads += seen.repeated_pads;
        }
    }
    // The scripts reach both answers, and do break the schemes that promise less.
    assert!(kept.ok > 1000.0 && kept.detected > 1000.0);
    assert!(unpromised.stale > 0.0 && unpromised.corrupt > 0.0 && unpromised.repeated_pads > 0);
}
