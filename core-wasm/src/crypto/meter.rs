//! Counts the calls that counter mode and hashing make to their libraries, so that a benchmark
//! can time the same calls with no simulator around them.

use aes::Aes128;
use aes::cipher::{BlockCipherEncrypt, KeyInit};
use siphasher::sip::SipHasher24;
use std::cell::Cell;
use std::hint::black_box;

thread_local! {
    static AES_BATCHES: Cell<u64> = const { Cell::new(0) };
    /// How many, and their bytes.
    static HASHES: Cell<(u64, u64)> = const { Cell::new((0, 0)) };
}

#[inline]
pub(super) fn count_aes_batch() {
    AES_BATCHES.set(AES_BATCHES.get() + 1);
}

#[inline]
pub(super) fn count_hash(bytes: usize) {
    let (hashes, total) = HASHES.get();
    HASHES.set((hashes + 1, total + bytes as u64));
}

/// Makes the calls counted so far again, and starts a new count.
pub fn repeat_calls() {
    let (aes, mut batch) = (Aes128::new(&[1; 16].into()), super::Batch::default());
    (0..AES_BATCHES.take()).for_each(|_| aes.encrypt_blocks(black_box(&mut batch)));
    let (hashes, bytes) = HASHES.take();
    let message = vec![0; (bytes / hashes.max(1)) as usize];
    for _ in 0..hashes {
        black_box(SipHasher24::new().hash(black_box(&message)));
    }
}
