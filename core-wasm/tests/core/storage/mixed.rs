//! Random scripts of disk I/O, attacks and power cuts, against a plain map.

use super::*;
use crate::support::*;
use offchip_core::crypto::PadDomain;
use offchip_core::kernel::PadUse;
use offchip_core::kernel::random::{Random, rng};
use offchip_core::protocol::Outcome;
use rand::RngExt;
use rand::seq::IndexedRandom;
use std::collections::{BTreeMap, HashSet};

const BATTERIES: [&str; 7] = ["0J", "1uJ", "30uJ", "100uJ", "300uJ", "1mJ", "unlimited"];
/// Neighbours in one CMAC block, and sectors under other nodes.
const SECTORS: [u64; 5] = [0, 1, 3, 9, 40];
/// Keeps several writes in flight on sectors 2 to 7, of which the map does not follow sector 3.
const QUEUED: &str = "fio rw=randrw rwmixread=30 offset=1k size=3k bs=512 iodepth=3 number_ios=5";

#[derive(Clone, Debug)]
enum Line {
    Write(u64, String),
    Read(u64),
    Queued,
    Sync,
    Recover,
    Other(String),
}

impl Line {
    fn text(&self) -> String {
        match self {
            Self::Write(lba, value) => format!("disk write {lba} \"{value}\""),
            Self::Read(lba) => format!("disk read {lba}"),
            Self::Queued => QUEUED.into(),
            Self::Sync => "disk sync".into(),
            Self::Recover => "recover".into(),
            Self::Other(text) => text.clone(),
        }
    }
}

struct Case {
    random: Random,
    protection: &'static str,
    is_attacked: bool,
    lines: Vec<Line>,
    /// Flips that have been made once, and that a second would undo.
    flips: Vec<String>,
}

impl Case {
    fn sector(&mut self) -> u64 {
        *SECTORS.choose(&mut self.random).unwrap()
    }

    fn other(&mut self, text: impl Into<String>) {
        self.lines.push(Line::Other(text.into()));
    }

    fn access(&mut self) {
        let lba = self.sector();
        self.lines.push(match self.random.random_range(0..20) {
            0..8 => Line::Write(lba, format!("v{}", self.lines.len())),
            8..13 => Line::Read(lba),
            13..15 => Line::Queued,
            15..19 => Line::Sync,
            _ => Line::Other("flush all".into()),
        });
    }

    /// Only what the scheme promises to notice: without a tree, no replay of a tag.
    fn attack(&mut self) {
        if !self.is_attacked {
            return;
        }
        let (lba, other) = (self.sector(), self.sector());
        let has_tree = SHIELDS.contains(&self.protection);
        let mut flip = |target: &str| {
            self.flips.push(format!("tamper {target} {lba}"));
            self.flips.last().cloned()
        };
        let text = match self.random.random_range(0..10) {
            0 | 1 => flip("sector"),
            2 => flip("sector-mac"),
            3 if has_tree => flip("sector-node 1"),
            4 if has_tree => flip("sector-node 2"),
            5 if has_tree => Some(format!("splice sector {lba} sector {other}")),
            6 if has_tree => {
                let targets = [format!("block {lba}"), "disk".into()];
                Some(format!("capture old {}", targets.choose(&mut self.random).unwrap()))
            }
            7 if has_tree => Some("replay old".into()),
            _ => self.flips.pop(),
        };
        text.into_iter().for_each(|text| self.other(text));
    }

    fn write(&mut self) {
        self.other("capture old disk");
        for _ in 0..3 {
            for _ in 0..self.random.random_range(1..6) {
                self.access();
                self.attack();
            }
            if self.random.random_bool(0.5) {
                let delay = self.random.random_range(0..80_000);
                self.other(format!("after {delay} ns crash"));
                (0..2).for_each(|_| self.access());
                self.other("wait 1 ms");
            } else {
                self.other("crash");
            }
            (0..2).for_each(|_| self.attack());
            self.lines.push(Line::Recover);
        }
        self.lines.extend(SECTORS.map(Line::Read));
    }
}

/// Runs a script, and gives the bytes of each line's read, if it got any.
fn play(set: &str, script: &str) -> (Run, BTreeMap<u32, Vec<u8>>) {
    let (mut run, mut reads) = (begin(set, script), BTreeMap::new());
    run.world.k.wiretap.watch_pads();
    while run.unit() {
        let bytes = run.world.findings.last_read.take();
        reads.extend(bytes.map(|bytes| (run.world.k.recorder.line, bytes)));
    }
    assert_eq!(run.state, RunState::Finished, "{set}\n{script}\n{:?}", run.problem);
    (run, reads)
}

