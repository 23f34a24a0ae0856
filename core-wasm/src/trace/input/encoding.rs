use crate::protocol::Problem;

/// Gives UTF-8. Other 8-bit text passes as it is, since records are ASCII.
pub enum Decoder {
    Bytes,
    Utf16 { big_endian: bool, odd_byte: Option<u8>, text: String },
}

/// Whether text with or without a byte-order mark is UTF-16, and if so whether big-endian.
pub fn utf16_order(head: &[u8]) -> Option<bool> {
    match head {
        [0xFF, 0xFE, ..] | [1..0x80, 0, 1..0x80, 0, ..] => Some(false),
        [0xFE, 0xFF, ..] | [0, 1..0x80, 0, 1..0x80, ..] => Some(true),
        _ => None,
    }
}

impl Decoder {
    pub fn for_head(head: &[u8]) -> Result<Self, Problem> {
        if matches!(head, [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..]) {
            return Err(Problem::new("The file is UTF-32 text.", "Save it as UTF-8 or UTF-16."));
        }
        Ok(utf16_order(head).map_or(Self::Bytes, |big_endian| Self::Utf16 {
            big_endian,
            odd_byte: None,
            text: String::new(),
        }))
    }

    pub fn decode<'a>(&'a mut self, bytes: &'a [u8], last: bool) -> Result<&'a [u8], Problem> {
        let Self::Utf16 { big_endian, odd_byte, text } = self else { return Ok(bytes) };
        text.clear();
        for &byte in bytes {
            let Some(first) = odd_byte.take() else {
                *odd_byte = Some(byte);
                continue;
            };
            let unit = u16::from_be_bytes(if *big_endian { [first, byte] } else { [byte, first] });
            // Surrogate pairs occur only in titles and comments, so they need not be joined.
            text.push(char::from_u32(unit.into()).unwrap_or(char::REPLACEMENT_CHARACTER));
        }
        if last && odd_byte.is_some() {
            return Err(Problem::new(
                "The file is UTF-16 text, and ends in the middle of a character.",
                "Copy it again, or save it as UTF-8.",
            ));
        }
        Ok(text.as_bytes())
    }
}
