mod ambiguity;
mod binary;
mod compressed;
mod formats;
mod placement;
mod refusals;
mod replay;
mod saved_files;

use super::*;
use crate::protocol::{Problem, Site};
use flate2::{Compression, write::GzEncoder};
use std::io::Write;
use std::rc::Rc;

const SPC: &str = "0,100,4096,w,0.000000\n1,8,512,R,0.250000\n0,108,1024,r,1.500001\n";

fn options(json: &str) -> TraceOptions {
    serde_json::from_str(json).unwrap()
}

fn read(file: impl AsRef<[u8]>) -> Rc<Trace> {
    read_with(file, "{}")
}

fn read_with(file: impl AsRef<[u8]>, json: &str) -> Rc<Trace> {
    TraceReader::read_all(file.as_ref(), &options(json)).unwrap()
}

fn refusal(file: impl AsRef<[u8]>, json: &str) -> Problem {
    TraceReader::read_all(file.as_ref(), &options(json)).err().unwrap()
}

#[track_caller]
fn refused(file: impl AsRef<[u8]>, json: &str, line: Option<u64>, words: &str) {
    let problem = refusal(file, json);
    assert!(format!("{} {}", problem.cause, problem.fix).contains(words), "{problem:?}");
    assert_eq!(problem.site, line.map_or(Site::Whole, |line| Site::File { line }));
}

fn read_in_chunks(file: &[u8], size: usize) -> Result<Rc<Trace>, Problem> {
    let mut reader = TraceReader::new(&options("{}"), Keep::Records)?;
    file.chunks(size).try_for_each(|chunk| reader.push(chunk))?;
    reader.finish()
}

/// Time, volume, op, address and bytes.
type Row = (u64, u32, Op, u64, u32);

#[track_caller]
fn check(trace: Rc<Trace>, format: &str, counts: [u64; 3], rows: &[Row]) {
    let summary = &trace.summary;
    assert_eq!(summary.format, format);
    assert_eq!([summary.records, summary.reads, summary.writes], counts);
    let found: Vec<Row> = records(&trace)
        .iter()
        .filter(|record| record.op != Op::Instruction)
        .map(|r| (r.time, r.volume, r.op, r.address, r.bytes))
        .collect();
    assert_eq!(found, rows);
}

fn drain(cursor: &mut Cursor) -> Vec<Record> {
    std::iter::from_fn(|| match cursor.take() {
        Next::Record(record) => Some(record),
        _ => None,
    })
    .collect()
}

fn records(trace: &Rc<Trace>) -> Vec<Record> {
    drain(&mut Cursor::new(trace))
}

fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}
