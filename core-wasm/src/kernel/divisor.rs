/// A number to divide by again and again. Most are powers of two, which need no division.
#[derive(Clone, Copy, Debug)]
pub struct Divisor {
    value: u64,
    /// Its logarithm, or `UNEVEN`.
    shift: u32,
}

const UNEVEN: u32 = u32::MAX;

impl Divisor {
    pub fn new(value: u64) -> Self {
        Self { value, shift: if value.is_power_of_two() { value.trailing_zeros() } else { UNEVEN } }
    }

    #[inline(always)]
    pub fn get(self) -> u64 {
        self.value
    }

    #[inline(always)]
    pub fn quotient(self, number: u64) -> u64 {
        if self.shift == UNEVEN { number / self.value } else { number >> self.shift }
    }

    #[inline(always)]
    pub fn remainder(self, number: u64) -> u64 {
        if self.shift == UNEVEN { number % self.value } else { number & (self.value - 1) }
    }
}
