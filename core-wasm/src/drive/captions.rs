//! The events of the drive's controller and of the fixed medium.

use super::Encryption;
use super::cells::Access;
use super::parts::{AES, BUFFER, GATE, PORT, buffered as in_buffer, sector};
use super::sectors::{Kept, Piece};
use crate::kernel::text::{capitalised, counted, glimpse};
use crate::kernel::{Draft, Span};
use crate::protocol::{DataKind, Place};

/// "sector 3", "sectors 8–15", or "3 sectors from 8".
pub fn name(piece: Piece) -> String {
    let (first, count) = (piece.lowest(), piece.count());
    match piece.lbas().last() {
        _ if count == 1 => format!("sector {first}"),
        Some(last) if last + 1 - first == count => format!("sectors {first}–{last}"),
        _ => format!("{count} sectors from {first}"),
    }
}

/// An event that concerns a piece.
pub fn about(piece: Piece, at: Place, data: DataKind, caption: String) -> Draft {
    let label = match piece.count() {
        1 => format!("S{}", piece.lowest()),
        count => format!("S{} +{}", piece.lowest(), count - 1),
    };
    Draft::new(at, data, capitalised(&caption)).block(sector(piece.lowest())).label(label)
}

pub fn unlocked(encryption: Encryption) -> Draft {
    let (at, caption) = match encryption {
        Encryption::Fessd => (
            GATE,
            "The owner's host sends the key and the access code; the code matches, so the buffer opens.",
        ),
        _ => (
            AES,
            "The owner's host sends the key again, since the drive keeps it only in a volatile register.",
        ),
    };
    Draft::new(at, DataKind::Control, caption).from(PORT).label("unlock")
}

pub fn buffered(piece: Piece, data: DataKind, encryption: Encryption, replaces: bool) -> Draft {
    let name = name(piece);
    let caption = match encryption {
        _ if replaces => format!(
            "The buffer overwrites its copy of {name}, so the older one never costs a write to the medium."
        ),
        Encryption::None => format!(
            "The non-volatile buffer takes {name}, so the write is safe and is acknowledged before the slow medium has it."
        ),
        Encryption::PlainBuffer => format!(
            "The buffer takes {name} and its key with no encryption, so the write is acknowledged without waiting for AES."
        ),
        Encryption::EncryptedBuffer => format!(
            "The buffer takes {name} as ciphertext, and only now can the write be acknowledged."
        ),
        Encryption::Fessd => format!(
            "The access code matches, so the buffer takes {name} and its key with no encryption, and the write is acknowledged at once."
        ),
    };
    about(piece, in_buffer(piece.lowest()), data, caption).message("buffers it")
}

pub fn buffer_full(piece: Piece, capacity: u64) -> Draft {
    let caption = format!(
        "The buffer's {} leave no room for {}, so the write waits until an older page is on the medium.",
        counted(capacity, "slot"),
        name(piece)
    );
    about(piece, BUFFER, DataKind::Control, caption).label("full")
}

pub fn read_hit(piece: Piece, data: DataKind, encrypted: bool) -> Draft {
    let (to, how) = if encrypted {
        (AES, ", but as ciphertext")
    } else {
        (PORT, ", so the medium is not needed")
    };
    let caption = format!("The buffer still holds {}{how}.", name(piece));
    about(piece, to, data, caption).from(in_buffer(piece.lowest()))
}

pub fn leaving(piece: Piece, encryption: Encryption, threshold: Option<u64>) -> Draft {
    let why = match threshold {
        Some(threshold) => format!("More than {} wait in the buffer", counted(threshold, "sector")),
        None => "The buffer is being emptied".into(),
    };
    let way = if encryption.is_lazy() { "for the AES engine" } else { "for the medium" };
    let caption = format!("{why}, so the oldest that can go, {}, is read out {way}.", name(piece));
    about(piece, in_buffer(piece.lowest()), DataKind::Control, caption).label("flush")
}

pub fn released(piece: Piece) -> Draft {
    let caption = format!("The medium now has {}, so the buffer wipes its copy.", name(piece));
    about(piece, BUFFER, DataKind::Control, caption).label("freed")
}

#[derive(Clone, Copy)]
pub enum Encrypting {
    /// While the host waits.
    First,
    Behind,
}

pub fn encrypted(piece: Piece, kept: &[Kept], why: Encrypting, span: Span) -> Draft {
    let (from, waiting) = match why {
        Encrypting::First => (PORT, "and the write must wait for it"),
        Encrypting::Behind => (in_buffer(piece.lowest()), "long after the write was acknowledged"),
    };
    let result = kept.iter().find(|kept| kept.lba == piece.lowest());
    let result = result.map_or(String::new(), |kept| format!(" to {}", glimpse(&kept.bytes[..])));
    let took = span.end - span.start;
    let caption = format!("The drive encrypts {}{result} in {took}, {waiting}.", name(piece));
    about(piece, AES, DataKind::Ciphertext, caption).message("encrypts").from(from).busy(span)
}

pub fn decrypted(piece: Piece, data: DataKind, span: Span) -> Draft {
    let took = span.end - span.start;
    let caption = format!("The drive decrypts {} in {took}, while the read waits.", name(piece));
    about(piece, PORT, data, caption).message("decrypts").from(AES).busy(span)
}

pub fn read_in_place(Access { piece, other, data, .. }: Access, span: Span) -> Draft {
    let caption =
        format!("The drive reads {} from its medium in {}.", name(piece), span.end - span.start);
    about(piece, other, data, caption)
        .message(format!("reads S{}", piece.lowest()))
        .from(sector(piece.lowest()))
        .busy(span)
}

/// Where a write to the medium sets out.
pub fn source(access: &Access) -> Place {
    if access.other == BUFFER { in_buffer(access.piece.lowest()) } else { access.other.clone() }
}

pub fn written_in_place(access: Access, span: Span) -> Draft {
    let Access { piece, data, .. } = access;
    let caption =
        format!("The drive writes {} to its medium in {}.", name(piece), span.end - span.start);
    about(piece, sector(piece.lowest()), data, caption)
        .message(format!("writes S{}", piece.lowest()))
        .from(source(&access))
        .busy(span)
}
