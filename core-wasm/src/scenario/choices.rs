//! A setting's choices as an enum, so that no engine matches strings.

use crate::protocol::Choice;

/// Implemented by `choices!`. `Setting::of` declares such a setting, and `Settings::pick` reads it.
pub trait Choices: Copy + 'static {
    const ALL: &'static [(Self, Choice)];
}

pub(super) fn listed<T: Choices>() -> Vec<Choice> {
    T::ALL.iter().map(|(_, choice)| *choice).collect()
}

/// Each variant is followed by its value in a file, its label and its help.
macro_rules! choices {
    ($(#[$doc:meta])* $vis:vis enum $name:ident {
        $($variant:ident = ($value:literal, $label:literal, $help:literal),)*
    }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        $vis enum $name {
            $(#[doc = $help] $variant,)*
        }

        impl $crate::scenario::Choices for $name {
            const ALL: &'static [(Self, $crate::protocol::Choice)] = &[$((
                Self::$variant,
                $crate::protocol::Choice { value: $value, label: $label, help: $help },
            )),*];
        }
    };
}

pub(crate) use choices;
