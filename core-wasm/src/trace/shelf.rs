//! The traces that have been supplied to this thread. A script takes its own as it is compiled,
//! so a run never sees the shelf change.

use super::{Trace, TraceLine, TraceReference};
use std::cell::RefCell;
use std::rc::Rc;

thread_local! {
    static SHELF: RefCell<Vec<(TraceReference, Rc<Trace>)>> = RefCell::default();
}

pub fn supply(reference: TraceReference, trace: Rc<Trace>) {
    SHELF.with_borrow_mut(|shelf| {
        shelf.retain(|(known, _)| *known != reference);
        shelf.push((reference, trace));
    });
}

pub fn find(reference: &TraceReference) -> Option<Rc<Trace>> {
    SHELF.with_borrow(|shelf| Some(shelf.iter().find(|(known, _)| known == reference)?.1.clone()))
}

/// Forgets the traces that a script does not name.
pub fn keep_only(script: &str) {
    let lines = TraceLine::all_in(script);
    let is_named = |known: &TraceReference| lines.iter().any(|line| line.reference == *known);
    SHELF.with_borrow_mut(|shelf| shelf.retain(|(known, _)| is_named(known)));
}
