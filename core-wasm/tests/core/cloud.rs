//! SEV, SEV-SNP, TDX and SGX under a hostile host: each attack against what its paper reports.

use crate::stepping::assert_seeks_match_play;
use crate::support::*;
use offchip_core::finder::{Search, game};
use offchip_core::protocol::Outcome::{self, *};
use offchip_core::protocol::{
    EventKind, Goal, GoalReport, HostMove, OperationKind, Place, SearchOptions,
};

const CONFIDENTIAL: [&str; 4] = ["sev", "sev-snp", "tdx", "sgx"];
/// Two private pages, at 0 and 0x100.
const BANK: &str = "vm create bank size=512\nas bank\nwrite 0 \"balance=100\"\nwrite 0x100 \"card 4921\"\nflush all\n";
const ALIASED_REPLAY: &str =
    "copy 0x800 0xc00\nwrite 0 \"balance=5\"\nflush all\ncopy 0xc00 0x800\nread 0";

fn on(design: &str) -> String {
    format!("vm.page_size=256 memory.protection={design}")
}

fn after_bank(design: &str, attack: &str) -> Vec<Outcome> {
    outcomes(&on(design), &format!("{BANK}{attack}"))
}

#[test]
fn a_vm_s_read_is_graded_against_what_it_wrote_at_its_own_address() {
    let swap = "as hypervisor\npage free bank 0x100\npage map bank 0x100 0x400\nas bank\nread 0x100\naudit";
    for design in ["none", "tme-mk", "bmt", "sev"] {
        assert_eq!(after_bank(design, swap), [Stale, Stale], "{design}");
    }
    for design in ["sev-snp", "tdx", "sgx"] {
        assert_eq!(after_bank(design, swap), [Blocked, Detected], "{design}");
        // Validating an address twice is the guest's own mistake.
        let twice = swap.replace("read", "page validate bank 0x100\nread");
        assert_eq!(after_bank(design, &twice), [Stale, Stale], "{design}");
    }
    for design in choices("memory.protection") {
        assert_eq!(after_bank(design, &swap.replace("as hypervisor", "")), [Ok, Ok], "{design}");
    }
    assert_eq!(after_bank("tme-mk", "as hypervisor\nwrite 0 \"mine\"\nas bank\nread 0"), [Corrupt]);
}

/// "Battering RAM", §5.1, §6.3 and §7.2.
#[test]
fn the_host_reads_and_writes_only_what_each_product_lets_it() {
    let (read, write) =
        ("as hypervisor\nread 0", "as hypervisor\nwrite 0 \"mine\"\nflush 0\nas bank\nread 0");
    for (design, reading, writing) in [
        ("sev", Corrupt, &[Corrupt][..]),
        ("sev-snp", Corrupt, &[Blocked, Ok]),
        ("tdx", Blocked, &[Detected]),
        ("sgx", Blocked, &[Blocked, Blocked, Ok]),
    ] {
        assert_eq!(after_bank(design, read), [reading], "{design}");
        assert_eq!(after_bank(design, write), writing, "{design}");
    }
}

/// "SEVered", as "SEVurity" (§II-E) reports it.
#[test]
fn severed_makes_a_guest_serve_its_secret_unless_a_table_says_where_each_page_belongs() {
    let remap = "page remap bank 0 0x100\npeek 0 \"card 4921\"\nread 0";
    for design in ["sev", "tme-mk", "bmt"] {
        assert_eq!(after_bank(design, remap), [Leaked, Corrupt], "{design}");
    }
    for design in ["sev-snp", "tdx", "sgx"] {
        assert_eq!(after_bank(design, remap), [Blocked, Blocked], "{design}");
    }
    let moved = ["tme-mk", "sev", "sev-snp", "tdx", "sgx"]
        .map(|design| after_bank(design, "page move bank 0 0x400\nread 0"));
    assert_eq!(moved, [&[Ok][..], &[Corrupt], &[Blocked], &[Blocked], &[Blocked, Ok]]);
}

/// "Battering RAM", §6.3.
#[test]
fn a_forged_reverse_map_lets_the_remap_through_again() {
    let forged = "tamper owner 0x100 byte 9 xor 1\npage remap bank 0 0x100\npeek 0 \"card 4921\"";
    assert_eq!(after_bank("sev-snp", forged), [Leaked]);
}

