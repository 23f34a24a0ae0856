use super::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(to_bytes).collect()
}

fn variants() -> Vec<Vec<u8>> {
    let marked = format!("\u{FEFF}{}", SPC.replace('\n', "\r\n"));
    let texts = [
        marked.clone(),
        SPC.replace('\n', "\r"),
        SPC.trim_end().into(),
        SPC.to_uppercase(),
        format!("```csv\n{SPC}```\n"),
        SPC.replace(',', "\t"),
        SPC.replace(',', " , "),
        SPC.replace(',', "  "),
        SPC.replace(',', ";").replace('.', ","),
        SPC.replace(',', "\t").replace('.', ","),
        SPC.replace('\n', ",,\n\n,,,,\n# a comment\n"),
        SPC.replace('\n', " # why\n"),
        SPC.replace("0.250000", "2.5E-01").replace("4096", "4096.0"),
        SPC.lines().map(|line| format!("\"{}\"\n", line.replace(',', "\",\""))).collect(),
        format!("sep=,\nRésumé of run 3,,,,\n\nASU,LBA,Size,Opcode,Timestamp\n{SPC}"),
    ];
    let (start, end) = SPC.split_at(30);
    let mut files: Vec<Vec<u8>> = texts.map(String::into_bytes).into();
    files.extend([
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        gzip(SPC),
        gzip(utf16(&marked, u16::to_le_bytes)),
        [gzip(start), gzip(""), gzip(end)].concat(),
    ]);
    files
}

#[test]
fn every_way_of_saving_gives_the_same_records() {
    let clean = read(SPC);
    for file in variants() {
        let name = String::from_utf8_lossy(&file);
        let trace =
            read_in_chunks(&file, 7).unwrap_or_else(|problem| panic!("{name}: {problem:?}"));
        assert_eq!(records(&trace), records(&clean), "{name}");
        assert_eq!(trace.summary.id, clean.summary.id, "{name}");
    }
    assert_ne!(read(SPC.replace("108", "109")).summary.id, clean.summary.id);
}

#[test]
fn chunking_changes_neither_records_nor_line_numbers() {
    let text: String = (0..3000).map(|n| format!("0x{:x} W\r\n", n * 4160)).collect();
    let bad = format!("{text}0x40 X\r\n");
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.into(),
        |text| utf16(&format!("\u{FEFF}{text}"), u16::to_be_bytes),
        |text| [gzip(&text[..9001]), gzip(&text[9001..])].concat(),
    ];
    for encode in encodings {
        for size in [1, 2, 511, 4097] {
            assert_eq!(
                records(&read_in_chunks(&encode(&text), size).unwrap()),
                records(&read(&text))
            );
            let problem = read_in_chunks(&encode(&bad), size).err().unwrap();
            assert_eq!(problem.site, Site::File { line: 3001 });
        }
    }
}

#[test]
fn a_title_is_skipped_but_not_silently() {
    let skipped = read(format!("# note\nMy trace\n{SPC}My trace\n{SPC}")).summary.skipped.clone();
    assert_eq!(
        skipped,
        ["Skipped a title or header: 2 lines, from line 2.", "Skipped comments: 1 line."]
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn damaged_files_never_panic(
        mut file in prop::sample::select(variants()),
        edits in prop::collection::vec((any::<usize>(), prop::sample::select(b"\0\n\"#,; 09e.x\xFF".to_vec())), 1..6),
    ) {
        for (at, byte) in edits {
            let at = at % file.len();
            file[at] = byte;
        }
        match read_in_chunks(&file, 5) {
            Ok(trace) => prop_assert!(records(&trace).len() as u64 <= 2 * trace.summary.records),
            Err(problem) => prop_assert!(!problem.cause.is_empty() && !problem.fix.is_empty()),
        }
    }
}
