//! The events of the interception engine.

use super::explain::subject;
use super::power::Unsaved;
use super::sealer::Sealer;
use super::table::Row;
use super::{BLOCK_BUFFER, Buffered, ENGINE, REGION_TABLE, ROOT, Seal};
use crate::drive::parts::{PORT, sector};
use crate::kernel::text::{digest_pair, glimpse, grouped, short_digest};
use crate::kernel::{Draft, Time};
use crate::nvme::{
    BUFFER, Beneath, Command, HostMap, Opcode, Packet, SUBMISSION_RING, Sector, sector_range,
};
use crate::protocol::{DataKind, Place};

fn table(row: usize) -> Place {
    Place::at(REGION_TABLE, row as u64)
}

fn buffer(entry: usize) -> Place {
    Place::at(BLOCK_BUFFER, entry as u64)
}

fn about(lba: u64, at: Place, data: DataKind, caption: String) -> Draft {
    Draft::new(at, data, caption).block(sector(lba)).label(format!("S{lba}"))
}

pub fn learnt(map: &HostMap, number: usize, command: Command, beneath: Beneath) -> Draft {
    let tag = map.slot_tag(number);
    let lesson = match command.opcode {
        Opcode::Flush => "is a flush, and moves no data".into(),
        opcode => format!(
            "{}s {}, at the pages from {:#x}",
            opcode.name(),
            sector_range(command.lba, command.sectors),
            command.prp1
        ),
    };
    let caption = format!(
        "The region table says that this address is a submission ring, so the engine reads the entry too: {tag} {lesson}{beneath}."
    );
    let draft = Draft::new(table(number), DataKind::Control, caption)
        .message(format!("the engine notes {tag}"));
    draft.from(Place::part(SUBMISSION_RING)).block(table(number)).label(tag)
}

pub fn unmapped(address: u64) -> Draft {
    let caption = format!(
        "The drive reaches for address {address:#x}, which no valid command has named, so the engine refuses."
    );
    Draft::new(Place::part(REGION_TABLE), DataKind::Attack, caption).from(PORT).label("refused")
}

pub fn stalled(lba: u64) -> Draft {
    let caption =
        format!("The block buffer is full, so the DMA for sector {} stalls.", grouped(lba));
    about(lba, Place::part(BLOCK_BUFFER), DataKind::Control, caption).label("stall")
}

pub fn gathered(map: &HostMap, entry: usize, buffered: &Buffered, packet: Packet<'_>) -> Draft {
    let tag = map.slot_tag(buffered.row);
    let caption = format!(
        "A DMA packet names only address {:#x}. The engine maps that to sector {} of {tag}, and now has {} of its 512 B.",
        packet.address,
        grouped(buffered.lba),
        buffered.moved
    );
    let draft = about(buffered.lba, buffer(entry), DataKind::Ciphertext, caption);
    packet
        .crossing
        .onto(draft.from(PORT).label(tag).message(format!("DMA: S{}, as ciphertext", buffered.lba)))
}

fn mac_check(lba: u64, caption: String, computed: u64, expected: u64) -> Draft {
    let draft = about(lba, ENGINE, DataKind::Mac, caption).label("MAC").message("checks the MAC");
    draft.check("Sector against its MAC", computed, expected)
}

pub fn checked(lba: u64, seal: Seal, computed: u64, expected: u64) -> Draft {
    let ((ours, stored), number) = (digest_pair(computed, expected), grouped(lba));
    let caption = match computed == expected {
        true => format!(
            "The MAC over sector {number}, its number and counter {} is {ours}, as expected: it is genuine and the latest.",
            seal.counter
        ),
        false => format!(
            "Sector {number} does not fit counter {}: the engine computes the MAC {ours}, but expects {stored}.",
            seal.counter
        ),
    };
    mac_check(lba, caption, computed, expected)
}

pub fn decrypted(sealer: &Sealer, lba: u64, seal: Seal, plain: &Sector) -> Draft {
    let caption = format!(
        "The storage key's pad for sector {} and counter {} decrypts it on chip: {}.",
        grouped(lba),
        seal.counter,
        glimpse(plain)
    );
    let operations = sealer.explain_cipher(lba, seal.counter, plain, false);
    about(lba, ENGINE, DataKind::Plaintext, caption)
        .label("XOR")
        .message("decrypts")
        .computes(subject(lba), operations)
}

pub fn landed(lba: u64, to: Place, encrypts: bool, beneath: Beneath) -> Draft {
    let (data, how) = match encrypts {
        true => (
            DataKind::Ciphertext,
            "changes key: the memory's engine encrypts its eight lines again",
        ),
        false => (DataKind::Plaintext, "goes in the clear, as memory has no protection,"),
    };
    let caption = format!("Sector {} {how} on the way to its buffer{beneath}.", grouped(lba));
    let message =
        format!("S{lba}, {}", if encrypts { "under memory's key" } else { "in the clear" });
    about(lba, to.clone(), data, caption).from(ENGINE).block(to).message(message)
}

