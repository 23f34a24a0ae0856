use crate::support::*;
use offchip_core::catalog::catalog;
use offchip_core::protocol::{Scenario, Site};
use offchip_core::scenario::file;
use offchip_core::simulation::analyse;
use proptest::prelude::*;

#[test]
fn bad_settings_name_their_place_cause_and_fix() {
    let cases = [
        ("memory.protecton=bmt", "no setting", "`memory.protection`"),
        ("memory.protection=btm", "cannot be `btm`", "`bmt`"),
        ("memory.size=2TiB", "upper limit is 1 TiB", "1 TiB"),
        ("cache.llc.size=1GiB", "upper limit is 512 MiB", "512 MiB"),
        ("cache.llc.size=100", "multiple of 64 B", "128 B"),
        ("cache.llc.size=192", "sets come whole", "128 B"),
        ("cache.llc.ways=65", "upper limit is 64", "64"),
        ("memory.tree.arity=1", "lower limit is 2", "2"),
        ("aes.latency=40", "cannot be `40`", "40 cycles"),
        ("cache.llc.size=256MiB fidelity=real", "limit of 128 MiB", "128 MiB"),
        ("memory.counters.per_block=200", "do not fit", "149"),
    ];
    for (set, cause, fix) in cases {
        let problem = problem(set, "");
        assert_eq!(problem.site, Site::Setting { key: set.split('=').next().unwrap().into() });
        assert!(problem.cause.contains(cause) && problem.fix.contains(fix), "{problem:?}");
        let mut mended = scenario(set, "");
        mended.set.extend(problem.remedy.clone());
        assert!(problem.remedy.is_empty() || analyse(&mended).problems.is_empty(), "{set}");
    }
}

#[test]
fn one_remedy_is_enough() {
    let cases = [
        ("cache.llc.size=700", "", "Set `cache.llc.size` to 640 B."),
        ("cache.llc.size=1GiB", "read 0", "Set `cache.llc.size` to 128 MiB."),
        ("cache.llc.ways=65", "", "to 64. Then set `cache.llc.size` to 4 KiB."),
        ("memory.counters.per_block=500", "", "Set `memory.counters.per_block` to 149."),
        ("vm.page_size=700", "", "Set `vm.page_size` to 512 B."),
        ("nvme.page_size=1100", "", "Set `nvme.page_size` to 2 KiB."),
        ("drain.scheme=sepenkr", "", "`sepencr`? Then set `memory.protection` to ctr."),
        ("drain.scheme=sepencr storage.protection=d-shield-hyb", "", "`drain.scheme` to eadr."),
        ("memory.protection=none", "tamper vault 0", "`memory.protection` to "),
    ];
    for (set, script, fix) in cases {
        let problem = problem(set, script);
        assert!(problem.fix.contains(fix), "{problem:?}");
        let mut mended = scenario(set, script);
        mended.set.extend(problem.remedy);
        assert_eq!(analyse(&mended).problems, [], "{set}");
    }
}

#[test]
fn bad_script_lines_name_their_place_cause_and_fix() {
    let cases = [
        ("raed 0x40", 1, "no command `raed`", "`read`"),
        ("read", 5, "address is missing", "read ADDR"),
        ("read 0x4g", 6, "should be a number", "0x"),
        ("read 0x2000", 6, "beyond the 8 KiB", "0x2000"),
        ("read 0 0", 8, "too many", "read ADDR"),
        ("write 0 “x”", 9, "straight", "\""),
        ("write 0 \"x", 9, "closing quote", "\""),
        ("replay nothing", 8, "No earlier line captures", "capture nothing"),
        ("tamper dta 0", 8, "cannot be `dta`", "`data`"),
        ("tamper memory", 8, "Only `capture`", "data 0x40"),
        ("tamper node 9 0", 1, "no level 9", "1 to 3"),
        ("tamper mac 0 byte 8 xor 1", 1, "no byte 8", "0 to 7"),
        ("scan \"abc\"", 6, "by chance", "4 bytes"),
        ("expect detectd", 8, "neither", "`detected`"),
        ("ask What next?", 5, "double quotes", "question"),
        ("ask \"How many?\" memory.reeds", 17, "no metric", "`memory.reads`"),
        ("show", 5, "is missing", "show PART"),
        ("variant \"x\" memory.protecton=ctr", 13, "no setting", "`memory.protection`"),
        ("variant \"x\" memory.protection=btm", 13, "cannot be `btm`", "`bmt`"),
        ("workload zipff", 10, "no command", "`zipf`"),
        ("workload uniform writes=130%", 18, "upper limit", "writes=100%"),
        ("workload uniform footprint=1 MiB", 18, "past the end", "memory.size"),
    ];
    for (line, column, cause, fix) in cases {
        let problem = problem("", &format!("# comment\n\n{line}"));
        assert_eq!(problem.site, Site::Script { line: 3, column }, "{line}");
        assert!(problem.cause.contains(cause) && problem.fix.contains(fix), "{problem:?}");
    }
}

