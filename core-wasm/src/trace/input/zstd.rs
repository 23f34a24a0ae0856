//! Feeds ruzstd, which pulls its input, one whole block at a time.

use super::inflate::{CUT_SHORT, DAMAGED, Inflate, PassOn, broken, window_too_large};
use crate::protocol::Problem;
use crate::trace::MAX_WINDOW_BYTES;
use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

const LONGEST_FRAME_HEADER: usize = 18;
const CHECKSUM_BYTES: usize = 4;

#[derive(Default)]
pub struct Zstd {
    decoder: FrameDecoder,
    unfinished: Vec<u8>,
    /// What is left of a skippable frame.
    to_skip: usize,
}

/// The length of the block that starts here, with its header (RFC 8878, section 3.1.1.2).
fn block_length(bytes: &[u8]) -> Option<usize> {
    let &[low, middle, high] = bytes.first_chunk()?;
    let header = u32::from_le_bytes([low, middle, high, 0]) as usize;
    let repeats_a_byte = header >> 1 & 3 == 1;
    Some(3 + if repeats_a_byte { 1 } else { header >> 3 })
}

impl Zstd {
    /// Takes a header or a block from `rest`. Returns false if more must come first.
    fn step(&mut self, rest: &mut &[u8], last: bool, pass_on: PassOn) -> Result<bool, Problem> {
        let skipped = self.to_skip.min(rest.len());
        (self.to_skip, *rest) = (self.to_skip - skipped, &rest[skipped..]);
        let between_frames = self.decoder.is_finished();
        let wanted = match block_length(rest) {
            Some(length) if !between_frames => length + CHECKSUM_BYTES,
            _ => LONGEST_FRAME_HEADER,
        };
        let is_short = rest.len() < wanted;
        if rest.is_empty() || (is_short && !last) {
            return Ok(false);
        }
        let fault = || broken("zstd", if is_short { CUT_SHORT } else { DAMAGED });
        if between_frames {
            self.decoder.set_max_window_size(MAX_WINDOW_BYTES.into());
            match self.decoder.reset(rest) {
                Ok(()) => {}
                Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
                    length,
                    ..
                })) => self.to_skip = length as usize,
                Err(FrameDecoderError::WindowSizeTooBig { .. }) => {
                    return Err(window_too_large("zstd"));
                }
                Err(_) => return Err(fault()),
            }
            return Ok(true);
        }
        let one_block = BlockDecodingStrategy::UptoBlocks(1);
        self.decoder.decode_blocks(rest, one_block).map_err(|_| fault())?;
        let mut piece = [0; super::inflate::PIECE_BYTES];
        while let Ok(written @ 1..) = std::io::Read::read(&mut self.decoder, &mut piece) {
            pass_on(&piece[..written])?;
        }
        match self.decoder.get_checksum_from_data() {
            Some(sum) if Some(sum) != self.decoder.get_calculated_checksum() => {
                Err(broken("zstd", DAMAGED))
            }
            _ => Ok(true),
        }
    }
}

impl Inflate for Zstd {
    fn push(&mut self, bytes: &[u8], last: bool, pass_on: PassOn) -> Result<(), Problem> {
        let mut unfinished = std::mem::take(&mut self.unfinished);
        unfinished.extend_from_slice(bytes);
        let mut rest = &unfinished[..];
        while self.step(&mut rest, last, pass_on)? {}
        if last && (self.to_skip > 0 || !self.decoder.is_finished()) {
            return Err(broken("zstd", CUT_SHORT));
        }
        let taken = unfinished.len() - rest.len();
        unfinished.drain(..taken);
        self.unfinished = unfinished;
        Ok(())
    }
}
