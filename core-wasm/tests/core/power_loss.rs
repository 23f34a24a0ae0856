//! Crashes against a plain map, and attacks while the power is off.

use crate::programs::memory_shapes;
use crate::stepping::assert_seeks_match_play;
use crate::support::*;
use offchip_core::commands::script::Script;
use offchip_core::protocol::Outcome::*;
use offchip_core::simulation::Run;
use proptest::prelude::*;
use proptest::sample::select;
use std::collections::BTreeSet;
use std::rc::Rc;

/// Every allowed pair whose scheme promises to lose nothing.
pub const LOSSLESS: &[&str] = &[
    "drain.scheme=eadr memory.protection=none",
    "drain.scheme=eadr memory.protection=ctr",
    "drain.scheme=eadr memory.protection=ctr-mac",
    "drain.scheme=eadr memory.protection=merkle",
    "drain.scheme=eadr memory.protection=bmt",
    "drain.scheme=eadr-plain memory.protection=ctr",
    "drain.scheme=eadr-cme memory.protection=ctr",
    "drain.scheme=sepencr memory.protection=ctr",
    "drain.scheme=horus-slm memory.protection=ctr-mac",
    "drain.scheme=horus-slm memory.protection=merkle drain.recovery=home",
    "drain.scheme=horus-slm memory.protection=bmt drain.order=shuffled",
    "drain.scheme=horus-dlm memory.protection=ctr-mac drain.recovery=home",
    "drain.scheme=horus-dlm memory.protection=merkle",
    "drain.scheme=horus-dlm memory.protection=bmt drain.recovery=home",
];
const HORUS: [&str; 2] = ["drain.scheme=horus-slm", "drain.scheme=horus-dlm"];

fn machines() -> impl Strategy<Value = String> {
    (select(LOSSLESS), memory_shapes()).prop_map(|(pair, shape)| format!("{pair} {shape}"))
}

/// The time at which each unit of a script begins, from the start of line `from`.
pub fn unit_times(set: &str, script: &str, from: usize) -> BTreeSet<u64> {
    let mut run = Run::new(Rc::new(Script::compile(&scenario(set, script))));
    let mut times = BTreeSet::new();
    while run.unit() {
        times.extend(run.line_starts.get(from).map(|start| (run.world.k.now - start.1).0));
    }
    times
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn crashes_between_commands_lose_nothing_and_repeat_no_pad(set in machines(), seed: u64) {
        let mut program = Program::new(seed, 128);
        for _ in 0..4 {
            program.commands(50).push("crash\nrecover\nexpect ok");
        }
        program.read_everything().push("fill sparse\ncrash\nrecover\nflush all\naudit\nexpect ok");
        let real = assert_honest(&set, &program.script);
        let timing = run(&format!("{set} fidelity=timing"), &program.script);
        prop_assert_eq!(counts_and_times(&real), counts_and_times(&timing));

        prop_assert!(real.metrics["memory.pads"] > 50.0 || set.contains("=none"));
        prop_assert!(!repeats_a_pad(&set, &program.script));
    }
}

proptest! {
    #![proptest_config(seeded(25))]

    #[test]
    fn a_crash_after_any_unit_loses_nothing(set in machines(), seed: u64) {
        let body = std::mem::take(&mut Program::new(seed, 128).commands(30).push("workload uniform count=20 writes=80%\nflush all").script);
        for time in unit_times(&set, &body, 0) {
            assert_honest(&set, &format!("after {} ps crash\n{body}recover\nexpect ok\naudit\nexpect ok", time + 1));
        }
    }

    #[test]
    fn a_second_crash_anywhere_in_recovery_loses_nothing(set in machines(), seed: u64) {
        let set = format!("{set} cache.llc.size=1536");
        let mut program = Program::new(seed, 128);
        program.commands(40).push("workload uniform count=60 writes=100%\ncrash");
        let lines = program.script.lines().count();
        for time in unit_times(&set, &format!("{}recover", program.script), lines) {
            let again = format!("after {} ps crash\nrecover\n", time + 1);
            assert_honest(&set, &format!("{}{again}recover\n{again}recover\nrecover\nexpect ok\naudit\nexpect ok", program.script));
        }
    }
}

#[test]
fn a_cut_inside_recovery_really_interrupts_it() {
    let set = "drain.scheme=horus-slm cache.llc.size=4KiB";
    let report = run(set, "fill sparse\ncrash\nafter 3 us crash\nrecover\nread 0");
    assert!((1.0..64.0).contains(&report.metrics["recovery.lines"]));
    assert_eq!(report.results, []);
}

#[test]
fn a_line_dirty_in_two_levels_recovers_to_its_newest_value() {
    // The two other writes push 0x0 out of the two-line L1, dirty, before it is written again.
    let script = "write 0 \"old\"\nwrite 0x40 \"a\"\nwrite 0x80 \"b\"\nwrite 0 \"new\"\ncrash\nrecover\nflush all\nread 0\nexpect value \"new\"";
    for pair in LOSSLESS {
        assert_honest(&format!("{pair} cache.levels=2"), script);
    }
}

#[test]
fn what_is_not_saved_is_lost() {
    let cached = "write 0x40 \"text\"\ncrash\nrecover\nread 0x40";
    let flushed = "write 0x40 \"text\"\nflush 0x40\ncrash\nrecover\nread 0x40";
    let queued = "write 0x40 \"text\"\nafter 100 ns crash\nflush 0x40\nrecover\nread 0x40";
    for (set, script, grade) in [
        ("drain.scheme=adr memory.protection=none", cached, Stale),
        ("drain.scheme=none memory.protection=none", flushed, Ok),
        ("drain.scheme=none memory.protection=none", queued, Stale),
        ("drain.scheme=adr memory.protection=none", queued, Ok),
        ("drain.scheme=adr memory.protection=ctr", flushed, Corrupt),
        ("drain.scheme=adr memory.protection=bmt", flushed, Detected),
        ("drain.scheme=adr memory.protection=ctr memory.metadata.write_through=true", flushed, Ok),
        ("drain.scheme=adr memory.tree.update=lazy memory.metadata.write_through=true", queued, Ok),
        ("memory.technology=dram", flushed, Stale),
    ] {
        assert_eq!(outcomes(set, script), [Ok, grade], "{set}");
    }
}

