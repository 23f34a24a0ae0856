//! A whole search: exhaustive ones on several boards, a depth at a time, and then random walks.

use super::board::{Board, MOST_SPOTS, Rules};
use super::exhaustive::Exhaustive;
use super::findings::Findings;
use super::game::Played;
use super::host::{self, HostMoves, Tenancy};
use super::judge::{Goals, Past};
use super::moves::{Kind, Move};
use super::position::Position;
use super::walk::{self, Walks};
use crate::memory::design::Design;
use crate::protocol::{
    Coverage, Goal, HostMove, Problem, Scenario, SearchOptions, SearchReport, SearchState,
};
use crate::scenario::Settings;
use crate::storage;

/// What a search tells of each state: the moves that led there, and the goals that they reach.
pub type Visit<'a> = dyn FnMut(&Board, &[Move], Goals, Past) + 'a;

const DEEPEST: u32 = 32;
/// Their table takes under 300 MB, even while it grows.
const MOST_STATES: u32 = 7_000_000;
/// By default, what each exhaustive search may spend, in `Board::weight`.
const EFFORT: u64 = 250_000;
/// All the walks together.
const WALKS_EFFORT: u64 = 180_000;

/// The fewer its moves, the deeper a search gets by default.
const BOARDS: [(Rules, u32); 6] = [
    (Rules { on_disk: true, ..Rules::memory(1, false, false) }, 5),
    (Rules { on_disk: true, ..Rules::memory(2, true, false) }, 4),
    (Rules { copies: false, ..Rules::memory(1, false, false) }, 8),
    (Rules::memory(1, false, false), 6),
    (Rules::memory(1, true, true), 5),
    (Rules::memory(2, true, true), 4),
];
/// The spots and the depth of the search for each of the host's moves, in their order.
const HOST_BOARDS: [(usize, u32); 4] = [(2, 4), (1, 6), (1, 4), (2, 1)];
const GAME_DEPTH: u32 = 5;

struct Bounded {
    search: Exhaustive,
    depth: u32,
    /// How many more moves it may try.
    allowance: u64,
    /// The moves of the last depth that it completed, and of the one under way.
    tried: [u64; 2],
}

impl Bounded {
    /// It does not begin a depth that, growing as the last did, would outrun its allowance.
    fn step(&mut self, visit: &mut Visit<'_>) {
        self.search.step(visit);
        (self.allowance, self.tried[1]) = (self.allowance.saturating_sub(1), self.tried[1] + 1);
        let mut needed = 1;
        if self.search.is_resting() {
            let [before, last] = self.tried;
            (needed, self.tried) = (last * last / before.max(last.isqrt()), [last, 0]);
        }
        if needed > self.allowance {
            self.search.abandon();
            self.depth = self.search.depth;
        }
    }
}

pub struct Search {
    exhaustive: Vec<Bounded>,
    walks: Vec<(Walks, u32)>,
    findings: Findings,
    most_states: u64,
    /// The depth that every exhaustive search is to reach.
    planned: u32,
    state: SearchState,
}

impl Search {
    pub fn new(scenario: &Scenario, options: &SearchOptions) -> Result<Self, Vec<Problem>> {
        if let Some(depth) = options.depth.filter(|depth| !(1..=DEEPEST).contains(depth)) {
            return Err(vec![Problem::new(
                format!("A search cannot go {depth} moves deep."),
                format!("Use a depth from 1 to {DEEPEST}."),
            )]);
        }
        let mut search = Self {
            exhaustive: Vec::new(),
            walks: Vec::new(),
            findings: Findings::new(options.goals.as_deref().unwrap_or(&Goal::ALL)),
            most_states: options.states.unwrap_or(MOST_STATES).min(MOST_STATES).into(),
            planned: 0,
            state: SearchState::Running,
        };
        match &options.game {
            Some(names) => {
                let Played { mut board, position, reached, .. } = Played::new(scenario, names)?;
                search.findings.begin_game(&board, reached, position.past);
                // A victim's run is long, and only ever leaks.
                let spies = options.goals.as_ref().is_some_and(|goals| *goals == [Goal::Leak])
                    && board.rules.host.any();
                board.deeds.retain(|made| spies || made.kind() != Kind::Spy);
                search.add(board, position, options.depth, if spies { 1 } else { GAME_DEPTH });
            }
            None => search.add_boards(scenario, options)?,
        }
        Ok(search)
    }

