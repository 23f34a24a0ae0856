//! The set of 4 KiB pages that a trace touches, as a bitmap for each group of 64.

use super::record::Record;
use rustc_hash::FxHashMap;

pub const PAGE_BYTES: u64 = 4096;
const GROUP_PAGES: u64 = 64;
/// Bounds the set to about 130 MiB. It takes 800 GiB of dense addresses to fill it.
const MAX_GROUPS: usize = 3_500_000;

#[derive(Clone, Copy, Default)]
struct Group {
    touched: u64,
    /// Touched pages in all the groups before it.
    before: u64,
}

#[derive(Default)]
pub struct Footprint {
    /// By volume and group number.
    groups: FxHashMap<u64, Group>,
    pages: u64,
    overflowed: bool,
    last_address: u64,
    has_volumes: bool,
}

/// Sorts by volume, then address. A group number has 46 bits.
fn key(volume: u32, page: u64) -> u64 {
    (u64::from(volume) << 46) | (page / GROUP_PAGES)
}

impl Footprint {
    pub fn touch(&mut self, record: &Record) {
        let last = record.address + (u64::from(record.bytes) - 1);
        self.last_address = self.last_address.max(last);
        self.has_volumes |= record.volume > 0;
        let (mut page, end) = (record.address / PAGE_BYTES, last / PAGE_BYTES + 1);
        while page < end && !self.overflowed {
            let count = (end - page).min(GROUP_PAGES - page % GROUP_PAGES);
            let mask = (u64::MAX >> (GROUP_PAGES - count)) << (page % GROUP_PAGES);
            let group = self.groups.entry(key(record.volume, page)).or_default();
            self.pages += u64::from((mask & !group.touched).count_ones());
            group.touched |= mask;
            self.overflowed = self.groups.len() > MAX_GROUPS;
            page += count;
        }
    }

    /// Numbers the pages in address order, once all have been seen.
    pub fn seal(&mut self) {
        if self.overflowed {
            self.groups = FxHashMap::default();
        }
        let mut groups: Vec<_> = self.groups.iter_mut().collect();
        groups.sort_by_cached_key(|(key, _)| **key);
        let mut before = 0;
        for (_, group) in groups {
            group.before = before;
            before += u64::from(group.touched.count_ones());
        }
    }

    /// Where an address lies once the untouched pages are taken out.
    pub fn packed(&self, volume: u32, address: u64) -> Option<u64> {
        let page = address / PAGE_BYTES;
        let group = self.groups.get(&key(volume, page))?;
        let within = (group.touched & ((1 << (page % GROUP_PAGES)) - 1)).count_ones();
        Some((group.before + u64::from(within)) * PAGE_BYTES + address % PAGE_BYTES)
    }

    pub fn fits_unchanged(&self, capacity: u64) -> bool {
        !self.has_volumes && self.last_address < capacity
    }

    pub fn bytes(&self) -> u64 {
        self.pages * PAGE_BYTES
    }

    pub fn is_exact(&self) -> bool {
        !self.overflowed
    }
}
