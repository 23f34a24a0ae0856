//! A design as the page lists it.

use super::settings::*;
use super::{CounterFormat, Design, Inputs};
use crate::kernel::text::{counted, size};
use crate::memory::metadata::settings::{self as caches, CACHES};
use crate::protocol::DesignPart;
use crate::scenario::{Setting, Settings};

fn label(settings: &Settings, setting: &Setting) -> String {
    let chosen = setting
        .info("")
        .choices
        .into_iter()
        .find(|choice| choice.value == settings.choice(setting));
    chosen.map_or("", |choice| choice.label).into()
}

fn lacking(inputs: Inputs) -> &'static str {
    match (inputs.address, inputs.counter) {
        (true, true) => "",
        (false, true) => ", no address",
        (true, false) => ", no counter",
        (false, false) => ", no address or counter",
    }
}

/// Each part that can be chosen, with those of its settings that apply.
pub fn parts(settings: &Settings) -> Vec<DesignPart> {
    let design = Design::of(settings);
    let counters = design.counters.map(|format| match format {
        CounterFormat::Split { lines, minor_bits, .. } => format!("{lines} × {minor_bits} bits"),
        CounterFormat::Monolithic { lines, bytes } => format!("{lines} × {} bits", bytes * 8),
        CounterFormat::Morphable { lines } => format!("{lines}, morphable"),
    });
    let mac = design.mac.map(|mac| {
        format!(
            "{}{}{}",
            counted(mac.bits.into(), "bit"),
            if mac.in_ecc { " in ECC" } else { "" },
            lacking(mac.inputs)
        )
    });
    let tree =
        design.tree.map(|tree| format!("{}, arity {}", label(settings, &TREE), tree.arities[0]));
    let cached = CACHES
        .iter()
        .filter(|spec| settings.applies(spec.size))
        .map(|spec| settings.whole(spec.size));
    let persistence =
        if settings.flag(&WRITE_THROUGH) { "Strict".into() } else { label(settings, &PERSISTENCE) };
    let all: [(_, _, &[&Setting]); 7] = [
        (
            "Cipher",
            Some(label(settings, &CIPHER) + lacking(design.pad)),
            &[&CIPHER, &MULTI_KEY, &PAD_ADDRESS, &PAD_COUNTER],
        ),
        ("Counters", counters, &[&COUNTERS, &PER_BLOCK, &MINOR_BITS]),
        ("MAC", mac, &[&MACS, &MAC_BITS, &MAC_PLACE, &MAC_ADDRESS, &MAC_COUNTER, &PARITY]),
        (
            "Tree",
            tree,
            &[&TREE, &UPDATE, &ARITY, &UPPER_ARITY, &NODES, &NODE_MINOR_BITS, &OVER_DATA, &ROOT],
        ),
        ("Checks", Some(label(settings, &VERIFY)), &[&VERIFY]),
        (
            "Persistence",
            Some(persistence),
            &[&PERSISTENCE, &TRIAD_LEVELS, &STOP_LOSS, &WRITE_THROUGH],
        ),
        (
            "Caches",
            Some(cached.map(size).collect::<Vec<_>>().join(" + ")),
            caches::SETTINGS.settings,
        ),
    ];
    let part = |(name, summary, own): (&'static str, Option<String>, &[&Setting])| DesignPart {
        name,
        summary: summary.unwrap_or("None".into()),
        settings: own
            .iter()
            .filter(|setting| settings.applies(setting))
            .map(|setting| setting.key)
            .collect(),
    };
    all.into_iter().map(part).filter(|part| !part.settings.is_empty()).collect()
}
