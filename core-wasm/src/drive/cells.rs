//! The bytes on a medium, and one access to them.

use super::sectors::{Kept, Piece};
use crate::kernel::{Journal, Kernel, Moment, SparseMap, Time};
use crate::protocol::{DataKind, Place};

/// A read or write of one page or part of it.
pub struct Access {
    pub at: Time,
    pub piece: Piece,
    /// Where the bytes go, or come from.
    pub other: Place,
    pub data: DataKind,
}

pub struct Work {
    pub end: Time,
    /// How much of the time was work on this page, rather than waiting.
    pub busy: Time,
}

/// The medium's bytes, by physical sector.
#[derive(Clone, Default)]
pub struct Cells {
    kept: SparseMap<Kept>,
    journal: Journal<u64, Option<Kept>>,
}

impl Cells {
    pub fn is_empty(&self) -> bool {
        self.kept.is_empty()
    }

    /// In order.
    pub fn written(&self) -> Vec<u64> {
        self.kept.sorted_keys()
    }

    pub fn get(&self, physical: u64) -> Option<&Kept> {
        self.kept.get(physical)
    }

    pub fn at(&self, moment: Moment, physical: u64) -> Option<&Kept> {
        self.journal.before(moment, physical).map_or_else(|| self.get(physical), Option::as_ref)
    }

    pub fn set(&mut self, k: &Kernel, physical: u64, kept: Option<Kept>) {
        let old = match kept {
            Some(kept) => self.kept.insert(physical, kept),
            None => self.kept.remove(physical),
        };
        self.journal.note(k, physical, || old);
    }
}
