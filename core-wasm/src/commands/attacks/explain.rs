//! The attacker's moves, as operations.

use crate::attacker::{Aim, Extent, OffChip};
use crate::drive::parts::sector;
use crate::kernel::text::as_text;
use crate::memory::{LINE_BYTES, LineAddr, Region};
use crate::protocol::{DataKind, Home, Operand, OperandField, Operation, OperationKind};
use crate::world::World;

const MOST_BLOCKS: usize = 3;
const MOST_COUNTERS: usize = 1;

/// Bytes that lie, or lay, off chip.
pub fn operand(name: impl Into<String>, block: OffChip, bytes: &[u8]) -> Operand {
    let is_clear = as_text(bytes).is_some();
    let data = match block {
        OffChip::Memory(block) if block.region != Region::DATA => block.region.info().data,
        _ if is_clear => DataKind::Plaintext,
        _ => DataKind::Ciphertext,
    };
    Operand::new(name, data, bytes)
}

pub fn home(world: &World, block: OffChip, offset: usize) -> Home {
    let layout = &world.machine.device().layout;
    match block {
        OffChip::Memory(block) => Home::new(layout.place(block), layout.describe(block), offset),
        OffChip::Sector(lba) => Home::new(sector(lba), format!("sector {lba}"), offset),
    }
}

fn pair(world: &World, extent: &Extent, before: &[u8], after: &[u8]) -> [Operand; 2] {
    let home = home(world, extent.block, extent.bytes.start);
    let changed =
        (0..).zip(before.iter().zip(after)).filter(|(_, (a, b))| a != b).map(|(at, _)| at);
    let was = operand(format!("{} before", home.name), extent.block, before);
    let now = Operand {
        data: was.data,
        changed: changed.collect(),
        ..operand("after", extent.block, after)
    };
    let [old, new] = counters(world, extent, [before, after]);
    [was.fields(old), now.home(home).fields(new)]
}

/// The counters in which two versions of a whole counter block differ.
fn counters(world: &World, extent: &Extent, versions: [&[u8]; 2]) -> [Vec<OperandField>; 2] {
    let (Some(map), OffChip::Memory(block)) = (world.machine.protection().map(), extent.block)
    else {
        return Default::default();
    };
    let is_whole = block.region == Region::COUNTER && extent.bytes.len() == LINE_BYTES as usize;
    let lines = map.meta(block).filter(|_| is_whole).map_or(0..0, |meta| map.lines_under(meta));
    let differ = |&(at, _): &(usize, u64)| {
        map.format.get(versions[0], at) != map.format.get(versions[1], at)
    };
    versions.map(|bytes| {
        let field = |(at, line)| {
            OperandField::new(
                format!("counter of {}", LineAddr(line)),
                DataKind::Counter,
                map.format.get(bytes, at),
            )
        };
        lines.clone().enumerate().filter(differ).take(MOST_COUNTERS).map(field).collect()
    })
}

pub fn flip(
    world: &World,
    aim: &Aim,
    after: &[u8],
    (position, mask): (usize, u8),
) -> Vec<Operation> {
    let mut bits = vec![0; after.len()];
    bits[position] = mask;
    let [was, now] = pair(world, &aim.extents[0], &crate::attacker::xor(after, &bits), after);
    let bits = Operand::new("bits to flip", DataKind::Attack, &bits)
        .marked()
        .origin("The attacker's choice. It needs no key.");
    vec![Operation::new(OperationKind::Xor, [was, bits], now)]
}

/// The first few extents that held other bytes `before`.
pub fn replaced(world: &World, extents: &[Extent], mut before: &[u8]) -> Vec<Operation> {
    let replace = |extent: &Extent| {
        let old;
        (old, before) = before.split_at(extent.bytes.len());
        let new = Extent::read_all(std::slice::from_ref(extent), &world.machine);
        let [was, now] = pair(world, extent, old, &new);
        let copy = Operand::new("copy", now.data, &new);
        (old != new).then(|| Operation::new(OperationKind::Replace, [was, copy], now))
    };
    extents.iter().filter_map(replace).take(MOST_BLOCKS).collect()
}

/// A search for `text` among some places' bytes.
pub fn search(text: &[u8], places: impl Iterator<Item = Operand>) -> Vec<Operation> {
    let sought = Operand::new("looks for", DataKind::Attack, text);
    let places = places.take(MOST_BLOCKS).map(|place| {
        let start = memchr::memmem::find(&place.bytes, text).map(|at| at as u32);
        let changed = start.into_iter().flat_map(|at| at..at + text.len() as u32).collect();
        Operand { changed, ..place }
    });
    let inputs: Vec<_> = [sought].into_iter().chain(places).collect();
    let is_found = inputs.iter().any(|input| !input.changed.is_empty());
    let found = Operand::new("found", DataKind::Attack, &[is_found.into()]);
    (inputs.len() > 1)
        .then(|| Operation::new(OperationKind::Search, inputs, found))
        .into_iter()
        .collect()
}
