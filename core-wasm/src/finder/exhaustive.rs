//! Every sequence of moves up to a depth, one depth after another. It keeps only the positions on
//! its path, and the fingerprint of each that it has been to.

use super::board::Board;
use super::moves::{Deed, Move};
use super::position::{Cuts, Position};
use super::search::Visit;
use rustc_hash::FxHashMap;

struct Frame {
    position: Position,
    /// Those still to try, last first.
    moves: Vec<Move>,
}

pub struct Exhaustive {
    pub board: Board,
    start: Position,
    /// The depth to which everything has been tried.
    pub depth: u32,
    stack: Vec<Frame>,
    path: Vec<Move>,
    /// The fewest moves that reach each state, and the last pass that went on from it.
    known: FxHashMap<u64, (u8, u8)>,
    /// Without, every sequence is played out, which a test compares with.
    pub merges: bool,
}

impl Exhaustive {
    pub fn new(board: Board, start: Position) -> Self {
        Self {
            board,
            start,
            depth: 0,
            stack: Vec::new(),
            path: Vec::new(),
            known: FxHashMap::default(),
            merges: true,
        }
    }

    pub fn states(&self) -> u64 {
        self.known.len() as u64
    }

    /// Whether it is between two depths.
    pub fn is_resting(&self) -> bool {
        self.stack.is_empty()
    }

    /// Gives up the depth under way.
    pub fn abandon(&mut self) {
        (self.stack, self.path) = Default::default();
    }

    fn enter(&mut self, mut position: Position) {
        position.remember(&self.board, false);
        let mut moves: Vec<Move> = position.deeds(&self.board).collect();
        // Only the chip's own move reaches a goal, so no forgery ends a sequence.
        if self.stack.len() < self.depth as usize {
            moves.extend(position.forgeries(&self.board));
        }
        moves.reverse();
        self.stack.push(Frame { position, moves });
    }

    /// Whether the search should go on from a state that so many moves have reached.
    fn is_new(&mut self, fingerprint: u64, moves: u8) -> bool {
        let pass = self.depth as u8 + 1;
        let known = self.known.entry(fingerprint).or_insert((moves, 0));
        let is_new = moves < known.0 || moves == known.0 && known.1 < pass;
        if is_new {
            *known = (moves, pass);
        }
        is_new || !self.merges
    }

    /// Tries one move of the next depth.
    pub fn step(&mut self, visit: &mut Visit<'_>) {
        if self.stack.is_empty() {
            self.is_new(self.start.fingerprint(), 0);
            self.enter(self.start.clone());
        }
        let made_so_far = self.stack.len() as u32;
        let Some(frame) = self.stack.last_mut() else { return };
        let Some(made) = frame.moves.pop() else {
            self.stack.pop();
            self.path.pop();
            self.depth += u32::from(self.stack.is_empty());
            return;
        };
        let (mut next, mut cuts) = (frame.position.clone(), Cuts::default());
        // A cut in the last move only keeps it from doing what it would have.
        let is_last = made_so_far > self.depth;
        let wants_cuts =
            self.board.rules.varies_cuts && (!is_last || made == Move::Do(Deed::Crash(None)));
        let Some(goals) = next.play(&self.board, made, Some(&mut cuts).filter(|_| wants_cuts))
        else {
            return;
        };
        frame.moves.splice(0..0, cuts.moves(made));
        self.path.push(made);
        visit(&self.board, &self.path, goals, next.past);
        if self.is_new(next.fingerprint(), made_so_far as u8) && !is_last {
            self.enter(next);
        } else {
            self.path.pop();
        }
    }
}
