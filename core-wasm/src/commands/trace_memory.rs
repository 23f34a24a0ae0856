//! Replays a memory trace, one line of one record in each unit.

use super::{Command, Next, announce};
use crate::cpu::Answer;
use crate::kernel::text::grouped;
use crate::kernel::{Draft, Slots, Time};
use crate::machine::Machine;
use crate::memory::parts::{CONTROLLER, CORE};
use crate::memory::{LINE_BYTES, LineAddr};
use crate::protocol::{DataKind, EventKind, Problem};
use crate::scenario::{FREQUENCY, Settings};
use crate::trace::{self, AddressMap, Clock, Cursor, Entry, Op, Record, ReplayOptions};
use crate::vm::Reached;
use crate::world::World;

/// The most reads of a trace with time stamps that the controller works on at once.
const MOST_READS: u64 = 4096;

pub fn replay(
    cursor: Cursor,
    map: AddressMap,
    options: &ReplayOptions,
    settings: &Settings,
) -> Box<dyn Command> {
    let summary = cursor.summary();
    let is_stamped = summary.entry == Entry::Controller
        && matches!(summary.clock, Clock::Cycles | Clock::Nanoseconds);
    Box::new(Replay {
        last: options
            .count
            .map_or(summary.records, |count| summary.records.min(options.warmup + count)),
        warmup: Some(options.warmup).filter(|&records| records > 0),
        stamped_reads: is_stamped.then(|| Slots::new(MOST_READS)),
        cursor,
        map,
        cycle_ps: 1e12 / settings.quantity(&FREQUENCY),
        origin: None,
        held: None,
        reached: (0, 0),
        instruction_open: false,
        current: None,
    })
}

#[derive(Clone)]
struct Replay {
    cursor: Cursor,
    map: AddressMap,
    cycle_ps: f64,
    /// The number of the last record to run, and of the warm-up's last, until that is over.
    last: u64,
    warmup: Option<u64>,
    /// The first record after the warm-up, until it can run.
    held: Option<Record>,
    /// A time in the run, and the same in the trace's clock.
    origin: Option<(Time, u64)>,
    /// The latest record's number, and its time in the trace's clock.
    reached: (u64, u64),
    /// Only for a controller trace with time stamps, which no core paces.
    stamped_reads: Option<Slots>,
    /// An instruction record has yet to be charged. If an access follows, that access is its cost.
    instruction_open: bool,
    /// The record under way, and its next byte. A modify becomes a write once it has been read.
    current: Option<(Record, u64)>,
}

impl Replay {
    /// Takes up a record, and says when it is due.
    fn begin(&mut self, world: &mut World, record: Record) -> Time {
        let (start, first) = *self.origin.get_or_insert_with(|| {
            self.map.confine(world.machine.hypervisor.reach().saturating_mul(LINE_BYTES));
            (world.k.now, self.reached.1)
        });
        let is_instruction = record.op == Op::Instruction;
        let mut instructions = u64::from(self.instruction_open && is_instruction);
        let offset = match self.cursor.summary().clock {
            Clock::Untimed => Time::ZERO,
            Clock::Instructions => {
                instructions += record.time - self.reached.1;
                Time::ZERO
            }
            Clock::Cycles => Time(((record.time - first) as f64 * self.cycle_ps) as u64),
            Clock::Nanoseconds => Time::from_ns(record.time - first),
        };
        if instructions > 0 {
            world.machine.cpu.compute(&world.k, instructions);
        }
        self.reached = (record.number, record.time);
        self.instruction_open = is_instruction;
        self.current = (!is_instruction).then_some((record, record.address));
        if is_instruction { start + offset } else { self.next_issue(world).max(start + offset) }
    }

    fn next_issue(&self, world: &World) -> Time {
        match &self.stamped_reads {
            Some(reads) => reads.free_at().max(world.machine.device().held_until),
            None => world.machine.cpu.next_issue(),
        }
    }

    /// Gives the time at which the next record can be taken up.
    fn access(&mut self, world: &mut World, record: Record, address: u64) -> Result<Time, Problem> {
        let line = LineAddr::holding(self.map.place(0, address));
        let is_store = record.op == Op::Write;
        world.k.emit(EventKind::Request, || self.captions(&record, address, line));
        let taken = if self.cursor.summary().entry == Entry::Controller {
            let reached = world.reach(line, is_store)?;
            reached.map_or(world.k.now, |reached| self.below_the_caches(world, reached, is_store))
        } else {
            world.touch(line, is_store)?;
            world.k.now
        };
        let last = record.address + (u64::from(record.bytes) - 1);
        self.current = if address / LINE_BYTES < last / LINE_BYTES {
            Some((record, (address / LINE_BYTES + 1) * LINE_BYTES))
        } else {
            (record.op == Op::Modify)
                .then_some((Record { op: Op::Write, ..record }, record.address))
        };
        Ok(taken.max(world.machine.cpu.ready()))
    }

    /// Gives the time at which the controller has taken the request.
    fn below_the_caches(&mut self, world: &mut World, reached: Reached, is_store: bool) -> Time {
        let payload = is_store.then(|| world.payload());
        let World { k, machine: Machine { cpu, memory, hypervisor, .. }, observer, .. } = world;
        let (mut read, mut taken) = (None, k.now);
        let mut send = |k: &mut _, at| match &payload {
            Some(bytes) => {
                taken = observer.write_below(k, (memory, &hypervisor.tables), at, (reached, bytes));
                Answer { taken, ready: taken, missed: false }
            }
            None => {
                let fetched = memory.replay_miss(k, at, reached.line);
                read = Some(fetched.bytes);
                Answer { taken: at, ready: fetched.ready, missed: true }
            }
        };
        if let Some(reads) = &mut self.stamped_reads {
            let answer = send(k, k.now);
            cpu.count_stamped(k, is_store, answer.ready);
            if answer.missed {
                reads.hold_until(answer.ready);
            }
        } else {
            cpu.issue(k, is_store, send);
        }
        if let Some(read) = &read {
            world.grade(reached, read);
        }
        taken
    }

    fn captions(&self, record: &Record, address: u64, line: LineAddr) -> Draft {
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

impl Command for Replay {
    fn intro(&self, _: &World) -> Draft {
        announce(CORE, "A memory trace begins.")
    }

    fn step(&mut self, world: &mut World) -> Result<Next, Problem> {
        if self.current.is_none() {
            let due = match self.held.take().map_or_else(|| self.cursor.take(), trace::Next::Record)
            {
                trace::Next::Starved => return Ok(Next::Starved),
                trace::Next::Record(record) if record.number <= self.last => {
                    if self.warmup.take_if(|last| record.number > *last).is_some() {
                        (self.held, self.origin) = (Some(record), None);
                        let open = std::mem::take(&mut self.instruction_open);
                        world.machine.cpu.compute(&world.k, open.into());
                        return Ok(Next::Wait);
                    }
                    self.begin(world, record)
                }
                trace::Next::Record(_) | trace::Next::End => {
                    world.machine.cpu.compute(&world.k, self.instruction_open.into());
                    return Ok(Next::DONE);
                }
            };
            if due > world.k.now {
                return Ok(Next::At(due));
            }
        }
        let Some((record, address)) = self.current else {
            return Ok(Next::At(world.machine.cpu.ready()));
        };
        self.access(world, record, address).map(Next::At)
    }

    fn progress(&self, _: &World) -> f64 {
        self.reached.0 as f64 / self.last as f64
    }
}
