use super::protection::{Fetched, Protection};
use super::{LineAddr, Port};
use crate::kernel::{Failure, Kernel, Time};
use dyn_clone::DynClone;
use std::any::Any;

/// The memory's own protection, beneath the blocks that it has lent.
pub type Below<'a> = (&'a mut Protection, &'a mut Port);

/// Another engine, which keeps some blocks of memory under its own key.
pub trait Tenant: DynClone + Any {
    /// Whether it could hold this line.
    fn covers(&self, line: LineAddr) -> bool;

    /// Nothing, unless it does hold the line.
    fn read(
        &mut self,
        k: &mut Kernel,
        below: Below<'_>,
        at: Time,
        line: LineAddr,
    ) -> Option<Fetched>;

    /// Returns a line's block to the memory's own protection, so that the line can be written.
    fn give_back(
        &mut self,
        k: &mut Kernel,
        below: Below<'_>,
        at: Time,
        line: LineAddr,
    ) -> Result<Time, Failure>;
}

dyn_clone::clone_trait_object!(Tenant);
