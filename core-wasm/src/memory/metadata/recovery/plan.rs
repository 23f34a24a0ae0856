//! What a recovery has to do, and what that costs.

use crate::integrity::{Node, TreeShape, word};
use crate::memory::metadata::persistence::named;
use crate::memory::metadata::{Guard, Meta, Metadata, MetadataMap};
use crate::memory::{Block, Device, Layout, LineAddr, Region, Traffic, WORDS_PER_LINE};
use std::collections::BTreeSet;

#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub traffic: Traffic,
    pub macs: u64,
    pub hashes: u64,
}

pub enum Task {
    /// Find the counters of a block's lines.
    Guess(Meta),
    /// Hash a node's children anew.
    Rebuild(Node),
    /// Work that is only counted, and what it is for.
    Stream(Box<Cost>, &'static str),
    CheckRoot(Meta),
    Reload,
}

impl Cost {
    fn reading(region: Region, lines: u64) -> Self {
        let mut cost = Self::default();
        cost.traffic.reads[region.slot()] = lines;
        cost
    }

    /// Of trying the stored counters of some blocks, and of their lines.
    fn of_guessing(map: &MetadataMap, blocks: u64, lines: u64) -> Self {
        let mut cost = Self { macs: lines, ..Self::reading(Region::DATA, lines) };
        cost.traffic.reads[Region::COUNTER.slot()] = blocks;
        if map.design.mac.is_some_and(|mac| !mac.in_ecc) {
            let each = map.lines_under(Meta::Mac(0)).end.min(map.format.lines());
            cost.traffic.reads[Region::MAC.slot()] = lines.div_ceil(each);
        }
        cost
    }

    fn add_children(&mut self, map: &MetadataMap, child: Meta, count: u64) {
        self.traffic.reads[child.region().slot()] += count * map.lines(child.kind());
        self.hashes += count;
    }

