//! The battery, the drain's registers and the vault.

use super::blocks::Outside;
use super::sections::field;
use super::{Scene, captures};
use crate::drain::{Figures, Home, Lines, Power, REGIONS, Saves, Seal, WORDS, XOR};
use crate::integrity::word;
use crate::kernel::text::{capitalised, digest, grouped, hex, joules};
use crate::memory::{Block, Region, Traffic};
use crate::protocol::PowerPhase;
use crate::protocol::{
    BlockCell, BlockRow, EventKind, Field, Inspection, Place, PowerView, VaultRow,
};

const MOST_DRAWN: u64 = 24;

fn power<'a>(scene: &Scene<'a>) -> &'a Power {
    &scene.world.machine.power
}

/// The latest drain's figures, and the recovery's once it has begun.
fn figures(scene: &Scene<'_>) -> (Option<Figures>, Option<Figures>) {
    let (machine, now) = (&scene.world.machine, scene.world.k.time_at(scene.moment));
    let has_mains =
        matches!(power(scene).phase.at(scene.moment), PowerPhase::On | PowerPhase::Recovering);
    (
        machine.drain_figures(scene.moment, now),
        machine.recovery_figures(scene.moment, now).filter(|_| has_mains),
    )
}

pub(super) fn bypasses_metadata(scene: &Scene<'_>) -> bool {
    let status = power(scene).status(scene.moment);
    power(scene).scheme.seal.is_per_line() && status.unrecovered && !status.metadata_in_use
}

fn registers(scene: &Scene<'_>) -> Vec<Field> {
    if scene.world.machine.has_drain_regions() {
        power(scene).registers(scene.moment)
    } else {
        Vec::new()
    }
}

fn row(scene: &Scene<'_>, region: Region) -> VaultRow {
    let (info, total, layout) = (region.info(), scene.layout().lines(region), scene.layout());
    let mut concerned =
        scene.events.iter().rev().filter_map(|event| layout.block_at(event.block.as_ref()?));
    let current = scene.events.last().and_then(|event| layout.block_at(event.block.as_ref()?));
    let (drain, recovery) = figures(scene);
    let written = drain.map_or(0, |drain| drain.traffic.writes[region.slot()]).min(total);
    let read = recovery.map_or(0, |recovery| recovery.traffic.reads[region.slot()]);
    let focus = concerned
        .find(|block| block.region == region)
        .map_or(written.saturating_sub(read + 1), |block| block.index);
    let first = focus / WORDS * WORDS;
    let cell = |index| {
        let block = Block::new(region, index);
        let outside = Outside::of(scene, block);
        BlockCell {
            clear: false,
            place: layout.place(block),
            label: layout.name(block),
            value: if scene.world.is_real() && outside.written {
                hex(&outside.bytes[..2])
            } else {
                String::new()
            },
            parent: None,
            first_line: 0,
            lines: 0,
            written: outside.written || index < written,
            tampered: outside.is_tampered(),
            outdated: scene
                .device()
                .queue
                .at(scene.moment)
                .iter()
                .any(|pending| pending.block == block),
            on_path: current == Some(block),
        }
    };
    let shown = if total <= MOST_DRAWN { 0..total } else { first..total.min(first + WORDS) };
    VaultRow {
        blocks: BlockRow {
            part: info.part,
            label: info.label.into(),
            data: info.data,
            total,
            cells: shown.map(cell).collect(),
        },
        written,
        read: read.min(written),
    }
}

/// Going back as far as the pads were made.
fn spent_pads(scene: &Scene<'_>) -> Vec<Place> {
    let at_the_pads = scene.history.iter().rev().filter(|event| event.at == XOR);
    let spending = at_the_pads.take_while(|event| event.kind == EventKind::Evict);
    spending.filter_map(|event| event.from.clone()).collect()
}

/// The memory requests of the drain so far, by region, unless the mains are on.
pub fn drain_requests(scene: &Scene<'_>) -> Option<(Traffic, u64)> {
    let (power, (drain, _)) = (power(scene), figures(scene));
    let is_out = matches!(power.phase.at(scene.moment), PowerPhase::Draining | PowerPhase::Off);
    let drain = drain.filter(|_| is_out && power.scheme.saves == Saves::Caches)?;
    Some((drain.traffic, *power.dirty_lines.at(scene.moment)))
}

pub(super) fn view(scene: &Scene<'_>) -> Option<PowerView> {
    let power = scene.world.needs.power.then(|| power(scene))?;
    let (drain, recovery) = figures(scene);
    Some(PowerView {
        phase: *power.phase.at(scene.moment),
        feeds_queue: power.scheme.saves >= Saves::Queue,
        feeds_caches: power.scheme.saves == Saves::Caches,
        feeds_aes: power.scheme.powers_aes(),
        has_slot_pads: power.scheme.lines == Lines::SlotPadded,
        spent_pads: spent_pads(scene),
        battery_j: Some(power.battery).filter(|battery| battery.is_finite()),
        used_j: drain.filter(|_| recovery.is_none()).map_or(0.0, |drain| drain.energy()),
        is_flat: *power.went_flat.at(scene.moment) && recovery.is_none(),
        lines: *power.dirty_lines.at(scene.moment),
        moved: recovery.or(drain).map_or(0, |figures| figures.moved.data_lines),
        registers: registers(scene),
        vault: REGIONS
            .into_iter()
            .filter(|&region| scene.layout().lines(region) > 0)
            .map(|region| row(scene, region))
            .collect(),
    })
}

