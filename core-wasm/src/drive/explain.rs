//! The drive's cipher and FESSD's gate, as operations.

use super::sectors::Sector;
use super::{Drive, Gate};
use crate::crypto::XtsUnit;
use crate::kernel::Draft;
use crate::protocol::{DataKind, Operand, Operation, OperationKind};

impl Drive {
    /// Adds the XTS of a sector, whose bytes as the host knows them are `plain`.
    pub(super) fn explain_cipher(
        &self,
        draft: Draft,
        kind: OperationKind,
        lba: u64,
        plain: &Sector,
    ) -> Draft {
        let name = format!("sector {lba}");
        let unit =
            XtsUnit { tweak: lba, name: name.clone(), key: "drive's key".into(), home: None };
        let plain = self.host_bytes(lba, "plaintext", plain);
        let operations = self.cipher.as_ref().map(|xts| xts.explain(kind, unit, plain));
        draft.computes(name, operations.unwrap_or_default())
    }

    fn host_bytes(&self, lba: u64, name: &str, bytes: &[u8]) -> Operand {
        let data = self.host_kind(lba);
        Operand::new(
            if data == DataKind::Plaintext { name } else { "host's ciphertext" },
            data,
            bytes,
        )
    }

    /// Adds the passing of some bytes of a sector through `gate`, as it then was. `names` are
    /// theirs before it and after it.
    pub fn explain_gate(
        &self,
        draft: Draft,
        gate: Option<Gate>,
        (lba, bytes): (u64, &[u8]),
        names: [&str; 2],
    ) -> Draft {
        let Some(gate) = gate else { return draft };
        let mut operations = gate.explain();
        let matching: Vec<u8> = gate.matching().iter().map(|&bit| bit.into()).collect();
        let is_faulty = matching[0] != operations[0].output.bytes[0];
        let register = Operand::new("match", DataKind::Control, &matching)
            .text(matching.iter().map(u8::to_string).collect::<Vec<_>>().join(" and "))
            .origin("The comparator refills this register in every clock cycle.");
        let register =
            Operand { changed: is_faulty.then_some(0).into_iter().collect(), ..register };
        let passed = match gate.is_open() {
            true => Operand::new(names[1], self.host_kind(lba), bytes),
            false => Operand::new(names[1], DataKind::Control, &vec![Gate::RESET; bytes.len()]),
        };
        let inputs = [register, self.host_bytes(lba, names[0], bytes)];
        operations.push(Operation::new(OperationKind::Gate, inputs, passed));
        draft.computes(format!("sector {lba}"), operations)
    }
}
