//! Memory by page and key.

use super::foremost;
use super::viewers::{self, Viewer};
use crate::inspect::Scene;
use crate::inspect::blocks::{Outside, cached};
use crate::inspect::in_use::line_in_use;
use crate::kernel::text::size;
use crate::memory::{LINE_BYTES, LineAddr, Region};
use crate::protocol::{PageLine, PageView, PagesView, Place};
use crate::vm::Mapping;
use crate::vm::settings::page_lines;
use std::collections::BTreeSet;
use std::ops::Range;

const FEW_PAGES: usize = 8;
const MOST_RUNS: usize = 20;
const NEIGHBOURS: u64 = 4;

/// The VMs' pages, one by one if they are few and else in runs, then free ones to fill the grid.
fn shown(scene: &Scene<'_>, focus: LineAddr) -> Vec<Range<u64>> {
    let (tables, page) = (scene.tables(), page_lines(&scene.world.machine.settings));
    let pages =
        |run: Range<u64>| run.step_by(page as usize).map(move |first| (first, first + page));
    let runs = tables.mappings.iter().map(Mapping::physical_lines);
    let runs: BTreeSet<(u64, u64)> = runs.map(|run| (run.start, run.end)).collect();
    let singly: BTreeSet<(u64, u64)> =
        runs.iter().flat_map(|run| pages(run.0..run.1).take(FEW_PAGES + 1)).collect();
    let mut shown = if singly.len() <= FEW_PAGES { singly } else { apart(runs) };

    let home = focus.0 / page * page;
    let free =
        pages(home..home + page).chain(pages(0..scene.layout().program_lines()).take(FEW_PAGES));
    for (first, end) in free {
        let wanted = shown.len() < FEW_PAGES || first == home;
        if wanted && tables.holding(first..end).next().is_none() {
            shown.insert((first, end));
        }
    }
    let shown = shown.into_iter().map(|(first, end)| first..end).collect();
    foremost(shown, MOST_RUNS, |run: &Range<u64>| (!run.contains(&focus.0), false))
}

/// Cuts runs wherever another begins or ends, so that each piece has one set of owners.
fn apart(runs: BTreeSet<(u64, u64)>) -> BTreeSet<(u64, u64)> {
    let cuts: BTreeSet<u64> = runs.iter().flat_map(|run| [run.0, run.1]).collect();
    let pieces = |&(first, end): &(u64, u64)| {
        cuts.range(first..end).copied().zip(cuts.range(first..=end).copied().skip(1))
    };
    runs.iter().flat_map(pieces).collect()
}

fn line_view(scene: &Scene<'_>, line: LineAddr, viewer: &Viewer, focus: LineAddr) -> PageLine {
    let outside = Outside::of(scene, line.block());
    let queued =
        scene.device().queue.at(scene.moment).iter().any(|pending| pending.block == line.block());
    let outdated = queued || cached(scene, line.block()).iter().any(|copy| copy.1.dirty);
    PageLine {
        place: line.place(),
        label: line.to_string(),
        seen: viewer.sees(scene, line),
        alias: scene.alias_of(line).map(|alias| alias.to_string()),
        written: outside.written || outdated,
        tampered: outside.is_tampered(),
        outdated,
        on_path: line == focus,
    }
}

fn page_view(scene: &Scene<'_>, run: Range<u64>, viewer: &Viewer, focus: LineAddr) -> PageView {
    let owners: Vec<&Mapping> = scene.tables().holding(run.clone()).collect();
    let skipped = if run.contains(&focus.0) { (focus.0 - run.start) / NEIGHBOURS } else { 0 };
    let lines = (run.start + skipped * NEIGHBOURS..run.end).take(NEIGHBOURS as usize);
    PageView {
        address: LineAddr(run.start).to_string(),
        size: size((run.end - run.start) * LINE_BYTES),
        owners: owners
            .iter()
            .map(|entry| entry.vm.to_string())
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect(),
        key_id: owners.first().filter(|_| scene.has_key_ids()).map(|entry| entry.key_id),
        lines: lines.map(|line| line_view(scene, LineAddr(line), viewer, focus)).collect(),
    }
}

pub fn view(scene: &Scene<'_>, selection: Option<&Place>) -> PagesView {
    let selected = selection.and_then(|place| scene.layout().block_at(place));
    let selected = selected.filter(|block| block.region == Region::DATA);
    let chosen = selection.filter(|place| place.part == "viewer").and_then(|place| place.index);
    let kept = chosen
        .and_then(viewers::chosen_line)
        .filter(|line| line.0 < scene.layout().program_lines());
    let selected = selected.map(|block| LineAddr(block.index)).or(kept);
    let focus = selected.or_else(|| line_in_use(scene)).unwrap_or(LineAddr(0));
    let viewer = Viewer::numbered(scene, chosen);
    let pages = shown(scene, focus).into_iter();
    PagesView {
        pages: pages.map(|run| page_view(scene, run, &viewer, focus)).collect(),
        viewer: viewer.name().into(),
        line: focus.to_string(),
        viewers: viewers::views(scene, focus, selected.is_some(), &viewer),
    }
}
