//! The events of the vault.

use super::Seal;
use super::explain::VaultWork;
use crate::drain::REGISTERS;
use crate::drain::home::{Home, WORDS};
use crate::kernel::Draft;
use crate::kernel::text::{capitalised, counted, digest_pair, grouped, short_digest};
use crate::memory::parts::{AES, CONTROLLER, HASH};
use crate::memory::{Layout, Line, Region};
use crate::protocol::{DataKind, Place};

fn line(position: u64) -> Place {
    Place::at(Region::VAULT.info().part, position)
}

pub fn counted_lines(seal: Seal, lines: u64, counter: u64) -> Draft {
    let lines = counted(lines, "line");
    let caption = match seal {
        Seal::Tree => format!(
            "The root does not vouch for the dirty metadata still on chip, so its {lines} go to the vault, under a small tree."
        ),
        _ => format!(
            "First the chip notes in eDC that {lines} will go to the vault, and moves DC on to {}, so that none can go missing unseen.",
            grouped(counter)
        ),
    };
    Draft::new(REGISTERS, DataKind::Counter, caption).label(lines)
}

pub fn leaves(layout: &Layout, seal: Seal, home: Home, from: Place, position: u64) -> Draft {
    let why =
        if seal.is_per_line() { ", so it needs no counter, MAC or node of its own" } else { "" };
    let caption = format!(
        "{} is bound for vault line V{position}, not for its own address{why}.",
        capitalised(&home.describe(layout))
    );
    Draft::new(CONTROLLER, home.data(), caption)
        .from(from)
        .block(home.place(layout).unwrap_or(line(position)))
        .label(home.name(layout))
}

pub fn encrypted(work: &VaultWork<'_>, stored: &Line) -> Draft {
    let caption = format!(
        "The pad for V{} comes from drain counter {} ({}), which is on chip and never repeats.",
        work.position,
        grouped(work.counter()),
        work.sum()
    );
    Draft::new(AES, DataKind::Ciphertext, caption)
        .block(line(work.position))
        .label("XOR")
        .computes(work.subject(), work.cipher(stored, true))
}

pub fn decrypted(work: &VaultWork<'_>, plain: &Line) -> Draft {
    let caption = format!(
        "V{} is decrypted under drain counter {} ({}).",
        work.position,
        grouped(work.counter()),
        work.sum()
    );
    Draft::new(AES, DataKind::Plaintext, caption)
        .block(line(work.position))
        .label("XOR")
        .computes(work.subject(), work.cipher(plain, false))
}

pub fn sealed(position: u64, mac: u64) -> Draft {
    let mac = short_digest(mac);
    let caption = format!(
        "MAC {mac} binds V{position} to its address and its drain counter, and waits in a tray that holds eight."
    );
    Draft::new(REGISTERS, DataKind::Mac, caption).from(HASH).block(line(position)).label(mac)
}

pub fn folded(count: usize, hash: u64, into: &str) -> Draft {
    let hash = short_digest(hash);
    Draft::new(
        HASH,
        DataKind::Tree,
        format!("The tray's {} fold into {hash}, {into}.", counted(count as u64, "MAC")),
    )
    .from(REGISTERS)
    .label(hash)
}

pub fn root_kept(root: u64) -> Draft {
    let root = short_digest(root);
    let caption = format!("The small tree's root, {root}, stays on chip in a persistent register.");
    Draft::new(REGISTERS, DataKind::Tree, caption).from(HASH).label(root)
}

pub fn held(position: u64, mac: u64) -> Draft {
    let mac = short_digest(mac);
    let caption = format!(
        "V{position} has MAC {mac}, but no MAC of its own is stored, so it is held until the others are in."
    );
    Draft::new(REGISTERS, DataKind::Mac, caption).from(HASH).block(line(position)).label(mac)
}

fn checked(what: &str, against: &str, computed: u64, expected: u64) -> Draft {
    let (ours, theirs) = digest_pair(computed, expected);
    let caption = if computed == expected {
        format!(
            "The MAC over {what} is {ours}, and so is {against}: this is what the latest drain wrote."
        )
    } else {
        format!(
            "The MAC over {what} is {ours}, but {against} is {theirs}: this is not what the latest drain meant to write."
        )
    };
    Draft::new(HASH, DataKind::Mac, caption).from(REGISTERS).label(ours).check(
        capitalised(what),
        computed,
        expected,
    )
}

pub fn line_checked(position: u64, computed: u64, expected: u64) -> Draft {
    checked(&format!("vault line V{position}"), "the stored one", computed, expected)
        .block(line(position))
}

pub fn group_checked(group: u64, lines: u64, computed: u64, expected: u64) -> Draft {
    let first = group * WORDS;
    checked(
        &format!("vault lines V{first} to V{}", first + lines - 1),
        "the stored one",
        computed,
        expected,
    )
    .block(line(first))
}

pub fn root_checked(computed: u64, expected: u64) -> Draft {
    checked("the whole vault", "the root on chip", computed, expected)
}

pub fn no_address(position: u64) -> Draft {
    Draft::new(
        REGISTERS,
        DataKind::Control,
        format!("The vault holds no address for V{position}, which eDC says it should."),
    )
    .block(line(position))
}
