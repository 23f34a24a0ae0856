//! What stands between the last-level cache and the memory bus.

mod counter_mode;
pub mod tme;

use super::design::{Cipher, Design};
use super::metadata::Metadata;
use super::parts::CONTROLLER;
use super::{BootImage, Layout, Line, LineAddr, Port};
use crate::crypto::Keys;
use crate::kernel::{Failure, Kernel, Time};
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

/// A design's cipher, with the parts that are built on it.
#[derive(Clone)]
pub enum Protection {
    Plain,
    Xts(Box<Tme>),
    Counter(Box<CounterMode>),
}

impl Protection {
    /// Composes a design's parts, and reserves their regions in the layout.
    pub fn new(design: Design, settings: &Settings, keys: &Keys, layout: &mut Layout) -> Self {
        match (design.counters, design.cipher) {
            (Some(format), _) => Self::Counter(Box::new(CounterMode {
                metadata: Metadata::new(settings, design, format, keys, layout),
            })),
            (None, Cipher::Xts) => Self::Xts(Box::new(Tme::new(settings, keys))),
            (None, _) => Self::Plain,
        }
    }

    /// Gives no byte that has failed a check, or whose check is still to come, unless the design speculates.
    #[inline]
    pub fn read(&mut self, k: &mut Kernel, port: &mut Port, at: Time, line: LineAddr) -> Fetched {
        match self {
            Self::Plain => {
                let (bytes, ready) =
                    port.device.read(k, at, line.block(), DataKind::Plaintext, CONTROLLER);
                Fetched { bytes: Ok(bytes), ready }
            }
            Self::Xts(tme) => tme.read(k, port, at, line),
            Self::Counter(mode) => mode.read(k, port, at, line),
        }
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
        match self {
            Self::Plain => {
                Ok(port.device.write(k, at, line.block(), bytes, DataKind::Plaintext, CONTROLLER))
            }
            Self::Xts(tme) => Ok(tme.write(k, port, at, line, bytes)),
            Self::Counter(mode) => mode.write(k, port, at, line, bytes),
        }
    }

    /// Memory as boot leaves it, such that every line reads as zeros. None means all zeros.
    pub fn boot_image(&self) -> Option<Rc<dyn BootImage>> {
        match self {
            Self::Plain => None,
            Self::Xts(tme) => Some(tme.zeros(0)),
            Self::Counter(mode) => Some(mode.metadata.sealer.clone()),
        }
    }

    /// Starts afresh under new keys, as a boot with volatile memory does.
    pub fn rekey(&mut self, k: &Kernel, keys: &Keys) {
        match self {
            Self::Plain => {}
            Self::Xts(tme) => tme.rekey(k, keys),
            Self::Counter(mode) => mode.metadata.rekey(k, keys),
        }
    }

    pub fn metadata(&self) -> Option<&Metadata> {
        if let Self::Counter(mode) = self { Some(&mode.metadata) } else { None }
    }

    pub fn metadata_mut(&mut self) -> Option<&mut Metadata> {
        if let Self::Counter(mode) = self { Some(&mut mode.metadata) } else { None }
    }

    pub fn on_chip_bytes(&self) -> u64 {
        match self {
            Self::Plain => 0,
            Self::Xts(tme) => (tme.cipher.key_bytes() as u64) << tme.key_id_bits,
            Self::Counter(mode) => mode.on_chip_bytes(),
        }
    }
}
