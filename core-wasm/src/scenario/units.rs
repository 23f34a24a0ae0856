//! Numbers with units, as settings and script lines write them.

use crate::kernel::Time;

/// Unit names with their factors. A number may go bare only if "" is among them.
pub type Units = &'static [(&'static str, f64)];

const KI: f64 = 1024.0;
const SIZES: Units =
    &[("", 1.0), ("k", KI), ("m", KI * KI), ("g", KI * KI * KI), ("t", KI * KI * KI * KI)];
const SECONDS: Units = &[
    ("ps", 1e-12),
    ("ns", 1e-9),
    ("us", 1e-6),
    ("µs", 1e-6),
    ("μs", 1e-6),
    ("ms", 1e-3),
    ("s", 1.0),
    ("min", 60.0),
];
const CYCLES: Units = &[("cycles", 1.0), ("cycle", 1.0)];
pub const PLAIN: Units = &[("", 1.0)];
pub const SHARE: Units = &[("%", 0.01), ("", 1.0)];

/// A time whose length may depend on the core's clock.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Duration {
    Seconds(f64),
    Cycles(f64),
}

impl Duration {
    pub fn at(self, hertz: f64) -> Time {
        match self {
            Self::Seconds(seconds) => Time::from_seconds(seconds),
            Self::Cycles(cycles) => Time::from_seconds(cycles / hertz),
        }
    }
}

/// Decimal or `0x`, with `_` allowed between digits.
pub fn whole(text: &str) -> Option<u64> {
    let digits = text.replace('_', "").to_ascii_lowercase();
    let (digits, radix) = digits.strip_prefix("0x").map_or((&*digits, 10), |hex| (hex, 16));
    u64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))
}

fn split(text: &str) -> Option<(f64, &str)> {
    let text = text.trim();
    let numeric = |c: char| c.is_ascii_digit() || "._eE+-".contains(c);
    let (number, unit) = text.split_at(text.find(|c| !numeric(c)).unwrap_or(text.len()));
    let number: f64 = number.replace('_', "").parse().ok()?;
    (number.is_finite() && number >= 0.0).then(|| (number, unit.trim()))
}

/// As `split`, with bits turned into bytes. `Gb`, `Gbit` and `gbps` are bits; `GB` and `gb` are bytes.
fn split_bytes(text: &str) -> Option<(f64, String)> {
    let (number, unit) = split(text)?;
    let rate = unit
        .strip_suffix("/s")
        .or_else(|| unit.strip_suffix("/S"))
        .or_else(|| unit.strip_suffix("ps"));
    let (amount, per) = rate.map_or((unit, ""), |amount| (amount, "/s"));
    let lower = amount.to_ascii_lowercase();
    let b_is_bit = amount.starts_with(char::is_uppercase) || unit.ends_with("ps");
    let spelled = lower.strip_suffix("bits").or_else(|| lower.strip_suffix("bit"));
    Some(match spelled.or_else(|| amount.strip_suffix('b').filter(|_| b_is_bit)) {
        Some(prefix) => (number / 8.0, format!("{prefix}B{per}")),
        None if amount.ends_with('B') => (number, format!("{amount}{per}")),
        None => (number, unit.into()),
    })
}

pub fn quantity(text: &str, units: Units) -> Option<f64> {
    let (number, unit) = split_bytes(text)?;
    // Case is free unless it could turn milli into mega.
    let alike = |name: &str| name.eq_ignore_ascii_case(&unit) && !name.starts_with('m');
    let exact = units.iter().find(|known| known.0 == unit);
    exact.or_else(|| units.iter().find(|known| alike(known.0))).map(|known| number * known.1)
}

/// "16 MiB", "16MB" and "16m" are all binary.
pub fn size(text: &str) -> Option<u64> {
    if let Some(bytes) = whole(text.trim()) {
        return Some(bytes);
    }
    let (number, unit) = split_bytes(text)?;
    let unit = unit.to_ascii_lowercase();
    let endings = ["bytes", "byte", "ib", "b"];
    let prefix = endings.iter().find_map(|end| unit.strip_suffix(end)).unwrap_or(&unit);
    let bytes = number * SIZES.iter().find(|known| known.0 == prefix)?.1;
    (bytes.fract() == 0.0).then_some(bytes as u64)
}

pub fn duration(text: &str) -> Option<Duration> {
    let text = text.to_lowercase();
    let zero = (text.trim() == "0").then_some(0.0);
    let seconds = zero.or_else(|| quantity(&text, SECONDS)).map(Duration::Seconds);
    seconds.or_else(|| quantity(&text, CYCLES).map(Duration::Cycles))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_binary_however_they_are_spelled() {
        for text in ["16 MiB", "16MB", "16m", "16 mib", "16777216", "0x1000000", "16_384 KiB"] {
            assert_eq!(size(text), Some(16 << 20), "{text}");
        }
        assert_eq!(size("1.5 KiB"), Some(1536));
        for text in ["", "-1", "1.5", "16 MiBs", "1,5 MiB", "MiB", "NaN", "1e999"] {
            assert_eq!(size(text), None, "{text}");
        }
    }

    #[test]
    fn bits_are_an_eighth_of_bytes() {
        let rates: Units = &[("GB/s", 1e9), ("MB/s", 1e6), ("GiB/s", KI * KI * KI)];
        for text in
            ["8 Gb/s", "8Gbps", "8 gbps", "8 Gbit/s", "8000 Mb/s", "1 GB/s", "1 GBps", "1 gb/s"]
        {
            assert_eq!(quantity(text, rates), Some(1e9), "{text}");
        }
        assert_eq!(quantity("8 Gib/s", rates), Some(KI * KI * KI));
        for text in ["8 Gb", "8 Gib", "8 gbit", "1 GB", "1 gb"] {
            assert_eq!(size(text), Some(1 << 30), "{text}");
        }
        assert_eq!((size("512 bits"), size("64 b"), size("4 bits")), (Some(64), Some(64), None));
    }

    #[test]
    fn times_need_a_unit() {
        let at_4_ghz = |text| duration(text).map(|time| time.at(4e9));
        assert_eq!(at_4_ghz("40 cycles"), Some(Time::from_ns(10)));
        assert_eq!(at_4_ghz("1.5µs"), Some(Time::from_ns(1500)));
        assert_eq!(at_4_ghz("150"), None);
    }
}
