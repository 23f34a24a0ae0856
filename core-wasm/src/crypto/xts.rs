//! AES between two XORs with a tweak: XTS (NIST SP 800-38E) for lines and sectors, and SEV's XEX.
//!
//! The `xts-mode` crate hands AES one block at a time, which takes nearly four times as long. So
//! the tweaks are applied here, and the tests hold the result to that crate's and to NIST's.

use super::{Batch, Fidelity, Keys, key_operand};
use crate::protocol::{DataKind, Home, Operand, Operation, OperationKind};
use aes::cipher::consts::U16;
use aes::cipher::{BlockCipherDecrypt, BlockCipherEncrypt, KeyInit};
use aes::{Aes128, Aes256, Block};
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TweakMode {
    /// A key is two AES keys: the first for the data, the second for the tweak.
    Xts128,
    Xts256,
    /// For lines only. A block's tweak is the XOR of a constant for each set bit of its address.
    Xex128,
}

impl TweakMode {
    pub fn key_bytes(self) -> usize {
        match self {
            Self::Xex128 => 16,
            Self::Xts128 => 32,
            Self::Xts256 => 64,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Xts128 => "AES-XTS-128",
            Self::Xts256 => "AES-XTS-256",
            Self::Xex128 => "AES-XEX-128",
        }
    }

    pub fn short_name(self) -> &'static str {
        if self == Self::Xex128 { "XEX" } else { "XTS" }
    }
}

/// A line or a sector, as an explanation names it, its key and the place of its ciphertext.
pub struct XtsUnit {
    pub tweak: u64,
    pub name: String,
    pub key: String,
    pub home: Option<Home>,
}

/// Cheap to clone. It does nothing in `timing`.
#[derive(Clone)]
pub struct Xts(Option<Rc<dyn KeyPair>>);

/// The bits of an address above a block's 16 B.
const TWEAKED_BITS: usize = 60;

enum Tweaker<C> {
    Xts(C),
    Xex(Box<[u128]>),
}

/// The data's cipher, the source of tweaks, and the key that they were made from.
struct Keyed<C>(C, Tweaker<C>, Vec<u8>);

trait KeyPair {
    fn key(&self) -> &[u8];
    fn is_xex(&self) -> bool;
    /// Those of a unit's first four blocks.
    fn tweaks(&self, unit: u64) -> [u128; 4];
    fn encrypt(&self, batch: &mut Batch);
    fn decrypt(&self, batch: &mut Batch);
}

impl<C: BlockCipherEncrypt<BlockSize = U16> + BlockCipherDecrypt> KeyPair for Keyed<C> {
    fn key(&self) -> &[u8] {
        &self.2
    }

    fn is_xex(&self) -> bool {
        matches!(self.1, Tweaker::Xex(_))
    }

    fn tweaks(&self, unit: u64) -> [u128; 4] {
        match &self.1 {
            Tweaker::Xts(cipher) => {
                let mut batch: Batch = [u128::from(unit).to_le_bytes().into(); 4];
                cipher.encrypt_blocks(&mut batch);
                doublings(number(batch[0]))
            }
            Tweaker::Xex(constants) => {
                let set = (2..TWEAKED_BITS).filter(|bit| unit >> (4 + bit) & 1 == 1);
                let line = set.fold(0, |tweak, bit| tweak ^ constants[bit]);
                [0, constants[0], constants[1], constants[0] ^ constants[1]].map(|low| line ^ low)
            }
        }
    }

    fn encrypt(&self, batch: &mut Batch) {
        self.0.encrypt_blocks(batch);
    }

    fn decrypt(&self, batch: &mut Batch) {
        self.0.decrypt_blocks(batch);
    }
}

fn number(block: Block) -> u128 {
    u128::from_le_bytes(block.into())
}

/// Times x in GF(2^128).
fn doubled(tweak: u128) -> u128 {
    tweak << 1 ^ if tweak >> 127 == 1 { 0x87 } else { 0 }
}

fn doublings(first: u128) -> [u128; 4] {
    let mut next = first;
    [(); 4].map(|()| {
        let following = doubled(next);
        std::mem::replace(&mut next, following)
    })
}

