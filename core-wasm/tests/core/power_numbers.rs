//! A drain's counts and times against what its mechanism implies.

use crate::support::*;

#[test]
fn the_vault_follows_its_closed_form_at_any_cache_size() {
    for (llc, ways) in [(3u64 << 20, 12), (1 << 20, 16)] {
        let lines = (llc + (64 << 10) + (2 << 20)) / 64;
        let (eighth, sixty_fourth) = (lines.div_ceil(8), lines.div_ceil(64));
        for (scheme, macs, hashes) in
            [("slm", eighth, lines), ("dlm", sixty_fourth, lines + eighth)]
        {
            let set = format!(
                "preset=horus drain.scheme=horus-{scheme} cache.llc.size={llc} cache.llc.ways={ways}"
            );
            let metrics = run(&set, "fill sparse\ncrash\nrecover").metrics;
            let blocks = lines + eighth + macs;
            let expected = [
                ("drain.lines", lines),
                ("drain.reads", 0),
                ("drain.writes", blocks),
                ("drain.hashes", hashes),
                ("drain.time_ns", blocks * 500 + hashes * 40 + lines * 10),
                ("recovery.lines", lines),
                ("recovery.time_ns", blocks * 150 + hashes * 40 + lines * 10),
            ];
            for (key, value) in expected {
                assert_eq!(metrics[key], value as f64, "{set} {key}");
            }
            let energy = blocks as f64 * 531.8e-9 + 10.0 * metrics["drain.time_ns"] * 1e-9;
            assert!((metrics["drain.energy_j"] / energy - 1.0).abs() < 1e-9);
        }
    }
}

#[test]
fn an_inclusive_hierarchy_drains_only_its_last_level() {
    let set = "preset=horus memory.protection=none cache.inclusive=true cache.llc.size=4MiB";
    assert_eq!(run(set, "fill sparse\ncrash").metrics["drain.writes"], 65536.0);
}

#[test]
fn the_whole_horus_machine_comes_back() {
    let report = assert_honest(
        "preset=horus drain.scheme=horus-dlm",
        "fill sparse\ncrash\nrecover\naudit\nexpect ok",
    );
    assert_eq!(report.metrics["audit.ok"], 295_936.0);
}

#[test]
fn sepencr_saves_its_lines_and_two_whole_buffers() {
    let metrics =
        run("preset=sepencr cache.llc.size=1MiB cache.counter.size=64KiB", "fill sparse\ncrash")
            .metrics;
    let bytes = f64::from((1 << 20) + (1 << 17) + (1 << 16));
    assert_eq!((metrics["drain.writes"] * 64.0, metrics["drain.pads"]), (bytes, 0.0));
    assert!(
        (metrics["drain.energy_j"] - (bytes * 11.228e-9 + f64::from(1 << 20) * 800e-15)).abs()
            < 1e-12
    );
}

#[test]
fn encrypted_caches_pay_a_pad_on_every_hit() {
    let hit = |scheme| {
        run(&format!("preset=sepencr drain.scheme={scheme}"), "read 0\nmetrics reset\nread 0")
            .metrics["time_ns"]
    };
    assert_eq!(hit("eadr-cme") - hit("sepencr"), 40.0);
}

#[test]
fn persistent_structures_survive_a_crash_and_time_alike_in_both_fidelities() {
    for structure in ["array", "queue", "btree", "hash", "rbtree"] {
        let script = format!(
            "workload {structure} count=60 transaction=128\ncrash\nrecover\naudit\nexpect ok"
        );
        for set in ["drain.scheme=eadr-cme memory.protection=ctr", "drain.scheme=horus-dlm"] {
            let (real, timing) =
                (assert_honest(set, &script), run(&format!("{set} fidelity=timing"), &script));
            assert_eq!(counts_and_times(&real), counts_and_times(&timing));
            assert!(real.metrics["core.accesses"] >= 60.0 * 16.0);
        }
    }
}
