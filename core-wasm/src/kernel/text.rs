//! Values as captions and messages write them.

use std::fmt::Write;

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().fold(String::new(), |mut out, byte| {
        let _ = write!(out, "{byte:02x}");
        out
    })
}

/// A hash or MAC with its bytes in the order that memory holds them.
pub fn digest(value: u64) -> String {
    hex(&value.to_le_bytes())
}

/// Stands for the zero that `timing` has in place of every hash.
pub const UNCOMPUTED: &str = "(not computed)";

pub fn short_digest(value: u64) -> String {
    if value == 0 { UNCOMPUTED.into() } else { hex(&value.to_le_bytes()[..2]) }
}

/// Two digests, cut short but never so short that different ones look equal.
pub fn digest_pair(a: u64, b: u64) -> (String, String) {
    if a == b {
        return (short_digest(a), short_digest(b));
    }
    let bytes = ((a ^ b).trailing_zeros() as usize / 8 + 1).max(2);
    (hex(&a.to_le_bytes()[..bytes]), hex(&b.to_le_bytes()[..bytes]))
}

/// The text that a block holds, if it is zero-padded printable text.
pub fn as_text(bytes: &[u8]) -> Option<&str> {
    let end = bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
    str::from_utf8(&bytes[..end]).ok().filter(|text| !text.contains(char::is_control))
}

/// A block in a few characters: its text in quotes, "zeros", or its first bytes.
pub fn glimpse(bytes: &[u8]) -> String {
    const MOST: usize = 28;
    match as_text(bytes) {
        Some("") => "zeros".into(),
        Some(text) if text.chars().count() > MOST => {
            format!("“{}…”", text.chars().take(MOST - 1).collect::<String>())
        }
        Some(text) => format!("“{text}”"),
        None => format!("{}…", hex(&bytes[..bytes.len().min(4)])),
    }
}

/// At most four significant digits, with no trailing zeros.
pub fn significant(value: f64) -> String {
    let magnitude = if value == 0.0 { 0 } else { value.abs().log10().floor() as i32 };
    let decimals = (3 - magnitude).clamp(0, 15) as usize;
    let text = format!("{value:.decimals$}");
    if decimals == 0 { text } else { text.trim_end_matches('0').trim_end_matches('.').into() }
}

/// An exact size that reads back as the same number of bytes.
pub fn size(bytes: u64) -> String {
    let (shift, unit) = [(40, "TiB"), (30, "GiB"), (20, "MiB"), (10, "KiB")]
        .into_iter()
        .find(|&(shift, _)| bytes != 0 && bytes.trailing_zeros() >= shift)
        .unwrap_or((0, "B"));
    format!("{} {unit}", bytes >> shift)
}

pub fn joules(energy: f64) -> String {
    let (scale, unit) = [(1.0, "J"), (1e-3, "mJ"), (1e-6, "µJ")]
        .into_iter()
        .find(|&(scale, _)| energy >= scale || energy == 0.0)
        .unwrap_or((1e-9, "nJ"));
    format!("{} {unit}", significant(energy / scale))
}

/// A count with thousands separators.
pub fn grouped(count: u64) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}

/// "1 line", "2,048 lines".
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().map(|first| first.to_uppercase().chain(letters).collect()).unwrap_or_default()
}

/// "a, b or c".
pub fn alternatives<S: AsRef<str>>(words: impl IntoIterator<Item = S>) -> String {
    let words: Vec<String> = words.into_iter().map(|word| word.as_ref().to_owned()).collect();
    match words.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} or {last}", rest.join(", ")),
        _ => words.concat(),
    }
}

/// A user's word in quotes, cut short so that a message stays readable.
pub fn quoted(word: &str) -> String {
    match word.char_indices().nth(48) {
        Some((end, _)) => format!("`{}…`", &word[..end]),
        None => format!("`{word}`"),
    }
}

/// The known word that a mistyped one most resembles, if any is close.
pub fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word: String = word.chars().take(80).flat_map(char::to_lowercase).collect();
    known
        .into_iter()
        .map(|candidate| (strsim::damerau_levenshtein(&word, candidate), candidate))
        .filter(|&(distance, candidate)| distance <= candidate.len().div_ceil(3).max(1))
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}

/// The fix for a word that is not among `known`.
pub fn suggestion(word: &str, known: &[&str]) -> String {
    match nearest(word, known.iter().copied()) {
        Some(near) => format!("Did you mean `{near}`?"),
        None => format!("Use {}.", alternatives(known.iter().map(|word| format!("`{word}`")))),
    }
}