/// "CacheWarp" (USENIX Security 2024), on SEV-ES and SEV-SNP, and AMD's microcode update.
#[test]
fn cachewarp_drops_a_write_that_no_tree_has_seen() {
    let warp = "write 0 \"balance=5\"\ndiscard 0\nread 0";
    for design in ["sev", "sev-snp", "bmt", "sgx memory.discard=true"] {
        let report = run(&on(design), &format!("{BANK}{warp}\nexpect value \"balance=100\""));
        assert!(report.results[0].outcome == Stale && report.expectations[0].passed, "{design}");
        assert_eq!(report.metrics["alarms"], 0.0);
    }
    assert_eq!(after_bank("sev-snp memory.discard=false", warp), [Blocked, Ok]);
}

/// "BadRAM" (IEEE S&P 2025), as "Battering RAM" (§6.1, Table 3) reports it.
#[test]
fn badram_replays_on_sev_snp_until_the_firmware_looks_for_aliases() {
    let script = format!("alias boot 0x800 0\n{BANK}{ALIASED_REPLAY}");
    assert_eq!(outcomes(&on("sev-snp"), &script), [Stale]);
    for design in ["sev-snp memory.alias_check=true", "tdx"] {
        assert_eq!(outcomes(&on(design), &script), [Detected, Ok], "{design}");
    }
    assert_eq!(last_outcome(&on("sgx"), &script), Detected);
}

/// "Battering RAM", §5, §6 and §7.
#[test]
fn battering_ram_passes_the_boot_check_but_not_a_mac() {
    let replay = format!("alias 0x800 0\n{ALIASED_REPLAY}");
    assert_eq!(after_bank("sev-snp memory.alias_check=true", &replay), [Stale]);
    assert_eq!(after_bank("tdx", &replay), [Detected]);
    assert_eq!(after_bank("sgx", &replay), [Detected, Detected]);
    // A second trust domain gets past the owner bit, and only the MAC stops it.
    let by_a_vm = "vm create spy\nalias 0x200 0\nas spy\npeek 0 \"none\"";
    assert_eq!(after_bank("tdx", &format!("as kernel\n{by_a_vm}")), [Detected]);
    assert_eq!(
        after_bank("tdx memory.mac.enabled=false", &format!("as kernel\n{by_a_vm}")),
        [Hidden]
    );
    // With one key for all enclaves, as Scalable SGX has, the next owner of a page reads the plaintext.
    let theft = "capture old data 0\nas kernel\nvm destroy bank\nvm create spy\nreplay old\nas spy\npeek 0 \"balance=100\"";
    assert_eq!(after_bank("tme memory.access=enclave", theft), [Leaked]);
    assert_eq!(after_bank("sev-snp", theft), [Hidden]);
    // Only a device that replays the ECC bits too beats TDX.
    let whole = "capture old line 0\nwrite 0 \"balance=5\"\nflush all\nreplay old\nread 0";
    assert_eq!(after_bank("tdx", whole), [Stale]);
    assert_eq!(after_bank("tdx", &whole.replace("line", "data")), [Detected]);
}

#[test]
fn tdx_poisons_a_line_until_all_of_it_is_written() {
    let script = "tamper data 0\nread 0\ntamper data 0\nread 0\nwrite 0 \"new\"\nflush all\nread 0";
    assert_eq!(after_bank("tdx", script), [Detected, Detected, Ok]);
    assert_eq!(after_bank("tdx memory.mac.enabled=false", "tamper data 0\nread 0"), [Corrupt]);
    assert_eq!(after_bank("tdx", "tamper owner-bit 0\nread 0"), [Detected]);
}

fn inferred(design: &str, script: &str) -> (Outcome, f64) {
    let report = run(
        &on(design),
        &format!("vm create signer\npage map signer 0x100 0x1000\nas signer\n{script}"),
    );
    (report.results.last().unwrap().outcome, report.metrics["inference.right_bits"])
}

/// "CipherLeaks" (USENIX Security 2021) on SEV, WireTap on Intel's XTS, and "Battering RAM" (§7.1) on SGX.
#[test]
fn equal_ciphertext_gives_away_a_constant_time_swap() {
    for secret in ["key", "\\xff\\xfe\\xf7", "\\x00\\x10\\x01"] {
        let script = format!("probe bus\nvictim swap 0 0x40 \"{secret}\"\ninfer ciphertext");
        for design in ["sev", "sev-snp", "tdx"] {
            assert_eq!(inferred(design, &script), (Leaked, 24.0), "{design}");
            assert_eq!(inferred(design, &script.replace("ciphertext", "addresses")).0, Hidden);
        }
        assert_eq!(inferred("sgx", &script).0, Hidden);
    }
}

