use crate::attacks::attack_row;
use crate::support::*;
use offchip_core::crypto::{Fidelity, Xts};
use offchip_core::kernel::text::hex;
use offchip_core::protocol::Outcome::*;
use offchip_core::protocol::{PicturePanel, Place, Section};

const TME: &str = "memory.protection=tme";
pub const MK: &str = "memory.protection=tme-mk vm.page_size=256";

/// What memory holds at a line when the script ends, in hex.
fn in_memory(set: &str, script: &str, line: u64) -> String {
    let (mut simulation, steps) = finished(set, script);
    let sections =
        simulation.frame(steps, Some(&Place::at("data", line))).inspection.unwrap().sections;
    let seen = sections.into_iter().find_map(|section| match section {
        Section::Bytes { heading, hex, .. } if heading == "The attacker sees" => Some(hex),
        _ => None,
    });
    seen.unwrap()
}

#[test]
fn the_attack_table_holds() {
    for protection in ["tme", "tme-mk"] {
        for machine in ["", "tme.cipher=xts-256", "preset=tme-mk"] {
            let set = format!("memory.protection={protection} {machine}");
            assert_eq!(attack_row(&set), [Hidden, Corrupt, Corrupt, Stale, Stale], "{set}");
        }
    }
}

#[test]
fn a_flipped_bit_garbles_its_own_sixteen_bytes() {
    let text = "AAAAAAAAAAAAAAAABBBBBBBBBBBBBBBBCCCCCCCCCCCCCCCCDDDDDDDDDDDDDDDD";
    let peeks = ["A".repeat(16), "BBBB".into(), text[32..].into()]
        .map(|part| format!("peek 0 \"{part}\"\n"))
        .concat();
    let script = format!("write 0 \"{text}\"\nflush all\ntamper data 0 byte 20 xor 1\n{peeks}");
    assert_eq!(outcomes(TME, &script), [Leaked, Hidden, Leaked]);
}

#[test]
fn memory_holds_xts_tweaked_by_the_address_without_its_key_id() {
    for (cipher, key) in
        [("xts-128", "0123456789abcdef"), ("xts-256", "0123456789abcdefghijklmnopqrstuv")]
    {
        let key = format!("{key}{}", key.to_uppercase());
        let mut expected = [0; 64];
        expected[..6].copy_from_slice(b"secret");
        Xts::with_key(Fidelity::Real, key.as_bytes()).unwrap().encrypt(0x140, &mut expected);
        for key_id in [1, 63] {
            let script = format!(
                "vm create other key=0\nkey program {key_id} software \"{key}\"\n\
                 vm create a key={key_id}\nas a\nwrite 0x40 \"secret\"\nflush all"
            );
            assert_eq!(in_memory(&format!("{MK} tme.cipher={cipher}"), &script, 5), hex(&expected));
        }
    }
}

#[test]
fn each_key_mode_shows_what_it_should_to_probe_and_kernel() {
    for (set, program, expected) in [
        ("", "program 1 hardware", [Hidden, Hidden]),
        ("", "program 1 software \"tenant\"", [Hidden, Hidden]),
        ("", "program 1 none", [Leaked, Hidden]),
        ("", "program 1 platform", [Hidden, Leaked]),
        ("", "program 1 none\nkey clear 1", [Hidden, Leaked]),
        ("tme.bypass=true", "program 1 hardware", [Hidden, Hidden]),
        ("tme.bypass=true", "clear 1", [Leaked, Leaked]),
        // The exclusion range is for KeyID 0 alone.
        ("tme.exclude.size=4KiB", "clear 1", [Hidden, Hidden]),
    ] {
        let script = format!(
            "key {program}\nvm create a key=1\nas a\nwrite 0 \"secret\"\nflush all\nread 0\n\
             expect ok\nscan \"secret\"\nas kernel\npeek 0 \"secret\""
        );
        assert_eq!(outcomes(&format!("{MK} {set}"), &script)[1..], expected, "{set} {program}");
        assert_honest(&format!("{MK} {set}"), &script);
    }
}

