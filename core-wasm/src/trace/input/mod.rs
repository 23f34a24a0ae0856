//! From a file's bytes, in any chunking, to numbered lines of text or records of a binary format.

mod frames;
mod inflate;
mod lines;
mod text;
mod zstd;

use super::formats::{Format, Item};
use crate::protocol::Problem;
use frames::Frames;
use inflate::Inflate;
use text::Text;

/// Takes what a file holds. Lines and items are numbered from 1.
pub trait Sink {
    /// The format of a file that starts so, if it is a binary one.
    fn binary_format(&mut self, head: &[u8]) -> Result<Option<&'static Format>, Problem>;
    /// One line of a text file, in order. An error ends the reading.
    fn line(&mut self, number: u64, text: &[u8]) -> Result<(), Problem>;
    /// One record of a binary file, which took `bytes` of it.
    fn item(&mut self, number: u64, item: Item, bytes: usize) -> Result<(), Problem>;
}

/// Enough of a file's start to know what it is, and whole records of both ChampSim formats.
const HEAD_BYTES: usize = 1536;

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
    fn push<S>(
        &mut self,
        (bytes, last): (&[u8], bool),
        sink: &mut S,
        choose: impl FnOnce(&[u8], &mut S) -> Result<T, Problem>,
        pass_on: impl FnOnce(&mut T, &[u8], &mut S) -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        if let Some(chosen) = &mut self.chosen {
            return pass_on(chosen, bytes, sink);
        }
        self.head.extend_from_slice(bytes);
        if self.head.len() < HEAD_BYTES && !last {
            return Ok(());
        }
        let head = std::mem::take(&mut self.head);
        let chosen = choose(&head[..head.len().min(HEAD_BYTES)], sink)?;
        pass_on(self.chosen.insert(chosen), &head, sink)
    }
}

enum Body {
    Text(Text),
    Binary(Frames),
}

#[derive(Default)]
pub struct Input {
    inflate: Sniffed<Option<Box<dyn Inflate>>>,
    body: Sniffed<Body>,
}

impl Input {
    /// `last` says that the file ends with these bytes.
    pub fn push<S: Sink>(&mut self, bytes: &[u8], last: bool, sink: &mut S) -> Result<(), Problem> {
        let Self { inflate, body } = self;
        let mut plain = |bytes: &[u8], last: bool, sink: &mut S| {
            let choose = |head: &[u8], sink: &mut S| {
                Ok(match sink.binary_format(head)?.and_then(Frames::of) {
                    Some(frames) => Body::Binary(frames),
                    None => Body::Text(Text::default()),
                })
            };
            body.push((bytes, last), sink, choose, |body, bytes, sink| match body {
                Body::Text(text) => text.push(bytes, last, sink),
                Body::Binary(frames) => frames.push(bytes, last, sink),
            })
        };
        inflate.push(
            (bytes, last),
            sink,
            |head, _| Ok(inflate::for_head(head)),
            |inflate, bytes, sink| match inflate {
                Some(inflate) => {
                    inflate.push(bytes, last, &mut |bytes| plain(bytes, false, sink))?;
                    plain(&[], last, sink)
                }
                None => plain(bytes, last, sink),
            },
        )
    }
}
