//! The path from the core to main memory: data caches, the protection, the queue and the device.

mod address;
mod controller;
pub mod design;
mod device;
pub mod dram;
mod held;
pub mod hierarchy;
mod layout;
pub mod metadata;
mod poison;
mod port;
pub mod protection;
mod region;
pub mod reverse_map;
pub mod settings;
mod store;
mod summary;
mod traffic;

pub use address::{
    Block, LINE_BYTES, Line, LineAddr, PAGE_BYTES, WORDS_PER_LINE, ZERO_LINE, to_line,
};
pub use controller::Controller;
pub use device::{BUS, Device, sideband_of};
pub use held::HeldLine;
pub use hierarchy::Hierarchy;
pub use layout::Layout;
pub use poison::Poison;
pub use port::Port;
pub use protection::{Below, Borrower};
pub use region::{REGION_SLOTS, Region, RegionInfo};
pub use store::{BootImage, Image, Store};
pub use summary::design_parts;
pub use traffic::Traffic;

/// The chip's fixed parts on the stage.
pub mod parts {
    use crate::protocol::Place;

    pub const CORE: Place = Place::part("core");
    pub const CONTROLLER: Place = Place::part("controller");
    pub const AES: Place = Place::part("aes");
    pub const HASH: Place = Place::part("hash");
    pub const ROOT: Place = Place::part("root");
    pub const QUEUE: Place = Place::part("queue");
    pub const MEMORY: Place = Place::part("memory");
}
