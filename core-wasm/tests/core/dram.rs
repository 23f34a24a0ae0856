//! DDR memory against its timings, and against DRAMsim3.

use crate::support::*;
use offchip_core::kernel::random::rng;
use rand::RngExt;

/// One channel, and a core whose cycle is the memory's.
const CHANNEL: &str =
    "preset=server memory.channels=1 memory.protection=none core.frequency=1587.3016MHz";
const CYCLE_NS: f64 = 0.63;

/// Each request is a line, whether it is written, and its cycle.
fn replay(set: &str, requests: impl Iterator<Item = (u64, bool, u64)>) -> [f64; 3] {
    let line = |(line, is_write, cycle): (u64, bool, u64)| {
        format!("{:#x} {} {cycle}\n", line * 64, if is_write { "WRITE" } else { "READ" })
    };
    supply("requests", &requests.map(line).collect::<String>());
    let metrics = run(&format!("{CHANNEL} {set}"), "trace requests pages=as-is").metrics;
    ["mean_read_ns", "bytes_per_second", "row_hit_rate"]
        .map(|name| metrics[&format!("memory.{name}")])
}

#[test]
fn an_idle_read_takes_the_sum_of_its_timings() {
    for (model, cycle_ns, row_lines, [cl, rcd, rp, burst]) in [
        ("ddr4-3200", CYCLE_NS, 128 * 32, [22.0, 22.0, 22.0, 4.0]),
        ("ddr5-4800", 0.416, 64 * 128, [40.0, 39.0, 39.0, 8.0]),
    ] {
        let second = |line: u64| {
            let script = format!("read 0\nwait 100 ns\nmetrics reset\nread {}", line * 64);
            run(&format!("{CHANNEL} memory.dram.model={model}"), &script).metrics["memory.mean_read_ns"]
        };
        // The same row, another bank, and another row of the same bank.
        for (line, opening) in [(1, 0.0), (128, rcd), (row_lines, rp + rcd)] {
            // It waits for an edge of the clock, and a cycle to be chosen.
            let waiting = second(line) / cycle_ns - (opening + cl + burst);
            assert!((1.0..2.0).contains(&waiting), "{model}, line {line}: {waiting}");
        }
    }
}

#[test]
fn bandwidth_is_what_the_tightest_timing_allows() {
    // Refresh takes a rank for tRP + tRFC in every tREFI, and its rows must then open again.
    let available = 1.0 - (22.0 + 560.0 + 22.0) / 12_480.0;
    type Pattern = fn(u64) -> u64;
    let patterns: [(&str, f64, Pattern); 4] = [
        ("the burst, over bank groups", 4.0, |n| n % 4 * 128 + n / 4 % 128),
        ("tCCD_L, in one row", 8.0, |n| n % 128),
        ("tFAW, in one rank", 34.0 / 4.0, |n| n % 16 * 128 + n / 16 * 4096),
        ("tRC, in one bank", 52.0 + 22.0, |n| n * 4096),
    ];
    for (limit, cycles, line) in patterns {
        let [_, rate, _] = replay("", (0..20_000).map(|n| (line(n), false, 0)));
        let expected = available * 64e9 / (cycles * CYCLE_NS);
        assert!((rate / expected - 1.0).abs() < 0.02, "{limit}: {rate} against {expected}");
    }
}

#[test]
fn latency_and_bandwidth_are_near_dramsim3_s() {
    // From DRAMsim3 at 2981759 with DDR4_8Gb_x8_3200.ini: is random, gap, writes, ns and GB/s.
    for (is_random, gap, writes, ns, gigabytes) in [
        (false, 100, 0.0, 27.3, 1.02),
        (false, 20, 0.3, 35.6, 5.08),
        (false, 8, 0.0, 59.5, 12.70),
        (false, 8, 0.3, 90.6, 12.70),
        (false, 0, 0.0, f64::NAN, 16.86),
        (false, 0, 0.3, f64::NAN, 17.52),
        (true, 100, 0.3, 52.2, 1.02),
        (true, 20, 0.0, 60.3, 5.08),
        (true, 8, 0.0, 78.2, 12.69),
        (true, 8, 0.3, 98.5, 12.70),
        (true, 0, 0.0, f64::NAN, 20.61),
        (true, 0, 0.3, f64::NAN, 18.80),
    ] {
        let mut random = rng(1, "dram", 0);
        let request = |n| {
            let line = if is_random { random.random_range(0..1 << 27) } else { n };
            (line, random.random_bool(writes), n * gap)
        };
        let [latency, rate, hits] = replay("", (0..30_000).map(request));
        let case = format!("{is_random} {gap} {writes}: {latency} ns, {rate} B/s");
        assert!(
            gap == 0 || (latency / ns - 1.0).abs() < if gap < 20 { 0.25 } else { 0.1 },
            "{case}"
        );
        assert!((rate / 1e9 / gigabytes - 1.0).abs() < 0.15, "{case}");
        assert!(if is_random { hits < 0.01 } else { hits > 0.97 }, "{case}");
    }
}

