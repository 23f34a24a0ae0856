mod attacks;
mod checks;
mod faults;
mod mixed;
mod numbers;
mod queued;

use offchip_core::commands::script::Script;
use offchip_core::protocol::RunState;
use offchip_core::simulation::Run;
use std::rc::Rc;

const SHIELDS: [&str; 3] = ["d-shield", "d-shield-hyb", "d-shield-pro"];
const PROTECTIONS: [&str; 6] =
    ["none", "dm-crypt", "dm-integrity", "d-shield", "d-shield-hyb", "d-shield-pro"];

/// One-block metadata caches, a one-sector block buffer, and counters that overflow at once.
const TIGHT: &str = "storage.cmac_cache.size=512 storage.cmac_cache.ways=1 \
    storage.tree_cache.size=512 storage.tree_cache.ways=1 storage.tree.arity=2 \
    storage.tag_cache.size=512 storage.tag_cache.ways=1 storage.buffer.sectors=1 \
    storage.memory_cache.size=1KiB memory.counters.minor_bits=1 memory.tree.update=lazy";
/// Several queues, PRP lists, and sectors that straddle pages.
const WIDE: &str = "drive.size=128KiB nvme.queues=2 nvme.max_transfer=3KiB nvme.buffer_offset=192 \
    pcie.payload=128 drive.buffer.size=0";

/// A run that a test steps by hand.
fn begin(set: &str, script: &str) -> Run {
    let script = Script::compile(&crate::support::scenario(set, script));
    assert_eq!(script.analysis.problems, []);
    Run::new(Rc::new(script))
}

/// Runs to the end, which must come soon.
fn finish(run: &mut Run) {
    assert!((0..1_000_000).any(|_| !run.unit()), "the run does not end");
    assert_eq!(run.state, RunState::Finished, "{:?}", run.problem);
}
