//! What stands between the last-level cache and the memory bus.

mod borrower;
mod counter_mode;
pub mod tme;

pub use borrower::{Below, Borrower};
pub use counter_mode::Pads;

use super::design::{Cipher, Design};
use super::metadata::{Metadata, MetadataMap, OWNER_BITS};
use super::parts::CONTROLLER;
use super::{Block, BootImage, Layout, Line, LineAddr, Port, Region, WORDS_PER_LINE};
use crate::cache::Cache;
use crate::crypto::Keys;
use crate::kernel::{Failure, Kernel, Moment, Time};
use crate::protocol::{DataKind, Violation};
use crate::scenario::Settings;
use counter_mode::CounterMode;
use std::rc::Rc;
use tme::Tme;

pub struct Fetched {
    /// The plaintext, or the check that it failed.
    pub bytes: Result<Line, Violation>,
    pub ready: Time,
}

impl From<Failure> for Fetched {
    fn from(Failure { violation, at }: Failure) -> Self {
        Self { bytes: Err(violation), ready: at }
    }
}

/// How the rest of the machine has counter mode wired.
#[derive(Clone)]
pub enum Wiring {
    BelowCaches,
    /// The caches hold ciphertext, and lines pass the controller as they are.
    AboveCaches,
    /// It lends blocks to another engine.
    Lending(Box<dyn Borrower>),
}

/// A design's cipher, with the parts that are built on it.
#[derive(Clone)]
pub enum Protection {
    Plain,
    Xts(Box<Tme>),
    Counter(Box<CounterMode>, Wiring),
}

impl Protection {
    /// Composes a design's parts, and reserves their regions in the layout.
    pub fn new(settings: &Settings, keys: &Keys, wiring: Wiring, layout: &mut Layout) -> Self {
        let design = Design::of(settings);
        match (design.counters, design.cipher) {
            (Some(format), _) => {
                let spared = if matches!(wiring, Wiring::Lending(_)) { OWNER_BITS } else { 0 };
                let metadata =
                    Metadata::new(settings, design, format.sparing(spared), keys, layout);
                Self::Counter(Box::new(CounterMode { metadata }), wiring)
            }
            (None, Cipher::Xts | Cipher::Xex) => {
                if design.has_sideband() {
                    layout
                        .reserve(Region::MAC, layout.lines(Region::DATA).div_ceil(WORDS_PER_LINE));
                }
                Self::Xts(Box::new(Tme::new(settings, keys)))
            }
            (None, _) => Self::Plain,
        }
    }

    /// Gives no byte that has failed a check, or whose check is still to come, unless the design speculates.
    #[inline]
    pub fn read(&mut self, k: &mut Kernel, port: &mut Port, at: Time, line: LineAddr) -> Fetched {
        let data = match self {
            Self::Counter(mode, Wiring::BelowCaches) => return mode.read(k, port, at, line),
            Self::Counter(mode, Wiring::Lending(borrower)) => {
                let below = &mut Below { mode, port };
                return borrower
                    .read(k, below, at, line)
                    .unwrap_or_else(|| below.read(k, at, line));
            }
            Self::Xts(tme) => return tme.read(k, port, at, line),
            Self::Counter(_, Wiring::AboveCaches) => DataKind::Ciphertext,
            Self::Plain => DataKind::Plaintext,
        };
        let (bytes, ready) = port.device.read(k, at, line.block(), data, CONTROLLER);
        Fetched { bytes: Ok(bytes), ready }
    }

    /// Gives the time at which the line is queued and its metadata is up to date on chip. After
    /// a failure the value is lost, and the caller must see that the old one is not read.
    #[inline]
    pub fn write(
        &mut self,
        k: &mut Kernel,
        port: &mut Port,
        at: Time,
        line: LineAddr,
        bytes: &Line,
    ) -> Result<Time, Failure> {
        let data = match self {
            Self::Counter(mode, Wiring::BelowCaches) => {
                return mode.write(k, port, at, line, bytes);
            }
            Self::Counter(mode, Wiring::Lending(borrower)) => {
                let below = &mut Below { mode, port };
                return borrower
                    .give_back(k, below, at, line)
                    .and_then(|at| below.write(k, at, line, bytes));
            }
            Self::Xts(tme) => return Ok(tme.write(k, port, at, line, bytes)),
            Self::Counter(_, Wiring::AboveCaches) => DataKind::Ciphertext,
            Self::Plain => DataKind::Plaintext,
        };
        Ok(port.device.write(k, at, line.block(), bytes, data, CONTROLLER))
    }

