//! The drive's end of the queues. It serves commands side by side, and completes each when it can.

use super::{
    Bus, COMMAND_BYTES, Command, Completion, Gate, HostMap, Link, Opcode, Packet, Posted,
    SECTOR_BYTES, Status, Step, captions, prp,
};
use crate::kernel::Time;
use crate::protocol::{DataKind, EventKind};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;
use std::ops::Range;

#[derive(Clone, Copy, Default)]
struct Queue {
    submission_head: u64,
    /// How many completions have been posted: the tail, and by its laps the phase.
    posted: u64,
}

#[derive(Clone)]
enum Phase {
    Fetched(Command),
    Moving(Box<Moving>),
    Gathered(u64, Vec<u8>),
    Ended(Status),
}

#[derive(Clone)]
struct Moving {
    command: Command,
    /// The addresses that are left.
    segments: VecDeque<Range<u64>>,
    data: Vec<u8>,
    moved: usize,
    /// When all that has been asked of the host so far has arrived.
    arrived: Time,
}

#[derive(Clone)]
struct Serving {
    queue: usize,
    id: u16,
    phase: Phase,
}

#[derive(Clone)]
pub struct Controller {
    queues: Vec<Queue>,
    serving: FxHashMap<u64, Serving>,
    fetched: u64,
    /// Commands whose next packet the gate has no room for.
    stalled: VecDeque<u64>,
}

impl Controller {
    pub fn new(map: &HostMap) -> Self {
        let queues = vec![Queue::default(); map.queues];
        Self { queues, serving: FxHashMap::default(), fetched: 0, stalled: VecDeque::new() }
    }

    pub fn doorbell(&mut self, bus: &mut Bus<'_>, gate: &mut dyn Gate, queue: usize, tail: u64) {
        while self.queues[queue].submission_head != tail {
            let position = self.queues[queue].submission_head;
            self.queues[queue].submission_head = (position + 1) % bus.fabric.map.entries();
            self.fetch(bus, gate, queue, position);
        }
    }

    /// An entry that cannot be read gets no answer, and the driver's timeout ends it.
    fn fetch(&mut self, bus: &mut Bus<'_>, gate: &mut dyn Gate, queue: usize, position: u64) {
        let (map, mut entry) = (bus.fabric.map, [0; COMMAND_BYTES as usize]);
        let address = map.submission(queue, position);
        let asked = bus.fabric.link.ask(bus.k, bus.k.now);
        let Ok(outbound) = gate.read(bus, asked, address, &mut entry) else { return };
        let crossing = bus.fabric.link.send_out(bus.k, outbound.ready, DataKind::Control, &entry);
        let ring_entries = bus.fabric.ring_entries.edit(bus.k);
        ring_entries.fetched =
            ring_entries.submissions.remove_entry(&map.entry_number(queue, position));
        ring_entries.ends[0][0] = map.next_entry(queue, position);
        let (command, beneath) = (Command::decode(&entry), bus.beneath());
        bus.k.emit(EventKind::Transfer, || {
            crossing.onto(captions::fetched(&map, (queue, position), command, beneath))
        });
        gate.fetched(bus, address, &entry);
        self.fetched += 1;
        let phase = command.map_or_else(Phase::Ended, Phase::Fetched);
        self.serving.insert(self.fetched, Serving { queue, id: Command::id_of(&entry), phase });
        bus.schedule(crossing.arrival, Step::Serve(self.fetched));
    }

    /// The gate has room again.
    pub fn wake(&mut self, bus: &mut Bus<'_>, gate: &mut dyn Gate) {
        if let Some(key) = self.stalled.pop_front() {
            self.serve(bus, gate, key);
        }
    }

    pub fn serve(&mut self, bus: &mut Bus<'_>, gate: &mut dyn Gate, key: u64) {
        let Some(Serving { queue, id, phase }) = self.serving.remove(&key) else { return };
        let (at, phase) = match phase {
            Phase::Fetched(command) => begin(bus, gate, queue, command)
                .unwrap_or_else(|status| (bus.k.now, Phase::Ended(status))),
            Phase::Moving(moving)
                if let Some(at) = gate.defers(bus.k.now, moving.segments[0].start) =>
            {
                (at, Phase::Moving(moving))
            }
            Phase::Moving(moving) if !gate.has_room(bus, moving.segments[0].start) => {
                self.stalled.push_back(key);
                (Time::NEVER, Phase::Moving(moving))
            }
            Phase::Moving(moving) => move_packet(bus, gate, queue, moving)
                .unwrap_or_else(|failed| (failed, Phase::Ended(Status::TRANSFER_ERROR))),
            Phase::Gathered(lba, data) => {
                let done = bus.drive.write(bus.k, bus.k.now, lba, data.as_chunks().0);
                (charge_drive(bus, (queue, id), bus.k.now, done), Phase::Ended(Status::SUCCESS))
            }
            Phase::Ended(status) => return self.post(bus, gate, queue, id, status),
        };
        self.serving.insert(key, Serving { queue, id, phase });
        if self.stalled.back() != Some(&key) {
            bus.schedule(at, Step::Serve(key));
        }
    }

