//! The shape and the timings of each kind of DRAM.

use crate::kernel::Time;

/// A time on the memory clock.
pub type Cycle = i64;

/// Timings count memory cycles, under their JEDEC names without the "t".
pub struct Standard {
    pub name: &'static str,
    pub clock: Time,
    /// Independent buses in one channel.
    pub subchannels: u64,
    /// These and the three below are powers of two.
    pub ranks: u64,
    pub groups: u64,
    pub banks_in_group: u64,
    pub row_lines: u64,
    /// How long one line holds the data bus.
    pub burst: Cycle,
    /// From a read command to its data, and from a write command to its data.
    pub cl: Cycle,
    pub cwl: Cycle,
    /// From activating a row to using it, and to closing it; and the time to close it.
    pub rcd: Cycle,
    pub ras: Cycle,
    pub rp: Cycle,
    /// Until the row may close: from a read command, and from the end of a write's data.
    pub rtp: Cycle,
    pub wr: Cycle,
    /// Between two reads in one bank group, and two writes. Otherwise it is `burst`.
    pub ccd_l: Cycle,
    pub ccd_l_wr: Cycle,
    /// From the end of a write's data to a read in its rank: in another bank group, and in its own.
    pub wtr: [Cycle; 2],
    /// Between activations in a rank: in different bank groups, and in one.
    pub rrd: [Cycle; 2],
    /// No five activations of a rank lie within this.
    pub faw: Cycle,
    /// The bus rests for this long when another chip takes it over.
    pub rtrs: Cycle,
    /// How long a refresh takes, and how often each rank has one.
    pub rfc: Cycle,
    pub refi: Cycle,
}

/// 8 Gb × 8 chips, 22-22-22.
pub static DDR4_3200: Standard = Standard {
    name: "DDR4-3200",
    clock: Time(630),
    subchannels: 1,
    ranks: 2,
    groups: 4,
    banks_in_group: 4,
    row_lines: 128,
    burst: 4,
    cl: 22,
    cwl: 16,
    rcd: 22,
    ras: 52,
    rp: 22,
    rtp: 12,
    wr: 24,
    ccd_l: 8,
    ccd_l_wr: 8,
    wtr: [4, 12],
    rrd: [4, 8],
    faw: 34,
    rtrs: 1,
    rfc: 560,
    refi: 12_480,
};

/// 16 Gb × 8 chips, 40-39-39.
pub static DDR5_4800: Standard = Standard {
    name: "DDR5-4800",
    clock: Time(416),
    subchannels: 2,
    ranks: 2,
    groups: 8,
    banks_in_group: 4,
    row_lines: 64,
    burst: 8,
    cl: 40,
    cwl: 38,
    rcd: 39,
    ras: 77,
    rp: 39,
    rtp: 18,
    wr: 72,
    ccd_l: 12,
    ccd_l_wr: 48,
    wtr: [6, 24],
    rrd: [8, 12],
    faw: 32,
    rtrs: 2,
    rfc: 710,
    refi: 9375,
};

impl Standard {
    /// On one bus.
    pub fn banks(&self) -> u64 {
        self.ranks * self.groups * self.banks_in_group
    }

    pub fn time(&self, cycles: Cycle) -> Time {
        Time(self.clock.0.saturating_mul(cycles as u64))
    }

    /// The first edge of the clock that is not before `time`.
    pub fn cycle(&self, time: Time) -> Cycle {
        time.0.div_ceil(self.clock.0) as Cycle
    }
}
