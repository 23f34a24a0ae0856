//! The events of the memory device.

use super::device::Pending;
use super::parts::QUEUE;
use super::{Block, Layout, Line};
use crate::kernel::text::{capitalised, glimpse};
use crate::kernel::{Draft, Span};
use crate::protocol::{DataKind, Place};

fn travelling(layout: &Layout, block: Block, data: DataKind, to: Place, caption: String) -> Draft {
    Draft::new(to, data, capitalised(&caption)).block(layout.place(block)).label(layout.name(block))
}

/// What a probe on the bus makes of a block.
fn on_the_bus(bytes: &Line, data: DataKind) -> String {
    match data {
        DataKind::Plaintext => format!("in the clear: a probe on the bus reads {}", glimpse(bytes)),
        DataKind::Ciphertext if *bytes == super::ZERO_LINE => "as ciphertext".into(),
        DataKind::Ciphertext => {
            format!("as ciphertext: a probe on the bus reads only {}", glimpse(bytes))
        }
        _ => "over the open bus, where an attacker could change it".into(),
    }
}

pub fn fetched(
    layout: &Layout,
    block: Block,
    bytes: &Line,
    data: DataKind,
    to: Place,
    span: Span,
) -> Draft {
    let caption =
        format!("{} arrives from memory {}.", layout.describe(block), on_the_bus(bytes, data));
    travelling(layout, block, data, to, caption).from(layout.place(block)).busy(span)
}

pub fn forwarded(layout: &Layout, pending: &Pending, to: Place) -> Draft {
    let caption = format!(
        "{} still waits in the write queue, so it comes from there with no memory read.",
        layout.describe(pending.block)
    );
    travelling(layout, pending.block, pending.data, to, caption).from(QUEUE)
}

pub fn queued(layout: &Layout, block: Block, data: DataKind, from: Place) -> Draft {
    let caption = format!(
        "{} joins the write queue, so the chip need not wait for the slow write.",
        layout.describe(block)
    );
    travelling(layout, block, data, QUEUE, caption).from(from)
}

pub fn written(layout: &Layout, pending: &Pending) -> Draft {
    let Pending { block, data, ref bytes, .. } = *pending;
    let caption =
        format!("{} is written to memory {}.", layout.describe(block), on_the_bus(bytes, data));
    travelling(layout, block, data, layout.place(block), caption).from(QUEUE)
}
