//! Seeded random walks, which go deeper than an exhaustive search can. Each favours some kinds of
//! move and leaves others out, as a long sequence of a few kinds is otherwise rare.

use super::board::Board;
use super::moves::{Deed, Kind, Move};
use super::position::{Cuts, Position};
use super::search::Visit;
use crate::kernel::random::{Random, rng};
use rand::RngExt;
use rand::seq::IndexedRandom;

pub const LENGTH: u32 = 24;
const PROBES: usize = 3;
const FORGERIES: [Kind; 3] = [Kind::Splice, Kind::Replay, Kind::Tamper];
const WEIGHTS: [u32; 5] = [0, 1, 1, 2, 4];

pub struct Walks {
    pub board: Board,
    start: Position,
    random: Random,
    pub made: u32,
    pub states: u64,
}

impl Walks {
    pub fn new(board: Board, start: Position) -> Self {
        let random = rng(board.boot.script.keys.seed, "walks", 0);
        Self { board, start, random, made: 0, states: 0 }
    }

    fn choose(&mut self, position: &Position, weights: &[u32; Kind::COUNT]) -> Option<Move> {
        let mut moves: Vec<Move> = position.deeds(&self.board).collect();
        let mut kinds: Vec<Kind> = moves.iter().map(|made| made.kind()).chain(FORGERIES).collect();
        kinds.sort_by_cached_key(|&kind| kind as u64);
        kinds.dedup();
        let kind = *kinds.choose_weighted(&mut self.random, |&kind| weights[kind as usize]).ok()?;
        if FORGERIES.contains(&kind) {
            moves = position.forgeries(&self.board);
        }
        moves.retain(|made| made.kind() == kind);
        moves.choose(&mut self.random).copied()
    }

    /// Plays a move, or by `chance` the same with the power cut inside it or the battery run down.
    fn play(
        &mut self,
        position: &mut Position,
        path: &mut Vec<Move>,
        mut made: Move,
        chance: f64,
        visit: &mut Visit<'_>,
    ) {
        loop {
            let (mut next, mut cuts) = (position.clone(), Cuts::default());
            let varies =
                self.random.random_bool(if made.kind() == Kind::Crash { 0.5 } else { chance });
            let Some(goals) = next.play(&self.board, made, Some(&mut cuts).filter(|_| varies))
            else {
                return;
            };
            self.states += 1;
            path.push(made);
            visit(&self.board, path, goals, next.past);
            let Some(&other) = cuts.moves(made).choose(&mut self.random) else {
                *position = next;
                return;
            };
            path.pop();
            made = other;
        }
    }

    /// A recovery can have changed any spot, so each is read, off the walk's own way.
    fn read_back(&mut self, mut position: Position, mut path: Vec<Move>, visit: &mut Visit<'_>) {
        for spot in self.board.spots.clone() {
            self.play(&mut position, &mut path, Move::Do(Deed::Read(spot)), 0.0, visit);
        }
    }

    /// Recovers from this cut with one bit flipped, a few times over and off the walk's own way.
    /// A walk that made those moves itself would seldom get past their alarms.
    fn probe_recovery(&mut self, position: &Position, path: &[Move], visit: &mut Visit<'_>) {
        let mut flips = position.forgeries(&self.board);
        flips.retain(|made| made.kind() == Kind::Tamper);
        for &flip in flips.sample(&mut self.random, PROBES) {
            let (mut position, mut path) = (position.clone(), path.to_vec());
            for made in [flip, Move::Do(Deed::Recover)] {
                self.play(&mut position, &mut path, made, 0.0, visit);
            }
            if position.is_up() {
                self.read_back(position, path, visit);
            }
        }
    }

    /// Makes one whole walk.
    pub fn step(&mut self, visit: &mut Visit<'_>) {
        let mut weights =
            [0; Kind::COUNT].map(|_| WEIGHTS.choose(&mut self.random).copied().unwrap_or(1));
        for needed in [Kind::Write, Kind::Read, Kind::Recover] {
            weights[needed as usize] = weights[needed as usize].max(2);
        }
        // A weaker attacker is promised more.
        let left_out = [0, 0, 2, 2, 3].choose(&mut self.random).copied().unwrap_or(0);
        FORGERIES[..left_out].iter().for_each(|&kind| weights[kind as usize] = 0);
        let chance = if self.board.rules.varies_cuts {
            f64::from(weights[Kind::Crash as usize]) / 16.0
        } else {
            0.0
        };
        let (mut position, mut path) = (self.start.clone(), Vec::new());
        for _ in 0..LENGTH {
            position.remember(&self.board, false);
            let Some(made) = self.choose(&position, &weights) else { continue };
            self.play(&mut position, &mut path, made, chance, visit);
            if made.kind() == Kind::Recover && !position.is_off() {
                self.read_back(position.clone(), path.clone(), visit);
            } else if made.kind() == Kind::Crash && position.is_off() {
                self.probe_recovery(&position, &path, visit);
            }
        }
        self.made += 1;
    }
}
