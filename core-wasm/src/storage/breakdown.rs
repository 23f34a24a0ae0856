//! Where a response's time went.

use super::host::CoreTime;
use crate::kernel::{Metrics, Time};
use crate::nvme::Spent;
use crate::protocol::Unit;

const PARTS: [(&str, &str, &str); 6] = [
    (
        "waiting",
        "Waiting",
        "For a slot, a core, an earlier request on the same sectors, or a long request's other pieces.",
    ),
    (
        "host",
        "Program and driver",
        "A core filling or loading the buffer, submitting and completing.",
    ),
    ("software", "Software cipher", "A core in dm-crypt and dm-integrity."),
    ("link", "Link and DMA", "From doorbell to interrupt, less the drive's time and the hold."),
    ("drive", "Drive", "In the drive's buffer and media, and queued for them."),
    ("held", "Held completion", "The drive is done, and D-Shield is still checking or updating."),
];

/// The work of the job that ends a request. Its other jobs overlap that one, or make it wait.
#[derive(Clone, Copy, Default)]
pub struct Breakdown([Time; 5]);

impl Breakdown {
    pub(super) fn of(cores: CoreTime, Spent { in_flight, drive, held }: Spent) -> Self {
        Self([cores.host, cores.cipher, in_flight - drive - held, drive, held])
    }

    pub fn drive_alone(drive: Time) -> Self {
        Self::of(CoreTime::default(), Spent { in_flight: drive, drive, held: Time::ZERO })
    }

    /// In the order of `PARTS`. A reset ends a job before the work that was booked for it.
    pub(super) fn split(self, response: Time) -> [Time; 6] {
        let mut left = response;
        let [host, cipher, link, drive, held] = self.0.map(|booked| {
            let part = booked.min(left);
            left = left - part;
            part
        });
        [left, host, cipher, link, drive, held]
    }

    pub(super) fn metrics(means_ns: Option<[f64; 6]>, out: &mut Metrics) {
        let (help, total) =
            ("Where a request's time goes, on average.", means_ns.map(|means| means.iter().sum()));
        out.add("io.spent_ns", "Time for a request", help, Unit::Ns, total);
        for (n, (name, label, help)) in PARTS.into_iter().enumerate() {
            let mean = means_ns.map(|means| means[n]);
            out.add(format_args!("io.spent_ns.{name}"), label, help, Unit::Ns, mean);
        }
    }
}
