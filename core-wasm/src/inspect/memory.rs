//! Main memory's rows: whole if it is small, or else the neighbours of the line in use.

use super::Scene;
use super::blocks::{Outside, cached};
use super::in_use::{concerned_blocks, line_in_use};
use crate::integrity::{Node, word};
use crate::kernel::bytes::is_zero;
use crate::kernel::text::{as_text, hex, short_digest, size};
use crate::memory::metadata::{Guard, Meta, MetadataMap};
use crate::memory::{Block, LINE_BYTES, LineAddr, Region};
use crate::protocol::{BlockCell, BlockRow, DataKind, MemoryView};
use std::ops::Range;

const WHOLE_LINES: u64 = 256;
const WHOLE_LEAVES: u64 = 32;
const GLIMPSE: usize = 4;
const NEIGHBOURS: u64 = 8;

fn neighbours(total: u64, focus: u64) -> Range<u64> {
    let first = focus / NEIGHBOURS * NEIGHBOURS;
    first..(first + NEIGHBOURS).min(total)
}

/// The line whose path the stage shows.
pub fn line_in_focus(scene: &Scene<'_>) -> LineAddr {
    Focus::new(scene, scene.map()).line
}

/// A line with the metadata that belongs to it.
struct Focus {
    line: LineAddr,
    /// The path that the step is on comes first.
    blocks: Vec<Meta>,
    is_idle: bool,
}

impl Focus {
    fn new(scene: &Scene<'_>, map: Option<&MetadataMap>) -> Self {
        let in_use = line_in_use(scene);
        let line = in_use.unwrap_or(LineAddr(0));
        // A path is lit only by the script line that uses it.
        let now = scene.events.last().map(|event| event.line);
        let mut own = scene.events.iter().filter(|event| Some(event.line) == now);
        let is_idle = own.all(|event| {
            event.block.as_ref().is_none_or(|block| scene.layout().block_at(block).is_none())
        });
        // A line on its way to or from Horus's vault uses none of its own metadata.
        let Some(map) = map.filter(|_| !super::power::bypasses_metadata(scene)) else {
            return Self { line, blocks: Vec::new(), is_idle: is_idle || in_use.is_none() };
        };
        let latest = concerned_blocks(scene).next().and_then(|block| map.meta(block));
        let paths = |line: LineAddr| {
            let leaves = [Some(map.counter_of(line)), map.mac_of(line)].into_iter().flatten();
            let path = |leaf| {
                [leaf].into_iter().chain(map.path(leaf).map(|(node, _)| Meta::Node(node))).collect()
            };
            let mut paths: Vec<Vec<Meta>> = leaves.map(|(leaf, _)| path(leaf)).collect();
            paths.sort_by_cached_key(|path| {
                u64::from(latest.is_none_or(|latest| !path.contains(&latest)))
            });
            paths.concat()
        };
        // An evicted block may belong to another line altogether.
        let strayed = latest.filter(|latest| !paths(line).contains(latest));
        let line = strayed.map_or(line, |meta| LineAddr(map.lines_under(meta).start));
        Self { line, blocks: paths(line), is_idle }
    }
}

struct Rows<'a> {
    scene: &'a Scene<'a>,
    focus: Focus,
    whole: bool,
}

