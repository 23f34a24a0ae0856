//! The events of the queues and the link.

use super::{
    Beneath, Command, Completion, DRIVE, DRIVER, Fabric, Fault, HostMap, Opcode, Packet, Posted,
    SUBMISSION_RING, Status,
};
use crate::kernel::Draft;
use crate::kernel::text::{glimpse, grouped};
use crate::protocol::{DataKind, Place};
use std::ops::Range;

/// A queue and a position in its ring.
type Entry = (usize, u64);

/// "sector 5" or "sectors 8 to 15".
pub fn sectors(lba: u64, count: u64) -> String {
    match count {
        ..=1 => format!("sector {}", grouped(lba)),
        _ => format!("sectors {} to {}", grouped(lba), grouped(lba.saturating_add(count - 1))),
    }
}

fn order(command: Command) -> String {
    let what = sectors(command.lba, command.sectors);
    match command.opcode {
        Opcode::Flush => "flush your write buffer".into(),
        Opcode::Read => format!("read {what} into address {:#x}", command.prp1),
        Opcode::Write => format!("write {what} from address {:#x}", command.prp1),
    }
}

fn control(at: Place, caption: String) -> Draft {
    Draft::new(at, DataKind::Control, caption)
}

pub fn submitted(map: &HostMap, entry: Entry, command: Command, beneath: Beneath) -> Draft {
    let (tag, place) = (map.tag(entry.0, command.id), map.submission_place(entry.0, entry.1));
    let caption = format!(
        "The driver puts a 64 B command, {tag}, in the submission ring: “{}”{beneath}.",
        order(command)
    );
    let message = match command.opcode {
        Opcode::Flush => format!("{tag}: flush"),
        opcode => format!("{tag}: {} {}", opcode.name(), sectors(command.lba, command.sectors)),
    };
    control(place.clone(), caption).from(DRIVER).block(place).label(tag).message(message)
}

pub fn doorbell(tail: u64) -> Draft {
    let caption = format!(
        "The driver rings the doorbell: it tells the drive only that the ring's tail is now {tail}."
    );
    control(DRIVE, caption)
        .from(DRIVER)
        .label("doorbell")
        .message(format!("doorbell: tail is {tail}"))
}

pub fn fetched(
    map: &HostMap,
    (queue, position): Entry,
    command: Result<Command, Status>,
    beneath: Beneath,
) -> Draft {
    let (label, found) = match command {
        Ok(command) => (map.tag(queue, command.id), format!("“{}”", order(command))),
        Err(status) => ("?".into(), format!("no command: {}", status.name())),
    };
    let caption = format!("The drive fetches the entry by DMA, and finds {found}{beneath}.");
    control(DRIVE, caption)
        .from(map.submission_place(queue, position))
        .message(format!("the drive fetches {label}"))
        .label(label)
}

pub fn list_fetched(list: &Range<u64>, beneath: Beneath) -> Draft {
    let caption = format!(
        "The buffer has more than two pages, so the drive fetches the PRP list that names the other {}{beneath}.",
        (list.end - list.start) / 8
    );
    control(DRIVE, caption).from(Place::part(SUBMISSION_RING)).label("PRP list").message("PRP list")
}

/// A packet's bytes in a few words.
pub fn carried(data: DataKind, bytes: &[u8]) -> String {
    match (data, glimpse(bytes)) {
        (DataKind::Plaintext, text) => format!("DMA: {text}"),
        (_, text) if text == "zeros" => "DMA: ciphertext".into(),
        (_, text) => format!("DMA: ciphertext {text}"),
    }
}

/// What a probe on the link makes of a packet.
fn probed(data: DataKind, bytes: &[u8]) -> String {
    match data {
        DataKind::Plaintext => format!("a probe on the link reads {}", glimpse(bytes)),
        _ if bytes.iter().all(|&byte| byte == 0) => "it is ciphertext".into(),
        _ => format!("a probe on the link reads only {}", glimpse(bytes)),
    }
}

pub fn packet_in(fabric: &Fabric, packet: Packet<'_>, beneath: Beneath) -> Draft {
    let Packet { address, bytes, crossing } = packet;
    let caption = format!(
        "A DMA packet brings {} B to address {address:#x}; {}{beneath}.",
        bytes.len(),
        probed(fabric.on_link, bytes)
    );
    let to = fabric.map.buffer_place(address);
    let label = to.index.map_or("DMA".into(), |slot| fabric.map.slot_tag(slot as usize));
    crossing.onto(
        Draft::new(to.clone(), fabric.on_link, caption)
            .from(DRIVE)
            .block(to)
            .label(label)
            .message(carried(fabric.on_link, bytes)),
    )
}

pub fn packet_out(fabric: &Fabric, packet: Packet<'_>, beneath: Beneath) -> Draft {
    let Packet { address, bytes, crossing } = packet;
    let caption = format!(
        "The drive reads {} B from address {address:#x} by DMA; {}{beneath}.",
        bytes.len(),
        probed(fabric.on_link, bytes)
    );
    crossing
        .onto(Draft::new(DRIVE, fabric.on_link, caption).message(carried(fabric.on_link, bytes)))
}

pub fn posted(map: &HostMap, posted: Posted, to: Place, beneath: Beneath) -> Draft {
    let tag = map.tag(posted.queue, posted.completion.id);
    let caption = format!(
        "The drive writes a 16 B completion for {tag} into the completion ring, and interrupts the core{beneath}."
    );
    posted.crossing.onto(
        control(to.clone(), caption)
            .from(DRIVE)
            .block(to)
            .message(format!("{tag} is done"))
            .label(tag),
    )
}

pub fn reaped(map: &HostMap, entry: Entry, completion: Completion, beneath: Beneath) -> Draft {
    let (tag, phase) = (map.tag(entry.0, completion.id), u8::from(completion.phase));
    let (data, caption) = match completion.status {
        Status::SUCCESS => (
            DataKind::Control,
            format!(
                "Phase bit {phase} tells the driver that this entry is new: {tag} is done{beneath}."
            ),
        ),
        status => (
            DataKind::Attack,
            format!("The driver reads that {tag} failed, with the status “{}”.", status.name()),
        ),
    };
    Draft::new(DRIVER, data, caption)
        .from(map.completion_place(entry.0, entry.1))
        .message(format!("the driver sees {tag}"))
        .label(tag)
}

pub fn fault(fault: Fault) -> Draft {
    let why = match fault {
        Fault::RingFailedCheck => "A line of the rings failed its check",
        Fault::StrayCompletion => "The completion ring names a command that is not in flight",
        Fault::Silence => "The drive has not answered within the timeout",
    };
    let caption = format!("{why}, so the driver fails every command in flight.");
    Draft::new(DRIVER, DataKind::Attack, caption).label("fault")
}

pub fn reset(beneath: Beneath) -> Draft {
    let caption = format!("The driver resets the drive's queues and clears its rings{beneath}.");
    control(DRIVER, caption).label("reset")
}
