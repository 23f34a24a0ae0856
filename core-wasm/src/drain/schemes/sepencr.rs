//! Sepencr: a pad for each cache slot is made at boot, so that the drain only XORs (§3.3).

use super::{Scheme, eadr_plain};
use crate::drain::in_place::{Cover, Restore, Save};
use crate::drain::stages::Resume;
use crate::drain::vault::{Contents, Reader, Writer};
use crate::drain::{Context, Seal, Stage, Staged, XOR};
use crate::kernel::Draft;
use crate::kernel::text::counted;
use crate::memory::parts::AES;
use crate::memory::{Block, Region, ZERO_LINE};
use crate::protocol::{Choice, DataKind, EventKind, Field, Promise};

pub const SCHEME: Scheme = Scheme {
    choice: Choice {
        value: "sepencr",
        label: "Sepencr: slot pads",
        help: "XORs each dirty line with a pad made at boot for its cache slot.",
    },
    keeps: &[Promise::Secrecy, Promise::Unlinkability, Promise::Durability],
    lines: super::Lines::SlotPadded,
    registers: |persistent, moment| vec![Field::new("Epoch", persistent.in_place.at(moment).epoch)],
    drain: |context| {
        let save = Save::new(context, Cover::SlotPad);
        vec![
            Box::new(save),
            Box::new(CopyCounterCache { slot: 0 }),
            Box::new(Writer::new(Seal::Tree, Contents::Metadata)),
        ]
    },
    recover: |_| {
        vec![
            Box::new(Reader::new(Seal::Tree)),
            Box::new(Restore::new(Cover::SlotPad)),
            Box::new(Resume),
            Box::new(MakePads { made: 0 }),
        ]
    },
    ..eadr_plain::SCHEME
};

/// The paper charges for the whole counter cache, so every slot costs a write: a filled one to
/// its own place, and an empty one to a spare line at the vault's end.
#[derive(Clone)]
struct CopyCounterCache {
    slot: usize,
}

impl Stage for CopyCounterCache {
    fn step(&mut self, context: &mut Context<'_, '_>) -> Staged {
        let (now, slot) = (context.k.now, self.slot);
        let controller = &mut context.ports.memory.controller;
        let Some((from, held)) = controller.take_counter_slot(context.k, slot) else {
            return Staged::Done(now);
        };
        let port = &mut controller.port;
        let (block, bytes) = match held {
            Some(held) => held,
            None => {
                context.k.emit(EventKind::Update, || {
                    let caption = "This slot is empty, but Sepencr copies the whole counter cache, so it too costs a write, to a spare line.";
                    Draft::new(from.clone(), DataKind::Counter, caption).label("empty")
                });
                (Block::new(Region::VAULT, port.device.layout.lines(Region::VAULT) - 1), ZERO_LINE)
            }
        };
        self.slot += 1;
        context.moved.edit(context.k).metadata_lines += 1;
        Staged::At(port.device.write(context.k, now, block, &bytes, DataKind::Counter, from))
    }
}

/// The next drain's pads. A pad is a function of its slot and the epoch, so only its time is spent.
#[derive(Clone)]
struct MakePads {
    made: usize,
}

impl Stage for MakePads {
    fn step(&mut self, context: &mut Context<'_, '_>) -> Staged {
        const AT_ONCE: usize = 1024;
        let slots: usize = context.ports.memory.caches.iter().map(|cache| cache.slots()).sum();
        let (count, epoch) = (AT_ONCE.min(slots - self.made), context.persistent.in_place.epoch);
        let (k, port) = context.port();
        let mut span = port.units.aes(k, k.now);
        for _ in 1..count {
            span.end = span.end.max(port.units.aes(k, k.now).end);
        }
        self.made += count;
        k.emit(EventKind::Cipher, || {
            let caption = format!("AES makes {} under epoch {epoch}, ready for the next power cut: the old ones are spent.", counted(count as u64, "slot pad"));
            Draft::new(XOR, DataKind::Counter, caption).from(AES).label("new pads").busy(span)
        });
        if self.made < slots { Staged::At(span.end) } else { Staged::Done(span.end) }
    }
}
