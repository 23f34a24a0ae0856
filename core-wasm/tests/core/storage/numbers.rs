//! Counts and times against closed forms.

use crate::support::*;

/// A host and link that cost nothing, before a drive that takes 10.5 µs to read.
const FREE: &str = "preset=d-shield memory.protection=none memory.dram.latency=0 \
    cache.l1.latency=0 cache.llc.latency=0 host.submit=0 host.complete=0 pcie.latency=0 \
    pcie.bandwidth=unlimited storage.crypt.handoff=9us storage.tags.handoff=1us";

fn metric(set: &str, script: &str, key: &str) -> f64 {
    assert_honest(set, script).metrics[key]
}

#[test]
fn a_free_host_leaves_only_the_drive_and_the_cipher() {
    let response = |protection| {
        let set = format!("{FREE} storage.protection={protection}");
        metric(&set, "fio number_ios=10", "io.p99_response_ns")
    };
    assert_eq!(response("none"), 10_500.0);
    let cipher = 4096.0 / (1800.0 * 1_048_576.0) * 1e9;
    assert!((response("dm-crypt") - (10_500.0 + 9_000.0 + cipher)).abs() < 0.01);
}

#[test]
fn the_link_bounds_the_bandwidth() {
    let set = format!("{FREE} storage.protection=none pcie.bandwidth=100MB/s");
    let rate = metric(&set, "fio rw=read bs=64k iodepth=4 number_ios=40", "io.bytes_per_second");
    assert!((rate / (1e8 * 256.0 / 280.0) - 1.0).abs() < 0.01, "{rate}");
}

#[test]
fn the_parts_of_a_response_add_up_to_it() {
    for protection in super::PROTECTIONS {
        let set = format!("preset=d-shield storage.protection={protection}");
        for script in
            ["fio rw=randrw iodepth=8 number_ios=40", "fio rw=rw bs=256k number_ios=2\ndisk sync"]
        {
            let metrics = run(&set, script).metrics;
            let parts = metrics.iter().filter(|(key, _)| key.starts_with("io.spent_ns."));
            let sum: f64 = parts.map(|(_, part)| part).sum();
            assert!((sum / metrics["io.mean_response_ns"] - 1.0).abs() < 1e-6, "{set}: {script}");
        }
    }
}

#[test]
fn a_sync_is_no_part_of_any_response() {
    for protection in super::PROTECTIONS {
        let parts = |script| {
            let set = format!("preset=d-shield storage.protection={protection}");
            let metrics = run(&set, script).metrics.into_iter();
            metrics.filter(|(key, _)| key.starts_with("io.spent_ns")).collect::<Vec<_>>()
        };
        assert_eq!(parts("disk write 5 \"a\"\ndisk sync"), parts("disk write 5 \"a\""));
    }
}

#[test]
fn a_queue_before_the_drive_is_waiting() {
    let set = format!("{FREE} storage.protection=none nvme.queues=1 nvme.queue_depth=1");
    let metrics = run(&set, "fio iodepth=4 number_ios=4").metrics;
    assert_eq!(metrics["io.spent_ns.drive"], 10_500.0);
    assert_eq!(metrics["io.spent_ns.waiting"], 10_500.0 * (0.0 + 1.0 + 2.0 + 3.0) / 4.0);

    let script = "requests poisson count=100 rate=1000000 writes=0%";
    let metrics = run("preset=fessd drive.direct=true drive.direct_depth=1", script).metrics;
    let (waiting, drive) = (metrics["io.spent_ns.waiting"], metrics["io.spent_ns.drive"]);
    assert!((drive * 100.0 / metrics["time_ns"] - 1.0).abs() < 0.01, "{drive}");
    assert!((waiting / (49.5 * (drive - 1_000.0)) - 1.0).abs() < 0.1, "{waiting}");
}

#[test]
fn each_software_layer_slows_requests_of_every_length() {
    for options in
        ["read bs=4k", "read bs=64k", "read bs=128k", "randread bs=512k", "write bs=128k"]
    {
        let times = ["none", "dm-crypt", "dm-integrity"].map(|protection| {
            let set = format!("preset=d-shield storage.protection={protection}");
            run(&set, &format!("fio rw={options} number_ios=6")).metrics["time_ns"]
        });
        assert!(times.is_sorted(), "{options}: {times:?}");
    }
}

#[test]
fn metadata_takes_a_sector_in_32_and_a_tree_above() {
    let sectors = [25, 19, 13, 7, 1, 0].map(|bits| (1u64 << bits) as f64).iter().sum::<f64>();
    assert_eq!(metric("preset=d-shield", "disk sync", "storage.metadata_bytes"), sectors * 512.0);
}

#[test]
fn a_sequential_read_fetches_one_cmac_block_for_every_16_kib() {
    let metrics = run("preset=d-shield", "fio rw=read size=256k number_ios=once iodepth=4").metrics;
    assert_eq!(metrics["storage.metadata_io.cmac_reads"], 16.0);
    assert_eq!(metrics["storage.metadata_io.tree_reads"], 5.0);
}

