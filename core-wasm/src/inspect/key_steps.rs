//! Which few of a script line's events tell it. They are chosen by their kinds and places alone,
//! so a new scheme has key steps without saying so.

use crate::integrity::TREE_SUBJECT;
use crate::kernel::text::capitalised;
use crate::memory::{Layout, Region};
use crate::protocol::{DataKind, Event, EventKind, KeyStep, Place};

const FEWEST: usize = 3;
const MOST: usize = 6;
/// The picture, as `show` names it.
const CLOSE_UP: &str = "close-up";

type Chosen<'a> = (&'a Event, Role, String);

/// What an event is to the line that it belongs to. When there are too many, the last kinds go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Result,
    Alarm,
    Attack,
    Power,
    Overflow,
    Guess,
    Mismatch,
    Speculate,
    Hold,
    Trays,
    CheckOwner,
    Store,
    Buffer,
    Erase,
    Move,
    Encrypt,
    Decrypt,
    Dma,
    CheckMac,
    CheckTree,
    UpdateTree,
    Write,
    Restore,
    Sweep,
    Translate,
    PickKey,
    MakeMac,
    Pad,
    Count,
    Fetch,
    Submit,
    Complete,
    Doorbell,
    Hit,
    Miss,
    Evict,
    Change,
    TakeCommand,
}

impl Role {
    /// It belongs to fetching a block, which a write does only on its way.
    pub fn reads(self) -> bool {
        use Role::*;
        matches!(self, Fetch | Pad | Decrypt | CheckMac | CheckTree | CheckOwner | Speculate)
    }

    /// It tells where a computation's data comes from or goes, so the close-up stays.
    pub fn keeps_close_up(self) -> bool {
        matches!(self, Self::Fetch | Self::Write | Self::Trays | Self::Speculate | Self::Result)
    }
}

fn is_medium(place: &Place) -> bool {
    ["data", "vault", "sector", "flash-page"].contains(&&*place.part)
}

pub fn role(event: &Event) -> Option<Role> {
    use {DataKind as D, EventKind as E, Role::*};
    let (at, from) = (&*event.at.part, event.from.as_ref().map_or("", |from| &from.part));
    let is_data = matches!(event.data, D::Plaintext | D::Ciphertext);
    Some(match (event.kind, event.data, from, at) {
        (E::Result, ..) if event.outcome.is_some() => Result,
        (E::Command | E::Result | E::End, ..) => return None,
        (E::Alarm, ..) => Alarm,
        (E::Attack, ..) => Attack,
        (E::Power, ..) => Power,
        (E::Overflow, ..) => Overflow,
        (E::Check | E::Miss, _, _, "owners") | (E::Check | E::Cipher, D::Control, ..) => CheckOwner,
        (E::Cipher, D::Counter, ..) => Pad,
        (E::Cipher, D::Plaintext, ..) | (E::Cipher, _, "drive-aes", "drive-port") => Decrypt,
        (E::Cipher, ..) | (_, _, _, "xor") => Encrypt,
        (E::Check, D::Mac, ..) => CheckMac,
        (E::Check, D::Tree | D::Counter, ..) => CheckTree,
        (E::Hash, D::Tree, _, "hash") => Trays,
        (E::Hash, D::Mac, ..) => MakeMac,
        (E::Hash, ..) => UpdateTree,
        (E::Update, D::Counter, _, "counter-cache") if event.block.is_some() => Count,
        (E::Update, D::Counter, "hash", "counter") => Guess,
        (E::Update, D::Mac, "", "hash") => Mismatch,
        (E::Update, _, "memory", "controller") => Sweep,
        (E::Fill, _, "shadow", _) => Restore,
        (E::Update, D::Plaintext, "core", _) => Store,
        (E::Update, D::Plaintext | D::Attack, "" | "controller", "core") => Speculate,
        (_, _, "drain-registers", "queue") => Trays,
        (_, _, "driver", "submission-ring") => Submit,
        (_, _, "driver", "drive-port") => Doorbell,
        (_, _, "submission-ring", "drive-port") => TakeCommand,
        (_, _, "drive-port", "region-table") => Hold,
        (.., "completion-ring") => Complete,
        (_, _, "flash-page", "flash-page") => Move,
        (E::Update, _, _, "flash-block") => Erase,
        (E::Hit | E::Fill, _, "drive-buffer", _) | (E::Hit | E::Fill, _, _, "drive-buffer") => {
            Buffer
        }
        (E::Transfer, ..) if is_data && is_medium(&event.at) => Write,
        (E::Transfer, ..) if is_data && event.from.as_ref().is_some_and(is_medium) => Fetch,
        (E::Transfer, _, "drive-port", _) | (E::Transfer, _, _, "drive-port") if is_data => Dma,
        (E::Transfer, _, "block-buffer" | "storage-engine", "io-buffer") => Dma,
        (E::Transfer, _, _, "page-table") => Translate,
        (E::Transfer, _, _, "keys") => PickKey,
        (E::Hit, D::Plaintext, ..) | (E::Hit, _, "cmac-memory", _) => Hit,
        (E::Miss, D::Plaintext, ..) => Miss,
        (E::Evict, D::Plaintext, _, "controller") | (E::Evict, _, _, "cmac-memory") => Evict,
        (E::Fill, D::Plaintext, "controller", _) => Restore,
        (E::Update, _, _, "keys" | "page-table" | "owners" | "actor" | "drain-registers") => Change,
        _ => return None,
    })
}

