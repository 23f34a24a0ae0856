//! Splits a line into fields and reads them, with no allocation.

use super::number::{self, Decimal};
use super::record::{Op, SECTOR_BYTES};
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Delimiter {
    /// Any run of spaces and tabs.
    Blanks,
    Byte(u8),
}

pub const DELIMITERS: [Delimiter; 5] = [
    Delimiter::Byte(b';'),
    Delimiter::Byte(b'\t'),
    Delimiter::Byte(b'|'),
    Delimiter::Byte(b','),
    Delimiter::Blanks,
];

/// Why a line does not parse: the field, from 0, and what belongs there.
#[derive(Clone, Copy, Debug)]
pub struct Fault {
    pub field: usize,
    pub expected: &'static str,
}

pub type Parsed<T> = Result<T, Fault>;

/// Holds the list of fields from one line to the next.
#[derive(Default)]
pub struct Splitter {
    spans: Vec<Range<usize>>,
}

pub struct Fields<'a> {
    line: &'a [u8],
    spans: &'a [Range<usize>],
}

pub enum Content<'a> {
    Blank,
    Comment,
    /// Without its right margin and any comment there.
    Text(&'a [u8]),
}

/// A spreadsheet's errors begin as comments do, and must not hide a record.
fn starts_comment(text: &[u8]) -> bool {
    const ERRORS: [&[u8]; 7] =
        [b"#N/A", b"#DIV/0", b"#VALUE!", b"#REF!", b"#NUM!", b"#NAME?", b"#NULL!"];
    matches!(text, [b'#' | b'%', ..] | [b'/', b'/', ..] | [b'`', b'`', b'`', ..])
        && !ERRORS.iter().any(|error| text.starts_with(error))
}

pub fn content(line: &[u8]) -> Content<'_> {
    // Files joined with `cat` have byte-order marks inside.
    let line = line.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(line);
    let is_filler =
        |byte: &u8| matches!(byte, b' ' | b'\t' | b',' | b';' | b'|' | b'"' | 0x0C | 0x1A);
    let Some(start) = line.iter().position(|byte| !is_filler(byte)) else { return Content::Blank };
    if starts_comment(&line[start..]) {
        return Content::Comment;
    }
    let comment = memchr::memchr_iter(b'#', line).find(|&at| {
        at > start && line[at - 1].is_ascii_whitespace() && starts_comment(&line[at..])
    });
    Content::Text(line[..comment.unwrap_or(line.len())].trim_ascii_end())
}

impl Splitter {
    pub fn split<'a>(&'a mut self, line: &'a [u8], delimiter: Delimiter) -> Fields<'a> {
        self.spans.clear();
        let ends_field = |byte: u8| match delimiter {
            Delimiter::Blanks => byte == b' ' || byte == b'\t',
            Delimiter::Byte(mark) => byte == mark,
        };
        let is_margin =
            |byte: u8| (byte == b' ' || byte == b'\t') && delimiter != Delimiter::Byte(byte);
        let mut at = 0;
        while at < line.len() {
            while at < line.len() && is_margin(line[at]) {
                at += 1;
            }
            let start = at;
            if line.get(at) == Some(&b'"') {
                at += closing_quote(&line[at..]);
            }
            while at < line.len() && !ends_field(line[at]) {
                at += 1;
            }
            let field = line[start..at].trim_ascii_end();
            let quotes = usize::from(matches!(field, [b'"', .., b'"'] | [b'\'', .., b'\'']));
            self.spans.push(start + quotes..start + field.len() - quotes);
            at += 1;
        }
        // Spreadsheets pad short rows.
        while self.spans.last().is_some_and(Range::is_empty) {
            self.spans.pop();
        }
        Fields { line, spans: &self.spans }
    }
}

/// Where the quotation that opens `text` closes; 0 if it never does. `""` is a quote inside it.
fn closing_quote(text: &[u8]) -> usize {
    let mut quotes = memchr::memchr_iter(b'"', text).skip(1);
    while let Some(at) = quotes.next() {
        if text.get(at + 1) != Some(&b'"') {
            return at;
        }
        quotes.next();
    }
    0
}

impl<'a> Fields<'a> {
    pub fn len(&self) -> usize {
        self.spans.len()
    }

    /// Empty past the last field.
    #[inline]
    pub fn text(&self, field: usize) -> &'a [u8] {
        self.spans.get(field).map_or(&[], |span| &self.line[span.clone()])
    }

    pub fn strings(&self) -> Vec<String> {
        (0..self.len()).map(|field| excerpt(self.text(field))).collect()
    }

    #[inline]
    pub fn is(&self, field: usize, word: &str) -> bool {
        self.text(field).eq_ignore_ascii_case(word.as_bytes())
    }

    #[inline]
    pub fn read<T>(
        &self,
        field: usize,
        expected: &'static str,
        parse: impl FnOnce(&'a [u8]) -> Option<T>,
    ) -> Parsed<T> {
        parse(self.text(field)).ok_or(Fault { field, expected })
    }

    #[inline]
    pub fn word<T: Copy>(
        &self,
        field: usize,
        expected: &'static str,
        words: &[(&str, T)],
    ) -> Parsed<T> {
        let found = words.iter().find(|(word, _)| self.is(field, word));
        found.map(|&(_, value)| value).ok_or(Fault { field, expected })
    }

    #[inline]
    pub fn integer(&self, field: usize) -> Parsed<u64> {
        self.read(field, "a whole number in plain digits, below 2^64", number::integer)
    }

    /// A count of sectors, as bytes.
    pub fn sectors(&self, field: usize) -> Parsed<u64> {
        let bytes = self.integer(field)?.checked_mul(SECTOR_BYTES);
        bytes.ok_or(Fault { field, expected: "a number of sectors below 2^55" })
    }

    pub fn hex(&self, field: usize) -> Parsed<u64> {
        self.read(field, "a 64-bit address in hex", number::hex)
    }

    pub fn address(&self, field: usize) -> Parsed<u64> {
        self.read(field, "a 64-bit address, in decimal or with 0x", number::hex_or_decimal)
    }

    pub fn time(&self, field: usize) -> Parsed<Decimal> {
        self.read(field, "a time that is not negative, with all its digits", number::decimal)
    }

    pub fn read_or_write(&self, field: usize) -> Parsed<Op> {
        let words = [("r", Op::Read), ("w", Op::Write), ("read", Op::Read), ("write", Op::Write)];
        self.word(field, "R or W", &words)
    }
}

/// The start of some of the user's text, safe to print in a message.
pub fn excerpt(text: &[u8]) -> String {
    const LENGTH: usize = 48;
    let text = String::from_utf8_lossy(text);
    let shown = text.chars().take(LENGTH).map(|c| if c.is_control() { ' ' } else { c });
    shown.chain(text.chars().nth(LENGTH).map(|_| '…')).collect()
}
