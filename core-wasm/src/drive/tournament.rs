/// The least of some numbers that change one at a time, with no search through them all.
#[derive(Clone)]
pub(super) struct Tournament {
    /// A binary heap's layout: each node has the winning key below it, and its entrant.
    nodes: Vec<(u64, usize)>,
}

const ABSENT: u64 = u64::MAX;

impl Tournament {
    pub fn new(entrants: usize) -> Self {
        Self { nodes: vec![(ABSENT, 0); 2 * entrants.next_power_of_two()] }
    }

    #[inline]
    pub fn set(&mut self, entrant: usize, key: Option<u64>) {
        let mut node = self.nodes.len() / 2 + entrant;
        self.nodes[node] = (key.map_or(ABSENT, |key| key.min(ABSENT - 1)), entrant);
        while node > 1 {
            let left = node & !1;
            node /= 2;
            self.nodes[node] =
                self.nodes[left + usize::from(self.nodes[left + 1].0 < self.nodes[left].0)];
        }
    }

    /// The least key, and the first entrant that has it.
    #[inline]
    pub fn least(&self) -> Option<(u64, usize)> {
        Some(self.nodes[1]).filter(|winner| winner.0 != ABSENT)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernel::random::rng;
    use rand::RngExt;

    #[test]
    fn the_winner_is_the_minimum_of_a_plain_list() {
        for entrants in [1, 2, 5, 64] {
            let (mut tournament, mut keys) = (Tournament::new(entrants), vec![None; entrants]);
            let mut random = rng(1, "test", 0);
            for _ in 0..1000 {
                let entrant = random.random_range(0..entrants);
                keys[entrant] = random.random_bool(0.6).then(|| random.random_range(0..9));
                tournament.set(entrant, keys[entrant]);
                let present = keys.iter().zip(0..).filter_map(|(key, n)| Some(((*key)?, n)));
                assert_eq!(tournament.least(), present.min());
            }
        }
    }
}
