//! Random programs against a plain map.

use crate::support::*;
use proptest::prelude::*;
use proptest::sample::select;

pub fn memory_shapes() -> impl Strategy<Value = String> {
    let update = select(&["eager", "lazy"]);
    let shape = select(&[
        "",
        CRAMPED,
        "cache.levels=3 cache.tree.size=64 cache.tree.ways=1",
        "cache.levels=3 cache.inclusive=false core.outstanding_misses=4",
        "cache.levels=2 cache.replacement=random memory.tree.arity=3 memory.counters.per_block=5",
        "memory.tree.arity=16 memory.counters.per_block=1 cache.tree.ways=1",
        "memory.counters.kind=monolithic cache.llc.size=768 cache.llc.ways=6 machine.overlap=false",
        "memory.metadata.write_through=true cache.replacement=fifo",
    ]);
    (update, shape).prop_map(|(update, shape)| format!("memory.tree.update={update} {shape}"))
}

fn machines() -> impl Strategy<Value = String> {
    (select(choices("memory.protection")), memory_shapes())
        .prop_map(|(name, shape)| format!("memory.protection={name} {shape}"))
        .prop_filter("refused", |set| is_allowed(set))
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn every_machine_reads_what_a_plain_map_holds(set in machines(), seed: u64) {
        let mut program = Program::new(seed, 128);
        program.commands(250).push("flush all").read_everything();
        assert_honest(&set, &program.script);
    }

    #[test]
    fn both_fidelities_give_the_same_counts_and_times(set in machines(), seed: u64) {
        let mut program = Program::new(seed, 128);
        program.commands(60).push("workload zipf count=200 writes=60%\nworkload chase count=50\nflush all");
        let (real, real_steps) = finished(&format!("{set} fidelity=real"), &program.script);
        let (timing, timing_steps) = finished(&format!("{set} fidelity=timing"), &program.script);
        let (real, timing) = (real.report(), timing.report());
        prop_assert_eq!(counts_and_times(&real), counts_and_times(&timing));
        prop_assert_eq!(real_steps, timing_steps);
    }
}

#[test]
fn cramped_machines_do_overflow_and_cascade() {
    for protection in COUNTER_MODES {
        for seed in 0..10 {
            let mut program = Program::new(seed, 128);
            program.commands(600).read_everything();
            let set = format!("memory.protection={protection} memory.tree.update=lazy {CRAMPED}");
            let metrics = assert_honest(&set, &program.script).metrics;
            assert!(
                metrics["memory.overflows"] > 0.0 && metrics["cache.counter.writebacks"] > 50.0
            );
        }
    }
}

#[test]
fn workloads_on_the_largest_memory_read_back_right() {
    let set = "preset=horus memory.size=1TiB cache.llc.size=64KiB cache.levels=1 fidelity=real";
    let script = "workload uniform count=3000 writes=50%\nworkload zipf count=5000 skew=1.2\nflush all\nworkload zipf count=2000 skew=1.2";
    let metrics = assert_honest(set, script).metrics;
    assert_eq!(metrics["reads.ok"], metrics["core.accesses.loads"]);
}
