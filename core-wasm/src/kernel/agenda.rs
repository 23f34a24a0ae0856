use super::Time;
use std::cmp::Ordering;
use std::collections::BinaryHeap;

/// Actions waiting to happen, ordered by time and then by when they were scheduled.
#[derive(Clone)]
pub struct Agenda<A> {
    /// When present, it comes before all the others. Most actions go no further than here.
    first: Option<Entry<A>>,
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
        Self { first: None, entries: BinaryHeap::new(), scheduled: 0 }
    }
}

impl<A> Agenda<A> {
    #[inline(always)]
    pub fn schedule(&mut self, at: Time, action: A) {
        self.scheduled += 1;
        let entry = Entry { order: (at, self.scheduled), action };
        let is_first = self.next_time().is_none_or(|next| at < next);
        if let Some(later) = if is_first { self.first.replace(entry) } else { Some(entry) } {
            self.entries.push(later);
        }
    }

    #[inline]
    pub fn next_time(&self) -> Option<Time> {
        self.first.as_ref().or(self.entries.peek()).map(|entry| entry.order.0)
    }

    #[inline]
    pub fn pop(&mut self) -> Option<(Time, A)> {
        let entry = self.first.take().or_else(|| self.entries.pop())?;
        Some((entry.order.0, entry.action))
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&A) -> bool) {
        self.first.take_if(|entry| !keep(&entry.action));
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
