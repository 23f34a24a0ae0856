//! The vault's room, its registers, its small tree, and where recovery puts its lines.

use crate::support::*;
use offchip_core::protocol::EventKind;
use offchip_core::protocol::Outcome::*;

const HORUS: [&str; 2] = ["drain.scheme=horus-slm", "drain.scheme=horus-dlm"];

#[test]
fn the_vault_has_room_for_every_line_on_chip_and_no_more() {
    // 128 slots for data, and 4 in each of the three metadata caches.
    let (lines, metadata) = (140, 12);
    let blocks = |count: u64| count.div_ceil(8);
    for (set, room) in [
        ("drain.scheme=horus-slm", lines + 2 * blocks(lines)),
        ("drain.scheme=horus-dlm", lines + blocks(lines) + blocks(blocks(lines))),
        ("memory.tree.update=lazy", metadata + blocks(metadata)),
        ("memory.tree.update=eager", 0),
    ] {
        let set = format!("{set} cache.llc.size=8KiB");
        assert_metrics(&set, "crash", &[("drain.off_chip_bytes", room * 64)]);
    }
}

#[test]
fn dc_counts_every_line_ever_drained_and_edc_those_in_the_vault() {
    let twice = "fill sparse\ncrash\nrecover\ncrash";
    for (script, dc, edc) in [
        ("fill sparse\ncrash", "8", "8"),
        ("fill sparse\ncrash\nrecover", "8", "0"),
        (twice, "16", "8"),
    ] {
        let registers = last_frame(HORUS[0], script, None).stage.power.unwrap().registers;
        let shown: Vec<_> = registers.iter().map(|field| (&*field.name, &*field.value)).collect();
        assert_eq!(shown, [("DC", dc), ("eDC", edc)], "{script}");
    }
}

#[test]
fn the_count_goes_on_chip_before_the_first_line_leaves() {
    let first_of_drain = |script| {
        let mut drain = events(HORUS[0], script).into_iter();
        drain.find(|event| event.kind == EventKind::Power);
        drain.next().map(|event| (event.kind, event.at.part)).unwrap()
    };
    assert_eq!(first_of_drain("fill sparse\ncrash"), (EventKind::Update, "drain-registers".into()));
    // With nothing to save, the chip just goes dark.
    assert_eq!(first_of_drain("crash").0, EventKind::Power);
}

#[test]
fn recovery_reads_lines_to_the_controller_and_the_rest_to_registers() {
    let events = events(HORUS[0], "fill sparse\ncrash\nrecover");
    for (part, to, count) in [
        ("vault", "controller", 8),
        ("vault-address", "drain-registers", 1),
        ("vault-mac", "drain-registers", 1),
    ] {
        let reads = events.iter().filter(|e| e.from.as_ref().is_some_and(|from| from.part == part));
        assert_eq!(reads.map(|event| &*event.at.part).collect::<Vec<_>>(), vec![to; count]);
    }
}

#[test]
fn the_small_tree_is_eight_ary_and_guards_every_line() {
    // Each line written has a counter block of its own, and all share MAC blocks by eights.
    let set = "memory.tree.update=lazy memory.counters.per_block=1 cache.counter.size=8KiB \
               cache.mac.size=1KiB cache.tree.size=8KiB";
    for (written, leaves, nodes) in
        [(1, 2, 1), (7, 8, 1), (8, 9, 2 + 1), (15, 17, 3 + 1), (57, 65, 9 + 2 + 1)]
    {
        let crashed = format!("{}crash\n", writes(0..written));
        let expected = [
            ("drain.writes.vault", leaves),
            ("drain.hashes.vault_tree", nodes),
            ("recovery.hashes.vault_tree", nodes),
        ];
        assert_metrics(set, &format!("{crashed}recover"), &expected);
        let attacks: String =
            (0..leaves).map(|n| format!("tamper vault {n}\nrecover\ntamper vault {n}\n")).collect();
        assert_eq!(
            outcomes(set, &format!("{crashed}{attacks}recover\naudit")),
            [vec![Detected; leaves as usize], vec![Ok, Ok]].concat()
        );
    }
}

#[test]
fn recovered_lines_go_to_their_cache_or_home_as_asked() {
    for scheme in HORUS {
        for (recovery, dirty, written) in [("cache", 8, 0.0), ("home", 0, 8.0)] {
            let set = format!("{scheme} drain.recovery={recovery}");
            let frame = last_frame(&set, "fill sparse\ncrash\nrecover", None);
            let found = (frame.stage.caches[0].dirty, frame.metrics["recovery.writes.data"]);
            assert_eq!(found, (dirty, written), "{set}");
            assert_eq!(frame.stage.power.unwrap().moved, 8, "{set}");
        }
    }
}

/// Recovery reads backwards, so it has released the metadata and most lines when it meets this.
fn failing_late() -> String {
    format!("{}flush 0\nflush 64\ncrash\ntamper vault 0\nrecover", writes(0..22))
}

#[test]
fn a_failed_recovery_keeps_nothing_that_it_read() {
    for scheme in HORUS {
        let frame = last_frame(&format!("{scheme} cache.llc.size=2KiB"), &failing_late(), None);
        assert!(frame.metrics["recovery.lines"] * frame.metrics["recovery.metadata_lines"] > 0.0);
        for cache in frame.stage.caches.iter().chain(&frame.stage.controller.caches) {
            assert_eq!(cache.filled, 0, "{scheme}: {}", cache.part);
        }
    }
}

#[test]
fn a_recovery_that_failed_while_writing_home_succeeds_once_the_vault_is_mended() {
    for scheme in HORUS {
        for update in ["eager", "lazy"] {
            let set = format!(
                "{scheme} cache.llc.size=2KiB drain.recovery=home memory.tree.update={update}"
            );
            for between in ["", "crash"] {
                let script =
                    format!("{}\n{between}\ntamper vault 0\nrecover\naudit", failing_late());
                assert_eq!(outcomes(&set, &script), [Detected, Ok, Ok], "{set} {between}");
            }
        }
    }
}
