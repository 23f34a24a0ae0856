//! The events of the program's requests and of dm-crypt.

use super::host::Job;
use crate::kernel::text::{glimpse, grouped};
use crate::kernel::{Draft, Span, Time};
use crate::nvme::{BUFFER, Beneath, DRIVER, SECTOR_BYTES, sector_range};
use crate::protocol::{DataKind, Place};

pub const HOST_CORE: &str = "host-core";

pub fn core(number: usize) -> Place {
    Place::at(HOST_CORE, number as u64)
}

pub fn buffer(job: &Job) -> Place {
    Place::at(BUFFER, job.slot as u64)
}

pub fn behind(job: &Job) -> Draft {
    let caption = format!(
        "This {} waits, because an earlier request that it must follow is still in flight.",
        job.opcode.name()
    );
    Draft::new(DRIVER, DataKind::Control, caption).label("wait")
}

pub fn filled(job: &Job, bytes: &[u8], beneath: Beneath) -> Draft {
    let caption = format!(
        "The program fills a buffer in memory with {} for {}{beneath}.",
        glimpse(&bytes[..SECTOR_BYTES]),
        sector_range(job.lba, job.sectors)
    );
    let draft = Draft::new(buffer(job), DataKind::Plaintext, caption);
    draft.from(core(job.core)).block(buffer(job)).label("data").message("fills the buffer")
}

pub fn consumed(job: &Job, bytes: &[u8], beneath: Beneath) -> Draft {
    let caption = format!(
        "The program loads {} from the buffer: {}{beneath}.",
        sector_range(job.lba, job.sectors),
        glimpse(&bytes[..SECTOR_BYTES])
    );
    let draft = Draft::new(core(job.core), DataKind::Plaintext, caption);
    draft.from(buffer(job)).block(buffer(job)).label("data").message("loads the buffer")
}

pub fn ciphered(
    job: &Job,
    number: usize,
    result: &[u8],
    span: Span,
    handoff: Time,
    beneath: Beneath,
) -> Draft {
    let (verb, data) = match job.is_write() {
        true => ("encrypts", DataKind::Ciphertext),
        false => ("decrypts", DataKind::Plaintext),
    };
    let caption = format!(
        "dm-crypt {verb} {} into {}, with tweak {}. That takes core {number} {}, of which {handoff} is hand-offs{beneath}.",
        sector_range(job.lba, job.sectors),
        glimpse(&result[..SECTOR_BYTES]),
        grouped(job.lba),
        span.end - span.start,
    );
    Draft::new(core(number), data, caption)
        .block(buffer(job))
        .label("XTS")
        .message(format!("{verb} with XTS"))
        .busy(span)
}
