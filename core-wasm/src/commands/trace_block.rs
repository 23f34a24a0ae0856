//! Replays a block trace on the drive.

use super::{Parsed, Plan};
use crate::protocol::Problem;
use crate::scenario::Settings;
use crate::trace::{AddressMap, Trace};
use std::rc::Rc;

fn no_drive() -> Problem {
    Problem::new(
        "This is a block trace, and the machine has no drive that can replay one.",
        "Use a memory trace. `offchip trace FILE` still summarises this one.",
    )
}

/// The bytes of the drive that a program may use.
pub fn capacity(_settings: &Settings) -> Result<u64, Problem> {
    Err(no_drive())
}

/// A command that takes its requests from a [`BlockCursor`](crate::trace::BlockCursor). `trace`
/// gives it its opening event and its notes.
pub fn replay(_trace: &Rc<Trace>, _map: AddressMap, _plan: &mut Plan<'_>) -> Parsed {
    Err(no_drive())
}
