//! The finder's moves, made by hand.

use super::board::{Board, Rules};
use super::host::{self, HostMoves, Tenancy};
use super::judge::Goals;
use super::moves::{Move, Step};
use super::position::Position;
use super::script;
use crate::kernel::text::quoted;
use crate::memory::design::Design;
use crate::protocol::{Game, Goal, MoveOffer, Problem, Scenario};

const MOST_MOVES: usize = 60;

/// A game's board after its opening and the moves so far.
pub struct Played {
    pub board: Board,
    pub position: Position,
    pub moves: Vec<Move>,
    pub reached: Goals,
}

impl Played {
    pub fn new(scenario: &Scenario, names: &[String]) -> Result<Self, Vec<Problem>> {
        let mut board = Board::new(scenario, Rules::memory(2, true, false))?;
        let (settings, all) = (&board.boot.script.settings, HostMoves::of(host::ALL));
        if Design::of(settings).access.is_confidential() && Tenancy::new(settings, all).is_some() {
            board = Board::new(scenario, Rules { host: all, ..Rules::memory(2, false, false) })?;
        }
        let (position, reached) = Position::opened(&board);
        let mut played = Self { board, position, moves: Vec::new(), reached };
        for name in names {
            let offered =
                played.offers().into_iter().find(|&made| played.offer(made).name == *name);
            let goals = offered.and_then(|made| played.position.play(&played.board, made, None));
            let (made, goals) = offered.zip(goals).ok_or_else(|| {
                let cause = format!(
                    "Move {} of the game, {}, cannot be made there.",
                    played.moves.len() + 1,
                    quoted(name)
                );
                vec![Problem::new(cause, "Start the game again.")]
            })?;
            played.moves.push(made);
            played.reached = played.reached.union(goals);
        }
        Ok(played)
    }

    fn offers(&mut self) -> Vec<Move> {
        self.position.remember(&self.board, false);
        let (board, position) = (&self.board, &self.position);
        let all = position.deeds(board).chain(position.forgeries(board));
        all.filter(|&made| {
            self.moves.len() < MOST_MOVES && position.clone().play(board, made, None).is_some()
        })
        .collect()
    }

    fn offer(&self, made: Move) -> MoveOffer {
        script::offer(&self.board, made, self.board.opening().len() as u16)
    }
}

/// `names` are those of the offers that were taken.
pub fn game(scenario: &Scenario, names: &[String]) -> Result<Game, Vec<Problem>> {
    let mut played = Played::new(scenario, names)?;
    let (offers, Played { board, moves, reached, .. }) = (played.offers(), &played);
    let all = board.opening().into_iter().chain(moves.iter().copied());
    let steps: Vec<Step> = all.zip(1..).map(|(made, number)| Step { number, made }).collect();
    let mut scenes = script::scenes(board, &steps);
    let line = scenes.iter().rev().skip(1).map(|scene| scene.lines.len() as u32).sum::<u32>() + 1;
    scenes.extend(
        [Goal::Leak, Goal::PadReuse]
            .into_iter()
            .filter(|&goal| {
                reached.has(goal) && !(goal == Goal::Leak && played.position.past.spied)
            })
            .filter_map(script::look),
    );
    Ok(Game {
        script: script::plain(&scenes),
        line,
        alarmed: moves
            .last()
            .is_some_and(|made| matches!(made, Move::Do(_) | Move::Evict(_) | Move::Cut { .. }))
            && played.position.has_alarmed(),
        played: moves.iter().map(|&made| played.offer(made)).collect(),
        offers: offers.into_iter().map(|made| played.offer(made)).collect(),
        reached: reached.iter().collect(),
    })
}
