//! Steps as an ordinary script, with narration or without.

use super::board::Board;
use super::moves::{Deed, Kind, Move, SECRET, Spot, Step};
use super::position::Position;
use crate::commands::script::Script;
use crate::kernel::text::joules;
use crate::protocol::{Culprit, Goal, MoveOffer, Outcome, Problem, Report, Scenario};
use crate::simulation::Simulation;
use std::collections::BTreeMap;

/// Some lines, and the sentence that tells them.
pub struct Scene {
    pub lines: Vec<String>,
    sentence: String,
}

fn told(deed: Deed, value: u32) -> String {
    match deed {
        Deed::Write(spot) => format!("The program writes {SECRET}={value} to {spot}."),
        Deed::Read(spot) => format!("The program reads {spot}."),
        Deed::Flush(line) => format!("The program flushes line {line} out of its cache."),
        Deed::FlushAll => "Every cache is emptied, so the chip must go by what is off chip.".into(),
        Deed::Sync => "The program syncs the disk.".into(),
        Deed::Burst(count) => format!("The program writes {count} sectors at once."),
        Deed::Host(deed) => deed.sentence(),
        Deed::Recover => "The power returns.".into(),
        Deed::Crash(None) => "The power fails.".into(),
        Deed::Crash(Some(charge)) => format!(
            "The power fails, and the attacker has run the battery down to {}.",
            joules(charge as f64 * 1e-9)
        ),
    }
}

/// A scene for each step, and before it one for the copies that later steps put back.
pub fn scenes(board: &Board, steps: &[Step]) -> Vec<Scene> {
    let (text, name) =
        (|target: usize| &board.targets[target].text, |target: usize| board.targets[target].name());
    // By the number of steps before each copy, and its target.
    let mut copies = BTreeMap::new();
    let copy_of = |target, after| (steps.partition_point(|step| step.number <= after), target);
    for step in steps {
        if let Move::Replay { target, after } = step.made {
            let number = copies.len() + 1;
            copies.entry(copy_of(target, after)).or_insert(if number == 1 {
                "old".into()
            } else {
                format!("old{number}")
            });
        }
    }
    let setup = board.setup.iter().map(|(lines, sentence)| Scene {
        lines: lines.lines().map(Into::into).collect(),
        sentence: sentence.clone(),
    });
    let (mut scenes, mut position) = (setup.collect::<Vec<_>>(), Position::at_boot(board));
    for (at, &step) in steps.iter().enumerate() {
        for (&(_, target), copy) in copies.range((at, 0)..(at + 1, 0)) {
            let sentence = format!("The attacker keeps a copy of {}.", name(target));
            scenes
                .push(Scene { lines: vec![format!("capture {copy} {}", text(target))], sentence });
        }
        let value = |deed| position.next_value(board, deed);
        let (lines, sentence) = match step.made {
            Move::Do(deed) => {
                (deed.line(value(deed)).lines().map(Into::into).collect(), told(deed, value(deed)))
            }
            Move::Cut { during, delay, charge } => {
                let cut = format!("after {} ns {}", delay.ns(), Deed::Crash(charge).line(0));
                let sentence = format!(
                    "{} It gets only {delay} far. {}",
                    told(during, value(during)),
                    told(Deed::Crash(charge), 0)
                );
                (vec![cut, during.line(value(during))], sentence)
            }
            Move::Evict(eviction) => {
                let reads = board.evictions[eviction]
                    .reads
                    .iter()
                    .map(|&line| Deed::Read(Spot::Line(line)).line(0));
                (reads.collect(), "The program reads other lines.".into())
            }
            Move::Tamper(target) => (
                vec![format!("tamper {}", text(target))],
                format!("The attacker flips one bit of {}.", name(target)),
            ),
            Move::Splice(a, b) => (
                vec![format!("splice {} {}", text(a), text(b))],
                format!("The attacker swaps {} and {}.", name(a), name(b)),
            ),
            Move::Replay { target, after } => (
                vec![format!("replay {}", copies[&copy_of(target, after)])],
                format!("The attacker puts back the old copy of {}.", name(target)),
            ),
        };
        scenes.push(Scene { lines, sentence });
        position.play_step(board, step);
    }
    scenes
}

/// The attacker's look that shows a goal which no read does.
pub fn look(goal: Goal) -> Option<Scene> {
    let (line, sentence) = match goal {
        Goal::Leak => {
            (format!("scan \"{SECRET}\""), "The attacker searches all that has left the chip.")
        }
        Goal::PadReuse => {
            ("scan pads".into(), "The attacker looks for two ciphertexts under one pad.")
        }
        _ => return None,
    };
    Some(Scene { lines: vec![line], sentence: sentence.into() })
}

pub fn plain(scenes: &[Scene]) -> String {
    scenes.iter().flat_map(|scene| &scene.lines).map(|line| format!("{line}\n")).collect()
}

pub fn of_break(board: &Board, steps: &[Step], goal: Goal) -> Vec<Scene> {
    let is_spied = steps.last().is_some_and(|step| step.made.kind() == Kind::Spy);
    scenes(board, steps).into_iter().chain(look(goal).filter(|_| !is_spied)).collect()
}

