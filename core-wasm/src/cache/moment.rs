use super::{Cache, Entry, Saved, Slot};
use rustc_hash::FxHashMap;

/// A cache as it was at one step.
pub struct CacheAt<'a> {
    pub cache: &'a Cache,
    pub(super) undone: FxHashMap<Slot, &'a Saved>,
}

impl<'a> CacheAt<'a> {
    pub fn entry(&self, slot: Slot) -> Option<Entry> {
        self.undone.get(&slot).map_or_else(|| self.cache.entry(slot), |saved| saved.0)
    }

    pub fn bytes(&self, slot: Slot) -> &'a [u8] {
        match self.undone.get(&slot) {
            Some(saved) => saved.1.as_deref().unwrap_or(self.cache.payload.zeros()),
            None => self.cache.bytes(slot),
        }
    }

    pub fn find(&self, tag: u64) -> Option<(Slot, Entry)> {
        (self.cache.sets_of(tag).flat_map(|(_, first)| first..first + self.cache.ways))
            .find_map(|slot| Some((slot, self.entry(slot).filter(|entry| entry.tag == tag)?)))
    }

    /// How many slots are filled and dirty in each run of `run` slots.
    pub fn occupancy(&self, run: usize) -> Vec<(u64, u64)> {
        let weigh = |entry: Option<Entry>| entry.map_or((0, 0), |e| (1, u64::from(e.dirty)));
        let total = |run: &[super::Packed]| {
            let weights = run.iter().map(|packed| weigh(packed.entry()));
            weights.fold((0, 0), |sum, weight| (sum.0 + weight.0, sum.1 + weight.1))
        };
        let mut counts: Vec<(u64, u64)> = self.cache.entries.chunks(run).map(total).collect();
        for (&slot, saved) in &self.undone {
            let (then, now, count) =
                (weigh(saved.0), weigh(self.cache.entry(slot)), &mut counts[slot / run]);
            *count = (count.0 + then.0 - now.0, count.1 + then.1 - now.1);
        }
        counts
    }
}
