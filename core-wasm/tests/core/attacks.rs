use crate::support::*;
use offchip_core::protocol::Outcome::{self, *};
use offchip_core::protocol::{Place, Section};

const WRITTEN: &str = "write 0x40 \"balance=100\"\nwrite 0x80 \"other line\"\nflush all\n";

/// Scan, tamper, splice, replay of the line with its MAC and counter, and replay of all memory.
pub fn attack_row(set: &str) -> [Outcome; 5] {
    let rewritten = "write 0x40 \"balance=5\"\nflush all\nreplay old\nread 0x40";
    [
        "scan \"balance\"".into(),
        "tamper data 0x40\nread 0x40".into(),
        "splice data 0x40 data 0x80\nread 0x40".into(),
        format!("capture old line 0x40\n{rewritten}"),
        format!("capture old memory\n{rewritten}"),
    ]
    .map(|attack: String| last_outcome(set, &format!("{WRITTEN}{attack}")))
}

#[test]
fn the_attack_table_holds() {
    let table = [
        ("none", [Leaked, Corrupt, Corrupt, Stale, Stale]),
        ("ctr", [Hidden, Corrupt, Corrupt, Stale, Stale]),
        ("ctr-mac", [Hidden, Detected, Detected, Stale, Stale]),
        ("merkle", [Hidden, Detected, Detected, Detected, Detected]),
        ("bmt", [Hidden, Detected, Detected, Detected, Detected]),
    ];
    for machine in
        ["", "memory.tree.update=lazy", "preset=horus", "memory.tree.arity=64 cache.tree.size=2KiB"]
    {
        for (protection, row) in table {
            assert_eq!(
                attack_row(&format!("memory.protection={protection} {machine}")),
                row,
                "{protection} {machine}"
            );
        }
    }
}

#[test]
fn counter_mode_flips_exactly_the_chosen_bit() {
    let script =
        format!("{WRITTEN}tamper data 0x40 byte 8 xor 8\nread 0x40\nexpect value \"balance=900\"");
    assert_honest("memory.protection=ctr", &script);
}

#[test]
fn every_bit_that_a_read_depends_on_is_guarded() {
    for protection in ["bmt", "merkle"] {
        let targets = ["data", "mac", "counter", "node 1", "node 2", "node 3"];
        // One line that was written, and one that never was.
        for (target, address) in
            targets.iter().flat_map(|target| [(target, 0x40), (target, 0x1fc0)])
        {
            let bits = if *target == "mac" { 64 } else { 512 };
            let mut script = WRITTEN.to_owned();
            for bit in 0..bits {
                let flip =
                    format!("tamper {target} {address} byte {} xor {}\n", bit / 8, 1 << (bit % 8));
                script += &format!(
                    "{flip}read {address}\nread {address}\n{flip}read {address}\nflush all\n"
                );
            }
            let found = outcomes(&format!("memory.protection={protection}"), &script);
            assert_eq!(
                found,
                [Detected, Detected, Ok].repeat(bits),
                "{protection} {target} {address}"
            );
        }
    }
}

#[test]
fn untouched_lines_cannot_be_spliced_unseen() {
    for protection in ["ctr-mac", "merkle", "bmt"] {
        let outcome = last_outcome(
            &format!("memory.protection={protection}"),
            "splice data 0 data 0x1000\nread 0",
        );
        assert_eq!(outcome, Detected);
    }
}

#[test]
fn an_overflow_gives_a_tampered_neighbour_no_new_mac() {
    let rewrites = "write 0x40 \"x\"\nflush 0x40\n".repeat(8);
    let report =
        run("", &format!("{WRITTEN}tamper data 0x80\n{rewrites}flush all\nread 0x80\nread 0x40"));
    let found: Vec<_> =
        report.results.iter().map(|result| (&*result.command, result.outcome)).collect();
    assert_eq!(found, [("flush 0x40", Detected), ("read 0x80", Detected), ("read 0x40", Ok)]);
}

#[test]
fn a_write_does_not_launder_a_rolled_back_sibling() {
    for update in ["eager", "lazy"] {
        let script = format!(
            "{WRITTEN}capture old memory\nwrite 0x40 \"balance=5\"\nflush all\nwrite 0x400 \"next page\"\n\
             replay old\nflush all\nread 0x40"
        );
        assert_eq!(last_outcome(&format!("memory.tree.update={update}"), &script), Detected);
    }
}

#[test]
fn a_rolled_back_counter_repeats_a_pad() {
    let script = "capture c counter 0\nwrite 0 \"AAAA\"\nflush all\ncapture first data 0\nreplay c\n\
                  write 0 \"BBBB\"\nflush all\ncapture second data 0\ncompare first second";
    let (mut simulation, steps) = finished("memory.protection=ctr", script);
    let inspection = simulation.frame(steps, Some(&Place::part("attacker"))).inspection.unwrap();
    let Section::Bytes { hex, .. } = &inspection.sections[0] else { panic!("no XOR shown") };
    assert_eq!(*hex, format!("03030303{}", "00".repeat(60)));
}

#[test]
fn the_probe_remembers_what_memory_has_forgotten() {
    let script = format!(
        "{WRITTEN}write 0x40 \"gone\"\nflush all\nscan memory \"balance\"\nscan \"balance\""
    );
    assert_eq!(outcomes("memory.protection=none", &script), [Hidden, Leaked]);
}

#[test]
fn attacks_leave_the_chip_alone() {
    assert_eq!(
        last_outcome("", "write 0x40 \"cached\"\ntamper data 0x40\ntamper counter 0x40\nread 0x40"),
        Ok
    );
}

#[test]
fn a_probe_keeps_a_write_that_crossed_the_bus_although_memory_has_lost_it() {
    let script = "write 0 \"first\"\nflush all\ntamper data 0 byte 0 xor 255\nscan memory \"first\"\nscan \"first\"";
    assert_eq!(outcomes("memory.protection=none", script), [Hidden, Leaked]);
}
