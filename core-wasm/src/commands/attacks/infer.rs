//! The attacker's guess at a victim's secret, bit by bit, and how good it is.

use super::{attack, by_the_attacker};
use crate::attacker::side_channel::{Channel, Guess, Inference, Observation, infer};
use crate::attacker::{ATTACKER, xor};
use crate::commands::{Command, CommandSpec, Next, Parsed, Plan, Verdict};
use crate::kernel::Draft;
use crate::kernel::text::glimpse;
use crate::protocol::{
    DataKind, EventKind, Operand, Operation, OperationKind, Outcome, Problem, Rack, RackSlot,
};
use crate::scenario::Words;
use crate::world::World;
use std::rc::Rc;

/// A guess is a leak if luck would do as well less often than this.
const SIGNIFICANCE: f64 = 0.01;
const SHOWN: usize = 4;
const SUBJECT: &str = "the attacker's log";

pub const COMMANDS: &[CommandSpec] = &[
    attack(
        "infer ciphertext",
        "infer ciphertext",
        "Guesses the victim's bits from a dictionary of the ciphertext that it wrote: leaked or hidden.",
        |words, plan| parse(words, plan, Channel::Ciphertext),
    ),
    attack(
        "infer addresses",
        "infer addresses",
        "The same, from the addresses on the bus.",
        |words, plan| parse(words, plan, Channel::Addresses),
    ),
    attack(
        "infer timing",
        "infer timing",
        "The same, from how long the attacker's own reads took.",
        |words, plan| parse(words, plan, Channel::Timing),
    ),
];

fn parse(words: &Words<'_>, plan: &Plan<'_>, channel: Channel) -> Parsed {
    let (is_logged, probe) = match channel {
        Channel::Timing => {
            (plan.watched.is_some_and(|probes| probes.timed.is_some()), "probe timing 0x1800")
        }
        _ => (plan.watched.is_some_and(|probes| probes.bus), "probe bus"),
    };
    if !is_logged {
        let cause = format!("The attacker has no log of a victim's {}.", channel.name());
        return Err(
            words.problem(cause, format!("Put `{probe}` and then a `victim` line before it."))
        );
    }
    Ok(Box::new(Inferring { channel, inference: None, done: 0 }))
}

#[derive(Clone)]
struct Inferring {
    channel: Channel,
    inference: Option<Rc<Inference>>,
    done: usize,
}

/// Fisher's exact test: how often guesses with as many ones, placed at random, hit as many of the secret's.
fn by_luck(guessed: &[bool], secret: &[bool]) -> f64 {
    let choose = |n: usize, k: usize| {
        (0..k).map(|at| n.saturating_sub(at) as f64 / (at + 1) as f64).product::<f64>()
    };
    let ones = |bits: &[bool]| bits.iter().filter(|&&bit| bit).count();
    let (bits, set, tried) = (secret.len(), ones(secret), ones(guessed));
    let hits = guessed.iter().zip(secret).filter(|(guess, bit)| **guess && **bit).count();
    (hits..=tried).map(|hits| choose(set, hits) * choose(bits - set, tried - hits)).sum::<f64>()
        / choose(bits, tried)
}

/// A slot for each of a few bytes, up to the one that has bit `current`.
fn bit_rack(name: &str, digits: &[char], current: usize) -> Rack {
    let first = (current / 8 + 1).saturating_sub(SHOWN);
    let slots = digits.chunks(8).enumerate().skip(first).take(SHOWN).map(|(at, byte)| RackSlot {
        name: format!("byte {at}"),
        value: byte.iter().collect(),
        current: at == current / 8,
    });
    Rack { name: name.into(), note: String::new(), data: DataKind::Attack, slots: slots.collect() }
}

fn digit(bit: Option<bool>) -> char {
    bit.map_or('?', |bit| if bit { '1' } else { '0' })
}

impl Inference {
    fn dictionary_rack(&self, seen: Option<&Observation>) -> Rack {
        let mut entries: Vec<&(Observation, bool)> = Vec::new();
        for entry in &self.dictionary {
            entries.extend((!entries.contains(&entry)).then_some(entry));
        }
        let slots = entries.into_iter().take(SHOWN).map(|(known, bit)| RackSlot {
            name: format!("bit {}", u8::from(*bit)),
            value: known.glimpse(),
            current: Some(known) == seen,
        });
        Rack {
            name: "Dictionary".into(),
            note: "from 8 bits that it chose".into(),
            data: DataKind::Ciphertext,
            slots: slots.collect(),
        }
    }

