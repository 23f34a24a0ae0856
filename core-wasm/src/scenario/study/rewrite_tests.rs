use super::{parse, update_toml};
use crate::protocol::{Axis, Study, Variant};
use crate::scenario::file;

const FILE: &str = r#"# For the second chapter.
format = 1
title = 'Sizes'   # a working title
seed = 1
script = """
crash # in the script
"""

[set]
# As on our board.
"cache.levels" = 0x2 # two are enough
memory.size = "1 GiB"

# The sizes that we can buy.
[[axis]]
setting = "cache.llc.size"
values = ["1 MiB", "2 MiB"] # no larger

[[axis]]
name = "Scheme"
values = [
  { label = "A", set = { drain.scheme = "eadr" } }, # the old one
  # Ours:
  { label = "B" } # the new one
]

[chart] # for print
log_y = false
# The end.
"#;

fn changed(text: &str, change: impl FnOnce(&mut Study)) -> String {
    let mut study = parse(text).unwrap().study;
    change(&mut study);
    let new = update_toml(&study, text);
    assert_eq!(parse(&new).unwrap().study, study);
    new
}

#[test]
fn an_edit_touches_only_its_own_value() {
    assert_eq!(changed(FILE, |_| ()), FILE);
    let edited = changed(FILE, |study| {
        study.scenario.title = "Caches".into();
        study.scenario.set.insert("cache.levels".into(), "3".into());
        study.scenario.set.insert("memory.protection".into(), "ctr".into());
        study.axes[0].values.push("4 MiB".into());
        study.chart.log_y = true;
    });
    let expected = FILE
        .replace("'Sizes'", "\"Caches\"")
        .replace("0x2", "3")
        .replace("\"1 GiB\"\n", "\"1 GiB\"\nmemory.protection = \"ctr\"\n")
        .replace("\"2 MiB\"]", "\"2 MiB\", \"4 MiB\"]")
        .replace("false", "true");
    assert_eq!(edited, expected);
}

#[test]
fn comments_follow_what_they_describe() {
    let edited = changed(FILE, |study| {
        let variants = &mut study.axes[1].variants;
        variants[0].set.insert("drain.scheme".into(), "adr".into());
        variants.reverse();
        variants.push(Variant { label: "C".into(), preset: None, script: None, set: [].into() });
        study.axes.reverse();
    });
    let axes = r#"
[[axis]]
name = "Scheme"
values = [
  # Ours:
  { label = "B" }, # the new one
  { label = "A", set = { drain.scheme = "adr" } }, # the old one
  { label = "C" },
]

# The sizes that we can buy.
[[axis]]
setting = "cache.llc.size"
values = ["1 MiB", "2 MiB"] # no larger

[chart]"#;
    assert!(edited.contains(axes), "{edited}");
}

#[test]
fn the_comments_of_what_is_removed_move_to_the_end() {
    let edited = changed(FILE, |study| {
        study.scenario.set.remove("cache.levels");
        study.axes.remove(0);
    });
    let moved = "# As on our board.\n# two are enough\n# The sizes that we can buy.\n# no larger\n";
    assert!(edited.ends_with(&format!("log_y = false\n# The end.\n\n{moved}")), "{edited}");
}

#[test]
fn every_way_to_write_a_table_is_edited_in_place() {
    for settings in [
        "set = { cache = { levels = 1 } } # why\n",
        "set.cache.levels = 1 # why\n",
        "[set.cache]\r\nlevels = 1 # why\r\n",
        "axis = { name = 'x', values = 1 } # why\n",
        "[axis]\nname = 'x' # why\nvalues = 1\n",
        "axis = [{ name = 'x', values = 1 }] # why\n",
        "[[axis]]\nname = 'x' # why\n[[axis.values]]\nlabel = 'a'\n[axis.values.set]\nb = 1\n",
    ] {
        let edited = changed(&format!("\u{feff}format = 1\n{settings}"), |study| {
            study.scenario.set.insert("cache.levels".into(), "2".into());
            study.scenario.set.insert("memory.tree.update".into(), "lazy".into());
            study.baseline.insert("drain.scheme".into(), "adr".into());
            study.axes.insert(0, Axis { name: "y".into(), ..Axis::default() });
            study.seeds = 3;
        });
        assert!(edited.contains(" # why\n") && !edited.contains("preset"), "{edited}");
    }
}

#[test]
fn a_scenario_keeps_its_comments() {
    let text = "# Week 2\nformat = 1\nscript = 'read 0' # cold\n";
    let mut scenario = file::parse(text).unwrap().scenario;
    scenario.script = "read 0\nread 0\n".into();
    scenario.set.insert("cache.levels".into(), "1".into());
    assert_eq!(
        file::update_toml(&scenario, text),
        "# Week 2\nformat = 1\nscript = '''\nread 0\nread 0\n''' # cold\n\n[set]\ncache.levels = 1\n"
    );
}
