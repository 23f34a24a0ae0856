//! Every allowed combination of schemes at once: programs, I/O, crashes and attacks.

use crate::support::*;
use offchip_core::protocol::Outcome::Detected;
use offchip_core::simulation::analyse;
use rand::RngExt;
use std::collections::BTreeMap;

fn product(keys: &[&str]) -> Vec<String> {
    keys.iter().fold(vec![String::new()], |sets, key| {
        let with = |set| choices(key).into_iter().map(move |value| format!("{set} {key}={value} "));
        sets.into_iter().flat_map(with).collect()
    })
}

/// Each allowed memory, drain and storage scheme together, with the drives taking turns.
fn machines() -> impl Iterator<Item = (String, u64)> {
    let hosts = product(&["memory.protection", "drain.scheme", "storage.protection"]);
    let allowed = hosts.into_iter().filter(|set| analyse(&scenario(set, "")).problems.is_empty());
    let drives = product(&["drive.model", "drive.encryption"]);
    allowed.zip(0..).map(move |(host, number)| {
        let drive = &drives[(number + number / 8) % drives.len()];
        let shape = if number % 3 == 0 {
            format!("{CRAMPED} memory.tree.update=lazy")
        } else {
            String::new()
        };
        (format!("{host} {drive} {shape}"), number as u64)
    })
}

fn program(set: &str, seed: u64) -> String {
    let survives = !set.contains("scheme=none") && !set.contains("scheme=adr");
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
    let attacks = [
        (&["protection=ctr-mac", "=merkle", "=bmt"][..], "tamper data 0x80\nread 0x80".into()),
        (&["=merkle", "=bmt"], rollback("memory", "write 0x80", "read 0x80")),
        (&["=dm-integrity", "=d-shield"], "tamper sector 3\ndisk read 3".into()),
        (&["=d-shield"], rollback("disk", "disk write 3", "disk read 3")),
        (&["=horus"], "write 0 \"dirty\"\ncrash\ntamper vault 0\nrecover".into()),
    ];
    for (set, seed) in machines() {
        for (_, attack) in
            attacks.iter().filter(|attack| attack.0.iter().any(|word| set.contains(word)))
        {
            let script = format!("{}flush all\n{attack}", program(&set, seed));
            assert_eq!(last_outcome(&set, &script), Detected, "{set}\n{attack}");
        }
    }
}
