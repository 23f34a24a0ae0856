//! A queue pair whose rings and buffer are on chip. Its commands cost the link and the drive what
//! any others do, but they touch no memory and interrupt no core.

use super::{Bus, Command, Completion, Crossing, Opcode, Sector, Status};
use crate::kernel::Time;
use crate::protocol::DataKind;

impl Bus<'_> {
    /// Doorbell and fetch. Gives the time at which the drive has the command.
    fn private_command(&mut self, at: Time, opcode: Opcode, lba: u64, sectors: u64) -> Time {
        let (k, link) = (&mut *self.k, &mut self.fabric.link);
        let entry = Command { opcode, id: 0, prp1: 0, prp2: 0, lba, sectors }.encode();
        let rung = link.send_out(k, at, DataKind::Control, &[0; 4]).arrival;
        let asked = link.ask(k, rung);
        link.send_out(k, asked, DataKind::Control, &entry).arrival
    }

    fn private_completion(&mut self, at: Time) -> Time {
        let (queue_id, status) = (self.fabric.map.queues as u16 + 1, Status::SUCCESS);
        let entry = Completion { submission_head: 0, queue_id, id: 0, phase: true, status };
        self.fabric.link.send_in(self.k, at, DataKind::Control, &entry.encode()).arrival
    }

    /// Gives the sector's crossing, which arrives with its completion.
    pub fn private_read(
        &mut self,
        at: Time,
        lba: u64,
        data: DataKind,
        into: &mut Sector,
    ) -> Crossing {
        self.private_read_run(at, lba, data, std::slice::from_mut(into))
    }

    /// `private_read` of adjacent sectors, in one command.
    pub fn private_read_run(
        &mut self,
        at: Time,
        lba: u64,
        data: DataKind,
        into: &mut [Sector],
    ) -> Crossing {
        let fetched = self.private_command(at, Opcode::Read, lba, into.len() as u64);
        let ready = self.drive.read(self.k, fetched, lba, into);
        let span = self.fabric.link.send_in(self.k, ready, data, into.as_flattened()).span;
        let arrival = self.private_completion(span.end);
        self.fabric.link.show(self.k, data, true, &into[0]);
        Crossing { span, arrival }
    }

    /// Gives the time at which the chip knows that the drive has the sector.
    pub fn private_write(
        &mut self,
        at: Time,
        lba: u64,
        data: DataKind,
        bytes: &Sector,
        captions: impl FnOnce(&mut Self, Crossing),
    ) -> Time {
        let fetched = self.private_command(at, Opcode::Write, lba, 1);
        let asked = self.fabric.link.ask(self.k, fetched);
        let crossing = self.fabric.link.send_out(self.k, asked, data, bytes);
        captions(self, crossing);
        let stored = self.drive.write(self.k, crossing.arrival, lba, std::slice::from_ref(bytes));
        self.private_completion(stored)
    }
}
