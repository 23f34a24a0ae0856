//! From a file's bytes, in any chunking, to numbered lines of UTF-8.

mod encoding;
mod foreign;
mod gzip;
mod lines;

use crate::protocol::Problem;
use encoding::Decoder;
use gzip::Gunzip;
use lines::Lines;

/// Takes a line's number, from 1, and its text.
pub trait LineSink {
    fn line(&mut self, number: u64, text: &[u8]) -> Result<(), Problem>;
}

/// Enough of a file's start to know what it is; tar's mark lies 257 bytes in.
const HEAD_BYTES: usize = 512;

/// Holds back the first bytes of a stream until there are enough to choose a `T` by.
struct Sniffed<T> {
    head: Vec<u8>,
    chosen: Option<T>,
}

impl<T> Default for Sniffed<T> {
    fn default() -> Self {
        Self { head: Vec::new(), chosen: None }
    }
}

impl<T> Sniffed<T> {
    fn push(
        &mut self,
        bytes: &[u8],
        last: bool,
        choose: impl FnOnce(&[u8]) -> Result<T, Problem>,
        pass_on: impl FnOnce(&mut T, &[u8]) -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        if let Some(chosen) = &mut self.chosen {
            return pass_on(chosen, bytes);
        }
        self.head.extend_from_slice(bytes);
        if self.head.len() < HEAD_BYTES && !last {
            return Ok(());
        }
        let head = std::mem::take(&mut self.head);
        let chosen = choose(&head[..head.len().min(HEAD_BYTES)])?;
        pass_on(self.chosen.insert(chosen), &head)
    }
}

#[derive(Default)]
pub struct Input {
    gunzip: Sniffed<Option<Gunzip>>,
    decoder: Sniffed<Decoder>,
    lines: Lines,
}

impl Input {
    /// `last` says that the file ends with these bytes.
    pub fn push(
        &mut self,
        bytes: &[u8],
        last: bool,
        sink: &mut impl LineSink,
    ) -> Result<(), Problem> {
        let Self { gunzip, decoder, lines } = self;
        let mut plain = |bytes: &[u8], last: bool| {
            let choose = |head: &[u8]| {
                foreign::refuse(head)?;
                Decoder::for_head(head)
            };
            decoder.push(bytes, last, choose, |decoder, bytes| {
                lines.push(decoder.decode(bytes, last)?, last, sink)
            })
        };
        gunzip.push(
            bytes,
            last,
            |head| Ok(Gunzip::for_head(head)),
            |gunzip, bytes| match gunzip {
                Some(gunzip) => {
                    gunzip.push(bytes, last, |bytes| plain(bytes, false))?;
                    plain(&[], last)
                }
                None => plain(bytes, last),
            },
        )
    }
}
