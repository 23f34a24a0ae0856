//! The events of the data caches.

use crate::cache::{Cache, Slot};
use crate::kernel::Draft;
use crate::kernel::text::glimpse;
use crate::memory::LineAddr;
use crate::memory::parts::{CONTROLLER, CORE};
use crate::protocol::{DataKind, Place};

fn about(line: LineAddr, at: Place, caption: String) -> Draft {
    Draft::new(at, DataKind::Plaintext, caption).block(line.place()).label(line.to_string())
}

pub fn hit(cache: &Cache, slot: Slot, line: LineAddr) -> Draft {
    let caption =
        format!("Line {line} is in the {}: a hit, so nothing leaves the chip.", cache.spec.name);
    about(line, cache.place(slot), caption).label("hit")
}

pub fn miss(cache: &Cache, line: LineAddr, below: Option<&Cache>) -> Draft {
    let next = below.map_or("it must come from memory".into(), |below| {
        format!("the {} is asked", below.spec.name)
    });
    let caption = format!("Line {line} is not in the {}, so {next}.", cache.spec.name);
    about(line, Place::part(cache.spec.part), caption).label("miss")
}

pub fn filled(cache: &Cache, slot: Slot, line: LineAddr, from: Place, ciphered: bool) -> Draft {
    let form = if ciphered { "still as ciphertext" } else { "as plaintext: the chip is trusted" };
    let caption = format!("Line {line} takes a slot in the {}, {form}.", cache.spec.name);
    about(line, cache.place(slot), caption).from(from)
}

pub fn stored(cache: &Cache, slot: Slot, line: LineAddr) -> Draft {
    let caption = format!(
        "The core stores into line {line}, which now holds {} and is dirty: memory does not have it yet.",
        glimpse(cache.bytes(slot))
    );
    about(line, cache.place(slot), caption).from(CORE)
}

pub fn dropped(cache: &Cache, slot: Slot, line: LineAddr) -> Draft {
    let caption = format!(
        "Line {line} leaves the {} to make room; it is clean, so it is just dropped.",
        cache.spec.name
    );
    about(line, cache.place(slot), caption)
}

pub fn demoted(cache: &Cache, slot: Slot, line: LineAddr, below: &Cache, to: Slot) -> Draft {
    let caption = format!(
        "Dirty line {line} makes room in the {} by moving to the {}.",
        cache.spec.name, below.spec.name
    );
    about(line, below.place(to), caption).from(cache.place(slot))
}

pub fn evicted(from: Place, line: LineAddr, why: &str) -> Draft {
    about(
        line,
        CONTROLLER,
        format!("Line {line} {why}; it is dirty, so it must go back to memory."),
    )
    .from(from)
}

pub fn flushed_clean(at: Place, line: LineAddr) -> Draft {
    about(
        line,
        at,
        format!("Line {line} is flushed; memory already has it, so it is just dropped."),
    )
}

pub fn given_up(at: Place, line: LineAddr, dirty: bool) -> Draft {
    let how = if dirty { "passes it to the last-level cache" } else { "drops it" };
    about(line, at, format!("Another core has line {line} in a cache of its own, and {how}."))
}
