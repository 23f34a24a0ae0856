//! Holds requests back where later lines bear on them: they may come at a better stage, be sent
//! back by the device, or have arrived earlier than those before them.

use super::formats::{Order, Request, Stage, When};
use super::number::Decimal;
use super::record::Op;
use crate::kernel::text::counted;
use rustc_hash::FxHashMap;
use std::collections::{BTreeSet, VecDeque};

const HELD_REQUESTS: usize = 65_536;
/// How far back a request that was sent back is looked for.
const DEEPEST_QUEUE: usize = 4096;
/// These formats number their volumes, so a longer name is padding.
const NAME_BYTES: usize = 24;

type Name = [u8; NAME_BYTES];

pub struct Held {
    pub line: u64,
    stamp: Decimal,
    volume: Name,
    op: Op,
    address: u64,
    bytes: u64,
    rank: u8,
}

impl Held {
    pub fn request(&self) -> Request<'_> {
        Request::block(When::At(self.stamp), &self.volume, self.op, self.address, self.bytes)
    }
}

#[derive(Default)]
pub struct Backlog {
    held: VecDeque<Held>,
    best: FxHashMap<Name, Stage>,
    at_other_stages: u64,
    reordered: u64,
}

fn name_of(request: &Request) -> Name {
    let mut name = [0; NAME_BYTES];
    name.iter_mut().zip(request.volume[0].iter().rev()).for_each(|(to, from)| *to = *from);
    name
}

impl Backlog {
    pub fn add(&mut self, line: u64, request: &Request, order: Order) {
        let Request { when, op, address, bytes, stage, .. } = *request;
        let volume = name_of(request);
        let best = self.best.entry(volume).or_insert(stage);
        *best = stage.max(*best);
        if stage.rank < best.rank {
            self.at_other_stages += 1;
            return;
        }
        let stamp = if let When::At(stamp) = when { stamp } else { Decimal::default() };
        let at = match order {
            Order::Completion => self.held.partition_point(|held| held.stamp <= stamp),
            _ => self.held.len(),
        };
        self.reordered += u64::from(at < self.held.len());
        self.held.insert(at, Held { line, stamp, volume, op, address, bytes, rank: stage.rank });
    }

    /// Forgets the last issue of a request, since another will follow.
    pub fn withdraw(&mut self, request: &Request) {
        let wanted = (request.address, request.stage.rank, name_of(request));
        let mut recent = self.held.iter().enumerate().rev().take(DEEPEST_QUEUE);
        if let Some((at, _)) =
            recent.find(|(_, held)| (held.address, held.rank, held.volume) == wanted)
        {
            self.held.remove(at);
            self.at_other_stages += 1;
        }
    }

    /// The next request that has waited long enough, or at the file's end any that is left.
    pub fn take(&mut self, at_end: bool) -> Option<Held> {
        while at_end || self.held.len() > HELD_REQUESTS {
            let held = self.held.pop_front()?;
            if self.best.get(&held.volume).is_some_and(|best| best.rank == held.rank) {
                return Some(held);
            }
            self.at_other_stages += 1;
        }
        None
    }

    pub fn notes(&self) -> Vec<String> {
        let stages: BTreeSet<_> = self.best.values().filter(|stage| stage.rank > 0).collect();
        let names: Vec<_> = stages.iter().rev().map(|stage| stage.name).collect();
        let mut notes = Vec::new();
        if !names.is_empty() {
            let names = names.join(" or, on a device that has none, ");
            notes.push(format!("Each request is counted at its action {names}."));
        }
        if self.reordered > 0 {
            let count = counted(self.reordered, "request");
            notes.push(format!(
                "The file is in order of completion; moved into order of arrival: {count}."
            ));
        }
        notes
    }

    pub fn skipped(&self) -> Option<String> {
        let count = counted(self.at_other_stages, "line");
        (self.at_other_stages > 0)
            .then(|| format!("Skipped the same requests at other stages: {count}."))
    }
}
