//! Time, resources, events and metrics: what every engine is built from.

mod agenda;
pub mod bytes;
mod divisor;
mod draft;
mod fingerprint;
pub mod heap;
mod journal;
mod machine_check;
mod metrics;
mod operand;
pub mod random;
mod recorder;
mod resource;
mod slots;
mod sparse;
pub mod text;
mod time;
mod wiretap;

pub use agenda::Agenda;
pub use divisor::Divisor;
pub use draft::Draft;
pub use fingerprint::Fingerprint;
pub use journal::{Journal, Moment, Tracked};
pub use machine_check::{Failure, MachineCheck};
pub use metrics::{Metrics, ratio};
pub use recorder::{Listener, Recorder, WINDOW};
pub use resource::{Pool, Resource, Span};
pub use slots::Slots;
pub use sparse::SparseMap;
pub use time::Time;
pub use wiretap::{Crossing, PadUse, Sighting, Wiretap};

use crate::protocol::EventKind;

/// A map that lists its entries in the order in which they were added.
pub type FxIndexMap<K, V> = indexmap::IndexMap<K, V, rustc_hash::FxBuildHasher>;

/// What every part of the machine shares. Engines take it as `k`.
#[derive(Clone, Default)]
pub struct Kernel {
    /// When the current unit began. Nothing is booked before it.
    pub now: Time,
    /// On a machine that overlaps nothing: when its latest booking ends.
    serial_until: Option<Time>,
    machine_check: Option<MachineCheck>,
    pub recorder: Recorder,
    pub wiretap: Wiretap,
}

impl Kernel {
    pub fn new(overlap: bool) -> Self {
        Self { serial_until: (!overlap).then_some(Time::ZERO), ..Self::default() }
    }

    /// How long two streams of work take together.
    pub fn together(&self, a: Time, b: Time) -> Time {
        if self.serial_until.is_some() { a + b } else { a.max(b) }
    }

    /// Counts one step. `draft` runs only if someone listens, so it must change nothing.
    /// Change the state first and emit after: the step then shows the change.
    #[inline(always)]
    pub fn emit(&mut self, kind: EventKind, draft: impl FnOnce() -> Draft) {
        debug_assert!(kind != EventKind::Alarm, "an alarm comes from `check` or `raise`");
        self.record(kind, draft);
    }

    #[inline(always)]
    fn record(&mut self, kind: EventKind, draft: impl FnOnce() -> Draft) {
        if self.recorder.count(kind) {
            std::hint::cold_path();
            if self.recorder.attend(kind) {
                self.recorder.record(kind, self.now, draft());
            }
        }
    }

    /// With `folded`, does work whose events the caller will tell in one of its own.
    #[inline]
    pub fn folding<T>(&mut self, folded: bool, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.recorder.fold(folded);
        let result = work(self);
        self.recorder.fold(outer);
        result
    }

    /// Ends the work that a machine without overlap had booked beyond now.
    pub fn cancel_serial_work(&mut self) {
        self.serial_until = self.serial_until.map(|until| until.min(self.now));
    }

    /// The latest time that the run had reached at a step.
    pub fn time_at(&self, moment: Moment) -> Time {
        if moment == Moment::NOW { self.now } else { self.recorder.time_at(moment) }
    }
}
