//! Which bits of a counter block belong to which line, and what an overflow does.

use crate::support::*;
use offchip_core::protocol::Outcome::*;
use offchip_core::protocol::{EventKind, Place};

#[test]
fn a_tampered_counter_garbles_its_own_line_and_no_other() {
    let reads: String = (0..8).map(|line| format!("read {}\n", line * 64)).collect();
    for kind in ["split", "monolithic"] {
        let set = format!("memory.protection=ctr memory.counters.kind={kind}");
        for line in 0..8 {
            let script =
                format!("{}flush all\ntamper counter {}\n{reads}", writes(0..8), line * 64);
            let mut expected = [Ok; 8];
            expected[line] = Corrupt;
            assert_eq!(outcomes(&set, &script), expected, "{kind}");
        }
    }
}

#[test]
fn the_mac_covers_every_bit_of_the_major_counter() {
    let flips = (0..64).map(|bit| {
        let flip = format!("tamper counter 0 byte {} xor {}\n", bit / 8, 1 << (bit % 8));
        format!("{flip}read 0\nflush all\n{flip}")
    });
    let script = format!("{}flush all\n{}read 0", writes([0]), flips.collect::<String>());
    assert_eq!(
        outcomes("memory.protection=ctr-mac", &script),
        [vec![Detected; 64], vec![Ok]].concat()
    );
}

#[test]
fn hyb_takes_only_the_top_byte_of_the_major_counter() {
    for byte in 0..8 {
        let script = format!("disk sync\nflush all\ntamper counter 0 byte {byte} xor 128");
        let shown =
            inspected("storage.protection=d-shield-hyb", &script, &Place::at("data", 0), "Counter");
        let major = if byte < 7 { 128u64 << (8 * byte) } else { 0 };
        assert_eq!(shown, format!("{major}:0"));
    }
}

#[test]
fn an_overflow_brings_back_no_old_pad() {
    // Three-bit minors come round after eight writes.
    let rewrite = "write 0 \"same\"\nflush all\n";
    let script = format!(
        "disk sync\n{rewrite}capture old data 0\n{}capture new data 0\ncompare old new",
        rewrite.repeat(8)
    );
    for storage in ["none", "d-shield-hyb"] {
        assert_eq!(outcomes(&format!("storage.protection={storage}"), &script), [Different]);
    }
}

#[test]
fn an_overflow_tells_how_many_lines_share_the_counter() {
    let events = events("", &"write 0x800 \"x\"\nflush 0x800\n".repeat(8));
    let overflow = events.iter().find(|event| event.kind == EventKind::Overflow).unwrap();
    assert!(overflow.caption.contains(" 16 lines"), "{}", overflow.caption);
}
