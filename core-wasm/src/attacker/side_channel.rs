//! What the attacker logs while a victim works, and what it makes of that log alone.

use crate::kernel::text::hex;
use crate::kernel::{Crossing, Time};
use crate::memory::LineAddr;
use std::collections::BTreeMap;
use std::rc::Rc;

/// The input of its own that it has the victim work on first. It has every pair of successive bits.
pub const KNOWN_BITS: [bool; 8] = [false, false, true, true, false, true, false, true];

#[derive(Clone, Copy, Default)]
pub struct Probes {
    pub bus: bool,
    /// The line whose reads it times.
    pub timed: Option<LineAddr>,
}

impl Probes {
    pub fn any(self) -> bool {
        self.bus || self.timed.is_some()
    }
}

/// One step of the victim. The first sets its lines up, and `KNOWN_BITS` follow.
#[derive(Clone, Default)]
pub struct Round {
    pub bus: Vec<Crossing>,
    /// Of the attacker's own read, after the step.
    pub latency: Time,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Channel {
    Ciphertext,
    Addresses,
    Timing,
}

impl Channel {
    pub const ALL: [Self; 3] = [Self::Ciphertext, Self::Addresses, Self::Timing];

    pub fn name(self) -> &'static str {
        ["ciphertext", "addresses", "timing"][self as usize]
    }
}

/// What one channel shows of a round.
#[derive(Clone, PartialEq)]
pub enum Observation {
    /// What each written line held before, and holds now.
    Writes(Vec<[Rc<[u8]>; 2]>),
    Lines(Vec<u64>),
    Latency(Time),
}

impl Observation {
    /// Nothing, if the two have nothing to do with each other.
    fn distance(&self, other: &Self) -> Option<u64> {
        match (self, other) {
            (Self::Latency(a), Self::Latency(b)) => Some(a.0.abs_diff(b.0)),
            _ => (self == other).then_some(0),
        }
    }

    pub fn glimpse(&self) -> String {
        match self {
            Self::Writes(writes) => writes.first().map_or("no write".into(), |pair| {
                pair.each_ref().map(|bytes| hex(&bytes[..2])).join("→")
            }),
            Self::Lines(lines) => {
                lines.first().map_or("none".into(), |&line| LineAddr(line).to_string())
            }
            Self::Latency(time) => time.to_string(),
        }
    }
}

fn observe(channel: Channel, log: &[Round]) -> Vec<Observation> {
    let mut held = BTreeMap::new();
    let observations = log.iter().map(|round| match channel {
        Channel::Ciphertext => {
            let writes = round.bus.iter().filter(|crossing| crossing.is_write);
            let pairs = writes.filter_map(|write| {
                Some([held.insert(write.line, write.bytes.clone())?, write.bytes.clone()])
            });
            Observation::Writes(pairs.collect())
        }
        Channel::Addresses => {
            Observation::Lines(round.bus.iter().map(|crossing| crossing.line).collect())
        }
        Channel::Timing => Observation::Latency(round.latency),
    });
    observations.collect::<Vec<_>>().split_off(1.min(log.len()))
}

pub struct Guess {
    pub seen: Observation,
    /// The bit of the nearest observation in the dictionary, unless it has none or they disagree.
    pub bit: Option<bool>,
}

pub struct Inference {
    /// What the known bits looked like.
    pub dictionary: Vec<(Observation, bool)>,
    pub guesses: Vec<Guess>,
}

pub fn infer(channel: Channel, log: &[Round]) -> Inference {
    let mut observations = observe(channel, log).into_iter();
    let known = KNOWN_BITS.into_iter().zip(observations.by_ref());
    let dictionary: Vec<_> = known.map(|(bit, seen)| (seen, bit)).collect();
    let guess = |seen: Observation| {
        let nearest = |bit| {
            dictionary
                .iter()
                .filter(|entry| entry.1 == bit)
                .filter_map(|entry| entry.0.distance(&seen))
                .min()
                .unwrap_or(u64::MAX)
        };
        let [zero, one] = [false, true].map(nearest);
        Guess { bit: (zero != one).then_some(one < zero), seen }
    };
    let guesses = observations.map(guess).collect();
    Inference { dictionary, guesses }
}
