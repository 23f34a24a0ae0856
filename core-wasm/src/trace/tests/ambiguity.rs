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
