//! The events of counter-mode encryption and data MACs.

use crate::kernel::Draft;
use crate::kernel::text::{digest_pair, glimpse, short_digest};
use crate::memory::metadata::{Counter, LineWork};
use crate::memory::parts::{AES, CONTROLLER, HASH};
use crate::memory::{Line, ZERO_LINE};
use crate::protocol::{DataKind, Operand, Operation, Place};

pub fn pad(work @ &LineWork { line, counter, .. }: &LineWork<'_>) -> Draft {
    let caption = format!(
        "AES makes the pad from address {line} and counter {counter}; it needs no data, so it can start early."
    );
    Draft::new(AES, DataKind::Counter, caption)
        .block(line.place())
        .label("pad")
        .computes(work.subject(), work.pad())
}

pub fn decrypted(work @ &LineWork { line, .. }: &LineWork<'_>, plain: &Line) -> Draft {
    let caption = format!("XOR with the pad decrypts line {line}, which gives {}.", glimpse(plain));
    // The pad was an event of its own.
    let xor = work.decryption(plain).into_iter().skip(1).collect();
    Draft::new(AES, DataKind::Plaintext, caption)
        .block(line.place())
        .label("XOR")
        .computes(work.subject(), xor)
}

pub fn encrypted(
    work @ &LineWork { line, counter, .. }: &LineWork<'_>,
    plain: &Line,
    cipher: &Line,
) -> Draft {
    let change = match *cipher {
        ZERO_LINE => "the line into ciphertext".into(),
        _ => format!("{} into {}", glimpse(plain), glimpse(cipher)),
    };
    let caption =
        format!("XOR with the pad for address {line} and counter {counter} turns {change}.");
    Draft::new(AES, DataKind::Ciphertext, caption)
        .block(line.place())
        .label("XOR")
        .computes(work.subject(), work.encryption(plain, cipher))
}

pub fn mac_checked(
    work @ &LineWork { line, .. }: &LineWork<'_>,
    bytes: &Line,
    computed: u64,
    expected: u64,
) -> Draft {
    let (ours, stored) = digest_pair(computed, expected);
    let caption = if computed == expected {
        format!(
            "The MAC over line {line}, its address and its counter is {ours}, as stored: the three belong together."
        )
    } else {
        format!(
            "Line {line}, its counter and its MAC do not belong together: the chip computes {ours}, but {stored} is stored."
        )
    };
    let ours = work.mac(bytes, Operand::word("computed now", DataKind::Mac, computed));
    let operations = Operation::checked(ours, work.stored_mac("stored MAC", expected));
    Draft::new(HASH, DataKind::Mac, caption)
        .block(line.place())
        .label("MAC")
        .computes(work.subject(), operations)
        .check("Data against its MAC", computed, expected)
}

pub fn mac_made(
    work @ &LineWork { line, .. }: &LineWork<'_>,
    bytes: &Line,
    mac: u64,
    slot: Place,
) -> Draft {
    let caption = format!(
        "A new MAC, {}, binds the ciphertext to address {line} and its counter; only the chip has the key.",
        short_digest(mac)
    );
    Draft::new(slot, DataKind::Mac, caption)
        .from(HASH)
        .block(line.place())
        .label(short_digest(mac))
        .computes(work.subject(), work.mac(bytes, work.stored_mac("new MAC", mac)))
}

pub fn advanced(
    work @ &LineWork { line, counter: after, .. }: &LineWork<'_>,
    before: Counter,
    slot: Place,
) -> Draft {
    let caption = format!(
        "The counter of line {line} goes from {before} to {after}, so that this write gets a new pad."
    );
    Draft::new(slot, DataKind::Counter, caption)
        .block(line.place())
        .label(format!("counter {after}"))
        .computes(work.subject(), work.increment(before))
}

pub fn overflowed(
    work @ &LineWork { line, counter: after, .. }: &LineWork<'_>,
    before: Counter,
    old: &Line,
    lines: u64,
    slot: Place,
) -> Draft {
    let caption = format!(
        "The minor counter of line {line} is full at {before}, so the major counter moves on to {after}, and all {lines} lines that share it need new pads."
    );
    Draft::new(slot, DataKind::Counter, caption)
        .block(line.place())
        .label("overflow")
        .computes(work.subject(), work.increment(before))
        .racks(work.overflow(old))
}

pub fn reencrypting(
    work @ &LineWork { line, counter: after, .. }: &LineWork<'_>,
    before: Counter,
    old: &Line,
) -> Draft {
    let caption = format!(
        "Nobody wrote line {line} now, but it must be re-encrypted from counter {before} to {after}."
    );
    Draft::new(CONTROLLER, DataKind::Counter, caption)
        .block(line.place())
        .label("re-encrypt")
        .computes(work.subject(), Vec::new())
        .racks(work.overflow(old))
}
