//! What the drive counts.

use super::{Drive, Encryption, SECTOR_BYTES};
use crate::kernel::{Metrics, Moment, Time, ratio};
use crate::protocol::{DataKind, Unit};

/// What a request spent its time on, along its slowest path. The rest was queueing.
#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub stall: Time,
    pub aes: Time,
    pub buffer: Time,
    pub media: Time,
}

#[derive(Clone, Copy, Default)]
pub struct Stats {
    /// Reads, then writes.
    pub requests: [u64; 2],
    pub sectors: [u64; 2],
    /// Sums of nanoseconds, which picoseconds would overflow: queueing, then the parts of `Cost`.
    spent: [f64; 5],
    /// The same parts, of the latest request.
    latest: [Time; 5],
    occupancy: u64,
    pub read_hits: u64,
    pub write_hits: u64,
    pub stalls: u64,
    pub aes_sectors: u64,
    pub page_reads: u64,
    pub page_writes: u64,
    /// Written to the medium, for whatever reason.
    pub media_sectors: u64,
    pub merges: u64,
    pub moved_pages: u64,
    pub erases: u64,
}

const SPENT: [(&str, &str, &str, DataKind); 5] = [
    (
        "queue",
        "Queueing",
        "Waiting behind other requests, flushes and cleaning.",
        DataKind::Control,
    ),
    ("full", "Buffer full", "Waiting for room in the write buffer.", DataKind::Attack),
    ("aes", "AES", "Encrypting or decrypting.", DataKind::Ciphertext),
    ("buffer", "Buffer", "Reading or writing the buffer.", DataKind::Plaintext),
    ("media", "Medium", "Reading or writing the medium.", DataKind::Counter),
];

impl Stats {
    #[inline]
    pub(super) fn count(
        &mut self,
        write: bool,
        sectors: u64,
        took: Time,
        cost: Cost,
        occupied: u64,
    ) {
        self.requests[usize::from(write)] += 1;
        self.sectors[usize::from(write)] += sectors;
        self.occupancy += occupied;
        // Pipelined stages overlap, so each is charged only what is left to explain.
        let mut left = took;
        self.latest = [took, cost.stall, cost.aes, cost.buffer, cost.media];
        for (part, sum) in self.latest.iter_mut().zip(&mut self.spent).rev() {
            *part = left.min(*part);
            *sum += part.ns();
            left = left - *part;
        }
    }

    /// What the latest request spent most on, as a sentence says it.
    pub fn longest_part(&self) -> (&'static str, Time) {
        const DOING: [&str; 5] = [
            "spent queueing behind other work",
            "spent waiting for room in the buffer",
            "spent in AES",
            "spent on the buffer",
            "spent on the medium",
        ];
        DOING.into_iter().zip(self.latest).max_by_key(|part| part.1).unwrap_or_default()
    }

    pub fn total(&self) -> u64 {
        self.requests.iter().sum()
    }

    fn mean(&self, sum: f64) -> Option<f64> {
        ratio(sum, self.total() as f64)
    }
}

impl Drive {
    /// For how long the medium, the buffer and the AES engine have worked, if the drive was used.
    pub fn busy(&self, moment: Moment) -> Option<[Time; 3]> {
        let stats = Some(self.stats.at(moment)).filter(|stats| stats.total() > 0)?;
        let aes = self.aes_time * stats.aes_sectors;
        Some([self.media.busy(moment, stats), *self.buffer.port_time.at(moment), aes])
    }

