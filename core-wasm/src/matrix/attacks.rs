//! The matrix's rows: the scenarios of `scenarios/attacks/`, each with the promise that it tests.

use crate::promises;
use crate::protocol::Promise::{self, *};
use crate::scenario::{Setting, Settings};
use crate::{drain, drive, memory, storage};

pub struct Attack {
    pub name: &'static str,
    pub text: &'static str,
    /// None where no scheme promises to stop it.
    pub tests: Option<Promise>,
}

/// The attacks that are run against each choice of a setting.
pub struct Front {
    pub title: &'static str,
    pub setting: &'static Setting,
    /// The choices that have a column, if not all.
    pub only: Option<&'static [&'static str]>,
    pub promises: fn(&Settings) -> Vec<Promise>,
    /// Any design of one's own has a column here.
    pub is_about_memory: bool,
    pub attacks: &'static [Attack],
}

macro_rules! attack {
    ($name:literal, $tests:expr) => {
        Attack {
            name: concat!("attacks/", $name),
            text: include_str!(concat!("../../../scenarios/attacks/", $name, ".toml")),
            tests: $tests,
        }
    };
}

pub static FRONTS: [Front; 5] = [
    Front {
        title: "Memory",
        setting: &memory::design::PROTECTION,
        only: None,
        promises: promises::memory,
        is_about_memory: true,
        attacks: &[
            attack!("memory/1-snoop", Some(Secrecy)),
            attack!("memory/2-watch", Some(Unlinkability)),
            attack!("memory/3-tamper", Some(Integrity)),
            attack!("memory/4-splice", Some(Integrity)),
            attack!("memory/5-replay-line", Some(Freshness)),
            attack!("memory/6-roll-back", Some(Freshness)),
            attack!("memory/7-kernel-read", Some(Isolation)),
        ],
    },
    Front {
        title: "Power loss",
        setting: &drain::settings::SCHEME,
        only: None,
        promises: promises::power_loss,
        is_about_memory: true,
        attacks: &[
            attack!("power/1-cut", Some(Durability)),
            attack!("power/2-search", Some(Secrecy)),
            attack!("power/3-tamper", Some(Integrity)),
            attack!("power/4-tamper-vault", Some(Integrity)),
            attack!("power/5-roll-back", Some(Freshness)),
        ],
    },
    Front {
        title: "Storage",
        setting: &storage::PROTECTION,
        only: None,
        promises: promises::storage,
        is_about_memory: false,
        attacks: &[
            attack!("storage/1-snoop", Some(Secrecy)),
            attack!("storage/2-tamper", Some(Integrity)),
            attack!("storage/3-splice", Some(Integrity)),
            attack!("storage/4-replay-sector", Some(Freshness)),
            attack!("storage/5-roll-back", Some(Freshness)),
        ],
    },
    Front {
        title: "The drive",
        setting: &drive::settings::ENCRYPTION,
        only: None,
        promises: promises::drive,
        is_about_memory: false,
        attacks: &[
            attack!("drive/1-steal-idle", Some(MediaSecrecy)),
            attack!("drive/2-steal-busy", Some(BufferSecrecy)),
            attack!("drive/3-hot-plug", None),
            attack!("drive/4-snoop-link", Some(Secrecy)),
        ],
    },
    Front {
        title: "A hostile cloud",
        setting: &memory::design::PROTECTION,
        only: Some(&["tme-mk", "sev", "sev-snp", "tdx", "sgx"]),
        promises: promises::memory,
        is_about_memory: true,
        attacks: &[
            attack!("cloud/01-read", Some(HostSecrecy)),
            attack!("cloud/02-overwrite", Some(PageIntegrity)),
            attack!("cloud/03-remap", Some(PageIntegrity)),
            attack!("cloud/04-discard", None),
            attack!("cloud/05-alias-at-boot", None),
            attack!("cloud/06-alias-later", None),
            attack!("cloud/07-replay", Some(Freshness)),
            attack!("cloud/08-ciphertext", Some(Unlinkability)),
            attack!("cloud/09-addresses", None),
            attack!("cloud/10-timing", None),
        ],
    },
];
