//! The access-control memory's registers, as the inspector shows them.

use crate::support::*;
use offchip_core::protocol::Place;

fn register(after: &str, name: &str) -> String {
    let script = format!("disk write 3 \"secret\"\ndrive code 0x1234\n{after}");
    inspected("drive.encryption=fessd", &script, &Place::part("drive-gate"), name)
}

#[test]
fn the_code_register_reads_as_zero_whether_the_gate_is_open_or_shut() {
    for (after, matching) in [("", "1"), ("steal \"secret\"", "0")] {
        assert_eq!(register(after, "Matching register"), matching);
        assert_eq!(register(after, "Code register"), "0");
    }
}

#[test]
fn the_offered_code_does_not_outlast_the_power() {
    assert_eq!(register("", "Offered code"), "0x1234");
    assert_eq!(register("steal \"secret\"", "Offered code"), "none");
}
