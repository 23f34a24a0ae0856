//! Crash consistency with no battery for the caches.

use crate::parts::designs;
use crate::power_loss::unit_times;
use crate::support::*;
use offchip_core::promises;
use offchip_core::protocol::Outcome::*;
use offchip_core::protocol::Promise::{FlushDurability, Freshness, Unlinkability};

const WAYS: [&str; 5] = ["strict", "leaf", "triad", "osiris", "anubis"];

fn machines(each: usize) -> Vec<(String, u64)> {
    let with = |way| {
        designs(&format!("drain.scheme=adr memory.persistence={way}"), each).collect::<Vec<_>>()
    };
    let all: Vec<_> = WAYS.into_iter().flat_map(with).collect();
    assert!(
        all.iter().all(|(set, _)| promises::power_loss(&settings(set)).contains(&FlushDurability))
    );
    all
}

/// Flushes every data line that the program has written, and no metadata.
fn flush_data(program: &mut Program) -> &mut Program {
    for address in program.memory.keys().copied().collect::<Vec<_>>() {
        program.push(&format!("flush {address}"));
    }
    program
}

#[test]
fn flushed_lines_outlast_crashes_and_no_pad_repeats() {
    for (set, seed) in machines(50) {
        let mut program = Program::new(seed, 128);
        for _ in 0..4 {
            flush_data(program.commands(50)).push("crash\nrecover\nexpect ok");
        }
        let real = assert_honest(&set, &program.read_everything().script);
        let timing = run(&format!("{set} fidelity=timing"), &program.script);
        assert_eq!(counts_and_times(&real), counts_and_times(&timing), "{set}");
        let is_promised = promises::power_loss(&settings(&set)).contains(&Unlinkability);
        assert!(!is_promised || !repeats_a_pad(&set, &program.script), "{set}");
    }
}

#[test]
fn a_cut_after_any_unit_or_inside_recovery_loses_nothing_flushed() {
    for (set, seed) in machines(10) {
        // The lines that were flushed share counter blocks and nodes with those that the cut interrupts.
        let mut kept = Program::new(seed, 128);
        let before = std::mem::take(&mut flush_data(kept.commands(16)).script);
        let free: Vec<_> = (0..128)
            .map(|line| line * 64)
            .filter(|address| !kept.memory.contains_key(address))
            .collect();
        let busy = [0, 0, 50, 0, 0, 100, 0, 0, 20, 0, 0]
            .map(|at| format!("write {0} \"later\"\nflush {0}\n", free[at]));
        let (busy, from) =
            (format!("{}flush all\n{}", busy.concat(), busy[2]), before.lines().count());
        let checks = format!(
            "recover\nexpect ok\n{}read {}\nread {}",
            kept.read_everything().script,
            free[0],
            free[50]
        );
        let honest = |script: String| {
            let report = assert_honest(&set, &script);
            assert!(
                report.results.iter().all(|result| result.outcome != Corrupt),
                "{set}\n{script}"
            );
        };
        for time in unit_times(&set, &format!("{before}{busy}"), from) {
            honest(format!("{before}after {} ps crash\n{busy}{checks}", time + 1));
        }
        let crashed = format!("{before}{busy}crash\n");
        for time in unit_times(&set, &format!("{crashed}recover"), crashed.lines().count()) {
            honest(format!("{crashed}after {} ps crash\nrecover\nrecover\n{checks}", time + 1));
        }
    }
}

#[test]
fn nothing_that_is_rolled_back_while_the_power_is_off_is_accepted() {
    let mut tried = 0;
    for (set, seed) in machines(50) {
        if !promises::memory(&settings(&set)).contains(&Freshness) {
            continue;
        }
        let before = std::mem::take(&mut Program::new(seed, 128).commands(30).script);
        for what in ["memory", "line 0x80"] {
            let write = |text| format!("write 0x80 \"{text}\"\nflush 0x80\n");
            let script = format!(
                "{before}{}capture old {what}\n{}crash\nreplay old\nrecover\nread 0x80",
                write("old"),
                write("new")
            );
            assert_eq!(last_outcome(&set, &script), Detected, "{set}: {what}");
            tried += 1;
        }
    }
    assert!(tried > 60, "{tried}");
}

#[test]
fn each_way_writes_what_its_definition_says() {
    // Eight writes of one line, under three levels of nodes.
    let script = "write 0x40 \"x\"\nflush 0x40\n".repeat(8);
    for (way, counters, nodes) in
        [("strict", 8, 24), ("leaf", 8, 0), ("triad", 8, 16), ("osiris", 2, 0), ("anubis", 2, 0)]
    {
        let set = format!("drain.scheme=adr memory.counters.minor_bits=7 memory.persistence={way}");
        assert_metrics(
            &set,
            &script,
            &[
                ("memory.writes.mac", 8),
                ("memory.writes.counter", counters),
                ("memory.writes.tree", nodes),
            ],
        );
    }
}

