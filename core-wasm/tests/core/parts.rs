//! Random choices of parts, each held to what it promises.

use crate::support::*;
use offchip_core::kernel::random::rng;
use offchip_core::promises;
use offchip_core::protocol::Outcome::*;
use offchip_core::protocol::Promise::{self, Freshness, Integrity, Unlinkability};
use offchip_core::simulation::analyse;
use rand::RngExt;
use rand::seq::IndexedRandom;

const CHOSEN: [&str; 9] = [
    "memory.counters.kind",
    "memory.mac.place",
    "memory.tree.kind",
    "memory.tree.update",
    "memory.tree.counters",
    "memory.tree.root",
    "memory.tree.policy",
    "memory.verify",
    "cache.counter.replacement",
];
const CHANGES: [&str; 18] = [
    CRAMPED,
    "cache.tree.size=64 cache.tree.ways=1",
    "cache.metadata.unified=true cache.metadata.size=512 cache.metadata.ways=2",
    "cache.metadata.unified=true cache.metadata.size=128 cache.metadata.ways=1",
    "memory.counters.prefetch=2",
    "memory.counters.per_block=8",
    "memory.tree.arity=8",
    "memory.tree.arity=3 memory.tree.minor_bits=1",
    "memory.tree.over_data=true",
    "memory.mac.place=ecc memory.parity=true",
    "memory.mac.enabled=false",
    "memory.mac.bits=32",
    "memory.mac.bits=41",
    "memory.mac.address=false",
    "memory.mac.counter=false",
    "memory.pad.counter=false",
    "memory.osiris.stop_loss=3 memory.triad.levels=1",
    "cache.levels=2",
];

/// Settings that may or may not go together, on top of `base`.
fn candidate(base: &str, seed: u64) -> String {
    let (mut random, mut set) = (rng(seed, "parts", 0), base.to_owned());
    for key in ["memory.protection", "memory.persistence"].into_iter().chain(CHOSEN) {
        if !base.contains(key) && random.random_bool(if CHOSEN.contains(&key) { 0.25 } else { 0.9 })
        {
            set += &format!(" {key}={}", choices(key).choose(&mut random).unwrap());
        }
    }
    CHANGES
        .iter()
        .filter(|_| random.random_bool(0.12))
        .fold(set, |set, more| format!("{set} {more}"))
}

/// Designs that the machine accepts, each with a seed.
pub fn designs(base: &str, count: usize) -> impl Iterator<Item = (String, u64)> {
    let all = (0..).map(move |seed| (candidate(base, seed), seed));
    all.filter(|(set, _)| is_allowed(set)).take(count)
}

#[test]
fn every_design_matches_a_plain_map_and_repeats_no_pad_that_it_promises_not_to() {
    for (set, seed) in designs("", 300) {
        let mut program = Program::new(seed, 128);
        program
            .commands(150)
            .push("workload zipf count=300 writes=80%\nflush all\naudit\nexpect ok");
        program.memory.clear();
        program.push("crash\nrecover\nexpect ok\naudit\nexpect ok");
        let real = assert_honest(&set, &program.script);
        let timing = run(&format!("{set} fidelity=timing"), &program.script);
        assert_eq!(counts_and_times(&real), counts_and_times(&timing), "{set}");
        if promises::memory(&settings(&set)).contains(&Unlinkability) {
            assert!(!repeats_a_pad(&set, &program.script), "{set}");
        }
    }
}

