//! Titles and headers: telling them from a bad record, and what their names suggest.

use super::clock::{self, TimeUnit};
use super::columns::Role;
use super::fit::NumberedLine;
use super::number;

const NAMES: [(Role, &[&str]); 11] = [
    (Role::Unused, &["response", "responsetime", "latency", "host", "hostname", "pc", "ip", "pid"]),
    (Role::Sectors, &["sectors", "blocks", "nsectors", "nblocks"]),
    (Role::Time, &["time", "timestamp", "ts", "ticks", "seconds", "cycle", "cycles", "arrival"]),
    (Role::Gap, &["gap", "bubbles"]),
    (Role::IsRead, &["read", "isread"]),
    (Role::IsWrite, &["write", "iswrite"]),
    (Role::Op, &["op", "opcode", "operation", "type", "iotype", "rw", "r", "direction", "kind"]),
    (Role::Address, &["address", "addr", "0xaddress"]),
    (Role::Offset, &["offset"]),
    (Role::Sector, &["lba", "lbn", "sector"]),
    (Role::Volume, &["asu", "volume", "disk", "disknumber", "device", "lun", "file"]),
];

fn words(name: &str) -> impl Iterator<Item = String> {
    name.split(|c: char| !c.is_alphanumeric()).map(str::to_lowercase)
}

/// What a column of this name is likely to hold.
pub fn role_of(name: &str) -> Role {
    known_role_of(name).unwrap_or(Role::Unused)
}

/// `None` for a name that says nothing; `Unused` for one that is known to be of no use.
pub fn known_role_of(name: &str) -> Option<Role> {
    let has = |names: &[&str]| words(name).any(|word| names.contains(&word.as_str()));
    if has(&["read"]) && has(&["write"]) {
        return Some(Role::Op);
    }
    // No role reads sizes in these units, or times that count from the record before.
    if has(&["kb", "kib", "mb", "mib", "gb", "gib", "pages", "delta", "inter", "interarrival"]) {
        return Some(Role::Unused);
    }
    let is_size = has(&["size", "length", "len"]);
    match NAMES.iter().find(|(_, names)| has(names)) {
        Some((Role::Sector, _)) if is_size => Some(Role::Sectors),
        Some(&(role, _)) => Some(role),
        None => (is_size || has(&["bytes"])).then_some(Role::Bytes),
    }
}

/// Whether a column of this name holds something else than a format's column of the name `own`.
pub fn contradicts(name: &str, own: &str) -> bool {
    let (Some(named), Some(own)) = (known_role_of(name), known_role_of(own)) else { return false };
    match (named, own) {
        (Role::Offset, Role::Sector) | (Role::Sector, Role::Offset) => true,
        (Role::Time, Role::Gap) | (Role::Gap, Role::Time) | (Role::Sectors, Role::Bytes) => true,
        // A bare "size" may be in either unit.
        (Role::Bytes, Role::Sectors) => words(name).any(|word| word == "bytes"),
        _ => named.kind() != own.kind(),
    }
}

/// The unit in a name such as `time_us` or `Time (ms)`.
pub fn unit_of(name: &str) -> Option<TimeUnit> {
    words(&name.replace(['µ', 'μ'], "u")).find_map(|word| {
        let word = match word.trim_end_matches('s') {
            "cycle" => "cycles",
            short @ ("sec" | "msec" | "usec" | "nsec") => short.trim_end_matches("ec"),
            _ => &word,
        };
        clock::UNITS.into_iter().find(|unit| unit.name == word || unit.title == word)
    })
}

/// Whether this is a whole number with thousands separators. `1.234` could be a decimal, so is not.
pub fn is_grouped(token: &[u8]) -> bool {
    let text = String::from_utf8_lossy(token);
    let groups: Vec<&str> = text.split([',', '.', ' ', '\'', '\u{A0}', '\u{202F}']).collect();
    let digits =
        |group: &&str| !group.is_empty() && group.bytes().all(|byte| byte.is_ascii_digit());
    groups.len() > 1 + usize::from(text.contains('.'))
        && groups.iter().all(digits)
        && groups[0].len() <= 3
        && groups[1..].iter().all(|group| group.len() == 3)
}

/// How many of a file's first lines are titles or headers, and not records, good or bad.
pub fn preamble_length(lines: &[NumberedLine]) -> usize {
    let census = |at: usize| lines.get(at).map(|(_, line)| census(line));
    let is_data = |at: &usize| {
        let (numbers, words, letters) = census(*at).unwrap_or_default();
        let tokens = numbers + words + letters;
        // A table's rows may be mostly words, but they are all as long.
        let neighbour = census(at + 1).or_else(|| census(at.checked_sub(1)?));
        let is_row = tokens > 2 && neighbour.is_some_and(|(a, b, c)| a + b + c == tokens);
        numbers > 0 && (words == 0 || words + letters < numbers || is_row)
    };
    (0..lines.len()).find(is_data).unwrap_or(lines.len())
}

/// The line's numbers, its words, and its words of one or two letters.
fn census(line: &[u8]) -> (usize, usize, usize) {
    let (mut numbers, mut words, mut letters) = (0, 0, 0);
    for token in line.split(|byte| b" \t,;|\"".contains(byte)).filter(|token| !token.is_empty()) {
        let is_hex = token.iter().any(u8::is_ascii_digit) && number::bare_hex(token).is_some();
        if is_hex
            || is_grouped(token)
            || token.starts_with(b"0x")
            || number::decimal(token).is_some()
        {
            numbers += 1;
        } else if token.len() > 2 {
            words += 1;
        } else {
            letters += 1;
        }
    }
    (numbers, words, letters)
}
