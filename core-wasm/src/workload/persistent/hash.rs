//! A chained hash table. A node is a line with its key and its link, followed by its value.

use super::{Heap, WORD};
use crate::memory::LINE_BYTES;

/// The address of a key's value, which is added if it is new.
pub fn entry(heap: &mut Heap, table: u64, buckets: u64, key: u64) -> u64 {
    let mut link = table + (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 24) % buckets * WORD;
    loop {
        let mut node = heap.load(link);
        if node == 0 {
            node = heap.allocate(LINE_BYTES + heap.value_bytes);
            heap.store(node, key);
            heap.store(link, node);
        } else if heap.load(node) != key {
            link = node + WORD;
            continue;
        }
        return node + LINE_BYTES;
    }
}