    /// Of rebuilding every node from a level up.
    fn of_levels(map: &MetadataMap, shape: &TreeShape, layout: &Layout, first: u8) -> Self {
        let mut cost = Self::default();
        let levels =
            shape.trees().flat_map(|tree| (first..=tree.height()).map(move |level| (tree, level)));
        for (tree, level) in levels {
            if level > 1 {
                cost.add_children(
                    map,
                    Meta::Node(Node { level: level - 1, index: 0 }),
                    tree.width(level - 1),
                );
            }
            cost.traffic.writes[Region::NODE.slot()] += tree.width(level) * map.node_lines;
        }
        for leaf in [Meta::Counter(0), Meta::Mac(0)] {
            if first == 1 && map.guard(leaf) != Guard::None {
                cost.add_children(map, leaf, layout.lines(leaf.region()));
            }
        }
        cost
    }
}

impl Task {
    pub fn cost(&self, Metadata { map, .. }: &Metadata, layout: &Layout) -> Cost {
        match *self {
            Self::Guess(block) => Cost::of_guessing(map, 1, map.lines_under(block).count() as u64),
            Self::Rebuild(node) => {
                let mut cost = Cost::default();
                map.children(node).for_each(|child| cost.add_children(map, child, 1));
                cost.traffic.writes[Region::NODE.slot()] = map.node_lines;
                cost
            }
            Self::Stream(ref cost, _) => **cost,
            Self::CheckRoot(_) => Cost { hashes: 1, ..Cost::reading(Region::NODE, map.node_lines) },
            Self::Reload => Cost { hashes: layout.lines(Region::SHADOW), ..Cost::default() },
        }
    }
}

/// Some tasks, and then what is left of `whole`, which they are part of.
fn and_the_rest(
    metadata: &Metadata,
    layout: &Layout,
    mut tasks: Vec<Task>,
    whole: Cost,
    what: &'static str,
) -> Vec<Task> {
    let rest =
        tasks.iter().map(|task| task.cost(metadata, layout)).fold(whole, |rest, cost| Cost {
            traffic: rest.traffic.since(&cost.traffic),
            macs: rest.macs.saturating_sub(cost.macs),
            hashes: rest.hashes.saturating_sub(cost.hashes),
        });
    tasks.extend((rest.traffic.total() > 0).then(|| Task::Stream(Box::new(rest), what)));
    tasks
}

/// Anubis for a tree of hashes: only the blocks that the table names, from the bottom up.
fn listed(Metadata { map, .. }: &Metadata, device: &Device) -> Vec<Task> {
    let lines = device.store.image().written_in(Region::SHADOW).into_iter();
    let lines = lines.map(|line| device.store.get(Block::new(Region::SHADOW, line)));
    let names = lines
        .flat_map(|line| (0..WORDS_PER_LINE as usize).filter_map(move |at| named(word(&line, at))));
    let exists = |&(kind, number): &(usize, u64)| {
        number < device.layout.lines(map.numbered(kind, 0).region()) / map.lines(kind)
    };
    let keys: BTreeSet<_> =
        names.filter(|key| key.0 == Meta::COUNTER || map.shape.is_some()).filter(exists).collect();
    let task = |key| match map.keyed(key) {
        Meta::Node(node) => Task::Rebuild(node),
        block => Task::Guess(block),
    };
    keys.into_iter().map(task).collect()
}

/// Every block that may be out of date, because nothing says which are.
fn everything(metadata: &Metadata, device: &Device) -> Vec<Task> {
    let (map, layout, image) = (&metadata.map, &device.layout, device.store.image());
    let (mut tasks, mut guessed) = (Vec::new(), BTreeSet::new());
    if metadata.persister.stop_loss.is_some() {
        let lines = image
            .written_in(Region::MAC)
            .into_iter()
            .flat_map(|block| map.lines_under(Meta::Mac(block)));
        guessed.extend(lines.map(|line| map.number(map.counter_of(LineAddr(line)).0)));
        let whole =
            Cost::of_guessing(map, layout.lines(Region::COUNTER), layout.lines(Region::DATA));
        let own = guessed.iter().map(|&block| Task::Guess(Meta::Counter(block))).collect();
        tasks = and_the_rest(metadata, layout, own, whole, "tries the counter of every other line");
    }
    let Some(shape) = &map.shape else { return tasks };
    let first = metadata.persister.levels.max(1);
    let written = [Region::COUNTER, Region::MAC, Region::NODE].into_iter().flat_map(|region| {
        image
            .written_in(region)
            .into_iter()
            .filter_map(move |line| map.meta(Block::new(region, line)))
    });
    let mut nodes = BTreeSet::new();
    for block in written
        .chain(guessed.into_iter().map(Meta::Counter))
        .filter(|&block| map.guard(block) != Guard::None)
    {
        let own = if let Meta::Node(node) = block { Some(node) } else { None };
        for node in own
            .into_iter()
            .chain(map.path(block).map(|(node, _)| node))
            .filter(|node| node.level >= first)
        {
            if !nodes.insert(node) {
                break;
            }
        }
    }
    let (own, whole) = (
        nodes.into_iter().map(Task::Rebuild).collect(),
        Cost::of_levels(map, shape, layout, first),
    );
    tasks.extend(and_the_rest(metadata, layout, own, whole, "rebuilds every other node"));
    tasks
}

pub fn tasks(metadata: &Metadata, device: &Device) -> Vec<Task> {
    let persister = &metadata.persister;
    let table = || {
        Task::Stream(
            Box::new(Cost::reading(Region::SHADOW, device.layout.lines(Region::SHADOW))),
            "reads the shadow table",
        )
    };
    let mut tasks = match &persister.shadow {
        _ if !persister.is_on || persister.levels == u8::MAX => return Vec::new(),
        Some(shadow) if shadow.is_whole => return vec![table(), Task::Reload],
        Some(_) => [table()].into_iter().chain(listed(metadata, device)).collect(),
        None => everything(metadata, device),
    };
    let tops = metadata.map.shape.iter().flat_map(|shape| shape.tops());
    tasks.extend(tops.map(|top| Task::CheckRoot(Meta::Node(top))));
    tasks
}
