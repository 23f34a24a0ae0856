//! The ways of a set, eight to a word, so that a search or a renewal is a few word operations and
//! reads one line of the host's memory.

const GROUP_WAYS: usize = 8;

const ONES: u64 = u64::from_ne_bytes([1; GROUP_WAYS]);
const LOW_BITS: u64 = ONES * 0x7F;
const EMPTY: u8 = 0;
/// The partial tag and the age of the ways that only fill up a set's last group.
const PADDING: (u8, u8) = (1, 0x7F);

/// One byte of each word belongs to each way.
#[derive(Clone, Copy)]
struct Group {
    /// A hash of the way's tag. Only a way whose partial tag matches can hold a block.
    partial_tags: u64,
    /// How many other ways have been renewed since this one was.
    ages: u64,
}

/// Which ways of each set are filled, and in what order they were used.
#[derive(Clone)]
pub(super) struct Ways {
    groups: Vec<Group>,
    groups_in_a_set: usize,
    oldest_age: u8,
}

#[inline(always)]
pub(super) fn partial_tag(tag: u64) -> u8 {
    ((tag.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 56) as u8).max(PADDING.0 + 1)
}

impl Ways {
    pub fn new(sets: usize, ways: usize) -> Self {
        let way = |way: usize| if way < ways { (EMPTY, way as u8) } else { PADDING };
        let group = |first: usize| Group {
            partial_tags: u64::from_le_bytes(std::array::from_fn(|n| way(first + n).0)),
            ages: u64::from_le_bytes(std::array::from_fn(|n| way(first + n).1)),
        };
        let set: Vec<Group> = (0..ways).step_by(GROUP_WAYS).map(group).collect();
        Self { groups: set.repeat(sets), groups_in_a_set: set.len(), oldest_age: ways as u8 - 1 }
    }

    /// The first way whose byte of `word` is `value`, and that `accept` takes.
    #[inline(always)]
    fn first(
        &self,
        set: usize,
        word: impl Fn(Group) -> u64,
        value: u8,
        accept: impl Fn(usize) -> bool,
    ) -> Option<usize> {
        let mut number = 0;
        loop {
            let group = self.groups[set * self.groups_in_a_set + number];
            let unlike = word(group) ^ (ONES * u64::from(value));
            let mut equal = !(((unlike & LOW_BITS) + LOW_BITS) | unlike | LOW_BITS);
            while equal != 0 {
                let way = number * GROUP_WAYS + equal.trailing_zeros() as usize / 8;
                if accept(way) {
                    return Some(way);
                }
                equal &= equal - 1;
            }
            number += 1;
            if number == self.groups_in_a_set {
                return None;
            }
        }
    }

    #[inline(always)]
    pub fn find(
        &self,
        set: usize,
        partial_tag: u8,
        holds: impl Fn(usize) -> bool,
    ) -> Option<usize> {
        self.first(set, |group| group.partial_tags, partial_tag, holds)
    }

    #[inline(always)]
    pub fn first_empty(&self, set: usize) -> Option<usize> {
        self.find(set, EMPTY, |_| true)
    }

    #[inline(always)]
    pub fn oldest(&self, set: usize) -> usize {
        self.first(set, |group| group.ages, self.oldest_age, |_| true).unwrap_or(0)
    }

    pub fn age(&self, set: usize, way: usize) -> u8 {
        self.groups[set * self.groups_in_a_set + way / GROUP_WAYS].ages.to_le_bytes()
            [way % GROUP_WAYS]
    }

    #[inline(always)]
    pub fn renew(&mut self, set: usize, way: usize) {
        let (first, shift) = (set * self.groups_in_a_set, way % GROUP_WAYS * 8);
        let own = first + way / GROUP_WAYS;
        let age = self.groups[own].ages >> shift & 0xFF;
        let aged = |ages: u64| ages + ((ONES * age + LOW_BITS - ages) >> 7 & ONES);
        let own_ages = aged(self.groups[own].ages) & !(0xFF << shift);
        if self.groups_in_a_set > 1 {
            for group in &mut self.groups[first..first + self.groups_in_a_set] {
                group.ages = aged(group.ages);
            }
        }
        self.groups[own].ages = own_ages;
    }

    /// With no partial tag, the way is empty.
    #[inline(always)]
    pub fn mark(&mut self, set: usize, way: usize, partial_tag: Option<u8>) {
        let partial_tags =
            &mut self.groups[set * self.groups_in_a_set + way / GROUP_WAYS].partial_tags;
        let shift = way % GROUP_WAYS * 8;
        *partial_tags =
            *partial_tags & !(0xFF << shift) | u64::from(partial_tag.unwrap_or(EMPTY)) << shift;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernel::random::rng;
    use rand::RngExt;

    #[test]
    fn the_oldest_way_is_the_last_of_a_plain_list() {
        for ways in [1, 3, 8, 9, 16, 63, 64] {
            let (mut set, mut list) = (Ways::new(2, ways), (0..ways).collect::<Vec<_>>());
            let mut random = rng(1, "test", ways as u64);
            for _ in 0..500 {
                let way = list.remove(random.random_range(0..ways));
                list.insert(0, way);
                set.renew(1, way);
                assert_eq!(set.oldest(1), list[ways - 1]);
            }
        }
    }

    #[test]
    fn ways_that_share_a_partial_tag_are_told_apart_and_padding_is_never_offered() {
        let mut set = Ways::new(2, 11);
        for way in 0..11 {
            assert_eq!(set.first_empty(1), Some(way));
            set.mark(1, way, Some(0x80));
        }
        assert_eq!(set.first_empty(1), None);
        assert_eq!(set.find(1, 0x80, |way| way > 8), Some(9));
        assert_eq!(set.find(1, 0x81, |_| true), None);
    }
}
