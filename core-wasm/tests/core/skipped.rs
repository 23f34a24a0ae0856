//! What a timed power cut keeps from running.

use crate::support::*;

/// The line of each `expect`, whether it passed, and whether it was skipped.
fn checks(script: &str) -> Vec<(u32, bool, bool)> {
    let report = run("", script);
    report.expectations.iter().map(|check| (check.line, check.passed, check.skipped)).collect()
}

#[test]
fn checks_of_a_command_that_never_ended_are_listed_as_skipped() {
    let script = "after 1 ns crash\nwrite 0 \"a\"\nread 0\nexpect detected\nexpect value \"b\"\n\
                  recover\nexpect ok\nexpect stale";
    assert_eq!(
        checks(script),
        [(4, false, true), (5, false, true), (7, true, false), (8, false, false)]
    );
    let lost: Vec<u32> = run("", script).interrupted.iter().map(|lost| lost.line).collect();
    assert_eq!(lost, [2, 3]);
}

#[test]
fn an_earlier_outcome_does_not_stand_in_for_a_skipped_one() {
    let script = "read 0\nexpect ok\nafter 0 ns crash\nread 0x40\nexpect ok";
    assert_eq!(checks(script), [(2, true, false), (5, false, true)]);
}

#[test]
fn the_last_step_tells_of_skipped_checks_and_a_flat_battery() {
    let (set, script) = ("drain.battery=1nJ", "after 1 ns crash\nwrite 0 \"a\"\nread 0\nexpect ok");
    let frame = last_frame(set, script, None);
    let caption = &frame.events.last().unwrap().caption;
    assert!(caption.contains("went flat") && caption.contains("skipped 1 check"), "{caption}");
    assert!(frame.stage.power.unwrap().is_flat);
}
