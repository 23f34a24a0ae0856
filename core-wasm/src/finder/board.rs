//! One machine, with the few spots that the program uses and all that can be done there.

use super::host::{GUEST, HostMoves, Tenancy};
use super::judge::{Past, Promises};
use super::moves::{Deed, Kind, Move, SECRET, Spot};
use super::targets::{self, Reach, Target};
use crate::attacker::Aim;
use crate::cache::Cache;
use crate::commands::Plan;
use crate::commands::script::{Script, ScriptLine};
use crate::crypto::fidelity::FIDELITY;
use crate::machine::Machine;
use crate::memory::LineAddr;
use crate::memory::design::settings::DISCARD;
use crate::protocol::{Coverage, Problem, Scenario};
use crate::simulation::Run;
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::rc::Rc;

pub const MOST_SPOTS: usize = 3;
/// How many lines are tried in search of those that share a cache's set.
const EVICTION_TRIES: u64 = 256;

/// Which moves a board has.
#[derive(Clone, Copy, PartialEq)]
pub struct Rules {
    pub on_disk: bool,
    pub spots: usize,
    pub cuts_power: bool,
    /// The power can also fail inside a move, and with the battery run down.
    pub varies_cuts: bool,
    /// The attacker splices and replays, and does not only flip bits.
    pub copies: bool,
    /// With any, the program runs in a VM.
    pub host: HostMoves,
    /// The attacker can change bytes off chip by hand.
    pub is_physical: bool,
}

impl Rules {
    pub const fn memory(spots: usize, cuts_power: bool, varies_cuts: bool) -> Self {
        Self {
            on_disk: false,
            spots,
            cuts_power,
            varies_cuts,
            copies: true,
            host: HostMoves::NONE,
            is_physical: true,
        }
    }
}

pub struct Eviction {
    pub cache: &'static str,
    pub reads: Vec<LineAddr>,
}

type Compiled = FxHashMap<(Deed, u32), Rc<[ScriptLine]>>;

pub struct Board {
    /// With no script, and on real bytes.
    pub scenario: Scenario,
    pub rules: Rules,
    pub spots: Vec<Spot>,
    pub targets: Vec<Target>,
    /// Of the first spot.
    pub evictions: Vec<Eviction>,
    pub promises: Promises,
    /// The lines that `boot` has run, with the sentence that tells them.
    pub setup: Option<(String, String)>,
    pub boot: Run,
    /// What can be done whenever there is power.
    pub deeds: Vec<Move>,
    /// Tampering and splicing, each with whether it only matters to a recovery.
    pub forgeries: Vec<(Move, bool)>,
    compiled: RefCell<Compiled>,
}

/// Two neighbours, which share their metadata, and the last line, which shares the least with them.
fn lines(machine: &Machine) -> Vec<Spot> {
    let last = machine.device().layout.program_lines() - 1;
    let mut lines = [1, 2, last].map(|line| Spot::Line(LineAddr(line.min(last)))).to_vec();
    lines.dedup();
    lines
}

/// For the last data cache and for each cache of `line`'s own metadata, lines that fill its set.
fn evictions(machine: &Machine, line: LineAddr) -> Vec<Eviction> {
    let (protection, total) = (machine.protection(), machine.device().layout.program_lines());
    let in_set = |cache: &Cache, lines_each: u64| {
        let first = line.0 / lines_each;
        let others = (1..EVICTION_TRIES).map(|n| (first + n * cache.sets()) * lines_each);
        let reads: Vec<LineAddr> =
            others.take_while(|&other| other < total).map(LineAddr).take(cache.ways()).collect();
        (reads.len() == cache.ways()).then_some(Eviction { cache: cache.spec.name, reads })
    };
    let metadata = protection.map().into_iter().flat_map(|map| {
        let blocks = [Some(map.counter_of(line)), map.mac_of(line)].into_iter().flatten();
        blocks.filter_map(|(meta, _)| {
            in_set(protection.home(map.block(meta))?.0, map.lines_under(meta).count() as u64)
        })
    });
    machine
        .data_caches()
        .last()
        .and_then(|cache| in_set(cache, 1))
        .into_iter()
        .chain(metadata)
        .collect()
}

