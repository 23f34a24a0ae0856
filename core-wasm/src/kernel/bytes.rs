//! Operations on blocks, made quick for a 64 B line. In wasm a length that is not known when
//! compiling costs a loop or a call.

#[inline(always)]
pub fn is_zero(bytes: &[u8]) -> bool {
    <&[u8; 64]>::try_from(bytes).map_or_else(|_| all_zero(bytes), |line| all_zero(line))
}

#[inline(always)]
fn all_zero(bytes: &[u8]) -> bool {
    let (words, rest) = bytes.as_chunks::<8>();
    let any = words.iter().fold(0, |any, word| any | u64::from_ne_bytes(*word));
    any == 0 && rest.iter().all(|&byte| byte == 0)
}

#[inline(always)]
pub fn copy(to: &mut [u8], from: &[u8]) {
    match (<&mut [u8; 64]>::try_from(&mut *to), <&[u8; 64]>::try_from(from)) {
        (Ok(to), Ok(from)) => *to = *from,
        _ => to.copy_from_slice(from),
    }
}

#[inline]
pub fn xor(into: &mut [u8], other: &[u8]) {
    into.iter_mut().zip(other).for_each(|(byte, other)| *byte ^= other);
}
