//! How a script names a trace.

use super::options::TraceOptions;
use super::replay::{REPLAY_OPTIONS, ReplayOptions};
use super::shelf;
use crate::kernel::text::{quoted, suggestion};
use crate::protocol::Problem;
use crate::scenario::Words;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

const OPTIONS: [&str; 6] = ["format", "unit", "columns", "enters", "bad", "id"];
const MOST_NAME_BYTES: usize = 1024;

/// Which file a `trace` line means, and how it is read.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[ts(export)]
pub struct TraceReference {
    pub name: String,
    pub options: TraceOptions,
    /// The id of the records that the line was written for.
    pub id: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct TraceLine {
    pub line: u32,
    /// The command as written, without its comment.
    pub command: String,
    pub reference: TraceReference,
    /// The options that say how it runs, such as `cores=4`.
    pub replay: Vec<String>,
    pub supplied: bool,
}

impl TraceReference {
    pub fn parse(words: &mut Words<'_>) -> Result<(Self, ReplayOptions), Problem> {
        let name = if words.peek().starts_with('"') {
            String::from_utf8_lossy(&words.text(MOST_NAME_BYTES)?).into()
        } else {
            words.word("The trace's name")?.into()
        };
        let (mut reference, mut replay) =
            (Self { name, ..Self::default() }, ReplayOptions::default());
        let (known, mut given) = ([&OPTIONS[..], &REPLAY_OPTIONS].concat(), Vec::new());
        while !words.is_done() {
            let word = words.word("An option")?;
            let Some((key, value)) = word.split_once('=').filter(|(_, value)| !value.is_empty())
            else {
                let fix =
                    "Write options as `name=value`, and a file name with spaces in double quotes.";
                return Err(words.problem(format!("{} is not an option.", quoted(word)), fix));
            };
            let Self { options: TraceOptions { format, unit, columns, enters, bad }, id, .. } =
                &mut reference;
            let slots = [format, unit, columns, enters, bad, id];
            let Some(at) = known.iter().position(|known| known.eq_ignore_ascii_case(key)) else {
                let cause = format!("There is no option {} here.", quoted(key));
                return Err(words.problem(cause, suggestion(key, &known)));
            };
            if given.contains(&at) {
                return Err(
                    words.problem(format!("{} is given twice.", quoted(key)), "Remove one.")
                );
            }
            given.push(at);
            match slots.into_iter().nth(at) {
                Some(slot) => *slot = Some(value.to_lowercase()),
                None => replay.set(known[at], value).map_err(|problem| words.place(problem))?,
            }
            reference.options.check().map_err(|problem| words.place(problem))?;
        }
        Ok((reference, replay))
    }
}

impl TraceLine {
    /// Those that parse; the script's own analysis reports the others.
    pub fn all_in(script: &str) -> Vec<Self> {
        let read = |(source, line)| {
            let mut words = Words::new(source, line);
            let (reference, ReplayOptions { words: replay, .. }) =
                words.accept("trace").then(|| TraceReference::parse(&mut words))?.ok()?;
            let supplied = shelf::find(&reference).is_some();
            Some(Self { line, command: words.consumed().into(), reference, replay, supplied })
        };
        script.lines().zip(1..).filter_map(read).collect()
    }
}
