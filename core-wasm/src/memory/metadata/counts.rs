use crate::kernel::{Metrics, Time, ratio};
use crate::memory::design::{CounterFormat, Design};
use crate::protocol::Unit;

/// What the parts of a design have done, beyond their requests and their hashes.
#[derive(Clone, Copy, Default)]
pub struct Counts {
    /// In counter blocks, and in nodes.
    pub overflows: [u64; 2],
    pub overflow_requests: u64,
    pub repacks: u64,
    pub prefetched: u64,
    pub speculated: u64,
    /// For how long, in all, the core had those lines unchecked.
    pub unchecked: Time,
}

impl Counts {
    pub fn metrics(this: Option<(&Self, &Design)>, out: &mut Metrics) {
        let when = |applies: fn(&Design) -> bool| {
            this.filter(|(_, design)| applies(design)).map(|this| this.0)
        };
        let (all, morphs) = (
            when(|_| true),
            when(|design| {
                let nodes = design.tree.and_then(|tree| tree.counters).into_iter().flatten();
                nodes
                    .chain(design.counters)
                    .any(|format| matches!(format, CounterFormat::Morphable { .. }))
            }),
        );
        let help = "Minor counters that overflowed, each re-encrypting the lines that share their major or base.";
        out.count("memory.overflows", "Counter overflows", help, all.map(|c| c.overflows[0]));
        let counting = when(|design| design.tree.is_some_and(|tree| tree.counters.is_some()));
        let help = "Overflows in a counter tree's nodes, each giving the node's children new MACs.";
        out.count(
            "memory.tree.overflows",
            "Node overflows",
            help,
            counting.map(|c| c.overflows[1]),
        );
        let help = "Those of the memory requests that overflows of either kind made.";
        out.count(
            "memory.overflow_requests",
            "Requests for overflows",
            help,
            all.map(|c| c.overflow_requests),
        );
        let help = "Changes of format and rebasings of morphable counters, which cost no request.";
        out.count(
            "memory.counters.repacks",
            "Counter blocks repacked",
            help,
            morphs.map(|c| c.repacks),
        );
        let prefetched = all.map(|c| c.prefetched).filter(|&count| count > 0);
        out.count(
            "memory.counters.prefetched",
            "Counter blocks prefetched",
            "Those fetched before any read asked for them.",
            prefetched,
        );
        let window = when(|design| design.speculates)
            .and_then(|c| ratio(c.unchecked.ns(), c.speculated as f64));
        let help = "The mean time for which the core has a line before its last check is done.";
        out.add("memory.speculation.window_ns", "Window of speculation", help, Unit::Ns, window);
    }
}
