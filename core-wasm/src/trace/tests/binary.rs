//! The files here are built byte by byte from the tools' layouts.

use super::*;
use Op::{Read, Write};

fn instruction(length: usize, addresses: &[(usize, u64)]) -> Vec<u8> {
    let mut record = vec![0; length];
    for (at, word) in [(0, 0x40_2000)].iter().chain(addresses) {
        record[*at..at + 8].copy_from_slice(&word.to_le_bytes());
    }
    record
}

#[test]
fn champsim_in_both_sizes() {
    let rows = [(0, 0, Read, 0x900, 1), (0, 0, Read, 0x940, 1), (0, 0, Write, 0x980, 1)];
    for (format, length, stores, loads) in
        [("champsim", 64, 16, 32), ("champsim-cloudsuite", 96, 24, 56)]
    {
        let busy = instruction(length, &[(loads, 0x900), (loads + 16, 0x940), (stores + 8, 0x980)]);
        let file = [instruction(length, &[]).repeat(40), busy].concat();
        check(read_in_chunks(&file, 7).unwrap(), format, [41, 2, 1], &rows);
        check(read(gzip(&file)), format, [41, 2, 1], &rows);
        refused(&file[..file.len() - 1], "{}", None, "record 41 is cut short");
    }
}

/// A message of varint fields, after its length.
fn message(fields: &[(u8, u64)]) -> Vec<u8> {
    let mut bytes = vec![0];
    for &(tag, mut value) in fields {
        bytes.push(tag << 3);
        while value >= 0x80 {
            bytes.push(value as u8 | 0x80);
            value >>= 7;
        }
        bytes.push(value as u8);
    }
    bytes[0] = bytes.len() as u8 - 1;
    bytes
}

#[test]
fn gem5_packets_keep_their_direction_and_the_headers_tick() {
    let packet =
        |tick, command, address| message(&[(1, tick), (2, command), (3, address), (4, 64)]);
    let packets = [packet(1000, 25, 0x40), packet(2000, 10, 0x40), packet(9000, 7, 0x80)].concat();
    for (ticks_per_second, ns) in [(1_000_000_000_000, 8), (2_000_000_000, 4000)] {
        let file = [b"gem5", &message(&[(3, ticks_per_second)])[..], &packets].concat();
        let rows = [(0, 0, Read, 0x40, 64), (ns, 0, Write, 0x80, 64)];
        check(read_in_chunks(&file, 3).unwrap(), "gem5", [2, 1, 1], &rows);
        refused(&file[..file.len() - 1], "{}", None, "cut short");
    }
    refused("r,64,64,0,1000\nu,128,64,0,2000\n", "{}", Some(2), "only the binary trace");
}

#[test]
fn champsim_takes_a_taken_branch_and_no_other_flags() {
    let with_flags = |flags: [u8; 2]| {
        let mut record = instruction(64, &[(32, 0x900)]);
        record[8..10].copy_from_slice(&flags);
        record
    };
    check(read(with_flags([1, 1])), "champsim", [1, 1, 0], &[(0, 0, Read, 0x900, 1)]);
    for flags in [[2, 0], [0, 2]] {
        let problem = refusal(with_flags(flags), r#"{"format":"champsim"}"#);
        assert!(problem.cause.contains("branch flags"), "{problem:?}");
    }
}

#[test]
fn gem5_needs_a_header_with_a_tick_and_not_only_its_name() {
    let problem = refusal([b"gem5", &message(&[(3, 0)])[..]].concat(), "{}");
    assert!(problem.cause.contains("not the header"), "{problem:?}");
    let titled = read(format!("gem5 disk requests\n{SPC}"));
    assert_eq!(records(&titled), records(&read(SPC)));
}
