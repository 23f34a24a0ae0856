//! The memory's tree: its shape, its updates and its flush.

use crate::support::*;
use offchip_core::kernel::random::rng;
use offchip_core::protocol::EventKind;
use rand::RngExt;
use std::collections::BTreeSet;

#[test]
fn a_node_guards_just_the_lines_of_its_children() {
    for arity in [2, 3] {
        let rows = last_frame(&format!("memory.tree.arity={arity}"), "", None).stage.memory.rows;
        let cells: Vec<_> = rows.iter().flat_map(|row| &row.cells).collect();
        assert_eq!((cells[0].first_line, cells[0].lines), (0, 128));
        for node in cells.iter().filter(|cell| cell.place.part == "node") {
            let children = cells.iter().filter(|cell| cell.parent.as_ref() == Some(&node.place));
            let below = children.flat_map(|child| child.first_line..child.first_line + child.lines);
            assert!(below.eq(node.first_line..node.first_line + node.lines), "{}", node.label);
        }
    }
}

#[test]
fn nodes_of_several_lines_pass_their_checks_from_boot_and_after_a_drain() {
    // Twelve hashes leave a node's second line half empty.
    for arity in [12, 16] {
        for drain in ["drain.scheme=horus-slm", "memory.tree.update=lazy"] {
            let set = format!(
                "{drain} memory.tree.arity={arity} memory.counters.per_block=1 cache.tree.ways=2"
            );
            let mut program = Program::new(arity, 128);
            program.commands(60).push("crash\nrecover\nexpect ok\nflush all").read_everything();
            assert_honest(&set, &program.script);
        }
    }
}

#[test]
fn an_eager_tree_hashes_a_path_for_each_write_and_nothing_for_an_eviction() {
    let script = format!("{}flush all", writes((0..128).step_by(4)));
    // The counter block and three nodes.
    assert_metrics(
        "cache.tree.size=64 cache.tree.ways=1",
        &script,
        &[("memory.hashes.tree_update", 32 * 4)],
    );
}

#[test]
fn a_lazy_flush_writes_each_node_above_the_written_lines_once() {
    let mut random = rng(1, "lines", 0);
    let lines: Vec<u64> = (0..100).map(|_| random.random_range(0..1 << 21)).collect();
    // A counter block has 64 lines, and 32 GiB take eight levels of arity eight.
    let above = |line: u64| (1..=8).map(move |level| (level, line / 64 / 8u64.pow(level)));
    let nodes = lines.iter().copied().flat_map(above).collect::<BTreeSet<_>>().len() as u64;
    let script = format!("{}flush all", writes(lines));
    assert_metrics("preset=horus", &script, &[("memory.writes.tree", nodes)]);
}

#[test]
fn the_chip_holds_a_cache_and_a_key_for_each_kind_of_metadata_and_the_root() {
    let sizes = "cache.counter.size=256 cache.mac.size=512 cache.tree.size=1024";
    for (protection, bytes) in
        [("ctr", 256 + 16), ("ctr-mac", 256 + 512 + 2 * 16), ("bmt", 256 + 512 + 1024 + 3 * 16 + 8)]
    {
        let set = format!("memory.protection={protection} {sizes}");
        assert_metrics(&set, "", &[("memory.on_chip_bytes", bytes)]);
    }
}

#[test]
fn a_block_is_said_to_have_passed_only_if_the_tree_covers_it() {
    for (protection, part, is_covered) in [
        ("ctr", "counter-cache", false),
        ("bmt", "counter-cache", true),
        ("bmt", "mac-cache", false),
        ("merkle", "mac-cache", true),
    ] {
        let events = events(&format!("memory.protection={protection}"), "read 0");
        let fill = events.iter().find(|e| e.kind == EventKind::Fill && e.at.part == part).unwrap();
        assert_eq!(fill.caption.contains("passed"), is_covered, "{}", fill.caption);
    }
}
