use crate::stepping::assert_seeks_match_play;
use crate::support::*;
use crate::tme::MK;
use offchip_core::kernel::random::{Random, rng};
use offchip_core::protocol::Outcome::*;
use offchip_core::protocol::Place;
use proptest::prelude::*;
use rand::RngExt;
use rand::seq::IteratorRandom;
use std::collections::BTreeMap;

const PAGE: u64 = 256;
const VMS: u64 = 3;

/// Writes a random life of VMs that keep the hand-over rules, beside plain maps.
struct Cloud {
    script: String,
    /// From a VM and its page to the page of memory.
    pages: BTreeMap<(u64, u64), u64>,
    memory: BTreeMap<u64, String>,
    random: Random,
}

impl Cloud {
    fn new(seed: u64, commands: usize) -> Self {
        let mut cloud = Self {
            script: String::new(),
            pages: BTreeMap::new(),
            memory: BTreeMap::new(),
            random: rng(seed, "cloud", 0),
        };
        (0..VMS).for_each(|vm| cloud.create(vm));
        (0..commands).for_each(|_| cloud.command());
        cloud
    }

    fn free_page(&self) -> u64 {
        (0..).find(|page| !self.pages.values().any(|taken| taken == page)).unwrap()
    }

    fn zeroed(&mut self, guest: (u64, u64), page: u64) {
        self.pages.insert(guest, page);
        self.memory.retain(|address, _| address / PAGE != page);
    }

    fn create(&mut self, vm: u64) {
        self.script += &format!("as kernel\nvm create v{vm}\n");
        self.zeroed((vm, 0), self.free_page());
    }

    fn read(&mut self, (vm, page): (u64, u64), offset: u64) {
        let value = self.memory.get(&(self.pages[&(vm, page)] * PAGE + offset));
        let value = value.cloned().unwrap_or_default();
        self.script +=
            &format!("as v{vm}\nread {}\nexpect value \"{value}\"\n", page * PAGE + offset);
    }

    fn read_everything(&mut self) {
        for guest in self.pages.clone().into_keys() {
            (0..PAGE).step_by(64).for_each(|offset| self.read(guest, offset));
        }
    }

