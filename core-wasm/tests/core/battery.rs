//! What a drain costs, and what a battery that is too small still saves.

use crate::support::*;
use offchip_core::protocol::EventKind;

fn assert_close(found: f64, expected: f64, what: &str) {
    assert!((found - expected).abs() <= expected * 1e-9, "{what}: {found}, not {expected}");
}

#[test]
fn each_part_of_the_energy_is_its_amount_times_its_price() {
    let prices = "energy.processor=3W energy.write=500nJ energy.read=7nJ energy.xor=2pJ";
    for (scheme, xored_bytes) in
        [("drain.scheme=eadr", 0.0), ("drain.scheme=sepencr memory.protection=ctr", 512.0)]
    {
        let metrics = run(&format!("{scheme} {prices}"), "fill sparse\ncrash").metrics;
        let parts = [
            ("processor", 3.0 * metrics["drain.time_ns"] * 1e-9),
            ("writes", 500e-9 * metrics["drain.writes"]),
            ("reads", 7e-9 * metrics["drain.reads"]),
            ("xor", 2e-12 * xored_bytes),
        ];
        for (part, joules) in parts {
            assert_close(metrics[&format!("drain.energy_j.{part}")], joules, part);
        }
        let watt_hours = parts.iter().map(|part| part.1).sum::<f64>() / 3600.0;
        assert_close(metrics["drain.battery.supercap_cm3"], watt_hours / 1e-4, scheme);
        assert_close(metrics["drain.battery.li_thin_cm3"], watt_hours / 1e-2, scheme);
    }
}

#[test]
fn the_parts_of_a_flat_drain_add_up_to_the_battery() {
    // The first line's reads alone cost more than this, and cannot be taken back.
    let metrics = run("drain.battery=10nJ", "fill sparse\ncrash").metrics;
    let parts = metrics.iter().filter(|(key, _)| key.starts_with("drain.energy_j."));
    assert_close(parts.map(|(_, joules)| joules).sum(), 10e-9, "the parts");
}

#[test]
fn a_drain_costs_the_same_whenever_it_begins() {
    let cost = |wait| {
        let metrics = run("", &format!("wait {wait}\nfill sparse\ncrash\nrecover")).metrics;
        ["drain.time_ns", "drain.energy_j", "recovery.time_ns"].map(|key| metrics[key])
    };
    assert_eq!(cost("1 ns"), cost("1 s"));
}

const ONLY_WRITES_COST: &str = "memory.protection=none energy.processor=0W energy.write=1uJ";

#[test]
fn a_small_battery_saves_as_many_lines_as_it_pays_for() {
    for paid in 0..8 {
        assert_metrics(
            &format!("{ONLY_WRITES_COST} drain.battery={paid}.5uJ"),
            "fill sparse\ncrash\nrecover\naudit",
            &[("drain.writes", paid), ("audit.ok", paid), ("audit.stale", 8 - paid)],
        );
    }
}

#[test]
fn a_small_battery_saves_the_oldest_queued_writes() {
    // Writes are so slow that all four are still queued at the cut.
    let script = format!("{}after 10 us crash\nflush all\nrecover", writes(0..4));
    for paid in 0..=4 {
        let set = format!(
            "{ONLY_WRITES_COST} drain.scheme=adr memory.pcm.write=1ms drain.battery={paid}.5uJ"
        );
        let reads = (0..4).map(|line| {
            format!("\nread {}\nexpect {}", line * 64, if line < paid { "ok" } else { "stale" })
        });
        assert_honest(&set, &(script.clone() + &reads.collect::<String>()));
    }
}

#[test]
fn a_dark_chip_counts_what_it_lost() {
    let queued = format!("{}after 10 us crash\nflush all\nrecover", writes(0..4));
    let slow = format!("{ONLY_WRITES_COST} memory.pcm.write=1ms");
    // Two lines, and the counter block of a third.
    let cached = format!("{}flush 0\nwait 1 ms\ncrash", writes(0..3));
    for (set, script, lost) in [
        (format!("{slow} drain.scheme=none"), &queued, "4 queued writes"),
        (format!("{slow} drain.scheme=adr drain.battery=1.5uJ"), &queued, "3 queued writes"),
        ("drain.scheme=adr memory.protection=ctr".into(), &cached, "3 dirty blocks"),
    ] {
        let mut told = events(&set, script).into_iter().filter(|e| e.kind == EventKind::Power);
        let dark = told.nth(1).unwrap().caption;
        assert!(dark.contains(lost), "{set}: {dark}");
    }
}

#[test]
fn the_battery_feeds_what_its_scheme_needs() {
    // The write queue, the caches and AES.
    for (scheme, fed) in [
        ("none", [false, false, false]),
        ("adr", [true, false, false]),
        ("eadr", [true, true, true]),
        ("eadr-plain", [true, true, false]),
        ("eadr-cme", [true, true, false]),
        ("sepencr", [true, true, false]),
        ("horus-slm", [true, true, true]),
        ("horus-dlm", [true, true, true]),
    ] {
        let protection = if scheme.starts_with("horus") { "bmt" } else { "ctr" };
        let set = format!("drain.scheme={scheme} memory.protection={protection}");
        let frame = last_frame(&set, "fill sparse\ncrash", None);
        let power = frame.stage.power.unwrap();
        assert_eq!([power.feeds_queue, power.feeds_caches, power.feeds_aes], fed, "{scheme}");
        assert_eq!(frame.metrics["drain.pads"] > 0.0, power.feeds_aes, "{scheme}");
        assert_eq!(power.used_j, frame.metrics["drain.energy_j"], "{scheme}");
    }
}

#[test]
fn the_battery_is_full_again_once_the_mains_return() {
    let used = |script| last_frame("", script, None).stage.power.unwrap().used_j;
    assert!(used("fill sparse\ncrash") > 0.0);
    assert_eq!(used("fill sparse\ncrash\nrecover"), 0.0);
}
