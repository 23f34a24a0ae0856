//! What a lesson adds to a script. These lines leave the machine alone, and only give cues.

use super::checks::METRIC_KEYS;
use super::{CommandSpec, Next, Parsed, Plan, Role, announce, info, stateless};
use crate::kernel::text::{nearest, quoted};
use crate::memory::parts::CORE;
use crate::protocol::{Cue, Problem};
use crate::scenario::Words;
use crate::setting_groups::SETTING_GROUPS;
use std::collections::BTreeMap;

const LONGEST_TEXT: usize = 1024;

pub const COMMANDS: &[CommandSpec] = &[
    CommandSpec {
        info: info(
            "Narration",
            "say TEXT",
            "say Now the attacker strikes.",
            "Shows a sentence as the step's caption, and begins a lesson's next scene.",
        ),
        role: Role::Other,
        parse: |words, plan| {
            let text = words.prose();
            cue(plan, text, Cue::Say { line: words.line(), text: text.into() })
        },
    },
    CommandSpec {
        info: info(
            "Narration",
            "ask \"question\" [[added] METRIC]",
            "ask \"What will the read give?\"",
            "Stops a lesson to ask for the scene's outcome, a metric, or what it adds to a metric.",
        ),
        role: Role::Other,
        parse: ask,
    },
    CommandSpec {
        info: info(
            "Narration",
            "show PART...",
            "show root counter",
            "Outlines parts of the stage, or reads out metrics, during a lesson's scene.",
        ),
        role: Role::Direction,
        parse: show,
    },
    CommandSpec {
        info: info(
            "Narration",
            "hurry",
            "hurry",
            "Plays the lines up to the next `say` or `ask` in a moment.",
        ),
        role: Role::Direction,
        parse: |words, plan| cue(plan, "", Cue::Hurry { line: words.line() }),
    },
    CommandSpec {
        info: info(
            "Narration",
            "variant \"label\" KEY=VALUE...",
            "variant \"No tree\" memory.protection=ctr-mac",
            "Offers a lesson's script under other settings, with what they give.",
        ),
        role: Role::Direction,
        parse: variant,
    },
];

fn cue(plan: &mut Plan<'_>, caption: &str, cue: Cue) -> Parsed {
    plan.cues.push(cue);
    stateless(announce(CORE, caption), |_| Ok(Next::DONE))
}

fn sentence(words: &mut Words<'_>) -> Result<String, Problem> {
    let text = String::from_utf8_lossy(&words.text(LONGEST_TEXT)?).trim().to_owned();
    if text.is_empty() {
        return Err(words.problem("The text is empty.", "Write some words between the quotes."));
    }
    Ok(text)
}

fn unknown<'a>(
    words: &Words<'_>,
    noun: &str,
    word: &str,
    known: impl Iterator<Item = &'a str>,
) -> Problem {
    let fix = match nearest(word, known) {
        Some(near) => format!("Did you mean `{near}`?"),
        None => format!("The reference in the manual lists every {noun}."),
    };
    words.problem(format!("There is no {noun} {}.", quoted(word)), fix)
}

fn metric(words: &Words<'_>, key: &str) -> Result<String, Problem> {
    let known = || METRIC_KEYS.iter().map(String::as_str);
    let found = known().find(|known| *known == key);
    found.map(String::from).ok_or_else(|| unknown(words, "metric", key, known()))
}

fn ask(words: &mut Words<'_>, plan: &mut Plan<'_>) -> Parsed {
    let text = sentence(words)?;
    let added = words.accept("added");
    let key = (added || !words.is_done()).then(|| words.word("The metric")).transpose()?;
    let metric = key.map(|key| metric(words, key)).transpose()?;
    plan.needs.questions = true;
    cue(plan, &text, Cue::Ask { line: words.line(), text: text.clone(), metric, added })
}

/// Only the stage knows its parts. Their names have no dot or underscore, and every metric's has.
fn show(words: &mut Words<'_>, plan: &mut Plan<'_>) -> Parsed {
    let (mut parts, mut metrics) = (Vec::new(), Vec::new());
    loop {
        match words.word("The part or metric")? {
            key if key.contains(['.', '_']) => metrics.push(metric(words, key)?),
            part => parts.push(part.to_lowercase()),
        }
        if words.is_done() {
            return cue(plan, "", Cue::Show { line: words.line(), parts, metrics });
        }
    }
}

/// Whether the settings go together is left to the variant's own run, so that changing the
/// scenario's settings never makes one of its variants an error in the script.
fn variant(words: &mut Words<'_>, plan: &mut Plan<'_>) -> Parsed {
    let label = sentence(words)?;
    let settings = || SETTING_GROUPS.iter().flat_map(|group| group.settings);
    let mut set = BTreeMap::new();
    while set.is_empty() || !words.is_done() {
        let word = words.word("The setting")?;
        let (key, value) = word.split_once('=').unwrap_or((word, ""));
        let setting = settings().find(|setting| setting.key == key);
        let setting =
            setting.ok_or_else(|| unknown(words, "setting", key, settings().map(|s| s.key)))?;
        if value.is_empty() {
            let fix = format!("Write `{key}=VALUE`, with no spaces around `=`.");
            return Err(words.problem(format!("`{key}` has no value."), fix));
        }
        let value = words.with_unit(value);
        let checked = plan.settings.clone().with(setting, &value);
        checked.map_err(|problem| words.problem(problem.cause, problem.fix))?;
        set.insert(key.into(), value);
    }
    cue(plan, "", Cue::Variant { line: words.line(), label, set })
}
