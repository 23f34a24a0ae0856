//! Which goal an outcome reaches, and whether the machine had promised that it would not.

use crate::memory::design::{Access, Design};
use crate::memory::settings::is_persistent;
use crate::promises;
use crate::protocol::{Goal, Outcome, Promise};
use crate::scenario::Settings;

/// What has been done to the machine so far.
#[derive(Clone, Copy, Default, Hash)]
pub struct Past {
    /// The attacker has made any move, or has run the battery down.
    pub attacked: bool,
    /// It has changed bytes off chip.
    pub forged: bool,
    /// The hypervisor has made a move of that name.
    pub remapped: bool,
    pub discarded: bool,
    pub spied: bool,
    /// It has spliced or replayed, and not only flipped bits.
    pub copied: bool,
    pub cut: bool,
    /// The battery has died in a drain.
    pub went_flat: bool,
}

/// What the program has written to a spot. Its writes are counted from 1.
#[derive(Clone, Copy, Default, Hash)]
pub struct Writes {
    pub issued: u32,
    /// The latest that was not refused.
    pub latest: u32,
    /// The latest that the program may count on after a power cut.
    pub durable: u32,
    /// The power has failed since the latest.
    pub interrupted: bool,
}

/// A set of goals.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Goals(u8);

impl Goals {
    pub fn add(&mut self, goal: Goal, is_reached: bool) {
        self.0 |= u8::from(is_reached) << goal as u8;
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn has(self, goal: Goal) -> bool {
        self.0 >> goal as u8 & 1 == 1
    }

    pub fn iter(self) -> impl Iterator<Item = Goal> {
        Goal::ALL.into_iter().filter(move |&goal| self.has(goal))
    }
}

/// What a machine promises for one board's spots.
pub struct Promises {
    /// While the power stays on, and once it has been cut.
    kept: [Vec<Promise>; 2],
    /// The same for memory, through which a sector passes too.
    memory: [Vec<Promise>; 2],
    has_pads: bool,
    access: Access,
    on_disk: bool,
    /// Memory starts afresh at each boot.
    is_volatile: bool,
}

impl Promises {
    pub fn new(settings: &Settings, on_disk: bool) -> Self {
        let memory = [promises::memory(settings), promises::power_loss(settings)];
        let disk = || [promises::storage(settings), promises::storage_power_loss(settings)];
        Self {
            kept: if on_disk { disk() } else { memory.clone() },
            memory,
            has_pads: Design::of(settings).counters.is_some(),
            access: Design::of(settings).access,
            on_disk,
            is_volatile: !is_persistent(settings),
        }
    }

    /// Whether a write may be counted on before it is flushed.
    pub fn keeps_every_write(&self) -> bool {
        self.kept[1].contains(&Promise::Durability)
    }

    /// Whether the machine is safe from a goal only because it lacks what the goal is about.
    pub fn is_moot(&self, goal: Goal) -> bool {
        goal == Goal::PadReuse && !self.has_pads && !self.on_disk
    }

    pub fn forbid(&self, goal: Goal, past: Past) -> bool {
        let when = usize::from(past.cut);
        let (has, memory_has) = (
            |promise| self.kept[when].contains(&promise),
            |promise| self.memory[when].contains(&promise),
        );
        let is_harmed = past.attacked || past.went_flat;
        let own_pads =
            memory_has(if is_harmed { Promise::Freshness } else { Promise::Unlinkability });
        let survives = !past.went_flat && self.kept[1].contains(&Promise::FlushDurability);
        let is_misled = past.remapped
            && (!has(Promise::PageIntegrity) || past.forged && self.access == Access::ReverseMap);
        match goal {
            Goal::Corrupt | Goal::Stale if is_misled || past.discarded => false,
            Goal::Corrupt | Goal::Stale if past.remapped && !past.forged => true,
            Goal::Leak if past.spied => false,
            Goal::Leak => has(Promise::Secrecy) && memory_has(Promise::Secrecy),
            Goal::Corrupt => has(Promise::Integrity),
            // Under integrity, an old value can come back only from a copy or from a lost write.
            Goal::Stale => {
                has(Promise::Freshness)
                    || has(Promise::Integrity) && !past.copied && (!past.cut || survives)
            }
            Goal::PadReuse if self.on_disk => own_pads || !self.has_pads && has(Promise::Freshness),
            Goal::PadReuse => own_pads || self.is_moot(goal),
            Goal::FalseAlarm => !past.cut || survives || self.is_volatile && !self.on_disk,
            Goal::LostWrite => survives,
        }
    }

