//! Physical region pages: how a command names the memory that it transfers.

use super::{Command, Status};
use crate::integrity::word;
use std::ops::Range;

const ENTRY_BYTES: u64 = 8;

/// How many pages follow the first.
fn later_pages(command: Command, page: u64) -> u64 {
    (command.prp1 % page + command.bytes()).div_ceil(page).saturating_sub(1)
}

/// Where the command's PRP list lies. With one page or two it has none.
pub fn list(command: Command, page: u64) -> Option<Range<u64>> {
    let entries = later_pages(command, page);
    (entries > 1).then(|| command.prp2..command.prp2.saturating_add(entries * ENTRY_BYTES))
}

/// The addresses of a transfer, in order, each within one page. The limit on a transfer keeps its
/// list inside one page, so lists are never chained.
pub fn walk(
    command: Command,
    page: u64,
    read_list: impl FnOnce(Range<u64>) -> Option<Vec<u8>>,
) -> Result<Vec<Range<u64>>, Status> {
    let later = match list(command, page) {
        Some(list) if list.start / page != (list.end - 1) / page => Err(Status::INVALID_FIELD),
        Some(list) if !list.start.is_multiple_of(ENTRY_BYTES) => Err(Status::INVALID_PRP_OFFSET),
        Some(list) => read_list(list).ok_or(Status::TRANSFER_ERROR).map(|bytes| {
            (0..bytes.len() / ENTRY_BYTES as usize).map(|entry| word(&bytes, entry)).collect()
        }),
        None => Ok(vec![command.prp2; later_pages(command, page) as usize]),
    }?;
    if !command.prp1.is_multiple_of(4) || later.iter().any(|next| !next.is_multiple_of(page)) {
        return Err(Status::INVALID_PRP_OFFSET);
    }
    let mut left = command.bytes();
    let starts = std::iter::once(command.prp1).chain(later);
    let segments = starts.map(|start| {
        let length = left.min(page - start % page);
        left -= length;
        Some(start..start.checked_add(length)?)
    });
    segments.collect::<Option<_>>().ok_or(Status::TRANSFER_ERROR)
}

#[cfg(test)]
mod tests {
    use super::super::Opcode;
    use super::*;

    #[test]
    fn prp2_is_a_page_for_two_pages_and_a_list_for_more() {
        let read = |prp1, prp2, sectors| {
            let command = Command { opcode: Opcode::Read, id: 0, prp1, prp2, lba: 0, sectors };
            let list = [0x5000u64, 0x2000].map(u64::to_le_bytes).concat();
            walk(command, 4096, |at| (at == (0x9040..0x9050)).then_some(list))
        };
        assert_eq!(read(0x1f00, 0x7000, 1), Ok(vec![0x1f00..0x2000, 0x7000..0x7100]));
        assert_eq!(
            read(0x1f00, 0x9040, 9),
            Ok(vec![0x1f00..0x2000, 0x5000..0x6000, 0x2000..0x2100])
        );
        assert_eq!(read(0x1f00, 0x7010, 1), Err(Status::INVALID_PRP_OFFSET));
        assert_eq!(read(0x1f00, 0x9ff8, 9), Err(Status::INVALID_FIELD));
    }
}