/// Runs a script as any other.
pub fn run(machine: &Scenario, script: &str) -> Result<Report, Vec<Problem>> {
    let mut simulation = Simulation::of(
        Script::compile(&Scenario { script: script.into(), ..machine.clone() }),
        false,
    )?;
    simulation
        .advance(u64::MAX)
        .problem
        .map_or_else(|| Ok(simulation.report()), |problem| Err(vec![problem]))
}

/// A run's last outcome, if that shows the goal.
pub fn shown(report: &Report, goal: Goal) -> Option<Outcome> {
    report.results.last().map(|last| last.outcome).filter(|&last| match goal {
        Goal::Leak | Goal::PadReuse => last == Outcome::Leaked,
        Goal::Corrupt => last == Outcome::Corrupt,
        Goal::Stale => last == Outcome::Stale,
        Goal::FalseAlarm => last == Outcome::Detected,
        Goal::LostWrite => matches!(last, Outcome::Stale | Outcome::Corrupt | Outcome::Detected),
    })
}

fn moral(goal: Goal) -> &'static str {
    match goal {
        Goal::Leak => "The attacker has read the secret.",
        Goal::Corrupt => "The program took a value that it never wrote, and no alarm told it so.",
        Goal::Stale => "The program took an old value for the latest, and no alarm told it so.",
        Goal::PadReuse => {
            "A pad was used twice, so the XOR of two ciphertexts is the XOR of their texts."
        }
        Goal::FalseAlarm => "The alarm is false: nobody changed a byte.",
        Goal::LostWrite => {
            "A write that had been made durable is lost, though nobody changed a byte."
        }
    }
}

/// The first `opening` scenes are told as one. `places` are the culprit's on the stage.
pub fn lesson(
    scenes: &[Scene],
    opening: usize,
    (goal, outcome): (Goal, Outcome),
    culprit: Option<&(Culprit, Vec<&str>)>,
) -> String {
    let (first, rest) = scenes.split_at(opening.min(scenes.len() - 1));
    let mut lesson = String::new();
    if let Some((_, writes)) = first.split_last() {
        let writes: String = writes.iter().map(|write| format!("{} ", write.sentence)).collect();
        lesson += &format!("say {writes}Then its caches are emptied.\nhurry\n{}", plain(first));
    }
    for Scene { lines, sentence } in rest {
        lesson += &format!("say {sentence}\n{}\n", lines.join("\n"));
    }
    lesson += &format!("expect {}\nsay {}", outcome.name(), moral(goal));
    if let Some((Culprit { part, summary, mend, advice }, places)) = culprit {
        let set: Vec<String> =
            mend.iter().map(|(key, value)| format!("{key}={}", value.replace(' ', ""))).collect();
        let blame = match summary.as_str() {
            "None" => format!("A missing part let it through: {part}."),
            _ => format!("This part let it through: {part} ({summary})."),
        };
        lesson += &format!(" {blame}\nshow machine {}\n", places.join(" "));
        lesson += &format!("variant \"{advice}\" {}", set.join(" "));
    }
    lesson + "\n"
}

/// A move for a list or a button. `opening` steps come before the first that is counted.
pub fn offer(board: &Board, made: Move, opening: u16) -> MoveOffer {
    let (text, name) =
        (|target: usize| &board.targets[target].text, |target: usize| board.targets[target].name());
    let battery = |charge: Option<u64>| {
        charge.map_or(String::new(), |charge| {
            format!("with {} in the battery", joules(charge as f64 * 1e-9))
        })
    };
    let (own, object) = match made {
        Move::Do(Deed::Write(spot) | Deed::Read(spot)) => match spot {
            Spot::Line(line) => (line.to_string(), spot.to_string()),
            Spot::Sector(_) => (spot.to_string(), spot.to_string()),
        },
        Move::Do(Deed::Flush(line)) => (line.to_string(), Spot::Line(line).to_string()),
        Move::Do(Deed::Burst(count)) => (String::new(), format!("{count} sectors")),
        Move::Do(Deed::Crash(charge)) => {
            (charge.map_or(String::new(), |charge| format!("{charge}nJ")), battery(charge))
        }
        Move::Do(Deed::Host(deed)) => (deed.object(), deed.object()),
        Move::Do(Deed::FlushAll | Deed::Sync | Deed::Recover) => Default::default(),
        Move::Cut { during, delay, charge } => {
            let during = offer(board, Move::Do(during), opening);
            let object = format!(
                "{delay} into “{}” {}",
                format!("{} {}", during.verb, during.object).trim_end(),
                battery(charge)
            );
            (format!("{} {} {}", delay.0, during.name, battery(charge)), object.trim_end().into())
        }
        Move::Evict(eviction) => (
            eviction.to_string(),
            format!("{} from the {}", board.spots[0], board.evictions[eviction].cache),
        ),
        Move::Tamper(target) => (text(target).clone(), name(target)),
        Move::Splice(a, b) => {
            (format!("{} {}", text(a), text(b)), format!("{} and {}", name(a), name(b)))
        }
        Move::Replay { target, after } => {
            let after = after.saturating_sub(opening);
            let when =
                if after == 0 { "at the start".into() } else { format!("after move {after}") };
            (format!("{} {after}", text(target)), format!("{}, as it was {when}", name(target)))
        }
    };
    let kind = made.kind();
    MoveOffer {
        name: format!("{} {own}", kind.verb()).trim_end().into(),
        player: kind.player(),
        verb: kind.verb(),
        object,
    }
}
