//! The events of a recovery.

use super::plan::Cost;
use crate::integrity::{Node, TREE_SUBJECT};
use crate::kernel::Draft;
use crate::kernel::text::{counted, digest_pair, short_digest};
use crate::memory::design::Counter;
use crate::memory::metadata::{LineWork, Meta, Metadata};
use crate::memory::parts::{CONTROLLER, HASH, MEMORY, ROOT};
use crate::memory::{Layout, Line, LineAddr};
use crate::protocol::{DataKind, Rack, RackSlot};

const MOST_SHOWN: usize = 8;

pub fn streamed(what: &str, cost: &Cost) -> Draft {
    let (reads, writes) = (cost.traffic.total_reads(), cost.traffic.total_writes());
    let writes =
        if writes > 0 { format!(" and {}", counted(writes, "write")) } else { String::new() };
    let caption = format!("Recovery {what}, which takes {}{writes}.", counted(reads, "read"));
    Draft::new(CONTROLLER, DataKind::Control, caption).from(MEMORY).label(counted(reads, "read"))
}

/// `tried` has each counter with the MAC that it gives.
pub fn guessed(
    metadata: &Metadata,
    layout: &Layout,
    (line, bytes): (LineAddr, &Line),
    tried: &[(Counter, u64)],
    expected: u64,
) -> Draft {
    let (stored, (counter, mac)) = (tried[0].0, tried[tried.len() - 1]);
    let work = LineWork { sealer: &metadata.sealer, layout, line, counter };
    let (caption, operations) = match mac == expected {
        true => (
            format!(
                "Memory has counter {stored} for line {line}, but the line's MAC passes only under {counter}: that is the lost counter."
            ),
            work.mac_check(bytes, mac, expected),
        ),
        false => (
            format!(
                "No counter from {stored} to {counter} gives the MAC of line {line}, so its counter is left as it is."
            ),
            Vec::new(),
        ),
    };
    let slot = |&(counter, mac): &(Counter, u64)| RackSlot {
        name: counter.to_string(),
        value: short_digest(mac),
        current: mac == expected,
    };
    let slots = tried[tried.len().saturating_sub(MOST_SHOWN)..].iter().map(slot).collect();
    let note = format!("each counter's MAC; {} is stored", short_digest(expected));
    let block = layout.place(metadata.map.block(metadata.map.counter_of(line).0));
    Draft::new(block, DataKind::Counter, caption)
        .from(HASH)
        .block(line.place())
        .label(format!("counter {counter}"))
        .computes(work.subject(), operations)
        .racks([Rack { name: "Guesses".into(), note, data: DataKind::Mac, slots }])
}

/// `child` is the first whose hash the node lacked, with its bytes.
pub fn rebuilt(
    metadata: &Metadata,
    layout: &Layout,
    (node, bytes): (Node, &[u8]),
    child: Option<(Meta, Vec<u8>)>,
) -> Draft {
    let (subject, work) = (metadata.subject(layout, Meta::Node(node)), metadata.tree_work(layout));
    let place = |meta| layout.place(metadata.map.block(meta));
    let verdict =
        if child.is_some() { "memory's copy was out of date" } else { "it was up to date" };
    let operations = child.and_then(|(child, own)| {
        Some(work.update(child, &own, place(child), work.entry(child, bytes, None)?))
    });
    let caption = format!("Recovery hashes the children of {subject} anew: {verdict}.");
    Draft::new(place(subject.meta), DataKind::Tree, caption)
        .from(HASH)
        .block(place(subject.meta))
        .label("rebuilt")
        .computes(TREE_SUBJECT, operations.unwrap_or_default())
}

pub fn root_checked(
    metadata: &Metadata,
    layout: &Layout,
    (top, bytes): (Meta, &[u8]),
    computed: u64,
    root: u64,
) -> Draft {
    let ((ours, theirs), work) = (digest_pair(computed, root), metadata.tree_work(layout));
    let caption = match computed == root {
        true => format!(
            "The mended tree hashes to {ours}, as the root says: it is the tree from before the power cut."
        ),
        false => format!(
            "The mended tree hashes to {ours}, but the root is {theirs}: something was lost or changed while the power was off."
        ),
    };
    Draft::new(if metadata.root.is_some() { ROOT } else { HASH }, DataKind::Tree, caption)
        .block(layout.place(metadata.map.block(top)))
        .label(ours)
        .check("The mended tree against the root", computed, root)
        .computes(TREE_SUBJECT, work.check(top, bytes, computed, work.root(top, root, None)))
}

pub fn shadow_checked(blocks: usize, computed: u64, seal: u64) -> Draft {
    let verdict = match computed == seal {
        true => "match the seal on chip, so they are what the caches held",
        false => "do not match the seal on chip: the table was changed, or a write to it was lost",
    };
    let caption = format!(
        "The copies in the shadow table, {} in all, {verdict}.",
        counted(blocks as u64, "block")
    );
    Draft::new(HASH, DataKind::Tree, caption).from(CONTROLLER).label("shadow").check(
        "The shadow table against its seal",
        computed,
        seal,
    )
}
