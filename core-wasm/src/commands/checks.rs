//! Expectations and the warm-up's end.

use super::{Command, CommandSpec, Next, Parsed, Plan, Role, announce, info, stateless};
use crate::kernel::text::{glimpse, nearest, quoted};
use crate::kernel::{Draft, Moment};
use crate::memory::parts::CORE;
use crate::protocol::{Outcome, Problem};
use crate::scenario::{Words, units};
use crate::world::World;
use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::sync::LazyLock;

pub const COMMANDS: &[CommandSpec] = &[
    CommandSpec {
        info: info(
            "Checks",
            "expect OUTCOME | METRIC <= N",
            "expect detected",
            "Checks the last outcome, or a metric with <, <=, ==, !=, >= or >.",
        ),
        role: Role::Other,
        parse: expect,
    },
    CommandSpec {
        info: info(
            "Checks",
            "expect value \"text\"",
            "expect value \"balance=100\"",
            "Checks the bytes of the last read.",
        ),
        role: Role::Other,
        parse: |words, plan| {
            plan.wants_real = true;
            Ok(Box::new(Expect::Value(words.text(512)?)))
        },
    },
    CommandSpec {
        info: info(
            "Checks",
            "metrics reset",
            "metrics reset",
            "Ends the warm-up: counts and time start again from zero.",
        ),
        role: Role::Other,
        parse: |_, _| {
            stateless(
                announce(CORE, "The warm-up ends here: counts and time start again from zero."),
                |world| {
                    world.reset_metrics();
                    Ok(Next::DONE)
                },
            )
        },
    },
];

const RELATIONS: [(&str, &[Ordering]); 7] = [
    ("<", &[Less]),
    ("<=", &[Less, Equal]),
    ("==", &[Equal]),
    ("=", &[Equal]),
    ("!=", &[Less, Greater]),
    (">=", &[Greater, Equal]),
    (">", &[Greater]),
];

pub static METRIC_KEYS: LazyLock<Vec<String>> =
    LazyLock::new(|| World::metric_declarations().into_iter().map(|metric| metric.key).collect());

#[derive(Clone)]
enum Expect {
    Outcome(Outcome),
    Value(Vec<u8>),
    Metric { key: String, relation: usize, bound: f64 },
}

fn expect(words: &mut Words<'_>, plan: &mut Plan<'_>) -> Parsed {
    let subject = words.word("The outcome or metric")?;
    if let Some(&(_, outcome)) =
        Outcome::NAMED.iter().find(|named| named.0.eq_ignore_ascii_case(subject))
    {
        plan.wants_real = true;
        return Ok(Box::new(Expect::Outcome(outcome)));
    }
    if !METRIC_KEYS.iter().any(|key| key == subject) {
        let known = Outcome::NAMED
            .iter()
            .map(|named| named.0)
            .chain(METRIC_KEYS.iter().map(String::as_str));
        let fix = match nearest(subject, known) {
            Some(near) => format!("Did you mean `{near}`?"),
            None => "Write an outcome, as in `expect ok`, or a metric, as in `expect memory.reads <= 10`.".into(),
        };
        return Err(
            words.problem(format!("{} is neither an outcome nor a metric.", quoted(subject)), fix)
        );
    }
    let relation = words.one_of("The comparison", &RELATIONS.map(|relation| relation.0))?;
    let number = words.word("The number")?;
    let bound = units::whole(number)
        .map(|whole| whole as f64)
        .or_else(|| units::quantity(number, units::SHARE));
    let bound = bound.ok_or_else(|| {
        words.problem(
            format!("{} is not a number.", quoted(number)),
            "Give a bare number, in the unit that the metric's name states.",
        )
    })?;
    Ok(Box::new(Expect::Metric { key: subject.into(), relation, bound }))
}

impl Expect {
    /// Whether a power cut kept the command that it checks from ending.
    fn is_moot(&self, world: &World) -> bool {
        world.outage.cut_short && !matches!(self, Self::Metric { .. })
    }

    /// What was expected, whether it holds, and what was found.
    fn judge(&self, world: &World) -> (String, bool, String) {
        match self {
            Self::Outcome(expected) => {
                let found = world.findings.outcomes.last().map(|last| last.1);
                (
                    expected.name().into(),
                    found == Some(*expected),
                    found.map_or("no outcome", Outcome::name).into(),
                )
            }
            Self::Value(text) => {
                let found = world.findings.last_read.as_deref();
                let rest = found.and_then(|bytes| bytes.strip_prefix(&text[..]));
                let holds = rest.is_some_and(|rest| rest.iter().all(|&byte| byte == 0));
                (glimpse(text), holds, found.map_or("no value".into(), glimpse))
            }
            Self::Metric { key, relation, bound } => {
                let (sign, allowed) = RELATIONS[*relation];
                let found = world.metric_values(Moment::NOW).get(key).copied();
                let holds = found.is_some_and(|value| allowed.contains(&value.total_cmp(bound)));
                (
                    format!("{key} {sign} {bound}"),
                    holds,
                    found.map_or("no such measurement".into(), |value| value.to_string()),
                )
            }
        }
    }
}

impl Command for Expect {
    fn intro(&self, world: &World) -> Draft {
        if self.is_moot(world) {
            return announce(CORE, "The power cut came first, so there is nothing to check.")
                .label("skipped");
        }
        let (expected, holds, found) = self.judge(world);
        let caption = format!(
            "The script expects {expected}, {} the run gives {found}.",
            if holds { "and" } else { "but" }
        );
        announce(CORE, caption).label(if holds { "as expected" } else { "not as expected" })
    }

    fn step(&mut self, world: &mut World) -> Result<Next, Problem> {
        let (holds, found) = if self.is_moot(world) {
            (None, "nothing, because the power cut came first".into())
        } else {
            let (_, holds, found) = self.judge(world);
            (Some(holds), found)
        };
        let recorder = &world.k.recorder;
        world.findings.expectations.push((recorder.line, holds, found, recorder.steps()));
        Ok(Next::DONE)
    }
}
