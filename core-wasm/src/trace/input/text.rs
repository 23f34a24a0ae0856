use super::Sink;
use super::lines::Lines;
use crate::protocol::Problem;
use encoding_rs::{CoderResult, Decoder, UTF_8};

const PIECE_BYTES: usize = 32 << 10;
/// A zero this early means that the file is not text. A later one is only a bad line.
const CHECKED_BYTES: usize = 512;

/// Reads UTF-8, or the encoding that a byte-order mark names.
pub struct Text {
    decoder: Decoder,
    piece: Vec<u8>,
    unchecked: usize,
    lines: Lines,
}

impl Default for Text {
    fn default() -> Self {
        Self {
            decoder: UTF_8.new_decoder(),
            piece: vec![0; PIECE_BYTES],
            unchecked: CHECKED_BYTES,
            lines: Lines::default(),
        }
    }
}

impl Text {
    pub fn push(
        &mut self,
        mut bytes: &[u8],
        last: bool,
        sink: &mut impl Sink,
    ) -> Result<(), Problem> {
        loop {
            let (result, read, written, _) =
                self.decoder.decode_to_utf8(bytes, &mut self.piece, last);
            let (text, done) = (&self.piece[..written], result == CoderResult::InputEmpty);
            if text[..written.min(self.unchecked)].contains(&0) {
                return Err(not_text());
            }
            self.unchecked = self.unchecked.saturating_sub(written);
            self.lines.push(text, last && done, sink)?;
            if done {
                return Ok(());
            }
            bytes = &bytes[read..];
        }
    }
}

fn not_text() -> Problem {
    Problem::new(
        "The file is not text, nor a binary trace from gem5 or ChampSim.",
        "Unpack a tar or zip archive, save a sheet as CSV in UTF-8, or pass blktrace's output \
         through `blkparse -i FILE -o trace.txt`.",
    )
}
