//! The timetables against JEDEC's rules, stated pair by pair and searched cycle by cycle.

use super::bus::{Burst, Bus};
use super::rank::Rank;
use super::*;
use crate::kernel::random::rng;
use rand::RngExt;

const STANDARDS: [&Standard; 2] = [&DDR4_3200, &DDR5_4800];

fn may_follow(ddr: &Standard, first: Burst, then: Burst) -> bool {
    let (gap, idle) = (then.start - first.start, then.start - first.start - ddr.burst);
    let same_rank = first.rank == then.rank;
    let same_group = same_rank && first.group == then.group;
    let ccd = if first.is_write { ddr.ccd_l_wr } else { ddr.ccd_l };
    // The controller drives the bus for every write, and the rank for a read.
    let driver = |burst: Burst| (!burst.is_write).then_some(burst.rank);
    let reads_after_write = same_rank && first.is_write && !then.is_write;
    idle >= if driver(first) == driver(then) { 0 } else { ddr.rtrs }
        && (!same_group || first.is_write != then.is_write || gap >= ccd)
        && (!reads_after_write || idle - ddr.cl >= ddr.wtr[usize::from(same_group)])
}

fn may_share_a_bus(ddr: &Standard, a: Burst, b: Burst) -> bool {
    may_follow(ddr, a, b) || may_follow(ddr, b, a)
}

#[test]
fn a_burst_gets_the_first_cycle_that_breaks_no_rule() {
    for ddr in STANDARDS {
        let (mut bus, mut all, mut random) = (Bus::default(), Vec::new(), rng(1, "bus", 0));
        for now in (0..1200).map(|n| n * 4 * ddr.burst) {
            let asked = Burst {
                start: now + random.random_range(0..40 * ddr.burst) * random.random_range(0..2),
                is_write: random.random_bool(0.3),
                rank: random.random_range(0..2),
                group: random.random_range(0..2),
            };
            all.retain(|old: &Burst| old.start > now - 200);
            let fits = |burst: &Burst| all.iter().all(|&old| may_share_a_bus(ddr, old, *burst));
            let first = (asked.start..).map(|start| Burst { start, ..asked }).find(fits).unwrap();
            assert_eq!(bus.first_gap(ddr, asked), first.start, "{}", ddr.name);
            bus.book(ddr, now, first);
            all.push(first);
        }
    }
}

#[test]
fn an_activation_gets_the_first_cycle_that_breaks_no_rule() {
    for ddr in STANDARDS {
        let (mut rank, mut all, mut random) = (Rank::new(ddr, 1, 2), Vec::new(), rng(1, "rank", 0));
        let is_refreshing =
            |at: Cycle| at >= ddr.refi / 2 && (at - ddr.refi / 2) % ddr.refi < ddr.rp + ddr.rfc;
        for now in (0..1700).map(|n| n * 12) {
            let asked = now + random.random_range(0..150) * random.random_range(0..2);
            let group = random.random_range(0..4);
            all.retain(|&(old, _): &(Cycle, u8)| old > now - 200);
            let fits = |&at: &Cycle| {
                let is_apart = |&(old, other): &(Cycle, u8)| {
                    (at - old).abs() >= ddr.rrd[usize::from(other == group)]
                };
                if is_refreshing(at) || !all.iter().all(is_apart) {
                    return false;
                }
                let mut times: Vec<Cycle> = all.iter().map(|old| old.0).chain([at]).collect();
                times.sort_unstable();
                times.windows(5).all(|five| five[4] - five[0] >= ddr.faw)
            };
            let first = (asked..).find(fits).unwrap();
            let (found, refresh) = rank.first_activation(ddr, asked, group);
            assert_eq!(found, first, "{}", ddr.name);
            assert!(is_refreshing(refresh) && !is_refreshing(refresh - 1) && refresh > first);
            rank.activate(ddr, now, first, group);
            all.push((first, group));
        }
    }
}

fn row_of_bank(bank: u8, row: u64) -> Location {
    Location { channel: 0, rank: 0, group: bank % 4, bank, row, region: Region::DATA }
}

fn latency(ddr: &Standard, is_write: bool) -> Cycle {
    if is_write { ddr.cwl } else { ddr.cl }
}

/// From a read or write command until one to another row of its bank.
fn change_of_row(ddr: &Standard, was_write: bool) -> Cycle {
    ddr.rp + ddr.rcd + if was_write { ddr.cwl + ddr.burst + ddr.wr } else { ddr.rtp }
}

#[test]
fn no_order_of_requests_gives_a_bank_too_little_time_to_change_its_row() {
    for ddr in STANDARDS {
        let (mut channel, mut random) = (Channel::new(ddr), rng(1, "banks", 0));
        let mut commands = Vec::new();
        for now in (0..3000).map(|n| n * 12 * ddr.burst) {
            let at = now + random.random_range(0..600) * random.random_range(0..2);
            let place = row_of_bank(random.random_range(0..2), random.random_range(0..3));
            let is_write = random.random_bool(0.3);
            let command =
                channel.book(ddr, (now, at), place, is_write).burst - latency(ddr, is_write);
            assert!(command > at);
            commands.push((place.bank, command, place.row, is_write));
        }
        commands.sort_unstable();
        for bank in commands.chunk_by(|a, b| a.0 == b.0) {
            let visits: Vec<_> = bank.chunk_by(|a, b| a.2 == b.2).collect();
            for pair in visits.windows(2) {
                let next = pair[1][0].1;
                for &(_, at, _, is_write) in pair[0] {
                    assert!(next - at >= change_of_row(ddr, is_write), "{} at {at}", ddr.name);
                }
            }
        }
    }
}

#[test]
fn a_row_is_changed_as_soon_as_its_last_command_allows() {
    for (ddr, is_write) in STANDARDS.into_iter().flat_map(|ddr| [(ddr, false), (ddr, true)]) {
        let mut channel = Channel::new(ddr);
        let mut command = |at, row, is_write| {
            channel.book(ddr, (at, at), row_of_bank(0, row), is_write).burst
                - latency(ddr, is_write)
        };
        command(0, 0, false);
        let hit = command(500, 0, is_write);
        assert_eq!((hit, command(501, 1, false) - hit), (501, change_of_row(ddr, is_write)));
    }
}

#[test]
fn lines_fill_a_row_then_the_channels_then_groups_banks_and_ranks() {
    let dram = Dram::new(&DDR4_3200, 2);
    let place = |row_number: u64| {
        let Location { channel, group, bank, rank, row, .. } =
            dram.locate(row_number * 128 + 127, Region::DATA);
        [channel.into(), group.into(), bank.into(), rank.into(), row]
    };
    assert_eq!(place(1), [1, 0, 0, 0, 0]);
    assert_eq!(place(2 * 3), [0, 3, 3, 0, 0]);
    assert_eq!(place(2 * 21), [0, 1, 21, 1, 0]);
    assert_eq!(place(2 * 32 * 5), [0, 0, 0, 0, 5]);
}
