//! The hypervisor's records: its VMs and their page tables. Addresses and lengths count lines.

use crate::kernel::FxIndexMap;
use crate::kernel::text::quoted;
use crate::memory::LineAddr;
use crate::protocol::Problem;
use rangemap::RangeSet;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::rc::Rc;

pub type Name = Rc<str>;

/// Who may use a page.
#[derive(Clone, Copy, PartialEq, Hash)]
pub enum Sharing {
    /// One VM, under a hypervisor that it must trust.
    Own,
    /// One VM, and the design keeps the hypervisor out.
    Private,
    /// Others may write it too.
    Shared,
}

/// How a page is keyed.
#[derive(Clone, Copy)]
pub struct Keying {
    pub key_id: u16,
    pub sharing: Sharing,
}

#[derive(Clone)]
pub struct Vm {
    pub name: Name,
    /// No other VM has had it.
    pub serial: u32,
    /// Of its own pages.
    pub keying: Keying,
}

impl Vm {
    /// An entry of its page table, keyed as its own pages are unless `keying` says otherwise.
    pub fn mapping(&self, guest: u64, physical: Range<u64>, keying: Option<Keying>) -> Mapping {
        let Keying { key_id, sharing } = keying.unwrap_or(self.keying);
        let (vm, lines) = (self.name.clone(), physical.end - physical.start);
        Mapping { vm, serial: self.serial, guest, physical: physical.start, lines, key_id, sharing }
    }
}

/// A run of pages, contiguous for the guest and in memory.
#[derive(Clone, PartialEq, Hash)]
pub struct Mapping {
    pub vm: Name,
    pub serial: u32,
    pub guest: u64,
    pub physical: u64,
    pub lines: u64,
    pub key_id: u16,
    pub sharing: Sharing,
}

/// A line as one VM addresses it, in one number.
#[derive(Clone, Copy, PartialEq)]
pub struct GuestLine(pub u64);

impl GuestLine {
    const SERIAL_SHIFT: u32 = 40;

    pub fn new(serial: u32, line: u64) -> Self {
        Self(u64::from(serial) << Self::SERIAL_SHIFT | line)
    }

    pub fn serial(self) -> u32 {
        (self.0 >> Self::SERIAL_SHIFT) as u32
    }

    pub fn line(self) -> u64 {
        self.0 & ((1 << Self::SERIAL_SHIFT) - 1)
    }
}

/// Where an address leads.
#[derive(Clone, Copy, PartialEq)]
pub struct Reached {
    /// The physical line, with its KeyID.
    pub line: LineAddr,
    /// Nothing for the host.
    pub guest: Option<GuestLine>,
    pub is_private: bool,
}

impl Reached {
    #[inline]
    pub fn by_host(line: LineAddr) -> Self {
        Self { line, guest: None, is_private: false }
    }

    /// The same access to the line after.
    pub fn next(self) -> Self {
        Self {
            line: LineAddr(self.line.0 + 1),
            guest: self.guest.map(|guest| GuestLine(guest.0 + 1)),
            ..self
        }
    }
}

impl Mapping {
    pub fn guest_lines(&self) -> Range<u64> {
        self.guest..self.guest + self.lines
    }

    pub fn physical_lines(&self) -> Range<u64> {
        self.physical..self.physical + self.lines
    }

    pub fn keying(&self) -> Keying {
        Keying { key_id: self.key_id, sharing: self.sharing }
    }

    /// Its VM's access to one of its physical lines.
    #[inline]
    pub fn reach(&self, physical: u64) -> Reached {
        Reached {
            line: LineAddr(physical).with_key(self.key_id),
            guest: Some(GuestLine::new(self.serial, self.guest + (physical - self.physical))),
            is_private: self.sharing == Sharing::Private,
        }
    }

    /// The part of it that lies within these physical lines.
    pub fn at(&self, physical: Range<u64>) -> Option<Self> {
        let guest = |line: u64| self.guest + line.saturating_sub(self.physical);
        self.within(guest(physical.start)..guest(physical.end))
    }

