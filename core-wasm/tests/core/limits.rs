//! The limits of docs/limits.md, each tried just inside and just outside.

use crate::support::*;
use offchip_core::catalog::catalog;
use offchip_core::protocol::{Problem, Scenario, SettingKind};
use offchip_core::scenario::{assignment, file, link, study, units};
use offchip_core::simulation::analyse;

#[track_caller]
fn assert_limit<T>(name: &str, most: u64, attempt: impl Fn(u64) -> Result<T, Problem>) {
    assert_eq!(attempt(most).err(), None);
    let cause = attempt(most + 1).err().unwrap().cause;
    assert!(cause.contains(name), "{cause}");
}

fn check(scenario: Scenario) -> Result<(), Problem> {
    analyse(&scenario).problems.into_iter().next().map_or(Ok(()), Err)
}

fn text(length: u64) -> String {
    "x".repeat(length as usize)
}

#[test]
fn the_machine() {
    for (key, step, most, others, name) in [
        ("memory.size", 4096, 1 << 40, "", "limit is 1 TiB"),
        ("drive.size", 512, 16 << 40, "", "limit is 16 TiB"),
        ("cache.llc.size", 128, 512 << 20, "", "limit is 512 MiB"),
        ("cache.llc.size", 128, 128 << 20, "fidelity=real", "limit of 128 MiB"),
        ("cache.llc.ways", 1, 64, "cache.llc.size=4KiB", "limit is 64"),
        ("memory.tree.arity", 1, 64, "cache.tree.size=2KiB", "limit is 64"),
        (
            "nvme.max_transfer",
            512,
            64 << 10,
            "preset=horus nvme.queues=16 nvme.queue_depth=256",
            "limit of 256 MiB",
        ),
    ] {
        assert_limit(name, most / step, |steps| {
            check(scenario(&format!("{key}={} {others}", steps * step), ""))
        });
    }
    let flash = "drive.model=flash drive.flash.packages=1 drive.page.size=512";
    assert_limit("pages in a plane", 1, |halves| {
        check(scenario(&format!("{flash} drive.size={}", halves << 39), ""))
    });
}

#[test]
fn every_count_and_size_ends_where_its_range_says() {
    for setting in catalog().settings {
        if !matches!(setting.kind, SettingKind::Count | SettingKind::Size) {
            continue;
        }
        let end = setting.range.split(" to ").nth(1).unwrap().split(", ").next().unwrap();
        let most = units::size(&end.replace(',', "")).unwrap();
        assert_limit(setting.key, most, |value| {
            // Its largest value may not suit the other settings, which is another refusal.
            let set = format!("memory.protection=ctr {}={value}", setting.key);
            let problem = check(scenario(&set, "")).err();
            problem.filter(|problem| problem.cause.contains("upper limit")).map_or(Ok(()), Err)
        });
    }
}

#[test]
fn files_and_links() {
    let padded = |length| format!("format = 1\n#{}", text(length - 12));
    assert_limit("limit of 1 MiB", 1 << 20, |length| file::parse(&padded(length)));
    assert_limit("limit of 1 MiB", 1 << 20, |length| link::unpack(&link::pack(&text(length))?));
    assert_limit("limit of 1 MiB", 1 << 20, |length| {
        check(scenario("", &format!("#{}", text(length - 1))))
    });
    assert_limit("key limit", 500, |length| {
        file::parse(&format!("format = 1\n[set.{}]\nx = 1", text(length - 2)))
    });
    assert_limit("100 tasks", 100, |count| {
        let task = "[[question]]\nname = 'q'\ntitle = 'Q'\ntext = '?'\nanswer = 'outcome'\n";
        assignment::parse(&format!(
            "format = 1\nname = 'a'\ntitle = 'A'\n{}",
            task.repeat(count as usize)
        ))
    });
    assert_limit("100 figures", 100, |count| {
        let figures: String =
            (0..count).map(|n| format!("[[figure]]\nname = '{n}'\ntitle = 'F'\n")).collect();
        study::paper::parse(&format!(
            "format = 1\nname = 'p'\ntitle = 'P'\nvenue = 'V'\nidea = 'I'\n{figures}"
        ))
    });
}

#[test]
fn text_in_a_script() {
    for (command, most) in [("write 0", 64), ("disk write 0", 512), ("scan", 512), ("ask", 1024)] {
        assert_limit(&format!("{most} fit"), most, |length| {
            check(scenario("", &format!("{command} \"{}\"", text(length))))
        });
    }
    assert_limit("VM cannot be called", 16, |length| {
        check(scenario("", &format!("vm create {}", text(length))))
    });
    assert_limit("limit of 100", 100, |days| {
        check(scenario("", &format!("requests poisson rate=1 count={}", days * 86_400)))
    });
}

#[test]
fn simulated_time_is_refused_before_the_clock_stops() {
    let waits = |days| "wait 1440 min\n".repeat(days);
    assert_eq!(run("", &waits(200)).metrics["time_ns"], 200.0 * 86_400e9);
    for script in [waits(201), "wait 1e300 s\nread 0".into()] {
        assert!(problem("", &script).cause.contains("time limit of 200 days"));
    }
}
