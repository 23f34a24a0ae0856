//! Numbers straight from bytes. None of these rounds an address or wraps round.

/// A time as written. It is kept exact, because 100 ns ticks exceed 2^53.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Decimal {
    pub whole: u64,
    pub billionths: u32,
    /// Whether it was written with a decimal mark.
    pub has_mark: bool,
}

pub const BILLION: u64 = 1_000_000_000;

fn in_base<const BASE: u32>(text: &[u8]) -> Option<u64> {
    if text.is_empty() {
        return None;
    }
    let digit = |byte: &u8| char::from(*byte).to_digit(BASE).map(u64::from);
    // Checked multiplication is slow in wasm, and 16 digits cannot overflow.
    let (head, tail) = text.split_at(text.len().min(16));
    let value = head.iter().try_fold(0, |sum, byte| Some(sum * u64::from(BASE) + digit(byte)?))?;
    tail.iter().try_fold(value, |sum, byte| sum.checked_mul(BASE.into())?.checked_add(digit(byte)?))
}

/// A decimal integer. Data frames write 512 as `512.0`; `512.000` may be thousands, so is refused.
pub fn integer(text: &[u8]) -> Option<u64> {
    match text {
        [digits @ .., b'.' | b',', b'0'] | [digits @ .., b'.' | b',', b'0', b'0'] => {
            in_base::<10>(digits)
        }
        _ => in_base::<10>(text),
    }
}

pub fn is_decimal(text: &[u8]) -> bool {
    !text.is_empty() && text.iter().all(u8::is_ascii_digit)
}

pub fn bare_hex(text: &[u8]) -> Option<u64> {
    in_base::<16>(text)
}

pub fn prefixed_hex(text: &[u8]) -> Option<u64> {
    match text {
        [b'0', b'x' | b'X', digits @ ..] => bare_hex(digits),
        _ => None,
    }
}

pub fn hex(text: &[u8]) -> Option<u64> {
    prefixed_hex(text).or_else(|| bare_hex(text))
}

pub fn hex_or_decimal(text: &[u8]) -> Option<u64> {
    prefixed_hex(text).or_else(|| integer(text))
}

/// Takes a decimal point or comma, and an exponent.
pub fn decimal(text: &[u8]) -> Option<Decimal> {
    if let Some(whole) = in_base::<10>(text) {
        return Some(Decimal { whole, ..Decimal::default() });
    }
    let (mantissa, exponent) = match text.iter().position(|byte| matches!(byte, b'e' | b'E')) {
        Some(at) => (&text[..at], str::from_utf8(&text[at + 1..]).ok()?.parse::<i8>().ok()?),
        None => (text, 0),
    };
    let mark = mantissa.iter().position(|byte| matches!(byte, b'.' | b','));
    let (before, after) =
        mark.map_or((mantissa, &[][..]), |at| (&mantissa[..at], &mantissa[at + 1..]));
    let count = (before.len() + after.len()) as i32;
    let point = before.len() as i32 + i32::from(exponent);
    // A spreadsheet shows 128166410318061256 as 1.28166E+17, and saves it so.
    let digits_were_lost = exponent >= 11 && point > count;
    if count == 0 || digits_were_lost {
        return None;
    }
    let (mut whole, mut billionths) = (0u64, 0);
    let padding = std::iter::repeat_n(&b'0', (point - count).max(0) as usize);
    for (index, byte) in before.iter().chain(after).chain(padding).enumerate() {
        let digit = char::from(*byte).to_digit(10)?;
        match index as i32 - point {
            ..0 => whole = whole.checked_mul(10)?.checked_add(digit.into())?,
            place @ 0..9 => billionths += digit * 10u32.pow(8 - place as u32),
            _ => {}
        }
    }
    Some(Decimal { whole, billionths, has_mark: point < count })
}