#[test]
fn attacks_and_power_cuts_never_give_wrong_data_and_alone_lose_none_unannounced() {
    let (drains, mut seen) = (choices("drain.scheme"), HashSet::new());
    for seed in 0..600 {
        let mut random = rng(seed, "mixed disk", 0);
        let mut pick = |options: &[&'static str]| *options.choose(&mut random).unwrap();
        let (drain, technology, shape) =
            (pick(&drains), pick(&["dram", "pcm"]), pick(&["", TIGHT, WIDE]));
        let battery = pick(&[&BATTERIES[..], &["unlimited"; 3]].concat());
        let protection = pick(&PROTECTIONS);
        let set = |memory| {
            format!(
                "storage.protection={protection} memory.protection={memory} drain.scheme={drain} \
                 memory.technology={technology} drain.battery={battery} {shape}"
            )
        };
        let compiles =
            |set: &String| Script::compile(&scenario(set, "")).analysis.problems.is_empty();
        let Some(set) = [pick(&["bmt", "ctr"]), "bmt", "ctr"].map(set).into_iter().find(compiles)
        else {
            assert!(["d-shield-hyb", "d-shield-pro"].contains(&protection), "{}", set("bmt"));
            continue;
        };
        let is_attacked = !["none", "dm-crypt"].contains(&protection) && random.random_bool(0.6);
        let mut case = Case { random, protection, is_attacked, lines: vec![], flips: vec![] };
        case.write();
        let script: String = case.lines.iter().map(|line| line.text() + "\n").collect();
        let (run, reads) = play(&set, &script);
        let (world, context) = (&run.world, format!("seed {seed}: {set}\n{script}"));

        // Persistent memory whose own metadata a cut has lost cannot carry rings or buffers.
        let saves_all = battery == "unlimited" && !["none", "adr"].contains(&drain);
        let memory_is_sound = saves_all || technology == "dram";
        if memory_is_sound || set.contains("=bmt") {
            assert_eq!(world.observer.grades.0[3..], [0, 0], "{context}");
        }
        let is_storage = |pad: &PadUse| pad.seed >> 59 & 3 == PadDomain::Storage as u128;
        let mut repeats = world.k.wiretap.repeated_pads().iter();
        assert!(!repeats.any(|[pad, _]| saves_all || is_storage(pad)), "a pad repeats, {context}");

        // What each sector may hold: its last acknowledged value, or any that was sent since.
        let mut map: BTreeMap<u64, Vec<&str>> = SECTORS.map(|lba| (lba, vec![""])).into();
        let (mut is_synced, mut is_loss_announced) = (true, false);
        for (line, number) in case.lines.iter().zip(1..) {
            let outcome = world.findings.outcomes.iter().find(|found| found.0 == number);
            let outcome = outcome.map(|found| found.1);
            let is_cuttable = case.lines[..number as usize]
                .iter()
                .rev()
                .take(3)
                .any(|line| line.text().starts_with("after"));
            match line {
                Line::Write(lba, value) if outcome.is_none() && !is_cuttable => {
                    map.insert(*lba, vec![value]);
                }
                Line::Write(lba, value) => map.get_mut(lba).unwrap().push(value),
                Line::Read(lba) if *lba != 3 && memory_is_sound => {
                    let text = reads.get(&number).map(|bytes| String::from_utf8_lossy(bytes));
                    let text = text.as_ref().map(|text| text.trim_end_matches('\0'));
                    assert!(
                        text.is_none_or(|text| map[lba].contains(&text)),
                        "line {number}, {context}"
                    );
                }
                _ => {}
            }
            is_synced = match line {
                Line::Write(..) | Line::Queued => false,
                Line::Sync => is_synced || !is_cuttable,
                _ => is_synced,
            };
            if !is_attacked && memory_is_sound && outcome == Some(Outcome::Detected) {
                let may_lose = SHIELDS.contains(&protection) && !saves_all && !is_synced;
                is_loss_announced |= may_lose && matches!(line, Line::Recover);
                assert!(is_loss_announced, "line {number} alarms, {context}");
            }
            if let (Line::Read(_) | Line::Recover, Some(outcome)) = (line, outcome) {
                seen.insert((is_attacked, matches!(line, Line::Recover), outcome.name()));
            }
        }
    }
    for (is_attacked, is_recovery) in [(false, false), (false, true), (true, false), (true, true)] {
        assert!(["ok", "detected"].iter().all(|name| seen.contains(&(
            is_attacked,
            is_recovery,
            name
        ))));
    }
}
