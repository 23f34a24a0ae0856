use super::{Context, Home, captions};
use crate::kernel::Time;
use crate::memory::Line;
use crate::protocol::EventKind;

impl Home {
    /// Puts a recovered line back on chip, dirty.
    pub(super) fn restore(self, context: &mut Context<'_, '_>, mut at: Time, bytes: &Line) -> Time {
        let (k, memory) = (&mut *context.k, &mut *context.ports.memory);
        let slot = match self {
            Self::Data { line, level } => {
                let slot = memory.place_dirty(k, &mut at, level, line, bytes);
                Some(memory.caches[level].place(slot))
            }
            Self::Metadata(block) => memory.controller.restore_metadata(k, block, bytes),
            Self::Client(tag) => {
                context.ports.client.as_mut().map(|client| client.restore(k, tag, bytes))
            }
        };
        context.moved.edit(k).count(self);
        k.emit(EventKind::Fill, || {
            captions::restored(memory.controller.layout(), self, slot).time(at)
        });
        at
    }
}
