//! Replays block requests at their own arrival times, whether or not the drive keeps up.

mod direct;

use super::{Command, Next, Parsed, Plan, announce};
use crate::drive::parts::DRIVE;
use crate::drive::settings::SIZE;
use crate::kernel::text::{grouped, significant};
use crate::kernel::{Draft, Time};
use crate::memory::parts::CORE;
use crate::nvme::{Opcode, sector_range};
use crate::protocol::{EventKind, Place, Problem};
use crate::scenario::Settings;
use crate::storage::Request;
use crate::trace::{self, AddressMap, BlockCursor, BlockRecord, Clock, MAX_DURATION_DAYS, Trace};
use crate::workload::arrivals::{Arrivals, LOAD, is_direct};
use crate::world::World;
use direct::Direct;
use std::rc::Rc;

/// Later arrivals stay in the trace until there is room. Their wait counts all the same.
const MOST_SUBMITTED: usize = 4096;

/// The bytes of the drive that a program may use.
pub fn capacity(settings: &Settings) -> Result<u64, Problem> {
    Ok(settings.whole(&SIZE))
}

/// `trace` gives the command its opening event and its notes.
pub fn replay(trace: &Rc<Trace>, map: AddressMap, plan: &mut Plan<'_>) -> Parsed {
    let source = Source::Trace(BlockCursor::new(trace, map));
    replay_source(source, trace.summary.duration as f64 / 1e9, String::new(), plan)
}

#[derive(Clone)]
pub enum Source {
    Trace(BlockCursor),
    Generated(Box<Arrivals>),
}

/// `seconds` is about how long the source lasts on its own clock.
pub fn replay_source(source: Source, seconds: f64, caption: String, plan: &mut Plan<'_>) -> Parsed {
    let load = plan.settings.quantity(&LOAD);
    let days = seconds / load / 86_400.0;
    if days > MAX_DURATION_DAYS as f64 {
        return Err(Problem::new(
            format!(
                "The requests would take {} days to arrive, over the limit of {MAX_DURATION_DAYS}.",
                significant(days)
            ),
            "Raise `trace.load`, or use fewer requests.",
        ));
    }
    plan.use_disk();
    let is_timed =
        !matches!(&source, Source::Trace(trace) if trace.cursor.summary().clock == Clock::Untimed);
    Ok(Box::new(Replay {
        source,
        caption: caption.into(),
        picoseconds_per_ns: is_timed.then_some(1e3 / load),
        began: None,
        taken: 0,
        next: None,
        starved_after_issue: false,
        direct: is_direct(plan.settings).then(|| Direct::new(plan.settings, is_timed)),
    }))
}

/// A request that has been taken from its source.
#[derive(Clone, Copy)]
struct Arrival {
    record: BlockRecord,
    number: u64,
    /// Nothing in a trace without times, where each request arrives when the last has ended.
    time: Option<Time>,
}

impl Arrival {
    fn opcode(&self) -> Opcode {
        if self.record.write { Opcode::Write } else { Opcode::Read }
    }

    fn announce(&self, world: &mut World, at: Place) {
        let now = world.k.now;
        world.k.emit(EventKind::Request, || {
            let late = match now - self.time.unwrap_or(now) {
                Time::ZERO => format!("arrives at {now}"),
                wait => format!("has waited {wait} for room"),
            };
            let (verb, sectors) =
                (self.opcode().name(), sector_range(self.record.lba, self.record.sectors.into()));
            announce(at, format!("Request {} {late}, to {verb} {sectors}.", grouped(self.number)))
                .label(verb)
        });
    }
}

#[derive(Clone)]
struct Replay {
    source: Source,
    caption: Rc<str>,
    picoseconds_per_ns: Option<f64>,
    began: Option<Time>,
    taken: u64,
    next: Option<Arrival>,
    /// A step issues one request at most, even if it must pause for more of a streamed trace.
    starved_after_issue: bool,
    direct: Option<Direct>,
}

impl Replay {
    /// Fills `next`, unless the source has nothing to give.
    #[inline]
    fn peek(&mut self, now: Time) -> trace::Next<Arrival> {
        if let Some(next) = self.next {
            return trace::Next::Record(next);
        }
        let record = match &mut self.source {
            Source::Trace(cursor) => cursor.take(),
            Source::Generated(arrivals) => {
                arrivals.next().map_or(trace::Next::End, trace::Next::Record)
            }
        };
        match record {
            trace::Next::Record(record) => {
                let began = *self.began.get_or_insert(now);
                let time = self
                    .picoseconds_per_ns
                    .map(|scale| began + Time((record.arrival_ns as f64 * scale) as u64));
                self.taken += 1;
                trace::Next::Record(*self.next.insert(Arrival { record, number: self.taken, time }))
            }
            trace::Next::Starved => trace::Next::Starved,
            trace::Next::End => trace::Next::End,
        }
    }

    /// Hands a request to the host's driver. Gives nothing, or what must be waited for first.
    fn submit(world: &mut World, arrival: &Arrival) -> Option<Next> {
        let most = if arrival.time.is_some() { MOST_SUBMITTED } else { 1 };
        if world.outstanding_io() >= most {
            return Some(Next::when_io_ends(world));
        }
        arrival.announce(world, CORE);
        let (record, time) = (arrival.record, arrival.time.unwrap_or(world.k.now));
        let request = Request::new(arrival.opcode(), record.lba, record.sectors.into(), time);
        world.submit_io(Request { thread: (arrival.number % 1024) as usize, ..request });
        None
    }
}

impl Command for Replay {
    fn intro(&self, _: &World) -> Draft {
        announce(DRIVE, &*self.caption).label("requests")
    }

    fn step(&mut self, world: &mut World) -> Result<Next, Problem> {
        let now = world.k.now;
        world.take_ended_io();
        let mut has_issued = std::mem::take(&mut self.starved_after_issue);
        loop {
            let arrival = match self.peek(now) {
                trace::Next::Record(arrival) => arrival,
                trace::Next::Starved => {
                    self.starved_after_issue = has_issued;
                    return Ok(Next::Starved);
                }
                trace::Next::End if world.outstanding_io() > 0 => {
                    return Ok(Next::when_io_ends(world));
                }
                trace::Next::End => {
                    let idle = self.direct.as_ref().map(Direct::idle_at).filter(|&idle| idle > now);
                    return Ok(idle.map_or(Next::DONE, Next::At));
                }
            };
            let due = arrival.time.unwrap_or(now).max(now);
            if due > now || has_issued {
                return Ok(Next::At(due));
            }
            let wait = match &mut self.direct {
                Some(direct) => direct.serve(world, &arrival).map(Next::At),
                None => Self::submit(world, &arrival),
            };
            if let Some(wait) = wait {
                return Ok(wait);
            }
            (self.next, has_issued) = (None, true);
        }
    }

    fn progress(&self, _: &World) -> f64 {
        match &self.source {
            Source::Trace(trace) => trace.cursor.done(),
            Source::Generated(arrivals) => arrivals.done(),
        }
    }
}