#[test]
fn the_cmac_blocks_of_one_command_come_in_one_command() {
    let reads = |script| metric("preset=d-shield", script, "storage.metadata_io.cmac_reads");
    assert_eq!(reads("fio rw=read bs=128k number_ios=2\ndisk read 0"), 2.0);
    assert_eq!(reads("disk write 64 \"x\"\nmetrics reset\nfio rw=read bs=128k number_ios=1"), 2.0);
}

#[test]
fn streams_a_power_of_two_apart_fetch_each_node_once() {
    // Each of four jobs has its own nodes on three levels; they share two more, and the top one.
    let script = "fio rw=read numjobs=4 number_ios=40 verify=false";
    assert_eq!(metric("preset=d-shield", script, "storage.metadata_io.tree_reads"), 15.0);
}

#[test]
fn at_depth_the_drive_alone_bounds_random_d_shield_reads() {
    let script = "fio rw=randread numjobs=4 iodepth=32 number_ios=150 verify=false";
    let metrics = run("preset=d-shield", script).metrics;
    let busy = (metrics["nvme.commands"] + metrics["storage.metadata_io"]) * 10_500.0 / 8.0;
    assert!((1.0..1.05).contains(&(metrics["time_ns"] / busy)), "{} {busy}", metrics["time_ns"]);
}

#[test]
fn hyb_is_no_faster_than_no_protection() {
    for work in ["rw=read", "rw=read bs=64k", "rw=read size=16k", "rw=rw size=16k"] {
        let [none, hyb] = ["none", "d-shield-hyb"].map(|protection| {
            let set = format!("preset=d-shield storage.protection={protection}");
            metric(&set, &format!("fio {work} number_ios=40"), "time_ns")
        });
        assert!(hyb >= none, "{work}: {hyb} against {none}");
    }
}

#[test]
fn a_sequential_mix_reads_and_writes_from_positions_of_their_own() {
    let events = events("", "fio rw=rw bs=512 number_ios=20");
    for verb in ["read", "write"] {
        let asked = format!("asks to {verb} sector ");
        let lbas = events.iter().filter_map(|event| event.caption.split_once(&asked));
        let lbas: Vec<usize> =
            lbas.map(|(_, rest)| rest.split(',').next().unwrap().parse().unwrap()).collect();
        assert!(lbas.len() > 1 && lbas.iter().copied().eq(0..lbas.len()), "{verb}: {lbas:?}");
    }
}

#[test]
fn dm_integrity_writes_data_twice() {
    let set = "preset=d-shield storage.protection=dm-integrity";
    // Journal, data and tags for each write, and one fetch of their shared tag sector.
    assert_eq!(metric(set, "fio rw=write number_ios=8", "nvme.commands"), 8.0 * 3.0 + 1.0);
}

#[test]
fn hyb_saves_the_change_of_key() {
    let pads = |protection, verify| {
        let set = format!("preset=d-shield storage.protection={protection} fio.verify={verify}");
        metric(&set, "fio number_ios=1", "memory.pads")
    };
    // For each of 8 sectors: 8 pads to decrypt and 8 to encrypt, against 1 for Hyb's record.
    assert_eq!(pads("d-shield", false) - pads("d-shield-hyb", false), 8.0 * 15.0);
    // A load costs 8 more under either, and Hyb reads its record.
    assert_eq!(pads("d-shield", true) - pads("d-shield-hyb", true), 8.0 * 14.0);
}

#[test]
fn pro_serves_a_revisited_footprint_from_memory() {
    let script = "fio rw=read size=16k number_ios=once\nfio rw=read offset=16k size=8k number_ios=once\n\
                  metrics reset\nfio rw=read size=8k number_ios=once";
    let commands = |protection| {
        let set = format!("storage.protection={protection} storage.memory_cache.size=4KiB");
        metric(&set, script, "storage.metadata_io.cmac_reads")
    };
    assert_eq!((commands("d-shield-hyb"), commands("d-shield-pro")), (2.0, 0.0));
}

#[test]
fn dm_integrity_adds_the_time_of_its_tags_to_the_cipher() {
    let software = |protection| {
        let set = format!("{FREE} storage.protection={protection} storage.tags.rate=500MB/s");
        metric(&set, "fio number_ios=1", "storage.software_ns")
    };
    assert!((software("dm-integrity") - software("dm-crypt") - 4096.0 * 2.0 - 1000.0).abs() < 0.01);
}

#[test]
fn a_reset_forgets_the_lookups_of_tags_but_keeps_the_tags() {
    assert_metrics(
        "storage.protection=dm-integrity",
        "disk read 0\ndisk read 1\nmetrics reset\ndisk read 2",
        &[("storage.tag_cache.hits", 1), ("storage.tag_cache.misses", 0)],
    );
}

#[test]
fn a_cold_write_checks_and_renews_its_whole_path_and_a_flush_stores_it() {
    // The CMAC block and two nodes are each checked and hashed again, and the sector gets a MAC.
    let expected = [
        ("storage.hashes", 3 + 3 + 1),
        ("storage.metadata_io.cmac_writes", 1),
        ("storage.cmac_cache.writebacks", 1),
        ("storage.metadata_io.tree_writes", 2),
        ("storage.tree_cache.writebacks", 2),
    ];
    assert_metrics("storage.protection=d-shield", "disk write 5 \"x\"\nflush all", &expected);
}
