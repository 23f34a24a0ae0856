//! Every allowed combination of schemes at once: programs, I/O, crashes and attacks.

use crate::parts::designs;
use crate::support::*;
use offchip_core::promises;
use offchip_core::protocol::Outcome::{Corrected, Detected};
use offchip_core::protocol::Promise::{self, Durability, Freshness, Integrity};
use offchip_core::scenario::Settings;
use rand::RngExt;
use std::collections::BTreeMap;

/// Each allowed memory, drain and storage scheme together, with the drives taking turns.
fn machines() -> impl Iterator<Item = (String, u64)> {
    let hosts = allowed(&["memory.protection", "drain.scheme", "storage.protection"]);
    let drives = allowed(&["drive.model", "drive.encryption"]);
    hosts.into_iter().zip(0..).map(move |(host, number)| {
        let drive = &drives[(number + number / 8) % drives.len()];
        let shape = if number % 3 == 0 {
            format!("{CRAMPED} memory.tree.update=lazy")
        } else {
            String::new()
        };
        (format!("{host} {drive} {shape}"), number as u64)
    })
}

type Promises = fn(&Settings) -> Vec<Promise>;

fn program(set: &str, seed: u64) -> String {
    let survives = promises::power_loss(&settings(set)).contains(&Durability);
    let (mut program, mut disk) = (Program::new(seed, 128), BTreeMap::new());
    for round in 0..12 {
        let [written, read] = [(); 2].map(|()| program.random.random_range(0..40));
        disk.insert(written, format!("sector text {round}"));
        program.commands(8).push(&format!("disk write {written} \"{}\"", disk[&written]));
        if survives && program.random.random_bool(0.3) {
            program.push("crash\nrecover\nexpect ok");
        }
        let value = disk.get(&read).cloned().unwrap_or_default();
        program.push(&format!("disk read {read}\nexpect value \"{value}\""));
    }
    program.push("fio rw=randrw iodepth=3 number_ios=12\ndisk sync\nflush all\naudit\nexpect ok");
    program.script
}

#[test]
fn honest_runs_match_plain_maps_in_both_fidelities_and_repeat_exactly() {
    for (set, seed) in machines() {
        let script = program(&set, seed);
        let real = assert_honest(&set, &script);
        let timing = run(&format!("{set} fidelity=timing"), &script);
        assert_eq!(counts_and_times(&real), counts_and_times(&timing), "{set}");
        assert_eq!(run(&set, &script), real, "{set}");
    }
}

#[test]
fn every_promised_attack_is_caught() {
    let rollback = |what, write: &str, read| {
        format!("capture old {what}\n{write} \"newer\"\ndisk sync\nflush all\nreplay old\n{read}")
    };
    let while_off =
        |attack, line| format!("write 0 \"dirty\"\ncrash\n{attack}\nrecover\nread {line}");
    let attacks: [(Promises, _, String); 6] = [
        (promises::memory, Integrity, "tamper data 0x80\nread 0x80".into()),
        (promises::memory, Freshness, rollback("memory", "write 0x80", "read 0x80")),
        (promises::storage, Integrity, "tamper sector 3\ndisk read 3".into()),
        (promises::storage, Freshness, rollback("disk", "disk write 3", "disk read 3")),
        (promises::power_loss, Integrity, while_off("tamper data 0x80", 0x80)),
        (
            promises::power_loss,
            Freshness,
            format!("capture old memory\n{}", while_off("replay old", 0)),
        ),
    ];
    for (set, seed) in machines() {
        let settings = settings(&set);
        for (promises, promise, attack) in &attacks {
            if promises(&settings).contains(promise) {
                let script = format!("{}flush all\n{attack}", program(&set, seed));
                let outcome = last_outcome(&set, &script);
                assert!(matches!(outcome, Detected | Corrected), "{outcome:?}: {set}\n{attack}");
            }
        }
    }
}

#[test]
fn designs_of_random_parts_match_plain_maps_under_every_drain_and_disk() {
    let hosts = allowed(&["drain.scheme", "storage.protection"]);
    for (host, skipped) in hosts.iter().zip((0..20).cycle()) {
        for (set, seed) in designs(host, skipped + 2).skip(skipped) {
            assert_honest(&set, &program(&set, seed));
        }
    }
}
