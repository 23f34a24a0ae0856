use super::*;
use Op::{Modify, Read, Write};

#[test]
fn spc() {
    let rows = [
        (0, 0, Write, 51_200, 4096),
        (250_000_000, 1, Read, 4096, 512),
        (1_500_001_000, 0, Read, 55_296, 1024),
    ];
    check(read(SPC), "spc", [3, 2, 1], &rows);
    let summary = &read(SPC).summary;
    assert_eq!((summary.bytes_read, summary.bytes_written), (1536, 4096));
}

#[test]
fn msr_ticks_stay_exact_above_2_to_the_53() {
    let file = "130000000000000001,web,0,Read,200000000000,512,7\n\
                130000000000000002,mail,0,Write,0,4096,9\n";
    let rows = [(0, 0, Read, 200_000_000_000, 512), (100, 1, Write, 0, 4096)];
    check(read(file), "msr", [2, 1, 1], &rows);
}

#[test]
fn disksim_time_unit_is_guessed_and_can_be_corrected() {
    let rows = |time| [(0, 0, Read, 5120, 1024), (time, 0, Write, 0, 512)];
    let whole = "1000 0 10 2 1\n3000 0 0 1 0\n";
    check(read("1.5 0 10 2 1\n3 0 0 1 10\n"), "disksim", [2, 1, 1], &rows(1_500_000));
    check(read(whole), "disksim", [2, 1, 1], &rows(2000));
    check(read_with(whole, r#"{"unit":"µs"}"#), "disksim", [2, 1, 1], &rows(2_000_000));
    assert!(read(whole).summary.time_unit_guess.is_some());
}

#[test]
fn blkparse_counts_the_best_action_in_the_file() {
    let lines = [
        "8,0 0 1 0.000000100 7 C R 64 + 8 [0]\n",
        "8,0 0 2 0.000000200 7 Q WS 16 + 8 [db]\n8,0 0 3 0.000000250 7 Q WS 24 + 8 [db]\n",
        "8,0 0 4 0.000000300 7 D FN [db]\n8,0 0 5 0.000000400 7 P N [db]\n",
        "8,0 0 6 0.000000500 7 D WS 16 + 16 [db]\n8,0 0 7 0.000000600 7 D DS 0 + 8 [db]\n",
        "CPU0 (sda):\n Reads Queued: 0, 0KiB\nThroughput (R/W): 0KiB/s / 8KiB/s\n",
    ];
    check(read(lines[0]), "blkparse", [1, 1, 0], &[(0, 0, Read, 32_768, 4096)]);
    let queued = [(0, 0, Write, 8192, 4096), (50, 0, Write, 12_288, 4096)];
    check(read(lines[..3].concat()), "blkparse", [2, 0, 2], &queued);
    check(read(lines.concat()), "blkparse", [1, 0, 1], &[(0, 0, Write, 8192, 8192)]);
}

#[test]
fn a_faulty_clock_never_runs_backwards_or_stalls_the_replay() {
    let stamps = ["5.0", "5.2", "5.1", "1300000000.0", "1300000000.5", "5.3", "5.4"];
    let trace = read(stamps.map(|time| format!("0,0,512,r,{time}\n")).concat());
    let tenths: Vec<u64> = records(&trace).iter().map(|r| r.time / 100_000_000).collect();
    assert_eq!(tenths, [0, 2, 2, 2, 7, 7, 8]);
    assert_eq!(trace.summary.notes.len(), 2);
}

#[test]
fn fio_versions_2_and_3() {
    let rows = [(0, 0, Write, 4096, 512), (30_000, 1, Read, 0, 1024)];
    let three = "fio version 3 iolog\n10 a write 4096 512\n20 a sync 0 0\n40 /b read 0 1024\n";
    let two = "fio version 2 iolog\na add\na open\na write 4096 512\na wait 30 0\n/b read 0 1024\n";
    check(read(three), "fio", [2, 1, 1], &rows);
    check(read(two), "fio", [2, 1, 1], &rows);
    assert!(read(three).summary.skipped.contains(&"Skipped syncs: 1 line, from line 3.".into()));
}

#[test]
fn traces_taken_at_the_core() {
    let lackey = "==7== Lackey\nI  0400,3\n L 1ffe,8\n M 20,4\n S 30,1\n==7== Exit code: 0\n";
    let rows = [(0, 0, Read, 0x1ffe, 8), (0, 0, Modify, 0x20, 4), (0, 0, Write, 0x30, 1)];
    check(read(lackey), "lackey", [4, 2, 2], &rows);
    let rows = [(0, 0, Write, 0x10, 8), (0, 0, Read, 0xab, 1)];
    check(read("0x400: W 0x10 8 0x0\n0x404: R 0xab\n#eof\n"), "pin", [2, 1, 1], &rows);
    let rows = [(0, 0, Write, 0x10, 1), (0, 0, Read, 0xab, 1)];
    check(read("2 400\n1 10\n0 ab\n"), "dinero", [3, 1, 1], &rows);
    assert_eq!(read(lackey).summary.entry, Entry::Core);
}

#[test]
fn traces_taken_below_the_caches() {
    let rows = |first, second| [(first, 0, Read, 64, 1), (second, 0, Write, 128, 1)];
    let data = "0f".repeat(64);
    let nvmain = format!("NVMV1\n5 R 0x40 {data} {data} 0\n9 W 0x80 {data} {data} 0\n");
    for (file, format, count, rows) in [
        ("0x40 R\n0x80 W\n", "ramulator-memory", 2, rows(0, 0)),
        ("7 64 128\n", "ramulator-cpu", 1, rows(7, 7)),
        ("LD 0x40\nST 128\n", "ramulator2", 2, rows(0, 0)),
        ("0x40 IFETCH 5\n0x80 P_MEM_WR 9\n", "dramsim", 2, rows(0, 4)),
        ("5 R 0x40 0x400\n2 W 0x80 extra\n", "usimm", 2, rows(5, 7)),
        (&nvmain, "nvmain", 2, rows(0, 4)),
    ] {
        check(read(file), format, [count, 1, 1], &rows);
        assert_eq!(read(file).summary.entry, Entry::Controller);
    }
}

#[test]
fn any_table_can_be_mapped() {
    let file = "who;Time (ms);lba;size;write\nmy db;1,5;8;512;1\n;2,5;16;1024;0\n";
    let rows = [(0, 0, Write, 4096, 512), (1_000_000, 0, Read, 8192, 1024)];
    let mapped = read_with(file, r#"{"columns":"-,time,sector,bytes,is-write"}"#);
    check(mapped, "columns", [2, 1, 1], &rows);

    let mut reader = TraceReader::new(&options("{}"), Keep::Records).unwrap();
    reader.push(file.as_bytes()).unwrap();
    assert!(reader.finish().err().unwrap().fix.contains("columns=-,time,sector,bytes,is-write"));
    assert_eq!(reader.preview().rows[0], ["my db", "1,5", "8", "512", "1"]);
}

#[test]
fn published_cloud_traces() {
    const SECOND: u64 = 1_000_000_000;
    let rows = [(0, 0, Write, 5120, 4096), (2 * SECOND, 1, Read, 1024, 512)];
    for (format, file) in [
        ("tencent", "1540000000,10,8,1,1283\n1540000002,2,1,0,1360\n"),
        ("alibaba", "4,W,5120,4096,1580000000000000\n9,R,1024,512,1580000002000000\n"),
        ("systor", "1456000000.5,0.01,W,2,5120,4096\n1456000002.5,0.01,R,3,1024,512\n"),
        ("biosnoop", "0.000000 Web Content 7 sda W 10 4096 0.31\n2.000000 ls 9 sdb R 2 512 0.12\n"),
    ] {
        check(read(file), format, [2, 1, 1], &rows);
    }
    let one_volume = [rows[0], (2 * SECOND, 0, Read, 1024, 512)];
    let scsi = "version,time,op,size,lbn\n1,50,2a,4096,10\n1,51,35,0,0\n1,52,88,512,2\n";
    check(read(scsi), "cloudphysics", [2, 1, 1], &one_volume);
    let hash = "9f".repeat(16);
    let fiu = format!("1000000000 4 sh 10 8 W 2 0 {hash}\n3000000000 5 sh 2 1 R 2 0 {hash}\n");
    check(read(fiu), "fiu", [2, 1, 1], &one_volume);
}

#[test]
fn a_file_in_order_of_completion_runs_in_order_of_arrival() {
    let line = |time: u64| format!("{}.0,0.5,R,0,{},512\n", 1_456_000_000 + time, time * 512);
    let trace = read([0, 9, 3, 10].map(line).concat());
    let order: Vec<_> =
        records(&trace).iter().map(|r| (r.time / 1_000_000_000, r.address)).collect();
    assert_eq!(order, [(0, 0), (3, 1536), (9, 4608), (10, 5120)]);
}

#[test]
fn blkparse_takes_each_device_at_its_own_stage_and_a_requeued_request_once() {
    let file = "252,1 0 1 0.000000100 7 Q W 8 + 8 [db]\n8,0 0 2 0.000000200 7 Q R 16 + 1 [db]\n\
                8,0 0 3 0.000000300 7 D R 16 + 1 [db]\n8,0 0 4 0.000000400 7 R R 16 + 1 [0]\n\
                8,0 0 5 0.000000500 7 D R 16 + 1 [db]\n";
    check(
        read(file),
        "blkparse",
        [2, 1, 1],
        &[(0, 0, Write, 4096, 4096), (400, 1, Read, 8192, 512)],
    );
}

#[test]
fn formats_that_resemble_others() {
    let rows = |time, bytes| [(0, 0, Write, 0xa40, bytes), (time, 0, Read, 0xa80, bytes)];
    for (file, format, entry, rows) in [
        ("3:\twrite\t0xa40\n10:\tread\t0xa80\n", "dramsys", Entry::Controller, rows(7, 1)),
        ("3: (64) write 0xa40\n10: (64) read 0xa80\n", "dramsys", Entry::Controller, rows(7, 64)),
        ("w a40 8\nr 0xa80 8 a remark\n", "dinero-extended", Entry::Core, rows(0, 8)),
        ("0 0xa40 W\n7 0xa80 R\n", "ramulator-unfiltered", Entry::Core, rows(7, 1)),
        ("w,2624,64,0,500\nr,2688,64,0,7500\n", "gem5-text", Entry::Controller, rows(7, 64)),
    ] {
        check(read(file), format, [2, 1, 1], &rows);
        assert_eq!(read(file).summary.entry, entry, "{format}");
    }
    let fio = "fio version 3 iolog\n1 a write 0 512\n2 a sync_file_range 0 0\n";
    check(read(fio), "fio", [1, 0, 1], &[(0, 0, Write, 0, 512)]);
}

#[test]
fn a_process_s_name_or_a_missing_column_moves_no_field() {
    let written = [(0, 0, Write, 5120, 4096)];
    let biosnoop = "0.0 R 1 2 3 7 sda W 10 4096 0.31\n0.5 jbd2 7 sda W 0 0 0.10\n";
    check(read(biosnoop), "biosnoop", [1, 0, 1], &written);
    check(
        read("w,2624,64,500\nr,2688,64,7500\n"),
        "gem5-text",
        [2, 1, 1],
        &[(0, 0, Write, 2624, 64), (7, 0, Read, 2688, 64)],
    );
    check(
        read("1456000000.5,,,2,0,512\n1456000000.5,0.01,W,2,5120,4096\n"),
        "systor",
        [1, 0, 1],
        &written,
    );
}

#[test]
fn a_damaged_field_is_refused_even_where_it_is_not_used() {
    let hash = "9f".repeat(16);
    for (format, line) in [
        ("biosnoop", "0.0 ls 7 sda X 10 4096 0.31".into()),
        ("biosnoop", "0.0 ls pid sda W 10 4096 0.31".into()),
        ("systor", "1456000000.5,soon,W,2,5120,4096".into()),
        ("fiu", format!("1000 4 sh 10 8 W x 0 {hash}")),
        ("fiu", format!("1000 4 sh 10 8 W 2 x {hash}")),
        ("fiu", "1000 4 sh 10 8 W 2 0 9f".into()),
    ] {
        let problem = refusal(format!("{line}\n"), &format!(r#"{{"format":"{format}"}}"#));
        assert!(!problem.cause.is_empty(), "{line}");
    }
}
