//! What the banks of a rank share: a limit on how fast rows are activated, and refresh.

use super::standard::{Cycle, Standard};

#[derive(Clone)]
pub struct Rank {
    /// Each activation's time and bank group, in order.
    activations: Vec<(Cycle, u8)>,
    /// When the first refresh begins.
    first_refresh: Cycle,
}

impl Rank {
    /// Its refresh has this turn, from 1, of that many in each interval.
    pub fn new(ddr: &Standard, turn: u64, turns: u64) -> Self {
        let first_refresh = ddr.refi * turn as Cycle / turns as Cycle;
        Self { activations: Vec::new(), first_refresh }
    }

    /// The first cycle from `at` that is clear of refresh, and when the next refresh begins.
    #[inline]
    fn between_refreshes(&self, ddr: &Standard, at: Cycle) -> (Cycle, Cycle) {
        if at < self.first_refresh {
            return (at, self.first_refresh);
        }
        let latest = at - (at - self.first_refresh) % ddr.refi;
        (at.max(latest + ddr.rp + ddr.rfc), latest + ddr.refi)
    }

    /// The first cycle from `at` for an activation, and when a refresh will close its row.
    #[inline]
    pub fn first_activation(&self, ddr: &Standard, mut at: Cycle, group: u8) -> (Cycle, Cycle) {
        loop {
            let (clear, refresh) = self.between_refreshes(ddr, at);
            at = self.first_gap(ddr, clear, group);
            if at < refresh {
                return (at, refresh);
            }
        }
    }

    #[inline]
    fn first_gap(&self, ddr: &Standard, mut at: Cycle, group: u8) -> Cycle {
        let all = &self.activations;
        let spacing = |other: u8| ddr.rrd[usize::from(other == group)];
        let mut position = super::count_before(all, |other| other.0 <= at);
        loop {
            let before = |back: usize| position.checked_sub(back).map(|n| all[n]);
            if let Some((time, other)) = before(1) {
                at = at.max(time + spacing(other));
            }
            if let Some((time, _)) = before(4) {
                at = at.max(time + ddr.faw);
            }
            let Some(&(next, other)) = all.get(position) else { return at };
            // Each run of five that it would be part of, by how many of them follow it.
            let is_loose = |later: usize| {
                let first = if later == 4 { Some(at) } else { before(4 - later).map(|own| own.0) };
                let run = first.zip(all.get(position + later - 1));
                run.is_none_or(|(first, last)| last.0 - first >= ddr.faw)
            };
            if at + spacing(other) <= next && (1..=4).all(is_loose) {
                return at;
            }
            position += 1;
        }
    }

    /// `at` is what `first_activation` gave. Nothing will be asked for before `now`.
    #[inline]
    pub fn activate(&mut self, ddr: &Standard, now: Cycle, at: Cycle, group: u8) {
        let position = super::count_before(&self.activations, |other| other.0 <= at);
        self.activations.insert(position, (at, group));
        super::forget(&mut self.activations, |old| old.0 + ddr.faw <= now);
    }
}
