use crate::support::*;
use offchip_core::kernel::random::rng;
use offchip_core::protocol::{CacheContents, Event, EventKind, Frame, Place};
use rand::RngExt;

/// Plays every step in order, then checks that random seeks show the same frames.
pub fn assert_seeks_match_play(set: &str, script: &str) -> Vec<Frame> {
    let (mut simulation, steps) = finished(set, script);
    let played: Vec<Frame> = (0..=steps).map(|step| simulation.frame(step, None)).collect();
    let mut random = rng(1, "seeks", 0);
    for _ in 0..40 {
        let step = random.random_range(1..=steps);
        for step in [step, step - 1, step] {
            assert_eq!(simulation.frame(step, None), played[step as usize], "step {step}");
        }
    }
    played
}

fn busy_script() -> String {
    let mut program = Program::new(7, 128);
    program
        .commands(30)
        .push("flush all\ncapture old memory")
        .commands(20)
        .push("flush all\nreplay old\nread 0");
    program.script
}

#[test]
fn stepping_back_and_forward_gives_the_same_frames() {
    let played =
        assert_seeks_match_play(&format!("memory.tree.update=lazy {CRAMPED}"), &busy_script());
    for (step, frame) in played.iter().enumerate().skip(1) {
        assert_eq!(frame.events.last().unwrap().step, step as u64);
    }
}

#[test]
fn a_slot_fills_at_its_own_step_and_not_before() {
    let (mut simulation, _) = finished("", "read 0x40");
    let fill = simulation.find(EventKind::Fill, u64::MAX, false).unwrap();
    let mut labels = |step| {
        let CacheContents::Slots { slots } =
            simulation.frame(step, None).stage.caches.remove(0).contents
        else {
            panic!()
        };
        slots.into_iter().flatten().map(|slot| slot.label).collect::<Vec<_>>()
    };
    assert!(labels(fill - 1).is_empty());
    assert_eq!(labels(fill), ["0x40"]);
}

#[test]
fn jumps_land_where_a_plain_search_of_the_events_does() {
    let script = format!("workload uniform count=700 writes=0 footprint=256\n{}", busy_script());
    let (mut simulation, steps) = finished(CRAMPED, &script);
    let events: Vec<Event> =
        (1..=steps).map(|step| simulation.frame(step, None).events.pop().unwrap()).collect();
    for kind in [
        EventKind::Miss,
        EventKind::Evict,
        EventKind::Overflow,
        EventKind::Alarm,
        EventKind::Command,
    ] {
        let hits: Vec<u64> =
            events.iter().filter(|event| event.kind == kind).map(|event| event.step).collect();
        for from in (0..=steps).step_by(97).chain(hits.first().copied()) {
            assert_eq!(
                simulation.find(kind, from, true),
                hits.iter().copied().find(|&hit| hit > from)
            );
            assert_eq!(
                simulation.find(kind, from, false),
                hits.iter().copied().rfind(|&hit| hit < from)
            );
        }
    }
}

#[test]
fn a_long_run_shows_the_same_frame_however_it_is_reached() {
    let (mut simulation, steps) = finished("preset=horus", "workload uniform count=30000");
    let step = steps * 2 / 3;
    let direct = simulation.frame(step, None);
    for detour in [step - 1, step + 5000, 3, steps, step - 20_000] {
        simulation.frame(detour, None);
        assert_eq!(simulation.frame(step, None), direct);
    }
    assert_eq!(simulation.frame(steps, None).metrics, simulation.report().metrics);
}

#[test]
fn every_drawn_block_can_be_inspected_and_attacked() {
    for set in [
        "memory.protection=merkle memory.tree.arity=3",
        "preset=horus memory.protection=merkle",
        "memory.protection=none",
    ] {
        let (mut simulation, steps) = finished(set, "write 0x40 \"x\"\nflush 0x40");
        let rows = simulation.frame(steps, None).stage.memory.rows;
        for cell in rows.iter().flat_map(|row| &row.cells) {
            let inspection = simulation.frame(steps, Some(&cell.place)).inspection.unwrap();
            assert!(inspection.title.ends_with(&cell.label));
            let flip = inspection
                .actions
                .iter()
                .find(|action| action.script.starts_with("tamper"))
                .unwrap();
            let (mut attacked, steps) = finished(set, &flip.script);
            assert_eq!(attacked.frame(steps - 1, None).events.pop().unwrap().at, cell.place);
        }
        for part in ["llc", "data", "node", "attacker", "nonsense"] {
            simulation.frame(steps, Some(&Place::at(part, u64::MAX)));
        }
    }
}