fn deeds(spots: &[Spot], evictions: usize, rules: Rules) -> Vec<Move> {
    let own = spots.iter().flat_map(|&spot| {
        let flush = if let Spot::Line(line) = spot { Some(Deed::Flush(line)) } else { None };
        [Deed::Read(spot), Deed::Write(spot)].into_iter().chain(flush)
    });
    let others = [
        (Deed::FlushAll, true),
        (Deed::Sync, rules.on_disk),
        (Deed::Burst(spots.len() as u64), rules.on_disk && spots.len() > 1),
        (Deed::Crash(None), rules.cuts_power),
    ];
    let others = others.into_iter().filter_map(|(deed, is_allowed)| is_allowed.then_some(deed));
    own.chain(others).map(Move::Do).chain((0..evictions).map(Move::Evict)).collect()
}

fn forgeries(targets: &[Target]) -> Vec<(Move, bool)> {
    let (mut all, mut flips) = (Vec::new(), Vec::new());
    for (at, target) in targets.iter().enumerate() {
        // A target that is made of others begins with a bit that one of them flips too.
        let is_new = match &target.reach {
            Reach::Whole(..) => continue,
            Reach::Found(_) => true,
            Reach::Fixed(aim) => {
                let flip = (aim.extents[0].clone(), aim.own_bit);
                (!flips.contains(&flip)).then(|| flips.push(flip)).is_some()
            }
        };
        all.extend(is_new.then_some((Move::Tamper(at), target.is_drained)));
        for (earlier, other) in
            targets[..at].iter().enumerate().filter(|(_, other)| other.kind == target.kind)
        {
            let can_swap = match (&other.reach, &target.reach) {
                (Reach::Fixed(a), Reach::Fixed(b)) => {
                    let [a, b] = Aim::spliced([a, b]);
                    a.iter().all(|extent| !b.contains(extent))
                }
                (other, _) => matches!(other, Reach::Found(_)),
            };
            all.extend(can_swap.then_some((Move::Splice(earlier, at), target.is_drained)));
        }
    }
    all
}

fn compile(run: &Run, lines: &str) -> Result<Rc<[ScriptLine]>, Problem> {
    let mut plan = Plan::new(&run.script.settings, run.script.keys.seed);
    plan.needs.vms.insert(GUEST.into());
    lines.lines().map(|line| plan.line(line)).collect()
}

impl Board {
    pub fn new(scenario: &Scenario, rules: Rules) -> Result<Self, Vec<Problem>> {
        let mut scenario = Scenario { script: String::new(), ..scenario.clone() };
        scenario.set.remove(FIDELITY.key);
        let disk = if rules.on_disk { "disk sync" } else { "" };
        let watched = format!("scan \"{SECRET}\"\nscan pads\n{disk}");
        let script = Script::compile(&Scenario { script: watched, ..scenario.clone() });
        if !script.analysis.problems.is_empty() {
            return Err(script.analysis.problems);
        }
        let tenancy = rules
            .host
            .any()
            .then(|| {
                Tenancy::new(&script.settings, rules.host).ok_or_else(|| {
                    vec![Problem::new(
                        "Memory is too small for a VM and its host.",
                        "Raise `memory.size`, or lower `vm.page_size`.",
                    )]
                })
            })
            .transpose()?;
        let mut boot = Run::new(Rc::new(script));
        if let Some(tenancy) = &tenancy {
            boot.perform(
                &compile(&boot, &tenancy.setup.0).map_err(|problem| vec![problem])?,
                |_| {},
            );
        }
        let machine = &mut boot.world.machine;
        machine.device_mut().store.remember_untouched();
        let mut spots = match &tenancy {
            Some(tenancy) => tenancy.spots.clone(),
            None if rules.on_disk => [1, 0, 2].map(Spot::Sector).to_vec(),
            None => lines(machine),
        };
        spots.truncate(rules.spots);
        let evictions = match spots[0] {
            Spot::Line(line) if tenancy.is_none() => evictions(machine, line),
            _ => Vec::new(),
        };
        let host_deeds = tenancy
            .iter()
            .flat_map(|tenancy| &tenancy.deeds)
            .map(|&deed| Move::Do(Deed::Host(deed)));
        let groups: &[&str] = match rules {
            Rules { is_physical: false, .. } => &[],
            Rules { host, .. } if host.any() => &["Memory", "Owners"],
            Rules { on_disk: true, .. } => &["Disk"],
            Rules { cuts_power: true, .. } if machine.has_drain_regions() => &["Memory", "Vault"],
            _ => &["Memory"],
        };
        let targets = targets::all(machine, &spots, groups);
        Ok(Self {
            promises: Promises::new(&machine.settings, rules.on_disk),
            deeds: deeds(&spots, evictions.len(), rules).into_iter().chain(host_deeds).collect(),
            setup: tenancy.map(|tenancy| tenancy.setup),
            forgeries: forgeries(&targets)
                .into_iter()
                .filter(|(made, _)| rules.copies || made.kind() == Kind::Tamper)
                .collect(),
            compiled: RefCell::default(),
            scenario,
            rules,
            spots,
            targets,
            evictions,
            boot,
        })
    }

