//! The host's end of the queues.

use super::{Bus, COMPLETION_BYTES, Command, Completion, HostMap, Opcode, Status, Step, captions};
use crate::kernel::{Kernel, Time};
use crate::memory::LINE_BYTES;
use crate::protocol::{DataKind, EventKind, Violation};

/// A command as the block layer asks for it.
#[derive(Clone, Copy)]
pub struct Transfer {
    pub opcode: Opcode,
    pub lba: u64,
    pub sectors: u64,
    /// Where its data begins in the slot's buffer.
    pub offset: u64,
}

/// Why the driver no longer trusts its queues.
#[derive(Clone, Copy)]
pub enum Fault {
    RingFailedCheck,
    StrayCompletion,
    Silence,
}

#[derive(Clone, Copy, Default)]
struct Queue {
    submission_tail: u64,
    /// How many completions have been read: the head, and by its laps the phase.
    reaped: u64,
    /// Writes to one register arrive in order, whichever core makes them.
    last_doorbell: Time,
}

#[derive(Clone)]
pub struct Driver {
    queues: Vec<Queue>,
    /// For each slot with a command in flight, when its doorbell was rung.
    rung: Vec<Option<Time>>,
    in_flight: usize,
}

impl Driver {
    pub fn new(map: &HostMap) -> Self {
        let queues = vec![Queue::default(); map.queues];
        Self { queues, rung: vec![None; map.slots()], in_flight: 0 }
    }

    pub fn is_waiting(&self) -> bool {
        self.in_flight > 0
    }

    /// The positions at which a queue's next command and next completion will be written.
    pub fn next_positions(&self, map: &HostMap, queue: usize) -> (u64, u64) {
        (self.queues[queue].submission_tail, self.queues[queue].reaped % map.entries())
    }

    /// Writes a command and rings the doorbell. Gives the time at which the core is free.
    pub fn submit(
        &mut self,
        bus: &mut Bus<'_>,
        at: Time,
        slot: usize,
        transfer: Transfer,
    ) -> Result<Time, Fault> {
        let (map, Transfer { opcode, lba, sectors, offset }) = (bus.fabric.map, transfer);
        let (number, id) = (slot / map.depth, (slot % map.depth) as u16);
        let mut command = Command { opcode, id, prp1: 0, prp2: 0, lba, sectors };
        let mut done = at;
        if opcode != Opcode::Flush {
            command.prp1 = map.buffer(slot, offset);
            let second = map.page - command.prp1 % map.page;
            let later = (second..command.bytes()).step_by(map.page as usize);
            let later: Vec<u64> = later.map(|byte| map.buffer(slot, offset + byte)).collect();
            command.prp2 = later.first().copied().unwrap_or(0);
            if later.len() > 1 {
                command.prp2 = map.list(slot);
                let list: Vec<u8> = later.iter().flat_map(|page| page.to_le_bytes()).collect();
                done = bus.store(at, command.prp2, &list).or(Err(Fault::RingFailedCheck))?;
            }
        }
        let queue = &mut self.queues[number];
        let position = queue.submission_tail;
        done = bus
            .store(done, map.submission(number, position), &command.encode())
            .or(Err(Fault::RingFailedCheck))?;
        let entry = map.entry_number(number, position);
        let ring_entries = bus.fabric.ring_entries.edit(bus.k);
        ring_entries.submissions.insert(entry, command);
        ring_entries.ends[0][1] = map.next_entry(number, position);
        let beneath = bus.beneath();
        bus.k.emit(EventKind::Transfer, || {
            captions::submitted(&map, (number, position), command, beneath).time(done)
        });

        let tail = (position + 1) % map.entries();
        let register = (tail as u32).to_le_bytes();
        let crossing = bus.fabric.link.send_out(bus.k, done, DataKind::Control, &register);
        queue.submission_tail = tail;
        queue.last_doorbell = queue.last_doorbell.max(crossing.arrival);
        bus.schedule(queue.last_doorbell, Step::Doorbell { queue: number, tail });
        bus.fabric.counts.edit(bus.k).commands += 1;
        bus.k.emit(EventKind::Transfer, || crossing.onto(captions::doorbell(tail)));
        self.rung[slot] = Some(done);
        self.in_flight += 1;
        Ok(done)
    }

    /// Takes the next new completion of a queue, if there is one: its slot, status and time.
    pub fn reap(
        &mut self,
        bus: &mut Bus<'_>,
        number: usize,
    ) -> Result<Option<(usize, Status, Time)>, Fault> {
        let (map, queue) = (bus.fabric.map, &mut self.queues[number]);
        let (lap, position) = (queue.reaped / map.entries(), queue.reaped % map.entries());
        let mut entry = [0; COMPLETION_BYTES as usize];
        let done = bus
            .load(bus.k.now, map.completion(number, position), &mut entry)
            .or(Err(Fault::RingFailedCheck))?;
        let completion = Completion::decode(&entry);
        if completion.phase != lap.is_multiple_of(2) {
            return Ok(None);
        }
        let is_ours = completion.queue_id == number as u16 + 1;
        let slot =
            map.slot(number, completion.id).filter(|_| is_ours).ok_or(Fault::StrayCompletion)?;
        let rung = self.rung[slot].take().ok_or(Fault::StrayCompletion)?;
        self.in_flight -= 1;
        queue.reaped += 1;
        let head = ((queue.reaped % map.entries()) as u32).to_le_bytes();
        bus.fabric.link.send_out(bus.k, done, DataKind::Control, &head);
        bus.fabric.spent[slot].in_flight += done - rung;
        let ring_entries = bus.fabric.ring_entries.edit(bus.k);
        ring_entries.completions.remove(&map.entry_number(number, position));
        ring_entries.ends[1][0] = map.next_entry(number, position);
        let beneath = bus.beneath();
        let reaped = || captions::reaped(&map, (number, position), completion, beneath).time(done);
        match completion.status.is_refusal() {
            false => bus.k.emit(EventKind::Transfer, reaped),
            true => _ = bus.k.raise(Violation::Protocol, reaped),
        }
        Ok(Some((slot, completion.status, done)))
    }

    /// Only a stray completion fails a check of the driver's own.
    pub fn report(k: &mut Kernel, fault: Fault) {
        match fault {
            Fault::StrayCompletion => _ = k.raise(Violation::Protocol, || captions::fault(fault)),
            _ => k.emit(EventKind::Update, || captions::fault(fault)),
        }
    }

    /// Starts every queue afresh. Whole lines are written, so a ring that was bad is good again.
    pub fn reset(&mut self, bus: &mut Bus<'_>) -> Time {
        let (map, mut done) = (bus.fabric.map, bus.k.now);
        *self = Self::new(&map);
        let rings = (0..map.queues).flat_map(|n| [map.submission_ring(n), map.completion_ring(n)]);
        for run in rings.chain(std::iter::once(map.list(0)..map.list(map.slots()))) {
            let zeros = vec![0; (run.end - run.start).next_multiple_of(LINE_BYTES) as usize];
            done = bus.dma_write(done, run.start, &zeros).unwrap_or_else(|failed| failed);
        }
        bus.fabric.ring_entries.set(bus.k, Default::default());
        let beneath = bus.beneath();
        bus.k.emit(EventKind::Update, || captions::reset(beneath).time(done));
        done
    }
}