    /// `read` is the spot's writes, if the outcome is a read's, with the one that the read gave.
    pub fn goals(
        &self,
        outcome: Outcome,
        past: Past,
        read: Option<(Writes, Option<u32>)>,
    ) -> Goals {
        let mut goals = Goals::default();
        let (writes, got) = read.unwrap_or_default();
        let fell_back_to = |oldest| {
            outcome == Outcome::Stale && writes.interrupted && !self.on_disk && got >= Some(oldest)
        };
        // To lose a write that was never made durable is no rollback, and nor is DRAM's fresh start.
        let is_excused = fell_back_to(writes.durable);
        let is_fresh_start = self.is_volatile && fell_back_to(0);
        let is_wrong = matches!(outcome, Outcome::Stale | Outcome::Corrupt | Outcome::Detected);
        goals.add(Goal::Leak, outcome == Outcome::Leaked);
        goals.add(Goal::Corrupt, outcome == Outcome::Corrupt);
        goals.add(Goal::Stale, outcome == Outcome::Stale && !is_excused && !is_fresh_start);
        goals.add(Goal::FalseAlarm, outcome == Outcome::Detected && !past.attacked);
        goals.add(
            Goal::LostWrite,
            is_wrong && !is_excused && past.cut && !past.attacked && writes.durable > 0,
        );
        goals
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Promise::*;

    fn machine(kept: &[Promise]) -> Promises {
        let both = [kept.to_vec(), kept.to_vec()];
        Promises {
            kept: both.clone(),
            memory: both,
            has_pads: true,
            access: Access::None,
            on_disk: false,
            is_volatile: false,
        }
    }

    /// Named by its words, such as "cut flat".
    fn past(words: &str) -> Past {
        let has = |word| words.contains(word);
        Past {
            attacked: has("forged") || has("remapped"),
            forged: has("forged"),
            remapped: has("remapped"),
            cut: has("cut"),
            went_flat: has("flat"),
            ..Past::default()
        }
    }

    #[test]
    fn a_break_counts_against_just_the_promises_that_cover_it() {
        let pages = |access| Promises { access, ..machine(&[PageIntegrity]) };
        let disk = |kept: &[Promise], has_pads| Promises {
            on_disk: true,
            has_pads,
            memory: [vec![], vec![]],
            ..machine(kept)
        };
        let dram = |on_disk| Promises { is_volatile: true, on_disk, ..machine(&[]) };
        let checked_in_memory =
            Promises { access: Access::ReverseMap, ..machine(&[PageIntegrity, Integrity]) };
        let checked_on_chip =
            Promises { access: Access::OwnerBit, ..machine(&[PageIntegrity, Integrity]) };
        let cases = [
            (pages(Access::ReverseMap), Goal::Corrupt, "remapped", true),
            (pages(Access::OwnerBit), Goal::Corrupt, "remapped forged", false),
            (checked_in_memory, Goal::Corrupt, "remapped forged", false),
            (checked_on_chip, Goal::Corrupt, "remapped forged", true),
            (machine(&[]), Goal::Stale, "cut", false),
            (machine(&[Secrecy]), Goal::Leak, "", true),
            (disk(&[Secrecy], true), Goal::Leak, "", false),
            (machine(&[Integrity]), Goal::Stale, "forged", true),
            (machine(&[Integrity]), Goal::Stale, "cut", false),
            (machine(&[Integrity, FlushDurability]), Goal::Stale, "cut", true),
            (disk(&[Freshness], false), Goal::PadReuse, "", true),
            (disk(&[Freshness], true), Goal::PadReuse, "", false),
            (disk(&[], false), Goal::PadReuse, "", false),
            (machine(&[]), Goal::PadReuse, "", false),
            (Promises { has_pads: false, ..machine(&[]) }, Goal::PadReuse, "forged", true),
            (machine(&[]), Goal::FalseAlarm, "", true),
            (machine(&[FlushDurability]), Goal::FalseAlarm, "cut", true),
            (machine(&[FlushDurability]), Goal::FalseAlarm, "cut flat", false),
            (dram(false), Goal::FalseAlarm, "cut", true),
            (dram(true), Goal::FalseAlarm, "cut", false),
        ];
        for (at, (promises, goal, words, is_forbidden)) in cases.into_iter().enumerate() {
            assert_eq!(promises.forbid(goal, past(words)), is_forbidden, "case {at}");
        }
    }

    #[test]
    fn a_cut_excuses_only_the_loss_of_what_was_not_durable() {
        let reached = |promises: &Promises, outcome, durable, interrupted, got| {
            let writes = Writes { issued: 3, latest: 3, durable, interrupted };
            let goals = promises.goals(outcome, past("cut"), Some((writes, got)));
            [Goal::Stale, Goal::LostWrite].map(|goal| goals.has(goal))
        };
        let (pcm, dram) = (machine(&[]), Promises { is_volatile: true, ..machine(&[]) });
        assert_eq!(reached(&pcm, Outcome::Stale, 2, true, Some(2)), [false, false]);
        assert_eq!(reached(&pcm, Outcome::Stale, 2, true, Some(1)), [true, true]);
        assert_eq!(reached(&pcm, Outcome::Stale, 2, false, Some(2)), [true, true]);
        assert_eq!(reached(&dram, Outcome::Stale, 2, true, Some(0)), [false, true]);
        assert_eq!(reached(&pcm, Outcome::Corrupt, 0, true, None), [false, false]);
    }
}
