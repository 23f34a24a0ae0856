//! The vault's pads, MACs and trays, as operations.

use super::seed_in;
use crate::drain::Persistent;
use crate::drain::home::{Home, WORDS};
use crate::integrity::HASH_BYTES;
use crate::kernel::text::{grouped, short_digest};
use crate::memory::{Layout, Line, Region};
use crate::protocol::{
    self, DataKind, Operand, OperandField, Operation, OperationKind, Place, Rack, RackSlot,
};

/// The `number`th word of a region of the vault, or else its line.
fn home(region: Region, number: u64) -> protocol::Home {
    let info = region.info();
    let (block, word) =
        if region == Region::VAULT { (number, 0) } else { (number / WORDS, number % WORDS) };
    let name = format!("{} {}{block}", info.noun, info.letter);
    protocol::Home::new(Place::at(info.part, block), name, word as usize * HASH_BYTES)
}

pub fn stored_mac(number: u64, mac: u64) -> Operand {
    Operand::word("stored MAC", DataKind::Mac, mac).home(home(Region::VAULT_MAC, number))
}

/// Operations on the vault's line at `position`.
pub struct VaultWork<'a> {
    pub persistent: &'a Persistent,
    pub position: u64,
}

impl VaultWork<'_> {
    pub fn subject(&self) -> String {
        format!("vault line V{}", self.position)
    }

    /// How the line's drain counter follows from the registers.
    pub fn sum(&self) -> String {
        let registers = &self.persistent.vault;
        let (all, now) = (grouped(registers.drain_counter), grouped(registers.lines));
        format!("DC {all} − eDC {now} + position {}", grouped(self.position))
    }

    pub fn counter(&self) -> u64 {
        seed_in(self.persistent, self.position).major
    }

    fn fields(&self) -> Vec<OperandField> {
        let counter = OperandField::new("drain counter", DataKind::Counter, self.counter());
        vec![counter.origin(format!("From registers on chip: {}.", self.sum()))]
    }

    fn stored(&self, bytes: &Line) -> Operand {
        Operand::ciphertext(bytes).home(home(Region::VAULT, self.position))
    }

    /// `bytes` are the result: the ciphertext if it `encrypts`, and otherwise the plaintext.
    pub fn cipher(&self, bytes: &Line, encrypts: bool) -> Vec<Operation> {
        let (cipher, seed) = (&self.persistent.cipher, seed_in(self.persistent, self.position));
        let mut before = *bytes;
        cipher.apply(seed, &mut before);
        let (from, to) = match encrypts {
            true => (Operand::plaintext(&before), self.stored(bytes)),
            false => (self.stored(&before), Operand::plaintext(bytes)),
        };
        cipher.explain(seed, self.fields(), from, to)
    }

    pub fn mac(&self, stored: &Line, address: (u64, String), mac: u64) -> Vec<Operation> {
        let address = Operand::word("address", DataKind::Control, address.0)
            .text(address.1)
            .origin("Where the line belongs, which the vault keeps beside it.");
        let seed = seed_in(self.persistent, self.position).operand(self.fields());
        let (parts, mac) =
            ([self.stored(stored), address, seed], Operand::word("its MAC", DataKind::Mac, mac));
        self.persistent.authenticator.explain(OperationKind::Mac, &parts, mac)
    }
}

/// An address, with its name.
pub fn address(word: u64, layout: &Layout, levels: usize) -> (u64, String) {
    (word, Home::from_word(word, layout, levels).map_or("none".into(), |home| home.name(layout)))
}

pub fn mac_of_macs(persistent: &Persistent, macs: &[u64], mac: u64) -> Vec<Operation> {
    let bytes: Vec<u8> = macs.iter().flat_map(|mac| mac.to_le_bytes()).collect();
    let macs = Operand::new(format!("{} MACs", macs.len()), DataKind::Mac, &bytes);
    let mac = Operand::word("MAC of MACs", DataKind::Mac, mac);
    persistent.authenticator.explain(OperationKind::Mac, &[macs], mac)
}

/// A register that gathers eight values. `fate` is what happens when it is full, or the drain ends.
pub fn tray(name: &str, data: DataKind, values: Vec<String>, is_last: bool, fate: &str) -> Rack {
    let note = match is_last || values.len() == WORDS as usize {
        true => format!("{fate} now"),
        false => format!("{} of {WORDS}; {fate} when full", values.len()),
    };
    let slot = |at: usize| RackSlot {
        name: String::new(),
        value: values.get(at).cloned().unwrap_or_default(),
        current: at + 1 == values.len(),
    };
    Rack { name: name.into(), note, data, slots: (0..WORDS as usize).map(slot).collect() }
}

pub fn mac_tray(name: &str, macs: impl Iterator<Item = u64>, is_last: bool, fate: &str) -> Rack {
    tray(name, DataKind::Mac, macs.map(short_digest).collect(), is_last, fate)
}
