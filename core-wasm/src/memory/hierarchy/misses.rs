//! Reads that go to memory for the program, and where their time goes.

use super::Hierarchy;
use crate::kernel::{Kernel, Metrics, Span, Time, ratio};
use crate::memory::LineAddr;
use crate::memory::protection::Fetched;
use crate::protocol::{DataKind, Unit};

/// The parts of a miss, in the order in which they end: name, label, help and colour.
pub const MISS_PARTS: [(&str, &str, &str, DataKind); 4] = [
    ("queue", "Queueing", "The line waits behind other requests, or a refresh.", DataKind::Control),
    ("memory", "Memory", "Memory reads the line.", DataKind::Ciphertext),
    ("metadata", "Metadata", "The line is there, but not yet its metadata.", DataKind::Counter),
    ("engines", "Engines", "All is there, and being decrypted and checked.", DataKind::Mac),
];

#[derive(Clone, Copy, Default)]
pub struct Misses {
    pub count: u64,
    parts: [Time; MISS_PARTS.len()],
}

impl Misses {
    pub fn time(&self) -> Time {
        self.parts.iter().fold(Time::ZERO, |sum, &part| sum + part)
    }

    pub fn metrics(this: Option<&Self>, out: &mut Metrics) {
        let mean = |time: Option<Time>| ratio(time?.ns(), this?.count as f64);
        let help = "From the last-level miss until the line is decrypted and checked.";
        out.add(
            "cache.mean_miss_ns",
            "Mean miss latency",
            help,
            Unit::Ns,
            mean(this.map(Self::time)),
        );
        for (n, (name, label, help, data)) in MISS_PARTS.into_iter().enumerate() {
            let part = mean(this.map(|misses| misses.parts[n]));
            out.add(format_args!("cache.mean_miss_ns.{name}"), label, help, Unit::Ns, part)
                .colour(data);
        }
    }
}

impl Hierarchy {
    #[inline(always)]
    pub(super) fn fetch(&mut self, k: &mut Kernel, at: Time, line: LineAddr) -> Fetched {
        let port = &mut self.controller.port;
        (port.device.data_read, port.metadata_arrived) = (Span::instant(at), at);
        let fetched = self.controller.read(k, at, line);
        let (port, misses) = (&self.controller.port, self.misses.edit(k));
        let Span { start, end, .. } = port.device.data_read;
        let mut reached = at;
        for (part, end) in
            misses.parts.iter_mut().zip([start, end, port.metadata_arrived, Time::NEVER])
        {
            let end = end.min(fetched.ready).max(reached);
            *part += end - std::mem::replace(&mut reached, end);
        }
        misses.count += 1;
        fetched
    }

    /// A miss that a trace recorded below the caches. A cached copy answers it all the same.
    pub fn replay_miss(&mut self, k: &mut Kernel, at: Time, line: LineAddr) -> Fetched {
        let is_cached = self.caches.iter().any(|cache| cache.find(line.0).is_some());
        match is_cached || self.controller.protection.is_above_caches() {
            true => self.snoop_read(k, at, line),
            false => self.fetch(k, at, line),
        }
    }
}