fn name(event: &Event, role: Role) -> String {
    use Role::*;
    let from = event.from.as_ref().map_or("", |from| &from.part);
    let name = match role {
        Attack if event.at.part == "drive-thief" => match from {
            "drive-gate" => "Read the code",
            "drive-buffer" => "Read the buffer",
            _ => "Read the medium",
        },
        Change if event.at.part == "drain-registers" => "Note on chip",
        Attack | Power | Change | Speculate => return capitalised(&event.label),
        Result => "Result",
        Alarm => "Alarm",
        Overflow => "Overflow",
        Guess => "Guess",
        Mismatch => "Mismatch",
        Sweep => "Read on",
        Hold => "Hold",
        Trays if event.kind == EventKind::Hash => "Fold the MACs",
        Trays => "A tray leaves",
        Store => "Store",
        Buffer => "Buffer",
        Erase => "Erase",
        Move => "Move pages",
        Encrypt => "Encrypt",
        Decrypt => "Decrypt",
        Dma if event.at.part == "io-buffer" && from != "drive-port" => "Into memory",
        Dma => "DMA",
        CheckOwner if event.at.part == "owners" => "Check the owner",
        CheckOwner => return capitalised(&event.label),
        CheckMac => "Check the MAC",
        CheckTree => "Check the tree",
        UpdateTree => "Update the tree",
        Write => "Write out",
        Restore => "Restore",
        Translate => "Translate",
        PickKey => "Pick the key",
        MakeMac => "Make the MAC",
        Pad => "Make the pad",
        Count => "Count",
        Fetch => "Fetch",
        Submit => "Command",
        Complete => "Completion",
        Doorbell => "Doorbell",
        TakeCommand => "Drive takes it",
        Hit => "Hit",
        Miss => "Miss",
        Evict => "Leave the cache",
    };
    name.into()
}

/// A line's events that have a role, without memory's work for the system's own lines.
fn candidates<'a>(events: &'a [Event], layout: &Layout) -> Vec<(&'a Event, Role)> {
    let (mut unit, mut is_system) = (0, false);
    let concerns_the_program = |event: &&Event| {
        if std::mem::replace(&mut unit, event.unit) != event.unit {
            is_system = false;
        }
        let Some(block) = event.block.as_ref().and_then(|block| layout.block_at(block)) else {
            return true;
        };
        if block.region == Region::DATA {
            is_system = block.index >= layout.program_lines();
        }
        !is_system || event.kind == EventKind::Alarm
    };
    events.iter().filter(concerns_the_program).filter_map(|e| Some((e, role(e)?))).collect()
}

fn parts(event: &Event) -> impl Iterator<Item = &str> {
    let own =
        [Some(&event.at), event.from.as_ref()].into_iter().flatten().map(|place| &*place.part);
    let is_on_medium =
        own.clone().any(|part| ["sector", "flash-page", "flash-block"].contains(&part));
    own.chain(is_on_medium.then_some("drive-media"))
}