#[test]
fn only_an_unpowered_aes_engine_leaks() {
    let script = "write 0x40 \"secret\"\ncrash\nscan \"secret\"\nrecover\nscan memory \"secret\"";
    for pair in LOSSLESS.iter().filter(|pair| !pair.contains("=none")) {
        let while_off = if pair.contains("eadr-plain") { Leaked } else { Hidden };
        assert_eq!(outcomes(pair, script), [while_off, Ok, Hidden], "{pair}");
    }
}

#[test]
fn dram_keeps_its_bytes_only_for_its_remanence() {
    let script = "write 0 \"secret\"\nflush all\ncrash\nwait 4 s\nscan memory \"secret\"\nwait 2 s\nscan memory \"secret\"";
    assert_eq!(outcomes("memory.technology=dram memory.protection=none", script), [Leaked, Hidden]);
}

#[test]
fn every_used_bit_of_the_vault_is_guarded() {
    // Ten lines leave both the address block and the MAC block partly filled.
    let dirty: String =
        (0..10).map(|line| format!("write {} \"line {line}\"\n", line * 64)).collect();
    for scheme in HORUS {
        let mut script = format!("{dirty}crash\n");
        let mut flips = 0;
        for (target, bits) in [("vault", 512), ("vault-mac", 64), ("vault-address", 64)] {
            for (line, bit) in (0..10).flat_map(|line| (0..bits).map(move |bit| (line, bit))) {
                let flip =
                    format!("tamper {target} {line} byte {} xor {}\n", bit / 8, 1 << (bit % 8));
                script += &format!("{flip}recover\n{flip}");
                flips += 1;
            }
        }
        script += "read 0\nrecover\naudit";
        let expected = [vec![Detected; flips + 1], vec![Ok, Ok]].concat();
        assert!(
            outcomes(&format!("{scheme} cache.llc.size=1KiB"), &script) == expected,
            "{scheme}"
        );
    }
}

#[test]
fn a_line_drained_in_place_is_the_one_that_the_attacker_flips() {
    let script = "write 0x40 \"balance=100\"\ncrash\ntamper vault 0 byte 8 xor 8\nrecover\nread 0x40\nexpect value \"balance=900\"";
    for scheme in ["sepencr", "eadr-plain"] {
        assert_honest(&format!("drain.scheme={scheme} memory.protection=ctr"), script);
    }
}

#[test]
fn a_spliced_or_older_vault_is_detected() {
    let older = |what| {
        format!(
            "fill sparse\ncrash\ncapture old {what}\nrecover\nfill sparse\ncrash\nreplay old\nrecover"
        )
    };
    for scheme in HORUS {
        assert_eq!(outcomes(scheme, &older("vault")), [Ok, Detected]);
        assert_eq!(outcomes(scheme, &older("vault 3")), [Ok, Detected]);
        assert_eq!(
            outcomes(
                scheme,
                "fill sparse\ncrash\nsplice vault 0 vault 1\nsplice vault-address 0 vault-address 1\nrecover"
            ),
            [Detected]
        );
    }
    assert_eq!(outcomes("memory.tree.update=lazy", &older("vault")), [Ok, Detected]);
    assert_eq!(
        outcomes("memory.tree.update=lazy", "fill sparse\ncrash\ntamper vault 0\nrecover\nread 0"),
        [Detected, Detected]
    );
}

#[test]
fn the_reported_energy_is_the_smallest_battery_that_loses_nothing() {
    let script = "fill sparse\ncrash\nrecover\naudit";
    for pair in LOSSLESS {
        let energy = run(pair, script).metrics["drain.energy_j"];
        assert_eq!(
            outcomes(&format!("{pair} drain.battery={energy}J"), script),
            [Ok, Ok],
            "{pair}"
        );
        assert_eq!(
            run(&format!("{pair} drain.battery={}J", energy * 0.999), script).metrics["drain.battery.flat"],
            1.0
        );
        let starved = run(&format!("{pair} drain.battery={}J", energy * 0.3), script);
        assert!(starved.metrics["drain.energy_j"] <= energy * 0.3, "{pair}");
        let is_guarded = ["horus", "=bmt", "=merkle"].iter().any(|word| pair.contains(word));
        assert_eq!(starved.results[0].outcome == Detected, is_guarded, "{pair}");
        assert_ne!(starved.results[1].outcome, Ok, "{pair}");
    }
}

#[test]
fn the_program_cannot_run_without_power() {
    assert!(problem("", "crash\nread 0").fix.contains("recover"));
    assert_eq!(problem("drain.scheme=sepencr", "").remedy["memory.protection"], "ctr");
    assert_eq!(
        problem("drain.scheme=horus-dlm memory.protection=ctr", "").remedy["memory.protection"],
        "bmt"
    );
}

#[test]
fn drains_and_recoveries_can_be_stepped_back_through() {
    for set in [
        "memory.tree.update=lazy",
        "drain.scheme=horus-dlm drain.battery=20uJ",
        "drain.scheme=sepencr memory.protection=ctr",
        "memory.technology=dram",
    ] {
        assert_seeks_match_play(set, "fill sparse\ncrash\nrecover\naudit");
    }
}
