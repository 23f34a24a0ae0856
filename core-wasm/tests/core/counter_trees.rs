//! Trees of counters, against the Morphable Counters paper and a plain model.

use crate::support::*;
use offchip_core::kernel::random::rng;
use offchip_core::protocol::Outcome::*;
use rand::RngExt;

const MIB: f64 = (1 << 20) as f64;

#[test]
fn sizes_and_levels_at_16_gib_are_the_paper_s() {
    // Table III and Figure 17. SGX's levels follow from its arity: 8^9 is the first power over 2^25.
    for (design, counters, tree, levels) in [
        ("sgx", 2048.0, 292.0, 9.0),
        ("vault", 256.0, 8.5, 6.0),
        ("sc-64", 256.0, 4.0, 4.0),
        ("morphable", 128.0, 1.0, 3.0),
    ] {
        let metrics =
            run(&format!("preset=horus memory.size=16GiB memory.protection={design}"), "").metrics;
        assert_eq!(
            [metrics["memory.metadata_bytes.counter"] / MIB, metrics["memory.tree.levels"]],
            [counters, levels],
            "{design}"
        );
        assert!(
            (metrics["memory.metadata_bytes.tree"] / MIB / tree - 1.0).abs() < 0.02,
            "{design}"
        );
    }
}

/// A lazy tree over 16 GiB behind one 8-way LRU cache of 128 KiB, and nothing else.
struct PlainTree {
    arities: [u64; 2],
    /// The first number of each level, from the counter blocks up.
    firsts: Vec<u64>,
    /// Oldest first: a block's level and index, and whether it is dirty.
    sets: Vec<Vec<((usize, u64), bool)>>,
    /// For counter blocks, and for nodes.
    requests: [f64; 2],
}

impl PlainTree {
    fn new(per_block: u64, arities: [u64; 2]) -> Self {
        let (mut firsts, mut width) = (vec![0], (1 << 28) / per_block);
        while width > 1 {
            firsts.push(firsts[firsts.len() - 1] + width);
            width = width.div_ceil(arities[usize::from(firsts.len() > 2)]);
        }
        Self { arities, firsts, sets: vec![Vec::new(); 256], requests: [0.0; 2] }
    }

    fn touch_parent(&mut self, (level, index): (usize, u64), writes: bool) {
        if level + 1 < self.firsts.len() {
            self.touch((level + 1, index / self.arities[level.min(1)]), writes);
        }
    }

    fn touch(&mut self, block: (usize, u64), writes: bool) {
        let set = &mut self.sets[(self.firsts[block.0] + block.1) as usize % 256];
        let held = set.iter().position(|way| way.0 == block).map(|way| set.remove(way).1);
        set.push((block, writes || held == Some(true)));
        let evicted = (set.len() > 8).then(|| set.remove(0));
        if held.is_none() {
            self.requests[block.0.min(1)] += 1.0;
            self.touch_parent(block, false);
        }
        if let Some((dirty, true)) = evicted {
            self.requests[dirty.0.min(1)] += 1.0;
            self.touch_parent(dirty, true);
        }
    }
}

#[test]
fn traffic_is_that_of_a_plain_model() {
    const COUNT: u64 = 30_000;
    for (design, per_block, arities) in [
        ("sgx", 8, [8, 8]),
        ("sc-64", 64, [64, 64]),
        ("vault", 64, [32, 16]),
        ("morphable", 128, [128, 128]),
    ] {
        let (mut plain, mut random) = (PlainTree::new(per_block, arities), rng(1, "trees", 0));
        for _ in 0..COUNT {
            plain.touch((0, random.random_range(0..1 << 24) / per_block), random.random_bool(0.3));
        }
        let set = format!(
            "preset=horus fidelity=timing memory.size=16GiB memory.protection={design} memory.mac.place=ecc \
             cache.metadata.unified=true cache.metadata.size=128KiB cache.levels=1 cache.llc.size=1KiB"
        );
        let metrics = run(&set, &format!("workload uniform count={COUNT} footprint=1GiB")).metrics;
        for (kind, expected) in ["counter", "tree"].into_iter().zip(plain.requests) {
            let ours = metrics[&format!("memory.requests.{kind}")];
            assert!(
                (ours / expected - 1.0).abs() < 0.04,
                "{design}, {kind}: {ours} against {expected}"
            );
        }
    }
}

