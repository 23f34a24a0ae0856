//! NVMe over PCIe: rings and buffers in host memory, the host's driver, the link, and the drive's
//! controller. Neither end knows whether a `Gate` between them protects the data.

mod bus;
mod captions;
mod controller;
mod driver;
mod entry;
mod gate;
mod link;
mod map;
mod private;
pub mod prp;
pub mod settings;

pub use bus::{Beneath, Bus, Fabric, RingEntries, Spent};
pub use captions::{carried, sectors as sector_range};
pub use controller::Controller;
pub use driver::{Driver, Fault, Transfer};
pub use entry::{COMMAND_BYTES, COMPLETION_BYTES, Command, Completion, Opcode, Status};
pub use gate::{Deferred, Direct, Gate, Outbound, Packet, Posted};
pub use link::{Crossing, Link, Probe};
pub use map::HostMap;

pub use crate::drive::Sector;
use crate::drive::parts::PORT as DRIVE;
use crate::protocol::Place;

pub const SECTOR_BYTES: usize = size_of::<Sector>();

pub const DRIVER: Place = Place::part("driver");
pub const LINK: Place = Place::part("pcie");
pub const SUBMISSION_RING: &str = "submission-ring";
pub const COMPLETION_RING: &str = "completion-ring";
pub const BUFFER: &str = "io-buffer";

/// One unit of work between a doorbell and its interrupt.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    Doorbell {
        queue: usize,
        tail: u64,
    },
    /// The drive takes the next step of a command that it has fetched.
    Serve(u64),
    Gate(Deferred),
    Interrupt {
        queue: usize,
    },
    Timeout,
}
