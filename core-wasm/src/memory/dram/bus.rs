//! A channel's data bus, which carries one line at a time and rests when it turns round.

use super::standard::{Cycle, Standard};

#[derive(Clone, Copy)]
pub struct Burst {
    pub start: Cycle,
    pub is_write: bool,
    pub rank: u8,
    pub group: u8,
}

#[derive(Clone, Default)]
pub struct Bus {
    /// In the order of their starts.
    bursts: Vec<Burst>,
}

/// The least time from the start of one burst to that of a later one.
#[inline(always)]
fn spacing(ddr: &Standard, first: Burst, then: Burst) -> Cycle {
    let (is_same_rank, is_same_group) = (first.rank == then.rank, first.group == then.group);
    match (first.is_write, then.is_write) {
        (true, true) if is_same_rank && is_same_group => ddr.ccd_l_wr,
        (true, true) => ddr.burst,
        (true, false) if is_same_rank => ddr.burst + ddr.wtr[usize::from(is_same_group)] + ddr.cl,
        (false, false) if is_same_rank && is_same_group => ddr.ccd_l,
        (false, false) if is_same_rank => ddr.burst,
        _ => ddr.burst + ddr.rtrs,
    }
}

/// The most that `spacing` can ask for after a read, or after a write.
#[inline(always)]
fn reach(ddr: &Standard, is_write: bool) -> Cycle {
    if is_write { ddr.burst + ddr.wtr[1] + ddr.cl } else { ddr.ccd_l }
}

impl Bus {
    /// The first start, not before that of `burst`, that keeps its distance from every other.
    #[inline]
    pub fn first_gap(&self, ddr: &Standard, mut burst: Burst) -> Cycle {
        let (behind, ahead) = (reach(ddr, true), reach(ddr, burst.is_write));
        let mut next = super::count_before(&self.bursts, |b| b.start + behind <= burst.start);
        // The first of those that it was to go before.
        let mut overtaken = None;
        while let Some(&other) = self.bursts.get(next).filter(|b| b.start < burst.start + ahead) {
            let after = other.start + spacing(ddr, other, burst);
            if burst.start >= after {
                next += 1;
            } else if burst.start + spacing(ddr, burst, other) <= other.start {
                overtaken.get_or_insert(next);
                next += 1;
            } else {
                burst.start = after;
                next = overtaken.take().unwrap_or(next + 1);
            }
        }
        burst.start
    }

    /// `burst` starts where `first_gap` said. Nothing will be asked for before `now`.
    #[inline]
    pub fn book(&mut self, ddr: &Standard, now: Cycle, burst: Burst) {
        let position = super::count_before(&self.bursts, |other| other.start < burst.start);
        self.bursts.insert(position, burst);
        super::forget(&mut self.bursts, |old| old.start + reach(ddr, true) <= now);
    }
}
