//! A script line's block requests, as messages between the parties.

use super::{Scene, last_line};
use crate::protocol::{Message, Party, Place, Sequence};
use crate::storage::shield::REGION_TABLE;

const MOST_MESSAGES: usize = 40;

const DRIVER: Party = Party { name: "Core", trusted: true };
const MEMORY: Party = Party { name: "Memory", trusted: false };
const ENGINE: Party = Party { name: "Engine", trusted: true };
const DRIVE: Party = Party { name: "Drive", trusted: false };

fn party(place: &Place) -> Party {
    match &*place.part {
        "driver" | "host-core" => DRIVER,
        "submission-ring" | "completion-ring" | "io-buffer" | "cmac-memory" => MEMORY,
        "sector" | "flash-page" => DRIVE,
        part if part.starts_with("drive") => DRIVE,
        _ => ENGINE,
    }
}

pub fn view(scene: &Scene<'_>) -> Option<Sequence> {
    let has_engine = scene.world.machine.storage.as_ref()?.stack.shield.is_some();
    let mut parties = vec![DRIVER, MEMORY, ENGINE, DRIVE];
    parties.retain(|party| has_engine || *party != ENGINE);
    let number = |place| parties.iter().position(|known| *known == party(place)).unwrap_or(0);
    let (events, mut messages, mut held) = (last_line(scene.done), Vec::<Message>::new(), 0u32);
    let (told, mut current) = (scene.history.last()?.step, None);
    for event in events {
        let Some(text) = event.message.clone() else { continue };
        let source = event.from.as_ref().unwrap_or(&event.at);
        let (from, to, data) = (number(source), number(&event.at), event.data);
        held += u32::from(event.at.part == REGION_TABLE && party(source) == DRIVE);
        held = held.saturating_sub((source.part == REGION_TABLE).into());
        // The packets of one transfer differ only in their bytes.
        let is_like = |last: &&mut Message| {
            let is_same = last.text == text || (text.starts_with("DMA") && last.data == data);
            (last.from, last.to) == (from, to) && is_same
        };
        match messages.last_mut().filter(is_like) {
            Some(last) => last.count += 1,
            None => messages.push(Message { from, to, text, data, count: 1, held }),
        }
        if event.step == told {
            current = Some(messages.len() - 1);
        }
    }
    let dropped = messages.drain(..messages.len().saturating_sub(MOST_MESSAGES)).count();
    let current = current.and_then(|at| at.checked_sub(dropped));
    let crosses = messages.iter().any(|message| message.from != message.to);
    crosses.then_some(Sequence { parties, messages, current })
}
