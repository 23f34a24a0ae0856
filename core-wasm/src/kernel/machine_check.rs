//! Failed checks. Whoever asked for the data gets a `Violation` instead of it. The violation is
//! also logged, as a processor's machine-check bank does, because nobody waits for a write-back.

use super::{Draft, Kernel, Time};
use crate::protocol::{EventKind, Violation};

/// A violation, and the time at which the chip knew of it.
#[derive(Clone, Copy, Debug)]
pub struct Failure {
    pub violation: Violation,
    pub at: Time,
}

impl Failure {
    pub fn at(at: Time) -> impl Fn(Violation) -> Self {
        move |violation| Self { violation, at }
    }
}

/// The violations that no outcome has reported yet.
#[derive(Clone, Copy)]
pub struct MachineCheck {
    pub first: Violation,
    pub count: u64,
}

impl Kernel {
    /// Tells a check that has been made, and raises `violation` unless it `passed`.
    #[inline(always)]
    pub fn check(
        &mut self,
        violation: Violation,
        passed: bool,
        draft: impl FnOnce() -> Draft,
    ) -> Result<(), Violation> {
        if !passed {
            std::hint::cold_path();
            self.machine_check.get_or_insert(MachineCheck { first: violation, count: 0 }).count +=
                1;
        }
        self.record(if passed { EventKind::Check } else { EventKind::Alarm }, draft);
        if passed { Ok(()) } else { Err(violation) }
    }

    /// `check`, for one that is a step only when it fails, as this one has.
    pub fn raise(&mut self, violation: Violation, draft: impl FnOnce() -> Draft) -> Violation {
        self.check(violation, false, draft).err().unwrap_or(violation)
    }

    pub fn has_machine_check(&self) -> bool {
        self.machine_check.is_some()
    }

    pub fn take_machine_check(&mut self) -> Option<MachineCheck> {
        self.machine_check.take()
    }
}
