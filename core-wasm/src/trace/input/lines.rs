use super::Sink;
use crate::protocol::{Problem, Site};
use crate::trace::MAX_LINE_BYTES;

/// Cuts text at LF, CRLF or CR. Only a line that spans two chunks is copied.
#[derive(Default)]
pub struct Lines {
    unfinished: Vec<u8>,
    after_return: bool,
    finished: u64,
}

impl Lines {
    pub fn push(&mut self, text: &[u8], last: bool, sink: &mut impl Sink) -> Result<(), Problem> {
        let mut start = 0;
        for end in memchr::memchr2_iter(b'\n', b'\r', text) {
            let ends_crlf = self.after_return && end == start && text[end] == b'\n';
            if !ends_crlf {
                self.finish_line(&text[start..end], sink)?;
            }
            self.after_return = text[end] == b'\r';
            start = end + 1;
        }
        let rest = &text[start..];
        self.after_return &= rest.is_empty();
        self.check_length(rest)?;
        self.unfinished.extend_from_slice(rest);
        if last && !self.unfinished.is_empty() {
            self.finish_line(&[], sink)?;
        }
        Ok(())
    }

    fn finish_line(&mut self, end: &[u8], sink: &mut impl Sink) -> Result<(), Problem> {
        self.check_length(end)?;
        self.finished += 1;
        if self.unfinished.is_empty() {
            return sink.line(self.finished, end);
        }
        self.unfinished.extend_from_slice(end);
        sink.line(self.finished, &self.unfinished)?;
        self.unfinished.clear();
        Ok(())
    }

    fn check_length(&self, more: &[u8]) -> Result<(), Problem> {
        if self.unfinished.len() + more.len() <= MAX_LINE_BYTES {
            return Ok(());
        }
        let cause =
            format!("The line is over the trace line limit of {} KiB.", MAX_LINE_BYTES >> 10);
        Err(Problem::new(
            cause,
            "A trace has one record on each line; check that this file is one.",
        )
        .at(Site::File { line: self.finished + 1 }))
    }
}
