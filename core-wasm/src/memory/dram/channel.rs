//! One bus and its banks. A request takes the first place in their timetables that breaks no
//! timing, which lets it overtake requests that wait, as a first-ready scheduler does.

use super::Location;
use super::bus::{Burst, Bus};
use super::rank::Rank;
use super::standard::{Cycle, Standard};
use crate::memory::Region;
use crate::protocol::RowOutcome;

/// How many requests can wait at one bank. More wait in the controller's queue.
const BANK_QUEUE: usize = 8;

/// A read or write command at a bank.
#[derive(Clone, Copy)]
struct Column {
    at: Cycle,
    row: u64,
    region: Region,
    /// When its row can first be used, may be closed again, and is closed by a refresh.
    usable: Cycle,
    closable: Cycle,
    refreshed: Cycle,
}

pub struct Booking {
    /// When it left the controller's queue for its bank's.
    pub dispatched: Cycle,
    /// When its data is on the bus.
    pub burst: Cycle,
    pub outcome: RowOutcome,
    /// What the row that it had to close holds.
    pub closed: Option<Region>,
}

#[derive(Clone)]
pub struct Channel {
    /// Each bank's commands in order, from the last that is past.
    banks: Vec<Vec<Column>>,
    ranks: Vec<Rank>,
    bus: Bus,
    /// When the last command so far is given.
    pub idle_at: Cycle,
}

impl Channel {
    /// Its ranks take turns to refresh, in step with those of every other channel.
    pub fn new(ddr: &Standard) -> Self {
        let rank = |number| Rank::new(ddr, number + 1, ddr.ranks);
        Self {
            banks: vec![Vec::new(); ddr.banks() as usize],
            ranks: (0..ddr.ranks).map(rank).collect(),
            bus: Bus::default(),
            idle_at: 0,
        }
    }

    /// Books a request that comes at `at`. None will come before `now`.
    #[inline]
    pub fn book(
        &mut self,
        ddr: &Standard,
        (now, at): (Cycle, Cycle),
        place: Location,
        is_write: bool,
    ) -> Booking {
        let columns = &mut self.banks[usize::from(place.bank)];
        let past = columns.iter().skip(1).take_while(|column| column.at < now).count();
        columns.drain(..past);
        let dispatched =
            columns.len().checked_sub(BANK_QUEUE).map_or(at, |n| at.max(columns[n].at));
        // The controller takes a cycle to choose a command.
        let earliest = dispatched + 1;
        let mut position = columns.iter().take_while(|column| column.at <= earliest).count();
        let (column, activation, closed) = loop {
            match self.fit(ddr, earliest, place, is_write, position) {
                Some(fit) => break fit,
                None => position += 1,
            }
        };

        let columns = &mut self.banks[usize::from(place.bank)];
        for later in columns[position..].iter_mut().take_while(|later| later.row == place.row) {
            later.closable = later.closable.max(column.closable);
        }
        columns.insert(position, column);
        if let Some(at) = activation {
            self.ranks[usize::from(place.rank)].activate(ddr, now, at, place.group);
        }
        let burst = burst_of(ddr, column.at, place, is_write);
        self.bus.book(ddr, now, burst);
        self.idle_at = self.idle_at.max(column.at);
        let outcome = match (activation, closed) {
            (None, _) => RowOutcome::Hit,
            (Some(_), None) => RowOutcome::Miss,
            (Some(_), Some(_)) => RowOutcome::Conflict,
        };
        Booking { dispatched, burst: burst.start, outcome, closed }
    }

    /// The request as the bank's command at `position`, unless that would delay the next. With it
    /// come any activation that it needs, and what the row that it must close holds.
    #[inline]
    fn fit(
        &self,
        ddr: &Standard,
        earliest: Cycle,
        place: Location,
        is_write: bool,
        position: usize,
    ) -> Option<(Column, Option<Cycle>, Option<Region>)> {
        let columns = &self.banks[usize::from(place.bank)];
        let (before, next) = (position.checked_sub(1).map(|n| columns[n]), columns.get(position));
        let recovery = if is_write { ddr.cwl + ddr.burst + ddr.wr } else { ddr.rtp };
        let command = |from: Cycle| {
            let burst = burst_of(ddr, from, place, is_write);
            from + self.bus.first_gap(ddr, burst) - burst.start
        };
        let leaves_room = |at: Cycle, closable: Cycle| {
            next.is_none_or(|next| match next.row == place.row {
                true => at < next.at,
                false => closable.max(at + recovery) + ddr.rp + ddr.rcd <= next.at,
            })
        };

        let (mut from, mut closed) = (earliest, None);
        if let Some(open) = before.filter(|open| earliest < open.refreshed) {
            if open.row == place.row {
                let first = earliest.max(open.at).max(open.usable);
                let at = leaves_room(first, open.closable).then(|| command(first))?;
                if at < open.refreshed {
                    let column = Column { at, closable: open.closable.max(at + recovery), ..open };
                    return leaves_room(at, open.closable).then_some((column, None, None));
                }
                from = open.refreshed;
            } else {
                from = earliest.max(open.closable) + ddr.rp;
                closed = Some(open.region);
            }
        }
        while leaves_room(from + ddr.rcd, from + ddr.ras) {
            let rank = &self.ranks[usize::from(place.rank)];
            let (activation, refreshed) = rank.first_activation(ddr, from, place.group);
            let (usable, closable) = (activation + ddr.rcd, activation + ddr.ras);
            let at = leaves_room(usable, closable).then(|| command(usable))?;
            if at < refreshed {
                let (row, region, closable) =
                    (place.row, place.region, closable.max(at + recovery));
                let column = Column { at, row, region, usable, closable, refreshed };
                return leaves_room(at, closable).then_some((column, Some(activation), closed));
            }
            from = refreshed;
        }
        None
    }
}

#[inline(always)]
fn burst_of(ddr: &Standard, command: Cycle, place: Location, is_write: bool) -> Burst {
    let start = command + if is_write { ddr.cwl } else { ddr.cl };
    Burst { start, is_write, rank: place.rank, group: place.group }
}
