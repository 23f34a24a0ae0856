//! TDX's word in each line's ECC bits: a short MAC, and a bit that says whether a VM wrote the line.

use super::KeyTable;
use super::keys::tweak;
use crate::crypto::{Authenticator, Fidelity, HashUse, Keys, Xts};
use crate::kernel::{Draft, Failure, Kernel, Time};
use crate::memory::design::{Access, Design, Mac};
use crate::memory::device::sideband_of;
use crate::memory::parts::{CONTROLLER, HASH};
use crate::memory::{Device, Line, LineAddr, Port, ZERO_LINE};
use crate::protocol::{
    DataKind, EventKind, Home, Operand, Operation, OperationKind, Place, Violation,
};

/// The byte of the word that holds the owner bit.
pub const OWNER_BYTE: usize = 7;
const OWNER_BIT: u64 = 1 << (8 * OWNER_BYTE);

#[derive(Clone)]
pub struct Sideband {
    mac: Option<Mac>,
    has_owner_bit: bool,
    /// In `timing` the owner bit stays zero, like the MAC.
    is_real: bool,
    keyed: Authenticator,
}

impl Sideband {
    pub fn new(design: &Design, keys: &Keys) -> Option<Self> {
        design.has_sideband().then(|| Self {
            mac: design.mac,
            has_owner_bit: design.access == Access::OwnerBit,
            is_real: keys.fidelity == Fidelity::Real,
            keyed: Authenticator::new(keys, "sideband mac"),
        })
    }

    /// A word's owner bit and MAC, as far as it has them.
    pub fn decode(&self, word: u64) -> (Option<bool>, Option<u64>) {
        (self.has_owner_bit.then_some(word & OWNER_BIT != 0), self.mac.map(|mac| word & mac.mask()))
    }

    /// The work on one line, as it is stored.
    pub fn on<'a>(&'a self, table: &KeyTable, line: LineAddr, stored: &'a Line) -> Sealing<'a> {
        let own = |key: &Xts| key.secret_tweak(tweak(line));
        let tweak = self
            .mac
            .filter(|mac| mac.inputs.address)
            .map_or(0, |_| table.key_for(line).map_or(tweak(line).into(), own));
        let is_private = self.has_owner_bit && self.is_real && line.key_id() != 0;
        Sealing { sideband: self, line, stored, tweak: tweak.to_le_bytes(), is_private }
    }
}

pub struct Sealing<'a> {
    sideband: &'a Sideband,
    line: LineAddr,
    stored: &'a Line,
    /// It ties the MAC to the line's address and key.
    tweak: [u8; 16],
    is_private: bool,
}

impl Sealing<'_> {
    fn whole_mac(&self) -> u64 {
        self.sideband.keyed.hash(&[self.stored, &self.tweak, &[self.is_private.into()]])
    }

    fn mac(&self) -> u64 {
        self.sideband.mac.map_or(0, |mac| self.whole_mac() & mac.mask())
    }

    pub fn word(&self) -> u64 {
        self.mac() | if self.is_private { OWNER_BIT } else { 0 }
    }

    /// Makes the word of a line that is being written. Gives it, and when it is ready.
    pub fn seal(&self, k: &mut Kernel, port: &mut Port, at: Time) -> (u64, Time) {
        let word = self.word();
        let Some(mac) = self.sideband.mac else { return (word, at) };
        let span = port.units.hash(k, at, HashUse::DataMac);
        k.emit(EventKind::Hash, || {
            let bit = match (self.sideband.has_owner_bit, self.line.key_id()) {
                (false, _) => "",
                (true, 0) => ", beside an owner bit of 0: the host wrote it",
                (true, _) => ", beside an owner bit of 1: a VM wrote it",
            };
            let caption = format!(
                "A {}-bit MAC of {} goes into its ECC bits{bit}.",
                mac.bits,
                self.subject()
            );
            let made = self.kept(&port.device, "MAC", 0, &short(mac, word & mac.mask()));
            self.event(HASH, DataKind::Mac, caption, self.making(&port.device, mac, made))
                .label("MAC")
                .busy(span)
        });
        (word, span.end)
    }

    /// Checks a line that arrived at `at`. Gives the time at which it may be used, or nothing if
    /// the reader is to get zeros.
    pub fn check(
        &self,
        k: &mut Kernel,
        port: &mut Port,
        at: Time,
    ) -> Result<Option<Time>, Failure> {
        let (owner, expected) = self.sideband.decode(port.device.sideband(self.line.block()));
        let device = &port.device;
        match owner {
            Some(true) if !self.is_private => {
                k.emit(EventKind::Cipher, || self.withheld(device).time(at));
                return Ok(None);
            }
            Some(bit) if self.line.key_id() != 0 => k
                .check(Violation::Owner, bit == self.is_private, || {
                    self.owned(device, bit).time(at)
                })
                .map_err(Failure::at(at))?,
            _ => {}
        }
        let Some((mac, expected)) = self.sideband.mac.zip(expected) else { return Ok(Some(at)) };
        let (computed, span) = (self.mac(), port.units.hash(k, at, HashUse::DataMac));
        k.check(Violation::Mac, computed == expected, || {
            let ending = if computed == expected { "matches" } else { "does not match" };
            let caption = format!("The MAC of {} {ending} the one in its ECC bits. It has no counter, so it says nothing of the line's age.", self.subject());
            let now = Operand::new("computed now", DataKind::Mac, &short(mac, computed));
            let stored = self.kept(&port.device, "stored MAC", 0, &short(mac, expected));
            self.event(HASH, DataKind::Mac, caption, Operation::checked(self.making(&port.device, mac, now), stored))
                .label("MAC")
                .check(self.subject(), computed, expected)
                .busy(span)
        })
        .map(|()| Some(span.end))
        .map_err(Failure::at(span.end))
    }
}

