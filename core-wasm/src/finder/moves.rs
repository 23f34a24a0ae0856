//! What the two players can do, as values.

use super::host::HostDeed;
use crate::kernel::Time;
use crate::memory::LineAddr;
use crate::protocol::Player;
use std::fmt;

/// Every value that the program writes begins so, and a leak is a sighting of it.
pub const SECRET: &str = "balance";

/// What the program reads and writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Spot {
    Line(LineAddr),
    Sector(u64),
}

impl fmt::Display for Spot {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(line) => write!(out, "line {line}"),
            Self::Sector(lba) => write!(out, "sector {lba}"),
        }
    }
}

/// What the machine itself runs: one script line, or a few for the host.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Deed {
    /// Of a value that has never been written before.
    Write(Spot),
    Read(Spot),
    Flush(LineAddr),
    FlushAll,
    Sync,
    /// Writes so many sectors from the first, all in flight at once.
    Burst(u64),
    Recover,
    /// With the battery holding so many nanojoules, or all that it can.
    Crash(Option<u64>),
    Host(HostDeed),
}

impl Deed {
    /// `value` is what a write stores.
    pub fn line(self, value: u32) -> String {
        match self {
            Self::Write(Spot::Line(line)) => format!("write {line} \"{SECRET}={value}\""),
            Self::Write(Spot::Sector(lba)) => format!("disk write {lba} \"{SECRET}={value}\""),
            Self::Read(Spot::Line(line)) => format!("read {line}"),
            Self::Read(Spot::Sector(lba)) => format!("disk read {lba}"),
            Self::Flush(line) => format!("flush {line}"),
            Self::FlushAll => "flush all".into(),
            Self::Sync => "disk sync".into(),
            Self::Burst(count) => {
                format!("fio rw=write bs=512 numjobs=1 offset=0 iodepth={count} number_ios={count}")
            }
            Self::Recover => "recover".into(),
            Self::Crash(None) => "crash".into(),
            Self::Crash(Some(charge)) => format!("crash battery={charge}nJ"),
            Self::Host(deed) => deed.lines(),
        }
    }
}

/// Targets and evictions are positions in the board's lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    Do(Deed),
    /// Reads of other lines, enough to push a line's block out of one cache.
    Evict(usize),
    /// The power fails while a deed is under way.
    Cut {
        during: Deed,
        delay: Time,
        charge: Option<u64>,
    },
    Tamper(usize),
    Splice(usize, usize),
    /// Puts back what a target held after an earlier step.
    Replay {
        target: usize,
        after: u16,
    },
}

/// A move, with the number by which a replay knows the state after it. Numbers rise from 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step {
    pub number: u16,
    pub made: Move,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Write,
    Read,
    Flush,
    FlushAll,
    Evict,
    Sync,
    Burst,
    Crash,
    Recover,
    Remap,
    Discard,
    Copy,
    Spy,
    Tamper,
    Splice,
    Replay,
}

impl Kind {
    pub const COUNT: usize = Self::Replay as usize + 1;

    pub fn verb(self) -> &'static str {
        match self {
            Self::Write => "write",
            Self::Read => "read",
            Self::Flush => "flush",
            Self::FlushAll => "flush all",
            Self::Evict => "evict",
            Self::Sync => "sync",
            Self::Burst => "write at once",
            Self::Crash => "cut the power",
            Self::Recover => "recover",
            Self::Remap => "remap",
            Self::Discard => "discard",
            Self::Copy => "use the alias",
            Self::Spy => "spy",
            Self::Tamper => "tamper",
            Self::Splice => "splice",
            Self::Replay => "replay",
        }
    }

    pub fn player(self) -> Player {
        match self {
            Self::Tamper | Self::Splice | Self::Replay => Player::Attacker,
            Self::Remap | Self::Discard | Self::Copy | Self::Spy => Player::Attacker,
            Self::Crash | Self::Recover => Player::Power,
            _ => Player::Program,
        }
    }
}

impl Move {
    pub fn kind(self) -> Kind {
        match self {
            Self::Do(Deed::Write(_)) => Kind::Write,
            Self::Do(Deed::Read(_)) => Kind::Read,
            Self::Do(Deed::Flush(_)) => Kind::Flush,
            Self::Do(Deed::FlushAll) => Kind::FlushAll,
            Self::Do(Deed::Sync) => Kind::Sync,
            Self::Do(Deed::Burst(_)) => Kind::Burst,
            Self::Do(Deed::Recover) => Kind::Recover,
            Self::Do(Deed::Crash(_)) | Self::Cut { .. } => Kind::Crash,
            Self::Do(Deed::Host(deed)) => deed.kind(),
            Self::Evict(_) => Kind::Evict,
            Self::Tamper(_) => Kind::Tamper,
            Self::Splice(..) => Kind::Splice,
            Self::Replay { .. } => Kind::Replay,
        }
    }

    /// The same power cut with less in the battery, if it is one that had all.
    pub fn with_charge(self, nanojoules: u64) -> Option<Self> {
        let charge = Some(nanojoules);
        match self {
            Self::Do(Deed::Crash(None)) => Some(Self::Do(Deed::Crash(charge))),
            Self::Cut { during, delay, charge: None } => Some(Self::Cut { during, delay, charge }),
            _ => None,
        }
    }
}
