use super::text::significant;
use std::fmt;
use std::ops::{Add, AddAssign, Mul, Sub};

/// An instant or a duration in picoseconds. It saturates, after about 213 days.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Time(pub u64);

impl Time {
    pub const ZERO: Self = Self(0);
    pub const NEVER: Self = Self(u64::MAX);

    pub const fn from_ns(ns: u64) -> Self {
        Self(ns.saturating_mul(1000))
    }

    pub fn from_seconds(seconds: f64) -> Self {
        Self((seconds * 1e12).round() as u64)
    }

    pub fn capped(picoseconds: u128) -> Self {
        Self(picoseconds.try_into().unwrap_or(u64::MAX))
    }

    /// What each of `units` gets of `jobs` jobs that take this long.
    pub fn share(self, jobs: u64, units: u64) -> Self {
        Self::capped(u128::from(self.0) * u128::from(jobs) / u128::from(units))
    }

    pub fn ns(self) -> f64 {
        self.0 as f64 / 1e3
    }

    pub fn seconds(self) -> f64 {
        self.0 as f64 / 1e12
    }
}

impl Add for Time {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl AddAssign for Time {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Time {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl Mul<u64> for Time {
    type Output = Self;
    #[inline]
    fn mul(self, times: u64) -> Self {
        // Checked multiplication is a call in wasm, and these factors cannot overflow.
        let is_small = self.0 < 1 << 44 && times < 1 << 20;
        Self(if is_small { self.0 * times } else { saturating_product(self.0, times) })
    }
}

#[cold]
#[inline(never)]
fn saturating_product(a: u64, b: u64) -> u64 {
    a.saturating_mul(b)
}

impl fmt::Display for Time {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ns = self.ns();
        let (scale, unit) = [(1e9, "s"), (1e6, "ms"), (1e3, "µs")]
            .into_iter()
            .find(|&(scale, _)| ns >= scale)
            .unwrap_or((1.0, "ns"));
        write!(out, "{} {unit}", significant(ns / scale))
    }
}
