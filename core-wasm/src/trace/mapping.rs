//! Fits a trace's addresses into the simulated memory or drive.
//!
//! Packing keeps the order of pages and the offsets within them, so what was adjacent stays so.

use super::cursor::Trace;
use super::footprint::PAGE_BYTES;
use super::summary::Entry;
use crate::kernel::text::counted;
use std::rc::Rc;

#[derive(Clone)]
pub struct AddressMap {
    trace: Rc<Trace>,
    capacity: u64,
    unchanged: bool,
}

impl AddressMap {
    /// `capacity` is the bytes that a program may use, in whole lines or sectors.
    pub fn new(trace: &Rc<Trace>, capacity: u64) -> Self {
        let unchanged = trace.footprint.fits_unchanged(capacity);
        Self { trace: trace.clone(), capacity: capacity.max(1), unchanged }
    }

    pub fn capacity(&self) -> u64 {
        self.capacity
    }

    pub fn place(&self, volume: u32, address: u64) -> u64 {
        if self.unchanged {
            return address % self.capacity;
        }
        self.trace.footprint.packed(volume, address).unwrap_or(address) % self.capacity
    }

    /// One sentence, for the summary and the report.
    pub fn describe(&self) -> String {
        let summary = &self.trace.summary;
        let target = if summary.entry == Entry::Drive { "drive" } else { "memory" };
        if self.unchanged {
            return format!("Addresses fit the {target} and are used as they are.");
        }
        if !summary.footprint_exact {
            return format!(
                "Addresses are too scattered to pack, so they wrap round the {target}'s size \
                 and may collide."
            );
        }
        let reason = match summary.volumes {
            0 | 1 => format!("Addresses reach beyond the {target}"),
            volumes => format!("{} share one drive", counted(volumes.into(), "volume")),
        };
        let pages = counted(summary.footprint_bytes / PAGE_BYTES, "page");
        let packed =
            format!("{reason}, so the {pages} of 4 KiB touched are packed from 0 in address order");
        if summary.footprint_bytes <= self.capacity {
            return format!("{packed}.");
        }
        let times = summary.footprint_bytes as f64 / self.capacity as f64;
        format!(
            "{packed}. That is {times:.2} times the {target}'s size, so they wrap round and collide."
        )
    }
}
