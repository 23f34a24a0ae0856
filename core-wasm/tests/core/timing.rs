//! Times and counts against closed forms.

use crate::support::*;

const LOOKUPS_NS: f64 = (2.0 + 20.0 + 32.0) / 4.0;

#[test]
fn a_cached_counter_hides_the_pad_behind_the_fetch() {
    let time = |set: &str, script| run(&format!("preset=horus {set}"), script).metrics["time_ns"];
    let warm = "read 0\nmetrics reset\nread 0x40";
    assert_eq!(time("memory.protection=none", warm), LOOKUPS_NS + 150.0);
    assert_eq!(time("memory.protection=ctr", warm), LOOKUPS_NS + 150.0 + 10.0);
    assert_eq!(time("memory.protection=ctr machine.overlap=true", warm), LOOKUPS_NS + 150.0);
    assert_eq!(time("memory.protection=bmt machine.overlap=true", warm), LOOKUPS_NS + 150.0 + 40.0);
}

#[test]
fn a_cold_read_on_the_serial_machine_is_the_sum_of_its_parts() {
    let metrics = run("preset=horus", "read 0").metrics;
    // Data, MAC, counters and eight nodes; a hash for the MAC, the counters and each node.
    assert_eq!(metrics["memory.reads"], 11.0);
    assert_eq!(metrics["time_ns"], LOOKUPS_NS + 11.0 * 150.0 + 10.0 * 40.0 + 10.0);
}

#[test]
fn eager_hashes_the_whole_path_and_lazy_nothing() {
    let updates = |update| {
        let set = format!("preset=horus memory.tree.update={update}");
        run(&set, "write 0 \"x\"\nflush 0").metrics["memory.hashes.tree_update"]
    };
    assert_eq!((updates("eager"), updates("lazy")), (9.0, 0.0));
}

#[test]
fn an_overflow_rewrites_the_whole_page() {
    let writes = |count| run("preset=horus", &"write 0 \"x\"\nflush 0\n".repeat(count)).metrics["memory.writes.data"];
    assert_eq!((writes(127), writes(128)), (127.0, 127.0 + 64.0));
}

#[test]
fn outstanding_misses_overlap_unless_pointers_are_chased() {
    let time = |workload: &str, misses: u32| {
        let set = format!(
            "preset=horus memory.protection=none machine.overlap=true memory.banks=64 core.outstanding_misses={misses}"
        );
        run(&set, &format!("workload {workload} count=1000 writes=0")).metrics["time_ns"]
    };
    assert_eq!(time("uniform", 1), 1000.0 * (LOOKUPS_NS + 150.0));
    assert!(time("uniform", 4) < 0.3 * time("uniform", 1));
    assert_eq!(time("chase", 4), time("chase", 1));
}

#[test]
fn metadata_takes_the_room_that_its_layout_implies() {
    let share = |name| run(&format!("preset=horus memory.protection={name}"), "").metrics["memory.metadata_share"];
    let (counters, macs, tree) = (1.0 / 64.0, 1.0 / 8.0, 8.0 / 7.0);
    let expected = [counters, counters + macs, (counters + macs) * tree, counters * tree + macs];
    for (name, expected) in COUNTER_MODES.into_iter().zip(expected) {
        assert!((share(name) - expected).abs() < 1e-6, "{name}");
    }
}

#[test]
fn a_flush_waits_for_the_eager_path_to_reach_the_root() {
    let time = |update| {
        let set = format!(
            "preset=horus machine.overlap=true hash.latency=1us memory.tree.update={update}"
        );
        run(&set, "write 0 \"x\"\nmetrics reset\nflush 0").metrics["time_ns"]
    };
    // Eager hashes the counters and eight nodes in turn, beside the pad and MAC that lazy awaits.
    assert_eq!(time("eager") - time("lazy"), 9.0 * 1000.0 - (10.0 + 1000.0));
}
