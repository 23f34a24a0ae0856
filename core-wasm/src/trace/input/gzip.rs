use crate::protocol::Problem;
use flate2::write::MultiGzDecoder;
use std::io::Write;

/// Inflates gzip of any number of members, a few kilobytes at a time.
pub struct Gunzip(Box<MultiGzDecoder<Vec<u8>>>);

impl Gunzip {
    pub fn for_head(head: &[u8]) -> Option<Self> {
        head.starts_with(b"\x1F\x8B").then(|| Self(Box::new(MultiGzDecoder::new(Vec::new()))))
    }

    pub fn push(
        &mut self,
        mut bytes: &[u8],
        last: bool,
        mut pass_on: impl FnMut(&[u8]) -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        let mut drain = |inflated: &mut Vec<u8>| pass_on(inflated).map(|()| inflated.clear());
        while !bytes.is_empty() {
            match self.0.write(bytes) {
                Ok(taken @ 1..) => bytes = &bytes[taken..],
                _ => return Err(broken("is damaged, or has other data after its end")),
            }
            drain(self.0.get_mut())?;
        }
        if last {
            self.0.try_finish().map_err(|_| broken("is cut short, or fails its checksum"))?;
            drain(self.0.get_mut())?;
        }
        Ok(())
    }
}

fn broken(how: &str) -> Problem {
    Problem::new(
        format!("The gzip file {how}."),
        "Copy or download it again; `gzip -t FILE` checks it.",
    )
}
