//! The attack finder, against breaks that are known by hand and against ordinary runs.

use crate::support::*;
use offchip_core::finder::{Search, game};
use offchip_core::protocol::Goal::{self, *};
use offchip_core::protocol::{GoalReport, Outcome, SearchOptions, SearchReport, SearchState};

fn search(set: &str, options: SearchOptions) -> SearchReport {
    Search::new(&scenario(set, ""), &options).unwrap().advance(u64::MAX).unwrap()
}

fn seek(set: &str, goal: Goal) -> GoalReport {
    search(set, SearchOptions { goals: Some(vec![goal]), ..Default::default() }).goals.remove(0)
}

fn to_depth(depth: u32) -> SearchOptions {
    SearchOptions { depth: Some(depth), ..Default::default() }
}

#[test]
fn it_finds_the_known_breaks_and_the_part_that_lets_each_through() {
    for (set, goal, outcome, needed, part) in [
        ("memory.protection=ctr", Corrupt, Outcome::Corrupt, "tamper", "MAC"),
        ("memory.protection=ctr", PadReuse, Outcome::Leaked, "counter", "MAC"),
        ("memory.protection=ctr-mac", Stale, Outcome::Stale, "replay", "Tree"),
        ("storage.protection=dm-integrity", Stale, Outcome::Stale, "disk read", "Storage"),
        ("memory.tree.root=in-memory", Stale, Outcome::Stale, "replay", "Tree"),
        ("memory.mac.address=false", Corrupt, Outcome::Corrupt, "splice", "MAC"),
        ("drain.scheme=adr", LostWrite, Outcome::Detected, "crash", "Persistence"),
        ("memory.protection=ctr drain.scheme=eadr-plain", Leak, Outcome::Leaked, "crash", "Drain"),
        ("memory.protection=none", Corrupt, Outcome::Corrupt, "tamper", "MAC"),
        ("memory.protection=none", Stale, Outcome::Stale, "replay", "Tree"),
        ("memory.verify=speculative", Corrupt, Outcome::Corrupt, "tamper", "Checks"),
    ] {
        let found = seek(set, goal);
        assert!(
            found.found && !found.promised && found.script.contains(needed),
            "{set}: {found:?}"
        );
        assert_eq!(last_outcome(set, &found.script), outcome, "{set}");
        let story = found.story.unwrap();
        assert_eq!(story.culprit.unwrap().part, part, "{set}");
        assert!(run(set, &story.lesson).expectations.iter().all(|check| check.passed), "{set}");
    }
}

#[test]
fn a_battery_that_is_run_down_is_an_attack_and_one_that_is_too_small_is_not() {
    let small = seek("drain.battery=0J", FalseAlarm);
    assert!(small.found && !small.promised && !small.script.contains("battery"), "{small:?}");
    let options = SearchOptions { goals: Some(vec![FalseAlarm]), ..to_depth(3) };
    assert!(!search("", options).goals[0].found);
    let script = |charge| format!("write 0x40 \"x\"\ncrash battery={charge}\nrecover");
    assert_eq!(last_outcome("", &script("1 nJ")), Outcome::Detected);
    assert_eq!(last_outcome("", &script("1J")), Outcome::Ok);
    assert_eq!(last_outcome("drain.battery=1nJ", &script("1J")), Outcome::Detected);
}

#[test]
fn the_loss_of_a_write_that_was_never_flushed_is_no_break() {
    let goals =
        search("memory.protection=bmt drain.scheme=adr memory.persistence=strict", to_depth(4))
            .goals;
    assert!(goals.iter().all(|goal| !goal.found), "{goals:?}");
    // Nor does a flush make a write durable that was refused.
    let moves = [
        "tamper data 0x80",
        "write 0x80",
        "flush all",
        "tamper data 0x80",
        "write 0x80",
        "cut the power",
        "recover",
        "read 0x80",
    ];
    let machine = scenario("drain.scheme=adr memory.persistence=strict", "");
    assert_eq!(game(&machine, &moves.map(String::from)).unwrap().reached, []);
}

