//! The commands of the hypervisor, and of those who run under it.

pub mod acting;
pub mod keys;
pub mod ops;
pub mod pages;
pub mod privilege;
mod rules;
pub mod tenants;
pub mod vms;

use super::Plan;
use crate::kernel::text::{quoted, size, suggestion};
use crate::memory::LINE_BYTES;
use crate::memory::design::access::ACCESS;
use crate::memory::design::{Access, chosen};
use crate::memory::protection::tme::settings::{KEY_ID_BITS, key_id_bits};
use crate::protocol::Problem;
use crate::scenario::{Settings, Words};
use crate::vm::settings::{KEY, PAGE_SIZE, SIZE, page_lines};
use crate::vm::{Keying, Name, Sharing};

const GROUP: &str = "Virtual machines";

/// Reads the name of a VM that an earlier line makes.
pub fn known_vm(words: &mut Words<'_>, plan: &Plan<'_>) -> Result<Name, Problem> {
    let name = words.word("The VM's name")?;
    if plan.needs.vms.contains(name) {
        return Ok(name.into());
    }
    let known: Vec<&str> = plan.needs.vms.iter().take(20).map(String::as_str).collect();
    let fix = if known.is_empty() {
        format!("Put `vm create {name}` before it.")
    } else {
        suggestion(name, &known)
    };
    Err(words.problem(format!("No earlier line makes a VM {}.", quoted(name)), fix))
}

/// The lines that the `size` option stands for.
fn sized(settings: &Settings) -> Result<u64, Problem> {
    let page = settings.whole(&PAGE_SIZE);
    match settings.whole(&SIZE) {
        _ if settings.is_word(&SIZE) => Ok(page_lines(settings)),
        bytes if bytes % page == 0 => Ok(bytes / LINE_BYTES),
        bytes => Err(Problem::new(
            format!("{} is not a whole number of {} pages.", size(bytes), size(page)),
            format!("Write `size={}`.", size(bytes.next_multiple_of(page))),
        )),
    }
}

/// A KeyID that the address has room for. Without TME-MK every KeyID is 0.
fn fitting_key_id(settings: &Settings, key_id: u64) -> Result<u16, Problem> {
    match key_id_bits(settings) {
        0 => Ok(0),
        bits if key_id >> bits == 0 => Ok(key_id as u16),
        bits => Err(Problem::new(
            format!("KeyID {key_id} does not fit in the address's {bits} KeyID bits."),
            format!("Use at most {}, or raise `{}`.", (1 << bits) - 1, KEY_ID_BITS.key),
        )),
    }
}

pub fn access(settings: &Settings) -> Access {
    settings.pick(&ACCESS)
}

/// What the `key` option names, or nothing for `own`.
fn chosen_keying(settings: &Settings) -> Result<Option<Keying>, Problem> {
    match settings.whole(&KEY) {
        _ if settings.is_word(&KEY) => Ok(None),
        0 => Ok(Some(Keying { key_id: 0, sharing: Sharing::Shared })),
        key_id if access(settings).is_confidential() => Err(Problem::new(
            format!(
                "Under `{}` only the chip gives out keys, so nobody can ask for KeyID {key_id}.",
                chosen(settings).choice.value
            ),
            "Write `key=own` for a private page, or `key=0` for one that is shared with the host.",
        )),
        key_id => {
            Ok(Some(Keying { key_id: fitting_key_id(settings, key_id)?, sharing: Sharing::Own }))
        }
    }
}
