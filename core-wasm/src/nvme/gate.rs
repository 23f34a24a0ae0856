//! Where the link enters the chip. A gate sees addresses and bytes, and nothing else.

use super::{Bus, COMPLETION_BYTES, Completion, Crossing, Step, captions};
use crate::kernel::Time;
use crate::protocol::{EventKind, Place};

/// Data that the drive writes to host memory. It names no command and no LBA.
#[derive(Clone, Copy)]
pub struct Packet<'a> {
    pub address: u64,
    pub bytes: &'a [u8],
    pub crossing: Crossing,
}

/// A completion on its way to a ring, with the interrupt that follows it.
#[derive(Clone, Copy)]
pub struct Posted {
    pub queue: usize,
    pub address: u64,
    pub completion: Completion,
    pub crossing: Crossing,
}

/// The answer to a read by the drive: when it is ready, and where it sets out from.
pub struct Outbound {
    pub ready: Time,
    pub from: Place,
}

/// Work that a gate has put off, on an entry of its buffer or a row of its table.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Deferred {
    Process(usize),
    Free(usize),
    Complete(usize),
}

/// What stands between the link and memory, and sees every DMA. An access gives the time at which
/// it ends: as an error if it failed, which ends its command with a transfer error.
pub trait Gate {
    /// A later time until which a packet for this address must wait, while others pass it.
    fn defers(&self, _now: Time, _address: u64) -> Option<Time> {
        None
    }

    /// Whether a packet for this address can pass now. If not, the DMA stalls until `resume`.
    fn has_room(&mut self, _bus: &mut Bus<'_>, _address: u64) -> bool {
        true
    }

    /// The drive reads host memory, with a request that arrives `at`.
    fn read(
        &mut self,
        bus: &mut Bus<'_>,
        at: Time,
        address: u64,
        into: &mut [u8],
    ) -> Result<Outbound, Time>;

    /// The drive has been sent a submission entry from this address.
    fn fetched(&mut self, _bus: &mut Bus<'_>, _address: u64, _entry: &[u8]) {}

    /// The drive writes host memory.
    fn write(&mut self, bus: &mut Bus<'_>, packet: Packet<'_>) -> Result<Time, Time>;

    /// The drive posts a completion. The gate may hold it, but must deliver it in the end.
    fn post(&mut self, bus: &mut Bus<'_>, posted: Posted);

    /// Does deferred work, and says whether it made room for a stalled packet.
    fn resume(&mut self, _bus: &mut Bus<'_>, _work: Deferred) -> bool {
        false
    }
}

/// A gate that lets everything through.
#[derive(Clone, Copy)]
pub struct Direct;

impl Direct {
    /// Writes a completion into its ring and raises the interrupt, even if the write fails.
    pub fn deliver(bus: &mut Bus<'_>, at: Time, posted: Posted) -> Place {
        let Posted { queue, address, completion, .. } = posted;
        let (Ok(done) | Err(done)) = bus.dma_write(at, address, &completion.encode());
        let map = bus.fabric.map;
        let position = (address - map.completion(queue, 0)) / COMPLETION_BYTES;
        let number = map.entry_number(queue, position);
        let ring_entries = bus.fabric.ring_entries.edit(bus.k);
        ring_entries.completions.insert(number, completion);
        ring_entries.ends[1][1] = map.next_entry(queue, position);
        bus.schedule(done, Step::Interrupt { queue });
        map.completion_place(queue, position)
    }
}

impl Gate for Direct {
    fn read(
        &mut self,
        bus: &mut Bus<'_>,
        at: Time,
        address: u64,
        into: &mut [u8],
    ) -> Result<Outbound, Time> {
        let ready = bus.dma_read(at, address, into)?;
        Ok(Outbound { ready, from: bus.fabric.map.buffer_place(address) })
    }

    fn write(&mut self, bus: &mut Bus<'_>, packet: Packet<'_>) -> Result<Time, Time> {
        let done = bus.dma_write(packet.crossing.arrival, packet.address, packet.bytes)?;
        let beneath = bus.beneath();
        bus.k.emit(EventKind::Transfer, || captions::packet_in(bus.fabric, packet, beneath));
        Ok(done)
    }

    fn post(&mut self, bus: &mut Bus<'_>, posted: Posted) {
        let to = Self::deliver(bus, posted.crossing.arrival, posted);
        let beneath = bus.beneath();
        bus.k.emit(EventKind::Transfer, || captions::posted(&bus.fabric.map, posted, to, beneath));
    }
}