    fn add(&mut self, board: Board, start: Position, depth: Option<u32>, usual: u32) {
        let allowance = if depth.is_some() { u64::MAX } else { EFFORT / board.weight() };
        self.planned = self.planned.max(depth.unwrap_or(usual));
        self.exhaustive.push(Bounded {
            search: Exhaustive::new(board, start),
            depth: depth.unwrap_or(usual),
            allowance,
            tried: [0; 2],
        });
    }

    fn add_boards(
        &mut self,
        scenario: &Scenario,
        options: &SearchOptions,
    ) -> Result<(), Vec<Problem>> {
        let power = options.power.unwrap_or(true);
        let allowed = |rules: Rules| Rules {
            cuts_power: rules.cuts_power && power,
            varies_cuts: rules.varies_cuts && power,
            ..rules
        };
        let settings =
            Board::new(scenario, Rules::memory(1, false, false))?.boot.script.settings.clone();
        let has_disk = !storage::chosen(&settings).promises.is_empty();
        let host = self.add_host_boards(scenario, &settings, options)?;
        for (rules, usual) in BOARDS.into_iter().filter(|(rules, _)| has_disk || !rules.on_disk) {
            // At a given depth, a search of fewer moves would find nothing more.
            let is_needed = rules.copies || options.depth.is_none();
            if is_needed
                && self.exhaustive.iter().all(|known| known.search.board.rules != allowed(rules))
            {
                let board = Board::new(scenario, allowed(rules))?;
                let (start, reached) = Position::opened(&board);
                self.findings.visit(&board, &[], reached, start.past);
                self.add(board, start, options.depth, usual);
            }
        }
        let walked = Rules::memory(MOST_SPOTS, true, true);
        let walked = [
            Some(allowed(walked)),
            has_disk.then(|| allowed(Rules { on_disk: true, ..walked })),
            Tenancy::new(&settings, host)
                .filter(|_| host.any())
                .map(|_| Rules { host, ..Rules::memory(2, false, false) }),
        ];
        for rules in walked.into_iter().flatten() {
            let (board, shares) =
                (Board::new(scenario, rules)?, walked.iter().flatten().count() as u64);
            let usual = (WALKS_EFFORT / shares / board.weight()) as u32 / walk::LENGTH;
            let count = options.walks.unwrap_or(if options.depth.is_some() { 0 } else { usual });
            let start = Position::opened(&board).0;
            self.walks.extend((count > 0).then(|| (Walks::new(board, start), count)));
        }
        Ok(())
    }

    /// A search for each of the host's moves that memory has room for. Gives those that the walks mix.
    fn add_host_boards(
        &mut self,
        scenario: &Scenario,
        settings: &Settings,
        options: &SearchOptions,
    ) -> Result<HostMoves, Vec<Problem>> {
        let usual = host::ALL
            .into_iter()
            .filter(|&made| made != HostMove::Spy && Design::of(settings).access.is_confidential());
        let wanted = options.host.clone().map_or(HostMoves::of(usual), HostMoves::of);
        for (made, (spots, depth)) in host::ALL.into_iter().zip(HOST_BOARDS) {
            let host = HostMoves::of([made]);
            if wanted.has(made)
                && (options.host.is_some() || Tenancy::new(settings, host).is_some())
            {
                let rules = Rules {
                    host,
                    is_physical: false,
                    copies: false,
                    ..Rules::memory(spots, false, false)
                };
                let board = Board::new(scenario, rules)?;
                let (start, reached) = Position::opened(&board);
                self.findings.visit(&board, &[], reached, start.past);
                // A victim's run is as long as thousands of other moves.
                self.add(board, start, options.depth.filter(|_| made != HostMove::Spy), depth);
            }
        }
        Ok(HostMoves::of(
            host::ALL.into_iter().filter(|&made| wanted.has(made) && made != HostMove::Spy),
        ))
    }

