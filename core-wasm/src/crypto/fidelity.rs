use crate::protocol::Choice;
use crate::scenario::{Setting, SettingGroup};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fidelity {
    Real,
    Timing,
}

impl Fidelity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Real => "real",
            Self::Timing => "timing",
        }
    }
}

pub static FIDELITY: Setting = Setting::new(
    "fidelity",
    "Fidelity",
    "auto",
    "Whether real bytes are encrypted. Counts and times are the same either way.",
)
.choices(|| {
    vec![
        Choice {
            value: "auto",
            label: "Automatic",
            help: "Real if the script reads, writes, attacks or expects an outcome.",
        },
        Choice { value: "real", label: "Real", help: "Real ciphertext, MACs and hashes." },
        Choice {
            value: "timing",
            label: "Timing",
            help: "No ciphers and no data: faster, but nothing can be attacked or graded.",
        },
    ]
});

pub static SETTINGS: SettingGroup = SettingGroup {
    name: "Simulation",
    manual: "scenarios#fidelity",
    settings: &[&FIDELITY],
    check: |_| Ok(()),
};
