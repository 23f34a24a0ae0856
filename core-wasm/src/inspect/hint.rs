//! What stands between an attack and its effect.

use super::Scene;
use super::blocks::cached;
use super::in_use::line_in_use;
use crate::drain::REGIONS;
use crate::kernel::text::capitalised;
use crate::memory::{LineAddr, Region};
use crate::protocol::{EventKind, Hint, PowerPhase};

pub fn view(scene: &Scene<'_>) -> Option<Hint> {
    let attack = scene.history.last().filter(|event| event.kind == EventKind::Attack)?;
    let home = attack.computation.as_ref()?.operations.first()?.output.home.as_ref()?;
    let hint =
        |text: &str, label, before, after| Some(Hint { text: text.into(), label, before, after });
    if *scene.world.machine.power.phase.at(scene.moment) != PowerPhase::On {
        return hint(
            "Nothing reads it until the power is back.",
            "Restore power",
            None,
            Some("recover\naudit".into()),
        );
    }
    let Some(block) = scene.layout().block_at(&home.place) else {
        let read = scene.inspect(&home.place)?.actions.into_iter().find(|action| !action.attack)?;
        return hint("Nothing has read it yet.", "Read it", None, Some(read.script));
    };
    let (line, flush) = match scene.map().and_then(|map| Some(map.lines_under(map.meta(block)?))) {
        _ if REGIONS.contains(&block.region) => return None,
        Some(lines) => {
            let in_use = line_in_use(scene).filter(|line| lines.contains(&line.0));
            (in_use.unwrap_or(LineAddr(lines.start)), "flush all".into())
        }
        None if block.region != Region::DATA => (line_in_use(scene)?, "flush all".into()),
        None => (LineAddr(block.index), scene.on_line("flush", LineAddr(block.index), "")),
    };
    let read =
        Some(scene.on_line("read", line, "")).filter(|_| line.0 < scene.layout().program_lines());
    let blocks =
        [block].into_iter().chain(Some(line.block()).filter(|_| block.region != Region::DATA));
    match blocks
        .flat_map(|block| cached(scene, block).into_iter().map(move |copy| (block, copy)))
        .next()
    {
        Some((held, (cache, entry, _))) => {
            let fate = if entry.dirty {
                "its write-back will undo the change"
            } else {
                "it does not look at memory"
            };
            let text = format!(
                "No effect yet. {} is in the {}, so {fate}.",
                capitalised(&scene.layout().describe(held)),
                cache.spec.name
            );
            hint(&text, "Flush first, then read", Some(flush), read)
        }
        None => {
            hint("The chip meets this when it next reads the line.", "Read it", None, Some(read?))
        }
    }
}
