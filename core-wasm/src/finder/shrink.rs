//! Takes from a break every move that it can do without.

use super::board::Board;
use super::moves::{Deed, Move, Spot, Step};
use super::position::Position;
use crate::protocol::Goal;

/// A goal, and whether reaching it broke a promise.
pub type Feat = (Goal, bool);

/// Numbers the opening and the moves after it. An eviction becomes its reads, which share a number.
pub fn steps(board: &Board, moves: &[Move]) -> Vec<Step> {
    let numbered = board.opening().into_iter().chain(moves.iter().copied()).zip(1..);
    numbered
        .flat_map(|(made, number)| {
            let read = |&line| Move::Do(Deed::Read(Spot::Line(line)));
            let plain = match made {
                Move::Evict(eviction) => board.evictions[eviction].reads.iter().map(read).collect(),
                _ => vec![made],
            };
            plain.into_iter().map(move |made| Step { number, made })
        })
        .collect()
}

/// How many of the steps it takes from boot to reach a goal, and whether that breaks a promise.
pub fn reaches(
    board: &Board,
    steps: &[Step],
    goal: Goal,
    only_if_promised: bool,
) -> Option<(usize, bool)> {
    let mut position = Position::at_boot(board);
    for (at, &step) in steps.iter().enumerate() {
        let is_reached = position.play_step(board, step)?.has(goal);
        let is_promised = board.promises.forbid(goal, position.past);
        if is_reached && (is_promised || !only_if_promised) {
            return Some((at + 1, is_promised));
        }
    }
    None
}

/// Plainer moves that might do as well as a power cut.
fn simpler(made: Move) -> Vec<Vec<Move>> {
    let crash = |charge| Move::Do(Deed::Crash(charge));
    match made {
        Move::Cut { charge, during, delay } => {
            let full = charge.map(|_| vec![Move::Cut { charge: None, during, delay }]);
            [vec![crash(charge)], vec![Move::Do(during), crash(charge)]]
                .into_iter()
                .chain(full)
                .collect()
        }
        Move::Do(Deed::Crash(Some(_))) => vec![vec![crash(None)]],
        _ => Vec::new(),
    }
}

/// The first `kept` steps stay, and no replay goes back to before their end.
pub fn shrink(
    board: &Board,
    mut steps: Vec<Step>,
    (goal, is_promised): Feat,
    kept: usize,
) -> Vec<Step> {
    let working = |mut steps: Vec<Step>| {
        steps.truncate(reaches(board, &steps, goal, is_promised)?.0.max(kept));
        Some(steps)
    };
    steps = working(steps.clone()).unwrap_or(steps);
    loop {
        let (all, free) = (&steps, kept..steps.len());
        let without = |gone: [usize; 2]| {
            all.iter()
                .enumerate()
                .filter(|(at, _)| !gone.contains(at))
                .map(|(_, &step)| step)
                .collect()
        };
        let ones = free.clone().rev().map(|at| without([at, at]));
        // A cut and its recovery, or a flip and its undoing, can only go together.
        let pairs =
            free.clone().flat_map(|later| (kept..later).map(move |at| without([at, later])));
        let changed = free.flat_map(|at| {
            simpler(all[at].made).into_iter().map(move |moves| {
                let mut steps = all.clone();
                steps.splice(at..=at, moves.into_iter().map(|made| Step { made, ..all[at] }));
                steps
            })
        });
        let Some(better) = ones.chain(pairs).chain(changed).find_map(working) else { return steps };
        steps = better;
    }
}