pub(super) fn inspect(scene: &Scene<'_>, place: &Place) -> Option<Inspection> {
    if let Some(block) =
        scene.layout().block_at(place).filter(|block| REGIONS.contains(&block.region))
    {
        return Some(vault_block(scene, block));
    }
    let (title, summary, fields) = match &*place.part {
        "battery" | "power" => ("Battery", power(scene).scheme.choice.help, battery(scene)),
        "drain-registers" => (
            "Drain registers",
            "They keep their values without power and never leave the chip, so recovery can trust them.",
            registers(scene),
        ),
        "xor" => (
            "Slot pads",
            "One pad for each cache slot, made at boot. The XOR gates need almost no energy.",
            registers(scene),
        ),
        "vault" | "vault-box" | "vault-address" | "vault-mac" => {
            let sizes = REGIONS.map(|region| {
                field(
                    region.info().label,
                    format!("{} blocks", grouped(scene.layout().lines(region))),
                )
            });
            (
                "Vault",
                "A reserved part of memory that a drain fills in sequence. It is as open to attack as the rest.",
                sizes.into(),
            )
        }
        _ => return None,
    };
    let mut inspection = Inspection::new(title, summary);
    inspection.fields("State", fields);
    if title == "Vault" {
        captures::offer_capture(scene, &mut inspection, "vault");
    }
    Some(inspection)
}

fn battery(scene: &Scene<'_>) -> Vec<Field> {
    let (power, (drain, _)) = (power(scene), figures(scene));
    let capacity =
        if power.battery.is_finite() { joules(power.battery) } else { "unlimited".into() };
    let mut fields = vec![
        field("Capacity", capacity),
        field("Feeds AES", if power.scheme.powers_aes() { "yes" } else { "no" }),
    ];
    fields.extend(drain.into_iter().flat_map(|drain| {
        [field("Used by the drain", joules(drain.energy())), field("Drain time", drain.time)]
    }));
    fields
}

fn home(scene: &Scene<'_>, address: u64) -> Option<String> {
    Home::from_word(address, scene.layout(), scene.data_caches().len())
        .map(|home| home.describe(scene.layout()))
}

fn vault_block(scene: &Scene<'_>, block: Block) -> Inspection {
    let (outside, first) = (Outside::of(scene, block), block.index * WORDS);
    let words = (0..WORDS)
        .map(|position| (first + position, word(&outside.bytes, position as usize)))
        .filter(|(_, word)| *word != 0);
    let lines_to_a_mac = if power(scene).scheme.seal == Seal::MacsOfMacs { WORDS } else { 1 };
    let (summary, target, fields): (_, _, Vec<Field>) = match block.region {
        region
            if region == Region::VAULT
                && power(scene).scheme.lines == Lines::SlotPadded
                && block.index + 1 == scene.layout().lines(Region::VAULT) =>
        {
            (
                "A spare line, to which the empty slots of the counter cache are copied.",
                format!("vault {}", block.index),
                Vec::new(),
            )
        }
        region if region == Region::VAULT => {
            let addresses =
                Outside::of(scene, Block::new(Region::VAULT_ADDRESS, block.index / WORDS));
            let home = home(scene, word(&addresses.bytes, (block.index % WORDS) as usize));
            (
                "One drained line.",
                format!("vault {}", block.index),
                home.map(|home| field("Its saved address", home)).into_iter().collect(),
            )
        }
        region if region == Region::VAULT_ADDRESS => {
            let entry = |(number, address)| {
                field(
                    format!("Entry {number}"),
                    home(scene, address).unwrap_or("no address".into()),
                )
            };
            (
                "Where eight saved lines belong. Addresses are not secret.",
                format!("vault-address {first}"),
                words.map(entry).collect(),
            )
        }
        _ => {
            let entry =
                |(number, mac)| field(format!("From V{}", number * lines_to_a_mac), digest(mac));
            (
                "Eight MACs over drained lines.",
                format!("vault-mac {}", first * lines_to_a_mac),
                words.map(entry).collect(),
            )
        }
    };
    let mut inspection = Inspection::new(capitalised(&scene.layout().describe(block)), summary);
    inspection.fields("In memory", fields);
    outside.show(scene, &mut inspection, block.region.info().data);
    inspection.attack("Flip a bit", format!("tamper {target}"));
    captures::offer_capture(scene, &mut inspection, &target);
    inspection
}
