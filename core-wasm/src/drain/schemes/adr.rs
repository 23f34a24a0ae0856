//! Asynchronous DRAM Refresh: the battery saves the write pending queue alone (Horus, §II-A).

use super::{Scheme, none};
use crate::protocol::Choice;

pub const SCHEME: Scheme = Scheme {
    choice: Choice {
        value: "adr",
        label: "ADR: the write queue",
        help: "Saves only the write pending queue.",
    },
    saves: super::Saves::Queue,
    ..none::SCHEME
};
