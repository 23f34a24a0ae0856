//! Replays a memory trace, one line of one record in each unit.

use super::{Command, Next, Parsed, Plan, announce};
use crate::kernel::text::grouped;
use crate::kernel::{Draft, Time};
use crate::machine::Machine;
use crate::memory::parts::{CONTROLLER, CORE};
use crate::memory::settings::SIZE;
use crate::memory::{LINE_BYTES, LineAddr};
use crate::protocol::{DataKind, EventKind, Problem};
use crate::scenario::{FREQUENCY, Settings};
use crate::trace::{self, AddressMap, Clock, Cursor, Entry, Op, Record, Trace};
use crate::world::World;
use std::rc::Rc;

pub fn capacity(settings: &Settings) -> u64 {
    settings.whole(&SIZE)
}

pub fn replay(trace: &Rc<Trace>, map: AddressMap, plan: &mut Plan<'_>) -> Parsed {
    Ok(Box::new(Replay {
        cursor: Cursor::new(trace),
        map,
        cycle_ps: 1e12 / plan.settings.quantity(&FREQUENCY),
        start: None,
        reached: 0,
        instruction_open: false,
        current: None,
    }))
}

#[derive(Clone)]
struct Replay {
    cursor: Cursor,
    map: AddressMap,
    cycle_ps: f64,
    start: Option<Time>,
    /// The last record's time, in the trace's clock.
    reached: u64,
    /// An instruction record has yet to be charged. If an access follows, that access is its cost.
    instruction_open: bool,
    /// The record under way, and its next byte. A modify becomes a write once it has been read.
    current: Option<(Record, u64)>,
}

impl Replay {
    /// Takes up a record, and says when it is due.
    fn begin(&mut self, world: &mut World, record: Record) -> Time {
        let start = *self.start.get_or_insert(world.k.now);
        let is_instruction = record.op == Op::Instruction;
        let mut instructions = u64::from(self.instruction_open && is_instruction);
        let offset = match self.cursor.summary().clock {
            Clock::Untimed => Time::ZERO,
            Clock::Instructions => {
                instructions += record.time - self.reached;
                Time::ZERO
            }
            Clock::Cycles => Time((record.time as f64 * self.cycle_ps) as u64),
            Clock::Nanoseconds => Time::from_ns(record.time),
        };
        if instructions > 0 {
            world.machine.core.compute(&world.k, instructions);
        }
        self.reached = record.time;
        self.instruction_open = is_instruction;
        self.current = (!is_instruction).then_some((record, record.address));
        world.machine.core.next_issue().max(start + offset)
    }

    fn access(&mut self, world: &mut World, record: Record, address: u64) -> Result<(), Problem> {
        let line = LineAddr::holding(self.map.place(0, address));
        let is_store = record.op == Op::Write;
        world.k.emit(EventKind::Request, || self.tell(&record, address, line));
        let line = world.machine.hypervisor.translate(&mut world.k, line)?;
        match (self.cursor.summary().entry, is_store) {
            (Entry::Controller, _) => below_the_caches(world, line, is_store),
            (_, true) => {
                let payload = world.payload();
                world.store(line, (0, &payload));
            }
            (_, false) => drop(world.load(line)),
        }
        let last = record.address + (u64::from(record.bytes) - 1);
        self.current = if address / LINE_BYTES < last / LINE_BYTES {
            Some((record, (address / LINE_BYTES + 1) * LINE_BYTES))
        } else {
            (record.op == Op::Modify)
                .then_some((Record { op: Op::Write, ..record }, record.address))
        };
        Ok(())
    }

    fn tell(&self, record: &Record, address: u64, line: LineAddr) -> Draft {
        let verb = if record.op == Op::Write { "write" } else { "read" };
        let (at, who) = match self.cursor.summary().entry {
            Entry::Controller => (CONTROLLER, "the memory controller is asked to"),
            _ => (CORE, "the program goes to"),
        };
        let action = if address == record.address {
            format!("{who} {verb} {address:#x}, which is in line {line} here")
        } else {
            format!(
                "the {verb} of {:#x} is too wide for its line, so it goes on in line {line}",
                record.address
            )
        };
        let (number, total) = (record.number, self.cursor.summary().records);
        let caption = format!("Record {} of {}: {action}.", grouped(number), grouped(total));
        Draft::new(at, DataKind::Plaintext, caption).block(line.place()).label(verb)
    }
}

/// The core still paces the request: a read counts among its outstanding misses.
fn below_the_caches(world: &mut World, line: LineAddr, is_store: bool) {
    let payload = is_store.then(|| world.payload());
    let World { k, machine: Machine { core, memory, .. }, observer, .. } = world;
    let mut read = None;
    core.issue(k, is_store, |k, at| match &payload {
        Some(bytes) => {
            let taken = observer.write_below(k, memory, at, (line, bytes));
            (taken, taken)
        }
        None => {
            let fetched = memory.snoop_read(k, at, line);
            read = Some(fetched.bytes);
            (at, fetched.ready)
        }
    });
    if let Some(read) = &read {
        world.grade(line, read);
    }
}

impl Command for Replay {
    fn intro(&self, _: &World) -> Draft {
        announce(CORE, "A memory trace begins.")
    }

    fn step(&mut self, world: &mut World) -> Result<Next, Problem> {
        if self.current.is_none() {
            let due = match self.cursor.take() {
                trace::Next::Record(record) => self.begin(world, record),
                trace::Next::Starved => return Ok(Next::Starved),
                trace::Next::End => {
                    world.machine.core.compute(&world.k, self.instruction_open.into());
                    return Ok(Next::DONE);
                }
            };
            if due > world.k.now {
                return Ok(Next::At(due));
            }
        }
        if let Some((record, address)) = self.current {
            self.access(world, record, address)?;
        }
        Ok(Next::At(world.machine.core.next_issue()))
    }

    fn progress(&self, _: &World) -> f64 {
        self.cursor.done()
    }
}
