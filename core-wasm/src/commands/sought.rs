use crate::protocol::Problem;
use crate::scenario::Words;

const SHORTEST_SCAN: usize = 4;
const LONGEST_SCAN: usize = 512;

/// Reads the text that an attacker looks for.
pub fn sought_text(words: &mut Words<'_>) -> Result<Vec<u8>, Problem> {
    let text = words.text(LONGEST_SCAN)?;
    if text.len() < SHORTEST_SCAN {
        let cause = "So short a text could turn up in ciphertext by chance.";
        return Err(words.problem(cause, format!("Search for at least {SHORTEST_SCAN} bytes.")));
    }
    Ok(text)
}
