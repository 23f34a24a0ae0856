//! The settings of the queues and the link.

use super::HostMap;
use crate::kernel::text::size;
use crate::protocol::Problem;
use crate::scenario::{Setting, SettingGroup, Settings};

const MOST_BUFFER_BYTES: u64 = 256 << 20;
pub const RATES: &[(&str, f64)] =
    &[("GB/s", 1e9), ("MB/s", 1e6), ("GiB/s", (1u64 << 30) as f64), ("MiB/s", (1u64 << 20) as f64)];

pub static QUEUES: Setting =
    Setting::new("nvme.queues", "Queues", "4", "Pairs of submission and completion rings.")
        .count(1, 16);
pub static DEPTH: Setting = Setting::new(
    "nvme.queue_depth",
    "Queue depth",
    "32",
    "How many commands each queue can have in flight. Each has a buffer in memory.",
)
.count(1, 256);
pub static MAX_TRANSFER: Setting = Setting::new(
    "nvme.max_transfer",
    "Largest command",
    "128 KiB",
    "A longer request is split into commands of this size.",
)
.size(512, 2 << 20, 512);
pub static PAGE: Setting = Setting::new(
    "nvme.page_size",
    "Page size",
    "4 KiB",
    "What one PRP entry points to. NVMe's least is 4 KiB; smaller pages are for drawing.",
)
.size(512, 4096, 512)
.source("NVM Express base specification");
pub static BUFFER_OFFSET: Setting = Setting::new(
    "nvme.buffer_offset",
    "Buffer offset",
    "0 B",
    "How far into its first page a buffer begins. Off a 512 B boundary, sectors straddle pages.",
)
.size(0, 4032, 64);
pub static TIMEOUT: Setting = Setting::new(
    "nvme.timeout",
    "Timeout",
    "1 ms",
    "How long the driver waits for a silent drive before it resets the queues.",
)
.time();
pub static SHOW_MEMORY: Setting = Setting::new(
    "nvme.show_memory",
    "Show memory traffic",
    "false",
    "Makes a step of every memory access beneath rings and buffers. They are simulated either way.",
);
pub static BANDWIDTH: Setting = Setting::new(
    "pcie.bandwidth",
    "Link bandwidth",
    "3.94 GB/s",
    "In each direction, packet headers included. The default is four lanes of PCIe 3.0.",
)
.quantity(RATES, "1 MB/s", "1000 GB/s")
.or_word("unlimited");
pub static LATENCY: Setting =
    Setting::new("pcie.latency", "Link latency", "250 ns", "The time that a packet takes one way.")
        .time();
pub static PAYLOAD: Setting =
    Setting::new("pcie.payload", "Packet size", "256 B", "The most data in one DMA packet.")
        .size(64, 512, 64);

pub static SETTINGS: SettingGroup = SettingGroup {
    name: "NVMe and PCIe",
    manual: "storage#nvme",
    settings: &[
        &QUEUES,
        &DEPTH,
        &MAX_TRANSFER,
        &PAGE,
        &BUFFER_OFFSET,
        &TIMEOUT,
        &SHOW_MEMORY,
        &BANDWIDTH,
        &LATENCY,
        &PAYLOAD,
    ],
    check,
};

fn check(settings: &Settings) -> Result<(), Problem> {
    let page = settings.whole(&PAGE);
    if !page.is_power_of_two() {
        let cause = "`nvme.page_size` must be a power of two.";
        return Err(PAGE.refuse(cause, &size(page.next_power_of_two())));
    }
    if settings.whole(&BUFFER_OFFSET) >= page {
        let cause = format!("A buffer must begin inside its first page of {}.", size(page));
        return Err(BUFFER_OFFSET.refuse(cause, &size(page - 64)));
    }
    let slots = settings.whole(&QUEUES) * settings.whole(&DEPTH);
    let limits = [
        (HostMap::longest_transfer(page), "its PRP list would not fit in one page"),
        (MOST_BUFFER_BYTES / slots / 512 * 512, "the buffers would pass their limit of 256 MiB"),
    ];
    match limits.into_iter().min() {
        Some((most, why)) if settings.whole(&MAX_TRANSFER) > most => Err(MAX_TRANSFER.refuse(
            format!("A command cannot be longer than {}: {why}.", size(most)),
            &size(most),
        )),
        _ => Ok(()),
    }
}
