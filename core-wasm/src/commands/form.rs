//! A command's arguments, typed: what its usage declares, and what a line gives them.

use super::Info;
use crate::kernel::text::capitalised;
use crate::protocol::{Argument, ArgumentKind, Clause, CommandInfo};
use crate::scenario::Words;
use crate::setting_groups::SETTING_GROUPS;

const TEXT: &str = "\"text\"";

fn kind_and_label(placeholder: &str) -> (ArgumentKind, String) {
    let named = capitalised(&placeholder.trim_matches('"').to_lowercase());
    match placeholder {
        "ADDR" => (ArgumentKind::Address, "Address".into()),
        "LBA" => (ArgumentKind::Sector, "Sector".into()),
        "N" => (ArgumentKind::Number, "Number".into()),
        "LEVEL" => (ArgumentKind::Level, named),
        "VM" => (ArgumentKind::Vm, "VM".into()),
        "NAME" => (ArgumentKind::Name, named),
        "TARGET" => (ArgumentKind::Target, named),
        "TIME" | "SIZE" | "SHARE" | "ENERGY" | "X" => (ArgumentKind::Quantity, named),
        TEXT => (ArgumentKind::Text, named),
        _ => (ArgumentKind::Word, named),
    }
}

/// An option overrides the setting of its name: its command's own, or else a workload's.
fn overridden(command: &str, option: &str) -> Option<&'static str> {
    let keys = || SETTING_GROUPS.iter().flat_map(|group| group.settings).map(|setting| setting.key);
    let owners = [command.split(' ').next()?, "workload"];
    owners.iter().find_map(|owner| keys().find(|key| key.split_once('.') == Some((owner, option))))
}

fn clause(command: &str, written: &str, optional: bool) -> Clause {
    let mut clause = Clause { optional, ..Clause::default() };
    for (position, word) in written.split_whitespace().enumerate() {
        let (option, placeholder) = word.split_at(word.find('=').map_or(0, |at| at + 1));
        clause.after += if position > 0 { " " } else { "" };
        if placeholder != TEXT && !placeholder.bytes().all(|byte| byte.is_ascii_uppercase()) {
            clause.after += word;
            continue;
        }
        let before = std::mem::take(&mut clause.after) + option;
        let ((kind, label), keyword) =
            (kind_and_label(placeholder), before.trim_matches([' ', '=']));
        clause.arguments.push(Argument {
            kind,
            label: if optional && !keyword.is_empty() { capitalised(keyword) } else { label },
            setting: overridden(command, keyword),
            before,
            example: Vec::new(),
        });
    }
    clause
}

/// The next value on a line. A target's name comes with the numbers after it.
fn value(words: &mut Words<'_>, kind: ArgumentKind, first: Option<&str>) -> Option<Vec<String>> {
    if kind == ArgumentKind::Text {
        return Some(vec![String::from_utf8_lossy(&words.text(usize::MAX).ok()?).into()]);
    }
    let first = first.or_else(|| words.word("").ok())?;
    let mut values = vec![words.with_unit(first)];
    while kind == ArgumentKind::Target && words.peek().starts_with(|c: char| c.is_ascii_digit()) {
        values.push(words.word("").ok()?.into());
    }
    Some(values)
}

impl Info {
    pub fn clauses(&self) -> Vec<Clause> {
        let stretches = self.usage[self.name.len()..].split(['[', ']']).enumerate();
        let written = stretches.filter(|(_, stretch)| !stretch.trim().is_empty());
        written.map(|(at, stretch)| clause(self.name, stretch, at % 2 == 1)).collect()
    }

    /// What a line of this command gives each argument of `clauses`, in their order.
    pub fn values(&self, clauses: &[Clause], line: &str) -> Vec<Vec<String>> {
        let arguments = || clauses.iter().flat_map(|clause| &clause.arguments);
        let (mut words, mut values) = (Words::new(line, 0), vec![Vec::new(); arguments().count()]);
        words.accept(self.name);
        for (argument, into) in arguments().zip(&mut values) {
            let keyword = argument.before.trim();
            if !keyword.ends_with('=') && (keyword.is_empty() || words.accept(keyword)) {
                *into = value(&mut words, argument.kind, None).unwrap_or_default();
            }
        }
        // Options come in any order.
        while let Some((name, first)) = words.word("").ok().and_then(|word| word.split_once('=')) {
            let given = value(&mut words, ArgumentKind::Word, Some(first)).unwrap_or_default();
            if let Some(at) =
                arguments().position(|known| known.before.strip_suffix('=') == Some(name))
            {
                values[at] = given;
            }
        }
        values
    }

    /// As the catalog has it.
    pub fn described(&self) -> CommandInfo {
        let (Self { name, usage, example, help, group }, mut clauses) = (*self, self.clauses());
        let examples = self.values(&clauses, example);
        for (argument, example) in
            clauses.iter_mut().flat_map(|clause| &mut clause.arguments).zip(examples)
        {
            argument.example = example;
        }
        CommandInfo { name, usage, example, help, group, clauses }
    }
}
