//! The heap's size, for its limit and for the checkpoints' budget.

use crate::protocol::Problem;
use cap::Cap;
use std::alloc::System;

const LIMIT: usize = 2 << 30;

#[global_allocator]
static HEAP: Cap<System> = Cap::new(System, usize::MAX);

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