#[test]
fn a_terabyte_s_recovery_is_counted_by_its_closed_form() {
    let reads = |way: &str, size: &str| {
        let set =
            format!("preset=horus drain.scheme=adr memory.size={size} memory.persistence={way}");
        assert_honest(&set, "write 0x40 \"x\"\nflush 0x40\ncrash\nrecover\nexpect ok\nread 0x40\nexpect value \"x\"").metrics["recovery.reads"]
    };
    let (lines, blocks) = ((1u64 << 34) as f64, (1u64 << 28) as f64);
    let tree = blocks * 8.0 / 7.0;
    for (way, expected) in
        [("leaf", tree), ("triad", tree / 64.0), ("osiris", lines * 9.0 / 8.0 + blocks + tree)]
    {
        assert!((reads(way, "1TiB") / expected - 1.0).abs() < 1e-5, "{way}");
    }
    assert_eq!(reads("strict", "1TiB"), 0.0);
    assert!(reads("anubis", "1TiB") < reads("anubis", "1GiB") + 50.0);
}

#[test]
fn a_small_memory_s_recovery_is_counted_block_by_block() {
    // 128 lines under 16 MAC blocks, 8 counter blocks, and nodes of two children: 4, 2 and 1.
    let script = "write 0x40 \"x\"\nflush 0x40\n".repeat(3) + "crash\nrecover";
    let keys = [
        "reads.data",
        "reads.counter",
        "reads.tree",
        "writes.counter",
        "writes.tree",
        "hashes.mac",
    ]
    .map(|key| format!("recovery.{key}"));
    // The top node is read once more for the root, and the written line takes three more guesses.
    for (way, counts) in [
        ("leaf", [0, 8, 6 + 1, 0, 7, 0]),
        ("osiris", [128, 8 + 8, 6 + 1, 1, 7, 128 + 3]),
        ("anubis", [16, 1 + 2, 4 + 1, 1, 3, 16 + 3]),
    ] {
        let set = format!("drain.scheme=adr memory.persistence={way}");
        let metrics = run(&set, &script).metrics;
        let found = keys.each_ref().map(|key| metrics.get(key).map_or(0, |&count| count as u64));
        assert_eq!(found, counts, "{way}");
        let rolled_back =
            format!("capture old memory\n{}", script.replace("crash", "crash\nreplay old"));
        assert_eq!(last_outcome(&set, &rolled_back), Detected, "{way}");
    }
}

#[test]
fn recovery_tells_only_the_counters_that_it_had_to_guess_and_takes_time_for_every_block() {
    let set = "drain.scheme=adr memory.persistence=osiris";
    let script = "write 0x40 \"x\"\nflush 0x40\ncrash\nrecover";
    let told =
        events(set, script).into_iter().filter(|event| event.caption.contains("the lost counter"));
    assert_eq!(told.count(), 1);
    // Two banks of PCM, at 150 ns a read.
    let metrics = run(set, script).metrics;
    assert!(metrics["recovery.time_ns"] >= metrics["recovery.reads"] * 75.0);
}

#[test]
fn a_line_that_no_guess_fits_costs_no_other_line_its_counter() {
    let script =
        "write 0x40 \"x\"\nflush 0x40\ncrash\ntamper data 0x80\nrecover\nread 0x40\nread 0x80";
    assert_eq!(outcomes("drain.scheme=adr memory.persistence=osiris", script), [Ok, Ok, Detected]);
}

#[test]
fn the_shadow_table_stays_in_its_region_and_no_name_forged_there_gives_wrong_data() {
    let set = "drain.scheme=adr memory.persistence=anubis";
    let written = "write 0x40 \"x\"\nflush 0x40\ncrash";
    // Eight slots of the caches, and eight names to a block.
    let blocks = events(set, written).into_iter().filter_map(|event| event.block);
    let shadows: Vec<_> = blocks.filter(|block| block.part == "shadow").collect();
    assert!(!shadows.is_empty() && shadows.iter().all(|block| block.index == Some(0)));
    for mask in 1..=255 {
        let script = format!("{written}\ntamper shadow 0 byte 8 xor {mask}\nrecover\nread 0x40");
        assert!(matches!(last_outcome(set, &script), Ok | Detected), "{mask}");
    }
}
