//! How fast memory has been.

use super::Device;
use crate::kernel::{Kernel, Metrics, Moment, Time, ratio};
use crate::memory::{LINE_BYTES, Region, Traffic};
use crate::protocol::Unit;

impl Device {
    pub fn reset_metrics(&mut self, k: &Kernel) {
        self.traffic.set(k, Traffic::default());
        self.latency.set(k, Default::default());
        self.timing.reset_metrics(k);
    }

    pub fn metrics(
        this: Option<&Self>,
        regions: &[Region],
        (moment, elapsed): (Moment, Time),
        out: &mut Metrics,
    ) {
        let traffic = this.map(|device| device.traffic.at(moment));
        Traffic::metrics(traffic, regions, "memory", "Memory", out);
        let latency = this.map(|device| *device.latency.at(moment));
        let mean = latency.and_then(|(reads, time)| ratio(time.ns(), reads as f64));
        let help =
            "From entering the controller's queue until the data is back, metadata included.";
        out.add("memory.mean_read_ns", "Mean read latency", help, Unit::Ns, mean);
        let rate = traffic.and_then(|t| ratio((t.total() * LINE_BYTES) as f64, elapsed.seconds()));
        let help = "Bytes read and written in a simulated second, metadata included.";
        out.add("memory.bytes_per_second", "Bandwidth", help, Unit::BytesPerSecond, rate);

        let rows = this.and_then(Self::dram).map(|dram| dram.stats.at(moment));
        let rate = rows.and_then(|rows| ratio(rows.hits as f64, rows.requests() as f64));
        let help = "The share of requests that found their row open.";
        out.add("memory.row_hit_rate", "Row hits", help, Unit::Share, rate);
        let help = "Requests that first had to close another row.";
        out.count("memory.row_conflicts", "Row conflicts", help, rows.map(|rows| rows.conflicts));
        let closed = rows.map(|rows| rows.closed_by_metadata);
        let help = "Row conflicts in which a request for metadata closed a row of data.";
        out.count("memory.data_rows_closed", "Data rows closed by metadata", help, closed);
    }
}
