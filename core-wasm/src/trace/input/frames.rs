use super::Sink;
use crate::protocol::Problem;
use crate::trace::formats::{Binary, Format};

/// Cuts a binary file into its items.
pub struct Frames {
    title: &'static str,
    binary: Binary,
    unfinished: Vec<u8>,
    finished: u64,
}

impl Frames {
    pub fn of(format: &Format) -> Option<Self> {
        Some(Self {
            title: format.title,
            binary: format.binary?,
            unfinished: Vec::new(),
            finished: 0,
        })
    }

    pub fn push(&mut self, bytes: &[u8], last: bool, sink: &mut impl Sink) -> Result<(), Problem> {
        self.unfinished.extend_from_slice(bytes);
        let mut rest = &self.unfinished[..];
        while let Some((length, item)) =
            (self.binary.next)(rest, self.finished == 0).map_err(|how| self.broken(how))?
        {
            self.finished += 1;
            sink.item(self.finished, item, length)?;
            rest = &rest[length..];
        }
        if last && !rest.is_empty() {
            return Err(self.broken("is cut short"));
        }
        let taken = self.unfinished.len() - rest.len();
        self.unfinished.drain(..taken);
        Ok(())
    }

    fn broken(&self, how: &str) -> Problem {
        Problem::new(
            format!("Read as {}, record {} {how}.", self.title, self.finished + 1),
            "Check the format, and that the recording or the download finished.",
        )
    }
}
