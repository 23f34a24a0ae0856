//! Gathers what has been computed for one subject, and marks the attacker's part in it.

use super::Scene;
use super::key_steps::{Role, role};
use super::taint::{self, Stored};
use crate::integrity::TREE_SUBJECT;
use crate::kernel::text::glimpse;
use crate::protocol::{
    CloseUp, Computation, DataKind, Event, EventKind, Exhibit, Home, Operand, Operation,
    OperationKind, Side,
};
use crate::vm::owners::OWNERS;

fn work(event: &Event) -> Option<&Computation> {
    event.computation.as_ref().filter(|work| !work.operations.is_empty() || !work.racks.is_empty())
}

fn operands(operation: &Operation) -> impl Iterator<Item = &Operand> {
    operation.inputs.iter().chain([&operation.output])
}

/// The position of the event whose work the last of a line's `events` is about.
fn anchor(events: &[Event]) -> Option<usize> {
    let now = events.last()?;
    let is_result = now.kind == EventKind::Result;
    if work(now).is_some() {
        return Some(events.len() - 1);
    }
    let alarm = events.iter().position(|e| e.kind == EventKind::Alarm && work(e).is_some());
    if is_result && alarm.is_some() {
        return alarm;
    }
    if role(now).is_some_and(|role| !role.keeps_close_up()) {
        return None;
    }
    let moves_on = |event: &Event| match role(event).filter(|_| work(event).is_none()) {
        Some(Role::Power | Role::Store) => true,
        Some(Role::Restore) => events.iter().any(|event| event.kind == EventKind::Power),
        Some(Role::Attack | Role::Dma | Role::Complete | Role::Submit) => !is_result,
        _ => !is_result && event.kind == EventKind::Request && event.data == DataKind::Plaintext,
    };
    let recent = events.iter().enumerate().rev().take_while(|(_, event)| !moves_on(event));
    let mut recent = recent.filter_map(|(at, event)| Some((at, work(event)?)));
    let is_its_own = |work: &Computation| {
        let mut homes = work.operations.iter().flat_map(operands).filter_map(|o| o.home.as_ref());
        homes.any(|home| Some(&home.place) == now.block.as_ref())
    };
    let own = recent.clone().find(|(_, work)| role(now).is_some() && is_its_own(work));
    let of_data = || recent.clone().find(|(_, work)| is_result && work.subject != TREE_SUBJECT);
    let explains = |(at, work): &(usize, &Computation)| match role(now) {
        Some(Role::Fetch | Role::Write) => {
            work.subject != TREE_SUBJECT && events[*at].at.part != OWNERS.part
        }
        Some(Role::Trays) => now.from.as_ref() == Some(&events[*at].at),
        _ => true,
    };
    let found = own.or_else(of_data).or_else(|| recent.next());
    found.filter(explains).map(|(at, _)| at)
}

/// The block that a rung of the tree hashes, and the one above it.
fn rung(work: &Computation) -> Option<(&str, &str)> {
    let (hash, last) = work.operations.first().zip(work.operations.last())?;
    let above = if work.operations.len() > 1 { last.inputs.last()? } else { &last.output };
    // A MAC takes its counter from the block above.
    let holder = hash.inputs.get(2).unwrap_or(above);
    Some((&hash.inputs.get(1)?.name, &holder.home.as_ref()?.name))
}

/// The last of `events`, and those before it that belong with it, in order.
fn sheet(events: &[Event]) -> Vec<&Event> {
    let mut worked = events.iter().rev().filter_map(|event| Some((event, work(event)?)));
    let Some((last, own)) = worked.next() else { return Vec::new() };
    let (mut sheet, mut lowest) = (vec![last], rung(own));
    let reads = |event| role(event).is_none_or(|role| role.reads() || role == Role::Alarm);
    for (event, work) in worked.filter(|(_, work)| work.subject == own.subject) {
        if own.subject == TREE_SUBJECT {
            let is_check = |event: &Event| event.check.is_some();
            let is_below = rung(work).zip(lowest).is_some_and(|(rung, lowest)| rung.1 == lowest.0);
            if !is_below || is_check(event) != is_check(last) {
                continue;
            }
            lowest = rung(work);
        } else if sheet.iter().any(|later| (later.kind, later.data) == (event.kind, event.data)) {
            break;
        } else if !work.operations.is_empty() && reads(event) && !reads(last) {
            continue;
        }
        sheet.push(event);
    }
    sheet.reverse();
    sheet
}

fn exhibit(scene: &Scene<'_>, operand: &Operand, home: &Home, written: bool) -> Option<Exhibit> {
    let stored = Stored::at(scene, &home.place)?;
    let mut value = Operand::new(&home.name, operand.data, &[]).home(home.clone());
    let outdated = if operand.data == DataKind::Counter {
        let [now, genuine] = stored.counter(scene, home)?;
        value.changed.extend((now != genuine).then_some(0));
        value.text = Some(now);
        value.text != operand.text
    } else {
        let range = home.offset..home.offset + operand.bytes.len();
        value.bytes = stored.bytes.get(range.clone())?.into();
        value.changed = stored.changed(range);
        value.text = operand.text.clone().filter(|_| value.bytes == operand.bytes);
        value.bytes != operand.bytes
    };
    // The inspector aims at a block of MACs by the line in use, which only memory's have.
    let is_aimed = match operand.data {
        DataKind::Mac => home.place.part == "mac",
        data => data != DataKind::Control,
    };
    let inspection = scene.inspect(&home.place).filter(|_| is_aimed);
    let actions = inspection.map(|inspection| inspection.actions).unwrap_or_default();
    let target = actions.iter().find_map(|action| action.script.strip_prefix("tamper "));
    let target = target.map(Into::into);
    Some(Exhibit { value, feeds: operand.name.clone(), written, outdated, target })
}