#[inline(never)]
fn apply(keys: &dyn KeyPair, unit: u64, bytes: &mut [u8], cipher: impl Fn(&mut Batch)) {
    let mut tweaks = keys.tweaks(unit);
    for blocks in bytes.as_chunks_mut::<16>().0.chunks_mut(4) {
        let mut batch = Batch::default();
        for (n, block) in blocks.iter().enumerate() {
            batch[n] = (u128::from_le_bytes(*block) ^ tweaks[n]).to_le_bytes().into();
        }
        cipher(&mut batch);
        for (n, block) in blocks.iter_mut().enumerate() {
            *block = (number(batch[n]) ^ tweaks[n]).to_le_bytes();
        }
        tweaks = doublings(doubled(tweaks[3]));
    }
}

impl Xts {
    pub fn new(keys: &Keys, purpose: &str, size: TweakMode) -> Self {
        if size == TweakMode::Xex128 {
            return Self(keys.derive::<{ 16 * (1 + TWEAKED_BITS) }>(purpose).map(|secret| {
                let (key, constants) = secret.split_at(16);
                let (cipher, constants) =
                    (Aes128::new(&key.as_chunks().0[0].into()), constants.as_chunks().0);
                let tweaker =
                    Tweaker::Xex(constants.iter().copied().map(u128::from_le_bytes).collect());
                Rc::new(Keyed(cipher, tweaker, key.into())) as Rc<dyn KeyPair>
            }));
        }
        let key = keys.derive::<64>(purpose);
        key.and_then(|key| Self::with_key(keys.fidelity, &key[..size.key_bytes()]))
            .unwrap_or(Self(None))
    }

    /// Nothing, unless the key has 32 or 64 bytes.
    pub fn with_key(fidelity: Fidelity, key: &[u8]) -> Option<Self> {
        fn pair<C: KeyInit>(key: &[u8]) -> Option<Keyed<C>> {
            let (data, tweak) = key.split_at(key.len() / 2);
            let tweaker = Tweaker::Xts(C::new_from_slice(tweak).ok()?);
            Some(Keyed(C::new_from_slice(data).ok()?, tweaker, key.into()))
        }
        let keys: Rc<dyn KeyPair> = match pair::<Aes128>(key) {
            Some(keys) => Rc::new(keys),
            None => Rc::new(pair::<Aes256>(key)?),
        };
        Some(Self((fidelity == Fidelity::Real).then_some(keys)))
    }

    /// `bytes` is one data unit, a line or a sector, of whole AES blocks.
    #[inline]
    pub fn encrypt(&self, tweak: u64, bytes: &mut [u8]) {
        if let Some(keys) = &self.0 {
            apply(&**keys, tweak, bytes, |batch| keys.encrypt(batch));
        }
    }

    #[inline]
    pub fn decrypt(&self, tweak: u64, bytes: &mut [u8]) {
        if let Some(keys) = &self.0 {
            apply(&**keys, tweak, bytes, |batch| keys.decrypt(batch));
        }
    }

    /// The tweak of a unit's first block, which only this key gives.
    pub fn secret_tweak(&self, unit: u64) -> u128 {
        self.0.as_ref().map_or(0, |keys| keys.tweaks(unit)[0])
    }

    /// Nothing in `timing`.
    pub fn key(&self) -> &[u8] {
        self.0.as_ref().map_or(&[], |keys| keys.key())
    }