#[test]
fn metadata_closes_a_row_of_data() {
    let script = "read 0\nread 0x40\nmetrics reset\nread 0x200";
    let set = "preset=server memory.channels=1 memory.protection=ctr-mac";
    assert_metrics(set, script, &[("memory.row_conflicts", 1), ("memory.data_rows_closed", 1)]);
    let latest = last_frame(set, script, None).stage.dram.unwrap().latest.unwrap();
    assert_eq!((latest.closed.unwrap().label, latest.opened.label), ("Data", "MACs"));
}

#[test]
fn writes_that_wait_for_a_batch_are_read_back_and_reach_memory() {
    for (seed, set) in (0..).zip([
        "memory.dram.model=ddr4-3200 memory.channels=1 memory.queue.entries=1",
        "memory.dram.model=ddr4-3200 memory.channels=3 memory.protection=synergy",
        "memory.dram.model=ddr5-4800 memory.queue.entries=64 memory.protection=sgx",
    ]) {
        let mut program = Program::new(seed, 1024);
        program.push("workload uniform count=3000 start=64KiB").commands(300).read_everything();
        let set = format!(
            "memory.technology=dram memory.size=128KiB core.outstanding_misses=8 fidelity=real {set}"
        );
        assert_honest(&set, &program.push("flush all\naudit\nexpect ok").script);
    }
}

#[test]
fn a_latency_of_its_own_gives_a_scenario_the_fixed_device() {
    let set = "preset=tme-mk memory.protection=none memory.dram.latency=70ns";
    assert_metrics(set, "read 0", &[("memory.mean_read_ns", 70)]);
}

#[test]
fn a_miss_on_an_idle_channel_spends_its_time_in_memory_and_keeps_one_bank_busy() {
    for (line, opening) in [(1, 0.0), (128, 22.0), (128 * 32, 44.0)] {
        let script = format!("read 0\nwait 100 ns\nmetrics reset\nread {}", line * 64);
        let metrics = run(CHANNEL, &script).metrics;
        let cycles = metrics["cache.mean_miss_ns.memory"] / CYCLE_NS;
        assert!((cycles - (1.0 + opening + 22.0 + 4.0)).abs() < 0.01, "line {line}: {cycles}");
        let busy = metrics["utilisation.banks"] * 32.0 * metrics["time_ns"] / CYCLE_NS;
        let row_cycle = if line == 1 { 0.0 } else { 52.0 + 22.0 };
        assert!((busy - row_cycle).abs() < 0.1, "line {line}: {busy}");
        assert_eq!(metrics["memory.data_rows_closed"], 0.0);
    }
}

#[test]
fn a_cut_loses_writes_that_wait_for_a_batch_and_the_machine_runs_on() {
    let set = "memory.technology=dram memory.dram.model=ddr4-3200 memory.queue.entries=64 \
               memory.protection=none drain.scheme=none core.outstanding_misses=8";
    for cut in (50..1000).step_by(50) {
        let script = format!(
            "after {cut} ns crash\nworkload uniform count=400 writes=100%\nrecover\n\
             write 0 \"after\"\nflush all\nread 0\nexpect value \"after\""
        );
        assert_honest(set, &script);
    }
}

#[test]
fn writes_hold_a_read_up_only_once_they_fill_half_of_the_queue() {
    let read_after = |writes: u64| {
        let requests = (0..writes).map(|line| (line, true, 0)).chain([(128, false, 0)]);
        replay("memory.queue.entries=32", requests)[0]
    };
    assert_eq!(read_after(15), read_after(0));
    assert!(read_after(16) > read_after(0) + 12.0 * CYCLE_NS);
}

#[test]
fn a_bank_shows_its_row_from_the_step_that_opens_it_and_the_time_that_took() {
    let set = "memory.technology=dram memory.dram.model=ddr4-3200 memory.protection=none";
    let frames = crate::stepping::assert_seeks_match_play(set, "read 0");
    let views: Vec<_> = frames.into_iter().map(|frame| frame.stage.dram.unwrap()).collect();
    assert!(views.iter().all(|view| view.latest.is_some() || *view == views[0]));
    // A cycle to be chosen, tRCD, CL and the burst: 49 cycles.
    assert_eq!(views.last().unwrap().latest.as_ref().unwrap().time, "30.87 ns");
}

#[test]
fn a_cached_copy_answers_a_miss_that_a_trace_recorded() {
    supply("requests", "0x0 READ 0\n");
    let metrics =
        run(CHANNEL, "write 0 \"new\"\nmetrics reset\ntrace requests pages=as-is").metrics;
    assert_eq!([metrics["memory.reads"], metrics["reads.ok"]], [0.0, 1.0]);
}

#[test]
fn the_write_queue_never_holds_more_than_its_entries() {
    let set = "memory.queue.entries=2 core.outstanding_misses=8";
    let (mut simulation, steps) = finished(set, &(writes([0, 16, 32, 48]) + "flush all"));
    let queued = (1..=steps).map(|step| simulation.frame(step, None).stage.controller.queue.len());
    assert_eq!(queued.max(), Some(2));
}
