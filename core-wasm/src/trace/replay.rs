//! The options of a `trace` line that say how it runs, and not how its file is read.

use super::options::pick;
use crate::kernel::text::{grouped, quoted};
use crate::protocol::Problem;
use crate::scenario::units;

pub const REPLAY_OPTIONS: [&str; 5] = ["pages", "cores", "warmup", "count", "with"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pages {
    AsIs,
    Packed,
    Random,
}

#[derive(Clone, Debug, Default)]
pub struct ReplayOptions {
    pub pages: Option<Pages>,
    pub cores: Option<u64>,
    /// In records.
    pub warmup: u64,
    pub count: Option<u64>,
    /// It runs beside the next `trace` line.
    pub with_next: bool,
    /// As they were given.
    pub words: Vec<String>,
}

impl ReplayOptions {
    /// `key` is one of `REPLAY_OPTIONS`.
    pub(super) fn set(&mut self, key: &str, value: &str) -> Result<(), Problem> {
        let number = |least: u64, most: u64| {
            units::whole(value).filter(|number| (least..=most).contains(number)).ok_or_else(|| {
                let fix = format!("Use a whole number from {least} to {}.", grouped(most));
                Problem::new(format!("`{key}` cannot be {}.", quoted(value)), fix)
            })
        };
        let pages = [("as-is", Pages::AsIs), ("packed", Pages::Packed), ("random", Pages::Random)];
        match key {
            "pages" => self.pages = Some(pick("way to place pages", value, &pages)?),
            "cores" => self.cores = Some(number(1, 64)?),
            "warmup" => self.warmup = number(0, 1 << 40)?,
            "count" => self.count = Some(number(1, 1 << 40)?),
            _ => self.with_next = pick("line to run with", value, &[("next", true)])?,
        }
        self.words.push(format!("{key}={value}"));
        Ok(())
    }
}
