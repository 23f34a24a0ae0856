//! Which part let a break through: the one that can be changed so that the same script fails.

use super::board::Board;
use super::judge::{Past, Promises};
use super::script::{run, shown};
use crate::commands::script::Script;
use crate::drain::settings::SCHEME;
use crate::memory::design::PROTECTION;
use crate::memory::design_parts;
use crate::protocol::{Culprit, DesignPart, Goal, Outcome, Scenario, SettingKind};
use crate::scenario::{Setting, Settings};
use crate::setting_groups::SETTING_GROUPS;
use crate::{promises, storage};
use std::collections::BTreeMap;

const WHOLE: &str = "Memory";

/// A part of the machine, with its settings and its places on the stage.
struct Suspect {
    part: &'static str,
    summary: String,
    settings: Vec<&'static Setting>,
    places: Vec<&'static str>,
}

fn whole(
    settings: &Settings,
    part: &'static str,
    setting: &'static Setting,
    place: &'static str,
) -> Suspect {
    Suspect {
        part,
        summary: settings.label(setting).into(),
        settings: vec![setting],
        places: vec![place],
    }
}

/// A part of the memory's design is blamed before the drain, and that before the design as a whole.
fn suspects(board: &Board, past: Past) -> Vec<Suspect> {
    let settings = &board.boot.script.settings;
    let all = || SETTING_GROUPS.iter().flat_map(|group| group.settings).copied();
    let parts = design_parts(settings).into_iter().map(|part| Suspect {
        part: part.name,
        summary: part.summary,
        settings: all().filter(|setting| part.settings.contains(&setting.key)).collect(),
        places: vec![part.place],
    });
    let disk =
        board.rules.on_disk.then(|| whole(settings, "Storage", &storage::PROTECTION, "drive"));
    let drain = past.cut.then(|| whole(settings, "Drain", &SCHEME, "battery"));
    disk.into_iter()
        .chain(parts)
        .chain(drain)
        .chain([whole(settings, WHOLE, &PROTECTION, "controller")])
        .collect()
}

/// Each other value of a flag or a choice; of any other setting, its default. With each, its label.
fn alternatives(settings: &Settings, setting: &Setting) -> Vec<(&'static str, &'static str)> {
    let info = setting.info("");
    let mut values = match info.kind {
        SettingKind::Choice => {
            info.choices.iter().map(|choice| (choice.value, choice.label)).collect()
        }
        SettingKind::Flag => vec![("true", "on"), ("false", "off")],
        _ => vec![(info.default, info.default)],
    };
    values.retain(|(value, _)| *value != settings.text(setting));
    values
}

/// Of a named design that would do, the last part that it cannot do without. The machine lacks it.
fn missing(
    mended: &Scenario,
    settings: &Settings,
    forbids: impl Fn(&Settings) -> bool,
) -> Option<&'static str> {
    let is_needed = |part: &DesignPart| {
        ["none", "false"].into_iter().any(|off| {
            let mut without = mended.clone();
            without.set.insert(part.settings[0].into(), off.into());
            let Script { settings, analysis, .. } = Script::compile(&without);
            analysis.problems.is_empty() && !forbids(&settings)
        })
    };
    design_parts(settings).into_iter().rfind(is_needed).map(|part| part.name)
}

/// A mend gives up no promise. The best adds one against the goal; the next best makes a check fail.
pub fn find(
    board: &Board,
    script: &str,
    goal: Goal,
    past: Past,
) -> Option<(Culprit, Vec<&'static str>)> {
    let (settings, mut best) = (&board.boot.script.settings, None);
    for suspect in suspects(board, past) {
        if best.is_some() && suspect.part == WHOLE {
            break;
        }
        for (setting, (value, label)) in suspect
            .settings
            .iter()
            .flat_map(|&own| alternatives(settings, own).into_iter().map(move |other| (own, other)))
        {
            let mend = BTreeMap::from([(setting.key.to_owned(), value.to_owned())]);
            let mut mended: Scenario = board.scenario.clone();
            mended.set.extend(mend.clone());
            let Script { settings: changed, analysis, .. } = Script::compile(&mended);
            let promises = Promises::new(&changed, board.rules.on_disk);
            let had =
                |goal: Goal| board.promises.forbid(goal, past) && !board.promises.is_moot(goal);
            let keeps = |other: Goal| promises.forbid(other, past) || !had(other);
            let is_weaker = suspect.part != WHOLE
                && promises::memory(settings).iter().any(|kept| !analysis.promises.contains(kept));
            if !analysis.problems.is_empty() || is_weaker || !Goal::ALL.into_iter().all(keeps) {
                continue;
            }
            let is_promised = promises.forbid(goal, past);
            if best.is_some() && !is_promised {
                continue;
            }
            // A script that aims at what the mend has taken off the board cannot run.
            let is_stopped = run(&mended, script).map_or(is_promised, |report| {
                let is_caught =
                    report.results.iter().any(|result| result.outcome == Outcome::Detected);
                shown(&report, goal).is_none() && (is_promised || is_caught)
            });
            if !is_stopped {
                continue;
            }
            let forbids = |settings: &Settings| {
                Promises::new(settings, board.rules.on_disk).forbid(goal, past)
            };
            let lacking =
                (suspect.part == WHOLE).then(|| missing(&mended, &changed, forbids)).flatten();
            let (part, summary) =
                lacking.map_or((suspect.part, &*suspect.summary), |part| (part, "None"));
            let (part, summary, advice) =
                (part.into(), summary.into(), format!("{}: {label}", setting.label));
            best = Some((Culprit { part, summary, mend, advice }, suspect.places.clone()));
            if is_promised {
                return best;
            }
        }
    }
    best
}
