//! The events of counter-mode encryption and data MACs.

use crate::kernel::text::{digest_pair, glimpse, short_digest};
use crate::kernel::{Draft, Time};
use crate::memory::design::{Change, Counter, Inputs};
use crate::memory::metadata::{Advance, LineWork};
use crate::memory::parts::{AES, CONTROLLER, CORE, HASH};
use crate::memory::{Line, LineAddr, WORDS_PER_LINE, ZERO_LINE};
use crate::protocol::{DataKind, Place, Rack, RackSlot};

/// What goes into a pad or a MAC besides the key and any data.
fn seed_of(&LineWork { line, counter, .. }: &LineWork<'_>, inputs: Inputs) -> String {
    match (inputs.address, inputs.counter) {
        (true, true) => format!("address {line} and counter {counter}"),
        (true, false) => format!("address {line} alone"),
        (false, true) => format!("counter {counter} alone"),
        (false, false) => "neither address nor counter".into(),
    }
}

fn mac_seed_of(work: &LineWork<'_>) -> String {
    seed_of(work, work.design().mac.map_or(Inputs::BOTH, |mac| mac.inputs))
}

pub fn pad(work @ &LineWork { line, .. }: &LineWork<'_>) -> Draft {
    let seed = seed_of(work, work.design().pad);
    let caption =
        format!("AES makes the pad from {seed}; it needs no data, so it can start early.");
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
    work @ &LineWork { line, .. }: &LineWork<'_>,
    plain: &Line,
    cipher: &Line,
) -> Draft {
    let change = match *cipher {
        ZERO_LINE => "the line into ciphertext".into(),
        _ => format!("{} into {}", glimpse(plain), glimpse(cipher)),
    };
    let caption =
        format!("XOR with the pad for {} turns {change}.", seed_of(work, work.design().pad));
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
            "The MAC over line {line}, with {}, is {ours}, as stored: they belong together.",
            mac_seed_of(work)
        )
    } else {
        format!(
            "Line {line}, its counter and its MAC do not belong together: the chip computes {ours}, but {stored} is stored."
        )
    };
    let operations = work.mac_check(bytes, computed, expected);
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
        "A new MAC, {}, binds the ciphertext to {}; only the chip has the key.",
        short_digest(mac),
        mac_seed_of(work)
    );
    Draft::new(slot, DataKind::Mac, caption)
        .from(HASH)
        .block(line.place())
        .label(short_digest(mac))
        .computes(work.subject(), work.mac(bytes, work.stored_mac("new MAC", mac)))
}

/// `block` is the counter block as it is now.
pub fn advanced(
    work @ &LineWork { line, .. }: &LineWork<'_>,
    advance: &Advance,
    block: &[u8],
    slot: Place,
) -> Draft {
    let Advance { before, after, .. } = advance;
    let (caption, label) = match &advance.change {
        Change::None => (
            format!(
                "The counter of line {line} goes from {before} to {after}, so that this write gets a new pad."
            ),
            format!("counter {after}"),
        ),
        Change::Repacked => (
            format!(
                "The counter of line {line} has no room to reach {after}, so its block is packed anew. No other counter changes, so no line is touched."
            ),
            "repack".into(),
        ),
        Change::Overflowed(moved) => (
            format!(
                "The minor counter of line {line} is full at {before}, so all {} lines that share its upper part move on to {after}, and need new pads.",
                moved.len()
            ),
            "overflow".into(),
        ),
    };
    let racks = if advance.change == Change::None {
        work.neighbours(block)
    } else {
        work.before_and_after(advance).into()
    };
    Draft::new(slot, DataKind::Counter, caption)
        .block(line.place())
        .label(label)
        .computes(work.subject(), work.increment(*before))
        .racks(racks)
}

pub fn reencrypting(
    work @ &LineWork { line, counter: after, .. }: &LineWork<'_>,
    before: Counter,
    advance: &Advance,
) -> Draft {
    let caption = format!(
        "Nobody wrote line {line} now, but it must be re-encrypted from counter {before} to {after}."
    );
    Draft::new(CONTROLLER, DataKind::Counter, caption)
        .block(line.place())
        .label("re-encrypt")
        .computes(work.subject(), Vec::new())
        .racks(work.before_and_after(advance))
}

pub fn suspected(
    work @ &LineWork { line, .. }: &LineWork<'_>,
    bytes: &Line,
    computed: u64,
    expected: u64,
) -> Draft {
    let (ours, stored) = digest_pair(computed, expected);
    let caption = format!(
        "The MAC of line {line} is {ours}, but {stored} came with it. That may be one chip's fault, so the alarm waits for the parity."
    );
    let operations = work.mac(bytes, work.short("computed now", computed));
    Draft::new(HASH, DataKind::Mac, caption)
        .block(line.place())
        .label("mismatch")
        .computes(work.subject(), operations)
}

/// `tried` has the MAC that the line got with each chip's word rebuilt, up to the one that passed.
pub fn corrected(
    work @ &LineWork { line, .. }: &LineWork<'_>,
    [came, rebuilt]: [&Line; 2],
    tried: &[u64],
) -> Draft {
    let (chip, mac) = (tried.len() - 1, tried[tried.len() - 1]);
    let what = if came == rebuilt { "the MAC's own chip".into() } else { format!("chip {chip}") };
    let caption = format!(
        "With the word of {what} rebuilt from the parity, the MAC of line {line} passes: the line is corrected, and written back."
    );
    let slot = |at: usize| RackSlot {
        name: at.to_string(),
        value: tried.get(at).copied().map(short_digest).unwrap_or_default(),
        current: at == chip,
    };
    let slots = (0..=WORDS_PER_LINE as usize).map(slot).collect();
    let rack = Rack {
        name: "Chips".into(),
        note: "the MAC with each one's word rebuilt".into(),
        data: DataKind::Mac,
        slots,
    };
    Draft::new(HASH, DataKind::Mac, caption)
        .block(line.place())
        .label("corrected")
        .check("The rebuilt line against its MAC", mac, mac)
        .computes(work.subject(), work.mac_check(rebuilt, mac, mac))
        .racks([rack])
}

pub fn released(line: LineAddr) -> Draft {
    let caption =
        format!("The core gets line {line} at once. Its MAC and the tree are still being checked.");
    Draft::new(CORE, DataKind::Plaintext, caption)
        .from(CONTROLLER)
        .block(line.place())
        .label("use it")
}

pub fn speculated(line: LineAddr, window: Time, passed: bool) -> Draft {
    let verdict = if passed {
        "They pass, this time"
    } else {
        "The alarm comes too late to keep it from the program"
    };
    let caption =
        format!("The core has had line {line} for {window} when its checks end. {verdict}.");
    Draft::new(CORE, if passed { DataKind::Plaintext } else { DataKind::Attack }, caption)
        .block(line.place())
        .label(format!("{window} unchecked"))
}