fn exhibits(scene: &Scene<'_>, operations: &[Operation], fetched: Option<Operand>) -> Vec<Exhibit> {
    let mut exhibits: Vec<Exhibit> = Vec::new();
    let mut add = |operand: &Operand, written| {
        let Some(home) = &operand.home else { return };
        let is_same = |known: &Exhibit| {
            // Fields that have a text of their own, as an entry's do, are shown side by side.
            let is_field =
                |value: &Operand| value.text.is_some() && value.data != DataKind::Counter;
            let is_apart = is_field(operand) || is_field(&known.value);
            known.value.home.as_ref().is_some_and(|known| {
                known.place == home.place && (!is_apart || known.offset == home.offset)
            })
        };
        match exhibits.iter().position(is_same) {
            Some(at) if written => {
                exhibits.splice(at..=at, exhibit(scene, operand, home, true)).for_each(drop)
            }
            Some(_) => {}
            None => exhibits.extend(exhibit(scene, operand, home, written)),
        }
    };
    for operation in operations {
        let inputs = operation.inputs.iter().map(|input| (input, false));
        for (operand, written) in inputs.chain([(&operation.output, true)]) {
            add(operand, written);
            for field in &operand.fields {
                let value = Operand::new(&field.name, field.data, &[]).text(&field.value);
                add(&Operand { home: field.home.clone(), ..value }, written);
            }
        }
    }
    fetched.iter().for_each(|operand| add(operand, false));
    exhibits
}

/// The pad and the text of an encryption in counter mode.
fn encrypted(event: &Event) -> Option<(&Operand, &Operand)> {
    let operations = &work(event).filter(|_| role(event) == Some(Role::Encrypt))?.operations;
    let xor = operations.iter().find(|operation| operation.kind == OperationKind::Xor)?;
    xor.inputs.first().zip(xor.inputs.get(1))
}

fn mark_repeated_pad(scene: &Scene<'_>, sheet: &[&Event], operations: &mut [Operation]) {
    let Some((step, (pad, _))) = sheet.iter().find_map(|e| Some((e.step, encrypted(e)?))) else {
        return;
    };
    let mut earlier =
        scene.history.iter().take_while(|event| event.step < step).filter_map(encrypted);
    let Some((_, text)) = earlier.find(|(other, _)| other.bytes == pad.bytes) else { return };
    let all = operations.iter_mut().flat_map(|op| op.inputs.iter_mut().chain([&mut op.output]));
    for operand in all.filter(|operand| operand.bytes == pad.bytes && operand.name == pad.name) {
        *operand = operand
            .clone()
            .marked()
            .origin(format!("It has already encrypted {}.", glimpse(&text.bytes)));
        operand.name = "pad, used before".into();
    }
}

pub fn view(scene: &Scene<'_>) -> Option<CloseUp> {
    let events = Some(super::last_line(scene.history)).filter(|_| scene.world.is_real())?;
    let at = anchor(events)?;
    let (sheet, last) = (sheet(&events[..=at]), &events[at]);
    let works = || sheet.iter().filter_map(|event| work(event));
    let mut operations: Vec<_> = works().flat_map(|work| work.operations.clone()).collect();
    let (subject, own) = work(last).map(|work| (work.subject.clone(), work.operations.len()))?;
    let on_the_drive = |part: &str| part.starts_with("drive");
    let side = match &last.from {
        Some(from) if on_the_drive(&from.part) && on_the_drive(&last.at.part) => Side::Drive,
        _ if last.data == DataKind::Attack => Side::Attacker,
        _ => Side::Chip,
    };
    taint::mark(scene, &mut operations, side);
    mark_repeated_pad(scene, &sheet, &mut operations);
    // A line that has come for its pad is no operand yet.
    let fetched = events[at..].iter().find(|event| role(event) == Some(Role::Fetch));
    let fetched = fetched.filter(|event| event.block == last.block).and_then(|event| {
        let place = event.block.clone()?;
        let stored = Operand::ciphertext(&Stored::at(scene, &place)?.bytes);
        Some(stored.home(Home::new(place, &subject, 0)))
    });
    let shows_storage = side == Side::Chip && subject != TREE_SUBJECT;
    let is_this_step = scene.events.last().is_some_and(|event| event.step == last.step);
    Some(CloseUp {
        at: last.at.clone(),
        side,
        fresh: if is_this_step { own } else { 0 },
        racks: works()
            .rfind(|work| !work.racks.is_empty())
            .map_or(Vec::new(), |work| work.racks.clone()),
        exhibits: if shows_storage { exhibits(scene, &operations, fetched) } else { Vec::new() },
        operations,
        subject,
    })
}
