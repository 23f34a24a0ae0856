//! The break that a search keeps for each goal: the first, unless a later one breaks a promise.

use super::board::Board;
use super::judge::{Goals, Past};
use super::moves::{Move, Step};
use super::shrink::{self, Feat};
use super::{culprit, script};
use crate::protocol::{BreakStory, Goal, GoalReport, Problem};

type Found = Result<GoalReport, Vec<Problem>>;

pub struct Findings {
    found: Vec<(Goal, Option<Found>)>,
    is_game: bool,
    pub states: u64,
}

fn unconfirmed(script: &str) -> Vec<Problem> {
    let cause = format!("The finder's own script does not show its break:\n{script}");
    vec![Problem::new(cause, "This is a fault in Offchip: please report the scenario.")]
}

/// Numbers the steps anew, so that each replay names a step that is still there.
fn renumbered(steps: &[Step]) -> impl Iterator<Item = Move> {
    steps.iter().map(|step| match step.made {
        Move::Replay { target, after } => Move::Replay {
            target,
            after: steps.partition_point(|step| step.number <= after) as u16,
        },
        made => made,
    })
}

/// The script has no line to spare. The lesson keeps the opening, so that there is a value to attack.
fn explain(board: &Board, path: &[Move], feat: Feat, past: Past, states: u64) -> Found {
    let (goal, opening) = (feat.0, board.opening().len());
    let told = shrink::shrink(board, shrink::steps(board, path), feat, opening);
    let least = shrink::shrink(board, told.clone(), feat, 0);
    let (script, scenes) = (
        script::plain(&script::of_break(board, &least, goal)),
        script::of_break(board, &told, goal),
    );
    let confirmed = |script: &str| {
        script::shown(&script::run(&board.scenario, script)?, goal)
            .ok_or_else(|| unconfirmed(script))
    };
    confirmed(&script)?;
    let outcome = confirmed(&script::plain(&scenes))?;
    // A broken promise is the simulator's fault, and no part's.
    let culprit =
        (!feat.1).then(|| culprit::find(board, &script::plain(&scenes), goal, past)).flatten();
    let moves: Vec<_> = renumbered(&told)
        .skip(opening)
        .map(|made| script::offer(board, made, opening as u16))
        .collect();
    let promised =
        shrink::reaches(board, &least, goal, feat.1).is_some_and(|(_, is_promised)| is_promised);
    let lesson = script::lesson(
        &scenes,
        opening + board.setup.iter().count(),
        (goal, outcome),
        culprit.as_ref(),
    );
    let (depth, story) = (
        path.len().min(moves.len()) as u32,
        BreakStory {
            disk: board.rules.on_disk,
            moves,
            lesson,
            culprit: culprit.map(|found| found.0),
        },
    );
    Ok(GoalReport { goal, promised, found: true, script, depth, states, story: Some(story) })
}

/// In a game, only the moves that are still to be made matter.
fn hint(board: &Board, path: &[Move], (goal, promised): Feat, states: u64) -> Found {
    let moves =
        path.iter().map(|&made| script::offer(board, made, board.opening().len() as u16)).collect();
    let story =
        Some(BreakStory { disk: board.rules.on_disk, moves, lesson: String::new(), culprit: None });
    Ok(GoalReport {
        goal,
        promised,
        found: true,
        script: String::new(),
        depth: path.len() as u32,
        states,
        story,
    })
}

impl Findings {
    pub fn new(goals: &[Goal]) -> Self {
        let sought = Goal::ALL.into_iter().filter(|goal| goals.contains(goal));
        Self { found: sought.map(|goal| (goal, None)).collect(), is_game: false, states: 0 }
    }

    pub fn begin_game(&mut self, board: &Board, reached: Goals, past: Past) {
        self.is_game = true;
        self.visit(board, &[], reached, past);
    }

    pub fn are_complete(&self) -> bool {
        self.found.iter().all(|(_, found)| found.is_some())
    }

    pub fn visit(&mut self, board: &Board, path: &[Move], reached: Goals, past: Past) {
        self.states += 1;
        for (goal, found) in self.found.iter_mut().filter(|(goal, _)| reached.has(*goal)) {
            let feat = (*goal, board.promises.forbid(*goal, past));
            let is_graver = |known: &Found| {
                feat.1 && !self.is_game && known.as_ref().is_ok_and(|known| !known.promised)
            };
            if found.as_ref().is_none_or(is_graver) {
                *found = Some(match self.is_game {
                    true => hint(board, path, feat, self.states),
                    false => explain(board, path, feat, past, self.states),
                });
            }
        }
    }

    /// `depth` and `is_promised` are for the goals that have not been reached.
    pub fn reports(
        &self,
        depth: u32,
        is_promised: impl Fn(Goal) -> bool,
    ) -> Result<Vec<GoalReport>, Vec<Problem>> {
        let none = |goal| {
            Ok(GoalReport {
                goal,
                promised: is_promised(goal),
                found: false,
                script: String::new(),
                depth,
                states: self.states,
                story: None,
            })
        };
        self.found
            .iter()
            .map(|(goal, found)| found.clone().unwrap_or_else(|| none(*goal)))
            .collect()
    }
}
