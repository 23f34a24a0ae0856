//! The attack finder. It plays the program and the attacker on a few lines of a scenario's machine,
//! and the observer says what came of it. `docs/attack-finder.md` describes the search.

mod board;
mod culprit;
mod exhaustive;
mod findings;
mod game;
mod host;
mod judge;
mod moves;
mod position;
mod script;
mod search;
mod shrink;
mod targets;
mod walk;

pub use game::game;
pub use search::Search;
