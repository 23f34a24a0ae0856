//! Any cache, drawn slot by slot or as a heat map.

use super::Scene;
use super::sections::field;
use crate::cache::{Cache, Entry};
use crate::kernel::Moment;
use crate::kernel::text::{as_text, grouped, hex, size};
use crate::memory::{Block, LineAddr, Region};
use crate::protocol::{CacheContents, CacheView, DataKind, Inspection, Place, SlotView};
use crate::vm;

const MOST_SLOTS_DRAWN: usize = 32;
const HEAT_RUNS: usize = 64;

/// "16 MiB", or "4 × 32 KiB" for one in each core.
fn capacity(cache: &Cache) -> String {
    match cache.parts() as u64 {
        1 => size(cache.size()),
        parts => format!("{parts} × {}", size(cache.size() / parts)),
    }
}

/// `describe` tells what a slot's entry is.
pub fn view(cache: &Cache, moment: Moment, describe: impl Fn(Entry) -> SlotView) -> CacheView {
    let (then, run) = (cache.at(moment), cache.slots().div_ceil(HEAT_RUNS));
    let occupancy = then.occupancy(run);
    let shares = |count: fn(&(u64, u64)) -> u64| {
        let share =
            |(number, counts)| count(counts) as f32 / run.min(cache.slots() - number * run) as f32;
        occupancy.iter().enumerate().map(share).collect()
    };
    CacheView {
        part: cache.spec.part,
        label: cache.spec.label,
        size: capacity(cache),
        data: cache.spec.data,
        sets: cache.sets() * cache.parts() as u64,
        ways: cache.ways() as u64,
        filled: occupancy.iter().map(|counts| counts.0).sum(),
        dirty: occupancy.iter().map(|counts| counts.1).sum(),
        contents: if cache.slots() <= MOST_SLOTS_DRAWN {
            CacheContents::Slots {
                slots: (0..cache.slots()).map(|slot| then.entry(slot).map(&describe)).collect(),
            }
        } else {
            CacheContents::Heat {
                filled: shares(|counts| counts.0),
                dirty: shares(|counts| counts.1),
            }
        },
    }
}

/// The inspection of a cache as a whole.
pub fn summary(cache: &Cache, moment: Moment, purpose: &str) -> Inspection {
    let stats = cache.stats.at(moment);
    let (filled, dirty) = cache.at(moment).occupancy(cache.slots())[0];
    let counts = [
        ("Filled", filled),
        ("Dirty", dirty),
        ("Hits", stats.hits),
        ("Misses", stats.misses),
        ("Written back", stats.writebacks),
    ];
    let mut inspection = Inspection::new(cache.spec.label, purpose);
    inspection.fields(
        "Shape",
        [
            field("Size", capacity(cache)),
            field("Sets", grouped(cache.sets())),
            field("Ways", cache.ways()),
        ],
    );
    inspection.fields("So far", counts.map(|(name, count)| field(name, grouped(count))));
    inspection
}

pub fn slot_view(scene: &Scene<'_>, block: Block, data: DataKind, dirty: bool) -> SlotView {
    let (label, block) = (scene.layout().name(block), scene.layout().place(block));
    SlotView { label, text: String::new(), block, data, dirty }
}

/// The block of memory that a tag stands for in one of the memory's caches.
fn tagged(scene: &Scene<'_>, cache: &Cache, tag: u64) -> Block {
    scene.protection().tagged(cache, tag).unwrap_or(LineAddr(tag).block())
}

fn memory_cache(scene: &Scene<'_>, cache: &Cache) -> CacheView {
    view(cache, scene.moment, |entry| {
        let (block, then) = (tagged(scene, cache, entry.tag), cache.at(scene.moment));
        let data =
            if block.region == Region::DATA { cache.spec.data } else { block.region.info().data };
        let mut slot = slot_view(scene, block, data, entry.dirty);
        if let Some((at, _)) = then.find(entry.tag).filter(|_| block.region == Region::DATA) {
            let bytes = then.bytes(at);
            slot.text = as_text(bytes).map_or_else(|| hex(&bytes[..4]), Into::into);
        }
        match LineAddr(entry.tag) {
            line if line.key_id() == 0 => slot,
            line => SlotView { label: vm::captions::tag(line), ..slot },
        }
    })
}

pub(super) fn data_caches(scene: &Scene<'_>) -> Vec<CacheView> {
    scene.data_caches().iter().map(|cache| memory_cache(scene, cache)).collect()
}

pub(super) fn metadata_caches(scene: &Scene<'_>) -> Vec<CacheView> {
    scene.protection().caches().map(|cache| memory_cache(scene, cache)).collect()
}

pub(super) fn inspect(scene: &Scene<'_>, place: &Place) -> Option<Inspection> {
    let metadata = scene.protection().caches();
    let cache =
        scene.data_caches().iter().chain(metadata).find(|cache| cache.spec.part == place.part)?;
    let slot = place.index.filter(|&slot| slot < cache.slots() as u64);
    if let Some(entry) = slot.and_then(|slot| cache.at(scene.moment).entry(slot as usize)) {
        return scene.inspect(&scene.layout().place(tagged(scene, cache, entry.tag)));
    }
    let purpose = match cache.spec.data {
        DataKind::Counter => {
            "Keeps counter blocks on chip, so that a pad can be made while its line is still on the way."
        }
        DataKind::Mac => "Keeps MAC blocks on chip. Each holds the MACs of neighbouring lines.",
        DataKind::Tree => {
            "Keeps checked tree nodes on chip. A check climbs only as far as the first node that is here."
        }
        _ => "Keeps recent lines near the core. A dirty line is newer than memory's copy.",
    };
    Some(summary(cache, scene.moment, purpose))
}
