//! The events of the hypervisor and its page tables.

use super::{Actor, Mapping, PAGE_TABLE, Sharing, Tables, Vm};
use crate::kernel::Draft;
use crate::kernel::text::{capitalised, glimpse, size};
use crate::memory::parts::CORE;
use crate::memory::{LINE_BYTES, LineAddr};
use crate::protocol::{DataKind, Outcome, Place};

fn control(at: Place, caption: String) -> Draft {
    Draft::new(at, DataKind::Control, caption)
}

/// "K1 0x140", or "0x140" under KeyID 0.
pub fn tag(line: LineAddr) -> String {
    match line.key_id() {
        0 => line.to_string(),
        key_id => format!("K{key_id} {}", line.with_key(0)),
    }
}

fn entry_place(position: usize) -> Place {
    Place::at("page-table", position as u64)
}

pub fn translated(tables: &Tables, actor: &Actor, line: LineAddr, physical: LineAddr) -> Draft {
    let (address, key_id) = (physical.with_key(0), physical.key_id());
    let mut at = PAGE_TABLE;
    let caption = match actor {
        Actor::Vm(name) => {
            at = tables.translate(name, line.index()).map_or(at, |found| entry_place(found.0));
            let bits = match key_id {
                0 => "adds no KeyID of its own".into(),
                _ => format!("puts KeyID {key_id} in its top bits"),
            };
            format!(
                "The page table of “{name}” turns its address {line} into {address}, and {bits}."
            )
        }
        Actor::Hypervisor if key_id != 0 => format!(
            "The hypervisor writes the page tables, so it can reach {address} with its owner's KeyID, {key_id}."
        ),
        Actor::Hypervisor if tables.as_owned(line).is_private => format!(
            "The hypervisor asks for {address}, a VM's private page, and may only use its own key."
        ),
        Actor::Hypervisor => format!("The hypervisor reaches {address} directly, with KeyID 0."),
        _ => format!(
            "The kernel's direct map reaches all of memory, {address} too, always with KeyID 0."
        ),
    };
    control(at, caption).from(tables.place_of(actor)).block(physical.place()).label(tag(physical))
}

pub fn created(tables: &Tables, vm: &Vm) -> Draft {
    let key = match vm.keying.key_id {
        0 => "it has no key of its own".into(),
        key_id => format!("its private pages will carry KeyID {key_id}"),
    };
    let place = tables.place_of(&Actor::Vm(vm.name.clone()));
    control(place, format!("VM “{}” exists; {key}.", vm.name)).label("new VM")
}

pub fn destroyed(name: &str) -> Draft {
    control(CORE, format!("VM “{name}” is gone, but nothing has erased what it left in memory."))
        .label("gone")
}

/// "the 256 B at 0x100".
pub(super) fn extent(mapping: &Mapping) -> String {
    format!("the {} at {}", size(mapping.lines * LINE_BYTES), LineAddr(mapping.physical))
}

fn under(key_id: u16) -> String {
    if key_id == 0 { String::new() } else { format!(", under KeyID {key_id}") }
}

/// `mapping` is the last entry of `tables`.
pub fn mapped(tables: &Tables, mapping: &Mapping) -> Draft {
    let caption = format!(
        "From its address {}, VM “{}” now reaches {}{}.",
        LineAddr(mapping.guest),
        mapping.vm,
        extent(mapping),
        under(mapping.key_id)
    );
    control(entry_place(tables.mappings.len() - 1), caption)
        .block(LineAddr(mapping.physical).place())
        .label("map")
}

pub fn remapped(tables: &Tables, old: &Mapping, new: &Mapping) -> Draft {
    let (guest, [was, now]) = (LineAddr(new.guest), [old, new].map(|run| LineAddr(run.physical)));
    let caption = format!(
        "Address {guest} of “{}” now leads to page {now}, and not to {was}. No byte of memory changes, and the VM is not told.",
        new.vm
    );
    let at = tables.translate(&new.vm, new.guest).map_or(PAGE_TABLE, |found| entry_place(found.0));
    control(at, caption).block(now.place()).label("remap")
}

pub fn shared(part: &Mapping) -> Draft {
    let caption = format!(
        "VM “{}” makes {} shared: others can now read and write it.",
        part.vm,
        extent(part)
    );
    control(PAGE_TABLE, caption).block(LineAddr(part.physical).place()).label("share")
}

pub fn unmapped(mapping: &Mapping) -> Draft {
    let caption =
        format!("VM “{}” loses {}; the bytes stay where they are.", mapping.vm, extent(mapping));
    control(PAGE_TABLE, caption).block(LineAddr(mapping.physical).place()).label("unmap")
}

pub fn zeroing(mapping: &Mapping) -> Draft {
    let caption = format!(
        "The {} fills {} with zeros{}, so that the new owner finds nothing old.",
        if mapping.sharing == Sharing::Private { "chip" } else { "hypervisor" },
        extent(mapping),
        under(mapping.key_id)
    );
    let first = LineAddr(mapping.physical).place();
    control(first.clone(), caption).block(first).label("zeros")
}

/// How a read by a VM, the kernel or the hypervisor ended, if it gave bytes.
pub fn read(actor: &Actor, grade: Outcome, got: &[u8], latest: &[u8]) -> Option<String> {
    let (who, got, latest) = (capitalised(&actor.name()), glimpse(got), glimpse(latest));
    match grade {
        _ if *actor == Actor::Program => None,
        Outcome::Ok => Some(format!("{who} gets {got}, the latest value of that line.")),
        Outcome::Stale => {
            Some(format!("{who} gets {got}, an old value, instead of {latest}, and no alarm."))
        }
        Outcome::Blocked => Some(format!("{who} gets only zeros, because a VM wrote the line.")),
        Outcome::Corrupt => Some(format!("{who} gets {got} instead of {latest}, and no alarm.")),
        _ => None,
    }
}
