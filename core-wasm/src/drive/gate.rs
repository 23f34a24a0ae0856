//! The circuit that makes the write buffer an access-control memory (FESSD §3.1).

use super::settings::{ACM_REDUNDANT, ACM_WORD};
use crate::protocol::{DataKind, Operand, Operation};
use crate::scenario::Settings;

#[derive(Clone, Copy)]
pub struct Gate {
    /// Non-volatile, and write-only.
    code: u128,
    /// Volatile: what the firmware last offered.
    offered: Option<u128>,
    /// Volatile. The second counts only if `redundant`.
    matching: [bool; 2],
    pub redundant: bool,
    pub word_bytes: usize,
}

impl Gate {
    /// What every byte reads as while the gate is shut, and the code always.
    pub const RESET: u8 = 0;

    pub fn new(settings: &Settings, code: u128) -> Self {
        Self {
            code,
            offered: Some(code),
            matching: [true; 2],
            redundant: settings.flag(&ACM_REDUNDANT),
            word_bytes: settings.whole(&ACM_WORD) as usize,
        }
    }

    pub fn matching(&self) -> &[bool] {
        &self.matching[..if self.redundant { 2 } else { 1 }]
    }

    pub fn offered(&self) -> Option<u128> {
        self.offered
    }

    pub fn is_open(&self) -> bool {
        self.matching().iter().all(|&matched| matched)
    }

    /// One clock cycle: the comparators refill the matching registers.
    pub fn tick(&mut self) {
        self.matching = [self.offered == Some(self.code); 2];
    }

    pub fn offer(&mut self, code: u128) {
        self.offered = Some(code);
        self.tick();
    }

    pub fn clear(&mut self) {
        (self.offered, self.matching) = (None, [false; 2]);
    }

    pub fn read_code(&self) -> u128 {
        u128::from_le_bytes([Self::RESET; 16])
    }

    /// Says whether the code was changed.
    pub fn write_code(&mut self, code: u128) -> bool {
        let open = self.is_open();
        if open {
            self.code = code;
        }
        open
    }

    /// The comparator's work.
    pub fn explain(&self) -> Vec<Operation> {
        let code = |name, bytes: &[u8]| Operand::new(name, DataKind::Control, bytes);
        let stored = code("stored code", &self.code.to_le_bytes())
            .origin("It survives a power cut, and no firmware can read it.");
        let offered = match self.offered {
            Some(offered) => code("offered code", &offered.to_le_bytes()),
            None => code("offered code", &[]).text("none"),
        };
        vec![Operation::compare(
            stored,
            offered.origin("The host sends it. A power cut clears it."),
        )]
    }

    /// A fault in the first matching register.
    pub fn flip(&mut self) {
        self.matching[0] ^= true;
    }

    /// Passes stored bytes through the output gates, a word in each cycle.
    pub fn pass(&mut self, bytes: &mut [u8]) {
        for word in bytes.chunks_mut(self.word_bytes) {
            if !self.is_open() {
                word.fill(Self::RESET);
            }
            self.tick();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Gate;

    #[test]
    fn a_fault_inverts_the_gate_for_one_word() {
        for (offered, passed) in [(7, [0, 9]), (8, [9, 0])] {
            let mut gate = Gate {
                code: 7,
                offered: None,
                matching: [false; 2],
                redundant: false,
                word_bytes: 1,
            };
            let mut bytes = [9, 9];
            gate.offer(offered);
            gate.flip();
            gate.pass(&mut bytes);
            assert_eq!(bytes, passed);
        }
    }
}