    fn command(&mut self) {
        let other = (self.random.random_range(0..VMS), self.random.random_range(0..4));
        let (vacant, to) =
            (!self.pages.contains_key(&other), format!("v{} {}", other.0, other.1 * PAGE));
        let Some((&guest, &page)) = self.pages.iter().choose(&mut self.random) else { return };
        let (vm, offset) = (guest.0, self.random.random_range(0..4) * 64);
        let (address, from) = (guest.1 * PAGE + offset, format!("v{vm} {}", guest.1 * PAGE));
        let shared = self.pages.values().filter(|&&taken| taken == page).count() > 1;
        match self.random.random_range(0..100) {
            0..35 => {
                let value = format!("text {}", self.script.len());
                self.script += &format!("as v{vm}\nwrite {address} \"{value}\"\n");
                self.memory.insert(page * PAGE + offset, value);
            }
            35..42 => self.script += &format!("as v{vm}\nflush {address}\n"),
            // A clean copy under the wrong KeyID must do no harm later.
            42..47 => {
                self.script += &format!("as kernel\npeek {} \"none\"\n", page * PAGE + offset)
            }
            47..54 if vacant => {
                self.script += &format!("as kernel\npage map {to} {}\n", self.free_page() * PAGE);
                self.zeroed(other, self.free_page());
            }
            54..60 if vacant => {
                self.script += &format!("as v{vm}\npage share {from} {to}\n");
                self.pages.insert(other, page);
            }
            60..70 if vacant && !shared => {
                self.script += &format!("as v{vm}\npage give {from} {to}\n");
                self.pages.remove(&guest);
                self.zeroed(other, page);
            }
            70..74 if self.pages.len() > 2 => {
                self.script += &format!("as v{vm}\npage free {from}\n");
                self.pages.remove(&guest);
            }
            74..76 => {
                self.script += &format!("as kernel\nvm destroy v{vm}\n");
                self.pages.retain(|guest, _| guest.0 != vm);
                self.create(vm);
            }
            _ => self.read(guest, offset),
        }
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn vms_that_keep_the_rules_read_what_a_plain_map_holds(seed: u64, levels in 1..=3, inclusive: bool) {
        let mut cloud = Cloud::new(seed, 200);
        cloud.read_everything();
        for protection in ["tme-mk", "tme", "none", "bmt", "sev", "sev-snp", "tdx", "sgx"] {
            let set = format!("{MK} memory.protection={protection} cache.levels={levels} cache.inclusive={inclusive}");
            let report = assert_honest(&set, &format!("{}audit\nexpect ok", cloud.script));
            prop_assert_eq!(report.metrics["reads.ok"], report.metrics["reads"]);
        }
    }

    #[test]
    fn eadr_saves_each_dirty_line_under_its_own_key(seed: u64, levels in 1..=3) {
        let mut cloud = Cloud::new(seed, 100);
        cloud.script += "crash\nscan \"text\"\nexpect hidden\nrecover\nexpect ok\n";
        cloud.read_everything();
        for protection in ["tme-mk", "sev-snp", "tdx"] {
            assert_honest(&format!("{MK} memory.protection={protection} drain.scheme=eadr cache.levels={levels}"), &cloud.script);
        }
    }

    #[test]
    fn a_read_under_another_key_never_gives_the_plaintext(seed: u64, own in 0..64, line in 0..4, flushed: bool) {
        let keys: String = (1..64).map(|id| format!("key program {id} hardware\n")).collect();
        let address = line * 64;
        let mut script = format!(
            "{keys}vm create victim key={own}\nas victim\nwrite {address} \"the secret\"\n\
             page free victim 0 flush={flushed}\n"
        );
        for key_id in 0..64 {
            script += &format!(
                "vm create spy key={key_id} zero=false flush=false\nas spy\npeek {address} \"secret\"\n\
                 vm destroy spy flush=false\n"
            );
        }
        let leaks: Vec<bool> =
            outcomes(&format!("{MK} seed={seed}"), &script).iter().map(|&outcome| outcome == Leaked).collect();
        prop_assert_eq!(leaks, (0..64).map(|key_id| key_id == own).collect::<Vec<_>>());
    }
}

const SECRET: &str = "vm create victim\nvm create spy\nas victim\nwrite 0 \"PIN 4711\"\nflush 0\n";

#[test]
fn the_articles_attacks_succeed_under_one_key_and_fail_under_many() {
    let handed_over = "capture old data 0\npage give victim 0 spy 0x100\nas spy\n";
    for (attack, one_key, many_keys) in [
        ("as kernel\npeek 0 \"PIN 4711\"".into(), Leaked, Hidden),
        (
            "vm destroy victim\nvm create next zero=false\nas next\npeek 0 \"PIN 4711\"".into(),
            Leaked,
            Hidden,
        ),
        (format!("{handed_over}replay old\npeek 0x100 \"PIN 4711\""), Leaked, Hidden),
        (
            format!(
                "{handed_over}write 0x100 \"PIN 4711\"\nflush all\ncapture guess data 0\ncompare old guess"
            ),
            Equal,
            Different,
        ),
        // Neither stops the hypervisor, nor a reader whose freed page still has its key.
        ("as hypervisor\npeek 0 \"PIN 4711\"".to_owned(), Leaked, Leaked),
        (
            "as hypervisor\npage give victim 0 spy 0x100 key=1 zero=false\nas spy\npeek 0x100 \"PIN 4711\"".into(),
            Leaked,
            Leaked,
        ),
    ] {
        let script = format!("{SECRET}{attack}");
        assert_eq!(
            last_outcome(&format!("{MK} memory.protection=tme"), &script),
            one_key,
            "{attack}"
        );
        assert_eq!(last_outcome(MK, &script), many_keys, "{attack}");
    }
}

#[test]
fn a_hand_over_without_a_flush_corrupts_only_where_tags_differ() {
    let script = "vm create a\nvm create b\nas a\nwrite 0 \"draft\"\npage give a 0 b 0x100\nas b\n\
                  write 0x100 \"ledger\"\nflush 0x100\nflush all\nread 0x100";
    assert_eq!(last_outcome(&format!("{MK} vm.flush=false"), script), Corrupt);
    assert_eq!(last_outcome(MK, script), Ok);
    assert_eq!(last_outcome(&format!("{MK} vm.flush=false memory.protection=tme"), script), Ok);
}

#[test]
fn dma_uses_the_key_id_of_the_vm_that_asks() {
    for storage in ["none", "dm-crypt", "dm-integrity", "d-shield"] {
        let set = format!("{MK} storage.protection={storage}");
        // One VM's KeyID encrypts nothing, so its buffers, and only its, lie open in memory.
        let script = "key program 5 none\nvm create open key=5\nvm create shut\n\
                      as shut\ndisk write 1 \"private\"\ndisk write 2 \"published\"\ndisk read 1\n\
                      flush all\nscan memory \"private\"\nscan memory \"published\"\n\
                      as open\ndisk read 2\nflush all\nscan memory \"published\"";
        assert_eq!(outcomes(&set, script), [Ok, Hidden, Hidden, Ok, Leaked], "{storage}");

        // The VMs take turns with one buffer, whose dirty lines a large cache keeps for long.
        let mut cloud = Cloud::new(1, 0);
        for turn in 0..30 {
            (0..3).for_each(|_| cloud.command());
            let (writer, reader, lba) = (turn % VMS, (turn / 2) % VMS, turn % 7);
            cloud.script += &format!(
                "as v{writer}\ndisk write {lba} \"turn {turn}\"\nas v{reader}\ndisk read {lba}\n\
                 expect value \"turn {turn}\"\n"
            );
        }
        cloud.script += "audit\nexpect ok";
        for cache in ["512", "2KiB", "64KiB"] {
            assert_honest(&format!("{set} cache.llc.size={cache}"), &cloud.script);
        }
        for protection in ["sev", "sev-snp", "tdx", "sgx"] {
            assert_honest(&format!("{set} memory.protection={protection}"), &cloud.script);
        }
    }
}

#[test]
fn mistakes_are_refused_with_their_cause() {
    let many: String = (0..4).map(|vm| format!("vm create v{vm}\n")).collect();
    for (script, cause) in [
        (&*many, "No KeyID is left"),
        ("workload uniform vms=4", "No KeyID is left"),
        ("key program 0 hardware", "KeyID 0 cannot be programmed"),
        ("key clear 0", "KeyID 0 cannot be programmed"),
        ("key program 4 hardware", "does not fit"),
        ("vm create a key=4", "does not fit"),
        ("key program 1 software \"123456789 123456789 123456789 123\"", "32 fit"),
        ("vm create Kernel", "cannot be called"),
        ("vm create a\nvm create a", "already"),
        ("vm create a size=16KiB", "no free run"),
        ("vm create a size=320", "whole number of 256 B pages"),
        ("as a", "No earlier line"),
        ("vm create a\nvm destroy a\nas a", "does not exist"),
        ("vm create a\nas a\nread 0x100", "no page at its address 0x100"),
        ("vm create a\nas a\nworkload sequential", "no page at its address 0x100"),
        ("vm create a\npage free a 0 size=512", "no page at its address 0x100"),
        ("vm create a\npage map a 0x140 0x100", "none begins at 0x140"),
        ("vm create a\npage map a 0 0x100", "already"),
        ("vm create a\npage map a 0x100 0", "belongs to"),
        ("vm create a\npage map a 0x100 0x1f00 size=512", "past the end"),
        ("vm create a\npage share a 0 a 0x100\npage give a 0 a 0x200", "is shared"),
        ("workload uniform vms=33", "too small"),
    ] {
        let found = problem(&format!("{MK} tme.keyid_bits=2"), script).cause;
        assert!(found.contains(cause), "{script}: {found}");
    }
    assert_honest(
        &format!("{MK} tme.keyid_bits=2"),
        &many.replace("vm create v3", "vm destroy v1\nvm create v3"),
    );
}

#[test]
fn workloads_in_vms_read_true_and_cost_the_same_in_both_fidelities() {
    for (protection, vms) in [("tme-mk", 1), ("tme-mk", 18), ("bmt", 3)] {
        let set = format!("{MK} memory.protection={protection} workload.vms={vms}");
        let script = "workload uniform vms=0\nworkload uniform\nworkload zipf gap=5";
        let queues = "workload queue transaction=64 count=5\naudit\nexpect ok";
        assert_honest(&format!("{set} memory.size=128KiB"), queues);
        let real = run(&format!("{set} fidelity=real"), script);
        assert_eq!(real.metrics["core.accesses"], f64::from(100 + 200 * vms));
        assert_eq!(real.metrics["reads.ok"], real.metrics["core.accesses.loads"]);
        assert_eq!(counts_and_times(&real), counts_and_times(&run(&set, script)));
    }
}

#[test]
fn vms_run_side_by_side_and_slow_down_as_the_closed_form_says() {
    let time = |set: String| {
        let plain =
            "memory.dram.latency=70ns memory.banks=128 core.ipc=1 core.outstanding_misses=1";
        run(&format!("preset=tme-mk {plain} {set}"), "workload uniform count=300 writes=0 gap=900")
            .metrics["time_ns"]
    };
    // 900 instructions at 3 GHz, a 20 ns lookup and a 70 ns read; then 11.6 ns of XTS.
    for (vms, tolerance) in [(1, 1e-4), (18, 0.01)] {
        for (protection, each_ns) in [("none", 390.0), ("tme-mk", 401.6)] {
            let found = time(format!("memory.protection={protection} workload.vms={vms}"));
            assert!(
                (found / (300.0 * each_ns) - 1.0).abs() < tolerance,
                "{vms} {protection}: {found}"
            );
        }
    }
}

#[test]
fn each_viewer_is_shown_what_its_own_read_would_give() {
    let script = "vm create a\nvm create b\nvm create c\npage share a 0 b 0x100\nas a\nwrite 0x40 \"hello\"\nflush 0x40";
    let (mut simulation, steps) = finished(MK, script);
    let mut view = |selection: Option<&Place>| {
        simulation.frame(steps, selection).stage.vms.unwrap().pages.unwrap()
    };
    let mut readers = Vec::new();
    for viewer in view(None).viewers {
        assert_eq!(view(Some(&viewer.place)).pages[0].lines[1].seen, viewer.seen);
        let Some(seen) = viewer.seen.filter(|_| viewer.name != "bus probe") else { continue };
        let address = if viewer.name == "b" { 0x140 } else { 0x40 };
        let read = format!("{script}\nas {}\nread {address}\nexpect value \"?\"", viewer.name);
        assert!(run(MK, &read).expectations[0].found.contains(&seen.value), "{}", viewer.name);
        readers.push((viewer.name, seen.value == "hello"));
    }
    let expected = [("a", true), ("b", true), ("hypervisor", true), ("kernel", false)];
    assert_eq!(readers, expected.map(|(name, reads)| (name.to_owned(), reads)));
}

#[test]
fn stepping_back_and_inspecting_work_with_vms() {
    let script = format!(
        "{}key program 9 none\nworkload uniform vms=2 count=3 footprint=256",
        Cloud::new(3, 50).script
    );
    assert_seeks_match_play(MK, &script);
    let (mut simulation, steps) = finished(MK, &script);
    for part in ["keys", "actor", "page-table", "viewer", "picture"] {
        for index in [0, 1, 9, 70_000, u64::MAX] {
            simulation.frame(steps, Some(&Place::at(part, index)));
        }
    }
    // The inspector's buttons take physical addresses, whoever runs.
    let actions =
        simulation.frame(steps, Some(&Place::at("data", 127))).inspection.unwrap().actions;
    actions.iter().for_each(|action| drop(run(MK, &format!("{script}\n{}", action.script))));
}
