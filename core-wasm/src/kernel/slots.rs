use super::Time;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The entries of a queue, each of which is held until a time. They may come free in any order.
#[derive(Clone)]
pub struct Slots {
    count: usize,
    held: BinaryHeap<Reverse<Time>>,
    free_at: Time,
}

impl Slots {
    pub fn new(count: u64) -> Self {
        Self { count: count as usize, held: BinaryHeap::new(), free_at: Time::ZERO }
    }

    /// When there is room for one more.
    #[inline(always)]
    pub fn free_at(&self) -> Time {
        self.free_at
    }

    /// Takes the entry that comes free first.
    #[inline(never)]
    pub fn hold_until(&mut self, time: Time) {
        if self.held.len() < self.count {
            self.held.push(Reverse(time));
        } else if let Some(mut first) = self.held.peek_mut() {
            *first = Reverse(time);
        }
        if self.held.len() == self.count {
            self.free_at = self.held.peek().map_or(Time::ZERO, |first| first.0);
        }
    }

    pub fn clear(&mut self) {
        *self = Self::new(self.count as u64);
    }
}