    /// The encryption of `plain` or the decryption that gave it, or nothing in `timing`.
    pub fn explain(&self, kind: OperationKind, unit: XtsUnit, plain: Operand) -> Vec<Operation> {
        let Some(keys) = &self.0 else { return Vec::new() };
        let mut stored = Operand { home: unit.home, ..Operand::ciphertext(&plain.bytes) };
        self.encrypt(unit.tweak, &mut stored.bytes);
        let is_encrypting = kind == OperationKind::XtsEncrypt;
        let (kind, tweak) = match (keys.is_xex(), is_encrypting) {
            (false, _) => (kind, u128::from(unit.tweak).to_le_bytes().to_vec()),
            (true, encrypts) => (
                if encrypts { OperationKind::XexEncrypt } else { OperationKind::XexDecrypt },
                keys.tweaks(unit.tweak).map(u128::to_le_bytes).concat(),
            ),
        };
        let tweak = Operand::new("tweak", DataKind::Control, &tweak)
            .text(unit.name)
            .origin("Where the data lies, so that equal data differs from place to place.");
        let (from, to) = if is_encrypting { (plain, stored) } else { (stored, plain) };
        vec![Operation::new(kind, [key_operand(keys.key()).text(unit.key), tweak, from], to)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use hex_literal::hex;

    fn check(key: &[u8], tweak: u64, plaintext: &[u8], ciphertext: &[u8]) {
        let xts = Xts::with_key(Fidelity::Real, key).unwrap();
        let mut bytes = plaintext.to_vec();
        xts.encrypt(tweak, &mut bytes);
        assert_eq!(bytes, ciphertext);
        xts.decrypt(tweak, &mut bytes);
        assert_eq!(bytes, plaintext);
    }

    /// NIST CAVP, XTSGenAES128 and XTSGenAES256 with a data unit's number as the tweak.
    #[test]
    fn matches_nist() {
        check(
            &hex!("a3e40d5bd4b6bbedb2d18c700ad2db22 10c81190646d673cbca53f133eab373c"),
            141,
            &hex!("20e0719405993f09a66ae5bb500e562c"),
            &hex!("74623551210216ac926b9650b6d3fa52"),
        );
        check(
            &hex!("69438582e0a61b5e7a023adf2f419630 ed537ccf9a4b2e09010eaf7b66bcf818"),
            232,
            &hex!("05c2c05e812bc4295f3ef64c8bc468ee 946176449edc481785e6c6d9fbdd6b8f"),
            &hex!("27259ec330a66591e265525cd1eb5017 ba195a390e4f66ddfb7c1a4b0fb5e49d"),
        );
        check(
            &hex!(
                "f6db5326ea996b16ca0d439b5a0106e3 a34ed343db489faad06979009399b03b"
                "3cd9ef23332d46414216531d9885a5a3 0b1964523992f42748202b80a4190d45"
            ),
            245,
            &hex!(
                "bf6a09f93f94d6bdc8c5f5e158916c33 71a540e46644f79414d84dda1339397c"
                "e90ebb768deeb88ecd2be175a396bb85"
            ),
            &hex!(
                "b11a252c5776c439ea7baeaae7830418 e574b2248cc8b524b7fd0cc8e1ecffa9"
                "812f45ae313e3e1f44127b27fb08a613"
            ),
        );
    }

    #[test]
    fn matches_the_xts_mode_crate_on_lines_and_sectors() {
        let key: [u8; 32] = std::array::from_fn(|n| n as u8 * 7);
        let half = |half: &[u8]| Aes128::new_from_slice(half).unwrap();
        let other = xts_mode::Xts128::new(half(&key[..16]), half(&key[16..]));
        for (length, unit) in [(64, 0), (80, 1 << 40), (512, 77), (4096, u64::MAX)] {
            let plaintext: Vec<u8> = (0..length).map(|n| (n * n) as u8).collect();
            let mut ciphertext = plaintext.clone();
            other.encrypt_sector(&mut ciphertext, xts_mode::get_tweak_default(unit.into()));
            check(&key, unit, &plaintext, &ciphertext);
        }
    }

    /// What "SEVurity" (§III) found of AMD's tweaks.
    #[test]
    fn xex_tweaks_are_linear_in_the_address() {
        let keys = Keys { seed: 1, fidelity: Fidelity::Real, generation: 0 };
        let xex = Xts::new(&keys, "test", TweakMode::Xex128);
        let [a, b, both] = [0x1040, 0x8000, 0x9040].map(|address| xex.secret_tweak(address));
        assert!(a != 0 && b != 0 && a ^ b == both);
    }

    #[test]
    fn refuses_other_key_lengths() {
        for length in [0, 16, 33, 48, 65] {
            assert!(Xts::with_key(Fidelity::Real, &vec![7; length]).is_none());
        }
    }

    #[test]
    fn leaves_zeros_alone_in_timing() {
        let keys = Keys { seed: 1, fidelity: Fidelity::Timing, generation: 0 };
        let mut bytes = [0; 64];
        Xts::new(&keys, "test", TweakMode::Xts256).encrypt(3, &mut bytes);
        assert_eq!(bytes, [0; 64]);
    }
}