    fn post(
        &mut self,
        bus: &mut Bus<'_>,
        gate: &mut dyn Gate,
        queue: usize,
        id: u16,
        status: Status,
    ) {
        let (map, state) = (bus.fabric.map, &mut self.queues[queue]);
        let completion = Completion {
            submission_head: state.submission_head as u16,
            queue_id: queue as u16 + 1,
            id,
            phase: (state.posted / map.entries()).is_multiple_of(2),
            status,
        };
        let address = map.completion(queue, state.posted % map.entries());
        state.posted += 1;
        let entry = completion.encode();
        let crossing = bus.fabric.link.send_in(bus.k, bus.k.now, DataKind::Control, &entry);
        gate.post(bus, Posted { queue, address, completion, crossing });
    }
}

fn charge_drive(bus: &mut Bus<'_>, (queue, id): (usize, u16), start: Time, done: Time) -> Time {
    if let Some(spent) = bus.fabric.spent_by(queue, id) {
        spent.drive += done - start;
    }
    done
}

/// Checks a command, follows its PRPs and, for a read, starts on the media.
fn begin(
    bus: &mut Bus<'_>,
    gate: &mut dyn Gate,
    queue: usize,
    command: Command,
) -> Result<(Time, Phase), Status> {
    let (map, mut at) = (bus.fabric.map, bus.k.now);
    if command.opcode == Opcode::Flush {
        return Ok(match bus.drive.sync_step(bus.k, at) {
            Some(again) => (again, Phase::Fetched(command)),
            None => (at, Phase::Ended(Status::SUCCESS)),
        });
    }
    if command.bytes() > map.capacity {
        return Err(Status::INVALID_FIELD);
    }
    if command.lba.saturating_add(command.sectors) > bus.drive.sectors() {
        return Err(Status::LBA_OUT_OF_RANGE);
    }
    let segments = prp::walk(command, map.page, |list| {
        let mut bytes = vec![0; (list.end - list.start) as usize];
        let asked = bus.fabric.link.ask(bus.k, at);
        let ready = gate.read(bus, asked, list.start, &mut bytes).ok()?.ready;
        let crossing = bus.fabric.link.send_out(bus.k, ready, DataKind::Control, &bytes);
        let beneath = bus.beneath();
        bus.k.emit(EventKind::Transfer, || crossing.onto(captions::list_fetched(&list, beneath)));
        at = crossing.arrival;
        Some(bytes)
    })?;
    let mut data = vec![0; command.bytes() as usize];
    if command.opcode == Opcode::Read {
        let done = bus.drive.read(bus.k, at, command.lba, data.as_chunks_mut().0);
        at = charge_drive(bus, (queue, command.id), at, done);
    }
    let moving = Moving { command, segments: segments.into(), data, moved: 0, arrived: at };
    Ok((at, Phase::Moving(Box::new(moving))))
}

/// The drive ends a packet at every page and sector boundary. It sends the next without waiting
/// for this one to arrive.
fn move_packet(
    bus: &mut Bus<'_>,
    gate: &mut dyn Gate,
    queue: usize,
    mut moving: Box<Moving>,
) -> Result<(Time, Phase), Time> {
    let Moving { command, ref mut segments, ref mut data, moved, .. } = *moving;
    let (now, kind, address) = (bus.k.now, bus.fabric.on_link, segments[0].start);
    let to_sector_end = (SECTOR_BYTES - moved % SECTOR_BYTES) as u64;
    let length = (segments[0].end - address).min(to_sector_end).min(bus.fabric.link.payload);
    let bytes = &mut data[moved..][..length as usize];
    let next = if command.opcode == Opcode::Read {
        let crossing = bus.fabric.link.send_in(bus.k, now, kind, bytes);
        gate.write(bus, Packet { address, bytes, crossing })?;
        crossing.span.end
    } else {
        let asked = bus.fabric.link.ask(bus.k, now);
        let outbound = gate.read(bus, asked, address, bytes)?;
        let crossing = bus.fabric.link.send_out(bus.k, outbound.ready, kind, bytes);
        let beneath = bus.beneath();
        bus.k.emit(EventKind::Transfer, || {
            let tag = bus.fabric.map.tag(queue, command.id);
            let packet = Packet { address, bytes, crossing };
            captions::packet_out(bus.fabric, packet, beneath).from(outbound.from).label(tag)
        });
        moving.arrived = moving.arrived.max(crossing.arrival);
        now + bus.fabric.link.duration(bytes.len())
    };
    moving.moved += length as usize;
    moving.segments[0].start += length;
    if moving.segments[0].is_empty() {
        moving.segments.pop_front();
    }
    if !moving.segments.is_empty() {
        return Ok((next, Phase::Moving(moving)));
    }
    // A probe can join the packets, and so find a text that no single one holds.
    bus.k.wiretap.carry(Link::NAME, next, &moving.data);
    Ok(match command.opcode {
        Opcode::Read => (next, Phase::Ended(Status::SUCCESS)),
        _ => (moving.arrived, Phase::Gathered(command.lba, moving.data)),
    })
}
