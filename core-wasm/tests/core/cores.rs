//! Windows, pipelines and several cores, against closed forms.

use crate::support::*;
use offchip_core::kernel::random::rng;
use rand::RngExt;

/// A cycle is 1 ns, and a miss takes 100.
const PLAIN: &str = "preset=server core.frequency=1GHz core.ipc=1 cache.levels=1 cache.llc.latency=10ns \
    memory.dram.latency=90ns memory.banks=1024 memory.protection=none core.outstanding_misses=64";

fn time(set: &str, script: &str) -> f64 {
    run(set, script).metrics["time_ns"]
}

#[track_caller]
fn assert_near(ours: f64, expected: f64) {
    assert!((ours / expected - 1.0).abs() < 0.01, "{ours} against {expected}");
}

#[test]
fn the_window_and_the_slots_bound_the_misses_in_flight() {
    let each = |set: &str, gap: u64| {
        let script = format!("workload sequential count=4000 writes=0% gap={gap}");
        time(&format!("{PLAIN} {set}"), &script) / 4000.0
    };
    // The window fills behind each load, and the rest of the gap follows its answer.
    assert_near(each("core.window=40", 199), 100.0 + 200.0 - 40.0);
    assert_near(each("core.window=40", 9), 100.0 / 4.0);
    assert_near(each("core.window=1000", 199), 200.0);
    assert_near(each("core.outstanding_misses=5", 0), 100.0 / 5.0);
    assert_near(each("core.outstanding_misses=1", 199), 100.0 + 199.0);
}

#[test]
fn a_hit_waits_for_a_block_that_is_still_on_its_way() {
    // The store's miss does not hold up the window, but the load of its line does.
    supply("reload", " S 0,8\n L 8,8\n L 1000,8\n");
    assert_eq!(time(&format!("{PLAIN} core.window=1"), "trace reload"), 200.0);
    // Both lines need the counter block that the first one fetches, and then a pad.
    let set = format!("{PLAIN} memory.protection=ctr aes.latency=40ns");
    let metrics = run(&set, "workload sequential count=2 writes=0%").metrics;
    assert_eq!(metrics["cache.mean_miss_ns"], (130.0 + 129.0) / 2.0);
    assert_eq!(metrics["cache.mean_miss_ns.memory"], 90.0);
}

#[test]
fn an_engine_takes_one_line_in_each_interval() {
    let report = |set: &str| {
        let set = format!("{PLAIN} memory.protection=tme aes.latency=40ns {set}");
        run(&set, "workload sequential count=4000 writes=0%")
    };
    for (set, each) in [
        ("aes.units=1 aes.interval=10ns", 10.0),
        ("aes.units=2 aes.interval=10ns", 5.0),
        ("aes.units=2 aes.interval=latency", 20.0),
    ] {
        let report = report(set);
        assert_near(report.metrics["time_ns"], 4000.0 * each);
        assert_near(report.metrics["utilisation.aes"], 1.0);
        assert_eq!(report.bottleneck.unwrap().name, "aes");
    }
}

#[test]
fn the_report_names_what_limits_a_run() {
    for (set, script, name) in [
        ("", "workload chase count=500", "latency"),
        ("", "workload uniform count=100 gap=100000", "core"),
        ("core.outstanding_misses=2 memory.protection=none", "workload uniform", "misses"),
        ("memory.channels=1 memory.protection=sgx", "workload uniform cores=4", "bus"),
        ("memory.banks=2", "workload uniform", "banks"),
        ("hash.units=1 hash.interval=latency", "workload uniform", "hash"),
    ] {
        let report = run(&format!("preset=server {set}"), script);
        assert_eq!(report.bottleneck.unwrap().name, name, "{script}: {:?}", report.metrics);
    }
    let disk = run(
        "preset=d-shield storage.protection=dm-crypt",
        "fio numjobs=4 iodepth=16 number_ios=50",
    );
    assert_eq!(disk.bottleneck.unwrap().name, "host");
}

#[test]
fn a_slower_memory_never_makes_a_memory_bound_run_faster() {
    let ladders = [
        ["50ns", "70ns", "200ns", "3000ns"].map(|time| format!("memory.dram.latency={time}")),
        [8, 4, 2, 1].map(|channels| format!("memory.channels={channels}")),
    ];
    for (design, work) in
        [("none", "join"), ("bmt", "pagerank"), ("sgx", "bfs"), ("ctr", "uniform")]
    {
        for ladder in &ladders {
            let times = ladder.each_ref().map(|memory| {
                let set = format!(
                    "preset=server memory.protection={design} cache.llc.size=512KiB {memory}"
                );
                time(&set, &format!("workload {work} count=3000 cores=4"))
            });
            assert!(times.is_sorted(), "{design}, {work}: {times:?}");
        }
    }
}

#[test]
fn channels_beyond_what_a_program_can_use_cost_it_nothing() {
    let time = |channels| {
        let set = format!("preset=server memory.protection=none memory.channels={channels}");
        time(&set, "workload pagerank footprint=1GiB count=10000")
    };
    let times = [3, 4, 6, 8, 16].map(time);
    assert!(times.is_sorted_by(|fewer, more| *more < fewer * 1.01), "{times:?}");
}