/// The key step that a line comes to rest on, if its scene `shows` what one of them is about.
fn point(chosen: &[Chosen<'_>], shows: &[String]) -> Option<usize> {
    let has = |wanted| chosen.iter().any(|(_, role, _)| *role == wanted);
    let wants_work = shows.iter().any(|name| name == CLOSE_UP);
    // A result stays, but for a boot's, which says less than the work before it.
    if has(Role::Result) && !(wants_work && has(Role::Power)) || has(Role::Alarm) {
        return None;
    }
    let rank = |(_, (event, role, _)): &(usize, &Chosen<'_>)| {
        let work = event.computation.as_ref();
        (
            parts(event).any(|part| shows.iter().any(|name| name == part)),
            wants_work && (work.is_some() || *role == Role::Trays),
            work.is_none_or(|work| work.subject != TREE_SUBJECT),
        )
    };
    let best = chosen.iter().enumerate().max_by_key(rank)?;
    matches!(rank(&best), (true, ..) | (_, true, _)).then_some(best.0)
}

/// The key steps of one line, given all its events. Of many accesses they tell the first.
pub fn of_line(events: &[Event], layout: &Layout, shows: &[String]) -> Vec<KeyStep> {
    let Some((first, last)) = events.first().zip(events.last()) else { return Vec::new() };
    let mut all = candidates(events, layout);
    let has = |wanted: &[Role]| all.iter().any(|(_, role)| wanted.contains(role));
    let (writes, ends, missed) =
        (has(&[Role::Store, Role::Encrypt]), has(&[Role::Result]), has(&[Role::Miss]));
    // A line that picks a key to decrypt, and stores into no cache, copies what it decrypts.
    let copies = has(&[Role::PickKey]) && !has(&[Role::Store]);
    let speculates = has(&[Role::Speculate]);
    all.retain(|(_, role)| match role {
        // Its events come first, but it ends after the core has the line.
        Role::CheckTree if speculates => false,
        Role::Restore => !missed,
        Role::Decrypt if copies => true,
        _ => !(role.reads() && writes && !ends),
    });

    let mut chosen: Vec<Chosen<'_>> = Vec::new();
    let mut previous = String::new();
    for (event, role) in all {
        let name = name(event, role);
        let is_run = std::mem::replace(&mut previous, name.clone()) == name;
        // A climb through the tree is told by its end, and anything else by its beginning.
        let climbs = matches!(role, Role::CheckTree | Role::UpdateTree | Role::Restore);
        match chosen.iter().position(|known| known.2 == name) {
            None => chosen.push((event, role, name)),
            Some(at) if is_run && climbs && at + 1 == chosen.len() => chosen[at].0 = event,
            Some(_) => {}
        }
    }
    while chosen.len() > MOST {
        let is_shown = |event| parts(event).any(|part| shows.iter().any(|name| name == part));
        let weakest = chosen.iter().enumerate().max_by_key(|(at, (event, role, _))| {
            (*role > Role::Power && !is_shown(event), *role, *at)
        });
        chosen.remove(weakest.map_or(0, |(at, _)| at));
    }
    if chosen.is_empty() {
        // What such a line does on its way is for the system's own lines.
        let told = if events.iter().any(|event| role(event).is_some()) { first } else { last };
        chosen.push((told, Role::Change, "Done".into()));
    } else if chosen.len() < FEWEST && first.block.is_some() {
        chosen.insert(0, (first, Role::Change, capitalised(&first.label)));
    }
    if let Some(point) = point(&chosen, shows).filter(|at| at + 1 < chosen.len()) {
        let again = chosen[point].clone();
        chosen.pop_if(|(event, ..)| event.step == last.step);
        chosen.extend((point + 1 < chosen.len()).then_some(again));
    }
    let count = chosen.len();
    let key_step = |(number, (event, _, name)): (usize, Chosen<'_>)| KeyStep {
        step: if number + 1 == count { last.step } else { event.step },
        line: event.line,
        name,
        parts: parts(event)
            .chain(event.block.as_ref().map(|block| &*block.part))
            .map(Into::into)
            .collect(),
        told: event.step,
    };
    chosen.into_iter().enumerate().map(key_step).collect()
}