impl Rows<'_> {
    fn shown(&self, total: u64, focus: u64) -> Range<u64> {
        if self.whole { 0..total } else { neighbours(total, focus) }
    }

    fn cell(
        &self,
        block: Block,
        lines: Range<u64>,
        on_path: bool,
        value: impl FnOnce(&[u8]) -> String,
    ) -> BlockCell {
        let (scene, outside) = (self.scene, Outside::of(self.scene, block));
        let queued =
            scene.device().queue.at(scene.moment).iter().any(|pending| pending.block == block);
        BlockCell {
            place: scene.layout().place(block),
            label: scene.layout().name(block),
            value: if scene.world.is_real() || block.region == Region::COUNTER {
                match outside.bytes.iter().zip(&outside.genuine).position(|(a, b)| a != b) {
                    // What is shown must have the byte that changed.
                    Some(at @ GLIMPSE..)
                        if block.region == Region::DATA && as_text(&outside.bytes).is_none() =>
                    {
                        format!(
                            "…{}…",
                            hex(&outside.bytes[at.min(LINE_BYTES as usize - GLIMPSE)..][..GLIMPSE])
                        )
                    }
                    _ => value(&outside.bytes),
                }
            } else {
                String::new()
            },
            parent: None,
            first_line: lines.start,
            lines: lines.end - lines.start,
            clear: block.region == Region::DATA
                && as_text(&outside.bytes).is_some_and(|text| !text.is_empty()),
            written: outside.written,
            tampered: outside.is_tampered(),
            outdated: queued || cached(scene, block).iter().any(|copy| copy.1.dirty),
            on_path: on_path && !self.focus.is_idle,
        }
    }

    fn data(&self) -> BlockRow {
        let (info, total) = (Region::DATA.info(), self.scene.layout().lines(Region::DATA));
        let value =
            |bytes: &[u8]| as_text(bytes).map_or_else(|| hex(&bytes[..GLIMPSE]), str::to_owned);
        let cell = |line| {
            self.cell(LineAddr(line).block(), line..line + 1, line == self.focus.line.0, value)
        };
        let data =
            if self.scene.design().encrypts() { DataKind::Ciphertext } else { DataKind::Plaintext };
        BlockRow {
            part: info.part,
            label: info.label.into(),
            data,
            total,
            cells: self.shown(total, self.focus.line.0).map(cell).collect(),
        }
    }

    /// `nth` gives the row's blocks.
    fn metadata(
        &self,
        map: &MetadataMap,
        label: String,
        span: Range<u64>,
        nth: impl Fn(u64) -> Meta,
    ) -> BlockRow {
        let index = |meta: &Meta| match *meta {
            Meta::Counter(index) | Meta::Mac(index) | Meta::Node(Node { index, .. }) => index,
        };
        let focus = self
            .focus
            .blocks
            .iter()
            .find(|meta| nth(index(meta)) == **meta)
            .map_or(span.start, index);
        let (total, nth) = (span.end - span.start, |position| nth(span.start + position));
        let cell = |meta: Meta| {
            let (lines, on_path) = (map.lines_under(meta), self.focus.blocks.contains(&meta));
            let position = if lines.contains(&self.focus.line.0) {
                (self.focus.line.0 - lines.start) as usize
            } else {
                0
            };
            let value = |bytes: &[u8]| match (meta, map.format_of(meta)) {
                (Meta::Node(node), format) => {
                    let entry = |at| {
                        format.map_or_else(
                            || short_digest(word(bytes, at)),
                            |format| format.get(bytes, at).to_string(),
                        )
                    };
                    let shown = map.children(node).take(NEIGHBOURS as usize).count();
                    (0..shown).map(entry).collect::<Vec<_>>().join(" ")
                }
                (_, Some(format)) => format.get(bytes, position).to_string(),
                (_, None) => short_digest(map.mac_in(bytes, position)),
            };
            let parent = match map.guard(meta) {
                Guard::Node(parent, _) => {
                    Some(self.scene.layout().place(map.block(Meta::Node(parent))))
                }
                Guard::None | Guard::Root => None,
            };
            BlockCell { parent, ..self.cell(map.block(meta), lines, on_path, value) }
        };
        let info = nth(0).region().info();
        BlockRow {
            part: info.part,
            label,
            data: info.data,
            total,
            cells: self.shown(total, focus.saturating_sub(span.start)).map(nth).map(cell).collect(),
        }
    }

    fn all(&self, map: Option<&MetadataMap>) -> Vec<BlockRow> {
        let Some(map) = map else {
            let sideband =
                self.other(Region::MAC).map(|row| BlockRow { label: "ECC chip".into(), ..row });
            return sideband.into_iter().chain([self.data()]).collect();
        };
        let root = map.root_of(map.counter_of(self.focus.line).0);
        let levels = map.shape.iter().flat_map(|shape| {
            let height = shape.tops().nth(root).map_or(0, |top| top.level);
            (1..=height).rev().map(move |level| (level, shape.span(root, level)))
        });
        let nodes = levels.map(|(level, span)| {
            self.metadata(map, format!("Level {level}"), span, |index| {
                Meta::Node(Node { level, index })
            })
        });
        let leaves = [Meta::Counter, Meta::Mac].into_iter().filter_map(|nth| {
            let region = nth(0).region();
            let total = self.scene.layout().lines(region);
            let in_ecc = region == Region::MAC && map.design.mac.is_some_and(|mac| mac.in_ecc);
            let label = if in_ecc { "ECC chip" } else { region.info().label };
            (total > 0).then(|| self.metadata(map, label.into(), 0..total, nth))
        });
        let others = [Region::PARITY, Region::SHADOW, Region::ROOT]
            .into_iter()
            .filter_map(|region| self.other(region));
        nodes.chain(leaves).chain(others).chain([self.data()]).collect()
    }

    /// A region that no cache holds.
    fn other(&self, region: Region) -> Option<BlockRow> {
        let (info, total) =
            (region.info(), Some(self.scene.layout().lines(region)).filter(|&total| total > 0)?);
        let latest = concerned_blocks(self.scene).find(|block| block.region == region);
        let value = |bytes: &[u8]| if is_zero(bytes) { String::new() } else { hex(&bytes[..2]) };
        let cell = |index| {
            self.cell(
                Block::new(region, index),
                0..0,
                latest.is_some_and(|block| block.index == index),
                value,
            )
        };
        let shown = if total <= WHOLE_LEAVES {
            0..total
        } else {
            neighbours(total, latest.map_or(0, |block| block.index))
        };
        Some(BlockRow {
            part: info.part,
            label: info.label.into(),
            data: info.data,
            total,
            cells: shown.map(cell).collect(),
        })
    }
}

pub(super) fn view(scene: &Scene<'_>) -> MemoryView {
    let (map, layout) = (scene.map(), scene.layout());
    let lines = layout.lines(Region::DATA);
    let leaves = map
        .and_then(|map| map.shape.as_ref())
        .map_or(layout.lines(Region::COUNTER), |shape| shape.width(0));
    let rows = Rows {
        scene,
        focus: Focus::new(scene, map),
        whole: lines <= WHOLE_LINES && leaves <= WHOLE_LEAVES,
    };
    MemoryView {
        label: if scene.device().persistent { "Persistent memory" } else { "DRAM" },
        size: size(layout.program_lines() * LINE_BYTES),
        whole: rows.whole,
        rows: rows.all(map),
        heat: scene.device().heat.at(scene.moment).to_vec(),
        focus: rows.focus.line.0 as f64 / lines as f64,
    }
}
