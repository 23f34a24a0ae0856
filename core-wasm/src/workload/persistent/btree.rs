//! A B-tree that splits full nodes on the way down. A node holds its key count, then up to seven
//! keys, their values' addresses, and eight children.

use super::{Heap, WORD};

const KEYS: u64 = 7;
const MIDDLE: u64 = KEYS / 2;
const NODE_BYTES: u64 = (2 + 3 * KEYS) * WORD;

fn key_at(node: u64, position: u64) -> u64 {
    node + (1 + position) * WORD
}

fn value_at(node: u64, position: u64) -> u64 {
    key_at(node, KEYS + position)
}

fn child_at(node: u64, position: u64) -> u64 {
    key_at(node, 2 * KEYS + position)
}

fn copy_item(heap: &mut Heap, from: (u64, u64), to: (u64, u64)) {
    heap.copy(key_at(from.0, from.1), key_at(to.0, to.1));
    heap.copy(value_at(from.0, from.1), value_at(to.0, to.1));
}

/// Moves a node's items from `position` one place up, with the children to their right.
fn open_gap(heap: &mut Heap, node: u64, position: u64, has_children: bool) {
    let count = heap.load(node);
    for moved in (position..count).rev() {
        copy_item(heap, (node, moved), (node, moved + 1));
        if has_children {
            heap.copy(child_at(node, moved + 1), child_at(node, moved + 2));
        }
    }
    heap.store(node, count + 1);
}

fn split_child(heap: &mut Heap, parent: u64, position: u64, child: u64) {
    let sibling = heap.allocate(NODE_BYTES);
    for moved in 0..MIDDLE {
        copy_item(heap, (child, MIDDLE + 1 + moved), (sibling, moved));
    }
    for moved in 0..=MIDDLE {
        heap.copy(child_at(child, MIDDLE + 1 + moved), child_at(sibling, moved));
    }
    heap.store(sibling, MIDDLE);
    heap.store(child, MIDDLE);
    open_gap(heap, parent, position, true);
    copy_item(heap, (child, MIDDLE), (parent, position));
    heap.store(child_at(parent, position + 1), sibling);
}

/// The address of a key's value, which is added if it is new.
pub fn entry(heap: &mut Heap, root_link: u64, key: u64) -> u64 {
    let mut node = heap.load(root_link);
    if node == 0 || heap.load(node) == KEYS {
        let old_root = std::mem::replace(&mut node, heap.allocate(NODE_BYTES));
        heap.store(child_at(node, 0), old_root);
        heap.store(root_link, node);
    }
    loop {
        let count = heap.load(node);
        let not_less = (0..count)
            .map(|position| (position, heap.load(key_at(node, position))))
            .find(|found| found.1 >= key);
        let position = match not_less {
            Some((position, found)) if found == key => return heap.load(value_at(node, position)),
            other => other.map_or(count, |found| found.0),
        };
        match heap.load(child_at(node, position)) {
            0 => {
                let value = heap.allocate(heap.value_bytes);
                open_gap(heap, node, position, false);
                heap.store(key_at(node, position), key);
                heap.store(value_at(node, position), value);
                return value;
            }
            child if heap.load(child) == KEYS => split_child(heap, node, position, child),
            child => node = child,
        }
    }
}