fn short(design: Mac, mac: u64) -> Vec<u8> {
    mac.to_le_bytes()[..design.bits.div_ceil(8) as usize].into()
}

/// Its events.
impl Sealing<'_> {
    fn subject(&self) -> String {
        format!("line {}", self.line.with_key(0))
    }

    fn event(
        &self,
        at: Place,
        data: DataKind,
        caption: String,
        operations: Vec<Operation>,
    ) -> Draft {
        let operations = if self.sideband.is_real { operations } else { Vec::new() };
        Draft::new(at, data, caption).block(self.line.place()).computes(self.subject(), operations)
    }

    /// Bytes of the word, from `offset`.
    fn kept(&self, device: &Device, name: &str, offset: usize, bytes: &[u8]) -> Operand {
        let (block, position) = sideband_of(device.cells(self.line.block()));
        let home = Home::new(device.layout.place(block), "ECC bits", position * 8 + offset);
        Operand::new(name, DataKind::Mac, bytes).home(home)
    }

    fn ciphertext(&self, device: &Device) -> Operand {
        Operand::ciphertext(self.stored).home(device.home(self.line))
    }

    fn making(&self, device: &Device, mac: Mac, output: Operand) -> Vec<Operation> {
        let parts = [
            self.ciphertext(device),
            Operand::new("tweak", DataKind::Control, &self.tweak)
                .text(self.line.with_key(0))
                .origin("The address, encrypted under the line's key."),
            self.privacy("owner"),
        ];
        let whole = Operand::word("all 64 bits", DataKind::Mac, self.whole_mac());
        let bits = Operand::new("bits", DataKind::Control, &[mac.bits as u8]).text(mac.bits);
        let mut operations = self.sideband.keyed.explain(OperationKind::Mac, &parts, whole.clone());
        operations.push(Operation::new(OperationKind::Truncate, [whole, bits], output));
        operations
    }

    fn privacy(&self, name: &str) -> Operand {
        Operand::new(name, DataKind::Control, &[self.is_private.into()])
            .text(party(self.is_private))
            .origin("A VM's KeyID is private, and the host's is not.")
    }

    fn owners(&self, device: &Device, bit: bool) -> [Operand; 2] {
        let stored = self.kept(device, "owner bit", OWNER_BYTE, &[bit.into()]).text(party(bit));
        [self.privacy("reader"), Operand { data: DataKind::Control, ..stored }]
    }

    fn owned(&self, device: &Device, bit: bool) -> Draft {
        let [reader, owner] = self.owners(device, bit);
        let caption = match bit == self.is_private {
            true => format!(
                "The owner bit of {} says that a VM wrote it, as a private read demands.",
                self.subject()
            ),
            false => format!(
                "The owner bit of {} is 0: the host has written over it, so the VM must not use it.",
                self.subject()
            ),
        };
        self.event(CONTROLLER, DataKind::Control, caption, vec![Operation::compare(reader, owner)])
            .label("owner bit")
    }

    fn withheld(&self, device: &Device) -> Draft {
        let caption = format!(
            "The owner bit says that a VM wrote {}, so the host gets zeros, and not even its ciphertext.",
            self.subject()
        );
        let [reader, owner] = self.owners(device, true);
        let check = Operation::permit(reader, owner);
        let gate = Operation::new(
            OperationKind::Gate,
            [check.output.clone(), self.ciphertext(device)],
            Operand::plaintext(&ZERO_LINE),
        );
        self.event(CONTROLLER, DataKind::Control, caption, vec![check, gate]).label("zeros")
    }
}

fn party(is_private: bool) -> &'static str {
    if is_private { "1: VM" } else { "0: host" }
}
