//! Power cuts and forged rings, between any two units.

use super::*;
use crate::support::*;
use offchip_core::kernel::Time;
use offchip_core::kernel::random::rng;
use offchip_core::memory::LineAddr;
use offchip_core::protocol::Outcome;
use rand::RngExt;

const WORK: &str = "fio rw=randrw rwmixread=25 size=12k zipf=0.5 iodepth=3 number_ios=7";

/// A copy of the run after each `every`th unit of its first line.
fn interruptions(mut run: Run, every: usize) -> Vec<Run> {
    let mut copies = Vec::new();
    while run.unit() && run.world.k.recorder.line <= 1 {
        copies.push(run.clone());
    }
    copies.into_iter().skip(2).step_by(every).collect()
}

#[test]
fn a_write_in_flight_reads_old_or_new_with_no_alarm_and_no_pad_repeats() {
    let script = format!("{WORK}\nrecover\naudit\n{WORK}\ncrash\nrecover\nflush all\naudit");
    let drains = [
        (String::new(), 1),
        (format!("memory.technology=dram {TIGHT}"), 7),
        (format!("drain.scheme=horus-dlm {TIGHT}"), 7),
        (format!("drain.scheme=horus-slm {WIDE}"), 11),
    ];
    for protection in ["dm-crypt", "dm-integrity", "d-shield", "d-shield-pro"] {
        for (drain, every) in &drains {
            let set = format!("storage.protection={protection} {drain}");
            let mut first = begin(&set, &script);
            first.world.k.wiretap.watch_pads();
            for (number, mut run) in interruptions(first, *every).into_iter().enumerate() {
                run.world.outage.armed = Some(run.world.k.now);
                finish(&mut run);
                let mut outcomes = run.world.findings.outcomes.iter();
                assert!(outcomes.all(|found| found.1 == Outcome::Ok), "{set}, cut {number}");
                assert_eq!(alarms_of(&run.world), 0, "{set}, cut {number}");
                assert!(run.world.k.wiretap.repeated_pads().is_empty(), "{set}");
            }
        }
    }
}

#[test]
fn without_its_journal_dm_integrity_can_lose_a_sector() {
    let set = "storage.protection=dm-integrity storage.tags.journal=false";
    let cuts = interruptions(begin(set, &format!("{WORK}\nrecover\naudit")), 5);
    let alarms = cuts.into_iter().map(|mut run| {
        run.world.outage.armed = Some(run.world.k.now);
        finish(&mut run);
        alarms_of(&run.world)
    });
    assert!(alarms.sum::<u64>() > 0);
}

#[test]
fn dirty_storage_metadata_survives_only_a_drain_that_saves_it() {
    let script = "disk write 5 \"kept\"\ncrash\nrecover\ndisk read 5";
    let saving = ["eadr", "eadr-plain", "eadr-cme", "sepencr", "horus-slm", "horus-dlm"];
    for scheme in saving.into_iter().chain(["none", "adr"]) {
        let memory = if scheme.starts_with("horus") { "ctr-mac" } else { "ctr" };
        let set =
            format!("storage.protection=d-shield drain.scheme={scheme} memory.protection={memory}");
        let expected = if saving.contains(&scheme) { Outcome::Ok } else { Outcome::Detected };
        for technology in ["pcm", "dram"] {
            let set = format!("{set} memory.technology={technology}");
            assert_eq!(outcomes(&set, script), [expected; 2], "{set}");
            let synced = script.replace("crash", "disk sync\ncrash");
            assert_eq!(outcomes(&set, &synced), [Outcome::Ok; 2], "{set}");
        }
    }
    let energy = |protection| run(&format!("storage.protection={protection}"), script).metrics["drain.energy_j"];
    assert!(energy("d-shield") > energy("none"));
}

#[test]
fn a_synced_drive_needs_no_battery_and_a_lost_tree_is_reported_at_every_boot() {
    let reboot = "crash\nrecover\ndisk read 5\ndisk read 999";
    for protection in SHIELDS {
        let set = format!("preset=d-shield storage.protection={protection} drain.battery=0J");
        let script = format!("disk write 5 \"v1\"\ndisk sync\n{reboot}");
        assert_eq!(outcomes(&set, &script), [Outcome::Ok; 3], "{set}");
        let script = format!("disk write 5 \"v1\"\ncrash\nrecover\n{reboot}");
        assert_eq!(outcomes(&set, &script), [Outcome::Detected; 4], "{set}");
    }
}

#[test]
fn forged_rings_never_hang_and_never_fool_checked_memory() {
    let mut random = rng(1, "rings", 0);
    for memory in ["none", "ctr", "bmt"] {
        for protection in ["none", "dm-integrity", "d-shield"] {
            let set = format!(
                "memory.protection={memory} storage.protection={protection} {WIDE} \
                 storage.buffer.sectors=2 cache.llc.size=128"
            );
            let (script, mut alarms) = (format!("{WORK} bs=2k\n{WORK}"), 0);
            for mut run in interruptions(begin(&format!("{set} fidelity=real"), &script), 4) {
                let world = &mut run.world;
                let map = world.machine.storage.as_ref().unwrap().fabric.map;
                let areas =
                    [map.submission_ring(0), map.completion_ring(0), map.list(0)..map.list(3)];
                for address in areas.into_iter().flat_map(|area| area.step_by(64)) {
                    let block = LineAddr::holding(address).block();
                    world.machine.memory.flush(&mut world.k, Time::ZERO, LineAddr(block.index));
                    let device = world.machine.device_mut();
                    while !device.queue.is_empty() {
                        device.retire_oldest(&mut world.k);
                    }
                    let mut line = device.store.get(block);
                    line[random.random_range(0..64)] ^= 1 << random.random_range(0..8);
                    device.store.put(&world.k, block, &line);
                }
                finish(&mut run);
                alarms += alarms_of(&run.world);
                if memory == "bmt" {
                    assert_eq!(run.world.observer.grades.0[3..], [0, 0], "{set}");
                }
            }
            assert!(alarms > 0, "{set}");
        }
    }
}

#[test]
fn a_bad_ring_costs_one_command_and_a_reset() {
    let after = "disk read 5\ndisk read 5\nexpect nvme.resets == 1";
    let attacks = [
        ("bmt", "tamper ring submission"),
        ("bmt", "tamper ring completion"),
        ("tme", "tamper ring completion"),
    ];
    for (memory, attack) in attacks {
        let set = format!("memory.protection={memory} storage.protection=d-shield");
        let report = run(&set, &format!("disk write 5 \"kept\"\nflush all\n{attack}\n{after}"));
        let found: Vec<Outcome> = report.results.iter().map(|result| result.outcome).collect();
        if memory == "bmt" {
            assert_eq!(found, [Outcome::Detected, Outcome::Ok], "{attack}");
            assert!(report.expectations[0].passed, "{attack}");
        } else {
            // The drive overwrites the 16 B that the flip garbled.
            assert_eq!(found, [Outcome::Ok, Outcome::Ok]);
        }
    }
}
