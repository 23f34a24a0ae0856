//! What a run tells of itself besides its outcomes.

use crate::support::*;
use offchip_core::kernel::Time;
use offchip_core::protocol::{Misread, Outcome};

#[test]
fn the_closing_caption_gives_the_measured_time_and_alarms() {
    let warm_up = "write 0 \"a\"\nflush all\ntamper data 0\nread 0";
    let script = format!("{warm_up}\nmetrics reset\nread 0x1000");
    let closing = |script: &str| events("", script).pop().unwrap().caption;
    let time = |script: &str| Time((run("", script).metrics["time_ns"] * 1e3).round() as u64);
    let (early, late) = (time(warm_up), time(&script));
    assert_eq!(
        closing(warm_up),
        format!("The script ends after {early} of simulated time, with 1 alarm.")
    );
    assert_eq!(
        closing(&script),
        format!(
            "The script ends after {late} of simulated time, with 0 alarms. \
             That leaves out a warm-up of {early}, with 1 alarm."
        )
    );
}

#[test]
fn bad_reads_inside_a_workload_are_listed_by_line_and_survive_a_reset() {
    let script = "write 0 \"a\"\nflush all\ncapture old memory\nwrite 0 \"b\"\nflush all\nreplay old\n\
                  workload sequential count=8 writes=0% footprint=128\nmetrics reset";
    let misreads = |set| finished(set, script).0.overview().misreads;
    assert_eq!(misreads("memory.protection=none"), [Misread { line: 7, grade: Outcome::Stale }]);
    assert_eq!(misreads("memory.protection=bmt"), []);
}
