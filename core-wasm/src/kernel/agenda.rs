use super::Time;
use std::cmp::Ordering;
use std::collections::BinaryHeap;

/// Actions waiting to happen, ordered by time and then by when they were scheduled.
#[derive(Clone)]
pub struct Agenda<A> {
    entries: BinaryHeap<Entry<A>>,
    scheduled: u64,
}

#[derive(Clone)]
struct Entry<A> {
    order: (Time, u64),
    action: A,
}

impl<A> Default for Agenda<A> {
    fn default() -> Self {
        Self { entries: BinaryHeap::new(), scheduled: 0 }
    }
}

impl<A> Agenda<A> {
    pub fn schedule(&mut self, at: Time, action: impl Into<A>) {
        self.scheduled += 1;
        self.entries.push(Entry { order: (at, self.scheduled), action: action.into() });
    }

    pub fn next_time(&self) -> Option<Time> {
        self.entries.peek().map(|entry| entry.order.0)
    }

    pub fn pop(&mut self) -> Option<(Time, A)> {
        self.entries.pop().map(|entry| (entry.order.0, entry.action))
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&A) -> bool) {
        self.entries.retain(|entry| keep(&entry.action));
    }
}

impl<A> Ord for Entry<A> {
    fn cmp(&self, other: &Self) -> Ordering {
        other.order.cmp(&self.order)
    }
}

impl<A> PartialOrd for Entry<A> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<A> PartialEq for Entry<A> {
    fn eq(&self, other: &Self) -> bool {
        self.order == other.order
    }
}

impl<A> Eq for Entry<A> {}
