//! The events of CMAC blocks and the storage tree.

use super::ENGINE;
use super::sealer::{Seal, Sealer};
use crate::cache::CacheSpec;
use crate::drive::parts::{PORT, sector};
use crate::integrity::Node;
use crate::kernel::Draft;
use crate::kernel::text::{capitalised, digest_pair, short_digest};
use crate::nvme::{Beneath, sector_range};
use crate::protocol::{DataKind, Place};

/// "CM3" or "N1.0".
pub fn name(block: Node) -> String {
    match block.level {
        0 => format!("CM{}", block.index),
        level => format!("N{level}.{}", block.index),
    }
}

pub fn describe(block: Node) -> String {
    format!("{} {}", if block.level == 0 { "CMAC block" } else { "storage tree node" }, name(block))
}

pub fn data(block: Node) -> DataKind {
    if block.level == 0 { DataKind::Counter } else { DataKind::Tree }
}

fn kind_name(block: Node) -> &'static str {
    if block.level == 0 { "counters and MACs" } else { "tree node" }
}

fn about(sealer: &Sealer, block: Node, at: Place, caption: String) -> Draft {
    let draft = Draft::new(at, data(block), capitalised(&caption));
    draft.block(sector(sealer.home(block))).label(name(block))
}

pub fn hit(sealer: &Sealer, block: Node, slot: Place) -> Draft {
    let caption = format!("{} is on chip, so it is trusted and needs no read.", describe(block));
    about(sealer, block, slot, caption).label("hit")
}

pub fn miss(sealer: &Sealer, block: Node, cache: &CacheSpec) -> Draft {
    let needed = match block.level {
        0 => {
            let covered = sector_range(block.index * sealer.per_block, sealer.per_block);
            format!("with the counters and MACs of {covered}")
        }
        _ => "with the hash of the block below it".into(),
    };
    let caption = format!("{}, {needed}, is not on chip.", describe(block));
    about(sealer, block, Place::part(cache.part), caption).label("miss")
}

pub fn arrived(sealer: &Sealer, block: Node) -> Draft {
    let caption = format!(
        "{} arrives on the engine's own queue; to the drive it is just sector {}.",
        describe(block),
        sealer.home(block)
    );
    about(sealer, block, ENGINE, caption).from(PORT).message(kind_name(block))
}

pub fn checked(sealer: &Sealer, block: Node, computed: u64, expected: u64) -> Draft {
    let (ours, held) = digest_pair(computed, expected);
    let above = sealer.shape().parent(block).map(|(parent, _)| name(parent));
    let above = above.unwrap_or("the root register".into());
    let caption = match computed == expected {
        true => format!("{} hashes to {ours}, as {above} says: it is the latest.", describe(block)),
        false => format!(
            "{} hashes to {ours}, but {above} holds {held}: it is forged or out of date.",
            describe(block)
        ),
    };
    let subject = format!("{} against {above}", name(block));
    about(sealer, block, ENGINE, caption)
        .message("checks the tree")
        .check(subject, computed, expected)
}

pub fn filled(sealer: &Sealer, block: Node, slot: Place) -> Draft {
    let caption = format!("{} is cached on chip, out of the attacker's reach.", describe(block));
    about(sealer, block, slot, caption).from(ENGINE)
}

pub fn written_back(sealer: &Sealer, block: Node) -> Draft {
    let caption = format!("{} is dirty, so the engine writes it to the drive.", describe(block));
    about(sealer, block, PORT, caption).message(kind_name(block))
}

pub fn dropped(sealer: &Sealer, block: Node, slot: Place) -> Draft {
    about(
        sealer,
        block,
        slot,
        format!("{} is clean, and is dropped to make room.", describe(block)),
    )
}

pub fn sealed(sealer: &Sealer, lba: u64, seals: &[Seal], slot: Place) -> Draft {
    let block = sealer.block_of(lba).0;
    let caption = format!(
        "The drive has the data, so {} takes the new counter ({}) and MAC ({}) of sector {lba}{}.",
        describe(block),
        seals[0].counter,
        short_digest(seals[0].mac),
        if seals.len() > 1 {
            format!(", and those of the next {}", seals.len() - 1)
        } else {
            String::new()
        }
    );
    about(sealer, block, slot, caption).from(ENGINE)
}

pub fn hashed(sealer: &Sealer, block: Node, hash: u64, to: Place) -> Draft {
    let into = match sealer.shape().parent(block) {
        Some((parent, _)) => format!("its parent, {}", name(parent)),
        None => "the root register, so no older disk can pass again".into(),
    };
    let hash = short_digest(hash);
    let caption = format!("The new hash of {}, {hash}, goes into {into}.", name(block));
    Draft::new(to, DataKind::Tree, caption)
        .from(ENGINE)
        .block(sector(sealer.home(block)))
        .label(hash)
        .message("updates the tree")
}

pub fn in_memory(
    sealer: &Sealer,
    block: Node,
    slot: Place,
    is_hit: bool,
    beneath: Beneath,
) -> Draft {
    let block_name = describe(block);
    if is_hit {
        let caption = format!(
            "{block_name} is in protected memory, which memory's own tree vouches for: no drive read and no storage tree{beneath}."
        );
        return about(sealer, block, ENGINE, caption).from(slot).message(kind_name(block));
    }
    let caption = format!("{block_name} is not in the cache in memory either{beneath}.");
    about(sealer, block, slot, caption).label("miss")
}

pub fn kept(sealer: &Sealer, block: Node, slot: Place, beneath: Beneath) -> Draft {
    let caption = format!(
        "{} leaves the chip for the cache in protected memory, far nearer than the drive{beneath}.",
        describe(block)
    );
    about(sealer, block, slot, caption).message("keeps the evicted block")
}