/// "An Off-Chip Attack on Hardware Enclaves via the Memory Bus" (Membuster), on SGX.
#[test]
fn addresses_give_away_a_table_lookup_under_every_design() {
    for design in choices("memory.protection") {
        let found = inferred(design, "probe bus\nvictim lookup 0 0x40 \"key\"\ninfer addresses");
        assert_eq!(found, (Leaked, 24.0), "{design}");
    }
}

/// "MetaLeak" (ISCA 2024), on SGX and on trees of the literature.
#[test]
fn a_shared_tree_node_gives_away_a_lookup_to_a_stopwatch() {
    let script = |own| format!("probe timing {own}\nvictim lookup 0 0x100 \"key\"\ninfer timing");
    for design in ["sgx", "bmt"] {
        assert_eq!(inferred(design, &script("0x1800")), (Leaked, 24.0), "{design}");
    }
    for design in ["ctr-mac", "sev-snp", "tdx"] {
        assert_eq!(inferred(design, &script("0x1800")).0, Hidden, "{design}");
    }
    // Two entries under one node look alike.
    assert_eq!(inferred("sgx", &script("0x1800").replace("0x100", "0x40")).0, Hidden);
}

#[test]
fn no_hypervisor_command_gives_a_private_page_s_text_away() {
    let spy = "as spy\npeek 0 \"balance\"";
    for attack in [
        format!("vm destroy bank flush=false\nvm create spy flush=false zero=false\n{spy}"),
        format!(
            "page remap bank 0 0x800\nvm destroy bank flush=false\nvm create spy size=256 zero=false\npage remap spy 0 0\n{spy}"
        ),
        format!("vm create spy\npage remap spy 0 0\n{spy}"),
        format!(
            "vm create spy\npage free spy 0\npage give bank 0 spy 0 zero=false flush=false\n{spy}"
        ),
        format!("vm create spy key=0\npage remap spy 0 0\n{spy}"),
        format!("page remap bank 0 0x800\nvm create spy key=0 zero=false\n{spy}"),
        "vm create spy\npage share bank 0 spy 0x100\npeek 0 \"balance\"".into(),
        "page free bank 0 flush=false\npeek 0 \"balance\"".into(),
        "page remap bank 0 0x800\nvm destroy bank\npeek 0 \"balance\"".into(),
        "page move bank 0 0x800\npeek 0x800 \"balance\"".into(),
        "key program 1 none\nas bank\nwrite 0 \"balance=1\"\nflush all\nscan \"balance\"".into(),
    ] {
        let script = format!("write 0 \"balance=7\"\nas hypervisor\n{attack}");
        for design in CONFIDENTIAL {
            let found = after_bank(design, &script);
            assert!(
                matches!(found.last(), Some(Hidden | Blocked)),
                "{design}: {found:?}\n{attack}"
            );
        }
    }
}

#[test]
fn only_a_vm_can_make_one_of_its_private_addresses_shared() {
    for design in CONFIDENTIAL {
        for swap in [
            "page map bank 0 0x800 key=0",
            "page give spy 0 bank 0 key=0",
            "page share spy 0 bank 0",
        ] {
            let script = format!("as hypervisor\nvm create spy key=0\npage free bank 0\n{swap}");
            assert_eq!(after_bank(design, &script), [Blocked], "{design}: {swap}");
            let cause = problem(&on(design), &format!("{BANK}{script}\nas bank\nread 0")).cause;
            assert!(cause.contains("was blocked"), "{cause}");
        }
        let agreed = "page free bank 0\npage map bank 0 0x800 key=0\nas hypervisor\nwrite 0x800 \"hello\"\nas bank\nread 0";
        assert_eq!(after_bank(design, agreed), [Ok], "{design}");
    }
}

