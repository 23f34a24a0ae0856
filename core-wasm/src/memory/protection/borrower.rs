//! Blocks of memory that counter mode has lent to another engine.

use super::Fetched;
use super::counter_mode::CounterMode;
use crate::kernel::{Failure, Kernel, Time};
use crate::memory::{Line, LineAddr, Port};
use dyn_clone::DynClone;
use std::any::Any;

/// Another engine, which keeps some blocks of memory under its own key.
pub trait Borrower: DynClone + Any {
    /// Nothing, unless it holds the line.
    fn read(
        &mut self,
        k: &mut Kernel,
        below: &mut Below<'_>,
        at: Time,
        line: LineAddr,
    ) -> Option<Fetched>;

    /// Returns a line's block, if it holds it, so that the line can be written.
    fn give_back(
        &mut self,
        k: &mut Kernel,
        below: &mut Below<'_>,
        at: Time,
        line: LineAddr,
    ) -> Result<Time, Failure>;
}

dyn_clone::clone_trait_object!(Borrower);

/// The memory's own protection, beneath the blocks that it has lent.
pub struct Below<'a> {
    pub(super) mode: &'a mut CounterMode,
    pub port: &'a mut Port,
}

impl Below<'_> {
    pub fn read(&mut self, k: &mut Kernel, at: Time, line: LineAddr) -> Fetched {
        self.mode.read(k, self.port, at, line)
    }

    pub fn write(
        &mut self,
        k: &mut Kernel,
        at: Time,
        line: LineAddr,
        bytes: &Line,
    ) -> Result<Time, Failure> {
        self.mode.write(k, self.port, at, line, bytes)
    }

    /// When the chip knew that a line is lent; nothing if it is not.
    pub fn lent_since(
        &mut self,
        k: &mut Kernel,
        at: Time,
        line: LineAddr,
    ) -> Result<Option<Time>, Failure> {
        self.mode.metadata.lent_since(k, self.port, at, line)
    }

    /// Sets or clears the ownership bit of the block that holds a line.
    pub fn lend(
        &mut self,
        k: &mut Kernel,
        at: Time,
        line: LineAddr,
        is_lent: bool,
    ) -> Result<Time, Failure> {
        self.mode.metadata.lend(k, self.port, at, line, is_lent)
    }

    /// How many counters have overflowed so far.
    pub fn overflows(&self) -> u64 {
        self.mode.metadata.counts.overflows.iter().sum()
    }
}
