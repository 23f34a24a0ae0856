use super::{Batch, Keys, key_operand};
use crate::kernel::bytes::xor;
use crate::kernel::{Kernel, PadUse};
use crate::protocol::{DataKind, Operand, OperandField, Operation, OperationKind};
use aes::cipher::{BlockCipherEncrypt, KeyInit};
use aes::{Aes128, Block};
use std::rc::Rc;

/// What a pad is for. Pads of different domains never share a seed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PadDomain {
    Memory,
    Vault,
    CacheSlot,
    Storage,
}

/// What makes a pad, and the MAC of its ciphertext, unique.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PadSeed {
    pub domain: PadDomain,
    /// A line, sector or slot number, below 2^38.
    pub index: u64,
    pub major: u64,
    pub minor: u16,
}

impl PadSeed {
    /// The first counter block. Its low five bits count the AES blocks of up to 512 B.
    pub fn bits(self) -> u128 {
        let low = (self.domain as u64) << 59 | self.index << 21 | u64::from(self.minor) << 5;
        u128::from(self.major) << 64 | u128::from(low)
    }

    /// As a MAC takes it.
    pub fn operand(self, fields: Vec<OperandField>) -> Operand {
        Operand::new("seed", DataKind::Counter, &self.bits().to_le_bytes()).fields(fields)
    }
}

/// AES-128 in counter mode.
#[derive(Clone)]
pub struct PadCipher {
    aes: Option<Rc<Aes128>>,
    key: [u8; 16],
}

impl PadCipher {
    pub fn new(keys: &Keys, purpose: &str) -> Self {
        let key = keys.derive::<16>(purpose);
        Self { aes: key.map(|key| Rc::new(Aes128::new(&key.into()))), key: key.unwrap_or_default() }
    }

    #[inline]
    pub fn encrypt(&self, k: &mut Kernel, seed: PadSeed, bytes: &mut [u8]) {
        if k.wiretap.watches_pads() {
            return self.encrypt_watched(k, seed, bytes);
        }
        self.apply(seed, bytes);
    }

    #[cold]
    fn encrypt_watched(&self, k: &mut Kernel, seed: PadSeed, bytes: &mut [u8]) {
        let plaintext = (&*bytes).into();
        self.apply(seed, bytes);
        let used = PadUse { seed: seed.bits(), plaintext, ciphertext: (&*bytes).into() };
        k.wiretap.note_pad(u128::from_le_bytes(self.key) as u64, used);
    }

    /// XORs the pad into `bytes`: decrypts them, or makes the pad itself from zeros.
    #[inline]
    pub fn apply(&self, seed: PadSeed, bytes: &mut [u8]) {
        if let Some(aes) = &self.aes {
            apply_keystream(aes, seed.bits(), bytes);
        }
    }

    /// The making of a pad, or nothing in `timing`. `fields` say what the seed is made of.
    pub fn explain_pad(
        &self,
        seed: PadSeed,
        fields: Vec<OperandField>,
        length: usize,
    ) -> Option<Operation> {
        self.aes.as_ref()?;
        let blocks = (0..length as u128 / 16).map(|n| seed.bits().wrapping_add(n).to_be_bytes());
        let blocks: Vec<u8> = blocks.flatten().collect();
        let mut pad = vec![0; length];
        self.apply(seed, &mut pad);
        let pad = Operand::new("pad", DataKind::Control, &pad)
            .secret()
            .origin("AES makes it from the key and the seed, without the data.");
        let seed = Operand::new("seed", DataKind::Counter, &blocks).fields(fields);
        Some(Operation::new(OperationKind::Aes, [key_operand(&self.key), seed], pad))
    }

    /// The pad, and the XOR that turned `from` into `to`.
    pub fn explain(
        &self,
        seed: PadSeed,
        fields: Vec<OperandField>,
        from: Operand,
        to: Operand,
    ) -> Vec<Operation> {
        let Some(aes) = self.explain_pad(seed, fields, from.bytes.len()) else { return Vec::new() };
        let xor = Operation::new(OperationKind::Xor, [aes.output.clone(), from], to);
        vec![aes, xor]
    }
}

#[inline(never)]
fn apply_keystream(aes: &Aes128, mut counter: u128, bytes: &mut [u8]) {
    for chunk in bytes.chunks_mut(64) {
        let mut blocks: Batch =
            std::array::from_fn(|n| counter.wrapping_add(n as u128).to_be_bytes().into());
        counter = counter.wrapping_add(4);
        aes.encrypt_blocks(&mut blocks);
        xor(chunk, Block::slice_as_flattened(&blocks));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use hex_literal::hex;

    /// NIST SP 800-38A, F.5.1.
    #[test]
    fn counter_mode_matches_nist() {
        let aes = Aes128::new(&hex!("2b7e151628aed2a6abf7158809cf4f3c").into());
        let mut bytes = hex!(
            "6bc1bee22e409f96e93d7e117393172a ae2d8a571e03ac9c9eb76fac45af8e51"
            "30c81c46a35ce411e5fbc1191a0a52ef f69f2445df4f9b17ad2b417be66c3710"
        );
        apply_keystream(&aes, 0xf0f1f2f3_f4f5f6f7_f8f9fafb_fcfdfeff, &mut bytes);
        let expected = hex!(
            "874d6191b620e3261bef6864990db6ce 9806f66b7970fdff8617187bb9fffdff"
            "5ae4df3edbd5d35e5b4f09020db03eab 1e031dda2fbe03d1792170a0f3009cee"
        );
        assert_eq!(bytes, expected);
    }
}