    /// Memory as boot leaves it, such that every line reads as zeros. None means all zeros.
    pub fn boot_image(&self) -> Option<Rc<dyn BootImage>> {
        match self {
            Self::Plain => None,
            Self::Xts(tme) => Some(tme.zeros(0)),
            Self::Counter(mode, _) => Some(mode.metadata.sealer.clone()),
        }
    }

    /// Starts afresh under new keys, as a boot with volatile memory does.
    pub fn rekey(&mut self, k: &Kernel, keys: &Keys) {
        match self {
            Self::Plain => {}
            Self::Xts(tme) => tme.rekey(k, keys),
            Self::Counter(mode, _) => mode.metadata.rekey(k, keys),
        }
    }

    #[inline(always)]
    pub fn is_above_caches(&self) -> bool {
        matches!(self, Self::Counter(_, Wiring::AboveCaches))
    }

    /// The pads of one access to caches that hold ciphertext. A store moves the counter on.
    pub fn pads(
        &mut self,
        k: &mut Kernel,
        port: &mut Port,
        at: Time,
        line: LineAddr,
        is_store: bool,
    ) -> Option<Pads> {
        let Self::Counter(mode, Wiring::AboveCaches) = self else { return None };
        mode.pads(k, port, at, line, is_store)
    }

    pub fn tme(&self) -> Option<&Tme> {
        if let Self::Xts(tme) = self { Some(tme) } else { None }
    }

    pub fn tme_mut(&mut self) -> Option<&mut Tme> {
        if let Self::Xts(tme) = self { Some(tme) } else { None }
    }

    pub fn borrower(&self) -> Option<&dyn Borrower> {
        if let Self::Counter(_, Wiring::Lending(borrower)) = self {
            Some(&**borrower)
        } else {
            None
        }
    }

    pub fn borrower_mut(&mut self) -> Option<&mut dyn Borrower> {
        if let Self::Counter(_, Wiring::Lending(borrower)) = self {
            Some(&mut **borrower)
        } else {
            None
        }
    }

    /// What a borrower works with.
    pub fn below<'a>(&'a mut self, port: &'a mut Port) -> Option<Below<'a>> {
        if let Self::Counter(mode, _) = self { Some(Below { mode, port }) } else { None }
    }

    /// Which counter, MAC and nodes belong to which line.
    pub fn map(&self) -> Option<&MetadataMap> {
        Some(&self.metadata()?.map)
    }

    /// The root register above a line, if there is one.
    pub fn root(&self, moment: Moment, line: LineAddr) -> Option<u64> {
        let Metadata { root, map, .. } = self.metadata()?;
        Some(root.as_ref()?.at(moment)[map.root_of(map.counter_of(line).0)])
    }

    /// Whether the root lags behind the dirty blocks on chip.
    pub fn is_lazy(&self) -> bool {
        self.metadata().is_some_and(Metadata::is_lazy)
    }

    pub fn caches(&self) -> impl Iterator<Item = &Cache> {
        self.metadata().into_iter().flat_map(Metadata::caches)
    }

    /// The cache that a block of memory would be in, and its tag there.
    pub fn home(&self, block: Block) -> Option<(&Cache, u64)> {
        self.metadata()?.home(self.map()?.meta(block)?)
    }

    /// The block that a tag stands for, if the cache is one of `caches`.
    pub fn tagged(&self, cache: &Cache, tag: u64) -> Option<Block> {
        Some(self.map()?.block(self.metadata()?.tagged(cache, tag)?))
    }

    pub(super) fn metadata(&self) -> Option<&Metadata> {
        if let Self::Counter(mode, _) = self { Some(&mode.metadata) } else { None }
    }

    pub(super) fn metadata_mut(&mut self) -> Option<&mut Metadata> {
        if let Self::Counter(mode, _) = self { Some(&mut mode.metadata) } else { None }
    }

    pub fn on_chip_bytes(&self) -> u64 {
        match self {
            Self::Plain => 0,
            Self::Xts(tme) => (tme.cipher.key_bytes() as u64) << tme.key_id_bits,
            Self::Counter(mode, _) => mode.on_chip_bytes(),
        }
    }
}
