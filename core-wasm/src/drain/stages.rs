//! The stages that several schemes share.

use super::{Context, Order, Ports, Shutdown, Stage, Staged, Status, captions};
use crate::kernel::Failure;
use crate::kernel::random::rng;
use crate::memory::LineAddr;
use crate::memory::metadata::{FlushCursor, Recovery};
use crate::protocol::Violation;
use rand::seq::SliceRandom;
use std::rc::Rc;

/// The lines that were dirty when a drain began, in the order in which they leave.
#[derive(Clone)]
pub struct DirtyLines {
    lines: Rc<Vec<LineAddr>>,
    taken: usize,
}

impl DirtyLines {
    pub fn new(context: &Context<'_, '_>) -> Self {
        let mut lines = context.ports.memory.dirty_lines();
        if context.order == Order::Shuffled {
            lines.shuffle(&mut rng(context.seed, "drain order", 0));
        }
        Self { lines: Rc::new(lines), taken: 0 }
    }

    pub fn total(&self) -> usize {
        self.lines.len()
    }
}

impl Iterator for DirtyLines {
    type Item = LineAddr;

    fn next(&mut self) -> Option<LineAddr> {
        let line = *self.lines.get(self.taken)?;
        self.taken += 1;
        Some(line)
    }
}

/// Writes each dirty line to its own address, through the protection.
#[derive(Clone, Default)]
pub struct WriteHome(Option<DirtyLines>);

impl Stage for WriteHome {
    fn step(&mut self, context: &mut Context<'_, '_>) -> Staged {
        let Some(line) = self.0.get_or_insert_with(|| DirtyLines::new(context)).next() else {
            return Staged::Done(context.ports.memory.idle_at());
        };
        context.moved().data_lines += 1;
        let now = context.k.now;
        Staged::At(context.ports.memory.flush(context.k, now, line).unwrap_or(now))
    }
}

/// Writes each dirty counter, MAC and node to its own place.
#[derive(Clone, Default)]
pub struct FlushMetadata(FlushCursor);

impl Stage for FlushMetadata {
    fn step(&mut self, context: &mut Context<'_, '_>) -> Staged {
        let (now, controller) = (context.k.now, &mut context.ports.memory.controller);
        let Some(queued) = controller.flush_metadata(context.k, now, &mut self.0) else {
            return Staged::Done(now);
        };
        context.moved().metadata_lines += 1;
        Staged::At(queued)
    }
}

/// Does what the memory's persistence needs when its caches were not saved.
#[derive(Clone, Default)]
pub struct MendMetadata(Option<Recovery>);

impl Stage for MendMetadata {
    fn step(&mut self, context: &mut Context<'_, '_>) -> Staged {
        let (now, controller) = (context.k.now, &mut context.ports.memory.controller);
        if !context.persistent.status.unrecovered || !controller.port.device.persistent {
            return Staged::Done(now);
        }
        match controller.mend_metadata(context.k, &mut self.0) {
            Ok(next) => next.map_or(Staged::Done(now), Staged::At),
            Err(failure) => Staged::Failed(failure),
        }
    }
}

/// Refuses a memory whose last drain did not finish.
#[derive(Clone)]
pub struct CheckShutdown;

impl Stage for CheckShutdown {
    fn step(&mut self, context: &mut Context<'_, '_>) -> Staged {
        let (at, is_complete) =
            (context.k.now, context.persistent.status.shutdown != Shutdown::Missed);
        match context
            .k
            .check(Violation::UnfinishedDrain, is_complete, || captions::shutdown(is_complete))
        {
            Ok(()) => Staged::Done(at),
            Err(violation) => Staged::Failed(Failure { violation, at }),
        }
    }
}

/// Writes the client's dirty state to the drive, as a vault in DRAM would fade.
#[derive(Clone)]
pub struct SaveGuest;

impl Stage for SaveGuest {
    fn step(&mut self, context: &mut Context<'_, '_>) -> Staged {
        let Ports { memory, drive, client } = &mut *context.ports;
        let next =
            client.as_mut().and_then(|client| client.save_to_drive(context.k, memory, drive));
        next.map_or(Staged::Done(context.k.now), Staged::At)
    }
}

/// Commits a recovery: all that was saved is on chip again. Until here recovery has consumed
/// nothing, so a second power cut costs only the time.
#[derive(Clone)]
pub struct Resume;

impl Stage for Resume {
    fn step(&mut self, context: &mut Context<'_, '_>) -> Staged {
        let (k, persistent) = (&*context.k, &mut *context.persistent);
        persistent.forget_saved(k);
        persistent.vault.edit(k).root = 0;
        persistent.in_place.edit(k).epoch += 1;
        persistent.status.set(k, Status::default());
        Staged::Done(context.k.now)
    }
}
