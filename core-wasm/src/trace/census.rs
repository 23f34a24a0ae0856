//! What a sample's requests are like, which tells a reading that parses from one that is plausible.

use super::formats::{Order, Request, When};
use super::number::Decimal;
use super::record::Op;
use rustc_hash::FxHashSet;

#[derive(Default)]
pub struct Census {
    requests: usize,
    empty: usize,
    volumes: FxHashSet<Vec<u8>>,
    pub last_stamp: Option<Decimal>,
    pub stamps_have_mark: bool,
    stamp_rises: usize,
    stamp_falls: usize,
    last_gap: Option<u64>,
    gap_rises: usize,
    gap_falls: usize,
}

impl Census {
    pub fn add(&mut self, request: &Request) {
        self.requests += 1;
        self.empty += usize::from(request.bytes == 0 && request.op != Op::Instruction);
        self.volumes.insert(request.volume.join(&b'\n'));
        match request.when {
            When::Next => {}
            When::At(stamp) => {
                let before = self.last_stamp.replace(stamp).unwrap_or(stamp);
                self.stamp_rises += usize::from(stamp > before);
                self.stamp_falls += usize::from(stamp < before);
                self.stamps_have_mark |= stamp.has_mark;
            }
            When::AfterInstructions(gap) => {
                let before = self.last_gap.replace(gap).unwrap_or(gap);
                self.gap_rises += usize::from(gap > before);
                self.gap_falls += usize::from(gap < before);
            }
        }
    }

    /// Why no tool would have recorded these requests.
    pub fn ambiguity(&self, order: Order) -> Option<&'static str> {
        let requests = self.requests;
        let is_stuck =
            self.stamp_rises == 0 && self.last_stamp.is_some_and(|stamp| stamp.whole > 0);
        if self.empty * 4 > requests {
            Some("many of the requests would have no bytes")
        } else if requests >= 32 && self.volumes.len() * 10 > requests * 9 {
            Some("nearly every request would have a volume of its own")
        } else if order == Order::Strict && self.stamp_falls * 4 > requests {
            Some("the times keep stepping back")
        } else if order == Order::Strict && requests >= 32 && is_stuck {
            Some("the times never move on, and may be sizes")
        } else if self.gap_falls == 0 && self.gap_rises >= 5 && self.gap_rises * 2 > requests {
            Some("its gaps would only ever grow, as times do")
        } else {
            None
        }
    }
}
