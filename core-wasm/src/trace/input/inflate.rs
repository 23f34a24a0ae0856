//! Compressed files. Each kind may have any number of members, and is inflated a piece at a time.

use super::zstd::Zstd;
use crate::protocol::Problem;
use crate::trace::MAX_WINDOW_BYTES;
use flate2::write::MultiGzDecoder;
use lzma_rust2::{Action, XzStream};
use std::io::{ErrorKind, Write};

pub const PIECE_BYTES: usize = 32 << 10;
pub const DAMAGED: &str = "is damaged, or has other data after its end";
pub const CUT_SHORT: &str = "is cut short, or fails its checksum";

pub type PassOn<'a> = &'a mut dyn FnMut(&[u8]) -> Result<(), Problem>;

/// A streaming decompressor. What it passes on does not depend on where the input is cut.
pub trait Inflate {
    /// Takes the next piece of the file. After the `last`, an unfinished stream is an error.
    fn push(&mut self, bytes: &[u8], last: bool, pass_on: PassOn) -> Result<(), Problem>;
}

/// `None` if the file is not compressed.
pub fn for_head(head: &[u8]) -> Option<Box<dyn Inflate>> {
    Some(match head {
        [0x1F, 0x8B, ..] => Box::new(MultiGzDecoder::new(Vec::new())),
        [0xFD, b'7', b'z', b'X', b'Z', ..] => {
            // The decoder's own tables come on top of the window.
            Box::new(XzStream::new_mem_limit(true, (MAX_WINDOW_BYTES >> 10) + 1024))
        }
        [b'B', b'Z', b'h', b'1'..=b'9', ..] => Box::new(Bzip2(None)),
        // pzstd begins with a skippable frame.
        [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..] => {
            Box::<Zstd>::default()
        }
        _ => return None,
    })
}

pub fn broken(tool: &str, how: &str) -> Problem {
    Problem::new(
        format!("The {tool} file {how}."),
        format!("Copy or download it again; `{tool} -t FILE` checks it."),
    )
}

pub fn window_too_large(tool: &str) -> Problem {
    Problem::new(
        format!("The {tool} file is over the window limit of {} MiB.", MAX_WINDOW_BYTES >> 20),
        format!("Unpack it with `{tool} -d`, or compress it again with the default settings."),
    )
}

impl Inflate for MultiGzDecoder<Vec<u8>> {
    fn push(&mut self, mut bytes: &[u8], last: bool, pass_on: PassOn) -> Result<(), Problem> {
        let mut drain = |inflated: &mut Vec<u8>| pass_on(inflated).map(|()| inflated.clear());
        while !bytes.is_empty() {
            match self.write(bytes) {
                Ok(taken @ 1..) => bytes = &bytes[taken..],
                _ => return Err(broken("gzip", DAMAGED)),
            }
            drain(self.get_mut())?;
        }
        if last {
            self.try_finish().map_err(|_| broken("gzip", CUT_SHORT))?;
            drain(self.get_mut())?;
        }
        Ok(())
    }
}

impl Inflate for XzStream {
    fn push(&mut self, mut bytes: &[u8], last: bool, pass_on: PassOn) -> Result<(), Problem> {
        let mut piece = [0; PIECE_BYTES];
        loop {
            let ending = last && bytes.is_empty();
            let action = if ending { Action::Finish } else { Action::Run };
            let step =
                self.process(bytes, &mut piece, action).map_err(|error| match error.kind() {
                    ErrorKind::OutOfMemory => window_too_large("xz"),
                    _ => broken("xz", if ending { CUT_SHORT } else { DAMAGED }),
                })?;
            pass_on(&piece[..step.bytes_produced])?;
            bytes = &bytes[step.bytes_consumed..];
            if step.bytes_consumed + step.bytes_produced > 0 {
                continue;
            }
            return match step.status {
                _ if !bytes.is_empty() => Err(broken("xz", DAMAGED)),
                lzma_rust2::Status::Ok if last => Err(broken("xz", CUT_SHORT)),
                _ => Ok(()),
            };
        }
    }
}

/// Holds the member under way.
struct Bzip2(Option<bzip2::Decompress>);

impl Inflate for Bzip2 {
    fn push(&mut self, mut bytes: &[u8], last: bool, pass_on: PassOn) -> Result<(), Problem> {
        let mut piece = [0; PIECE_BYTES];
        while self.0.is_some() || !bytes.is_empty() {
            let member = self.0.get_or_insert_with(|| bzip2::Decompress::new(false));
            let (was_in, was_out) = (member.total_in(), member.total_out());
            let status =
                member.decompress(bytes, &mut piece).map_err(|_| broken("bzip2", DAMAGED))?;
            let (read, written) = (member.total_in() - was_in, member.total_out() - was_out);
            pass_on(&piece[..written as usize])?;
            bytes = &bytes[read as usize..];
            if status == bzip2::Status::StreamEnd {
                self.0 = None;
            } else if read + written == 0 {
                return if last { Err(broken("bzip2", CUT_SHORT)) } else { Ok(()) };
            }
        }
        Ok(())
    }
}
