//! D-Shield's pads, MACs and tree, as operations.

use super::metadata_captions::{data, name};
use super::sealer::{Counter, Seal, Sealer, seed};
use crate::drive::parts::sector;
use crate::integrity::{HASH_BYTES, Node};
use crate::nvme::Sector;
use crate::protocol::{DataKind, Home, Operand, OperandField, Operation, OperationKind, Place};

const MOST_SHOWN: usize = 8;

pub fn subject(lba: u64) -> String {
    format!("sector {lba}")
}

fn fields(lba: u64, counter: Counter) -> Vec<OperandField> {
    vec![
        OperandField::new("sector", DataKind::Control, lba)
            .origin("Its number, which the engine learnt from the command."),
        OperandField::new("counter", DataKind::Counter, counter)
            .origin("Counts the sector's writes. It lies in a CMAC block, under the storage tree."),
    ]
}

fn ciphertext(lba: u64, bytes: &Sector) -> Operand {
    Operand::ciphertext(bytes).home(Home::new(sector(lba), subject(lba), 0))
}

impl Sealer {
    /// `bytes` are the result: the ciphertext if it `encrypts`, and otherwise the plaintext.
    pub fn explain_cipher(
        &self,
        lba: u64,
        counter: Counter,
        bytes: &Sector,
        encrypts: bool,
    ) -> Vec<Operation> {
        let mut before = *bytes;
        self.decrypt(lba, counter, &mut before);
        let (from, to) = match encrypts {
            true => (Operand::plaintext(&before), ciphertext(lba, bytes)),
            false => (ciphertext(lba, &before), Operand::plaintext(bytes)),
        };
        self.cipher.explain(seed(lba, counter), fields(lba, counter), from, to)
    }

    pub fn stored_mac(&self, called: &str, lba: u64, mac: u64) -> Operand {
        let (block, position) = self.block_of(lba);
        let home =
            Home::new(sector(self.home(block)), name(block), position * Seal::BYTES + HASH_BYTES);
        Operand::word(called, DataKind::Mac, mac).home(home)
    }

    pub fn explain_mac(
        &self,
        lba: u64,
        counter: Counter,
        bytes: &Sector,
        mac: Operand,
    ) -> Vec<Operation> {
        let parts = [ciphertext(lba, bytes), seed(lba, counter).operand(fields(lba, counter))];
        self.authenticator.explain(OperationKind::Mac, &parts, mac)
    }

    pub fn explain_mac_check(&self, lba: u64, seal: Seal, bytes: &Sector) -> Vec<Operation> {
        let (computed, expected) = self.macs(lba, seal, bytes);
        let ours = Operand::word("computed now", DataKind::Mac, computed);
        let expected = match seal.counter.0 {
            0 => Operand::word("a blank's MAC", DataKind::Mac, expected)
                .origin("The sector was never written, so it must be the blank one."),
            _ => self.stored_mac("stored MAC", lba, expected),
        };
        Operation::checked(self.explain_mac(lba, seal.counter, bytes, ours), expected)
    }

    /// A CMAC block or a node, as it is hashed. `cached` is its slot, unless it came from the drive.
    pub fn block_operand(&self, block: Node, bytes: &[u8], cached: Option<Place>) -> Operand {
        let fields = if block.level > 0 {
            self.tree.fields(block, bytes, None, name)
        } else {
            let lbas = (block.index * self.per_block..).zip(0..self.per_block as usize);
            let mut counters: Vec<_> =
                lbas.map(|(lba, at)| (lba, Seal::read(bytes, at).counter)).collect();
            counters.sort_by_cached_key(|(_, counter)| u64::from(counter.0 == 0));
            let field = |(lba, counter): (u64, Counter)| {
                OperandField::new(format!("S{lba}"), DataKind::Counter, counter)
                    .origin(format!("The counter of sector {lba}. Its MAC lies beside it."))
            };
            counters.into_iter().take(MOST_SHOWN).map(field).collect()
        };
        let home = Home::new(cached.unwrap_or(sector(self.home(block))), name(block), 0);
        Operand::new(name(block), data(block), bytes).home(home).fields(fields)
    }

    /// The hash of `child` in its parent, which is cached in `slot`.
    pub fn entry(&self, child: Node, bytes: &[u8], slot: Place) -> Option<Operand> {
        Some(self.tree.entry(self.shape().parent(child)?, bytes, slot, name))
    }
}
