use super::*;

#[test]
fn empty_and_foreign_files_are_named() {
    refused("", "{}", None, "empty");
    refused(gzip("\n# nothing\n"), "{}", None, "empty");
    refused("Dear diary\n", "{}", None, "no records");
    refused("fio version 3 iolog\n1 a add\n", "{}", None, "no records");
    refused(b"\x07tae\x01\0\0\0", "{}", None, "blkparse");
    refused(b"PK\x03\x04\0", "{}", None, "zip");
    refused("\n<!doctype html>", "{}", None, "web page");
    refused(b"\x01\x02\0\0\x03", "{}", None, "binary");
    refused("who,where,kind\nann,64,load\nbob,128,store\n", "{}", Some(2), "no known trace format");
    refused(
        "who,where,kind\nann,64,hop\nbob,128,store\n",
        r#"{"columns":"-,address,op"}"#,
        Some(2),
        "hop",
    );
    refused(SPC.bytes().flat_map(|byte| [byte, 0]).collect::<Vec<_>>(), "{}", None, "UTF-8");
    refused("a,b\n1.5,2.5\n", "{}", Some(2), "no known trace format");
}

#[test]
fn gzip_cut_anywhere_is_reported() {
    let file = gzip(SPC.repeat(40));
    for length in 2..file.len() {
        refused(&file[..length], "{}", None, "cut short");
    }
    refused([&file[..], &file[..5]].concat(), "{}", None, "cut short");
    refused([&file[..], b"and some more text"].concat(), "{}", None, "damaged");
}

#[test]
fn an_ambiguous_file_needs_its_format() {
    let file = "0 9618752\n1 9618816\n";
    refused(file, "{}", None, "dinero or ramulator-cpu");
    assert_eq!(records(&read_with(file, r#"{"format":"dinero"}"#))[0].address, 0x961_8752);
    assert_eq!(records(&read_with(file, r#"{"format":"ramulator-cpu"}"#))[0].address, 9_618_752);
}

#[test]
fn a_header_that_contradicts_the_format_is_not_ignored() {
    refused(
        "Response,Size,Offset,Type,Disk,Timestamp\n9,512,64,Read,0,1\n",
        "{}",
        Some(1),
        "header",
    );
    let header = "Timestamp,Hostname,DiskNumber,Type,Offset,ResponseTime,Size";
    refused(format!("{header}\n1,a,0,Read,0,77,512\n"), "{}", Some(1), "offset,-,bytes");
    refused(
        format!("volume,size,lba,op,time\n{SPC}"),
        "{}",
        Some(1),
        "volume,bytes,sector,op,time",
    );
}

#[test]
fn a_bad_line_gets_its_number_and_column() {
    refused(format!("{SPC}0,1,512,x,2.0\n"), "{}", Some(4), "Column 4 is \"x\"");
    refused(format!("0,1,512,x,2.0\n{SPC}"), "{}", Some(1), "Column 4 is \"x\"");
    refused(format!("{SPC}0,,512,r,2.0\n"), "{}", Some(4), "Column 2 is missing");
    refused(format!("{SPC}0,1,51"), "{}", Some(4), "Column 4 is missing");
    refused(format!("{SPC}0,1,512,r,1.28166E+17"), "{}", Some(4), "all its digits");
    refused("0x40 R\n0x10000000000000000 R\n", "{}", Some(2), "64-bit");
    refused(format!("{SPC}#N/A,1,512,r,2.0\n"), "{}", Some(4), "#N/A");
    refused("0;1.234.567;512;r;0,5\n", "{}", Some(1), "thousands separators");
    refused(SPC, r#"{"format":"msr"}"#, Some(1), "MSR Cambridge lines read");
}

#[test]
fn bad_lines_can_be_skipped_on_request() {
    let trace = read_with(format!("{SPC}oops\n{SPC}"), r#"{"bad":"skip"}"#);
    assert_eq!(trace.summary.records, 6);
    assert!(trace.summary.notes.contains(&"Skipped bad lines: 1 line, from line 4.".into()));
}

#[test]
fn limits_are_refused_by_name() {
    refused(format!("{SPC}{}", "1".repeat(70_000)), "{}", Some(4), "trace line limit");
    refused("0,0,2000000000,r,0\n", "{}", Some(1), "request size limit");
    refused(" L ffffffffffffffff,8\n", "{}", Some(1), "address limit");
    refused("0,0,512,r,0\n0,0,512,r,9000000\n", "{}", Some(2), "trace duration limit");
    let mut reader = TraceReader::new(&options("{}"), Keep::Records).unwrap();
    reader.limit_records(2);
    reader.push(SPC.as_bytes()).unwrap();
    assert!(reader.finish().err().unwrap().cause.contains("limit of 2 records"));
}

#[test]
fn each_limit_lies_where_it_is_stated() {
    let volumes =
        |count| (0..count).map(|n| format!("{n},0,512,r,0\n").repeat(2)).collect::<String>();
    let named = |length| format!("1,{},0,Read,0,512,1\n", "h".repeat(length));
    let comment = |length| format!("{SPC}{}\n", "#".repeat(length));
    let request = |bytes| format!("0,0,{bytes},r,0\n");
    let access = |bytes| format!(" L 0,{bytes}\n");
    let lasting = |seconds| format!("0,0,512,r,0\n0,0,512,r,{seconds}\n");
    let check = |file: &dyn Fn(usize) -> String, most: usize, name: &str| {
        read(file(most));
        assert!(refusal(file(most + 1), "{}").cause.contains(name), "{name}");
    };
    check(&volumes, 65_536, "volume limit");
    check(&named, 4095, "volume name limit");
    check(&comment, 65_536, "line limit");
    check(&request, 1 << 30, "request size limit");
    check(&access, 65_536, "access size limit");
    check(&lasting, 100 * 86_400, "duration limit");
}

#[test]
fn gzip_that_inflates_to_no_records_is_given_up() {
    let mebibyte = gzip(format!("{}\n", "#".repeat(1023)).repeat(1024));
    let (records, most) = (gzip(SPC.repeat(400)), mebibyte.repeat(64));
    assert_eq!(read([&records[..], &most, &records, &mebibyte].concat()).summary.records, 2400);
    refused(mebibyte.repeat(4096), "{}", Some(65_537), "64 MiB of text in a row");
}

#[test]
fn bad_options_list_the_good_ones() {
    refused(SPC, r#"{"format":"spx"}"#, None, "spc, msr");
    refused(SPC, r#"{"unit":"weeks"}"#, None, "s, ms, us");
    refused(SPC, &format!(r#"{{"unit":"{}"}}"#, "w".repeat(5000)), None, "w…\" is not");
    refused(SPC, r#"{"unit":"cycles"}"#, None, "not core cycles");
    refused(SPC, r#"{"columns":"time,op"}"#, None, "No column holds the address");
    refused(SPC, r#"{"columns":"offset,sector"}"#, None, "Two columns");
}
