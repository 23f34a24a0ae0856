//! A design as the page lists it.

use super::design::settings::*;
use super::design::{CounterFormat, Design, Inputs};
use super::metadata::settings::{self as caches, CACHES};
use crate::kernel::text::{counted, size};
use crate::protocol::DesignPart;
use crate::scenario::{Setting, Settings};

fn lacking(inputs: Inputs) -> &'static str {
    match (inputs.address, inputs.counter) {
        (true, true) => "",
        (false, true) => ", no address",
        (true, false) => ", no counter",
        (false, false) => ", no address or counter",
    }
}

/// Each part that can be chosen, with those of its settings that apply.
pub fn design_parts(settings: &Settings) -> Vec<DesignPart> {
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
        design.tree.map(|tree| format!("{}, arity {}", settings.label(&TREE), tree.arities[0]));
    let cached = CACHES
        .iter()
        .filter(|spec| settings.applies(spec.size))
        .map(|spec| settings.whole(spec.size));
    let persistence =
        if settings.flag(&WRITE_THROUGH) { "Strict" } else { settings.label(&PERSISTENCE) };
    let all: [(_, _, &[&Setting]); 8] = [
        (
            ("Cipher", if design.encrypts() { "aes" } else { "controller" }),
            Some(settings.label(&CIPHER).to_owned() + lacking(design.pad)),
            &[&CIPHER, &MULTI_KEY, &PAD_ADDRESS, &PAD_COUNTER],
        ),
        (("Counters", "counter"), counters, &[&COUNTERS, &PER_BLOCK, &MINOR_BITS]),
        (
            ("MAC", if design.mac.is_some() { "mac" } else { "controller" }),
            mac,
            &[&MACS, &MAC_BITS, &MAC_PLACE, &MAC_ADDRESS, &MAC_COUNTER, &PARITY],
        ),
        (
            ("Tree", if design.tree.is_some() { "node" } else { "controller" }),
            tree,
            &[&TREE, &UPDATE, &ARITY, &UPPER_ARITY, &NODES, &NODE_MINOR_BITS, &OVER_DATA, &ROOT],
        ),
        (("Checks", "hash"), Some(settings.label(&VERIFY).into()), &[&VERIFY]),
        (
            ("Persistence", "queue"),
            Some(persistence.into()),
            &[&PERSISTENCE, &TRIAD_LEVELS, &STOP_LOSS, &WRITE_THROUGH],
        ),
        (
            ("Caches", "controller"),
            Some(cached.map(size).collect::<Vec<_>>().join(" + ")),
            caches::SETTINGS.settings,
        ),
        (
            ("Access", "page-table"),
            Some(settings.label(&ACCESS).into()),
            &[&ACCESS, &DISCARD, &ALIAS_CHECK],
        ),
    ];
    let part = |((name, place), summary, own): (
        (&'static str, &'static str),
        Option<String>,
        &[&Setting],
    )| DesignPart {
        name,
        place,
        summary: summary.unwrap_or("None".into()),
        settings: own
            .iter()
            .filter(|setting| settings.applies(setting))
            .map(|setting| setting.key)
            .collect(),
    };
    all.into_iter().map(part).filter(|part| !part.settings.is_empty()).collect()
}