    /// A drive that nothing has used has no values.
    pub fn metrics(this: Option<&Self>, moment: Moment, out: &mut Metrics) {
        let this = this.filter(|drive| drive.stats.at(moment).total() > 0);
        let all = this.map(|drive| drive.stats.at(moment));
        let only = |applies: fn(&Self) -> bool| all.filter(|_| this.is_some_and(applies));
        let buffered = only(|drive| drive.buffer.capacity > 0);
        let flash = only(|drive| drive.media.flash().is_some());
        let encrypted = only(|drive| drive.encryption != Encryption::None);
        let capacity = this.map_or(0.0, |drive| drive.buffer.capacity as f64);

        out.group("Drive");
        let help = "Runs of sectors that the drive read, metadata included.";
        out.count("drive.reads", "Drive reads", help, all.map(|s| s.requests[0]));
        let help = "Runs of sectors that the drive wrote, metadata included.";
        out.count("drive.writes", "Drive writes", help, all.map(|s| s.requests[1]));
        let bytes = |write: usize| all.map(|s| s.sectors[write] * SECTOR_BYTES);
        out.bytes("drive.read_bytes", "Bytes read", "What the drive gave the host.", bytes(0));
        out.bytes(
            "drive.written_bytes",
            "Bytes written",
            "What the host gave the drive.",
            bytes(1),
        );
        let help = "From reaching the drive to being done there, for a mean run of sectors.";
        let mean = all.and_then(|s| s.mean(s.spent.iter().sum()));
        out.add("drive.mean_time_ns", "Time in the drive", help, Unit::Ns, mean);
        for (part, (name, label, help, data)) in SPENT.into_iter().enumerate() {
            let mean = all.and_then(|s| s.mean(s.spent[part]));
            out.add(format_args!("drive.mean_time_ns.{name}"), label, help, Unit::Ns, mean)
                .colour(data);
        }
        let help = "Sectors that the drive's engine encrypted or decrypted.";
        out.count(
            "drive.aes.sectors",
            "Drive AES operations",
            help,
            encrypted.map(|s| s.aes_sectors),
        );

        let now = this.map(|drive| drive.buffer.at(moment)).map(|now| now.waiting + now.leaving);
        let share = now.and_then(|sectors| ratio(sectors as f64, capacity));
        out.add(
            "drive.buffer.occupancy",
            "Buffer in use",
            "How full the buffer is now.",
            Unit::Share,
            share,
        );
        let help = "How full the buffer was after a mean request.";
        let mean = buffered.and_then(|s| s.mean(s.occupancy as f64 / capacity));
        out.add("drive.buffer.mean_occupancy", "Mean buffer use", help, Unit::Share, mean);
        let help = "Sectors read that were still in the buffer.";
        let rate = buffered.and_then(|s| ratio(s.read_hits as f64, s.sectors[0] as f64));
        out.add("drive.buffer.read_hit_rate", "Buffer read hits", help, Unit::Share, rate);
        let help = "Sectors written that replaced a copy still waiting in the buffer.";
        let rate = buffered.and_then(|s| ratio(s.write_hits as f64, s.sectors[1] as f64));
        out.add("drive.buffer.write_hit_rate", "Buffer overwrites", help, Unit::Share, rate);
        let help = "Pages of writes that had to wait for room.";
        out.count("drive.buffer.stalls", "Waits for room", help, buffered.map(|s| s.stalls));

        let help = "Pages read for the host.";
        out.count("drive.media.reads", "Page reads", help, all.map(|s| s.page_reads));
        let help = "Pages written, those that cleaning moved included.";
        out.count("drive.media.writes", "Page writes", help, all.map(|s| s.page_writes));
        let help = "Bytes written to the medium for each byte from the host. Overwrites in the buffer lower it.";
        let factor = all.and_then(|s| ratio(s.media_sectors as f64, s.sectors[1] as f64));
        out.add("drive.write_amplification", "Write amplification", help, Unit::Ratio, factor);
        let help = "Writes of part of a page, which first read the rest of it.";
        out.count("drive.flash.merges", "Read-modify-writes", help, flash.map(|s| s.merges));
        let help = "Valid pages that cleaning copied out of a block.";
        out.count("drive.flash.moved_pages", "Pages moved", help, flash.map(|s| s.moved_pages));
        out.count("drive.flash.erases", "Erases", "Blocks erased.", flash.map(|s| s.erases));
    }
}
