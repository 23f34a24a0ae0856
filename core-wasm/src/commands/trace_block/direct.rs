//! The drive alone: requests reach it with no host, memory or link in the way.

use super::Arrival;
use crate::commands::announce;
use crate::drive::parts::{PORT, sector};
use crate::drive::{Sector, ZERO_SECTOR};
use crate::kernel::Time;
use crate::kernel::text::grouped;
use crate::protocol::EventKind;
use crate::scenario::Settings;
use crate::workload::arrivals::DIRECT_DEPTH;
use crate::world::{Action, World};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// A longer request goes to the drive in parts, one after another.
const MOST_SECTORS: u64 = 2048;

#[derive(Clone)]
pub struct Direct {
    depth: usize,
    /// When each request in the drive ends.
    ends: BinaryHeap<Reverse<Time>>,
    /// When the request at the head arrived and was let in, and how many of its sectors are served.
    begun: Option<(Time, Time, u64)>,
}

impl Direct {
    pub fn new(settings: &Settings, is_timed: bool) -> Self {
        let depth = if is_timed { settings.whole(&DIRECT_DEPTH) as usize } else { 1 };
        Self { depth, ends: BinaryHeap::new(), begun: None }
    }

    pub fn idle_at(&self) -> Time {
        self.ends.iter().map(|end| end.0).max().unwrap_or_default()
    }

    /// Gives nothing once the request is served, or else the time at which to try again.
    #[inline]
    pub fn serve(&mut self, world: &mut World, arrival: &Arrival) -> Option<Time> {
        let (now, record) = (world.k.now, arrival.record);
        while self.ends.peek().is_some_and(|end| end.0 <= now) {
            self.ends.pop();
        }
        if self.ends.len() >= self.depth {
            return self.ends.peek().map(|end| end.0);
        }
        let (arrived, start, served) = self.begun.take().unwrap_or_else(|| {
            arrival.announce(world, PORT);
            (arrival.time.unwrap_or(now), now, 0)
        });
        let count = (u64::from(record.sectors) - served).min(MOST_SECTORS);
        let end = transfer(world, arrival, record.lba + served, count);
        // Done here, so that a pause for more of a streamed trace cannot reorder it.
        if let Some(time) = world.machine.drive.take_wake() {
            world.agenda.schedule(time, Action::Drive);
        }
        if served + count < record.sectors.into() {
            self.begun = Some((arrived, start, served + count));
            return Some(end);
        }
        self.ends.push(Reverse(end));
        let drive = &world.machine.drive;
        world.k.emit(EventKind::Update, || {
            let (mut cause, mut took) = drive.stats.longest_part();
            if now - arrived > took {
                (cause, took) = ("spent waiting to be let into the drive", now - arrived);
            }
            let (number, response) = (grouped(arrival.number), end - arrived);
            let caption = match took == response {
                true => format!("Request {number} is done after {response}, all of it {cause}."),
                false => format!(
                    "Request {number} is done after {response}, of which {took} was {cause}."
                ),
            };
            announce(PORT, caption).block(sector(record.lba)).label(response.to_string()).time(end)
        });
        world.count_direct_io(&record, arrived, start, end);
        None
    }
}

/// Moves real bytes only if something will look at them.
#[inline]
fn transfer(world: &mut World, arrival: &Arrival, lba: u64, count: u64) -> Time {
    let (is_real, now) = (world.is_real(), world.k.now);
    let (k, drive) = (&mut world.k, &mut world.machine.drive);
    match (arrival.record.write, is_real) {
        (false, false) => drive.read_unseen(k, now, lba, count),
        (true, false) if !world.needs.audit => drive.write_zeros(k, now, lba, count),
        (false, true) => {
            let mut sectors = vec![ZERO_SECTOR; count as usize];
            let end = drive.read(k, now, lba, &mut sectors);
            sectors.iter().zip(lba..).for_each(|(bytes, lba)| world.grade_sector(lba, Some(bytes)));
            end
        }
        (true, _) => {
            let content = |lba| {
                let mut bytes = ZERO_SECTOR;
                let text = format!("request {}.{} at {lba}", k.recorder.line, arrival.number);
                bytes[..text.len()].copy_from_slice(text.as_bytes());
                if is_real { bytes } else { ZERO_SECTOR }
            };
            let sectors: Vec<Sector> = (lba..lba + count).map(content).collect();
            let end = drive.write(k, now, lba, &sectors);
            sectors.iter().zip(lba..).for_each(|(bytes, lba)| world.note_write(lba, bytes, false));
            end
        }
    }
}
