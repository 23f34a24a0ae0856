//! The picture, as the attacker finds it under each kind of encryption.

use crate::inspect::Scene;
use crate::inspect::sections::field;
use crate::memory::{Line, LineAddr};
use crate::picture::drawing::{BYTES, SIDE, TILE, offset};
use crate::picture::{PANELS, panel_of};
use crate::protocol::{DataKind, Inspection, PicturePanel, PictureView};

pub fn view(scene: &Scene<'_>) -> Option<PictureView> {
    let canvas = scene.world.gallery.canvas.at(scene.moment).as_ref()?;
    let stored = |line: &LineAddr| scene.device().store.at(scene.moment, line.block()).0;
    let in_memory: Vec<Line> = canvas.lines.iter().map(stored).collect();
    let keys = scene.tme().map(|tme| tme.table.at(scene.moment));
    let exempt = keys.is_some_and(|keys| keys.key_for(canvas.lines[0]).is_err());
    let panel = |number: usize| {
        let own = number == panel_of(scene.design());
        let now = if own { &in_memory } else { &canvas.twins[number] }.as_flattened();
        let shade = |pixel| char::from(b'0' + (now[offset(pixel % SIDE, pixel / SIDE)] >> 5));
        let tiles =
            now.chunks(TILE * TILE).zip(canvas.before[number].as_flattened().chunks(TILE * TILE));
        PicturePanel {
            title: PANELS[number].1,
            own,
            data: if number == 0 || own && exempt {
                DataKind::Plaintext
            } else {
                DataKind::Ciphertext
            },
            pixels: (0..BYTES).map(shade).collect(),
            changed: tiles.map(|(now, before)| if now == before { '0' } else { '1' }).collect(),
        }
    };
    Some(PictureView { side: SIDE as u32, panels: (0..PANELS.len()).map(panel).collect() })
}

pub(super) fn inspect(scene: &Scene<'_>) -> Option<Inspection> {
    let summary = "Each byte in memory is a pixel, and each 16 B AES block a tile. One panel is this machine's memory; twins with the other protections get the same picture.";
    let mut inspection = Inspection::new("The picture, to an attacker", summary);
    let counts = view(scene)?.panels.into_iter().map(|panel| {
        field(
            panel.title,
            format!("{} of {}", panel.changed.matches('1').count(), panel.changed.len()),
        )
    });
    inspection.fields("Tiles changed by the latest picture", counts);
    Some(inspection)
}
