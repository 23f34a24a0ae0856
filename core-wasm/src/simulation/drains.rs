//! A drain's memory requests, beside those of its alternative.

use super::story::Story;
use crate::commands::script::Script;
use crate::drain::settings::{BATTERY, SCHEME};
use crate::drain::{self, CUT, FLAT};
use crate::inspect::{Scene, power};
use crate::machine::REGIONS;
use crate::memory::{Region, Traffic};
use crate::protocol::{DrainLane, Event, EventKind, RequestRun, Scenario};
use std::cell::OnceCell;
use std::rc::Rc;

type Named = (&'static str, Story);

/// The same script on the machines that a drain is compared with.
pub struct Drains {
    scenario: Scenario,
    /// Each is run when first needed: this scheme and the other, with this battery and without limit.
    others: [[OnceCell<Option<Named>>; 2]; 2],
}

fn run_of(region: Region, count: u64) -> RequestRun {
    RequestRun { name: region.info().lane, data: region.info().data, count }
}

fn is_cut(event: &Event) -> bool {
    event.kind == EventKind::Power && event.label == CUT
}

/// The requests of the `number`th drain among `events`, and whether its battery died.
fn requests(events: &[Event], number: usize) -> Option<(Vec<RequestRun>, bool)> {
    let start = events.iter().enumerate().filter(|(_, event)| is_cut(event)).nth(number)?.0;
    let rest = &events[start + 1..];
    let end =
        rest.iter().position(|event| event.kind == EventKind::Power && event.at == drain::BATTERY);
    let on_the_bus = rest[..end.unwrap_or(rest.len())].iter().filter(|event| event.busy.is_some());
    let regions =
        on_the_bus.filter(|event| event.kind == EventKind::Transfer).filter_map(|event| {
            let ends = [Some(&event.at), event.from.as_ref()];
            ends.into_iter().flatten().find_map(|place| {
                REGIONS.iter().copied().find(|region| region.info().part == place.part)
            })
        });
    let is_flat = end.is_some_and(|end| rest[end].label == FLAT);
    Some((regions.map(|region| run_of(region, 1)).collect(), is_flat))
}

fn by_kind(traffic: &Traffic) -> Vec<RequestRun> {
    let count = |region: Region| traffic.reads[region.slot()] + traffic.writes[region.slot()];
    REGIONS.iter().map(|&r| run_of(r, count(r))).filter(|run| run.count > 0).collect()
}

impl Drains {
    pub fn new(scenario: &Scenario) -> Self {
        Self { scenario: scenario.clone(), others: Default::default() }
    }

    /// The name of a scheme and its story, unless the other settings refuse it.
    fn other(
        &self,
        own: &str,
        is_rival: bool,
        is_unlimited: bool,
    ) -> Option<&(&'static str, Story)> {
        let run = || {
            let rival = if matches!(own, "eadr" | "horus-dlm") { "horus-slm" } else { "eadr" };
            let mut scenario = self.scenario.clone();
            scenario.set.insert(SCHEME.key.into(), if is_rival { rival } else { own }.into());
            scenario.set.extend(is_unlimited.then(|| (BATTERY.key.into(), "unlimited".into())));
            let script =
                Some(Script::compile(&scenario)).filter(|s| s.analysis.problems.is_empty())?;
            Some((drain::chosen(&script.settings).choice.label, Story::of(Rc::new(script))))
        };
        self.others[usize::from(is_rival)][usize::from(is_unlimited)].get_or_init(run).as_ref()
    }

    /// `told` is the story as far as the step on screen, if that is within it.
    pub fn lanes(&self, scene: &Scene<'_>, told: Option<&[Event]>) -> Vec<DrainLane> {
        let Some((traffic, lines)) = power::drain_requests(scene) else { return Vec::new() };
        let power = &scene.world.machine.power;
        let own = &power.scheme.choice;
        let Some(events) = told else {
            let runs = by_kind(&traffic);
            let made = runs.iter().map(|run| run.count).sum();
            let flat_after = power.went_flat.at(scene.moment).then_some(made);
            let (name, plain) = ("One write a line".into(), vec![run_of(Region::DATA, lines)]);
            return vec![
                DrainLane { name: own.label.into(), runs, flat_after },
                DrainLane { name, runs: plain, flat_after: None },
            ];
        };
        let number = events.iter().filter(|event| is_cut(event)).count().saturating_sub(1);
        let lane = |name: &str, events: &[Event], is_rival: bool| {
            let (made, is_flat) = requests(events, number)?;
            let flat_after = is_flat.then_some(made.len() as u64);
            let whole = || requests(&self.other(own.value, is_rival, true)?.1.events, number);
            let runs = is_flat.then(whole).flatten().map_or(made, |whole| whole.0);
            Some(DrainLane { name: name.into(), runs, flat_after })
        };
        let rival = self.other(own.value, true, false);
        let rival = rival.and_then(|(name, story)| lane(name, &story.events, true));
        lane(own.label, events, false).into_iter().chain(rival).collect()
    }
}
