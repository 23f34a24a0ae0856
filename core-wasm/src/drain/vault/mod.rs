//! The vault: a reserved region that takes saved lines in sequence, with their addresses.

mod explain;
mod reader;
mod small_tree;
mod tell;
mod writer;

pub use reader::Reader;
pub use writer::{Contents, Writer};

use super::address::WORDS;
use super::{Context, Persistent};
use crate::crypto::{HashUse, PadDomain, PadSeed};
use crate::kernel::{Span, Time};
use crate::memory::{Layout, Line, Region};

pub const REGIONS: [Region; 3] = [Region::Vault, Region::VaultAddress, Region::VaultMac];

#[derive(Clone, Copy, PartialEq)]
pub enum Seal {
    /// Lines are stored as they are, under a small tree whose root stays on chip.
    Tree,
    /// Lines are encrypted, and each has a stored MAC.
    Macs,
    /// Lines are encrypted, and each eight have one stored MAC over their own.
    MacsOfMacs,
}

impl Seal {
    pub fn is_per_line(self) -> bool {
        self != Self::Tree
    }

    /// Which stored MAC covers a line.
    pub fn mac_number(self, line: u64) -> Option<u64> {
        match self {
            Self::Tree => None,
            Self::Macs => Some(line),
            Self::MacsOfMacs => Some(line / WORDS),
        }
    }

    pub(super) fn reserve(self, layout: &mut Layout, lines: u64) {
        layout.reserve(Region::Vault, lines);
        layout.reserve(Region::VaultAddress, lines.div_ceil(WORDS));
        let last_mac = lines.checked_sub(1).and_then(|last| self.mac_number(last));
        layout.reserve(Region::VaultMac, last_mac.map_or(0, |last| last / WORDS + 1));
    }
}

/// A line's drain counter follows from its position: DC − eDC + position.
fn seed(context: &Context<'_, '_>, position: u64) -> PadSeed {
    seed_in(context.persistent, position)
}

fn seed_in(persistent: &Persistent, position: u64) -> PadSeed {
    let registers = &persistent.registers;
    let major = registers.drain_counter - registers.vault_lines + position;
    PadSeed { domain: PadDomain::Vault, index: 0, major, minor: 0 }
}

/// The MAC over a stored line, its address and its drain counter.
fn line_mac(
    context: &mut Context<'_, '_>,
    at: Time,
    position: u64,
    stored: &Line,
    address: u64,
) -> (u64, Span) {
    let parts: [&[u8]; 3] =
        [stored, &address.to_le_bytes(), &seed(context, position).bits().to_le_bytes()];
    let mac = context.persistent.authenticator.hash(&parts);
    let (k, port) = context.port();
    (mac, port.units.hash(k, at, HashUse::Vault))
}

fn mac_of_macs(context: &mut Context<'_, '_>, at: Time, macs: &[u64]) -> (u64, Span) {
    let bytes: Vec<u8> = macs.iter().flat_map(|mac| mac.to_le_bytes()).collect();
    let mac = context.persistent.authenticator.hash(&[&bytes]);
    let (k, port) = context.port();
    (mac, port.units.hash(k, at, HashUse::VaultTree))
}
