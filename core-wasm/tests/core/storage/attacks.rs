use super::*;
use crate::stepping::assert_seeks_match_play;
use crate::support::*;
use offchip_core::protocol::Outcome::{self, *};

const SETTLE: &str = "disk sync\nflush all";

fn attacked(set: &str, before_update: &str, attack: &str) -> Outcome {
    let script = format!(
        "disk write 5 \"balance=100\"\ndisk write 9 \"another\"\n{SETTLE}\n{before_update}\n\
         disk write 5 \"balance=5\"\n{SETTLE}\n{attack}"
    );
    last_outcome(set, &script)
}

#[test]
fn the_attack_table_holds() {
    let attacks = [
        ("", "scan \"balance\""),
        ("", "tamper sector 5\ndisk read 5"),
        ("", "splice sector 5 sector 9\ndisk read 5"),
        ("capture old sector 5", "replay old\ndisk read 5"),
        ("capture old block 5", "replay old\ndisk read 5"),
        ("capture old disk", "replay old\ndisk read 5"),
    ];
    for protection in PROTECTIONS {
        let expected = match protection {
            "none" => [Leaked, Corrupt, Corrupt, Stale, Stale, Stale],
            "dm-crypt" => [Hidden, Corrupt, Corrupt, Stale, Stale, Stale],
            "dm-integrity" => [Hidden, Detected, Detected, Detected, Stale, Stale],
            _ => [Hidden, Detected, Detected, Detected, Detected, Detected],
        };
        for drive in
            ["drive.encryption=none", "drive.encryption=encrypted-buffer drive.model=flash"]
        {
            let set = format!("storage.protection={protection} {drive}");
            let found = attacks.map(|(before, attack)| attacked(&set, before, attack));
            assert_eq!(found, expected, "{set}");
        }
    }
}

#[test]
fn metadata_and_untouched_sectors_are_guarded_and_alarm_again() {
    for protection in SHIELDS.into_iter().chain(["dm-integrity"]) {
        let mut attacks = vec![("sector 40", 40), ("sector-mac 5", 5), ("sector-mac 40", 40)];
        if protection != "dm-integrity" {
            attacks.extend([("sector-node 1 5", 5), ("sector-node 2 40", 40)]);
        }
        for (target, lba) in attacks {
            let script = format!(
                "disk write 5 \"kept\"\n{SETTLE}\ncapture good disk\ntamper {target}\n\
                 disk read {lba}\ndisk read {lba}\nreplay good\ndisk read {lba}"
            );
            let found = outcomes(&format!("storage.protection={protection}"), &script);
            assert_eq!(found, [Detected, Detected, Ok], "{protection}, {target}");
        }
    }
}

#[test]
fn a_sector_replayed_with_its_mac_fools_tags_but_not_the_tree() {
    let (before, attack) =
        ("capture data sector 5\ncapture mac sector-mac 5", "replay data\nreplay mac\ndisk read 5");
    assert_eq!(attacked("storage.protection=dm-integrity", before, attack), Stale);
    assert_eq!(attacked("storage.protection=d-shield", before, attack), Detected);
}

#[test]
fn hyb_keeps_its_own_copy_of_a_seal_when_the_sector_is_rewritten() {
    // The second request rewrites sector 0 from another buffer. The last write must then open
    // the first buffer, which still holds the old sector 0.
    let script = "disk read 0\nfio rw=rw rwmixread=50 size=1k iodepth=3 number_ios=9\nflush all\n\
                  disk write 1 \"new\"\nflush all\naudit\nexpect ok\n\
                  expect storage.hybrid.converted >= 1";
    assert_honest("storage.protection=d-shield-hyb", script);
}

#[test]
fn bad_requests_are_refused_with_a_fix() {
    let cases = [
        ("", "disk read 64", "below 64"),
        ("", "fio size=64k", "raise `drive.size`"),
        ("", "fio offset=32k", "Lower `size` or `offset`"),
        ("", "fio bs=32k numjobs=2", "Lower `bs`"),
        ("", "fio rw=random", "rand"),
        ("", "stand-in databse", "database"),
        ("", "tamper sector-mac 0", "d-shield"),
        ("storage.protection=d-shield", "tamper sector-node 3 0", "1 to 2"),
        ("storage.protection=d-shield-hyb memory.protection=ctr", "", "bmt"),
        ("storage.protection=d-shield-pro memory.counters.per_block=12", "", "to 8"),
        ("nvme.max_transfer=1MiB", "", "`nvme.max_transfer`"),
        ("nvme.buffer_offset=512", "", "448 B"),
    ];
    for (set, script, fix) in cases {
        let problem = problem(set, script);
        assert!(problem.fix.contains(fix), "{set} {script}: {problem:?}");
    }
}

#[test]
fn stepping_back_through_queued_io_gives_the_same_frames() {
    for protection in ["dm-integrity", "d-shield-pro"] {
        let script = "fio rw=randrw iodepth=3 number_ios=5\ntamper sector 3\ndisk read 3";
        assert_seeks_match_play(&format!("storage.protection={protection}"), script);
    }
}
