//! D-Shield: an engine on chip that intercepts the drive's DMA, and encrypts and checks each sector.
//!
//! It learns everything from the bytes that pass it. When the drive fetches a command, the engine
//! reads it too, follows its PRPs and fetches the sectors' metadata. It gathers each sector in its
//! block buffer, and holds the completion back until every check is done.

mod captions;
mod commands;
mod explain;
mod hybrid;
mod metadata;
mod metadata_captions;
mod power;
mod pro;
mod sealer;
mod sectors;
mod table;

pub use hybrid::{Hybrid, check_hybrid};
pub use metadata::{SectorMetadata, Work};
pub use metadata_captions::{data as block_kind, describe as describe_block, name as block_name};
pub use pro::MemoryCache;
pub use sealer::{Seal, Sealer};
pub use sectors::Buffered;
pub use std::rc::Rc;
use table::Row;

use super::protection::{Features, Linear, Parts, Scheme, Site, chosen};
use super::settings::BUFFER_SECTORS;
use crate::kernel::{Time, Tracked};
use crate::nvme::{Bus, Deferred, Direct, Gate, HostMap, Outbound, Packet, Posted};
use crate::protocol::{Choice, EventKind, Place, Promise, Violation};
use crate::scenario::Settings;
use power::Unsaved;
use std::collections::BTreeMap;
use table::Table;

pub const ENGINE: Place = Place::part("storage-engine");
pub const ROOT: Place = Place::part("storage-root");
pub const REGION_TABLE: &str = "region-table";
pub const BLOCK_BUFFER: &str = "block-buffer";

pub static D_SHIELD: Scheme = Scheme {
    choice: Choice {
        value: "d-shield",
        label: "D-Shield",
        help: "The chip intercepts DMA: counter mode, a MAC for each sector, and a tree with its root on chip.",
    },
    promises: &[Promise::Secrecy, Promise::Unlinkability, Promise::Integrity, Promise::Freshness],
    features: Features { shield: true, ..Features::NONE },
    settings: None,
    build,
};
pub static D_SHIELD_HYB: Scheme = Scheme {
    choice: Choice {
        value: "d-shield-hyb",
        label: "D-Shield-Hyb",
        help: "A sector read from the drive stays in memory under the storage key until a core needs it.",
    },
    promises: D_SHIELD.promises,
    features: Features { hybrid: true, ..D_SHIELD.features },
    settings: None,
    build,
};
pub static D_SHIELD_PRO: Scheme = Scheme {
    choice: Choice {
        value: "d-shield-pro",
        label: "D-Shield-Pro",
        help: "Hyb, plus a large cache of CMAC blocks in protected memory.",
    },
    promises: D_SHIELD.promises,
    features: Features { memory_cache: true, ..D_SHIELD_HYB.features },
    settings: None,
    build,
};

fn build(site: &mut Site<'_>) -> Parts {
    let Site { settings, keys, map, sectors, .. } = *site;
    let (features, sealer) =
        (chosen(settings).features, Rc::new(Sealer::new(settings, keys, sectors)));
    let hybrid =
        features.hybrid.then(|| Hybrid::reserve(settings, sealer.clone(), map, site.layout));
    let cache = features.memory_cache.then(|| MemoryCache::reserve(settings, site.layout));
    let reserved = sealer.reserved_sectors();
    Parts {
        shield: Some(Shield::new(
            settings,
            &map,
            SectorMetadata::new(settings, sealer.clone(), cache),
        )),
        borrower: hybrid.map(|hybrid| Box::new(hybrid) as _),
        ..Parts::in_software(Linear).encrypting(sealer, reserved)
    }
}

#[derive(Clone)]
pub struct Shield {
    pub metadata: SectorMetadata,
    table: Table,
    pub buffer: Tracked<Vec<Option<Buffered>>>,
    /// Persistent; see `Counter::next`.
    epoch: u64,
    /// The new seals of abandoned writes, which the drive may or may not have stored.
    unconfirmed: BTreeMap<u64, Seal>,
    /// Persistent: what the chip alone held when it went dark, until a recovery brings it back.
    unsaved: Unsaved,
    /// Persistent: a recovery has ended without the tree's dirty blocks.
    is_tree_lost: bool,
}

impl Shield {
    pub fn new(settings: &Settings, map: &HostMap, metadata: SectorMetadata) -> Self {
        Self {
            metadata,
            table: Table::new(map),
            buffer: Tracked::new(vec![None; settings.whole(&BUFFER_SECTORS) as usize]),
            epoch: 0,
            unconfirmed: BTreeMap::new(),
            unsaved: Unsaved::Nothing,
            is_tree_lost: false,
        }
    }

    pub fn rows(&self) -> &Tracked<Vec<Option<Row>>> {
        &self.table.rows
    }

    fn refuse(bus: &mut Bus<'_>, address: u64) -> Time {
        bus.k.raise(Violation::Protocol, || captions::unmapped(address));
        bus.k.now
    }
}

impl Gate for Shield {
    /// A sector that still lacks its metadata may enter only while the buffer is under half full.
    /// Such sectors would otherwise fill it, and stall the commands that could go on.
    fn defers(&self, now: Time, address: u64) -> Option<Time> {
        let (at, row) = self.table.map(address)?;
        let state = row.sectors[at.sector];
        let is_crowded = || self.buffer.iter().flatten().count() * 2 >= self.buffer.len();
        (state.known > now && state.entry.is_none() && is_crowded()).then_some(state.known)
    }

    fn has_room(&mut self, bus: &mut Bus<'_>, address: u64) -> bool {
        let Some((at, row)) = self.table.map(address) else { return true };
        if row.sectors[at.sector].entry.is_some() || self.buffer.iter().any(Option::is_none) {
            return true;
        }
        self.metadata.work.edit(bus.k).stalls += 1;
        bus.k.emit(EventKind::Update, || captions::stalled(at.lba));
        false
    }

    fn read(
        &mut self,
        bus: &mut Bus<'_>,
        at: Time,
        address: u64,
        into: &mut [u8],
    ) -> Result<Outbound, Time> {
        match self.table.map(address) {
            Some((mapped, row)) if row.is_write() => self.serve(bus, at, mapped, into),
            _ if self.table.is_protocol(&(address..address.saturating_add(into.len() as u64))) => {
                Direct.read(bus, at, address, into)
            }
            _ => Err(Self::refuse(bus, address)),
        }
    }

    fn fetched(&mut self, bus: &mut Bus<'_>, address: u64, entry: &[u8]) {
        if let Some(queue) = self.table.queue_at(address) {
            self.learn(bus, queue, entry);
        }
    }

    fn write(&mut self, bus: &mut Bus<'_>, packet: Packet<'_>) -> Result<Time, Time> {
        match self.table.map(packet.address) {
            Some((mapped, row)) if !row.is_write() => self.gather(bus, mapped, packet),
            _ => Err(Self::refuse(bus, packet.address)),
        }
    }

    fn post(&mut self, bus: &mut Bus<'_>, posted: Posted) {
        self.hold(bus, posted);
    }

    fn resume(&mut self, bus: &mut Bus<'_>, work: Deferred) -> bool {
        match work {
            Deferred::Process(entry) => self.admit(bus, entry),
            Deferred::Free(entry) => self.free(bus, entry),
            Deferred::Complete(row) => self.complete(bus, row),
        }
        matches!(work, Deferred::Free(_))
    }
}
