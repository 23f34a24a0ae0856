//! The libraries' calls with no simulator around them, for a benchmark to time.

use aes::Aes128;
use aes::cipher::{BlockCipherEncrypt, KeyInit};
use siphasher::sip::SipHasher24;
use std::hint::black_box;

/// Makes the pads of so many lines, and so many hashes of a line and its seed.
pub fn cipher_calls(pads: u32, hashes: u32) {
    let (aes, mut batch) = (Aes128::new(&[1; 16].into()), super::Batch::default());
    (0..pads).for_each(|_| aes.encrypt_blocks(black_box(&mut batch)));
    for _ in 0..hashes {
        black_box(SipHasher24::new().hash(black_box(&[0; 80])));
    }
}
