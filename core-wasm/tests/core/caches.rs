use crate::support::*;
use proptest::prelude::*;

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn misses_and_write_backs_equal_a_plain_lru_model(
        sets in 1..6usize,
        ways in 1..13usize,
        accesses in prop::collection::vec((0..100usize, any::<bool>()), 300),
    ) {
        let mut model: Vec<Vec<(usize, bool)>> = vec![Vec::new(); sets];
        let (mut misses, mut write_backs, mut script) = (0.0, 0.0, String::new());
        for (line, is_write) in accesses {
            let set = &mut model[line % sets];
            let was_dirty = set.iter().position(|held| held.0 == line).map(|found| set.remove(found).1);
            misses += f64::from(was_dirty.is_none());
            set.push((line, is_write || was_dirty == Some(true)));
            if set.len() > ways {
                write_backs += f64::from(set.remove(0).1);
            }
            script += &if is_write { format!("write {} \"x\"\n", line * 64) } else { format!("read {}\n", line * 64) };
        }
        let set = format!("memory.protection=none cache.llc.size={} cache.llc.ways={ways}", sets * ways * 64);
        let metrics = run(&set, &script).metrics;
        prop_assert_eq!(metrics["cache.llc.misses"], misses);
        prop_assert_eq!(metrics["memory.reads"], misses);
        prop_assert_eq!(metrics["memory.writes"], write_backs);
    }
}

#[test]
fn each_generator_touches_what_its_name_says() {
    let misses = |workload: &str| {
        run("preset=horus", &format!("workload {workload} footprint=1MiB")).metrics["cache.llc.misses"]
    };
    assert_eq!(misses("sequential count=20000"), 16384.0);
    assert_eq!(misses("strided stride=4KiB count=20000"), 16384.0);
    assert_eq!(misses("chase count=16384"), 16384.0);
    let distinct = 16384.0 * (1.0 - (-1.0f64).exp());
    assert!((misses("uniform count=16384") / distinct - 1.0).abs() < 0.02);
    let harmonic: f64 = (1..=16384).map(|rank| 1.0 / f64::from(rank)).sum();
    let seen = |rank: i32| 1.0 - (1.0 - 1.0 / (f64::from(rank) * harmonic)).powi(16384);
    assert!(
        (misses("zipf skew=1 count=16384") / (1..=16384).map(seen).sum::<f64>() - 1.0).abs() < 0.04
    );

    let stores = run("", "workload uniform count=10000 writes=25%").metrics["core.accesses.stores"];
    assert!((stores - 2500.0).abs() < 150.0);
}
