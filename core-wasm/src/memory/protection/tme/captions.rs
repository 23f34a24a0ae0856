//! The events of the key table and of AES-XTS.

use super::keys::tweak;
use super::{Exemption, KEY_TABLE, KeyMode, KeyTable, key_place};
use crate::crypto::XtsUnit;
use crate::kernel::Draft;
use crate::kernel::text::glimpse;
use crate::memory::parts::{AES, CONTROLLER, CORE};
use crate::memory::{Device, Line, LineAddr, ZERO_LINE};
use crate::protocol::{DataKind, Operand, OperationKind};

fn at_the_key(line: LineAddr, caption: String) -> Draft {
    Draft::new(key_place(line.key_id()), DataKind::Control, caption)
        .from(CONTROLLER)
        .block(line.place())
}

pub fn picked(line: LineAddr, mode: KeyMode) -> Draft {
    let (key_id, address) = (line.key_id(), line.with_key(0));
    let caption = format!(
        "The address's top bits, KeyID {key_id}, pick the {} from the table; only {address} goes on to memory.",
        mode.label()
    );
    at_the_key(line, caption).label(format!("KeyID {key_id}"))
}

pub fn exempt(line: LineAddr, exemption: Exemption) -> Draft {
    let (label, reason) = match exemption {
        Exemption::Excluded => ("excluded", "it lies in the exclusion range of KeyID 0"),
        Exemption::Bypassed => ("bypass", "the platform key is bypassed"),
        Exemption::Unencrypted => ("no key", "its KeyID is set to no encryption"),
    };
    at_the_key(line, format!("Line {line} skips AES, because {reason}.")).label(label)
}

/// `data` is what comes out.
fn through_xts(
    (table, device): (&KeyTable, &Device),
    line: LineAddr,
    plain: &Line,
    data: DataKind,
    caption: String,
) -> Draft {
    let is_read = data == DataKind::Plaintext;
    let kind = if is_read { OperationKind::XtsDecrypt } else { OperationKind::XtsEncrypt };
    let subject = format!("line {}", line.with_key(0));
    let unit = XtsUnit {
        tweak: tweak(line),
        name: line.with_key(0).to_string(),
        key: match line.key_id() {
            0 => "platform key".into(),
            key_id => format!("key of KeyID {key_id}"),
        },
        home: Some(device.home(line)),
    };
    let operations =
        table.key_for(line).map(|xts| xts.explain(kind, unit, Operand::plaintext(plain)));
    Draft::new(AES, data, caption)
        .from(key_place(line.key_id()))
        .block(line.place())
        .label(table.mode.short_name())
        .computes(subject, operations.unwrap_or_default())
}

fn key_name(line: LineAddr) -> String {
    match line.key_id() {
        0 => "the platform key".into(),
        key_id => format!("the key of KeyID {key_id}"),
    }
}

pub fn decrypted(table: &KeyTable, device: &Device, line: LineAddr, plain: &Line) -> Draft {
    let caption = format!(
        "Only now, with the data here, can {} decrypt line {} under {}; it gives {}{}.",
        table.mode.short_name(),
        line.with_key(0),
        key_name(line),
        glimpse(plain),
        if table.sideband.is_some() { "" } else { " and checks nothing" }
    );
    through_xts((table, device), line, plain, DataKind::Plaintext, caption)
}

pub fn encrypted(
    table: &KeyTable,
    device: &Device,
    line: LineAddr,
    plain: &Line,
    cipher: &Line,
) -> Draft {
    let change = match *cipher {
        ZERO_LINE => "the line into ciphertext".into(),
        _ => format!("{} into {}", glimpse(plain), glimpse(cipher)),
    };
    let caption = format!(
        "{}, under {} and with address {} as its tweak, turns {change}.",
        table.mode.short_name(),
        key_name(line),
        line.with_key(0)
    );
    through_xts((table, device), line, plain, DataKind::Ciphertext, caption)
}

pub fn programmed(key_id: u16, mode: KeyMode) -> Draft {
    let caption = match mode {
        KeyMode::Software => format!(
            "KeyID {key_id} takes the key that software gave it; caches and memory stay as they are."
        ),
        KeyMode::Hardware => {
            format!("The chip makes a random key for KeyID {key_id}, which no software can read.")
        }
        KeyMode::Unencrypted => {
            format!("KeyID {key_id} now means no encryption: its lines cross the bus as they are.")
        }
        KeyMode::Platform => format!(
            "KeyID {key_id} falls back to the platform key, and the chip forgets any key that it had."
        ),
    };
    Draft::new(key_place(key_id), DataKind::Control, caption).from(CORE).label(mode.label())
}

pub fn reconfigured(locked: bool, bypass: bool) -> Draft {
    let (label, caption) = match (locked, bypass) {
        (true, _) => (
            "locked",
            "The configuration was locked when TME was activated, so the write faults and changes nothing.",
        ),
        (false, true) => {
            ("bypass", "With no lock the write succeeds: from now on the platform key is bypassed.")
        }
        (false, false) => {
            ("encrypt", "With no lock the write succeeds: from now on the platform key encrypts.")
        }
    };
    Draft::new(KEY_TABLE, DataKind::Control, caption).from(CORE).label(label)
}
