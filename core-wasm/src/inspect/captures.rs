//! The attacker's captures.

use super::Scene;
use super::sections::field;
use crate::attacker::{Capture, Contents, xor};
use crate::kernel::FxIndexMap;
use crate::protocol::{AttackerView, DataKind, Inspection, Place};

fn captures<'a>(scene: &Scene<'a>) -> &'a FxIndexMap<String, Capture> {
    scene.world.attacker.captures.at(scene.moment)
}

pub fn view(scene: &Scene<'_>) -> AttackerView {
    AttackerView { captures: captures(scene).keys().cloned().collect() }
}

/// Adds buttons that capture a target, and that replay it once it has been captured.
pub fn offer_capture(scene: &Scene<'_>, inspection: &mut Inspection, target: &str) {
    let name = format!("old-{}", target.replace(' ', "-"));
    inspection.attack("Capture", format!("capture {name} {target}"));
    if captures(scene).contains_key(&name) {
        inspection.attack("Replay the capture", format!("replay {name}"));
    }
}

fn show<'a>(inspection: &mut Inspection, capture: &'a Capture) -> Option<&'a [u8]> {
    let Contents::Bytes(_, bytes) = &capture.contents else { return None };
    inspection.bytes(
        &format!("“{}”: {}", capture.name, capture.of),
        bytes,
        DataKind::Ciphertext,
        None,
    );
    Some(bytes)
}

pub(super) fn inspect(scene: &Scene<'_>, place: &Place) -> Option<Inspection> {
    let captures = (place.part == "attacker").then(|| captures(scene))?;
    if let Some((_, capture)) =
        place.index.and_then(|number| captures.get_index(usize::try_from(number).ok()?))
    {
        let mut inspection = Inspection::new(
            format!("Capture “{}”", capture.name),
            format!("The attacker's copy of {}.", capture.of),
        );
        show(&mut inspection, capture);
        inspection.attack("Replay", format!("replay {}", capture.name));
        return Some(inspection);
    }
    let mut inspection =
        Inspection::new("Attacker", "Sees and changes everything off chip, but has no key.");
    if let Some([first, second]) = *scene.world.attacker.compared.at(scene.moment) {
        let bytes = [first, second].map(|number| show(&mut inspection, &captures[number]));
        if let [Some(a), Some(b)] = bytes {
            inspection.bytes("Their XOR", &xor(a, b), DataKind::Attack, Some(&vec![0; a.len()]));
            inspection.sections.rotate_right(1);
        }
    }
    inspection
        .fields("Captures", captures.values().map(|capture| field(&capture.name, &capture.of)));
    Some(inspection)
}
