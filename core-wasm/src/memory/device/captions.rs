//! The events of the memory device.

use super::Pending;
use super::timing::Read;
use crate::kernel::Draft;
use crate::kernel::text::{capitalised, glimpse};
use crate::memory::dram::RowState;
use crate::memory::parts::QUEUE;
use crate::memory::{Block, Layout, Line, Region, ZERO_LINE};
use crate::protocol::{DataKind, Place, RowOutcome};

fn travelling(layout: &Layout, block: Block, data: DataKind, to: Place, caption: String) -> Draft {
    Draft::new(to, data, capitalised(&caption)).block(layout.place(block)).label(layout.name(block))
}

/// What a probe on the bus makes of a block.
fn on_the_bus(bytes: &Line, data: DataKind) -> String {
    match data {
        DataKind::Plaintext => format!("in the clear: a probe on the bus reads {}", glimpse(bytes)),
        DataKind::Ciphertext if *bytes == ZERO_LINE => "as ciphertext".into(),
        DataKind::Ciphertext => {
            format!("as ciphertext: a probe on the bus reads only {}", glimpse(bytes))
        }
        _ => "over the open bus, where an attacker could change it".into(),
    }
}

fn at_the_bank(RowState { outcome, closed, .. }: RowState) -> String {
    match (outcome, closed) {
        (RowOutcome::Hit, _) => " Its row was open already, so it is quick.".into(),
        (_, None) => " Its bank first had to open its row.".into(),
        (_, Some(region)) if region == Region::DATA => {
            " Its bank first had to close a row of data.".into()
        }
        (_, Some(other)) => {
            format!(" Its bank first had to close a row of {}s.", other.info().noun)
        }
    }
}

pub fn fetched(
    layout: &Layout,
    (block, bytes): (Block, &Line),
    data: DataKind,
    to: Place,
    read: &Read,
) -> Draft {
    let caption = format!(
        "{} arrives from memory {}.{}",
        layout.describe(block),
        on_the_bus(bytes, data),
        read.found.map(at_the_bank).unwrap_or_default()
    );
    travelling(layout, block, data, to, caption).from(layout.place(block)).busy(read.span)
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