#[test]
fn every_design_stops_the_attacks_that_it_promises_to() {
    let replay =
        |what: &str| format!("capture old {what}\nwrite 0x80 \"newer\"\nflush all\nreplay old");
    let attacks: [(Promise, String); 6] = [
        (Integrity, "tamper data 0x80".into()),
        (Integrity, "tamper mac 0x80".into()),
        (Integrity, "splice line 0x80 line 0x480".into()),
        (Freshness, replay("data 0x80")),
        (Freshness, replay("line 0x80")),
        (Freshness, replay("memory")),
    ];
    let mut tried = 0;
    for (set, seed) in designs("", 250) {
        let promised = promises::memory(&settings(&set));
        let before = std::mem::take(&mut Program::new(seed, 128).commands(40).script);
        for (_, attack) in attacks.iter().filter(|(promise, _)| promised.contains(promise)) {
            let script = format!(
                "{before}write 0x80 \"mine\"\nwrite 0x480 \"other\"\nflush all\n{attack}\nread 0x80"
            );
            let outcome = last_outcome(&set, &script);
            assert!(matches!(outcome, Detected | Corrected), "{outcome:?}: {set}\n{attack}");
            tried += 1;
        }
    }
    assert!(tried > 400, "{tried}");
}

#[test]
fn a_refused_design_is_mended_by_the_fixes_that_it_is_offered() {
    let mut refused = 0;
    for seed in 0..1500 {
        let mut tried = scenario(&candidate("", seed), "");
        for fixes in 0.. {
            let Some(problem) = analyse(&tried).problems.pop() else { break };
            assert!(fixes < 6 && !problem.remedy.is_empty(), "{:?}: {problem:?}", tried.set);
            tried.set.extend(problem.remedy);
            refused += usize::from(fixes == 0);
        }
    }
    assert!(refused > 200, "{refused}");
}

const WRITTEN: &str = "write 0x40 \"balance=100\"\nwrite 0x80 \"other line\"\nflush all\n";

#[test]
fn a_weakened_design_breaks_where_the_whole_one_holds() {
    let rollback = "write 0x40 \"balance=5\"\nflush all\nreplay old\nread 0x40";
    for (weakness, attack, outcome) in [
        ("memory.mac.address=false", "splice data 0x40 data 0x80\nread 0x40".into(), Corrupt),
        (
            "memory.mac.counter=false",
            format!(
                "capture old data 0x40\ncapture tag mac 0x40\n{}",
                rollback.replace("replay old", "replay old\nreplay tag")
            ),
            Corrupt,
        ),
        ("memory.mac.enabled=false", "tamper data 0x40\nread 0x40".into(), Corrupt),
        ("memory.tree.root=in-memory", format!("capture old memory\n{rollback}"), Stale),
    ] {
        for design in ["bmt", "sgx", "morphable"] {
            let (set, script) =
                (format!("memory.protection={design}"), format!("{WRITTEN}{attack}"));
            let weak = format!("{set} {weakness}");
            assert_eq!(
                [&set, &weak].map(|set| last_outcome(set, &script)),
                [Detected, outcome],
                "{weak}"
            );
            assert!(!promises::memory(&settings(&weak)).contains(&Freshness), "{weak}");
        }
    }
}

#[test]
fn a_pad_without_its_counter_or_its_address_repeats() {
    let script = format!("{WRITTEN}write 0x40 \"balance=5\"\nflush all");
    let repeats = ["", "memory.pad.counter=false", "memory.pad.address=false"]
        .map(|set| repeats_a_pad(set, &script));
    assert_eq!(repeats, [false, true, true]);
}

#[test]
fn exactly_one_of_the_256_guesses_at_an_8_bit_mac_passes() {
    let guess = |mask| {
        let flip =
            if mask > 0 { format!("tamper mac 0x40 byte 0 xor {mask}\n") } else { String::new() };
        format!("{flip}read 0x40\nflush all\n{flip}")
    };
    let script = format!("{WRITTEN}tamper data 0x40\n{}", (0..256).map(guess).collect::<String>());
    let passes = |set| outcomes(set, &script).iter().filter(|&&outcome| outcome == Corrupt).count();
    assert_eq!(["memory.mac.bits=8", ""].map(passes), [1, 0]);
}

#[test]
fn speculation_is_faster_by_a_window_in_which_forged_data_is_used() {
    let [wary, eager] = ["before-use", "speculative"]
        .map(|verify| run(&format!("memory.verify={verify}"), "read 0x40").metrics);
    assert!(eager["time_ns"] <= wary["time_ns"] && eager["memory.speculation.window_ns"] > 0.0);
    let forged = run("memory.verify=speculative", &format!("{WRITTEN}tamper data 0x40\nread 0x40"));
    assert_eq!((forged.results[0].outcome, forged.metrics["alarms"]), (Corrupt, 1.0));
}