#[test]
fn aligned_vms_do_not_share_sets_of_the_counter_cache() {
    let script = "workload sequential count=1000 writes=0% gap=50 vms=18";
    assert!(
        run("preset=tme-mk memory.protection=ctr-mac", script).metrics["cache.counter.hit_rate"]
            > 0.95
    );
}

#[test]
fn copies_and_mixes_run_side_by_side_and_are_measured_after_their_warm_up() {
    let reads =
        |count: u64| (0..count).map(|n| format!("199 R {:#x} 0x0\n", n * 64)).collect::<String>();
    supply("long", &reads(300));
    supply("short", &reads(100));
    let set = format!("{PLAIN} core.outstanding_misses=1");
    let alone = run(&set, "trace long warmup=100 count=150").metrics;
    let copies = run(&set, "trace long cores=4 warmup=100 count=150").metrics;
    assert_eq!([alone["memory.reads"], copies["memory.reads"]], [150.0, 600.0]);
    assert_eq!([alone["core.mpki"], alone["time_ns"]], [5.0, 150.0 * (199.0 + 90.0)]);
    assert_near(copies["time_ns"], alone["time_ns"]);
    assert_near(copies["core.mean_ipc"], 200.0 / 289.0);
    let mix = run(&set, "trace short cores=3 with=next\ntrace long").metrics;
    assert_eq!(mix["memory.reads"], 600.0);
    assert_near(mix["time_ns"], 300.0 * 289.0);
    // A core that ends early is judged by its own time, and one with no warm-up waits for the others'.
    assert_near(mix["core.ipc_0"], 200.0 / 289.0);
    let uneven = run(&set, "trace long warmup=250 with=next\ntrace short").metrics;
    assert_eq!(uneven["memory.reads"], 150.0);

    for (script, words) in [
        ("trace long cores=5", "needs 5 cores"),
        ("trace short cores=4 with=next\ntrace long", "needs 5 cores"),
        ("trace long with=next", "No `trace` line follows"),
        ("trace long warmup=300", "leaves nothing"),
        ("trace long count=0", "cannot be"),
        ("trace long pages=anywhere", "not a way to place pages"),
        ("workload bfs footprint=8GiB", "too small to give 4 cores"),
        ("workload uniform cores=2 vms=2", "both given"),
    ] {
        assert!(problem(&set, script).cause.contains(words), "{script}");
    }
}

#[test]
fn a_virtual_trace_s_pages_are_scattered_unless_it_says_otherwise() {
    supply("pages", &(0..512).map(|page| format!(" L {:x},8\n", page * 4096)).collect::<String>());
    let nodes =
        |script| run("preset=server memory.protection=sc-64", script).metrics["memory.reads.tree"];
    // Packed, 512 counter blocks have eight parents and one path above those.
    assert_eq!(nodes("trace pages pages=packed"), 8.0 + 3.0);
    assert!(nodes("trace pages") > 900.0);
    assert_honest("preset=server", "vm create guest size=4MiB\nas guest\ntrace pages");
}

#[test]
fn cores_that_share_lines_always_read_the_latest_value() {
    let mut random = rng(1, "sharing", 0);
    let mut access = |_| {
        let kind = if random.random_bool(0.4) { 'S' } else { 'L' };
        format!(" {kind} {:x},8\n", random.random_range(0..48) * 64)
    };
    supply("shared", &(0..600).map(&mut access).collect::<String>());
    for (levels, inclusive) in [(2, true), (2, false), (3, true), (3, false)] {
        for drain in ["eadr", "horus-slm", "sepencr"] {
            let protection = if drain == "sepencr" { "ctr" } else { "bmt" };
            let set = format!(
                "core.count=3 core.outstanding_misses=4 cache.levels={levels} cache.inclusive={inclusive} \
                 fidelity=real drain.scheme={drain} memory.protection={protection}"
            );
            let work = "trace shared cores=3 pages=as-is\n";
            let script = format!(
                "{work}crash\nrecover\n{work}fill sparse\ncrash\nrecover\n{work}audit\nexpect ok"
            );
            let metrics = assert_honest(&set, &script).metrics;
            assert_eq!(metrics["reads.stale"] + metrics["reads.corrupt"], 0.0, "{set}");
        }
    }
}

#[test]
fn the_programs_span_the_miss_rates_that_papers_study() {
    let mpki = |name| {
        let script = format!("workload {name} footprint=256MiB warmup=10000 count=5000");
        run("preset=server memory.protection=none cache.llc.size=2MiB", &script).metrics["core.mpki"]
    };
    let rates = ["kv", "stencil", "pagerank", "join"].map(mpki);
    assert!(rates.is_sorted() && rates[0] < 2.5, "{rates:?}");
    // A tuple takes 37 instructions, a bucket, and a quarter each of two lines.
    assert!((rates[3] / (1500.0 / 37.0) - 1.0).abs() < 0.03);
}