/// Overflows after a line of one block is written back for each of these positions.
fn overflows(design: &str, positions: impl IntoIterator<Item = u64>) -> f64 {
    let write = |position| format!("write {0} \"x\"\nflush {0}\n", position * 64);
    let script: String = positions.into_iter().map(write).collect();
    assert_honest(
        &format!("memory.size=1MiB memory.protection={design}"),
        &format!("{script}audit\nexpect ok"),
    )
    .metrics["memory.overflows"]
}

#[test]
fn overflows_come_when_the_paper_says() {
    assert_eq!([63, 64].map(|writes| overflows("sc-64", vec![0; writes])), [0.0, 1.0]);
    // Section V: 52 counters in use have four bits each, so the 67th write overflows.
    assert_eq!(
        [14, 15].map(|more| overflows("morphable", (0..52).chain(vec![0; more]))),
        [0.0, 1.0]
    );
    assert_eq!(overflows("morphable", vec![0; 2000]), 0.0);
    // Rebasing takes three-bit counters through any number of even sweeps, until a base is full.
    assert_eq!(overflows("morphable", (0..128 * 20).map(|write| write % 128)), 0.0);
}

#[test]
fn a_node_overflows_at_every_level_and_launders_no_child() {
    let set = "memory.protection=sc-64 memory.tree.arity=2 memory.tree.minor_bits=1";
    let rewrites = "write 0 \"x\"\nflush all\n".repeat(2);
    let metrics = assert_honest(
        set,
        &format!("write 0x400 \"kept\"\nflush all\nmetrics reset\n{rewrites}audit\nexpect ok"),
    )
    .metrics;
    assert!(metrics["memory.tree.overflows"] >= metrics["memory.tree.levels"]);
    assert!((1.0..metrics["memory.requests"]).contains(&metrics["memory.overflow_requests"]));
    let script = format!(
        "capture old line 0x400\nwrite 0x400 \"new\"\nflush all\nreplay old\n{rewrites}read 0x400"
    );
    assert_eq!(last_outcome(set, &script), Detected);
}

#[test]
fn every_bit_of_a_counter_block_and_of_a_node_is_guarded() {
    for design in ["sgx", "vault", "morphable"] {
        for target in ["counter", "node 1"] {
            let flip = |bit: usize| {
                format!("tamper {target} 0x40 byte {} xor {}\n", bit / 8, 1 << (bit % 8))
            };
            let flips: String = (0..512)
                .map(flip)
                .map(|flip| format!("{flip}read 0x40\n{flip}read 0x40\nflush all\n"))
                .collect();
            let found = outcomes(
                &format!("memory.protection={design}"),
                &format!("write 0x40 \"x\"\nflush all\n{flips}"),
            );
            assert!(found == [Detected, Ok].repeat(512), "{design} {target}");
        }
    }
}

#[test]
fn overflows_amid_evictions_and_crashes_lose_no_block_s_mac() {
    let tree = "memory.protection=sc-64 memory.tree.arity=4 memory.tree.minor_bits=1 memory.counters.per_block=4";
    for (seed, way) in (0..12).zip(["none", "strict", "anubis"].into_iter().cycle()) {
        let mut program = Program::new(seed, 128);
        for _ in 0..4 {
            program.commands(120).push("flush all\ncrash\nrecover");
        }
        let caches = if seed < 6 { "cache.metadata.size=128 cache.metadata.ways=1" } else { "" };
        let set = format!("{tree} {caches} drain.scheme=adr memory.persistence={way}");
        assert_honest(&set, &program.read_everything().script);
    }
}

#[test]
fn a_block_whose_parent_fails_as_it_leaves_keeps_its_value() {
    let set =
        "memory.protection=sgx cache.metadata.unified=false cache.tree.size=64 cache.tree.ways=1";
    // The far read evicts the parent, and leaves the dirty counter block in its own cache.
    let script = "write 0 \"kept\"\nflush 0\nread 0x1fc0\ntamper node 1 0\nflush all\n\
                  read 0\nexpect value \"kept\"";
    let report = run(set, script);
    let found: Vec<_> = report.results.iter().map(|result| result.outcome).collect();
    assert_eq!(found, [Ok, Detected, Ok]);
    assert!(report.expectations[0].passed);
}