    fn digits(&self, done: usize) -> Vec<char> {
        self.guesses
            .iter()
            .enumerate()
            .map(|(at, guess)| if at < done { digit(guess.bit) } else { '·' })
            .collect()
    }

    fn captions(&self, at: usize) -> Draft {
        let Guess { seen, bit } = &self.guesses[at];
        let conclusion = match bit {
            Some(bit) => format!("In the dictionary that stands for {}.", u8::from(*bit)),
            None => "The dictionary cannot tell 0 from 1 by that.".into(),
        };
        let operations = match seen {
            Observation::Writes(writes) => writes.first().map(|[before, after]| {
                let inputs = [("before", before), ("after", after)]
                    .map(|(name, bytes)| Operand::new(name, DataKind::Ciphertext, bytes));
                let origin = "Zero if the step wrote the ciphertext that was there.";
                Operation::new(
                    OperationKind::Xor,
                    inputs,
                    Operand::new("their XOR", DataKind::Control, &xor(before, after))
                        .marked()
                        .origin(origin),
                )
            }),
            _ => None,
        };
        by_the_attacker(
            ATTACKER,
            format!("For bit {} the log has {}. {conclusion}", at + 1, seen.glimpse()),
        )
        .label(format!("bit {}", at + 1))
        .computes(SUBJECT, operations.into_iter().collect())
        .racks([self.dictionary_rack(Some(seen)), bit_rack("Its guess", &self.digits(at + 1), at)])
    }

    /// Where the dictionary cannot tell, the guess is 0.
    fn conclude(&self, world: &mut World) -> Next {
        let secret = &world.observer.secret;
        let guessed: Vec<bool> = (0..secret.len())
            .map(|at| self.guesses.get(at).and_then(|guess| guess.bit) == Some(true))
            .collect();
        let (right, bits) =
            (guessed.iter().zip(secret).filter(|(a, b)| a == b).count(), secret.len());
        let bytes: Vec<u8> = guessed
            .chunks(8)
            .map(|byte| byte.iter().fold(0, |sum, &bit| sum << 1 | u8::from(bit)))
            .collect();
        let (outcome, ending) = match by_luck(&guessed, secret) < SIGNIFICANCE {
            true => (Outcome::Leaked, format!(", and reads {}", glimpse(&bytes))),
            false => (Outcome::Hidden, ", which a blind guess could do".into()),
        };
        let truth: Vec<char> = secret.iter().map(|&bit| digit(Some(bit))).collect();
        let racks = [
            self.dictionary_rack(None),
            bit_rack("Its guess", &self.digits(bits), 0),
            Rack { data: DataKind::Control, ..bit_rack("To compare: the secret", &truth, 0) },
        ];
        world.observer.inferred.set(&world.k, Some([right as u64, bits as u64]));
        let caption = format!("The attacker gets {right} of {bits} bits right{ending}.");
        Verdict::end(
            outcome,
            by_the_attacker(ATTACKER, caption).computes(SUBJECT, Vec::new()).racks(racks),
        )
    }
}

impl Command for Inferring {
    fn intro(&self, _: &World) -> Draft {
        let caption = format!(
            "The attacker looks at the {} in its log, and at nothing else.",
            self.channel.name()
        );
        by_the_attacker(ATTACKER, caption).label("infer")
    }

    fn step(&mut self, world: &mut World) -> Result<Next, Problem> {
        let inference =
            self.inference.get_or_insert_with(|| Rc::new(infer(self.channel, &world.attacker.log)));
        if self.done == inference.guesses.len() {
            return Ok(inference.conclude(world));
        }
        world.k.emit(EventKind::Attack, || inference.captions(self.done));
        self.done += 1;
        Ok(Next::At(world.k.now))
    }
}

#[cfg(test)]
mod tests {
    use super::by_luck;

    #[test]
    fn luck_is_that_of_fisher_s_tea_tasting() {
        let cups = [true, true, true, true, false, false, false, false];
        let one_wrong = [true, true, true, false, true, false, false, false];
        assert!((by_luck(&cups, &cups) - 1.0 / 70.0).abs() < 1e-12);
        assert!((by_luck(&one_wrong, &cups) - 17.0 / 70.0).abs() < 1e-12);
        assert_eq!([by_luck(&[true; 8], &cups), by_luck(&[false; 8], &cups)], [1.0; 2]);
    }
}
