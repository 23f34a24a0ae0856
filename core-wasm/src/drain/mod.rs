//! What happens when the power fails, and when it returns.
//!
//! A scheme is two lists of stages, one that drains and one that recovers. `Power` steps through
//! them, charges the battery and erases what is volatile. Between the two, only memory and
//! `Persistent` survive.

mod captions;
mod coalescer;
mod home;
mod in_place;
mod meter;
mod metrics;
mod power;
mod restore;
mod saves;
mod schemes;
pub mod settings;
mod slot_pads;
mod stages;
mod vault;

pub use captions::{CUT, FLAT};
pub use home::{Home, WORDS};
pub use meter::Figures;
pub use power::{Power, Step};
pub use saves::{Lines, Saves};
pub use schemes::{Room, Scheme};
pub use settings::chosen;
pub use vault::{REGIONS, Seal};

use crate::crypto::{Authenticator, PadCipher};
use crate::drive::Drive;
use crate::kernel::{Failure, Kernel, Time, Tracked};
use crate::memory::{Hierarchy, Line, Port};
use crate::protocol::Place;
use crate::scenario::choices;
use dyn_clone::DynClone;

pub const BATTERY: Place = Place::part("battery");
pub const REGISTERS: Place = Place::part("drain-registers");
pub const XOR: Place = Place::part("xor");

/// A dirty 64 B piece of some other engine's state.
pub struct ClientLine {
    /// Whatever the engine needs to put it back, below 2^60.
    pub tag: u64,
    pub bytes: Line,
    pub from: Place,
}

/// An engine, outside the memory's own path, whose dirty state a drain saves. It goes to the vault
/// under integrity protection, and is encrypted only by Horus.
pub trait Client {
    /// All that a cut would lose, in a fixed order.
    fn dirty_lines(&self) -> Vec<ClientLine>;

    /// Where the vault would not outlast the cut: one unit of writing that state to the drive.
    /// Gives the time of the next, or nothing when none is left.
    fn save_to_drive(
        &mut self,
        k: &mut Kernel,
        memory: &mut Hierarchy,
        drive: &mut Drive,
    ) -> Option<Time>;

    /// Takes a checked line back, and gives the place where it lands. Lines come in any order,
    /// and all come again if the power fails before recovery ends.
    fn restore(&mut self, k: &Kernel, tag: u64, bytes: &Line) -> Place;

    /// Erases all that is volatile.
    fn erase(&mut self, k: &Kernel);
}

/// What a drain may touch.
pub struct Ports<'a> {
    pub memory: &'a mut Hierarchy,
    pub drive: &'a mut Drive,
    pub client: Option<&'a mut dyn Client>,
}

/// Whether all that was on chip has been saved. It says no for as long as the machine runs, so a
/// battery that dies need not record its own failure.
#[derive(Clone, Copy, Default, PartialEq, Hash)]
pub enum Shutdown {
    #[default]
    Pending,
    /// Set by the last act of a drain.
    Complete,
    /// A boot found it pending. No later drain can make up for that.
    Missed,
}

/// How far the latest cut and its recovery have come. Every scheme keeps this through a cut.
#[derive(Clone, Copy, Default, Hash)]
pub struct Status {
    pub shutdown: Shutdown,
    /// Set from a drain until its lines are back on chip.
    pub unrecovered: bool,
    /// Set once a recovery has begun to change the metadata that it restored.
    pub metadata_in_use: bool,
}

/// The keys and registers that a drain shares with the recovery after it.
#[derive(Clone)]
struct Persistent {
    status: Tracked<Status>,
    vault: Tracked<vault::Registers>,
    in_place: Tracked<in_place::Registers>,
    cipher: PadCipher,
    authenticator: Authenticator,
}

impl Persistent {
    /// Nothing that a drain saved is in memory any more.
    fn forget_saved(&mut self, k: &Kernel) {
        self.vault.edit(k).lines = 0;
        self.in_place.edit(k).listed = 0;
    }
}

choices! {
    pub enum Order {
        Ascending = ("ascending", "Ascending", "By address, so that neighbours share tree nodes."),
        Shuffled = ("shuffled", "Shuffled", "At random, by the scenario's seed."),
    }
}

choices! {
    pub enum RecoverTo {
        Cache = ("cache", "Their cache", "Back into its own cache level, dirty."),
        Home = ("home", "Their address", "Into memory, as an ordinary protected write."),
    }
}

/// What a stage works with.
struct Context<'a, 'b> {
    k: &'a mut Kernel,
    ports: &'a mut Ports<'b>,
    order: Order,
    recover_to: RecoverTo,
    seed: u64,
    persistent: &'a mut Persistent,
    moved: &'a mut Tracked<meter::Moved>,
}

impl Context<'_, '_> {
    fn status(&mut self) -> &mut Status {
        self.persistent.status.edit(self.k)
    }

    fn moved(&mut self) -> &mut meter::Moved {
        self.moved.edit(self.k)
    }

    fn port(&mut self) -> (&mut Kernel, &mut Port) {
        (self.k, &mut self.ports.memory.controller.port)
    }
}

enum Staged {
    /// Step again at this time.
    At(Time),
    /// The next stage can begin at this time.
    Done(Time),
    Failed(Failure),
}

/// One part of a drain or of a recovery, done a bounded unit at a time.
trait Stage: DynClone {
    /// The battery may die after any unit, and the stage is then dropped without notice.
    fn step(&mut self, context: &mut Context<'_, '_>) -> Staged;
}

dyn_clone::clone_trait_object!(Stage);

type Stages = Vec<Box<dyn Stage>>;