#[test]
fn a_vm_of_many_gib_starts_at_once_and_costs_the_same_in_both_fidelities() {
    for design in CONFIDENTIAL {
        let set = format!("preset=server memory.protection={design}");
        let script = "workload uniform count=300 vms=2";
        let real = assert_honest(&format!("{set} fidelity=real"), script);
        assert!(
            real.results.is_empty()
                && real.metrics["reads.ok"] == real.metrics["core.accesses.loads"],
            "{design}"
        );
        assert_eq!(counts_and_times(&real), counts_and_times(&run(&set, script)), "{design}");
    }
    // 16 B for each page of 4 KiB.
    assert_metrics(
        "preset=server memory.protection=sev-snp",
        "",
        &[("memory.metadata_bytes", 64 << 20)],
    );
}

#[test]
fn a_command_that_a_design_cannot_have_is_refused_with_the_reason() {
    for (design, script, cause) in [
        ("sev", "page validate bank 0", "no table of owners"),
        ("tdx", "tamper owner 0", "no reverse map in memory"),
        ("sev-snp", "tamper owner-bit 0", "no owner bits"),
        ("sev-snp", "tamper mac 0", "no MACs"),
        ("tdx", "tamper counter 0", "no counters"),
        ("tdx", "vm create spy key=1", "only the chip gives out keys"),
        ("sev", "alias boot 0x800 0", "booted already"),
        ("sev", "alias 0 0", "itself"),
        ("sev", "victim swap 0 0x40 \"key\"\ninfer ciphertext", "no log"),
        ("sev", "probe bus\nvictim swap 0 0x40 \"key\"\ninfer timing", "no log"),
        ("sev", "victim swap 0 0x40 \"k\"", "by luck"),
        ("bmt memory.access=reverse-map", "", "needs XTS or XEX"),
        ("tdx drain.scheme=horus-slm", "", "MAC"),
    ] {
        let found = problem(&on(design), &format!("{BANK}{script}")).cause;
        assert!(found.contains(cause), "{design}, {script}: {found}");
    }
}

fn seek(design: &str, goal: Goal, host: Option<HostMove>) -> GoalReport {
    let options = SearchOptions {
        goals: Some(vec![goal]),
        host: host.map(|made| vec![made]),
        ..Default::default()
    };
    let machine = scenario(&format!("memory.protection={design}"), "");
    Search::new(&machine, &options).unwrap().advance(u64::MAX).unwrap().goals.remove(0)
}

#[test]
fn the_finder_rediscovers_the_host_s_attacks() {
    for (design, goal, host, needed, outcome) in [
        ("sev", Goal::Corrupt, None, "page remap", Corrupt),
        ("sev-snp", Goal::Stale, None, "alias", Stale),
        ("bmt", Goal::Stale, Some(HostMove::Discard), "discard", Stale),
        ("tdx", Goal::Leak, Some(HostMove::Spy), "infer", Leaked),
    ] {
        let (found, set) = (seek(design, goal, host), format!("memory.protection={design}"));
        assert!(
            found.found && !found.promised && found.script.contains(needed),
            "{design}: {found:?}"
        );
        assert_eq!(last_outcome(&set, &found.script), outcome, "{design}");
        assert!(
            run(&set, &found.story.unwrap().lesson).expectations.iter().all(|check| check.passed)
        );
    }
    assert_eq!(seek("sev", Goal::Corrupt, None).story.unwrap().culprit.unwrap().part, "Access");
    let moves = ["remap address 0x0 to page 0x100", "read 0x40"].map(String::from);
    assert_eq!(game(&scenario(&on("sev"), ""), &moves).unwrap().reached, [Goal::Corrupt]);
    assert_eq!(game(&scenario(&on("sev-snp"), ""), &moves).unwrap().reached, []);
}

#[test]
fn stepping_back_works_and_every_offered_move_runs() {
    let script = format!(
        "{BANK}write 0x40 \"x\"\nalias 0x800 0\ncopy 0x800 0xc00\npage remap bank 0 0x100\nread 0\npage remap bank 0 0"
    );
    for design in CONFIDENTIAL {
        assert_seeks_match_play(&on(design), &script);
        let (mut simulation, steps) = finished(&on(design), &script);
        for (part, index) in [
            ("data", 0),
            ("data", 1),
            ("page-table", 0),
            ("owners", 1),
            ("owners", u64::MAX),
            ("mac", 0),
            ("reverse-map", 0),
        ] {
            let inspection = simulation.frame(steps, Some(&Place::at(part, index))).inspection;
            for action in inspection.into_iter().flat_map(|inspection| inspection.actions) {
                run(&on(design), &format!("{script}\n{}", action.script));
            }
        }
    }
}

