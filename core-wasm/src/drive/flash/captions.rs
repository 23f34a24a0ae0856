//! The events of the flash.

use super::Flash;
use crate::drive::captions::{about, name, source};
use crate::drive::cells::Access;
use crate::drive::parts::{flash_block, flash_page};
use crate::drive::sectors::Piece;
use crate::kernel::text::counted;
use crate::kernel::{Draft, Span, Time};
use crate::protocol::DataKind;

pub fn read(flash: &Flash, Access { piece, other, data, at }: Access, span: Span) -> Draft {
    let physical = flash.locate(piece.page);
    let waited = match span.start - at {
        Time::ZERO => String::new(),
        wait => format!(", after {wait} in the queue for its package"),
    };
    let caption = format!(
        "The map finds {} in {}, which takes {} to read{waited}.",
        name(piece),
        flash.describe(physical),
        span.end - span.start
    );
    about(piece, other, data, caption).message("reads flash").from(flash_page(physical)).busy(span)
}

pub fn merged(flash: &Flash, access: &Access, rest: Piece, old: u64, span: Span) -> Draft {
    let caption = format!(
        "Flash is programmed only in whole pages, so the drive first reads {} from {}, to go with {}.",
        name(rest),
        flash.describe(old),
        name(access.piece)
    );
    about(rest, source(access), access.data, caption).from(flash_page(old)).busy(span)
}

pub fn programmed(flash: &Flash, access: &Access, old: u64, new: u64, span: Span) -> Draft {
    let whole = flash.paging.whole(access.piece.page);
    let caption = format!(
        "Flash cannot overwrite, so the erased {} takes {} in {}, and the old copy in block {} goes stale.",
        flash.describe(new),
        name(whole),
        span.end - span.start,
        old / flash.geometry.block_pages
    );
    about(whole, flash_page(new), access.data, caption)
        .message("programs flash")
        .from(source(access))
        .block(flash_page(new))
        .busy(span)
}

pub fn victim(flash: &Flash, block: u64, valid: u64) -> Draft {
    let caption = format!(
        "Erased blocks are running out, so the drive cleans block {block}, which has the fewest valid pages: {valid} of {}.",
        flash.geometry.block_pages
    );
    Draft::new(flash_block(block), DataKind::Control, caption)
        .block(flash_block(block))
        .label("clean")
}

pub fn moved(flash: &Flash, page: u64, old: u64, new: u64, data: DataKind, span: Span) -> Draft {
    let whole = flash.paging.whole(page);
    let caption = format!(
        "Cleaning copies {}, still valid, to {}: a write that the host never asked for.",
        name(whole),
        flash.describe(new)
    );
    about(whole, flash_page(new), data, caption)
        .from(flash_page(old))
        .block(flash_page(new))
        .busy(span)
}

pub fn erased(flash: &Flash, block: u64, span: Span) -> Draft {
    let caption = format!(
        "Block {block} is erased in {}, while its package can do nothing else, and its {} can be written again.",
        span.end - span.start,
        counted(flash.geometry.block_pages, "page")
    );
    let place = flash_block(block);
    Draft::new(place.clone(), DataKind::Control, caption).block(place).label("erase").busy(span)
}
