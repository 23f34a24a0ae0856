//! Files that parse, but about which the user must be asked.

use super::*;

#[test]
fn a_prefix_does_not_settle_dinero_or_ramulator() {
    let file = "0 0x9a40\n1 0x9a80\n2 0x100\n";
    refused(file, "{}", None, "dinero or ramulator-cpu");
    let summary = &read_with(file, r#"{"format":"dinero"}"#).summary;
    assert_eq!([summary.records, summary.reads, summary.writes], [3, 1, 1]);
}

#[test]
fn implausible_records_are_not_taken_in_silence() {
    let no_bytes = "10 0 64 0 1\n20 0 72 0 0\n30 0 80 0 1\n";
    refused(no_bytes, "{}", Some(1), "no bytes");
    let own_volumes: String = (0..40).map(|n| format!("{n} {n} 64 8 1\n")).collect();
    refused(&own_volumes, "{}", Some(1), "a volume of its own");
    assert_eq!(read_with(own_volumes, r#"{"format":"disksim"}"#).summary.volumes, 40);
    refused("3, 52000, 0, 4096, 0\n4, 61000, 1, 4096, 0\n", "{}", None, "--write_iolog");
}

#[test]
fn a_time_unit_comes_from_the_user_the_header_or_the_dates_and_is_named() {
    let mapped = |file: &str, unit: &str| {
        let json = format!(r#"{{"columns":"time,op,offset,bytes"{unit}}}"#);
        TraceReader::read_all(file.as_bytes(), &options(&json))
    };
    let rows = "100,read,0,512\n300,write,512,512\n";
    assert!(mapped(rows, "").err().unwrap().fix.contains("unit="));
    let dated = "1600000000.25,read,0,512\n1600000001.25,write,512,512\n";
    for (trace, duration, unit) in [
        (mapped(rows, r#","unit":"us""#), 200_000, "microseconds"),
        (mapped(&format!("time_ms,op,offset,size\n{rows}"), ""), 200_000_000, "milliseconds"),
        (mapped(dated, ""), 1_000_000_000, "as seconds"),
    ] {
        let summary = &trace.unwrap().summary;
        assert_eq!(summary.duration, duration);
        assert!(summary.unit_note().unwrap().contains(unit));
    }
}

#[test]
fn columns_are_suggested_only_if_they_read_the_file() {
    let file = |kind: &str| format!("size,kind,offset,who\n512,load,0,a\n512,{kind},512,b\n");
    assert!(refusal(file("store"), "{}").fix.contains("columns=bytes,op,offset,-"));
    assert!(!refusal(file("x7"), "{}").fix.contains("columns=bytes"));
}

#[test]
fn a_tools_own_header_names_the_format_even_if_no_line_fits() {
    let file = "device_id,opcode,offset,length,timestamp\n4,W,\"51,200\",512,1580000000000000\n";
    refused(file, "{}", Some(2), "Column 3 is \"51,200\"");
}

#[test]
fn a_header_that_contradicts_the_format_is_not_passed_over() {
    let tencent = "1600000100,2048,8,1,0\n1600000101,4096,8,1,0\n1600000102,8192,8,0,0\n";
    let disksim = "0.5 0 4096 16 1\n1.5 0 8192 8 1\n";
    let alibaba = "3,R,81920,4,1600000000000100\n7,W,40960,16,1600000000500100\n";
    for (header, right, wrong, rows) in [
        ("timestamp,sector,sectors,_,volume", "is_write", "is_read", tencent),
        ("timestamp,sector,_,op,volume", "size", "size_bytes", tencent),
        ("time device sector sectors _", "is_read", "is_write", disksim),
        ("_ device sector sectors flags", "time", "delta_time", disksim),
        ("device,op,offset,_,timestamp", "size", "size_kb", alibaba),
        ("device,op,offset,_,timestamp", "bytes", "sectors", alibaba),
        ("_,address,op", "bubbles", "time_ns", "1000,0x1000,R\n2000,0x2000,W\n"),
    ] {
        let file = |name| format!("{}\n{rows}", header.replace('_', name));
        assert_eq!(read(file(right)).summary.records, rows.lines().count() as u64);
        refused(file(wrong), "{}", Some(1), &format!("the header has \"{wrong}\""));
    }
    let file = format!("timestamp,sector,sectors,is_read,volume\n{tencent}");
    assert!(refusal(file, "{}").fix.contains("columns=time,sector,sectors,is-read,volume"));
}

#[test]
fn sizes_and_flags_are_not_taken_for_addresses_or_times() {
    let rows = |row: fn(u64, u64) -> String| -> String {
        (0..40).map(|n| row(64_000 + n * 7 % 40 * 640, n) + "\n").collect()
    };
    for file in [
        rows(|address, n| format!("{address} {}", n % 2)),
        rows(|address, _| format!("{address} 64")),
        rows(|address, _| format!("{address} 8 W")),
    ] {
        refused(file, "{}", Some(1), "larger than its addresses");
    }
    for (file, clock) in [
        (rows(|address, n| format!("{address:#x} READ {}", 8 << (n % 2))), Clock::Untimed),
        (rows(|address, _| format!("{address:#x} READ 64")), Clock::Untimed),
        (rows(|address, n| format!("{address:#x} READ {n}")), Clock::Cycles),
    ] {
        assert!(read(file).summary.clock == clock);
    }
}
