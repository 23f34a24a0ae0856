//! A red-black tree. A node is a line with its key, colour and children, followed by its value.

use super::{Heap, WORD};
use crate::memory::LINE_BYTES;

const RED: u64 = 1;
const BLACK: u64 = 0;

fn colour(node: u64) -> u64 {
    node + WORD
}

fn child(node: u64, right: bool) -> u64 {
    node + (2 + u64::from(right)) * WORD
}

fn is_red(heap: &mut Heap, node: u64) -> bool {
    node != 0 && heap.load(colour(node)) == RED
}

/// Lifts the child on one side of the node that `link` points to into its place.
fn rotate(heap: &mut Heap, link: u64, right: bool) -> u64 {
    let node = heap.load(link);
    let lifted = heap.load(child(node, right));
    heap.copy(child(lifted, !right), child(node, right));
    heap.store(child(lifted, !right), node);
    heap.store(link, lifted);
    lifted
}

/// A node on the way down: the link to it, the node, and the side taken from it.
type Turn = (u64, u64, bool);

fn rebalance(heap: &mut Heap, mut path: Vec<Turn>) {
    while let [.., (top_link, grandparent, side), (parent_link, parent, next_side)] = path[..] {
        if !is_red(heap, parent) {
            return;
        }
        heap.store(colour(grandparent), RED);
        let uncle = heap.load(child(grandparent, !side));
        if !is_red(heap, uncle) {
            if next_side != side {
                rotate(heap, parent_link, next_side);
            }
            let top = rotate(heap, top_link, side);
            return heap.store(colour(top), BLACK);
        }
        heap.store(colour(parent), BLACK);
        heap.store(colour(uncle), BLACK);
        path.truncate(path.len() - 2);
    }
}

/// The address of a key's value, which is added if it is new.
pub fn entry(heap: &mut Heap, root_link: u64, key: u64) -> u64 {
    let (mut link, mut path) = (root_link, Vec::new());
    while let node @ 1.. = heap.load(link) {
        let found = heap.load(node);
        if found == key {
            return node + LINE_BYTES;
        }
        path.push((link, node, key > found));
        link = child(node, key > found);
    }
    let node = heap.allocate(LINE_BYTES + heap.value_bytes);
    heap.store(node, key);
    heap.store(colour(node), RED);
    heap.store(link, node);
    rebalance(heap, path);
    let root = heap.load(root_link);
    if is_red(heap, root) {
        heap.store(colour(root), BLACK);
    }
    node + LINE_BYTES
}