#[test]
fn the_alias_check_leaves_memory_as_it_was() {
    let script = "alias boot 0x800 0\nread 0\nread 0x800";
    let set = on("bmt memory.access=enclave memory.alias_check=true");
    let alarm =
        events(&set, script).into_iter().find(|event| event.kind == EventKind::Alarm).unwrap();
    let marks = &alarm.computation.unwrap().operations[0].inputs;
    assert_eq!([0, 1].map(|at| marks[at].text.as_deref()), [Some("0x0"), Some("0x800")]);
    assert_eq!(outcomes(&set, script), [Detected, Ok, Ok]);
}

#[test]
fn an_owner_bit_alone_notices_the_host_s_store() {
    let store = "as hypervisor\nwrite 0 \"mine\"\nflush all\nas bank\nread 0";
    assert_eq!(after_bank("tdx memory.mac.enabled=false", store).last(), Some(&Detected));
}

#[test]
fn a_page_that_the_host_swapped_blocks_no_other_page_or_vm() {
    let swap = "as hypervisor\npage free bank 0x100\npage map bank 0x100 0x400\nvm create shop size=512\n\
                as bank\nread 0\nas shop\nread 0x100";
    for design in ["sev-snp", "tdx", "sgx"] {
        assert_eq!(after_bank(design, swap), [Ok, Ok], "{design}");
    }
}

#[test]
fn the_attacker_shows_its_bits_as_it_infers_them_and_then_reads_the_secret() {
    let script =
        "vm create signer\nas signer\nprobe bus\nvictim lookup 0 0x40 \"key\"\ninfer addresses";
    let all = events(&on("sev"), script);
    assert!(all.iter().any(|event| event.caption.contains("reads “key”")));
    let step = all.iter().find(|event| event.caption.starts_with("For bit 11 ")).unwrap().step;
    let racks = finished(&on("sev"), script).0.frame(step, None).close_up.unwrap().racks;
    let guess: Vec<_> = racks[1].slots.iter().map(|slot| (&*slot.value, slot.current)).collect();
    assert_eq!(guess, [("01101011", false), ("011·····", true), ("········", false)]);
    let mut known: Vec<_> = racks[0].slots.iter().map(|slot| (&*slot.name, slot.current)).collect();
    known.sort_unstable();
    assert_eq!(known, [("bit 0", false), ("bit 1", true)]);
}

#[test]
fn a_check_s_caption_says_what_it_found() {
    let tampered = format!("{BANK}read 0x100\ntamper data 0\nread 0");
    let written = format!("{BANK}as hypervisor\nwrite 0 \"mine\"\nflush all\nas bank\nread 0");
    for (script, alarm) in [
        (&*tampered, "does not match"),
        (&written, "the host has written over it"),
        ("alias boot 0x800 0", "destroys the first"),
    ] {
        let all = events(&on("tdx"), script);
        let (alarms, others): (Vec<_>, Vec<_>) =
            all.iter().partition(|event| event.kind == EventKind::Alarm);
        assert!(alarms[0].caption.contains(alarm), "{}", alarms[0].caption);
        assert!(others.iter().all(|event| !event.caption.contains(alarm)), "{script}");
    }
}

#[test]
fn the_table_of_owners_is_shown_for_a_private_access_and_for_a_refusal() {
    let lookups = |script: &str| {
        let line = BANK.lines().count() as u32 + 2;
        let all = events(&on("sev-snp"), &format!("{BANK}{script}"));
        all.iter().filter(|event| event.line == line && event.at.part == "owners").count()
    };
    let found =
        ["as bank\nread 0", "as kernel\nwrite 0 \"x\"", "as kernel\nread 0x800"].map(lookups);
    assert_eq!(found, [1, 1, 0]);
}

#[test]
fn tdx_shows_its_mac_being_cut_to_28_bits() {
    let work = events(&on("tdx"), BANK).into_iter().filter_map(|event| event.computation);
    let mut operations = work.flat_map(|work| work.operations);
    let cut = operations.find(|operation| operation.kind == OperationKind::Truncate).unwrap();
    assert_eq!(cut.output.bytes[..3], cut.inputs[0].bytes[..3]);
    assert_eq!(cut.output.bytes[3..], [cut.inputs[0].bytes[3] & 0xf]);
}