    /// The part of it that lies within these guest lines.
    pub fn within(&self, guest: Range<u64>) -> Option<Self> {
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
    pub vms: FxIndexMap<Name, Vm>,
    pub mappings: Vec<Mapping>,
    /// The physical lines of `mappings`.
    taken: RangeSet<u64>,
    /// The runs of memory that a VM has given up at some time.
    given_up: RangeSet<u64>,
    /// Every KeyID but 0 that a page has had, and that a cache tag may therefore carry.
    pub key_ids_seen: BTreeSet<u16>,
    /// The KeyIDs that guests have had programmed, until the host takes them over.
    pub claims: BTreeMap<u16, Name>,
    pub vms_made: u32,
    /// The private pages that the chip has assigned, which a remap does not change.
    pub assigned: Vec<Mapping>,
    /// The addresses whose pages a VM has lost without asking to. It does not validate them again.
    pub lost: Vec<Mapping>,
}

/// Cuts a VM's addresses out of some runs, and puts `new` in the place of what it cuts.
pub fn replace(runs: &mut Vec<Mapping>, gone: &Mapping, mut new: Option<Mapping>) {
    let remains = |entry: Mapping| {
        if entry.vm != gone.vm || !overlap(&entry.guest_lines(), &gone.guest_lines()) {
            return [Some(entry), None, None];
        }
        [entry.within(0..gone.guest), new.take(), entry.within(gone.guest + gone.lines..u64::MAX)]
    };
    *runs = std::mem::take(runs).into_iter().flat_map(remains).flatten().collect();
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
        self.vms.get_index_of(name)
    }

    pub fn vm(&self, name: &str) -> Result<&Vm, Problem> {
        self.vms.get(name).ok_or_else(|| {
            Problem::new(
                format!("VM {} does not exist at this point.", quoted(name)),
                format!("Make it with `vm create {name}`."),
            )
        })
    }

    /// The entry that maps a guest's line, and where it leads.
    #[inline]
    pub fn translate(&self, vm: &str, guest: u64) -> Option<(usize, Reached)> {
        let found = |entry: &Mapping| entry.guest_lines().contains(&guest) && *entry.vm == *vm;
        let position = self.mappings.iter().position(found)?;
        let entry = &self.mappings[position];
        Some((position, entry.reach(entry.physical + (guest - entry.guest))))
    }

    /// The entries that reach into these physical lines.
    pub fn holding(&self, physical: Range<u64>) -> impl Iterator<Item = &Mapping> {
        self.mappings.iter().filter(move |entry| overlap(&entry.physical_lines(), &physical))
    }

    /// A physical line as the first VM that has it reaches it, or else as the host does.
    pub fn as_owned(&self, line: LineAddr) -> Reached {
        let owner = self.holding(line.index()..line.index() + 1).next();
        owner.map_or(Reached::by_host(line.with_key(0)), |entry| entry.reach(line.index()))
    }

    /// Whether a VM once had this line and none has it now, so that nobody is owed its bytes.
    pub fn is_abandoned(&self, line: u64) -> bool {
        self.given_up.contains(&line) && !self.taken.contains(&line)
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
        self.taken
            .gaps(&(0..memory_lines))
            .find(|gap| gap.end - gap.start >= lines)
            .map(|gap| gap.start)
    }

    /// The KeyIDs of the VMs that `counts` picks, and of their pages.
    pub fn key_ids(&self, counts: impl Fn(&str) -> bool) -> BTreeSet<u16> {
        let of_vms = self.vms.values().map(|vm| (&vm.name, vm.keying.key_id));
        let of_pages = self.mappings.iter().map(|entry| (&entry.vm, entry.key_id));
        of_vms.chain(of_pages).filter(|(vm, _)| counts(vm)).map(|(_, key_id)| key_id).collect()
    }

    pub fn uses_key_id(&self, key_id: u16) -> bool {
        self.vms.values().any(|vm| vm.keying.key_id == key_id)
            || self.mappings.iter().any(|entry| entry.key_id == key_id)
    }

    pub fn map(&mut self, mapping: Mapping) {
        if mapping.key_id != 0 {
            self.key_ids_seen.insert(mapping.key_id);
        }
        self.taken.insert(mapping.physical_lines());
        self.mappings.push(mapping);
    }

    pub fn unmap(&mut self, gone: &Mapping) {
        self.give_up(gone, None);
    }

    /// Changes where some of a VM's addresses lead, or how they are keyed, and nothing else.
    pub fn remap(&mut self, old: &Mapping, new: Mapping) {
        self.give_up(old, Some(new));
    }

    fn give_up(&mut self, old: &Mapping, new: Option<Mapping>) {
        self.given_up.insert(old.physical_lines());
        replace(&mut self.mappings, old, new);
        self.taken = self.mappings.iter().map(Mapping::physical_lines).collect();
    }
}