    /// Before the attacker looks, the first two spots get values, which go all the way off chip.
    pub fn opening(&self) -> Vec<Move> {
        let writes = self.spots.iter().take(2).map(|&spot| Deed::Write(spot));
        writes.chain([Deed::FlushAll]).map(Move::Do).collect()
    }

    /// A deed as the machine runs it. Nothing, if this machine refuses it.
    pub fn compiled(&self, deed: Deed, value: u32) -> Option<Rc<[ScriptLine]>> {
        let mut compiled = self.compiled.borrow_mut();
        if let Some(known) = compiled.get(&(deed, value)) {
            return Some(known.clone());
        }
        let lines = compile(&self.boot, &deed.line(value)).ok()?;
        Some(compiled.entry((deed, value)).or_insert(lines).clone())
    }

    /// How many times a move on a small machine's memory it costs, roughly, to make one here.
    pub fn weight(&self) -> u64 {
        const SLOTS_A_MOVE: u64 = 4096;
        const DISK_MOVE: u64 = 12;
        let machine = &self.boot.world.machine;
        let caches = machine.data_caches().iter().chain(machine.protection().caches());
        caches.map(|cache| cache.slots() as u64).sum::<u64>() / SLOTS_A_MOVE
            + if self.rules.on_disk { DISK_MOVE } else { 1 }
    }

    /// The worst that can have been done on it.
    pub fn worst_past(&self, is_attacked: bool) -> Past {
        let made = |kind| is_attacked && self.deeds.iter().any(|made| made.kind() == kind);
        let forged = is_attacked && self.rules.is_physical || made(Kind::Copy);
        Past {
            attacked: is_attacked,
            forged,
            copied: forged,
            remapped: made(Kind::Remap),
            discarded: made(Kind::Discard) && self.boot.script.settings.flag(&DISCARD),
            spied: made(Kind::Spy),
            cut: self.rules.cuts_power,
            went_flat: false,
        }
    }

    /// With no depth and no states yet.
    pub fn coverage(&self) -> Coverage {
        let recover = self.rules.cuts_power.then_some(Kind::Recover);
        let forgeries = self.forgeries.iter().map(|(made, _)| made.kind());
        let mut kinds: Vec<Kind> = self
            .deeds
            .iter()
            .map(|made| made.kind())
            .chain(recover)
            .chain(forgeries)
            .chain(self.rules.copies.then_some(Kind::Replay))
            .collect();
        kinds.sort_by_cached_key(|&kind| kind as u64);
        kinds.dedup();
        let mut moves: Vec<&str> = kinds.into_iter().map(Kind::verb).collect();
        moves.extend(
            ["cut inside a move", "run the battery down"]
                .into_iter()
                .filter(|_| self.rules.varies_cuts),
        );
        Coverage {
            lines: self.spots.iter().map(Spot::to_string).collect(),
            power: self.rules.cuts_power,
            host: self.rules.host.any(),
            moves,
            targets: self.targets.iter().map(|target| target.text.clone()).collect(),
            depth: 0,
            walks: None,
            states: 0,
        }
    }
}
