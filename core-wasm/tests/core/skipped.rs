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

#[test]
fn a_timed_cut_or_attack_that_never_comes_is_reported() {
    let notes = |script: &str| run("", script).notes;
    for armed in ["crash", "tamper data 0"] {
        let late = format!("write 0 \"a\"\nafter 1 ms {armed}\nread 0");
        assert!(notes(&late)[0].starts_with("What line 2 armed never happens"), "{armed}");
        assert!(last_frame("", &late, None).events.last().unwrap().caption.contains("line 2"));
        assert!(notes(&format!("{late}\nwait 2 ms")).is_empty(), "{armed}");
    }
    assert!(notes("after 1 ms crash\nread 0\nrecover").is_empty());
    let replaced = notes("after 1 ms crash\nafter 1 ns crash\nread 0");
    assert!(replaced.len() == 1 && replaced[0].contains("of line 1 never comes"), "{replaced:?}");
}

#[test]
fn a_write_that_dram_lost_is_not_left_to_look_like_a_rollback() {
    let script = "write 0 \"a\"\nflush all\ncrash\nrecover\nread 0";
    assert!(run("memory.technology=dram", script).notes[0].contains("needs no attack"));
    assert!(run("", script).notes.is_empty());
    let replayed = "capture old memory\nwrite 0 \"a\"\nflush all\nreplay old\nread 0\nexpect stale";
    let report = run("memory.technology=dram memory.protection=ctr", replayed);
    assert!(report.expectations[0].passed && report.notes.is_empty());
}
