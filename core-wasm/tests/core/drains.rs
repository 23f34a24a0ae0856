//! What each scheme moves, in which order, and where to.

use crate::power_loss::LOSSLESS;
use crate::support::*;
use offchip_core::protocol::{DataKind, Event, EventKind, Outcome};
use offchip_core::simulation::analyse;

const PLAIN: &str = "drain.scheme=eadr-plain memory.protection=ctr";
const SEPENCR: &str = "drain.scheme=sepencr memory.protection=ctr";

/// The events in which a block of this part of memory arrives there.
fn landings(set: &str, script: &str, part: &str) -> Vec<Event> {
    let lands = |event: &Event| event.kind == EventKind::Transfer && event.at.part == part;
    events(set, script).into_iter().filter(lands).collect()
}

#[test]
fn each_scheme_takes_just_the_protections_that_it_can_keep_right() {
    for scheme in choices("drain.scheme") {
        for protection in choices("memory.protection") {
            let allowed = match scheme {
                "eadr-plain" | "eadr-cme" | "sepencr" => protection == "ctr",
                "horus-slm" | "horus-dlm" => {
                    !["none", "tme", "tme-mk", "sev", "sev-snp", "tdx", "ctr"].contains(&protection)
                }
                _ => true,
            };
            let set = format!("drain.scheme={scheme} memory.protection={protection}");
            assert_eq!(analyse(&scenario(&set, "")).problems.is_empty(), allowed, "{set}");
        }
    }
}

#[test]
fn every_dirty_line_is_drained_once() {
    for pair in LOSSLESS {
        let set = format!("{pair} cache.llc.size=2KiB");
        let frame = last_frame(&set, &format!("{}read 0x1200\ncrash", writes(0..19)), None);
        let power = frame.stage.power.unwrap();
        assert_eq!(
            (frame.metrics["drain.lines"], power.lines, power.moved),
            (19.0, 19, 19),
            "{set}"
        );
    }
}

#[test]
fn an_eager_drain_writes_each_dirty_block_of_metadata_once() {
    // One line makes its counters, its MAC block and three nodes dirty.
    let expected = [("drain.metadata_lines", 5), ("drain.writes", 6)];
    assert_metrics("", &format!("{}crash", writes([0])), &expected);
}

#[test]
fn lines_leave_by_address_unless_they_are_shuffled() {
    let order = |order| -> Vec<u64> {
        let set = format!("memory.protection=none cache.llc.size=1KiB drain.order={order}");
        let landed = landings(&set, &format!("{}crash", writes((0..16).rev())), "data");
        landed.iter().filter_map(|event| event.at.index).collect()
    };
    let (ascending, mut shuffled) = (order("ascending"), order("shuffled"));
    assert_eq!(ascending, Vec::from_iter(0..16));
    assert_ne!(shuffled, ascending);
    shuffled.sort();
    assert_eq!(shuffled, ascending);
}

#[test]
fn a_saved_line_is_drawn_as_plaintext_only_if_a_probe_can_read_it() {
    let script = "write 0 \"secret\"\ncrash\nscan \"secret\"";
    for set in [PLAIN, SEPENCR] {
        let drawn = landings(set, script, "data")[0].data;
        assert_eq!(drawn == DataKind::Plaintext, last_outcome(set, script) == Outcome::Leaked);
    }
}

#[test]
fn the_address_list_has_an_entry_for_each_line_or_under_sepencr_each_slot() {
    for lines in [1, 7, 8, 9, 23] {
        for (scheme, entries) in [(PLAIN, lines), (SEPENCR, 32)] {
            let blocks = u64::div_ceil(entries, 8);
            assert_metrics(
                &format!("{scheme} cache.llc.size=2KiB"),
                &format!("{}crash\nrecover\naudit", writes(0..lines)),
                &[
                    ("drain.writes.vault_address", blocks),
                    ("recovery.reads.vault_address", blocks),
                    ("recovery.reads.data", lines),
                    ("audit.ok", lines),
                ],
            );
        }
    }
}

#[test]
fn a_struck_out_address_loses_its_own_line_and_no_other() {
    // With one way, line N lies in slot N and is the Nth to leave.
    for scheme in [PLAIN, SEPENCR] {
        for line in [0, 9, 15] {
            let script = format!(
                "{}crash\ntamper vault-address {line} byte 7 xor 16\nrecover\n\
                 read {}\nexpect corrupt\naudit\nexpect audit.ok == 15",
                writes(0..16),
                line * 64
            );
            assert_honest(&format!("{scheme} cache.llc.size=1KiB cache.llc.ways=1"), &script);
        }
    }
}

#[test]
fn sepencr_copies_empty_counter_slots_to_its_one_spare_line() {
    let script = "write 0 \"x\"\ncrash";
    assert_metrics(SEPENCR, script, &[("drain.metadata_lines", 4), ("drain.writes.counter", 1)]);
    let spares: Vec<_> = landings(SEPENCR, script, "vault").iter().map(|e| e.at.index).collect();
    assert_eq!(spares, [Some(0); 3]);
}

#[test]
fn sepencr_recovers_with_a_pad_for_each_line_and_a_new_one_for_each_slot() {
    for slots in [8, 2500] {
        let set = format!("{SEPENCR} cache.llc.size={}", slots * 64);
        let script = format!("{}crash\nrecover", writes(0..3));
        assert_metrics(&set, &script, &[("recovery.pads", 3 + slots)]);
    }
}
