//! How an engine declares a setting.

use super::Settings;
use super::choices::{Choices, listed};
use super::units::{self, Duration, Units};
use crate::kernel::text::{self, alternatives, grouped, nearest, quoted, suggestion};
use crate::protocol::{Choice, Problem, SettingInfo, SettingKind};

pub const OURS: &str = "our assumption";
const LONGEST_SECONDS: f64 = 3600.0;

/// One section of the form, with the rules that tie its settings to each other or to others.
pub struct SettingGroup {
    pub name: &'static str,
    /// Where the manual explains it: a page of `docs/` without `.md`, and perhaps `#section`.
    pub manual: &'static str,
    pub settings: &'static [&'static Setting],
    pub check: fn(&Settings) -> Result<(), Problem>,
}

/// Declare one as a `static` beside its engine, and list it in a `SettingGroup`.
pub struct Setting {
    pub key: &'static str,
    pub label: &'static str,
    pub default: &'static str,
    help: &'static str,
    source: &'static str,
    values: Values,
    word: Option<&'static str>,
    primary: bool,
    pub(super) applies: fn(&Settings) -> bool,
}

#[derive(Clone, Copy)]
enum Values {
    Choice(fn() -> Vec<Choice>),
    Flag,
    Count { min: u64, max: u64 },
    Size { min: u64, max: u64, step: u64 },
    Time,
    Quantity { units: Units, min: &'static str, max: &'static str },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Value {
    Choice(&'static str),
    Flag(bool),
    Whole(u64),
    Time(Duration),
    Quantity(f64),
    /// The setting's special word, such as "unlimited".
    Word,
}

type Text = &'static str;

impl Setting {
    /// A flag, until one of the methods below says what values it takes.
    pub const fn new(key: Text, label: Text, default: Text, help: Text) -> Self {
        let (source, values) = (OURS, Values::Flag);
        Self {
            key,
            label,
            default,
            help,
            source,
            values,
            word: None,
            primary: false,
            applies: |_| true,
        }
    }

    pub const fn choices(self, choices: fn() -> Vec<Choice>) -> Self {
        Self { values: Values::Choice(choices), ..self }
    }

    pub const fn of<T: Choices>(self) -> Self {
        self.choices(listed::<T>)
    }

    pub const fn count(self, min: u64, max: u64) -> Self {
        Self { values: Values::Count { min, max }, ..self }
    }

    /// A size that is a multiple of `step`.
    pub const fn size(self, min: u64, max: u64, step: u64) -> Self {
        Self { values: Values::Size { min, max, step }, ..self }
    }

    pub const fn time(self) -> Self {
        Self { values: Values::Time, ..self }
    }

    pub const fn quantity(self, units: Units, min: Text, max: Text) -> Self {
        Self { values: Values::Quantity { units, min, max }, ..self }
    }

    /// Also accepts one word, such as "unlimited"; see `Settings::is_word`.
    pub const fn or_word(self, word: Text) -> Self {
        Self { word: Some(word), ..self }
    }

    pub const fn source(self, source: Text) -> Self {
        Self { source, ..self }
    }

    pub const fn primary(self) -> Self {
        Self { primary: true, ..self }
    }

    /// The setting is ignored, with a note, unless this holds.
    pub const fn when(self, applies: fn(&Settings) -> bool) -> Self {
        Self { applies, ..self }
    }

    pub fn problem(&self, cause: impl Into<String>, fix: impl Into<String>) -> Problem {
        Problem::new(cause, fix).at_setting(self.key)
    }

    /// A problem that this value of this setting mends.
    pub fn refuse(&self, cause: impl Into<String>, value: &str) -> Problem {
        self.problem(cause, format!("Set `{}` to {value}.", self.key)).with_remedy(self.key, value)
    }

    fn range(&self) -> String {
        let range = match self.values {
            Values::Choice(choices) => alternatives(choices().iter().map(|choice| choice.value)),
            Values::Flag => "true or false".into(),
            Values::Count { min, max } => {
                format!("a whole number from {} to {}", grouped(min), grouped(max))
            }
            Values::Size { min, max, step } => {
                let [min, max, step] = [min, max, step].map(text::size);
                format!("a size from {min} to {max}, in steps of {step}")
            }
            Values::Time => "a time such as 150 ns or 40 cycles, up to an hour".into(),
            Values::Quantity { min, max, .. } => format!("a number from {min} to {max}"),
        };
        self.word.map_or_else(|| range.clone(), |word| format!("{range}, or {word}"))
    }

    pub(super) fn parse(&self, text: &str) -> Result<Value, Problem> {
        let text = text.trim();
        let lower = text.to_lowercase();
        if self.word == Some(&lower) {
            return Ok(Value::Word);
        }
        let cannot = format!("`{}` cannot be {}", self.key, quoted(text));
        let unreadable = || self.problem(format!("{cannot}."), format!("Use {}.", self.range()));
        let beyond = |end: &str, limit: &str| {
            self.refuse(format!("{cannot}: its {end} limit is {limit}."), limit)
        };
        let within = |value: u64, min: u64, max: u64, show: fn(u64) -> String| match value {
            _ if value < min => Err(beyond("lower", &show(min))),
            _ if value > max => Err(beyond("upper", &show(max))),
            _ => Ok(value),
        };
        match self.values {
            Values::Choice(choices) => {
                let known: Vec<Text> = choices().iter().map(|choice| choice.value).collect();
                let chosen = known.iter().find(|value| **value == lower);
                chosen.map(|value| Value::Choice(value)).ok_or_else(|| {
                    let problem = self.problem(format!("{cannot}."), suggestion(text, &known));
                    let near = nearest(text, known.iter().copied());
                    near.into_iter().fold(problem, |p, near| p.with_remedy(self.key, near))
                })
            }
            Values::Flag => match lower.as_str() {
                "true" | "on" | "yes" => Ok(Value::Flag(true)),
                "false" | "off" | "no" => Ok(Value::Flag(false)),
                _ => Err(unreadable()),
            },
            Values::Count { min, max } => {
                let scientific =
                    || units::quantity(text, units::PLAIN).filter(|n| n.fract() == 0.0);
                let count = units::whole(text).or_else(|| scientific().map(|n| n as u64));
                within(count.ok_or_else(unreadable)?, min, max, |n| n.to_string()).map(Value::Whole)
            }
            Values::Size { min, max, step } => {
                let bytes =
                    within(units::size(text).ok_or_else(unreadable)?, min, max, text::size)?;
                if !bytes.is_multiple_of(step) {
                    let cause = format!("{cannot}: it must be a multiple of {}.", text::size(step));
                    return Err(self.refuse(cause, &text::size(bytes.next_multiple_of(step))));
                }
                Ok(Value::Whole(bytes))
            }
            Values::Time => match units::duration(text).ok_or_else(unreadable)? {
                time if time.at(1e9).seconds() > LONGEST_SECONDS => Err(beyond("upper", "3600 s")),
                time => Ok(Value::Time(time)),
            },
            Values::Quantity { units, min, max } => {
                let read = |text| units::quantity(text, units).ok_or_else(unreadable);
                match read(text)? {
                    value if value < read(min)? => Err(beyond("lower", min)),
                    value if value > read(max)? => Err(beyond("upper", max)),
                    value => Ok(Value::Quantity(value)),
                }
            }
        }
    }

    pub fn info(&self, group: Text) -> SettingInfo {
        let (kind, choices) = match self.values {
            Values::Choice(choices) => (SettingKind::Choice, choices()),
            Values::Flag => (SettingKind::Flag, Vec::new()),
            Values::Count { .. } => (SettingKind::Count, Vec::new()),
            Values::Size { .. } => (SettingKind::Size, Vec::new()),
            Values::Time => (SettingKind::Time, Vec::new()),
            Values::Quantity { .. } => (SettingKind::Quantity, Vec::new()),
        };
        let Self { key, label, help, source, default, primary, .. } = *self;
        let range = self.range();
        SettingInfo { key, label, group, help, source, default, range, kind, choices, primary }
    }
}
