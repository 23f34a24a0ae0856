//! Reads one script line, word by word.

use super::{FREQUENCY, Setting, Settings, units};
use crate::kernel::Time;
use crate::kernel::text::{quoted, suggestion};
use crate::protocol::{Problem, Site};

pub struct Words<'a> {
    source: &'a str,
    line: u32,
    position: usize,
    /// Where the word last read begins, for messages.
    latest: usize,
    /// The form of the command being read, for messages.
    pub usage: &'static str,
}

impl<'a> Words<'a> {
    pub fn new(source: &'a str, line: u32) -> Self {
        Self { source, line, position: 0, latest: 0, usage: "" }
    }

    pub fn line(&self) -> u32 {
        self.line
    }

    /// The line as far as it has been read: at its end, the command without its comment.
    pub fn consumed(&self) -> &'a str {
        self.source[..self.position].trim()
    }

    fn rest(&self) -> &'a str {
        self.source[self.position..].trim_start()
    }

    fn take(&mut self, length: usize) -> &'a str {
        self.latest = self.source.len() - self.rest().len();
        self.position = self.latest + length;
        &self.source[self.latest..self.position]
    }

    pub fn is_done(&self) -> bool {
        self.peek().is_empty()
    }

    /// The next word, or "" at the end.
    pub fn peek(&self) -> &'a str {
        let rest = self.rest();
        &rest[..rest.find(|c: char| c.is_whitespace() || c == '#').unwrap_or(rest.len())]
    }

    /// Places a problem at the word last read.
    pub fn place(&self, problem: Problem) -> Problem {
        let column = self.source[..self.latest].chars().count() as u32 + 1;
        Problem { site: Site::Script { line: self.line, column }, ..problem }
    }

    pub fn problem(&self, cause: impl Into<String>, fix: impl Into<String>) -> Problem {
        self.place(Problem::new(cause, fix))
    }

    fn misuse(&self, cause: String) -> Problem {
        self.problem(cause, format!("Write `{}`.", self.usage))
    }

    /// `what` completes "… is missing", as in "The address".
    pub fn word(&mut self, what: &str) -> Result<&'a str, Problem> {
        match self.take(self.peek().len()) {
            "" => Err(self.misuse(format!("{what} is missing."))),
            word => Ok(word),
        }
    }

    /// Reads these space-separated keywords if all of them come next.
    pub fn accept(&mut self, keywords: &str) -> bool {
        let before = (self.position, self.latest);
        let all = keywords
            .split(' ')
            .all(|keyword| self.take(self.peek().len()).eq_ignore_ascii_case(keyword));
        if !all {
            (self.position, self.latest) = before;
        }
        all
    }

    pub fn require(&mut self, keyword: &str) -> Result<(), Problem> {
        let word = self.word(&format!("`{keyword}`"))?;
        word.eq_ignore_ascii_case(keyword).then_some(()).ok_or_else(|| {
            let cause = format!("`{keyword}` must come here, not {}.", quoted(word));
            self.problem(cause, format!("Write it as `{}`.", self.usage))
        })
    }

    /// The position in `known` of the next word.
    pub fn one_of(&mut self, what: &str, known: &[&str]) -> Result<usize, Problem> {
        let word = self.word(what)?;
        known.iter().position(|known| known.eq_ignore_ascii_case(word)).ok_or_else(|| {
            self.problem(format!("{what} cannot be {}.", quoted(word)), suggestion(word, known))
        })
    }

    pub fn number(&mut self, what: &str) -> Result<u64, Problem> {
        let word = self.word(what)?;
        units::whole(word).ok_or_else(|| {
            let fix = format!("Use decimal or `0x` digits, as in `{}`.", self.usage);
            self.problem(format!("{what} should be a number, not {}.", quoted(word)), fix)
        })
    }

    /// A word, joined to the next if that is its unit: `150 ns` or `150ns`.
    pub fn with_unit(&mut self, first: &str) -> String {
        let unit = self.peek();
        let bare = first.ends_with(|c: char| c.is_ascii_digit());
        let joined = format!("{first} {unit}");
        let is_energy = unit.len() <= "µJ".len() && unit.ends_with('J');
        let is_unit =
            is_energy || units::size(&joined).is_some() || units::duration(&joined).is_some();
        if unit.is_empty() || !bare || !(is_unit || unit == "%") {
            return first.into();
        }
        let latest = self.latest;
        self.take(unit.len());
        self.latest = latest;
        joined
    }

    pub fn time(&mut self, settings: &Settings) -> Result<Time, Problem> {
        let first = self.word("The time")?;
        let text = self.with_unit(first);
        let duration = units::duration(&text).ok_or_else(|| {
            let fix = "Give a number and a unit, such as `150 ns`, `2 ms` or `40 cycles`.";
            self.problem(format!("{} is not a time.", quoted(&text)), fix)
        })?;
        Ok(duration.at(settings.quantity(&FREQUENCY)))
    }

    /// Text in double quotes, with the escapes `\"`, `\\`, `\n` and `\xNN`.
    pub fn text(&mut self, most_bytes: usize) -> Result<Vec<u8>, Problem> {
        let rest = self.rest();
        self.take(0);
        if rest.starts_with(['“', '”', '\'', '‘']) {
            return Err(
                self.problem("Text needs straight double quotes.", "Put it between \" and \".")
            );
        }
        let Some(inside) = rest.strip_prefix('"') else {
            return Err(self.misuse("The text in double quotes is missing.".into()));
        };
        let mut bytes = Vec::new();
        let mut remaining = inside.as_bytes();
        loop {
            let (byte, length) = match remaining {
                [] => return Err(self.problem("The text has no closing quote.", "End it with \".")),
                [b'"', ..] => break,
                [b'\\', escape @ ..] => unescape(escape).ok_or_else(|| {
                    self.problem("The text has an unknown escape.", r#"Use \", \\, \n or \xNN."#)
                })?,
                [byte, ..] => (*byte, 1),
            };
            bytes.push(byte);
            remaining = &remaining[length..];
        }
        self.take(rest.len() - remaining.len() + 1);
        if bytes.len() > most_bytes {
            let cause = format!("The text has {} bytes, and {most_bytes} fit.", bytes.len());
            return Err(self.problem(cause, "Shorten it."));
        }
        Ok(bytes)
    }

    /// Free text to the end of the line. Only a `#` between spaces starts a comment in it.
    pub fn prose(&mut self) -> &'a str {
        let rest = self.rest();
        self.take(rest.find(" # ").unwrap_or(rest.len())).trim()
    }

    /// `name=value` words, each of which overrides the setting whose key ends in that name.
    pub fn options(&mut self, known: &[&Setting], base: &Settings) -> Result<Settings, Problem> {
        let names: Vec<&str> = known.iter().filter_map(|s| s.key.rsplit('.').next()).collect();
        let mut settings = base.clone();
        while !self.is_done() {
            let word = self.word("An option")?;
            let (name, value) = word.split_once('=').unwrap_or((word, ""));
            let Some(found) = names.iter().position(|known| known.eq_ignore_ascii_case(name))
            else {
                let cause = format!("There is no option {} here.", quoted(name));
                return Err(self.problem(cause, suggestion(name, &names)));
            };
            if value.is_empty() {
                let fix = format!("Write `{name}=VALUE`, with no spaces around `=`.");
                return Err(self.problem(format!("`{name}` has no value."), fix));
            }
            let value = self.with_unit(value);
            settings = settings.with(known[found], &value).map_err(|problem| {
                let fix =
                    problem.remedy.values().next().map(|near| format!("Write `{name}={near}`."));
                self.problem(problem.cause, fix.unwrap_or(problem.fix))
            })?;
        }
        Ok(settings)
    }

    pub fn finish(&mut self) -> Result<(), Problem> {
        if self.is_done() {
            return Ok(());
        }
        let extra = self.take(self.peek().len());
        Err(self.misuse(format!("{} is one word too many.", quoted(extra))))
    }
}

/// The byte that an escape stands for, and its length with the backslash.
fn unescape(escape: &[u8]) -> Option<(u8, usize)> {
    match escape {
        [byte @ (b'"' | b'\\'), ..] => Some((*byte, 2)),
        [b'n', ..] => Some((b'\n', 2)),
        [b'x', high, low, ..] => {
            let digit = |byte: &u8| char::from(*byte).to_digit(16);
            Some(((digit(high)? * 16 + digit(low)?) as u8, 4))
        }
        _ => None,
    }
}
