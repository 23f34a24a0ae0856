//! The events of counter-mode encryption and data MACs.

use crate::kernel::Draft;
use crate::kernel::text::{digest_pair, glimpse, short_digest};
use crate::memory::metadata::Counter;
use crate::memory::parts::{AES, CONTROLLER, HASH};
use crate::memory::{Line, LineAddr, ZERO_LINE};
use crate::protocol::{DataKind, Place};

pub fn pad(line: LineAddr, counter: Counter) -> Draft {
    let caption = format!(
        "AES makes the pad from address {line} and counter {counter}; it needs no data, so it can start early."
    );
    Draft::new(AES, DataKind::Counter, caption).block(line.place()).label(format!("pad {counter}"))
}

pub fn decrypted(line: LineAddr, plain: &Line) -> Draft {
    let caption = format!("XOR with the pad decrypts line {line}, which gives {}.", glimpse(plain));
    Draft::new(AES, DataKind::Plaintext, caption).block(line.place()).label("XOR")
}

pub fn encrypted(line: LineAddr, counter: Counter, plain: &Line, cipher: &Line) -> Draft {
    let change = match *cipher {
        ZERO_LINE => "the line into ciphertext".into(),
        _ => format!("{} into {}", glimpse(plain), glimpse(cipher)),
    };
    let caption =
        format!("XOR with the pad for address {line} and counter {counter} turns {change}.");
    Draft::new(AES, DataKind::Ciphertext, caption)
        .block(line.place())
        .label(format!("pad {counter}"))
}

pub fn mac_checked(line: LineAddr, computed: u64, expected: u64) -> Draft {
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
    Draft::new(HASH, DataKind::Mac, caption).block(line.place()).label("MAC").check(
        "Data against its MAC",
        computed,
        expected,
    )
}

pub fn mac_made(line: LineAddr, mac: u64, slot: Place) -> Draft {
    let caption = format!(
        "A new MAC, {}, binds the ciphertext to address {line} and its counter; only the chip has the key.",
        short_digest(mac)
    );
    Draft::new(slot, DataKind::Mac, caption).from(HASH).block(line.place()).label(short_digest(mac))
}

pub fn advanced(line: LineAddr, before: Counter, after: Counter, slot: Place) -> Draft {
    let caption = format!(
        "The counter of line {line} goes from {before} to {after}, so that this write gets a new pad."
    );
    Draft::new(slot, DataKind::Counter, caption).block(line.place()).label(after.to_string())
}

pub fn overflowed(
    line: LineAddr,
    before: Counter,
    after: Counter,
    lines: u64,
    slot: Place,
) -> Draft {
    let caption = format!(
        "The minor counter of line {line} is full at {before}, so the major counter moves on to {after}, and all {lines} lines that share it need new pads."
    );
    Draft::new(slot, DataKind::Counter, caption).block(line.place()).label("overflow")
}

pub fn reencrypting(line: LineAddr, before: Counter, after: Counter) -> Draft {
    let caption = format!(
        "Nobody wrote line {line} now, but it must be re-encrypted from counter {before} to {after}."
    );
    Draft::new(CONTROLLER, DataKind::Counter, caption).block(line.place()).label("re-encrypt")
}
