//! No old value passes for the latest: failed write-backs, refused stores and unfinished drains.

use crate::support::*;
use offchip_core::protocol::Outcome::{self, *};

/// The newer value of line 0x40 is dirty, and its counter block has left the chip.
const DIRTY: &str = "write 0x40 \"old\"\nflush all\nwrite 0x40 \"new\"\nread 0x800\nread 0x1000\n";
const FLIP: &str = "tamper counter 0x40\n";

fn by_line(set: &str, script: &str) -> Vec<(String, Outcome)> {
    let results = run(set, &format!("{DIRTY}{script}")).results.into_iter().skip(2);
    results.map(|result| (result.command, result.outcome)).collect()
}

#[test]
fn a_lost_write_back_alarms_until_its_line_is_rewritten() {
    for set in ["", "memory.tree.update=lazy", "memory.protection=merkle", "drain.scheme=horus-slm"]
    {
        let script = format!(
            "{FLIP}flush 0x40\n{FLIP}read 0x40\ncrash\nrecover\nread 0x40\n\
             write 0x40 \"newest\"\nread 0x40\nflush all\nread 0x40"
        );
        let found: Vec<_> = by_line(set, &script).into_iter().map(|result| result.1).collect();
        assert_eq!(found, [Detected, Detected, Ok, Detected, Ok, Ok], "{set}");
    }
}

#[test]
fn an_alarm_in_a_timed_drain_is_the_outcome_of_the_line_that_armed_it() {
    for (cut, rest) in [("wait 1 us\n", FLIP), ("", "")] {
        let found = by_line("", &format!("{FLIP}after 1 ns crash\n{cut}{rest}recover\nread 0x40"));
        let expected = [("after 1 ns crash", Detected), ("recover", Ok), ("read 0x40", Detected)];
        assert_eq!(found, expected.map(|(line, outcome)| (line.to_owned(), outcome)));
    }
}

#[test]
fn a_refused_store_is_not_the_latest_value() {
    let script = "tamper data 0x40\nwrite 0x40 \"new\"\ntamper data 0x40\nread 0x40";
    assert_eq!(outcomes("", script), [Detected, Ok]);
}

#[test]
fn a_neighbour_lost_in_an_overflow_can_be_rewritten() {
    let rewrites = "write 0x40 \"x\"\nflush 0x40\n".repeat(8);
    let script =
        format!("tamper data 0x80\n{rewrites}read 0x80\nwrite 0x80 \"y\"\nflush all\nread 0x80");
    assert_eq!(outcomes("", &script), [Detected, Detected, Ok]);
}

#[test]
fn a_block_whose_parent_failed_cannot_be_rolled_back() {
    // The counter block is on chip when its parent is forged, so only the update meets the forgery.
    let script = "write 0x40 \"old\"\nflush all\ncapture old line 0x40\nwrite 0x40 \"new\"\nread 0x1c80\n\
                  tamper node 1 0x40\nflush all\ntamper node 1 0x40\nread 0x40\nflush all\nreplay old\nread 0x40";
    for update in ["eager", "lazy"] {
        let set = format!("memory.tree.update={update} cache.tree.size=64 cache.tree.ways=1");
        assert_eq!(outcomes(&set, script), [Ok, Detected, Ok, Detected], "{update}");
    }
}

#[test]
fn under_a_tree_recovery_fails_exactly_when_the_battery_went_flat() {
    let mut flat_runs = 0;
    for scheme in ["adr", "eadr", "horus-slm", "horus-dlm"] {
        for update in ["eager", "lazy"] {
            for (battery, time) in
                [0, 1, 2, 5, 20, 100].into_iter().flat_map(|b| [(b, 1), (b, 100), (b, 900)])
            {
                let set = format!(
                    "drain.scheme={scheme} memory.tree.update={update} drain.battery={battery}uJ"
                );
                let script = format!(
                    "{DIRTY}flush 0x40\nwrite 0x1c80 \"other\"\nafter {time} ns crash\nflush 0x1c80\nrecover"
                );
                let report = run(&set, &script);
                let is_flat = report.metrics["drain.battery.flat"] == 1.0;
                flat_runs += u32::from(is_flat);
                let expected = if is_flat { Detected } else { Ok };
                assert_eq!(report.results.last().unwrap().outcome, expected, "{set} {time}");
            }
        }
    }
    assert!((20..124).contains(&flat_runs), "{flat_runs} of 144");
}

#[test]
fn no_later_drain_makes_up_for_an_unfinished_one() {
    let script = "write 0x40 \"new\"\ncrash\nrecover\ncrash\nrecover\nread 0x40";
    assert_eq!(outcomes("drain.battery=0J", script), [Detected; 3]);
}
