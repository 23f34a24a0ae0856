//! The timing of DDR memory: channels, ranks, bank groups, open rows and refresh. It holds no bytes.

mod bus;
mod channel;
mod rank;
mod standard;
#[cfg(test)]
mod tests;

pub use standard::{DDR4_3200, DDR5_4800, Standard};

use super::Region;
use crate::kernel::{Divisor, Journal, Kernel, Moment, Span, Time, Tracked};
use crate::protocol::RowOutcome;
use channel::{Booking, Channel};
use standard::Cycle;

/// Where a line lies.
#[derive(Clone, Copy)]
pub struct Location {
    /// Its bus, of which a channel may have several.
    pub channel: u8,
    pub rank: u8,
    pub group: u8,
    /// Among all of the bus's banks.
    pub bank: u8,
    pub row: u64,
    pub region: Region,
}

/// What a request found at its bank.
#[derive(Clone, Copy)]
pub struct RowState {
    pub outcome: RowOutcome,
    /// What the row that it had to close holds.
    pub closed: Option<Region>,
    /// What it takes with nothing else under way, up to the end of its data.
    pub time: Time,
}

#[derive(Clone, Copy)]
pub struct Served {
    /// When it left the controller's queue.
    pub dispatched: Time,
    /// The part of its time that is no waiting.
    pub span: Span,
    pub found: RowState,
}

#[derive(Clone, Copy, Default)]
pub struct RowStats {
    pub hits: u64,
    pub misses: u64,
    pub conflicts: u64,
    /// Those of the conflicts in which metadata closed a row of data.
    pub closed_by_metadata: u64,
    pub latest: Option<(Location, RowState)>,
}

impl RowStats {
    pub fn requests(&self) -> u64 {
        self.hits + self.misses + self.conflicts
    }
}

/// A row's number, and what it holds.
type OpenRow = Option<(u64, Region)>;

#[derive(Clone)]
pub struct Dram {
    pub standard: &'static Standard,
    channels: Vec<Channel>,
    channel_count: Divisor,
    pub stats: Tracked<RowStats>,
    /// The row that each bank was last asked for.
    rows: Vec<OpenRow>,
    journal: Journal<usize, OpenRow>,
}

fn idle_channels(ddr: &Standard, buses: u64) -> Vec<Channel> {
    vec![Channel::new(ddr); buses as usize]
}

impl Dram {
    pub fn new(standard: &'static Standard, channels: u64) -> Self {
        let buses = channels * standard.subchannels;
        Self {
            standard,
            channels: idle_channels(standard, buses),
            channel_count: Divisor::new(buses),
            stats: Tracked::default(),
            rows: vec![None; (buses * standard.banks()) as usize],
            journal: Journal::default(),
        }
    }

    pub fn buses(&self) -> usize {
        self.channels.len()
    }

    /// From the top, a line's number is its row, rank, bank, bank group, channel and column.
    #[inline]
    pub fn locate(&self, line: u64, region: Region) -> Location {
        let ddr = self.standard;
        let above_column = line >> ddr.row_lines.trailing_zeros();
        let rest = self.channel_count.quotient(above_column);
        let bank = rest & (ddr.banks() - 1);
        Location {
            channel: self.channel_count.remainder(above_column) as u8,
            rank: (bank >> (ddr.groups * ddr.banks_in_group).trailing_zeros()) as u8,
            group: (bank & (ddr.groups - 1)) as u8,
            bank: bank as u8,
            row: rest >> ddr.banks().trailing_zeros(),
            region,
        }
    }

    /// When a bus has no command left to give.
    pub fn idle_at(&self, channel: usize) -> Time {
        self.standard.time(self.channels[channel].idle_at)
    }

    #[inline]
    pub fn book(&mut self, k: &Kernel, at: Time, place: Location, is_write: bool) -> Served {
        let (ddr, channel) = (self.standard, usize::from(place.channel));
        let arrival = ddr.cycle(at);
        let now = if k.now < at { ddr.cycle(k.now) } else { arrival };
        let booking = self.channels[channel].book(ddr, (now, arrival), place, is_write);
        let Booking { outcome, closed, .. } = booking;
        let opening: Cycle = match outcome {
            RowOutcome::Hit => 0,
            RowOutcome::Miss => ddr.rcd,
            RowOutcome::Conflict => ddr.rp + ddr.rcd,
        };
        let start = booking.burst - opening - if is_write { ddr.cwl } else { ddr.cl } - 1;
        let [start, end] = [start, booking.burst + ddr.burst].map(|cycle| ddr.time(cycle));
        let found = RowState { outcome, closed, time: end - start };
        self.note(k, place, found);
        Served {
            dispatched: if booking.dispatched > arrival {
                ddr.time(booking.dispatched)
            } else {
                at
            },
            span: Span { lane: "Memory", start, end },
            found,
        }
    }

    #[inline]
    fn note(&mut self, k: &Kernel, place: Location, found: RowState) {
        let stats = self.stats.edit(k);
        *match found.outcome {
            RowOutcome::Hit => &mut stats.hits,
            RowOutcome::Miss => &mut stats.misses,
            RowOutcome::Conflict => &mut stats.conflicts,
        } += 1;
        stats.closed_by_metadata +=
            u64::from(found.closed == Some(Region::DATA) && place.region != Region::DATA);
        stats.latest = Some((place, found));
        let bank =
            usize::from(place.channel) * self.standard.banks() as usize + usize::from(place.bank);
        let old = self.rows[bank].replace((place.row, place.region));
        self.journal.note(k, bank, || old);
    }

    /// The row that each bank was last asked for, bus by bus.
    pub fn rows(&self, moment: Moment) -> Vec<OpenRow> {
        let then = |(bank, now)| *self.journal.before(moment, bank).unwrap_or(now);
        self.rows.iter().enumerate().map(then).collect()
    }

    /// The mean time for which a bus has carried data, and for which a bank has opened rows.
    pub fn busy(&self, moment: Moment) -> [Time; 2] {
        let (ddr, stats, buses) = (self.standard, self.stats.at(moment), self.buses() as u64);
        let activations = stats.misses + stats.conflicts;
        [
            ddr.time(ddr.burst).share(stats.requests(), buses),
            ddr.time(ddr.ras + ddr.rp).share(activations, buses * ddr.banks()),
        ]
    }

    /// How long a stream of requests takes that keeps every bus busy.
    pub fn stream(&self, requests: u64) -> Time {
        self.standard.time(self.standard.burst).share(requests, self.buses() as u64)
    }

    /// Forgets the bookings and closes the rows, as when the power fails.
    pub fn cancel_all(&mut self, k: &Kernel) {
        self.channels = idle_channels(self.standard, self.channel_count.get());
        self.stats.edit(k).latest = None;
        for (bank, row) in self.rows.iter_mut().enumerate() {
            let old = row.take();
            self.journal.note(k, bank, || old);
        }
    }
}

/// How many of a timetable's entries come before a point, which is most often near its end.
#[inline(always)]
fn count_before<T>(timetable: &[T], is_before: impl Fn(&T) -> bool) -> usize {
    let tail = timetable.len().saturating_sub(8);
    match timetable[tail..].iter().rposition(&is_before) {
        Some(last) => tail + last + 1,
        None => timetable[..tail].partition_point(is_before),
    }
}

/// Drops the older half of a timetable once that is past.
#[inline(always)]
fn forget<T>(timetable: &mut Vec<T>, is_past: impl Fn(&T) -> bool) {
    let half = timetable.len() / 2;
    if half >= 16 && is_past(&timetable[half]) {
        timetable.drain(..half);
    }
}
