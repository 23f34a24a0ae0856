//! The array and the ring-buffer queue.

use super::{Heap, WORD};

/// A line for the queue's head and tail.
pub const QUEUE_HEADER: u64 = 64;

/// Swaps two elements. One that was never written gets `content` first.
pub fn swap(heap: &mut Heap, array: u64, first: u64, second: u64, content: u64) {
    let [first, second] = [first, second].map(|index| array + index * heap.value_bytes);
    for (a, b) in heap.words(first).zip(heap.words(second)) {
        let words = [a, b].map(|address| {
            Some(heap.load(address)).filter(|&word| word != 0).unwrap_or(content ^ address)
        });
        heap.store(a, words[1]);
        heap.store(b, words[0]);
    }
}

pub fn push_or_pop(heap: &mut Heap, queue: u64, capacity: u64, prefers_push: bool, content: u64) {
    let (head, tail) = (heap.load(queue), heap.load(queue + WORD));
    let slot =
        |position: u64, heap: &Heap| queue + QUEUE_HEADER + position % capacity * heap.value_bytes;
    if head == tail || (prefers_push && tail - head < capacity) {
        heap.write_value(slot(tail, heap), content);
        heap.store(queue + WORD, tail + 1);
    } else {
        heap.words(slot(head, heap)).for_each(|address| _ = heap.load(address));
        heap.store(queue, head + 1);
    }
}