#[test]
fn forced_timing_refuses_attacks_and_grades_nothing() {
    assert_eq!(problem("fidelity=timing", "tamper data 0").remedy["fidelity"], "auto");
    assert_eq!(last_outcome("fidelity=timing", "write 0 \"x\"\nread 0").name(), "unchecked");
    assert_eq!(run("", "workload uniform").fidelity, "timing");
}

#[test]
fn an_idle_setting_gets_a_note() {
    assert!(
        run("memory.protection=none memory.tree.arity=4", "").notes[0]
            .contains("memory.tree.arity")
    );
}

#[test]
fn files_place_their_problems_and_their_script() {
    let text =
        "\u{feff}format = 1\r\nscript = '''\r\nread 0\r\n'''\r\n[set.cache]\r\nllc.ways = 0x4\r\n";
    let parsed = file::parse(text).unwrap();
    assert_eq!((parsed.script_line, parsed.setting_lines["cache.llc.ways"]), (3, 6));
    assert_eq!(
        (&*parsed.scenario.script, &*parsed.scenario.set["cache.llc.ways"]),
        ("read 0\n", "4")
    );
    for (text, line, words) in [
        ("format = 1\ntitel = 'x'", 2, "`title`"),
        ("format\u{a0}= 1", 1, "no-break"),
        ("```toml\nformat = 1\n```", 1, "backticks"),
        ("format = 2", 1, "format = 1"),
        ("format = 1\n\ntitle = x", 3, "quotes"),
        ("format = 1\n[set]\nscript = ''", 3, "above `[set]`"),
    ] {
        let problem = file::parse(text).unwrap_err();
        assert_eq!(problem.site, Site::File { line });
        assert!(problem.fix.contains(words), "{problem:?}");
    }
}

#[test]
fn every_preset_and_every_declaration_is_sound() {
    let catalog = catalog();
    for preset in &catalog.presets {
        let report = run(&format!("preset={}", preset.name), "read 0");
        assert!(
            report
                .metrics
                .keys()
                .all(|key| catalog.metrics.iter().any(|metric| metric.key == *key))
        );
    }
    for setting in &catalog.settings {
        let mut scenario = scenario("", "");
        scenario.set.insert(setting.key.into(), setting.default.into());
        let problems = analyse(&scenario).problems;
        assert!(
            problems.iter().all(|problem| !problem.cause.contains("cannot be `")),
            "{problems:?}"
        );
    }
    let mut keys: Vec<&str> = catalog.metrics.iter().map(|metric| &*metric.key).collect();
    keys.sort_unstable();
    assert_eq!(keys.windows(2).find(|pair| pair[0] == pair[1]), None);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_scenario_survives_printing(
        title in "\\PC*",
        script in "[a-z'\"\\\\ \n#é]*",
        set in prop::collection::btree_map("[xy](\\.[xy ]){0,2}", "[0-9a-z\" ]{0,5}", 0..5),
    ) {
        let scenario = Scenario { title, script, set, ..scenario("seed=18446744073709551615", "") };
        prop_assert_eq!(file::parse(&file::to_toml(&scenario)).unwrap().scenario, scenario);
    }
}

#[test]
fn requests_must_fit_their_footprint_and_the_drive() {
    for (set, script, cause) in [
        ("", "requests poisson footprint=33KiB", "past the end of the drive of 32 KiB"),
        ("", "requests stand-in cello footprint=1GiB", "past the end of the drive of 32 KiB"),
        ("requests.footprint=1MiB", "requests poisson", "A footprint of 1 MiB"),
        ("", "requests poisson size=8KiB footprint=4KiB", "8 KiB does not fit"),
        ("", "requests poisson size=64KiB", "a footprint of 32 KiB"),
    ] {
        assert!(problem(set, script).cause.contains(cause), "{script}");
    }
    let whole = run("", "requests poisson count=2 size=32KiB footprint=32KiB");
    assert_eq!(whole.metrics["io.count"], 2.0);
}

#[test]
fn a_missing_keyword_is_named_with_the_command_s_form() {
    let refusal = problem("", "tamper data 0 xor 255");
    assert_eq!(refusal.cause, "`byte` must come here, not `xor`.");
    assert!(refusal.fix.contains("tamper TARGET"), "{}", refusal.fix);
}

#[test]
fn every_bundled_study_and_assignment_is_named_as_such_where_a_scenario_is_wanted() {
    for (folder, kind) in [("studies", "a study"), ("assignments", "an assignment")] {
        for entry in std::fs::read_dir(format!("../scenarios/{folder}")).unwrap() {
            let path = entry.unwrap().path();
            if path.extension().is_some_and(|extension| extension == "toml") {
                let problem = file::parse(&std::fs::read_to_string(&path).unwrap()).unwrap_err();
                assert!(problem.cause.contains(kind), "{path:?}: {problem:?}");
            }
        }
    }
}