#[test]
fn a_shallow_pass_finds_no_broken_promise_in_any_named_design() {
    let designs =
        choices("memory.protection").into_iter().map(|name| format!("memory.protection={name}"));
    let drains = choices("drain.scheme").into_iter().flat_map(|name| {
        ["bmt", "ctr"].map(|memory| {
            format!("drain.scheme={name} memory.protection={memory} memory.tree.update=lazy")
        })
    });
    let persistences = choices("memory.persistence")
        .into_iter()
        .map(|name| format!("drain.scheme=adr memory.persistence={name}"));
    let disks =
        choices("storage.protection").into_iter().map(|name| format!("storage.protection={name}"));
    let all = designs.chain(drains).chain(persistences).chain(disks);
    for set in all.filter(|set| Search::new(&scenario(set, ""), &to_depth(1)).is_ok()) {
        let depth = if set.starts_with("storage") { 2 } else { 3 };
        let report = search(&set, SearchOptions { walks: Some(20), ..to_depth(depth) });
        let broken: Vec<_> =
            report.goals.iter().filter(|goal| goal.found && goal.promised).collect();
        assert!(broken.is_empty(), "{set}: {broken:?}");
    }
}

#[test]
fn merging_states_changes_no_result() {
    for (set, depth) in [
        ("memory.protection=ctr-mac", 4),
        ("memory.protection=ctr drain.scheme=adr", 4),
        ("drain.scheme=horus-slm memory.tree.update=lazy", 3),
        ("storage.protection=dm-crypt memory.protection=tme", 3),
    ] {
        let begin = || Search::new(&scenario(set, ""), &to_depth(depth)).unwrap();
        let [merged, whole] = [begin(), begin().without_merging()]
            .map(|mut search| search.advance(u64::MAX).unwrap());
        let results = |report: &SearchReport| {
            let goals = report.goals.iter().map(|goal| (goal.found, goal.promised, goal.depth));
            // Were unequal states merged, some that follow them would be missing.
            (
                goals.collect::<Vec<_>>(),
                report.covered.iter().map(|search| search.states).collect::<Vec<_>>(),
            )
        };
        assert_eq!(results(&merged), results(&whole), "{set}");
        assert!(merged.states < whole.states, "{set}");
    }
}

#[test]
fn at_its_memory_bound_it_stops_and_says_what_it_covered() {
    let report = search("", SearchOptions { states: Some(2000), ..to_depth(9) });
    assert_eq!(report.state, SearchState::Stopped);
    assert_eq!(report.covered.iter().map(|search| search.states).sum::<u64>(), 2000);
    let least = report.covered.iter().map(|search| search.depth).min().unwrap();
    assert!((1..9).contains(&least) && report.goals.iter().all(|goal| goal.depth == least));
}

#[test]
fn following_its_hints_wins_a_game_at_par() {
    let (machine, mut moves) = (scenario("memory.protection=ctr-mac", ""), Vec::new());
    let hint = |moves: &[String]| {
        let options = SearchOptions {
            goals: Some(vec![Stale]),
            game: Some(moves.into()),
            ..Default::default()
        };
        Search::new(&machine, &options).unwrap().advance(u64::MAX).unwrap().goals.remove(0)
    };
    assert_eq!(hint(&[]).depth, 4);
    for _ in 0..4 {
        assert!(!game(&machine, &moves).unwrap().reached.contains(&Stale));
        moves.push(hint(&moves).story.unwrap().moves.remove(0).name);
    }
    let won = game(&machine, &moves).unwrap();
    assert!(won.reached.contains(&Stale));
    assert_eq!(last_outcome("memory.protection=ctr-mac", &won.script), Outcome::Stale);
    assert!(game(&machine, &["recover".into()]).unwrap_err()[0].cause.contains("Move 1"));
}

#[test]
fn scan_pads_sees_a_pad_that_a_rolled_back_counter_repeats() {
    let script = "capture old counter 0\nwrite 0 \"first\"\nflush all\nreplay old\nwrite 0 \"second\"\nflush all\nscan pads";
    assert_eq!(last_outcome("memory.protection=ctr", script), Outcome::Leaked);
    assert_eq!(last_outcome("memory.protection=bmt", script), Outcome::Hidden);
}
