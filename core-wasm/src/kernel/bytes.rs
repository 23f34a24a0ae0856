//! Operations on small blocks that the compiler would do a byte at a time in wasm.

/// `bytes.len()` must be a multiple of eight to be quick.
#[inline]
pub fn is_zero(bytes: &[u8]) -> bool {
    let (words, rest) = bytes.as_chunks::<8>();
    let any = words.iter().fold(0, |any, word| any | u64::from_ne_bytes(*word));
    any == 0 && rest.iter().all(|&byte| byte == 0)
}

/// A copy of known length compiles to a few moves, and one of unknown length to a call.
#[inline]
pub fn copy(to: &mut [u8], from: &[u8]) {
    match (<&mut [u8; 64]>::try_from(&mut *to), <&[u8; 64]>::try_from(from)) {
        (Ok(to), Ok(from)) => *to = *from,
        _ => to.copy_from_slice(from),
    }
}
