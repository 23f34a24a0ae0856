//! The PCIe link: one resource each way, and open to a probe.

use super::settings::{BANDWIDTH, LATENCY, PAYLOAD};
use crate::kernel::{Draft, Kernel, Moment, Resource, Span, Time, Tracked};
use crate::protocol::DataKind;
use crate::scenario::Settings;

/// Framing, sequence number, a four-word header and the link's CRC.
const HEADER_BYTES: usize = 24;

/// When a packet occupied the link, and when it reached the other end.
#[derive(Clone, Copy)]
pub struct Crossing {
    pub span: Span,
    pub arrival: Time,
}

impl Crossing {
    pub fn onto(self, draft: Draft) -> Draft {
        draft.busy(Span { end: self.arrival, ..self.span })
    }
}

/// The last packet, as a probe on the link saw it.
#[derive(Clone)]
pub struct Probe {
    pub data: DataKind,
    pub to_host: bool,
    pub bytes: Vec<u8>,
}

#[derive(Clone)]
pub struct Link {
    /// Towards the drive, and towards the host.
    lanes: [Resource; 2],
    byte_ps: f64,
    latency: Time,
    pub payload: u64,
    pub probe: Tracked<Probe>,
    pub bytes: Tracked<u64>,
    /// For how long each direction has been occupied.
    pub occupied: Tracked<[Time; 2]>,
}

impl Link {
    pub const NAME: &str = "PCIe link";

    pub fn new(settings: &Settings) -> Self {
        Self {
            lanes: [Resource::new("PCIe"), Resource::new("PCIe")],
            byte_ps: 1e12 / settings.quantity(&BANDWIDTH),
            latency: settings.time(&LATENCY),
            payload: settings.whole(&PAYLOAD),
            probe: Tracked::new(Probe { data: DataKind::Control, to_host: false, bytes: vec![] }),
            bytes: Tracked::default(),
            occupied: Tracked::default(),
        }
    }

    /// How long a packet with this much data occupies its direction.
    pub fn duration(&self, bytes: usize) -> Time {
        let packets = bytes.div_ceil(self.payload as usize).max(1);
        Time(((bytes + packets * HEADER_BYTES) as f64 * self.byte_ps) as u64)
    }

    fn cross(
        &mut self,
        k: &mut Kernel,
        at: Time,
        to_host: bool,
        (data, bytes): (DataKind, &[u8]),
    ) -> Crossing {
        let duration = self.duration(bytes.len());
        let span = self.lanes[usize::from(to_host)].book(k, at, duration);
        self.occupied.edit(k)[usize::from(to_host)] += duration;
        if !bytes.is_empty() {
            k.wiretap.carry(Self::NAME, span.end, bytes);
            *self.bytes.edit(k) += bytes.len() as u64;
            self.show(k, data, to_host, bytes);
        }
        Crossing { span, arrival: span.end + self.latency }
    }

    /// Makes this the packet that the probe displays.
    pub(super) fn show(&mut self, k: &Kernel, data: DataKind, to_host: bool, bytes: &[u8]) {
        let probe = self.probe.edit(k);
        (probe.data, probe.to_host) = (data, to_host);
        bytes.clone_into(&mut probe.bytes);
    }

    pub fn send_in(&mut self, k: &mut Kernel, at: Time, data: DataKind, bytes: &[u8]) -> Crossing {
        self.cross(k, at, true, (data, bytes))
    }

    pub fn send_out(&mut self, k: &mut Kernel, at: Time, data: DataKind, bytes: &[u8]) -> Crossing {
        self.cross(k, at, false, (data, bytes))
    }

    /// The drive asks to read host memory. Gives the time at which the chip hears it.
    pub fn ask(&mut self, k: &mut Kernel, at: Time) -> Time {
        self.send_in(k, at, DataKind::Control, &[]).arrival
    }

    /// For how long the busier direction has been occupied.
    pub fn busy(&self, moment: Moment) -> Time {
        self.occupied.at(moment).iter().copied().fold(Time::ZERO, Time::max)
    }

    pub fn cancel_all(&mut self) {
        self.lanes.iter_mut().for_each(Resource::cancel_all);
    }
}
