//! A command's two ends: the fetch that the engine spots, and the completion that it holds.

use super::metadata::Batch;
use super::table::{Row, SectorState};
use super::{Seal, Shield, captions};
use crate::kernel::Time;
use crate::nvme::{Bus, Command, Deferred, Direct, Gate, Opcode, Posted, Status, Step, prp};
use crate::protocol::EventKind;
use std::ops::Range;

/// The positions, among `count` sectors from `lba`, that share a CMAC block.
fn by_block(lba: u64, count: u64, per_block: u64) -> impl Iterator<Item = Range<usize>> {
    let blocks = lba / per_block..(lba + count).div_ceil(per_block);
    blocks.filter(move |_| count > 0).map(move |block| {
        let (start, end) =
            ((block * per_block).max(lba), ((block + 1) * per_block).min(lba + count));
        (start - lba) as usize..(end - lba) as usize
    })
}

impl Shield {
    /// A command that gets no row can move no data, as every address that it uses is refused.
    pub(super) fn learn(&mut self, bus: &mut Bus<'_>, queue: usize, entry: &[u8]) {
        let Some((number, row)) = self.parse(bus, queue, entry) else { return };
        let (command, beneath) = (row.command, bus.beneath());
        self.table.insert(bus.k, number, row);
        bus.k.emit(EventKind::Update, || {
            captions::learnt(&bus.fabric.map, number, command, beneath)
        });
        if command.opcode == Opcode::Flush {
            let synced = self.metadata.sync(bus);
            self.table.edit(bus.k, number).into_iter().for_each(|row| row.synced = synced);
        }
        let sealer = self.metadata.sealer.clone();
        let mut batch = Batch::until((command.lba + command.sectors).div_ceil(sealer.per_block));
        for run in by_block(command.lba, command.sectors, sealer.per_block) {
            let (block, first) = sealer.block_of(command.lba + run.start as u64);
            let opened = self.metadata.open_in(bus, block, &mut batch);
            let Some(row) = self.table.edit(bus.k, number) else { return };
            let Ok((slot, known)) = opened else {
                row.failed = true;
                return;
            };
            for (state, position) in row.sectors[run].iter_mut().zip(first..) {
                state.seal = Seal::read(self.metadata.caches[0].bytes(slot), position);
                state.known = known;
            }
        }
    }

    fn parse(&self, bus: &mut Bus<'_>, queue: usize, entry: &[u8]) -> Option<(usize, Row)> {
        let (command, map) = (Command::decode(entry).ok()?, bus.fabric.map);
        let number =
            self.table.row_of(queue, command.id).filter(|&n| self.table.rows[n].is_none())?;
        let fits = command.lba.checked_add(command.sectors)? <= self.metadata.sealer.sectors;
        let segments = match command.opcode {
            _ if !fits || command.bytes() > map.capacity => return None,
            Opcode::Flush => Vec::new(),
            _ => prp::walk(command, map.page, |list| {
                let mut bytes = vec![0; (list.end - list.start) as usize];
                bus.dma_read(bus.k.now, list.start, &mut bytes).ok().map(|_| bytes)
            })
            .ok()?,
        };
        let sectors = vec![SectorState::default(); command.sectors as usize];
        let row = Row {
            command,
            segments,
            sectors,
            failed: false,
            held: None,
            committed: false,
            synced: Time::ZERO,
        };
        (!self.table.clashes(&row)).then_some((number, row))
    }

    pub(super) fn hold(&mut self, bus: &mut Bus<'_>, posted: Posted) {
        let number = self.table.row_of(posted.queue, posted.completion.id);
        let row = number.and_then(|number| Some((number, self.table.edit(bus.k, number)?)));
        let Some((number, row)) = row.filter(|(_, row)| row.held.is_none()) else {
            return Direct.post(bus, posted);
        };
        row.held = Some(posted);
        if !row.is_buffered() {
            let at = posted.crossing.arrival.max(row.synced);
            bus.schedule(at, Step::Gate(Deferred::Complete(number)));
        }
        // The rest of a sector that is half moved will never come.
        for entry in row.sectors.iter().filter_map(|sector| sector.entry) {
            if self.buffer[entry].as_ref().is_some_and(|buffered| !buffered.is_whole()) {
                bus.schedule(bus.k.now, Step::Gate(Deferred::Free(entry)));
            }
        }
        bus.k.emit(EventKind::Transfer, || {
            posted.crossing.onto(captions::held(&bus.fabric.map, number, row))
        });
    }

    /// Follows the last of a command's sectors out of the buffer. A write comes here twice: to
    /// update its metadata, and when that is done.
    pub(super) fn complete(&mut self, bus: &mut Bus<'_>, number: usize) {
        let Some(row) = self.table.edit(bus.k, number) else { return };
        let Some(mut posted) = row.held else { return };
        row.failed |= !row.sectors.iter().all(|sector| sector.is_done);
        if row.is_write() && !std::mem::replace(&mut row.committed, true) {
            let row = row.clone();
            let done = self.commit(bus, &row, posted.completion.status).unwrap_or_else(|failed| {
                self.table.edit(bus.k, number).into_iter().for_each(|row| row.failed = true);
                failed
            });
            return bus.schedule(done, Step::Gate(Deferred::Complete(number)));
        }
        let Some(row) = self.table.remove(bus.k, number) else { return };
        if row.failed && posted.completion.status == Status::SUCCESS {
            posted.completion.status = Status::GUARD_CHECK_ERROR;
        }
        let waited = bus.k.now - posted.crossing.arrival;
        if let Some(spent) = bus.fabric.spent_by(posted.queue, posted.completion.id) {
            spent.held += waited;
        }
        let to = Direct::deliver(bus, bus.k.now, posted);
        let beneath = bus.beneath();
        bus.k.emit(EventKind::Transfer, || {
            captions::released(&bus.fabric.map, number, &row, waited, to, beneath)
        });
    }

    fn commit(&mut self, bus: &mut Bus<'_>, row: &Row, status: Status) -> Result<Time, Time> {
        if row.failed || status != Status::SUCCESS {
            self.note_unconfirmed(row);
            return Err(self.repair(bus));
        }
        let Command { lba, sectors, .. } = row.command;
        let mut runs = by_block(lba, sectors, self.metadata.sealer.per_block);
        runs.try_fold(bus.k.now, |done, run| {
            let seals: Vec<Seal> =
                row.sectors[run.clone()].iter().map(|sector| sector.seal).collect();
            let committed = self.metadata.commit(bus, lba + run.start as u64, &seals);
            committed.map(|time| done.max(time)).inspect_err(|_| self.epoch += 1)
        })
    }
}
