//! The hypervisor's records: its VMs and their page tables. Addresses and lengths count lines.

use crate::kernel::text::quoted;
use crate::memory::LineAddr;
use crate::protocol::Problem;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::rc::Rc;

pub type Name = Rc<str>;

#[derive(Clone)]
pub struct Vm {
    pub name: Name,
    /// The KeyID of its private pages.
    pub key_id: u16,
}

/// A run of pages, contiguous for the guest and in memory.
#[derive(Clone, PartialEq)]
pub struct Mapping {
    pub vm: Name,
    pub guest: u64,
    pub physical: u64,
    pub lines: u64,
    pub key_id: u16,
}

impl Mapping {
    pub fn guest_lines(&self) -> Range<u64> {
        self.guest..self.guest + self.lines
    }

    pub fn physical_lines(&self) -> Range<u64> {
        self.physical..self.physical + self.lines
    }

    /// The part of it that lies within these guest lines.
    fn within(&self, guest: Range<u64>) -> Option<Self> {
        let (first, end) = (guest.start.max(self.guest), guest.end.min(self.guest + self.lines));
        (first < end).then(|| Self {
            guest: first,
            physical: self.physical + (first - self.guest),
            lines: end - first,
            ..self.clone()
        })
    }
}

#[derive(Clone, Default)]
pub struct Tables {
    pub vms: Vec<Vm>,
    pub mappings: Vec<Mapping>,
    /// The runs of memory that a VM has given up at some time.
    given_up: Vec<Range<u64>>,
    /// Every KeyID but 0 that a page has had, and that a cache tag may therefore carry.
    pub key_ids_seen: BTreeSet<u16>,
    /// The KeyIDs that guests have had programmed, until the host takes them over.
    pub claims: BTreeMap<u16, Name>,
}

fn overlap(a: &Range<u64>, b: &Range<u64>) -> bool {
    a.start < b.end && b.start < a.end
}

/// Where the unbroken run of guest lines ends that sorted mappings make from `start`.
pub fn reached(parts: &[Mapping], start: u64) -> u64 {
    parts.iter().fold(start, |end, part| if part.guest == end { end + part.lines } else { end })
}

pub fn unmapped(vm: &str, guest: LineAddr) -> Problem {
    Problem::new(
        format!("VM {} has no page at its address {guest}.", quoted(vm)),
        "Map one there with `page map`, or give the VM more memory with `size=` when you create it.",
    )
}

impl Tables {
    pub fn position(&self, name: &str) -> Option<usize> {
        self.vms.iter().position(|vm| *vm.name == *name)
    }

    pub fn vm(&self, name: &str) -> Result<&Vm, Problem> {
        self.position(name).map(|position| &self.vms[position]).ok_or_else(|| {
            Problem::new(
                format!("VM {} does not exist at this point.", quoted(name)),
                format!("Make it with `vm create {name}`."),
            )
        })
    }

    /// The entry that maps a guest's line, and the keyed line that it gives.
    #[inline]
    pub fn translate(&self, vm: &str, guest: u64) -> Option<(usize, LineAddr)> {
        let found = |entry: &Mapping| entry.guest_lines().contains(&guest) && *entry.vm == *vm;
        let position = self.mappings.iter().position(found)?;
        let entry = &self.mappings[position];
        Some((position, LineAddr(entry.physical + (guest - entry.guest)).with_key(entry.key_id)))
    }

    /// The entries that reach into these physical lines.
    pub fn holding(&self, physical: Range<u64>) -> impl Iterator<Item = &Mapping> {
        self.mappings.iter().filter(move |entry| overlap(&entry.physical_lines(), &physical))
    }

    /// A physical line under its owner's KeyID, or under KeyID 0 if no VM has it.
    pub fn as_owned(&self, line: LineAddr) -> LineAddr {
        let owner = self.holding(line.index()..line.index() + 1).next();
        line.with_key(owner.map_or(0, |entry| entry.key_id))
    }

    /// Whether a VM once had this line and none has it now, so that nobody is owed its bytes.
    pub fn is_abandoned(&self, line: u64) -> bool {
        self.given_up.iter().any(|run| run.contains(&line))
            && self.holding(line..line + 1).next().is_none()
    }

    /// What a VM has mapped within these guest lines, in order.
    pub fn within(&self, vm: &str, guest: Range<u64>) -> Vec<Mapping> {
        let own = self.mappings.iter().filter(|entry| *entry.vm == *vm);
        let mut parts: Vec<Mapping> = own.filter_map(|entry| entry.within(guest.clone())).collect();
        parts.sort_by_cached_key(|part| part.guest);
        parts
    }

    /// As `within`, if every one of the lines is mapped.
    pub fn covering(&self, vm: &str, guest: Range<u64>) -> Result<Vec<Mapping>, Problem> {
        self.vm(vm)?;
        let parts = self.within(vm, guest.clone());
        let reached = reached(&parts, guest.start);
        if reached < guest.end { Err(unmapped(vm, LineAddr(reached))) } else { Ok(parts) }
    }

    /// The lowest run of this many lines that no VM has.
    pub fn free_run(&self, lines: u64, memory_lines: u64) -> Option<u64> {
        let mut taken: Vec<Range<u64>> =
            self.mappings.iter().map(Mapping::physical_lines).collect();
        taken.sort_by_cached_key(|run| run.start);
        let first = taken.iter().fold(0, |first, run| {
            if run.start < first + lines { first.max(run.end) } else { first }
        });
        (first + lines <= memory_lines).then_some(first)
    }

    /// The KeyIDs of the VMs that `counts` picks, and of their pages.
    pub fn key_ids(&self, counts: impl Fn(&str) -> bool) -> BTreeSet<u16> {
        let of_vms = self.vms.iter().map(|vm| (&vm.name, vm.key_id));
        let of_pages = self.mappings.iter().map(|entry| (&entry.vm, entry.key_id));
        of_vms.chain(of_pages).filter(|(vm, _)| counts(vm)).map(|(_, key_id)| key_id).collect()
    }

    pub fn map(&mut self, mapping: Mapping) {
        if mapping.key_id != 0 {
            self.key_ids_seen.insert(mapping.key_id);
        }
        self.mappings.push(mapping);
    }

    pub fn unmap(&mut self, gone: &Mapping) {
        self.given_up.push(gone.physical_lines());
        let remains = |entry: Mapping| {
            if entry.vm != gone.vm {
                return [Some(entry), None];
            }
            [entry.within(0..gone.guest), entry.within(gone.guest + gone.lines..u64::MAX)]
        };
        self.mappings =
            std::mem::take(&mut self.mappings).into_iter().flat_map(remains).flatten().collect();
    }
}
