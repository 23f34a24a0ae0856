use super::{paper, parse, to_toml, update_toml};
use crate::protocol::{Axis, ChartSpec, Scenario, Site, Study, Variant};
use proptest::collection::{btree_map, vec};
use proptest::option;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn text() -> impl Strategy<Value = String> {
    "[a1 .\"'\\\\\n=#é{}]{0,6}"
}

fn axis() -> impl Strategy<Value = Axis> {
    let variant = (text(), option::of(text()), option::of(text()), btree_map(text(), text(), 0..3))
        .prop_map(|(label, preset, script, set)| Variant { label, preset, script, set });
    prop_oneof![
        (text(), vec(text(), 0..3), vec(text(), 0..3)).prop_map(|(name, settings, values)| Axis {
            name,
            settings,
            values,
            variants: vec![]
        }),
        (text(), vec(variant, 1..3)).prop_map(|(name, variants)| Axis {
            name,
            variants,
            ..Axis::default()
        }),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_printed_study_reads_back_the_same(
        axes in vec(axis(), 0..3),
        baseline in btree_map(text(), text(), 0..3),
        (script, x, metrics, log_y) in (text(), text(), vec(text(), 0..3), any::<bool>()),
        seeds in 1..4u32,
        (old_axes, old_baseline) in (vec(axis(), 0..3), btree_map(text(), text(), 0..3)),
    ) {
        let set = [("memory.size".into(), "1 MiB".into())].into();
        let scenario =
            Scenario { title: x.clone(), preset: "horus".into(), seed: "7".into(), script, set };
        let chart = ChartSpec { x, metrics, log_y, ..ChartSpec::default() };
        let study = Study { scenario, description: "Why".into(), seeds, axes, baseline, chart };
        prop_assert_eq!(&parse(&to_toml(&study)).unwrap().study, &study);

        let old = Study { axes: old_axes, baseline: old_baseline, ..Study::default() };
        let rewritten = update_toml(&study, &format!("# Mine\n{}", to_toml(&old)));
        prop_assert!(rewritten.contains("# Mine\n"));
        prop_assert_eq!(parse(&rewritten).unwrap().study, study);
    }
}

#[test]
fn mistakes_are_placed_on_their_line() {
    for (text, line, fix) in [
        ("format = 1\n[[axis]]\nsetting = 'a'\nvaleus = [1]", 4, "values"),
        ("format = 1\n\n[[axis]]\nvalues = [1]", 3, "setting"),
        ("format = 1\n[[axis]]\nname = 'a'\nvalues = [1,\n{ label = 'b' }]", 5, "label"),
        ("format = 1\n[chart]\nkind = 'bar'", 3, "bars"),
        ("format = 1\nseeds = -1", 2, "how many"),
    ] {
        let problem = parse(text).unwrap_err();
        assert_eq!(problem.site, Site::File { line }, "{text}");
        assert!(problem.fix.contains(fix), "{problem:?}");
    }
}

#[test]
fn a_figure_takes_what_it_leaves_out_from_the_one_it_is_like() {
    let text = "format = 1\nname = 'P'\ntitle = 'T'\nvenue = 'V'\nidea = 'I'
        [[figure]]\nname = 'a'\ntitle = 'A'\npreset = 'horus'\nscript = 'crash'
        set = { x = 1, y = 1 }
        axis = [{ setting = 'p', values = [1] }, { setting = 'q', values = [1] }]
        [[figure]]\nname = 'b'\ntitle = 'B'\nlike = 'a'\nset = { y = 2 }
        axis = [{ setting = 'r', values = [3] }, { setting = 'p', values = [2] }]";
    let study = paper::parse(text).unwrap().figures.remove(1).file.study;
    assert_eq!((&*study.scenario.preset, &*study.scenario.script), ("horus", "crash"));
    assert_eq!(study.scenario.set.values().collect::<Vec<_>>(), ["1", "2"]);
    let axes: Vec<_> = study.axes.iter().map(|axis| (&*axis.name, &*axis.values[0])).collect();
    assert_eq!(axes, [("p", "2"), ("q", "1"), ("r", "3")]);
}
