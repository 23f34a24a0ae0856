//! Where a workload's addresses lie in memory.

use super::Footprint;
use crate::kernel::random::{Random, Shuffle};
use crate::memory::{LINE_BYTES, LineAddr, PAGE_BYTES};
use std::ops::Range;

const PAGE_LINES: u64 = PAGE_BYTES / LINE_BYTES;

#[derive(Clone)]
pub struct Placement {
    shift: u64,
    /// The pages that trade places, and how.
    scatter: Option<(Range<u64>, Shuffle)>,
}

impl Placement {
    /// Every address lies this many lines further on.
    pub fn shifted(shift: u64) -> Self {
        Self { shift, scatter: None }
    }

    /// After the shift, each of these pages goes to a random one of them.
    pub fn scattered(self, pages: Range<u64>, random: &mut Random) -> Self {
        let shuffle = (!pages.is_empty()).then(|| Shuffle::new(pages.end - pages.start, random));
        Self { scatter: shuffle.map(|shuffle| (pages, shuffle)), ..self }
    }

    /// The whole pages of a footprint, scattered over it.
    pub fn within(Footprint { first, lines }: Footprint, random: &mut Random) -> Self {
        Self::shifted(0).scattered(first.div_ceil(PAGE_LINES)..(first + lines) / PAGE_LINES, random)
    }

    #[inline]
    pub fn place(&self, line: LineAddr) -> LineAddr {
        let line = line.0 + self.shift;
        LineAddr(match &self.scatter {
            Some((pages, shuffle)) if pages.contains(&(line / PAGE_LINES)) => {
                let frame = pages.start + shuffle.at(line / PAGE_LINES - pages.start);
                frame * PAGE_LINES + line % PAGE_LINES
            }
            _ => line,
        })
    }
}
