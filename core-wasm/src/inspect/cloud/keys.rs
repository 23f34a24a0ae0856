//! The key table.

use super::foremost;
use crate::inspect::Scene;
use crate::inspect::sections::field;
use crate::kernel::text::{alternatives, grouped, hex};
use crate::memory::protection::tme::{Exemption, KeyMode, KeyTable};
use crate::memory::{LineAddr, Region};
use crate::protocol::{Inspection, KeyView, KeysView};
use std::collections::BTreeSet;

const MOST_DRAWN: usize = 20;

fn entry(table: &KeyTable, id: u16) -> KeyView {
    let key = table.key(id);
    let start = key.ok().and_then(|key| key.key().get(..2));
    let bypassed = key.err() == Some(Exemption::Bypassed);
    KeyView {
        id,
        mode: if bypassed { "bypassed" } else { table.mode(id).label() },
        start: start.map(hex).unwrap_or_default(),
        encrypts: key.is_ok(),
    }
}

fn in_use(scene: &Scene<'_>, table: &KeyTable) -> Vec<u16> {
    let seen = scene.tables().key_ids_seen.iter().copied();
    let latest = scene.latest_index("keys").and_then(|id| u16::try_from(id).ok());
    let all = [0].into_iter().chain(table.programmed()).chain(seen).chain(latest);
    all.collect::<BTreeSet<u16>>().into_iter().collect()
}

pub fn view(scene: &Scene<'_>) -> Option<KeysView> {
    let tme = scene.tme()?;
    let (table, latest) = (tme.table.at(scene.moment), scene.latest_index("keys"));
    let ids = foremost(in_use(scene, table), MOST_DRAWN, |&id| (Some(id.into()) != latest, false));
    Some(KeysView {
        cipher: tme.cipher.name(),
        total: u32::from(tme.last_key_id()) + 1,
        plain: match table.bypass {
            true => [0, scene.layout().lines(Region::DATA)],
            false => [table.excluded.start, table.excluded.end],
        },
        entries: ids.into_iter().map(|id| entry(table, id)).collect(),
    })
}

pub(super) fn inspect(scene: &Scene<'_>, index: Option<u64>) -> Option<Inspection> {
    let tme = scene.tme()?;
    let table = tme.table.at(scene.moment);
    let id = index.and_then(|id| u16::try_from(id).ok()).filter(|&id| id <= tme.last_key_id());
    if let Some(id) = id {
        return Some(one_key(scene, table, id));
    }
    let summary = "Holds the key and mode of each KeyID. Software can write it, but never read it.";
    let mut inspection = Inspection::new("Key table", summary);
    let excluded = match &table.excluded {
        lines if lines.is_empty() => "nothing".into(),
        lines => format!("{} to {}", LineAddr(lines.start), LineAddr(lines.end - 1)),
    };
    inspection.fields(
        "Configuration",
        [
            field("Cipher", tme.cipher.name()),
            field("KeyIDs", grouped(u64::from(tme.last_key_id()) + 1)),
            field("Bypass", if table.bypass { "on" } else { "off" }),
            field("Excluded", excluded),
            field("Locked", if tme.locked { "yes" } else { "no" }),
        ],
    );
    let entries = in_use(scene, table).into_iter().take(64);
    inspection
        .fields("Keys", entries.map(|id| field(format!("KeyID {id}"), entry(table, id).mode)));
    Some(inspection)
}

fn one_key(scene: &Scene<'_>, table: &KeyTable, id: u16) -> Inspection {
    let summary = match table.mode(id) {
        KeyMode::Software => "Software supplied this key, for instance from a tenant.",
        KeyMode::Hardware => "The chip made this key at random; no software has seen it.",
        KeyMode::Unencrypted => "Lines with this KeyID lie in memory as plaintext.",
        KeyMode::Platform => "It uses the platform key, which the chip makes at boot.",
    };
    let mut inspection = Inspection::new(format!("KeyID {id}"), summary);
    let (view, tables) = (entry(table, id), scene.tables());
    let users: BTreeSet<&str> =
        tables.mappings.iter().filter(|entry| entry.key_id == id).map(|entry| &*entry.vm).collect();
    let fields = [
        field("Mode", view.mode),
        field("Begins with", view.start),
        field("On pages of", alternatives(users).replace(" or ", " and ")),
    ];
    inspection.fields("State", fields.into_iter().filter(|field| !field.value.is_empty()));
    if id != 0 {
        inspection.action("Replace the key", format!("key program {id} hardware"));
        inspection.action("Clear the key", format!("key clear {id}"));
    }
    inspection
}
