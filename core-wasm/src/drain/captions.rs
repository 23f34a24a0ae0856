//! The events of a power cut and of a boot.

use super::{BATTERY, Figures, Home, Lines, Saves, XOR};
use crate::kernel::text::{capitalised, counted, joules};
use crate::kernel::{Draft, Time};
use crate::memory::parts::{AES, CONTROLLER, MEMORY};
use crate::memory::{Layout, LineAddr};
use crate::protocol::{DataKind, Place};

/// The labels of the events that begin a drain, and that end one unfinished.
pub const CUT: &str = "power cut";
pub const FLAT: &str = "battery flat";

fn power(label: &str, caption: String) -> Draft {
    Draft::new(BATTERY, DataKind::Control, caption).label(label)
}

pub fn cut((saves, lines): (Saves, Lines), dirty: u64, queued: u64, is_unrecovered: bool) -> Draft {
    let (dirty, queued) = (counted(dirty, "dirty line"), counted(queued, "queued write"));
    let caption = match (saves, lines) {
        (Saves::Caches, _) if is_unrecovered => "The power fails before recovery is complete; what the first drain saved is still in memory, so it need not be saved again.".into(),
        (Saves::Nothing, _) => format!("The power fails with {dirty} and {queued} on chip, and there is no battery."),
        (Saves::Queue, _) => format!("The power fails; the battery covers the {queued}, but not the {dirty} in the caches."),
        (_, Lines::Encrypted) => format!("The power fails; the battery must keep the chip running, AES too, until {dirty} are safe."),
        _ => format!("The power fails; the battery must carry {dirty} to memory, and does not feed the AES engine."),
    };
    power(CUT, caption.replace("1 dirty line are", "1 dirty line is"))
}

pub fn dark(figures: &Figures, is_flat: bool, lost_lines: u64, lost_writes: u64) -> Draft {
    let (time, energy) = (figures.time, joules(figures.energy()));
    let lost = format!(
        "{} and {}",
        counted(lost_lines, "dirty block"),
        counted(lost_writes, "queued write")
    );
    match (is_flat, lost_lines + lost_writes) {
        (true, _) if figures.energy() == 0.0 => power(
            FLAT,
            format!(
                "The battery is too small for even the first step of the drain: {lost} are lost."
            ),
        ),
        (true, _) => power(
            FLAT,
            format!(
                "The battery is flat after {time} and {energy}, so the drain stops where it is: {lost} are lost."
            ),
        ),
        (_, 0) => power(
            "off",
            format!("After {time} and {energy} nothing is left to save, and the chip goes dark."),
        ),
        _ => power(
            "off",
            format!("The chip goes dark, and all that was only on it is gone: {lost}."),
        ),
    }
}

pub fn faded(remanence: Time) -> Draft {
    let caption = format!(
        "Unpowered DRAM keeps its bytes for {remanence} here; that time is up, and they are gone."
    );
    Draft::new(MEMORY, DataKind::Control, caption).label("faded")
}

pub fn boot(is_persistent: bool) -> Draft {
    let caption = if is_persistent {
        "The power returns. The caches are empty: only memory, the keys and the persistent registers have survived."
    } else {
        "The power returns. DRAM promises nothing, so the chip starts afresh, with new keys."
    };
    power("boot", caption.into())
}

pub fn shutdown(is_complete: bool) -> Draft {
    let (label, caption) = if is_complete {
        (
            "complete",
            "The shutdown flag, which only the end of a drain sets, says that everything was saved.",
        )
    } else {
        (
            "unfinished",
            "The shutdown flag, which only the end of a drain sets, is clear: memory may hold an older state that passes every check.",
        )
    };
    Draft::new(BATTERY, DataKind::Control, caption).label(label)
}

pub fn leaves_in_the_clear(line: LineAddr, slot: Place) -> Draft {
    let caption =
        format!("Line {line} must be saved, but AES has no power, so it leaves just as it is.");
    Draft::new(CONTROLLER, DataKind::Plaintext, caption)
        .from(slot)
        .block(line.place())
        .label(line.to_string())
}

pub fn meets_slot_pad(line: LineAddr, slot: Place, number: u64) -> Draft {
    let caption = format!(
        "Line {line} is XORed with the pad of its cache slot, {number}, which was made at boot, so AES needs no power."
    );
    Draft::new(XOR, DataKind::Ciphertext, caption)
        .from(slot)
        .block(line.place())
        .label(line.to_string())
}

pub fn slot_pad_remade(line: LineAddr, number: u64, epoch: u64) -> Draft {
    let caption = format!(
        "The address buffer says that line {line} came from slot {number}, so AES makes that slot's pad of epoch {epoch} again."
    );
    Draft::new(AES, DataKind::Plaintext, caption)
        .block(line.place())
        .label(format!("slot {number}"))
}

pub fn restored(layout: &Layout, home: Home, slot: Option<Place>) -> Draft {
    let caption = format!(
        "{} is back in its cache, dirty, as it was before the cut.",
        capitalised(&home.describe(layout))
    );
    let draft = Draft::new(slot.unwrap_or(CONTROLLER), home.data(), caption)
        .from(CONTROLLER)
        .label(home.name(layout));
    home.place(layout).into_iter().fold(draft, Draft::block)
}
