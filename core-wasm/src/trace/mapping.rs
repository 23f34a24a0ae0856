//! Fits a trace's addresses into the simulated memory or drive.
//!
//! Memory's pages get frames as an operating system gives them: at random, or packed in the order
//! of their first use. A drive's are packed in address order, so that neighbours stay adjacent.

use super::cursor::Trace;
use super::footprint::PAGE_BYTES;
use super::replay::Pages;
use super::summary::Entry;
use crate::kernel::SparseMap;
use crate::kernel::random::{Shuffle, rng};
use crate::kernel::text::counted;
use std::rc::Rc;

#[derive(Clone)]
pub struct AddressMap {
    trace: Rc<Trace>,
    capacity: u64,
    pages: Pages,
    /// The pages that other cores' traces take before this one's.
    skipped: u64,
    seed: u64,
    frames: Shuffle,
    /// For packed memory: how many pages were used before each.
    first_use: SparseMap<u64>,
}

fn frames(capacity: u64, seed: u64) -> Shuffle {
    Shuffle::new((capacity / PAGE_BYTES).max(1), &mut rng(seed, "frames", 0))
}

impl AddressMap {
    /// `capacity` is the bytes that a program may use, in whole lines or sectors. Unless `pages`
    /// says otherwise, physical addresses stay as they are if they fit.
    pub fn new(trace: &Rc<Trace>, capacity: u64, pages: Option<Pages>, seed: u64) -> Self {
        let pages = pages.unwrap_or(match trace.summary.entry {
            Entry::Core => Pages::Random,
            _ if trace.footprint.fits_unchanged(capacity) => Pages::AsIs,
            Entry::Controller => Pages::Random,
            Entry::Drive => Pages::Packed,
        });
        let (trace, capacity) = (trace.clone(), capacity.max(1));
        Self {
            trace,
            capacity,
            pages,
            skipped: 0,
            seed,
            frames: frames(capacity, seed),
            first_use: SparseMap::default(),
        }
    }

    /// The same for a trace that runs beside others, which take `skipped` pages.
    pub fn after(&self, skipped: u64) -> Self {
        Self { skipped, ..self.clone() }
    }

    /// Keeps random frames within the first `bytes`.
    pub fn confine(&mut self, bytes: u64) {
        if self.pages == Pages::Random && (1..self.capacity).contains(&bytes) {
            (self.capacity, self.frames) = (bytes, frames(bytes, self.seed));
        }
    }

    pub fn capacity(&self) -> u64 {
        self.capacity
    }

    /// How many pages the trace touches.
    pub fn footprint(&self) -> u64 {
        self.trace.summary.footprint_bytes / PAGE_BYTES
    }

    #[inline]
    pub fn place(&mut self, volume: u32, address: u64) -> u64 {
        let in_order = || {
            self.skipped
                + self.trace.footprint.packed(volume, address).unwrap_or(address) / PAGE_BYTES
        };
        let frame = match self.pages {
            Pages::AsIs => return address % self.capacity,
            Pages::Random => self.frames.at(in_order()),
            Pages::Packed if self.trace.summary.entry == Entry::Drive => in_order(),
            Pages::Packed => self.skipped + self.rank(address / PAGE_BYTES),
        };
        frame.wrapping_mul(PAGE_BYTES).wrapping_add(address % PAGE_BYTES) % self.capacity
    }

    fn rank(&mut self, page: u64) -> u64 {
        self.first_use.get(page).copied().unwrap_or_else(|| {
            let rank = self.first_use.len() as u64;
            self.first_use.insert(page, rank);
            rank
        })
    }

    /// One sentence, for the summary and the report.
    pub fn describe(&self) -> String {
        let summary = &self.trace.summary;
        let target = if summary.entry == Entry::Drive { "drive" } else { "memory" };
        let fits = self.trace.footprint.fits_unchanged(self.capacity);
        match self.pages {
            Pages::AsIs if fits => {
                return format!("Addresses fit the {target} and are used as they are.");
            }
            Pages::AsIs => {
                return format!(
                    "Addresses reach beyond the {target}, so they wrap round and may collide."
                );
            }
            Pages::Packed | Pages::Random => {}
        }
        if !summary.footprint_exact {
            return format!(
                "Addresses are too scattered to pack, so they wrap round the {target}'s size \
                 and may collide."
            );
        }
        let pages = format!("{} of 4 KiB touched", counted(self.footprint(), "page"));
        let packed = format!("{pages} are packed from 0 in address order");
        let placed = match summary.volumes {
            _ if self.pages == Pages::Random => format!("The {pages} get frames at random"),
            _ if target == "memory" => {
                format!("The {pages} are packed from 0 as they are first used")
            }
            0 | 1 => format!("Addresses reach beyond the {target}, so the {packed}"),
            volumes => {
                format!("{} share one drive, so the {packed}", counted(volumes.into(), "volume"))
            }
        };
        let needed = summary.footprint_bytes + self.skipped * PAGE_BYTES;
        if needed <= self.capacity {
            return format!("{placed}.");
        }
        let (times, whose) = (needed as f64 / self.capacity as f64, self.skipped > 0);
        let that = if whose { "With the other cores' pages that" } else { "That" };
        format!(
            "{placed}. {that} is {times:.2} times the {target}'s size, so they wrap round and collide."
        )
    }
}
