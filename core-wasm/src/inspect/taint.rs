//! Follows the attacker's changes through operations, from the bytes off chip to their effect.

use super::Scene;
use super::blocks::Outside;
use crate::attacker::OffChip;
use crate::drive::parts::sector;
use crate::protocol::{Home, Operand, Operation, OperationKind, Place, Side};
use std::ops::Range;

const AES_BYTES: u32 = 16;

/// A block off chip, at the step on screen.
pub struct Stored {
    pub bytes: Vec<u8>,
    genuine: Vec<u8>,
}

impl Stored {
    /// Nothing for a place on chip.
    pub fn at(scene: &Scene<'_>, place: &Place) -> Option<Self> {
        if let Some(block) = scene.layout().block_at(place) {
            let Outside { bytes, genuine, .. } = Outside::of(scene, block);
            return Some(Self { bytes, genuine });
        }
        let lba = place.index.filter(|_| place.part == sector(0).part)?;
        let bytes = scene.world.machine.drive.peek_at(scene.moment, lba);
        let genuine = scene.world.attacker.genuine(scene.moment, OffChip::Sector(lba), &bytes);
        Some(Self { genuine: genuine.unwrap_or(&bytes).into(), bytes: bytes.into() })
    }

    /// The attacker's bytes in a range, counted from its start.
    pub fn changed(&self, range: Range<usize>) -> Vec<u32> {
        let positions =
            range.zip(0..).filter(|&(at, _)| self.bytes.get(at) != self.genuine.get(at));
        positions.map(|(_, position)| position).collect()
    }

    /// A counter as it is, and as the chip wrote it.
    pub fn counter(&self, scene: &Scene<'_>, home: &Home) -> Option<[String; 2]> {
        let format = scene.map()?.format;
        Some([&self.bytes, &self.genuine].map(|bytes| format.get(bytes, home.offset).to_string()))
    }
}

fn all(operand: &Operand) -> Vec<u32> {
    (0..operand.bytes.len() as u32).collect()
}

/// Says whether an operand lies off chip and, if it is what the attacker put there, marks it.
fn locate(scene: &Scene<'_>, operand: &mut Operand, is_read: bool) {
    if let Some(home) = &mut operand.home
        && let Some(stored) = Stored::at(scene, &home.place)
    {
        home.outside = true;
        let range = home.offset..home.offset + operand.bytes.len();
        if is_read && stored.bytes.get(range.clone()) == Some(&operand.bytes) {
            operand.changed = stored.changed(range);
        }
        if operand.origin.is_empty() {
            let verb = if is_read { "comes from" } else { "goes to" };
            operand.origin =
                format!("It {verb} {}, off chip, where an attacker can change it.", home.name);
        }
    }
    for field in &mut operand.fields {
        let Some(home) = &mut field.home else { continue };
        home.outside = true;
        let counter = Stored::at(scene, &home.place).and_then(|stored| stored.counter(scene, home));
        field.changed =
            is_read && counter.is_some_and(|[now, genuine]| now == field.value && now != genuine);
    }
}

/// Carries over the marks of the earlier results that an input repeats.
fn inherit(input: &mut Operand, earlier: &[Operation]) {
    for output in earlier.iter().map(|operation| &operation.output) {
        if output.bytes == input.bytes && !output.changed.is_empty() {
            input.changed = output.changed.clone();
        }
        for field in &mut input.fields {
            field.changed |= output
                .fields
                .iter()
                .any(|f| f.changed && (&f.name, &f.value) == (&field.name, &field.value));
        }
    }
    if input.fields.iter().any(|field| field.changed) {
        input.changed = all(input);
    }
}

/// The bytes of an operation's output that its inputs' marks reach.
fn spread(Operation { kind, inputs, output }: &Operation) -> Vec<u32> {
    let is_marked = |at: &u32| inputs.iter().any(|input| input.changed.contains(at));
    let mut reached = all(output);
    reached.retain(|at| match kind {
        OperationKind::Xor => is_marked(at),
        OperationKind::XtsEncrypt
        | OperationKind::XtsDecrypt
        | OperationKind::XexEncrypt
        | OperationKind::XexDecrypt => {
            (0..AES_BYTES).any(|within| is_marked(&(at / AES_BYTES * AES_BYTES + within)))
        }
        OperationKind::Compare => false,
        _ => inputs.iter().any(|input| !input.changed.is_empty()),
    });
    reached
}

pub fn mark(scene: &Scene<'_>, operations: &mut [Operation], side: Side) {
    // The attacker's own operations come marked.
    for at in (0..operations.len()).filter(|_| side != Side::Attacker) {
        let (earlier, [operation, ..]) = operations.split_at_mut(at) else { break };
        for input in &mut operation.inputs {
            locate(scene, input, true);
            inherit(input, earlier);
        }
        locate(scene, &mut operation.output, false);
        operation.output.changed = spread(operation);
        let is_changed = !operation.output.changed.is_empty();
        if operation.kind == OperationKind::Increment {
            operation.output.fields.iter_mut().for_each(|field| field.changed = is_changed);
        }
    }
}
