//! Trace files: bytes in, records out. `docs/traces.md` describes the formats.
//!
//! A [`TraceReader`] turns bytes into lines or binary records (`input`), tells the format from the first of them
//! (`detect`), parses each (`formats`) and counts and stores the records (`tally`). The result is
//! a [`Trace`], which checkpoints share; each holds only a small [`Cursor`] into it.

mod backlog;
mod census;
mod clock;
mod columns;
mod cursor;
mod detect;
mod fields;
mod fit;
mod footprint;
mod formats;
mod header;
mod input;
mod mapping;
mod number;
mod options;
mod parser;
mod reader;
mod record;
mod reference;
mod replay;
pub mod shelf;
mod store;
mod summary;
mod table;
mod tally;
#[cfg(test)]
mod tests;

pub use cursor::{BlockCursor, Cursor, Next, Trace};
pub use mapping::AddressMap;
pub use options::TraceOptions;
pub use reader::{Keep, TraceReader, TraceStream};
pub use record::{BlockRecord, Op, Record};
pub use reference::{TraceLine, TraceReference};
pub use replay::{Pages, ReplayOptions};
pub use summary::*;

/// The most records that a trace may have if it is to be held, and so sought in.
pub const MAX_HELD_RECORDS: u64 = 20_000_000;
pub const MAX_LINE_BYTES: usize = 64 << 10;
/// Text in a row that holds no record. A small compressed file can inflate to gigabytes of blank lines.
pub const MAX_FILLER_BYTES: usize = 64 << 20;
/// What an xz or zstd file may ask its decoder to remember.
pub const MAX_WINDOW_BYTES: u32 = 128 << 20;
pub const MAX_VOLUMES: usize = 65_536;
pub const MAX_VOLUME_NAME_BYTES: usize = 4096;
pub const MAX_ACCESS_BYTES: u64 = 64 << 10;
pub const MAX_REQUEST_BYTES: u64 = 1 << 30;
/// Simulated time is 64-bit picoseconds, which run out after 213 days.
pub const MAX_DURATION_DAYS: u64 = 100;
