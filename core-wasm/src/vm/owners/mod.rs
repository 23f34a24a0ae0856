//! The table of owners: SEV-SNP's reverse map, TDX's page metadata or SGX's enclave page map. It is
//! checked after the page table, which the hypervisor writes. A lookup takes no time.

pub mod captions;

use super::{Hypervisor, Mapping, Reached, Tables, replace};
use crate::kernel::{Kernel, Moment, Time};
use crate::memory::design::Access;
use crate::memory::design::access::ACCESS;
use crate::memory::reverse_map::{self, Entry};
use crate::memory::{Device, LINE_BYTES, Layout, Region};
use crate::protocol::{EventKind, Place};
use crate::scenario::Settings;
use std::rc::Rc;

pub const OWNERS: Place = Place::part("owners");

pub fn place(frame: u64) -> Place {
    Place::at("owners", frame)
}

/// Why the table refuses an access.
#[derive(Clone, Copy, PartialEq)]
pub enum Refusal {
    /// The host reached for a VM's page.
    Assigned,
    NotItsPage,
    OtherAddress,
    NotValidated,
}

#[derive(Clone, Copy)]
pub struct Owners {
    pub access: Access,
    pub page_lines: u64,
}

impl Owners {
    /// Nothing, if the design has no such table.
    pub fn new(settings: &Settings, layout: &mut Layout) -> Option<Self> {
        let this = Self {
            access: settings.pick(&ACCESS),
            page_lines: super::settings::page_lines(settings),
        };
        if this.is_in_memory() {
            let frames = layout.program_lines().div_ceil(this.page_lines);
            layout.reserve(Region::REVERSE_MAP, reverse_map::blocks_for(frames));
        }
        this.access.has_owners().then_some(this)
    }

    pub fn is_in_memory(self) -> bool {
        self.access == Access::ReverseMap
    }

    pub fn title(self) -> &'static str {
        if self.is_in_memory() { "Reverse map" } else { "Page owners" }
    }

    /// A page's entry as the chip has set it.
    fn assigned(self, tables: &Tables, frame: u64) -> Entry {
        let first = frame * self.page_lines;
        let page = tables.assigned.iter().find_map(|run| run.at(first..first + 1));
        page.map_or_else(Entry::default, |page| {
            let is_lost =
                |run: &Mapping| run.vm == page.vm && run.guest_lines().contains(&page.guest);
            Entry {
                is_assigned: true,
                is_validated: !tables.lost.iter().any(is_lost),
                owner: page.serial,
                address: page.guest * LINE_BYTES,
            }
        })
    }

    /// The entry that a check goes by.
    pub fn entry(self, tables: &Tables, device: &Device, moment: Moment, frame: u64) -> Entry {
        if !self.is_in_memory() {
            return self.assigned(tables, frame);
        }
        let block = reverse_map::locate(frame).0;
        let queued = device.queue.at(moment).iter().rfind(|pending| pending.block == block);
        Entry::of(
            frame,
            &queued.map_or_else(|| device.store.at(moment, block).0, |pending| pending.bytes),
        )
    }

    /// The entry that a private access needs.
    fn wanted(self, reached: Reached) -> Option<Entry> {
        reached.guest.filter(|_| reached.is_private).map(|guest| Entry {
            is_assigned: true,
            is_validated: true,
            owner: guest.serial(),
            address: guest.line() / self.page_lines * self.page_lines * LINE_BYTES,
        })
    }

    /// An access to a shared page counts as the host's.
    pub fn judge(self, entry: Entry, reached: Reached, is_store: bool) -> Result<(), Refusal> {
        let Some(wanted) = self.wanted(reached) else {
            let is_barred = entry.is_assigned && self.access.bars_host(is_store);
            return if is_barred { Err(Refusal::Assigned) } else { Ok(()) };
        };
        if !entry.is_assigned || entry.owner != wanted.owner {
            Err(Refusal::NotItsPage)
        } else if entry.address != wanted.address {
            Err(Refusal::OtherAddress)
        } else if entry.is_validated {
            Ok(())
        } else {
            Err(Refusal::NotValidated)
        }
    }

    pub fn check(
        self,
        k: &mut Kernel,
        tables: &Tables,
        device: &Device,
        reached: Reached,
        is_store: bool,
    ) -> Result<(), Refusal> {
        let frame = reached.line.index() / self.page_lines;
        let entry = self.entry(tables, device, Moment::NOW, frame);
        let verdict = self.judge(entry, reached, is_store);
        if reached.is_private || verdict.is_err() {
            let kind = if verdict.is_ok() { EventKind::Check } else { EventKind::Miss };
            let lookup =
                captions::Lookup { owners: self, tables, layout: &device.layout, frame, entry };
            k.emit(kind, || {
                lookup.checked(self.wanted(reached), verdict).block(reached.line.place())
            });
        }
        verdict
    }

    /// Brings the entries of a run's pages up to date, and tells the first. Gives the time at which
    /// that is done.
    pub fn record(
        self,
        k: &mut Kernel,
        hypervisor: &Hypervisor,
        device: &mut Device,
        run: &Mapping,
    ) -> Time {
        let frames = run.physical / self.page_lines..(run.physical + run.lines) / self.page_lines;
        let (tables, frame, mut done) = (Rc::clone(&hypervisor.tables), frames.start, k.now);
        if self.is_in_memory() {
            done = reverse_map::write(k, device, &super::PAGE_TABLE, frames, move |frame| {
                self.assigned(&tables, frame)
            });
        }
        k.emit(EventKind::Update, || {
            let (tables, entry) = (&**hypervisor.tables, self.assigned(&hypervisor.tables, frame));
            captions::Lookup { owners: self, tables, layout: &device.layout, frame, entry }
                .recorded(run)
        });
        done
    }
}

impl Tables {
    /// The assigned runs that `part` picks from each, which are then no longer assigned.
    pub fn unassign(&mut self, part: impl Fn(&Mapping) -> Option<Mapping>) -> Vec<Mapping> {
        let parts: Vec<Mapping> = self.assigned.iter().filter_map(part).collect();
        parts.iter().for_each(|part| replace(&mut self.assigned, part, None));
        parts
    }
}
