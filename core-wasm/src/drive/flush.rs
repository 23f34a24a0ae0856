//! Moving pages from the buffer to the medium: in the background, for a sync, or to make room.

use super::parts::BUFFER;
use super::sectors::Piece;
use super::{Drive, captions};
use crate::kernel::{Kernel, Time};
use crate::protocol::EventKind;

/// Keeps one `Action::Drive` on the agenda for the earliest background work.
#[derive(Clone, Default)]
pub(super) struct AlarmClock {
    set_for: Option<Time>,
    unscheduled: bool,
}

impl AlarmClock {
    #[inline]
    pub fn ask(&mut self, time: Option<Time>) {
        if time.is_some_and(|time| self.set_for.is_none_or(|set| time < set)) {
            *self = Self { set_for: time, unscheduled: true };
        }
    }
}

impl Drive {
    /// The run calls this after every action, and `wake` at the time that it gives.
    #[inline]
    pub fn take_wake(&mut self) -> Option<Time> {
        let clock = &mut self.alarm_clock;
        if std::mem::take(&mut clock.unscheduled) { clock.set_for } else { None }
    }

    /// One unit of the background flush.
    pub fn wake(&mut self, k: &mut Kernel) {
        if self.alarm_clock.set_for.take_if(|time| *time <= k.now).is_some() && *self.unlocked {
            self.pump(k, k.now, self.buffer.flush_above);
            self.alarm_clock.ask(self.buffer.next_work(k.now));
        }
    }

    /// One bounded step of emptying the buffer. Call it again at the time that it gives; it gives
    /// nothing once every write is on the medium.
    pub fn sync_step(&mut self, k: &mut Kernel, at: Time) -> Option<Time> {
        self.unlock(k);
        self.pump(k, at.max(k.now), 0);
        self.buffer.next_departure().map(|departure| departure.0)
    }

    /// Back-pressure: gives the time at which the buffer has room for a piece.
    #[inline]
    pub(super) fn make_room(&mut self, k: &mut Kernel, mut at: Time, piece: Piece) -> Time {
        let capacity = self.buffer.capacity;
        if self.buffer.occupied() + piece.count() <= capacity {
            return at;
        }
        let asked = at;
        let keep = self.buffer.flush_above.min(capacity - piece.count());
        let lacks_room = |drive: &Self| {
            let needed = piece.count() - drive.buffer.overwrites(piece).count();
            drive.buffer.occupied() + needed > capacity
        };
        self.release_due(k, at);
        if lacks_room(self) {
            k.emit(EventKind::Overflow, || captions::buffer_full(piece, capacity).time(at));
        }
        while lacks_room(self) {
            self.pump(k, at, keep);
            let Some((done, _)) = self.buffer.next_departure() else { break };
            at = at.max(done);
            // The medium takes its next page as soon as it is free, even the one to be overwritten.
            self.pump(k, at, self.buffer.flush_above);
        }
        if at > asked {
            self.stats.edit(k).stalls += 1;
        }
        at
    }

    /// Frees what has left by `at`, and gives each idle lane a page while over `keep` sectors wait.
    fn pump(&mut self, k: &mut Kernel, at: Time, keep: u64) {
        self.release_due(k, at);
        while let Some(lane) = self.buffer.next_to_leave(keep) {
            let Some(mut entry) = self.buffer.begin_leaving(k, lane) else { break };
            let piece = entry.piece;
            let span = self.buffer.book_read(k, at.max(entry.ready), piece.count());
            let background = keep == self.buffer.flush_above && keep > 0;
            k.emit(EventKind::Evict, || {
                captions::leaving(piece, self.encryption, background.then_some(keep)).busy(span)
            });
            let (mut ready, mut from) = (span.end, BUFFER);
            if self.encryption.is_lazy() {
                let why = captions::Encrypting::Behind;
                (ready, from) = self.encrypt(k, ready, piece, &mut entry.kept, why);
            }
            let done = self.store(k, ready, piece, entry.kept, from).end;
            self.buffer.set_departure(lane, done);
        }
    }

    fn release_due(&mut self, k: &mut Kernel, at: Time) {
        while let Some((done, lane)) = self.buffer.next_departure().filter(|next| next.0 <= at) {
            let Some(piece) = self.buffer.release(k, lane) else { break };
            k.emit(EventKind::Update, || captions::released(piece).time(done));
        }
    }
}