pub fn adopted(lba: u64, entry: usize, to: Place, beneath: Beneath) -> Draft {
    let caption = format!(
        "Sector {} goes to memory as it is, with no change of key; its ownership bit now says “storage”{beneath}.",
        grouped(lba)
    );
    about(lba, to.clone(), DataKind::Ciphertext, caption)
        .from(buffer(entry))
        .block(to)
        .message("as it came; bit set")
}

pub fn owned_checked(lba: u64, computed: u64, expected: u64) -> Draft {
    let (ours, stored) = digest_pair(computed, expected);
    let verdict = match computed == expected {
        true => format!("its MAC is {ours}, as noted when it came"),
        false => format!("its MAC is {ours}, not the {stored} noted when it came"),
    };
    let caption = format!(
        "The ownership bit says that this block of memory is still sector {} as the drive sent it; {verdict}.",
        grouped(lba)
    );
    mac_check(lba, caption, computed, expected)
}

pub fn converted(block: Place) -> Draft {
    let caption = "A changed line cannot stay under the storage key, so all eight of its block are encrypted for memory, and the ownership bit is cleared.";
    Draft::new(block.clone(), DataKind::Ciphertext, caption)
        .from(ENGINE)
        .block(block)
        .label("convert")
        .message("back under memory's key")
}

pub fn taken(lba: u64, plain: &Sector, from: Option<Place>, beneath: Beneath) -> Draft {
    let caption = format!(
        "The drive asks for an address that the engine maps to sector {}, so it takes all 512 B from the buffer: {}{beneath}.",
        grouped(lba),
        glimpse(plain)
    );
    about(lba, ENGINE, DataKind::Control, caption)
        .from(from.unwrap_or(Place::part(BUFFER)))
        .message("takes the buffer")
}

pub fn encrypted(lba: u64, old: Seal, new: Seal, ciphertext: &Sector, entry: usize) -> Draft {
    let caption = format!(
        "The counter of sector {} goes from {} to {}, and the storage key's new pad turns the sector into {}.",
        grouped(lba),
        old.counter,
        new.counter,
        glimpse(ciphertext)
    );
    about(lba, buffer(entry), DataKind::Ciphertext, caption).from(ENGINE).message("encrypts")
}

pub fn mac_made(lba: u64, seal: Seal) -> Draft {
    let mac = short_digest(seal.mac);
    let caption = format!(
        "A new MAC, {mac}, binds the ciphertext to sector {} and counter {}.",
        grouped(lba),
        seal.counter
    );
    about(lba, ENGINE, DataKind::Mac, caption).label(mac).message("makes the MAC")
}

pub fn held(map: &HostMap, number: usize, row: &Row) -> Draft {
    let tag = map.slot_tag(number);
    let until = match row.command.opcode {
        Opcode::Flush => "until the drive has its dirty CMAC blocks and nodes too",
        Opcode::Write => "until the tree has its new counters and MACs",
        Opcode::Read => "until every sector is checked and in memory",
    };
    let caption =
        format!("The drive says that {tag} is done, but the engine holds the completion {until}.");
    Draft::new(table(number), DataKind::Control, caption)
        .from(PORT)
        .block(table(number))
        .message(format!("{tag} is done"))
        .label(tag)
}

pub fn released(
    map: &HostMap,
    number: usize,
    row: &Row,
    waited: Time,
    to: Place,
    beneath: Beneath,
) -> Draft {
    let (tag, how) = (map.slot_tag(number), if row.failed { ", as an error" } else { "" });
    let caption = format!(
        "After {waited}, the engine lets the completion of {tag} into the ring{how}, and the interrupt follows{beneath}."
    );
    Draft::new(to.clone(), DataKind::Control, caption)
        .from(table(number))
        .block(to)
        .message(format!("{tag} is released"))
        .label(tag)
}

pub fn resolved(lba: u64, is_new: bool) -> Draft {
    let found = match is_new {
        true => "fits the new MAC, so the write counts",
        false => "does not fit the new MAC, so the old counter and MAC stay",
    };
    let caption =
        format!("A write of sector {} was cut short. What the drive has {found}.", grouped(lba));
    about(lba, ENGINE, DataKind::Mac, caption).from(PORT)
}

pub fn lost(unsaved: Unsaved) -> Draft {
    let what = match unsaved {
        Unsaved::Tree => {
            "dirty CMAC blocks or tree nodes, so the drive's tree no longer fits the root"
        }
        _ => {
            "the new counters and MACs of writes in flight, so their sectors may fail their checks"
        }
    };
    let caption = format!("The engine's persistent register says that a power cut took {what}.");
    Draft::new(ROOT, DataKind::Attack, caption).label("lost")
}
