//! A memory in which two addresses reach the same cells. The controller above it cannot tell.

use super::Device;
use crate::kernel::{Draft, Kernel};
use crate::memory::parts::CONTROLLER;
use crate::memory::{Block, LineAddr, Region, to_line};
use crate::protocol::{DataKind, EventKind, Home, Operand, Operation, Violation};

impl Device {
    /// The block whose cells, ECC bits included, a request for this one reaches.
    #[inline(always)]
    pub fn cells(&self, block: Block) -> Block {
        let alias = self.aliases.iter().find(|alias| Block::new(Region::DATA, alias.0) == block);
        alias.map_or(block, |alias| Block::new(Region::DATA, alias.1))
    }

    /// Where a line's bytes are kept.
    pub fn home(&self, line: LineAddr) -> Home {
        let cells = LineAddr(self.cells(line.block()).index);
        Home::new(cells.place(), format!("line {cells}"), 0)
    }

    /// `cells`, told as a step if they are another block's.
    #[inline(always)]
    pub(super) fn route(&self, k: &mut Kernel, block: Block) -> Block {
        let cells = self.cells(block);
        if cells != block {
            k.emit(EventKind::Transfer, || {
                let (asked, reached) = (LineAddr(block.index), LineAddr(cells.index));
                let caption = format!("The chip asks for {asked}, but that address is an alias: it reaches the cells of {reached}.");
                Draft::new(reached.place(), DataKind::Attack, caption).block(reached.place()).label("alias")
            });
        }
        cells
    }

    /// The firmware's test at boot: it marks each line with its address, and reads the marks back.
    /// Only these two are simulated, and they keep their bytes.
    pub fn check_aliases(&mut self, k: &mut Kernel, lines: [LineAddr; 2]) -> Result<(), Violation> {
        let cells = lines.map(|line| self.cells(line.block()));
        let (kept, marks) =
            (cells.map(|cell| self.store.get(cell)), lines.map(|line| line.to_string()));
        (0..2).for_each(|n| self.store.put(k, cells[n], &to_line(marks[n].as_bytes())));
        let (written, found) = (to_line(marks[0].as_bytes()), self.store.get(cells[0]));
        (0..2).for_each(|n| self.store.put(k, cells[n], &kept[n]));
        k.check(Violation::Alias, found == written, || {
            let ending = if found == written {
                "and finds each mark again"
            } else {
                "and the second mark destroys the first. It refuses the module"
            };
            let mark = |name, bytes: &[u8]| {
                Operand::new(name, DataKind::Control, bytes)
                    .text(String::from_utf8_lossy(bytes).trim_end_matches('\0'))
            };
            let caption = format!(
                "At boot the firmware marks {} and {} with their addresses, {ending}.",
                marks[0], marks[1]
            );
            Draft::new(CONTROLLER, DataKind::Control, caption)
                .block(lines[0].place())
                .label("alias check")
                .computes(
                    "the alias check",
                    vec![Operation::compare(
                        mark("mark written", &written),
                        mark("mark read", &found),
                    )],
                )
        })
    }
}
