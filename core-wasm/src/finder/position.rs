//! The machine after some moves, with what the attacker has seen on the way.

use super::board::{Board, MOST_SPOTS};
use super::host::{GUEST, HostDeed};
use super::judge::{Goals, Past, Writes};
use super::moves::{Deed, Kind, Move, SECRET, Spot, Step};
use super::targets::Reach;
use crate::attacker::{Aim, Extent, Snapshot};
use crate::kernel::{Fingerprint, Moment, Time};
use crate::protocol::{Goal, Outcome, PowerPhase};
use crate::simulation::Run;
use crate::world::World;
use std::rc::Rc;

/// A spot's values are its thousand plus the write's number.
const VALUES_A_SPOT: u32 = 1000;

enum Copy {
    Bytes(Vec<u8>),
    Whole(Rc<dyn Snapshot>),
    None,
}

/// Every target as it was after a step.
struct Sight {
    after: u16,
    off_chip: u64,
    copies: Vec<Copy>,
    earlier: Option<Rc<Sight>>,
}

/// Where else a power cut could have fallen in the move just made.
#[derive(Default)]
pub struct Cuts {
    /// When each unit began, if the move wrote anything off chip.
    pub delays: Vec<Time>,
    /// The nanojoules with which a battery would have died after each unit of its drain.
    pub charges: Vec<u64>,
}

#[derive(Clone)]
pub struct Position {
    run: Run,
    pub past: Past,
    writes: [Writes; MOST_SPOTS],
    /// The number of the latest step.
    pub steps: u16,
    seen: Option<Rc<Sight>>,
    /// Whether what is off chip is the chip's own latest work, and not yet in `seen`.
    is_unseen: bool,
    /// Fingerprints of what is off chip and on it.
    off_chip: u64,
    on_chip: u64,
}

impl Position {
    pub fn at_boot(board: &Board) -> Self {
        let (run, past, writes) = (board.boot.clone(), Past::default(), Default::default());
        let mut position = Self {
            run,
            past,
            writes,
            steps: 0,
            seen: None,
            is_unseen: true,
            off_chip: 0,
            on_chip: 0,
        };
        position.look_off_chip(board);
        position
    }

    /// After the board's opening, of which the attacker keeps only the end. Gives what it reached.
    pub fn opened(board: &Board) -> (Self, Goals) {
        let (mut position, mut goals) = (Self::at_boot(board), Goals::default());
        for made in board.opening() {
            goals = goals.union(position.play(board, made, None).unwrap_or_default());
        }
        (position, goals)
    }

    fn world(&self) -> &World {
        &self.run.world
    }

    pub fn is_off(&self) -> bool {
        self.world().machine.power_phase() == PowerPhase::Off
    }

    pub fn is_up(&self) -> bool {
        self.world().machine.is_up()
    }

    /// Whether the chip's latest deed ended in an alarm.
    pub fn has_alarmed(&self) -> bool {
        self.world().findings.outcomes.iter().any(|outcome| outcome.1 == Outcome::Detected)
    }

    fn sights(&self) -> impl Iterator<Item = &Sight> {
        std::iter::successors(self.seen.as_deref(), |sight| sight.earlier.as_deref())
    }

    fn is_news(&self) -> bool {
        self.is_unseen && self.sights().all(|sight| sight.off_chip != self.off_chip)
    }

    /// The attacker copies every target, unless it has such copies. Call before making a move.
    pub fn remember(&mut self, board: &Board, even_if_known: bool) {
        if even_if_known || self.is_news() {
            let machine = &self.run.world.machine;
            let copies = board.targets.iter().map(|target| match &target.reach {
                Reach::Fixed(aim) => Copy::Bytes(aim.read(machine)),
                Reach::Whole(_, copy) => Copy::Whole(copy(machine)),
                Reach::Found(_) => Copy::None,
            });
            let (after, off_chip, copies) = (self.steps, self.off_chip, copies.collect());
            self.seen = Some(Rc::new(Sight { after, off_chip, copies, earlier: self.seen.take() }));
        }
        self.is_unseen = false;
    }

