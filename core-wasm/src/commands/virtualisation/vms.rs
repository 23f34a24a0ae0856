//! Making and ending virtual machines.

use super::ops::{Op, hypercall};
use super::privilege::privileged;
use super::rules::Rules;
use super::{GROUP, chosen_keying, known_vm, sized};
use crate::commands::{CommandSpec, Parsed, Plan, Role, info};
use crate::kernel::text::{counted, quoted, size};
use crate::machine::Machine;
use crate::memory::LINE_BYTES;
use crate::memory::protection::tme::KeyMode;
use crate::memory::protection::tme::settings::KEY_ID_BITS;
use crate::protocol::Problem;
use crate::scenario::Words;
use crate::vm::settings::{FLUSH, KEY, SIZE, ZERO};
use crate::vm::{Keying, Name, Sharing, Vm};

const LONGEST_NAME: usize = 16;

pub const COMMANDS: &[CommandSpec] = &[
    CommandSpec {
        info: info(
            GROUP,
            "vm create NAME [size=SIZE] [key=N] [flush=FLAG] [zero=FLAG]",
            "vm create vm1",
            "Makes a VM with a key of its own, and maps the lowest free memory at its address 0.",
        ),
        role: Role::Program,
        parse: create,
    },
    CommandSpec {
        info: info(
            GROUP,
            "vm destroy NAME [flush=FLAG]",
            "vm destroy vm1",
            "Frees a VM's pages without erasing them, and clears the keys that only it used.",
        ),
        role: Role::Program,
        parse: destroy,
    },
];

fn new_name(words: &mut Words<'_>) -> Result<Name, Problem> {
    let name = words.word("The VM's name")?;
    let plain = name.chars().all(|letter| letter.is_alphanumeric() || "-_".contains(letter));
    let reserved = ["kernel", "hypervisor"].iter().any(|word| word.eq_ignore_ascii_case(name));
    if plain && !reserved && name.chars().count() <= LONGEST_NAME {
        return Ok(name.into());
    }
    let fix = format!(
        "Use up to {LONGEST_NAME} letters, digits, `-` and `_`, other than `kernel` and `hypervisor`."
    );
    Err(words.problem(format!("A VM cannot be called {}.", quoted(name)), fix))
}

fn create(words: &mut Words<'_>, plan: &mut Plan<'_>) -> Parsed {
    let name = new_name(words)?;
    plan.needs.vms.insert(name.to_string());
    let settings = words.options(&[&SIZE, &KEY, &FLUSH, &ZERO], plan.settings)?;
    let (lines, keying) = (sized(&settings)?, chosen_keying(&settings)?);
    let rules = Rules::new(&settings);
    let caption =
        format!("The hypervisor makes VM “{name}”, with {} of memory.", size(lines * LINE_BYTES));
    let command = hypercall(plan, "create", caption, move |world| {
        creation(&world.machine, &name, lines, keying, rules)
    });
    privileged(move |call| call.to_use_key(keying), command)
}

/// The ops that make a VM. With no `keying` it gets a new hardware key.
pub(super) fn creation(
    machine: &Machine,
    name: &Name,
    lines: u64,
    keying: Option<Keying>,
    rules: Rules,
) -> Result<Vec<Op>, Problem> {
    let tables = machine.page_tables();
    if tables.position(name).is_some() {
        let cause = format!("There is a VM {} already.", quoted(name));
        return Err(Problem::new(cause, "Choose another name, or `vm destroy` it first."));
    }
    let physical = tables.free_run(lines, machine.device().layout.program_lines());
    let physical = physical.ok_or_else(|| {
        Problem::new(
            format!("Memory has no free run of {} for {}.", size(lines * LINE_BYTES), quoted(name)),
            "Ask for less, free some pages, or raise `memory.size`.",
        )
    })?;
    let fresh = if keying.is_none() { free_key_id(machine)? } else { None };
    let sharing = if rules.access.is_confidential() { Sharing::Private } else { Sharing::Own };
    let keying = keying.unwrap_or(Keying { key_id: fresh.unwrap_or(0), sharing });
    let vm = Vm { name: name.clone(), serial: tables.vms_made + 1, keying };
    let mapping = vm.mapping(0, physical..physical + lines, None);
    let programming = fresh.map(|key_id| Op::Program(key_id, KeyMode::Hardware));
    Ok(programming.into_iter().chain([Op::Add(vm)]).chain(rules.giving(mapping)).collect())
}

/// The lowest KeyID that is neither programmed nor in use, or nothing without TME-MK.
fn free_key_id(machine: &Machine) -> Result<Option<u16>, Problem> {
    let Some(tme) = machine.tme().filter(|tme| tme.key_id_bits > 0) else {
        return Ok(None);
    };
    let mut programmed = tme.table.programmed().filter(|&key_id| key_id > 0).peekable();
    let free = (1..=tme.last_key_id()).find(|key_id| {
        programmed.next_if_eq(key_id).is_none() && !machine.page_tables().uses_key_id(*key_id)
    });
    free.map(Some).ok_or_else(|| {
        Problem::new(
            format!(
                "No KeyID is left: the address has room for {} beside KeyID 0.",
                counted(tme.last_key_id().into(), "key")
            ),
            format!("Destroy a VM, share a key with `key=N`, or raise `{}`.", KEY_ID_BITS.key),
        )
    })
}

fn destroy(words: &mut Words<'_>, plan: &mut Plan<'_>) -> Parsed {
    let name = known_vm(words, plan)?;
    let rules = Rules::new(&words.options(&[&FLUSH], plan.settings)?);
    let (caption, vm) = (format!("The hypervisor shuts VM “{name}” down."), name.clone());
    let command = hypercall(plan, "destroy", caption, move |world| {
        let tables = world.machine.page_tables();
        tables.vm(&name)?;
        let pages = tables.within(&name, 0..u64::MAX).into_iter();
        let only_its = &tables.key_ids(|vm| *vm == *name) - &tables.key_ids(|vm| *vm != *name);
        let clearing = only_its.range(1..).flat_map(|&key_id| rules.retiring(key_id));
        let freeing = pages.flat_map(|mapping| rules.taking(mapping));
        Ok(freeing.chain(clearing).chain([Op::Remove(name.clone())]).collect())
    });
    privileged(move |call| call.on_vm(&vm), command)
}
