//! What is checked and when, and what follows a check that fails.

use crate::support::*;
use offchip_core::protocol::{DataKind, EventKind, Outcome};

#[test]
fn dm_integrity_makes_tags_on_a_write_and_checks_them_on_a_read() {
    let about_tags = |script| -> Vec<EventKind> {
        let events = events("memory.protection=none storage.protection=dm-integrity", script);
        events
            .iter()
            .filter(|event| event.at.part == "host-core" && event.data == DataKind::Mac)
            .map(|event| event.kind)
            .collect()
    };
    assert_eq!(about_tags("disk write 5 \"x\""), [EventKind::Hash]);
    assert_eq!(about_tags("disk read 5"), [EventKind::Check]);
    assert_eq!(about_tags("tamper sector 5\ndisk read 5"), [EventKind::Alarm]);
}

#[test]
fn the_journal_mends_a_sector_from_its_newest_entry() {
    // `fio` leaves an entry for each sector in a slot of its own; `disk write` uses the first slot.
    for lba in 0..3 {
        let script = format!(
            "fio rw=write bs=512 iodepth=3 number_ios=3\ndisk write {lba} \"newest\"\nflush all\n\
             crash\ntamper sector {lba}\nrecover\ndisk read {lba}\nexpect value \"newest\""
        );
        assert_honest("storage.protection=dm-integrity", &script);
    }
}

#[test]
fn damage_to_a_sector_never_brings_back_an_older_journal_entry() {
    for (lba, later) in (0..3).flat_map(|lba| (1..5).map(move |later| (lba, later))) {
        let script = format!(
            "fio rw=write bs=512 iodepth=3 number_ios=3\ndisk write {lba} \"newest\"\n{}\
             disk sync\nflush all\ncrash\ntamper sector {lba}\nrecover\ndisk read {lba}",
            "disk write 9 \"other\"\n".repeat(later)
        );
        assert_eq!(last_outcome("storage.protection=dm-integrity", &script), Outcome::Detected);
    }
}

#[test]
fn one_failed_check_is_one_alarm() {
    let attacks = [
        ("sector 5", "disk read 5"),
        ("sector-mac 5", "disk read 5"),
        ("sector-mac 5", "disk write 5 \"x\""),
        ("sector-node 2 5", "fio rw=write number_ios=1"),
        ("ring submission", "disk write 5 \"x\""),
    ];
    for (protection, (target, access)) in
        super::SHIELDS.iter().flat_map(|s| attacks.map(|a| (s, a)))
    {
        let script = format!("disk write 5 \"kept\"\nflush all\ntamper {target}\n{access}");
        let report = run(&format!("storage.protection={protection}"), &script);
        assert_eq!(report.results[0].outcome, Outcome::Detected, "{protection}: {script}");
        assert_eq!(report.metrics["alarms"], 1.0, "{protection}: {script}");
    }
}

#[test]
fn no_sector_of_a_command_reaches_memory_after_one_has_failed() {
    let set = "storage.protection=d-shield-hyb nvme.max_transfer=2KiB";
    for bad in 0..4 {
        let script = format!("tamper sector {bad}\nfio rw=read bs=2k number_ios=1");
        assert_metrics(set, &script, &[("storage.hybrid.adopted", bad)]);
    }
}

#[test]
fn a_cmac_block_is_written_back_if_dirty_and_dropped_if_clean() {
    let set = "storage.protection=d-shield storage.cmac_cache.size=512 storage.cmac_cache.ways=1";
    let events = events(set, "disk write 0 \"x\"\ndisk read 8\ndisk read 16");
    let evictions = events.iter().filter(|event| event.kind == EventKind::Evict);
    let found: Vec<_> = evictions.map(|event| (&*event.label, &*event.at.part)).collect();
    assert_eq!(found, [("CM0", "drive-port"), ("CM1", "cmac-cache")]);
}

#[test]
fn a_disk_line_changes_nothing_for_the_lines_before_it() {
    let before = format!("{}flush all\nread 0x40\nread 0x1fc0\n", writes([1, 17, 40, 127]));
    for design in choices("memory.protection") {
        let set = format!("memory.protection={design}");
        let told = |script: &str| {
            let own =
                events(&set, script).into_iter().filter(|event| (1..=7).contains(&event.line));
            own.map(|event| (event.caption, event.at, event.time_ns)).collect::<Vec<_>>()
        };
        assert_eq!(told(&before), told(&format!("{before}disk write 5 \"x\"")), "{design}");
    }
}

#[test]
fn a_write_that_a_cut_left_in_doubt_is_stale_if_it_comes_back_later() {
    let mut seen = Vec::new();
    for cut in (0..200).step_by(10) {
        let script = format!(
            "after {cut} us crash\ndisk write 2 \"doubtful\"\nwait 1 ms\nrecover\ncapture old disk\n\
             disk write 2 \"later\"\nflush all\nreplay old\ndisk read 2"
        );
        seen.push(last_outcome("storage.protection=dm-crypt", &script));
    }
    assert!(seen.iter().all(|&outcome| outcome == Outcome::Stale), "{seen:?}");
}