    /// Equal for two positions from which the same moves reach the same goals.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = Fingerprint::default();
        hasher.add((self.on_chip, self.off_chip, self.past, self.writes));
        hasher.add_set(
            self.sights()
                .map(|sight| sight.off_chip)
                .chain(self.is_news().then_some(self.off_chip)),
        );
        hasher.finish()
    }

    fn look_off_chip(&mut self, board: &Board) {
        let machine = &self.world().machine;
        self.off_chip = match board.rules.on_disk {
            true => Fingerprint::of(
                machine
                    .drive
                    .written()
                    .into_iter()
                    .map(|lba| Fingerprint::of((lba, machine.drive.peek(lba))))
                    .collect::<Vec<_>>(),
            ),
            false => machine.device().store.image().fingerprint(),
        };
    }

    fn look_on_chip(&mut self, board: &Board, made: Move) {
        let (World { k, machine, observer, .. }, mut hasher) =
            (self.world(), Fingerprint::default());
        if board.rules.on_disk {
            // Every command moves the rings on, so only the same commands on the same bytes lead here.
            hasher.add((self.on_chip, self.off_chip, made));
        } else {
            machine.memory.fingerprint(&mut hasher);
            machine.power.fingerprint(&mut hasher);
            k.wiretap.fingerprint(&mut hasher);
            observer.memory.fingerprint(&mut hasher);
        }
        if board.rules.host.any() {
            observer.guests.fingerprint(&mut hasher);
            hasher.add_set(&machine.page_tables().mappings);
        }
        self.on_chip = hasher.finish();
    }

    /// What the chip can be made to do next.
    pub fn deeds<'a>(&self, board: &'a Board) -> impl Iterator<Item = Move> + use<'a> {
        let (is_up, is_off) = (self.is_up(), self.is_off());
        let recover = (!is_up).then_some(Move::Do(Deed::Recover));
        recover.into_iter().chain(board.deeds.iter().copied().filter(move |_| !is_off))
    }

    /// What the attacker can do next. Each replay puts back other bytes than are there.
    pub fn forgeries(&self, board: &Board) -> Vec<Move> {
        let matters = |is_drained: bool| !is_drained || !self.is_up();
        let mut moves: Vec<Move> = board
            .forgeries
            .iter()
            .filter(|forgery| matters(forgery.1))
            .map(|forgery| forgery.0)
            .collect();
        let earlier: Vec<&Sight> =
            self.sights().filter(|sight| sight.off_chip != self.off_chip).collect();
        let targets = board
            .targets
            .iter()
            .enumerate()
            .filter(|(_, target)| !earlier.is_empty() && matters(target.is_drained));
        for (target, own) in targets {
            let now = own.aim_if_fixed().map(|aim| aim.read(&self.world().machine));
            let mut offered: Vec<&[u8]> = now.iter().map(Vec::as_slice).collect();
            for sight in earlier.iter().rev() {
                match &sight.copies[target] {
                    Copy::Bytes(bytes) if !offered.contains(&&bytes[..]) => offered.push(bytes),
                    Copy::Whole(_) => {}
                    Copy::Bytes(_) | Copy::None => continue,
                }
                moves.push(Move::Replay { target, after: sight.after });
            }
        }
        moves
    }

    /// What the next write to a spot stores.
    pub fn next_value(&self, board: &Board, deed: Deed) -> u32 {
        let Deed::Write(spot) = deed else { return 0 };
        board
            .spots
            .iter()
            .position(|&own| own == spot)
            .map_or(0, |at| (at as u32 + 1) * VALUES_A_SPOT + self.writes[at].issued)
    }

    /// `play`, for a step of a list from which others may have gone.
    pub fn play_step(&mut self, board: &Board, Step { number, made }: Step) -> Option<Goals> {
        self.remember(board, true);
        let goals = self.play(board, made, None);
        self.steps = number;
        goals
    }

    /// Gives the goals that the move reaches, or nothing if it cannot be made; the position is then
    /// of no more use. `cuts` receives the other power cuts that the move has room for.
    pub fn play(&mut self, board: &Board, made: Move, cuts: Option<&mut Cuts>) -> Option<Goals> {
        self.steps += 1;
        let mut goals = match made {
            Move::Do(deed) => self.perform(board, deed, None, cuts)?,
            Move::Cut { during, delay, charge } => {
                self.perform(board, during, Some((delay, charge)), cuts)?
            }
            Move::Evict(eviction) => {
                let mut reads = board.evictions[eviction]
                    .reads
                    .iter()
                    .map(|&line| Deed::Read(Spot::Line(line)));
                reads.try_fold(Goals::default(), |goals, read| {
                    Some(goals.union(self.perform(board, read, None, None)?))
                })?
            }
            Move::Tamper(_) | Move::Splice(..) | Move::Replay { .. } => {
                self.forge(board, made)?;
                (self.past.attacked, self.past.forged, self.is_unseen) = (true, true, false);
                self.past.copied |= !matches!(made, Move::Tamper(_));
                self.look_off_chip(board);
                return Some(Goals::default());
            }
        };
        self.is_unseen = board.rules.copies;
        self.look_on_chip(board, made);
        self.look_off_chip(board);
        let wiretap = &self.world().k.wiretap;
        goals.add(Goal::Leak, wiretap.sighting(SECRET.as_bytes()).is_some());
        goals.add(Goal::PadReuse, !wiretap.repeated_pads().is_empty());
        Some(goals)
    }

    fn forge(&mut self, board: &Board, made: Move) -> Option<()> {
        let World { k, machine, .. } = &mut self.run.world;
        let (extents, bytes) = match made {
            Move::Tamper(target) => {
                let aim = board.targets[target].aim(machine)?;
                let (mut bytes, (at, mask)) = (aim.read(machine), aim.own_flip());
                bytes[at as usize] ^= mask;
                (aim.extents, bytes)
            }
            Move::Splice(a, b) => {
                let [a, b] = Aim::spliced([
                    &board.targets[a].aim(machine)?,
                    &board.targets[b].aim(machine)?,
                ]);
                let [ours, theirs] = [&a, &b].map(|extents| Extent::read_all(extents, machine));
                (ours.len() == theirs.len() && ours != theirs)
                    .then(|| ([a, b].concat(), [theirs, ours].concat()))?
            }
            Move::Replay { target, after } => {
                let mut sights =
                    std::iter::successors(self.seen.as_deref(), |sight| sight.earlier.as_deref());
                match &sights.find(|sight| sight.after <= after)?.copies[target] {
                    Copy::Bytes(bytes) => {
                        (board.targets[target].aim_if_fixed()?.extents.clone(), bytes.clone())
                    }
                    Copy::Whole(snapshot) => {
                        snapshot.restore(k, machine);
                        return Some(());
                    }
                    Copy::None => return None,
                }
            }
            Move::Do(_) | Move::Evict(_) | Move::Cut { .. } => return None,
        };
        extents.iter().fold(&bytes[..], |bytes, extent| extent.write(k, machine, bytes));
        Some(())
    }

    fn perform(
        &mut self,
        board: &Board,
        deed: Deed,
        cut: Option<(Time, Option<u64>)>,
        cuts: Option<&mut Cuts>,
    ) -> Option<Goals> {
        let is_allowed = if deed == Deed::Recover { !self.is_up() } else { !self.is_off() };
        let lines = board.compiled(deed, self.next_value(board, deed)).filter(|_| is_allowed)?;
        if let Deed::Host(HostDeed::Remap { page, to }) = deed
            && self.world().machine.page_tables().translate(GUEST, page.0)?.1.line.index() == to.0
        {
            return None;
        }
        if let Some((delay, charge)) = cut {
            self.run.world.arm_cut(delay, charge.map(|charge| charge as f64 * 1e-9));
        }
        match cuts {
            None => self.run.perform(&lines, |_| {}),
            Some(cuts) => {
                let (start, written) =
                    (self.world().k.now, self.world().machine.device().traffic.total_writes());
                self.run.perform(&lines, |world| cuts.note(world, start));
                if self.world().machine.device().traffic.total_writes() == written {
                    cuts.delays.clear();
                }
                // With the last of them the drain is complete.
                cuts.charges.pop();
            }
        }
        if self.run.is_over() || self.world().outage.armed.is_some() {
            return None;
        }
        let charge = match (deed, cut) {
            (Deed::Crash(charge), _) | (_, Some((_, charge))) => charge,
            _ => None,
        };
        Some(self.judge(board, deed, charge.is_some()))
    }

    fn judge(&mut self, board: &Board, deed: Deed, is_run_down: bool) -> Goals {
        let (is_off, World { machine, findings, observer, io, .. }) =
            (self.is_off(), &self.run.world);
        let is_whole = findings.outcomes.is_empty() && self.run.interrupted.is_empty();
        for (&spot, writes) in board.spots.iter().zip(&mut self.writes) {
            let makes_durable = match (deed, spot) {
                (Deed::Write(written), _) if written == spot => {
                    let stored = match spot {
                        Spot::Line(line) => observer
                            .memory
                            .latest(Moment::NOW, line.index())
                            .map(|bytes| &bytes[..]),
                        Spot::Sector(lba) => {
                            io.sectors.latest(Moment::NOW, lba).map(|bytes| &bytes[..])
                        }
                    };
                    writes.issued += 1;
                    if stored.and_then(write_number) == Some(writes.issued) {
                        (writes.latest, writes.interrupted) = (writes.issued, false);
                    }
                    board.promises.keeps_every_write()
                }
                (Deed::Flush(flushed), Spot::Line(line)) => flushed == line,
                (Deed::FlushAll, _) | (Deed::Sync, Spot::Sector(_)) => true,
                _ => false,
            };
            if makes_durable && is_whole && !writes.interrupted {
                writes.durable = writes.latest;
            }
            writes.interrupted |= is_off;
        }
        if let Deed::Host(deed) = deed
            && findings.outcomes.iter().all(|outcome| outcome.1 != Outcome::Blocked)
        {
            let (kind, past) = (deed.kind(), &mut self.past);
            let is_restored = matches!(deed, HostDeed::Restore { .. });
            past.attacked = true;
            past.forged |= is_restored;
            past.copied |= is_restored;
            past.remapped |= kind == Kind::Remap;
            past.discarded |= kind == Kind::Discard;
            past.spied |= kind == Kind::Spy;
        }
        if is_off {
            let is_flat = *machine.power.went_flat;
            self.past.cut = true;
            self.past.attacked |= is_flat && is_run_down;
            self.past.went_flat |= is_flat;
        }
        let at = board.spots.iter().position(|&spot| deed == Deed::Read(spot));
        let read =
            at.map(|at| (self.writes[at], findings.last_read.as_deref().and_then(write_number)));
        let last = findings.outcomes.last();
        last.map_or_else(Goals::default, |&(_, outcome, _)| {
            board.promises.goals(outcome, self.past, read)
        })
    }
}

