//! Names the files that people mistake for a trace.

use super::encoding::utf16_order;
use crate::protocol::Problem;

const UNPACK: &str = "Unpack it first. A trace is text, plain or gzipped.";
const BLKPARSE: &str = "Turn it into text first: `blkparse -i FILE -o trace.txt`.";
const CHOOSE: &str = "Choose a trace: a text file with one access or request on each line.";
const AS_CSV: &str = "Save the sheet as CSV, or unpack the archive, first.";

/// Offset, mark, what the file is, and the fix.
const MARKS: [(usize, &[u8], &str, &str); 16] = [
    (1, b"tae", "binary blktrace output", BLKPARSE),
    (0, b"eat\x07", "binary blktrace output", BLKPARSE),
    (0, b"PK\x03\x04", "a zip archive or a spreadsheet", AS_CSV),
    (0, b"\xD0\xCF\x11\xE0", "an Office document", AS_CSV),
    (0, b"BZh", "compressed with bzip2", UNPACK),
    (0, b"\xFD7zXZ", "compressed with xz", UNPACK),
    (0, b"\x28\xB5\x2F\xFD", "compressed with zstd", UNPACK),
    (0, b"7z\xBC\xAF", "a 7-Zip archive", UNPACK),
    (0, b"\x1F\x8B", "gzipped twice", UNPACK),
    (257, b"ustar", "a tar archive", UNPACK),
    (0, b"%PDF", "a PDF document", CHOOSE),
    (0, b"\x89PNG", "a PNG image", CHOOSE),
    (0, b"\x7FELF", "a program", "Record a trace of it, for example with valgrind's lackey."),
    (0, b"<!DOCTYPE", "a web page", "Download the raw file, not the page that shows it."),
    (0, b"<html", "a web page", "Download the raw file, not the page that shows it."),
    (0, b"version https://git-lfs", "a Git LFS pointer", "Fetch the trace with `git lfs pull`."),
];

pub fn refuse(head: &[u8]) -> Result<(), Problem> {
    let is_binary = utf16_order(head).is_none() && head.contains(&0);
    for (offset, mark, what, fix) in MARKS {
        let bytes = if is_binary { head } else { head.trim_ascii_start() };
        let found = bytes.get(offset..offset + mark.len());
        // A mark in mid-file could be ordinary words.
        if found.is_some_and(|found| found.eq_ignore_ascii_case(mark)) && (offset == 0 || is_binary)
        {
            return Err(Problem::new(format!("The file is {what}, not a text trace."), fix));
        }
    }
    if is_binary && !head.starts_with(b"\0\0\xFE\xFF") {
        return Err(Problem::new("The file holds binary data, not a text trace.", CHOOSE));
    }
    Ok(())
}
