//! The events of the table of owners.

use super::{Owners, Refusal, place};
use crate::kernel::Draft;
use crate::memory::reverse_map::{self, Entry};
use crate::memory::{LINE_BYTES, Layout, LineAddr};
use crate::protocol::{DataKind, Home, Operand, Operation};
use crate::vm::captions::extent;
use crate::vm::{Mapping, PAGE_TABLE, Tables};

impl Refusal {
    /// As a clause.
    pub fn reason(self) -> &'static str {
        match self {
            Self::Assigned => "the page belongs to a VM",
            Self::NotItsPage => "the page is not that VM's",
            Self::OtherAddress => "the page belongs at another of the VM's addresses",
            Self::NotValidated => "the VM has not validated the page",
        }
    }
}

impl Tables {
    /// Whose an entry says that its page is.
    pub fn owner_in(&self, entry: Entry) -> String {
        let vm = self.vms.values().find(|vm| vm.serial == entry.owner);
        if entry.is_assigned {
            vm.map_or("no VM".into(), |vm| vm.name.to_string())
        } else {
            "host".into()
        }
    }
}

/// One page's entry.
pub(super) struct Lookup<'a> {
    pub owners: Owners,
    pub tables: &'a Tables,
    pub layout: &'a Layout,
    pub frame: u64,
    pub entry: Entry,
}

impl Lookup<'_> {
    fn table(&self) -> &'static str {
        if self.owners.is_in_memory() { "reverse map" } else { "table of owners" }
    }

    /// One field of what the access needs, against the same of the entry.
    fn compare(
        &self,
        wanted: Entry,
        bytes: std::ops::Range<usize>,
        names: [&str; 2],
        text: impl Fn(Entry) -> String,
    ) -> Operation {
        let [asked, mut held] =
            [(names[0], wanted), (names[1], self.entry)].map(|(name, entry)| {
                Operand::new(name, DataKind::Control, &entry.bytes()[bytes.clone()])
                    .text(text(entry))
            });
        if self.owners.is_in_memory() {
            let (block, within) = reverse_map::locate(self.frame);
            held = held.home(Home::new(
                self.layout.place(block),
                "reverse map",
                within.start + bytes.start,
            ));
        }
        Operation::permit(asked, held)
    }

    /// `wanted` is nothing for the host.
    pub fn checked(&self, wanted: Option<Entry>, verdict: Result<(), Refusal>) -> Draft {
        let (page, owner) =
            (LineAddr(self.frame * self.owners.page_lines), self.tables.owner_in(self.entry));
        let (table, address) = (self.table(), self.entry.address);
        let caption = match verdict {
            Ok(()) => format!(
                "The {table} agrees: page {page} is “{owner}”'s, at its address {address:#x}, and validated."
            ),
            Err(Refusal::OtherAddress) => format!(
                "The {table} says that page {page} belongs at address {address:#x} of “{owner}”, so the chip refuses the access."
            ),
            Err(refusal) => format!(
                "The {table} says of {page} that {}, so the chip refuses the access.",
                refusal.reason()
            ),
        };
        let asked = wanted.unwrap_or_default();
        let owner = if asked.is_assigned == self.entry.is_assigned {
            Entry::OWNER..Entry::ADDRESS
        } else {
            0..1
        };
        let mut operations = vec![
            self.compare(asked, owner, ["who asks", "owner"], |entry| self.tables.owner_in(entry)),
        ];
        if wanted.is_some() && verdict != Err(Refusal::NotItsPage) {
            let address = |entry: Entry| format!("{:#x}", entry.address);
            let yes = |entry: Entry| if entry.is_validated { "yes" } else { "no" }.into();
            operations.push(self.compare(
                asked,
                Entry::ADDRESS..reverse_map::ENTRY_BYTES,
                ["page asked for", "address"],
                address,
            ));
            operations.push(self.compare(
                asked,
                Entry::VALIDATED..Entry::VALIDATED + 1,
                ["must be", "validated"],
                yes,
            ));
        }
        Draft::new(place(self.frame), DataKind::Control, caption)
            .from(PAGE_TABLE)
            .label(if verdict.is_ok() { "owner" } else { "refused" })
            .computes(format!("the owner of page {page}"), operations)
    }

    pub fn recorded(&self, run: &Mapping) -> Draft {
        let (table, pages, vm) = (self.table(), extent(run), &run.vm);
        let (label, caption) = match (self.entry.is_assigned, self.entry.is_validated) {
            (false, _) => ("release", format!("The {table} gives {pages} back to the host.")),
            (true, true) => (
                "validate",
                format!(
                    "The {table} gives {pages} to “{vm}”, at its address {:#x}, and the VM validates it.",
                    run.guest * LINE_BYTES
                ),
            ),
            (true, false) => (
                "assign",
                format!(
                    "The {table} gives {pages} to “{vm}”, which has validated that address once, and does not again."
                ),
            ),
        };
        Draft::new(place(self.frame), DataKind::Control, caption).from(PAGE_TABLE).label(label)
    }
}
