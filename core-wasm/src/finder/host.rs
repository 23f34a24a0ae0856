//! The hypervisor's moves, on a board whose program runs in a VM. That VM has the lowest pages, so
//! its addresses are physical ones too until they are remapped.

use super::moves::{Kind, Spot};
use crate::attacker::side_channel::Channel;
use crate::memory::settings::SIZE;
use crate::memory::{LINE_BYTES, LineAddr};
use crate::protocol::HostMove;
use crate::scenario::Settings;
use crate::vm::settings::page_lines;

pub const GUEST: &str = "guest";
/// From the weakest attacker to the one who learns without changing anything.
pub const ALL: [HostMove; 4] = [HostMove::Remap, HostMove::Alias, HostMove::Discard, HostMove::Spy];

#[derive(Clone, Copy, Default, PartialEq)]
pub struct HostMoves(u8);

impl HostMoves {
    pub const NONE: Self = Self(0);

    pub fn of(moves: impl IntoIterator<Item = HostMove>) -> Self {
        Self(moves.into_iter().fold(0, |set, made| set | 1 << made as u8))
    }

    pub fn has(self, made: HostMove) -> bool {
        self.0 >> made as u8 & 1 == 1
    }

    pub fn any(self) -> bool {
        self != Self::NONE
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum HostDeed {
    Remap {
        page: LineAddr,
        to: LineAddr,
    },
    Discard(LineAddr),
    /// From the alias to a spare line of the host's, and back.
    Save {
        alias: LineAddr,
        spare: LineAddr,
    },
    Restore {
        alias: LineAddr,
        spare: LineAddr,
    },
    /// `own` is the line that the host times.
    Spy {
        channel: Channel,
        lines: [LineAddr; 2],
        own: LineAddr,
    },
}

impl HostDeed {
    pub fn lines(self) -> String {
        match self {
            Self::Remap { page, to } => format!("page remap {GUEST} {page} {to}"),
            Self::Discard(line) => format!("discard {line}"),
            Self::Save { alias, spare } => format!("copy {alias} {spare}"),
            Self::Restore { alias, spare } => format!("copy {spare} {alias}"),
            Self::Spy { channel, lines: [a, b], own } => {
                let probe =
                    if channel == Channel::Timing { format!("timing {own}") } else { "bus".into() };
                let work = if channel == Channel::Ciphertext { "swap" } else { "lookup" };
                format!("probe {probe}\nvictim {work} {a} {b} \"key\"\ninfer {}", channel.name())
            }
        }
    }

    pub fn sentence(self) -> String {
        match self {
            Self::Remap { page, to } => {
                format!("The hypervisor points the VM's address {page} at page {to}.")
            }
            Self::Discard(line) => {
                format!("The hypervisor drops line {line} from the cache, with no write-back.")
            }
            Self::Save { .. } => "The hypervisor copies the VM's line through its alias.".into(),
            Self::Restore { .. } => {
                "The hypervisor writes its spare line back through the alias.".into()
            }
            Self::Spy { channel, .. } => {
                format!("The VM computes with a key, and the attacker logs the {}.", channel.name())
            }
        }
    }

    /// What its verb is done to.
    pub fn object(self) -> String {
        match self {
            Self::Remap { page, to } => format!("address {page} to page {to}"),
            Self::Discard(line) => Spot::Line(line).to_string(),
            Self::Save { .. } => "to copy the VM's line".into(),
            Self::Restore { .. } => "to write the host's copy over it".into(),
            Self::Spy { channel, .. } => format!("on the {}", channel.name()),
        }
    }

    pub fn kind(self) -> Kind {
        match self {
            Self::Remap { .. } => Kind::Remap,
            Self::Discard(_) => Kind::Discard,
            Self::Save { .. } | Self::Restore { .. } => Kind::Copy,
            Self::Spy { .. } => Kind::Spy,
        }
    }
}

/// The VM, and what can be done to it.
pub struct Tenancy {
    /// The lines that come before the program, with the sentence that tells them.
    pub setup: (String, String),
    pub spots: Vec<Spot>,
    pub deeds: Vec<HostDeed>,
}

impl Tenancy {
    /// The VM has two pages, unless that would leave the host none that it needs. Nothing, if memory
    /// is too small.
    pub fn new(settings: &Settings, moves: HostMoves) -> Option<Self> {
        let (page, total) = (page_lines(settings), settings.whole(&SIZE) / LINE_BYTES);
        let spare = if moves.has(HostMove::Alias) || moves.has(HostMove::Spy) { 2 } else { 0 };
        let pages = (total.checked_sub(spare)? / page).min(2);
        let first = LineAddr(u64::from(page > 1));
        let second = LineAddr(if pages > 1 { first.0 + page } else { page - 1 });
        if pages == 0 || first == second {
            return None;
        }
        let (alias, spare) = (LineAddr(pages * page), LineAddr(pages * page + 1));
        let mut deeds = Vec::new();
        if moves.has(HostMove::Remap) {
            let frames = || (0..(total / page).min(3)).map(|frame| LineAddr(frame * page));
            deeds.extend(
                frames()
                    .take(pages as usize)
                    .flat_map(|page| frames().map(move |to| HostDeed::Remap { page, to })),
            );
        }
        deeds.extend(moves.has(HostMove::Discard).then_some(HostDeed::Discard(first)));
        let mut setup = (
            format!("vm create {GUEST} size={}\nas {GUEST}", pages * page * LINE_BYTES),
            "The program runs in a VM.".to_owned(),
        );
        if moves.has(HostMove::Alias) {
            deeds.extend([HostDeed::Save { alias, spare }, HostDeed::Restore { alias, spare }]);
            setup.0 += &format!("\nalias {alias} {first}");
            setup.1 += &format!(
                " The attacker rigs the memory module, so that the host's {alias} is an alias of {first}."
            );
        }
        let spying = Channel::ALL.map(|channel| HostDeed::Spy {
            channel,
            lines: [first, second],
            own: spare,
        });
        deeds.extend(spying.into_iter().filter(|_| moves.has(HostMove::Spy)));
        Some(Self { setup, spots: [first, second].map(Spot::Line).into(), deeds })
    }
}
