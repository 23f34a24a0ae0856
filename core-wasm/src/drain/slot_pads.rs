//! Sepencr's pads, one for each cache slot, as operations.

use super::Persistent;
use crate::crypto::{PadDomain, PadSeed};
use crate::kernel::text::hex;
use crate::memory::{Line, LineAddr, ZERO_LINE};
use crate::protocol::{DataKind, Home, Operand, OperandField, Operation, Rack, RackSlot};

const MOST_SHOWN: u64 = 8;

pub fn seed(persistent: &Persistent, slot: u64) -> PadSeed {
    let major = persistent.in_place.epoch;
    PadSeed { domain: PadDomain::CacheSlot, index: slot, major, minor: 0 }
}

/// The pad and the XOR that gave `bytes`: the ciphertext if it `encrypts`, or else the plaintext.
pub fn explain(
    persistent: &Persistent,
    (slot, line): (u64, LineAddr),
    bytes: &Line,
    encrypts: bool,
) -> Vec<Operation> {
    let (seed, mut before) = (seed(persistent, slot), *bytes);
    persistent.cipher.apply(seed, &mut before);
    let stored =
        |bytes| Operand::ciphertext(bytes).home(Home::new(line.place(), format!("line {line}"), 0));
    let (from, to) = match encrypts {
        true => (Operand::plaintext(&before), stored(bytes)),
        false => (stored(&before), Operand::plaintext(bytes)),
    };
    let fields = vec![
        OperandField::new("slot", DataKind::Control, slot)
            .origin("The cache slot that held the line."),
        OperandField::new("epoch", DataKind::Counter, seed.major)
            .origin("Counts the boots, so that each has its own pads."),
    ];
    let mut operations = persistent.cipher.explain(seed, fields, from, to);
    if encrypts && !operations.is_empty() {
        // AES has no power now.
        operations.remove(0);
        let pad = &mut operations[0].inputs[0];
        (pad.name, pad.origin) = (format!("slot {slot}'s pad"), "AES made it at boot.".into());
    }
    operations
}

/// The pads of the slots beside `slot`.
pub fn rack(
    persistent: &Persistent,
    slot: u64,
    slots: u64,
    is_spent: impl Fn(u64) -> bool,
) -> Rack {
    let first = slot / MOST_SHOWN * MOST_SHOWN;
    let pad = |number| {
        let mut pad = ZERO_LINE;
        persistent.cipher.apply(seed(persistent, number), &mut pad);
        let value = if is_spent(number) { "spent".into() } else { hex(&pad[..2]) };
        RackSlot { name: format!("slot {number}"), value, current: number == slot }
    };
    Rack {
        name: "Slot pads".into(),
        note: "made at boot; each is used once".into(),
        data: DataKind::Control,
        slots: (first..slots.min(first + MOST_SHOWN)).map(pad).collect(),
    }
}