#[test]
fn only_the_exclusion_range_lies_in_the_clear() {
    let script = "write 0xfc0 \"below\"\nwrite 0x1000 \"first\"\nwrite 0x1fc0 \"last\"\n\
                  write 0x2000 \"above\"\nflush all\nscan \"below\"\nscan \"first\"\nscan \"last\"\n\
                  scan \"above\"\nread 0x1000\nread 0x1040";
    let set = format!("{TME} memory.size=16KiB tme.exclude.base=4KiB tme.exclude.size=4KiB");
    assert_eq!(outcomes(&set, script), [Hidden, Leaked, Leaked, Hidden, Ok, Ok]);
    for (set, remedy) in [
        ("tme.exclude.size=12KiB", "8 KiB"),
        ("tme.exclude.base=4KiB tme.exclude.size=8KiB", "0 B"),
    ] {
        assert!(problem(&format!("{TME} {set}"), "").remedy.values().any(|value| value == remedy));
    }
}

#[test]
fn the_lock_keeps_software_from_turning_encryption_off() {
    let script = "tme bypass on\nwrite 0 \"secret\"\nflush all\nscan \"secret\"";
    assert_eq!(last_outcome(TME, script), Hidden);
    assert_eq!(last_outcome(&format!("{TME} tme.lock=false"), script), Leaked);
}

#[test]
fn a_new_key_leaves_the_caches_as_they_are() {
    let script = "vm create a\nas a\nwrite 0 \"secret\"\nflush 0\nread 0\n\
                  key program 1 hardware\nread 0\nflush 0\nread 0";
    assert_eq!(outcomes(MK, script), [Ok, Ok, Corrupt]);
}

#[test]
fn a_boot_with_dram_makes_a_new_key_and_forgets_the_vms() {
    let cold_boot = "write 0 \"secret\"\nflush all\ncrash\nrecover\npeek 0 \"secret\"";
    assert_eq!(last_outcome("memory.protection=none memory.technology=dram", cold_boot), Leaked);
    assert_eq!(last_outcome(&format!("{TME} memory.technology=dram"), cold_boot), Hidden);

    let set = format!("{MK} memory.technology=dram");
    let rebooted = "vm create a\nas a\nwrite 0 \"secret\"\nflush all\ncrash\nrecover\n";
    assert!(problem(&set, &format!("{rebooted}as a")).cause.contains("does not exist"));
    let again = format!("{rebooted}vm create a zero=false\nas a\npeek 0 \"secret\"");
    assert_eq!(last_outcome(&set, &again), Hidden);
}

#[test]
fn xts_adds_its_whole_latency_to_a_miss_and_a_bypass_none() {
    let miss = |set: &str| {
        let set = format!("preset=tme-mk memory.dram.latency=70ns {set}");
        let report = run(&set, "workload chase count=50 writes=0");
        report.metrics["cache.mean_miss_ns"]
    };
    assert_eq!(miss("memory.protection=none"), 70.0);
    assert_eq!(miss("tme.bypass=true"), 70.0);
    assert!((miss("aes.latency=9ns") - 79.0).abs() < 1e-9);
}

fn picture_panels(set: &str, script: &str) -> Vec<PicturePanel> {
    let (mut simulation, steps) = finished(set, script);
    simulation.frame(steps, None).stage.picture.unwrap().panels
}

#[test]
fn xts_gives_away_just_the_tiles_of_a_picture_that_changed() {
    let script = "picture locked 0\npicture unlocked 0";
    for (own, protection) in [(0, "none"), (1, "tme"), (1, "tme-mk"), (2, "ctr"), (2, "bmt")] {
        let panels = picture_panels(&format!("memory.protection={protection}"), script);
        let [plain, xts, counter] = &panels[..] else { panic!() };
        assert_eq!(panels.iter().position(|panel| panel.own), Some(own));
        assert_eq!(xts.changed, plain.changed);
        assert!(plain.changed.contains('0') && plain.changed.contains('1'));
        assert!(!counter.changed.contains('0'));
        // Noise has an eighth of its 4,096 pixels in each shade; the drawing is mostly paper.
        let paper = |panel: &PicturePanel| panel.pixels.matches('0').count();
        assert!(paper(plain) > 2000);
        assert!([xts, counter].iter().all(|panel| (420..600).contains(&paper(panel))));
    }
}

#[test]
fn the_machines_own_panel_shows_its_memory() {
    let before = picture_panels(TME, "picture locked 0");
    let after = picture_panels(TME, "picture locked 0\ntamper data 0 byte 0 xor 0x80");
    let differ = |n: usize| before[n].pixels != after[n].pixels;
    assert_eq!([0, 1, 2].map(differ), [false, true, false]);
    assert!(problem(TME, "picture locked 0x1040").cause.contains("past the end"));
    assert_eq!(last_outcome(MK, "vm create a size=4KiB\nas a\npicture locked 0\naudit"), Ok);
}
