//! When memory serves each request: a read queue for each channel, before DDR or plain banks.

use crate::kernel::{Divisor, Kernel, Moment, Resource, Slots, Span, Time};
use crate::memory::dram::{Dram, RowState};
use crate::memory::settings::{
    self, BANKS, CHANNELS, DRAM_LATENCY, PCM_READ, PCM_WRITE, READ_ENTRIES, is_persistent,
};
use crate::memory::{Region, Traffic};
use crate::scenario::Settings;

/// Banks that each take a fixed time for a request.
#[derive(Clone)]
struct FixedBanks {
    banks: Vec<Resource>,
    count: Divisor,
    /// For a read, and for a write.
    times: [Time; 2],
}

impl FixedBanks {
    #[inline(always)]
    fn book(&mut self, k: &mut Kernel, at: Time, line: u64, is_write: bool) -> Span {
        // The fold keeps a power-of-two stride from landing on one bank.
        let folded = (line ^ line >> 6 ^ line >> 12 ^ line >> 18 ^ line >> 24) as u32;
        let bank = self.count.remainder(folded.into()) as usize;
        self.banks[bank].book(k, at, self.times[usize::from(is_write)])
    }

    fn stream(&self, traffic: &Traffic) -> Time {
        self.times[0].share(traffic.total_reads(), self.count.get())
            + self.times[1].share(traffic.total_writes(), self.count.get())
    }
}

#[derive(Clone)]
enum Model {
    Fixed(FixedBanks),
    Ddr(Box<Dram>),
}

pub struct Read {
    /// When it entered the read queue.
    pub admitted: Time,
    /// The part of its time that was no waiting.
    pub span: Span,
    pub found: Option<RowState>,
}

#[derive(Clone)]
pub struct Timing {
    model: Model,
    read_queues: Vec<Slots>,
}

impl Timing {
    pub fn new(settings: &Settings) -> Self {
        let (model, queues) = match settings::standard(settings) {
            Some(standard) => {
                let dram = Dram::new(standard, settings.whole(&CHANNELS));
                let buses = dram.buses();
                (Model::Ddr(Box::new(dram)), buses)
            }
            None => {
                let times = match is_persistent(settings) {
                    true => [&PCM_READ, &PCM_WRITE],
                    false => [&DRAM_LATENCY; 2],
                };
                let banks = FixedBanks {
                    banks: vec![Resource::new("Memory"); settings.whole(&BANKS) as usize],
                    count: Divisor::new(settings.whole(&BANKS)),
                    times: times.map(|time| settings.time(time)),
                };
                (Model::Fixed(banks), 1)
            }
        };
        Self { model, read_queues: vec![Slots::new(settings.whole(&READ_ENTRIES)); queues] }
    }

    pub fn dram(&self) -> Option<&Dram> {
        match &self.model {
            Model::Fixed(_) => None,
            Model::Ddr(dram) => Some(dram),
        }
    }

    pub fn channels(&self) -> usize {
        self.read_queues.len()
    }

    /// The channel of the device's line with this number.
    #[inline(always)]
    pub fn channel_of(&self, line: u64) -> usize {
        self.dram().map_or(0, |dram| dram.locate(line, Region::DATA).channel.into())
    }

    #[inline(always)]
    pub fn read(&mut self, k: &mut Kernel, at: Time, line: u64, region: Region) -> Read {
        let channel = self.channel_of(line);
        let queue = &mut self.read_queues[channel];
        let admitted = at.max(queue.free_at());
        let (dispatched, span, found) = match &mut self.model {
            Model::Fixed(banks) => {
                let span = banks.book(k, admitted, line, false);
                (span.start, span, None)
            }
            Model::Ddr(dram) => {
                let served = dram.book(k, admitted, dram.locate(line, region), false);
                (served.dispatched, served.span, Some(served.found))
            }
        };
        if dispatched > admitted {
            queue.hold_until(dispatched);
        }
        Read { admitted, span, found }
    }

    #[inline]
    pub fn write(&mut self, k: &mut Kernel, at: Time, line: u64, region: Region) -> Span {
        match &mut self.model {
            Model::Fixed(banks) => banks.book(k, at, line, true),
            Model::Ddr(dram) => dram.book(k, at, dram.locate(line, region), true).span,
        }
    }

    /// How long a stream of requests takes that keeps memory as busy as it can be.
    pub fn stream(&self, traffic: &Traffic) -> Time {
        match &self.model {
            Model::Fixed(banks) => banks.stream(traffic),
            Model::Ddr(dram) => dram.stream(traffic.total()),
        }
    }

    /// The mean time for which this traffic kept a bus busy, if there is one, and a bank.
    pub fn busy(&self, moment: Moment, traffic: &Traffic) -> (Option<Time>, Time) {
        match &self.model {
            Model::Fixed(banks) => (None, banks.stream(traffic)),
            Model::Ddr(dram) => {
                let [bus, bank] = dram.busy(moment);
                (Some(bus), bank)
            }
        }
    }

    pub fn reset_metrics(&mut self, k: &Kernel) {
        if let Model::Ddr(dram) = &mut self.model {
            dram.stats.set(k, Default::default());
        }
    }

    /// Forgets the bookings, as when the power fails.
    pub fn cancel_all(&mut self, k: &Kernel) {
        self.read_queues.iter_mut().for_each(Slots::clear);
        match &mut self.model {
            Model::Fixed(fixed) => fixed.banks.iter_mut().for_each(Resource::cancel_all),
            Model::Ddr(dram) => dram.cancel_all(k),
        }
    }
}