    /// For a test that compares the results with and without.
    pub fn without_merging(mut self) -> Self {
        self.exhaustive.iter_mut().for_each(|bounded| bounded.search.merges = false);
        self
    }

    /// Does the next piece of work, if there is one, and gives its weight.
    fn step(&mut self) -> Option<u64> {
        let findings = &mut self.findings;
        let visit = &mut |board: &Board, path: &[Move], goals, past| {
            findings.visit(board, path, goals, past)
        };
        let open =
            self.exhaustive.iter_mut().filter(|bounded| bounded.search.depth < bounded.depth);
        // A break that needs only the host's software is the graver, so its searches come first, in turn.
        let turn = |search: &Exhaustive| {
            search.board.rules.is_physical.then(|| (search.is_resting(), search.depth))
        };
        if let Some(bounded) = open.min_by_key(|bounded| turn(&bounded.search)) {
            bounded.step(visit);
            return Some(bounded.search.board.weight());
        }
        let (walks, _) = self
            .walks
            .iter_mut()
            .filter(|(walks, count)| walks.made < *count)
            .min_by_key(|(walks, count)| u64::from(walks.made) * 1000 / u64::from(*count))?;
        walks.step(visit);
        Some(walks.board.weight() * u64::from(walk::LENGTH))
    }

    /// Works for about as long as so many moves take on a small machine's memory.
    pub fn advance(&mut self, moves: u64) -> Result<SearchReport, Vec<Problem>> {
        let mut spent = 0;
        while self.state == SearchState::Running && spent < moves {
            let remembered: u64 =
                self.exhaustive.iter().map(|bounded| bounded.search.states()).sum();
            if remembered >= self.most_states {
                self.state = SearchState::Stopped;
            } else if let Some(weight) =
                (!self.findings.are_complete()).then(|| self.step()).flatten()
            {
                spent += weight;
            } else {
                self.state = SearchState::Finished;
            }
        }
        self.report()
    }

    /// Each depth counts as an equal share, and so do the walks.
    fn done(&self) -> f64 {
        let depths = self
            .exhaustive
            .iter()
            .map(|bounded| (f64::from(bounded.search.depth), f64::from(bounded.depth)));
        let walks = self.walks.iter().map(|(walks, count)| {
            (
                f64::from(walks.made) / f64::from(*count) * f64::from(self.planned),
                f64::from(self.planned),
            )
        });
        let (done, all) =
            depths.chain(walks).fold((0.0, 0.0), |sum, part| (sum.0 + part.0, sum.1 + part.1));
        if self.state == SearchState::Running { done / f64::max(all, 1.0) } else { 1.0 }
    }

    fn report(&self) -> Result<SearchReport, Vec<Problem>> {
        let searches = || self.exhaustive.iter().map(|bounded| &bounded.search);
        let exhaustive = searches().map(|search| Coverage {
            depth: search.depth,
            states: search.states(),
            ..search.board.coverage()
        });
        let walks = self.walks.iter().map(|(walks, _)| Coverage {
            depth: walk::LENGTH,
            walks: Some(walks.made),
            states: walks.states,
            ..walks.board.coverage()
        });
        let depth = searches()
            .filter(|search| search.board.rules.host != HostMoves::of([HostMove::Spy]))
            .map(|search| search.depth)
            .min()
            .unwrap_or(0);
        let is_promised = |goal| {
            searches().all(|Exhaustive { board, .. }| {
                let is_attack = !matches!(goal, Goal::FalseAlarm | Goal::LostWrite);
                board.promises.forbid(goal, board.worst_past(is_attack))
            })
        };
        Ok(SearchReport {
            format: 1,
            state: self.state,
            done: self.done(),
            states: self.findings.states,
            goals: self.findings.reports(depth, is_promised)?,
            covered: exhaustive.chain(walks).collect(),
        })
    }
}
