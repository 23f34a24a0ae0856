//! Random queued I/O against a plain map.

use super::*;
use crate::support::*;
use offchip_core::kernel::Time;
use offchip_core::kernel::random::rng;
use offchip_core::nvme::Opcode;
use offchip_core::protocol::Outcome;
use offchip_core::storage::{Content, Request};
use rand::RngExt;
use std::collections::BTreeMap;

fn machines() -> impl Iterator<Item = String> {
    let shapes = [String::new(), TIGHT.into(), WIDE.into(), format!("{TIGHT} {WIDE} {CRAMPED}")];
    PROTECTIONS.into_iter().flat_map(move |protection| {
        shapes.clone().map(|shape| format!("storage.protection={protection} {shape}"))
    })
}

#[test]
fn overlapping_requests_take_effect_in_the_order_in_which_they_were_made() {
    for (set, seed) in machines().zip(0..) {
        let (mut random, mut map) = (rng(seed, "requests", 0), BTreeMap::new());
        let (mut requests, mut sectors_read) = (Vec::new(), 0);
        for number in 0..60 {
            let (lba, sectors) = (random.random_range(20..54), random.random_range(1..10));
            let opcode = if random.random_bool(0.5) { Opcode::Read } else { Opcode::Write };
            let text = format!("request {number}");
            match opcode {
                Opcode::Write => map.extend((lba..lba + sectors).map(|lba| (lba, text.clone()))),
                _ => sectors_read += sectors,
            }
            requests.push(Request {
                content: Content::Text(text.as_bytes().into()),
                thread: random.random_range(0..4),
                ..Request::new(opcode, lba, sectors, Time::from_ns(number * 700))
            });
        }
        let checks =
            map.iter().map(|(lba, text)| format!("disk read {lba}\nexpect value \"{text}\"\n"));
        let mut run = begin(&set, &format!("wait 1 s\nflush all\n{}", checks.collect::<String>()));
        requests.into_iter().for_each(|request| _ = run.world.submit_io(request));
        finish(&mut run);
        let world = &run.world;
        assert!(world.findings.expectations.iter().all(|check| check.1 == Some(true)), "{set}");
        assert_eq!(world.observer.grades.0, [sectors_read + map.len() as u64, 0, 0, 0, 0], "{set}");
        assert_eq!(alarms_of(world), 0, "{set}");
    }
}

#[test]
fn both_fidelities_agree() {
    let script = "fio rw=randrw bs=1536 zipf=1 iodepth=4 numjobs=2 number_ios=25\nflush all\n\
                  fio rw=read bs=4k iodepth=2 number_ios=6\ndisk sync";
    for set in machines() {
        let [real, timing] = ["real", "timing"]
            .map(|fidelity| assert_honest(&format!("{set} fidelity={fidelity}"), script));
        assert_eq!(counts_and_times(&real), counts_and_times(&timing), "{set}");
        assert_eq!(real.metrics["reads"], real.metrics["reads.ok"], "{set}");
    }
}

#[test]
fn every_memory_protection_and_drain_carries_the_rings() {
    let memories = ["none", "tme", "tme-mk", "ctr", "ctr-mac", "merkle"].map(String::from);
    let drains = ["eadr-cme", "sepencr"].map(|drain| format!("ctr drain.scheme={drain}"));
    for memory in memories.into_iter().chain(drains) {
        for protection in ["dm-integrity", "d-shield"] {
            let set = format!("storage.protection={protection} memory.protection={memory}");
            assert_honest(&set, "fio rw=randrw iodepth=3 number_ios=30\naudit\nexpect ok");
        }
    }
}

#[test]
fn a_quick_request_overtakes_a_slow_one() {
    let mut run = begin(WIDE, "wait 1 s\ntamper sector 0");
    let [long, short] = [(0, 6), (64, 1)].map(|(lba, sectors)| {
        run.world.submit_io(Request {
            thread: sectors as usize,
            ..Request::new(Opcode::Read, lba, sectors, Time::ZERO)
        })
    });
    finish(&mut run);
    let ended: Vec<u64> = run.world.take_ended_io().iter().map(|ended| ended.id).collect();
    assert_eq!(ended, [short, long]);
}

#[test]
fn a_full_block_buffer_stalls_the_dma() {
    let stalls = |sectors| {
        let set = format!("storage.protection=d-shield storage.buffer.sectors={sectors}");
        run(&set, "fio iodepth=3").metrics["storage.stalls"]
    };
    assert!(stalls(1) > 0.0);
    assert_eq!(stalls(6), 0.0);
}

#[test]
fn dm_integrity_finds_its_tags_across_interleaved_areas() {
    let script = "fio rw=write offset=16380k size=8k bs=3k number_ios=once\ndisk write 69999 \"last\"\n\
                  flush all\ndisk read 65536\naudit\nexpect ok\ntamper sector 32768\naudit";
    let found = outcomes("storage.protection=dm-integrity drive.size=35000KiB", script);
    assert_eq!(found, [Outcome::Ok, Outcome::Ok, Outcome::Detected]);
}