/// Which of its spot's writes stored these bytes; 0 for the zeros before them all.
fn write_number(bytes: &[u8]) -> Option<u32> {
    let text = std::str::from_utf8(bytes).ok()?.trim_end_matches('\0');
    let Some((_, value)) = text.split_once('=') else { return text.is_empty().then_some(0) };
    Some(value.parse::<u32>().ok()? % VALUES_A_SPOT + 1)
}

impl Cuts {
    fn note(&mut self, World { k, machine, .. }: &World, start: Time) {
        let (phase, delay) = (machine.power_phase(), k.now - start);
        if phase == PowerPhase::Draining {
            let until = machine.device().queue_empty_at().max(k.now);
            let demand =
                machine.drain_figures(Moment::NOW, until).map_or(0.0, |figures| figures.demand());
            let charge = (demand * 1e9).ceil() as u64;
            self.charges.extend(self.charges.is_empty().then_some(0));
            self.charges.extend((self.charges.last() < Some(&charge)).then_some(charge));
        } else if phase != PowerPhase::Off
            && delay > self.delays.last().copied().unwrap_or_default()
        {
            self.delays.push(delay);
        }
    }

    /// `made` with the power cut in each of these ways.
    pub fn moves(&self, made: Move) -> Vec<Move> {
        let timed = self.delays.iter().filter_map(|&delay| match made {
            Move::Do(during) if !matches!(during, Deed::Crash(_)) => {
                Some(Move::Cut { during, delay, charge: None })
            }
            _ => None,
        });
        timed.chain(self.charges.iter().filter_map(|&charge| made.with_charge(charge))).collect()
    }
}
