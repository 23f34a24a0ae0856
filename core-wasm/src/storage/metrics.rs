//! What block I/O cost.

use super::responses::Responses;
use super::settings::{CMAC_CACHE, TAG_CACHE, TREE_CACHE};
use super::shield::{Hybrid, Shield};
use super::{Breakdown, SECTOR, Storage};
use crate::cache::Cache;
use crate::drive::Drive;
use crate::kernel::{Kernel, Metrics, Moment, Time, ratio};
use crate::memory::Hierarchy;
use crate::protocol::{DataKind, Unit};

fn shield_metrics(
    shield: Option<&Shield>,
    hybrid: Option<&Hybrid>,
    moment: Moment,
    out: &mut Metrics,
) {
    let metadata = shield.map(|shield| &shield.metadata);
    let work = metadata.map(|metadata| *metadata.work.at(moment));
    let total = work.map(|work| work.reads.iter().chain(&work.writes).sum());
    out.count(
        "storage.metadata_io",
        "Metadata commands",
        "Sent by D-Shield on its own queue.",
        total,
    );
    let kinds = [("cmac", "CMAC", DataKind::Counter), ("tree", "Tree", DataKind::Tree)];
    for (n, (name, label, data)) in kinds.into_iter().enumerate() {
        for (verb, count) in
            [("reads", work.map(|w| w.reads[n])), ("writes", work.map(|w| w.writes[n]))]
        {
            let (key, help) = (
                format!("storage.metadata_io.{name}_{verb}"),
                "Each moves one block, or the adjacent CMAC blocks of one request.",
            );
            out.count(key, format_args!("{label} {verb}"), help, count).colour(data);
        }
    }
    let help = "MACs and tree hashes over 512 B, in the interception engine.";
    out.count("storage.hashes", "Sector hashes", help, work.map(|work| work.hashes));
    let help = "Packets that found the block buffer full.";
    out.count("storage.stalls", "DMA stalls", help, work.map(|work| work.stalls));
    for (n, spec) in [&CMAC_CACHE, &TREE_CACHE].into_iter().enumerate() {
        Cache::metrics(metadata.map(|metadata| &metadata.caches[n]), spec, moment, out);
    }
    let lookups =
        metadata.and_then(|m| m.memory_cache.as_ref()).map(|cache| *cache.lookups.at(moment));
    let help = "CMAC blocks that came from memory instead of the drive.";
    out.count("storage.memory_cache.hits", "Hits in memory", help, lookups.map(|l| l.hits));
    let rate = lookups.and_then(|l| ratio(l.hits as f64, (l.hits + l.misses) as f64));
    let help = "Those hits as a share of the misses on chip.";
    out.add("storage.memory_cache.hit_rate", "Hit rate in memory", help, Unit::Share, rate);
    let counts = hybrid.map(|hybrid| *hybrid.handovers.at(moment));
    let decrypted = work.map(|work| work.decrypted + counts.map_or(0, |c| c.decrypted));
    let help = "By D-Shield, as they arrive or on demand.";
    out.count("storage.decrypted", "Sectors decrypted", help, decrypted);
    let handovers = [
        (
            "adopted",
            "Blocks kept as they came",
            "Sectors put in memory under the storage key.",
            counts.map(|c| c.adopted),
        ),
        (
            "decrypted",
            "Blocks decrypted on demand",
            "Those checked and decrypted when they were used.",
            counts.map(|c| c.decrypted),
        ),
        (
            "converted",
            "Blocks converted",
            "Those put under the memory key by a write.",
            counts.map(|c| c.converted),
        ),
    ];
    for (name, label, help, count) in handovers {
        out.count(format_args!("storage.hybrid.{name}"), label, help, count);
    }
}

impl Storage {
    pub fn reset_metrics(&mut self, k: &Kernel, memory: &mut Hierarchy) {
        let Self { fabric, stack, .. } = self;
        stack.requests.responses.set(k, Default::default());
        stack.host.time.set(k, Default::default());
        stack.mapper.reset_metrics(k);
        fabric.counts.set(k, Default::default());
        fabric.link.bytes.set(k, 0);
        fabric.link.occupied.set(k, Default::default());
        if let Some(Shield { metadata, .. }) = &mut stack.shield {
            metadata.work.set(k, Default::default());
            metadata.caches.iter_mut().for_each(|cache| cache.stats.set(k, Default::default()));
            metadata
                .memory_cache
                .iter_mut()
                .for_each(|cache| cache.lookups.set(k, Default::default()));
        }
        Hybrid::of_mut(memory)
            .into_iter()
            .for_each(|hybrid| hybrid.handovers.set(k, Default::default()));
    }

    pub fn metrics(
        this: Option<(&Self, &Hierarchy, &Drive)>,
        moment: Moment,
        elapsed: Time,
        out: &mut Metrics,
    ) {
        let storage = this.map(|this| this.0);
        let responses = storage.map(|storage| storage.stack.requests.responses.at(moment));
        let counts = storage.map(|storage| storage.fabric.counts.at(moment));
        let cores = storage.map(|storage| storage.stack.host.time.at(moment));
        out.group("Disk I/O");
        Responses::metrics(responses, elapsed, out);
        Breakdown::metrics(responses.and_then(Responses::mean_parts_ns), out);
        let help = "Sent by the driver; dm-integrity needs several for a request.";
        out.count("nvme.commands", "NVMe commands", help, counts.map(|counts| counts.commands));
        let help = "After a ring that failed its check or made no sense.";
        out.count("nvme.resets", "Queue resets", help, counts.map(|counts| counts.resets));
        let bytes = storage.map(|storage| *storage.fabric.link.bytes.at(moment));
        out.bytes(
            "pcie.bytes",
            "Bytes on the link",
            "Data, metadata and commands, both ways.",
            bytes,
        );

        out.group("Storage protection");
        let cipher = cores.filter(|_| storage.is_some_and(|s| s.scheme.features.software));
        let help = "The cores' summed time in dm-crypt and dm-integrity.";
        out.time(
            "storage.software_ns",
            "Core time in software",
            help,
            cipher.map(|cores| cores.cipher),
        );
        let tags = storage.and_then(Self::integrity).map(|integrity| &integrity.cache);
        Cache::metrics(tags, &TAG_CACHE, moment, out);
        let shield = storage.and_then(|storage| storage.stack.shield.as_ref());
        shield_metrics(shield, this.and_then(|this| Hybrid::of(this.1)), moment, out);

        out.group("Space");
        let sectors = this.map(|(.., drive)| {
            (drive.sectors() - drive.program_sectors(), drive.program_sectors())
        });
        let help = "CMAC blocks and tree, or tags and journal.";
        out.bytes(
            "storage.metadata_bytes",
            "Metadata on the drive",
            help,
            sectors.map(|s| s.0 * SECTOR),
        );
        let share = sectors.and_then(|(metadata, data)| ratio(metadata as f64, data as f64));
        let help = "That metadata as a share of the program's sectors.";
        out.add("storage.metadata_share", "Drive metadata against data", help, Unit::Share, share);
        let on_chip = shield.map(|shield| {
            let caches = shield.metadata.caches.iter().map(Cache::size).sum::<u64>();
            caches + shield.buffer.len() as u64 * SECTOR + size_of::<u64>() as u64
        });
        let help = "D-Shield's two caches, its block buffer and its root register.";
        out.bytes("storage.on_chip_bytes", "Storage protection on chip", help, on_chip);
    }
}