#[test]
fn macs_in_the_ecc_bits_cost_no_request_and_shorter_ones_less_room() {
    assert_eq!(
        run("memory.mac.place=ecc", WRITTEN)
            .metrics
            .get("memory.requests.mac")
            .copied()
            .unwrap_or(0.0),
        0.0
    );
    for (bits, bytes) in [(64, 1024), (32, 512), (8, 128)] {
        assert_metrics(
            &format!("memory.mac.bits={bits}"),
            "",
            &[("memory.metadata_bytes.mac", bytes)],
        );
    }
}

#[test]
fn prefetch_turns_a_stream_s_counter_misses_into_hits() {
    let set = |ahead| format!("preset=horus memory.counters.prefetch={ahead}");
    let script = "workload sequential count=4096 writes=0%";
    assert_metrics(&set(0), script, &[("memory.reads.counter", 64)]);
    assert_metrics(
        &set(3),
        script,
        &[("memory.reads.counter", 64), ("memory.counters.prefetched", 48)],
    );
}

#[test]
fn keeping_the_upper_nodes_saves_reads_in_a_small_cache() {
    let [equal, upper] = ["equal", "keep-upper"].map(|policy| {
        let set = format!(
            "preset=horus cache.tree.size=1KiB cache.tree.ways=16 memory.tree.policy={policy}"
        );
        run(&set, "workload uniform count=2000 writes=0%").metrics["memory.reads.tree"]
    });
    assert!(upper < equal * 0.95, "{upper} against {equal}");
}

#[test]
fn synergy_corrects_any_one_chip_and_detects_two() {
    let set = "memory.protection=synergy";
    let chips = (0..8).map(|chip| {
        format!(
            "tamper data 0x40 byte {} xor 255\ntamper data 0x40 byte {} xor 1",
            chip * 8,
            chip * 8 + 7
        )
    });
    for fault in chips.chain(["tamper mac 0x40".into(), "tamper mac 0x40 byte 3 xor 255".into()]) {
        let script = format!(
            "{WRITTEN}{fault}\nread 0x40\nexpect value \"balance=100\"\nflush all\nread 0x40"
        );
        let found: Vec<_> =
            assert_honest(set, &script).results.iter().map(|result| result.outcome).collect();
        assert_eq!(found, [Corrected, Ok], "{fault}");
    }
    for second in ["tamper data 0x40 byte 8 xor 1", "tamper parity 0x40"] {
        assert_eq!(
            last_outcome(
                set,
                &format!("{WRITTEN}tamper data 0x40 byte 0 xor 1\n{second}\nread 0x40")
            ),
            Detected
        );
    }
}

#[test]
fn each_part_that_is_taken_away_takes_its_promises_with_it() {
    use Promise::{Isolation, Secrecy};
    let cases: [(&str, &[Promise]); 10] = [
        ("none", &[]),
        ("tme", &[Secrecy]),
        ("tme-mk", &[Secrecy, Isolation]),
        ("bmt", &[Secrecy, Unlinkability, Integrity, Freshness]),
        ("bmt memory.mac.bits=32", &[Secrecy, Unlinkability, Integrity, Freshness]),
        ("bmt memory.mac.bits=31", &[Secrecy, Unlinkability]),
        ("bmt memory.verify=speculative", &[Secrecy, Unlinkability]),
        ("bmt memory.pad.address=false", &[Integrity]),
        ("bmt memory.mac.address=false", &[Secrecy, Unlinkability]),
        ("merkle memory.mac.address=false", &[Secrecy, Unlinkability, Integrity, Freshness]),
    ];
    for (design, expected) in cases {
        assert_eq!(
            promises::memory(&settings(&format!("memory.protection={design}"))),
            expected,
            "{design}"
        );
    }
}
