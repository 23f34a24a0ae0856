//! The heap's size, for its limit and for the checkpoints' budget.

use crate::protocol::Problem;
use cap::Cap;
use std::alloc::System;
use std::cell::Cell;

const LIMIT: usize = 2 << 30;

#[global_allocator]
static HEAP: Cap<System> = Cap::new(System, usize::MAX);

thread_local! {
    static UNSHARED: Cell<usize> = const { Cell::new(0) };
}

/// A write has had to copy so many bytes, which a clone now holds alone.
#[cold]
pub fn note_unshared(bytes: usize) {
    UNSHARED.set(UNSHARED.get().wrapping_add(bytes));
}

/// All bytes noted so far. It wraps, so only a difference means anything.
pub fn unshared() -> usize {
    UNSHARED.get()
}

pub fn bytes() -> usize {
    HEAP.allocated()
}

pub fn check_limit() -> Result<(), Problem> {
    if bytes() <= LIMIT {
        return Ok(());
    }
    Err(Problem::new(
        "The run needs more than the heap limit of 2 GiB.",
        "Touch less memory, or set `fidelity` to `timing`, which stores no data.",
    ))
}
