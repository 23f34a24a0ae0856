//! Carries a change into the file that the user wrote, and leaves the rest of it as it is.
//!
//! The file's meaning and the wanted one are both printed plainly, and only what differs between
//! the two prints is edited. So this knows no field, and a default that is left out stays out.

use std::collections::BTreeMap;
use toml_edit::{Array, DocumentMut, InlineTable, Item, RawString, Table, TableLike, Value};
use toml_parser::Source;
use toml_parser::lexer::TokenKind;

/// `text`, changed to mean what the plain print `wanted` does. `plain` reads a file and prints it.
/// A comment that loses its place moves to the end.
pub fn rewrite(text: &str, wanted: &str, plain: fn(&str) -> Option<String>) -> String {
    let text = text.trim_start_matches('\u{feff}');
    let (was, meant) = (plain(text), plain(wanted));
    if was.is_some() && was == meant {
        return text.into();
    }
    let edited = was.and_then(|was| edit(text, &was, wanted)).filter(|new| plain(new) == meant);
    with_comments_of(text, edited.unwrap_or_else(|| wanted.into()))
}

fn edit(text: &str, was: &str, wanted: &str) -> Option<String> {
    let parse = |text: &str| text.parse::<DocumentMut>().ok();
    let mut own = parse(text)?;
    edit_table(own.as_table_mut(), parse(was)?.as_table(), parse(wanted)?.as_table())?;
    Some(own.to_string())
}

fn comments(text: &str) -> Vec<&str> {
    let spans = Source::new(text).lex().filter(|token| token.kind() == TokenKind::Comment);
    spans.filter_map(|token| text.get(token.span().start()..token.span().end())).collect()
}

fn with_comments_of(old: &str, new: String) -> String {
    let mut lost = comments(old);
    for kept in comments(&new) {
        if let Some(index) = lost.iter().position(|comment| *comment == kept) {
            lost.remove(index);
        }
    }
    if lost.is_empty() { new } else { format!("{}\n\n{}\n", new.trim_end(), lost.join("\n")) }
}

/// What is not a table, with its path, by its dotted key however the file nests or quotes it.
fn leaves(table: &dyn TableLike) -> BTreeMap<String, (Vec<String>, Item)> {
    let mut found = BTreeMap::new();
    for (key, item) in table.iter() {
        let Some(inner) = item.as_table_like() else {
            found.insert(key.into(), (vec![key.into()], item.clone()));
            continue;
        };
        for (name, (mut path, leaf)) in leaves(inner) {
            path.insert(0, key.into());
            found.insert(format!("{key}.{name}"), (path, leaf));
        }
    }
    found
}

/// The table that holds the end of `path`. Missing ones are made in the style of those in `like`.
fn holder<'a>(
    table: &'a mut dyn TableLike,
    path: &[String],
    like: Option<&dyn TableLike>,
) -> Option<&'a mut dyn TableLike> {
    let [key, rest @ ..] = path else { return None };
    if rest.is_empty() {
        return Some(table);
    }
    let model = like.and_then(|like| like.get(key));
    if !table.contains_key(key) {
        let empty = if model?.is_table() { Table::new().into() } else { InlineTable::new().into() };
        table.insert(key, empty);
        table.get_mut(key)?.as_table_like_mut()?.set_dotted(model?.as_table_like()?.is_dotted());
    }
    holder(table.get_mut(key)?.as_table_like_mut()?, rest, model.and_then(Item::as_table_like))
}

fn edit_table(own: &mut dyn TableLike, was: &dyn TableLike, wanted: &dyn TableLike) -> Option<()> {
    let (written, old, new) = (leaves(own), leaves(was), leaves(wanted));
    for (name, (path, _)) in &written {
        if old.contains_key(name) && !new.contains_key(name) {
            holder(own, path, None)?.remove(path.last()?);
        }
    }
    for (name, (path, item)) in &new {
        let before = old.get(name).map_or(&Item::None, |(_, item)| item);
        if spelling(before) == spelling(item) {
            continue;
        }
        if let Some((path, _)) = written.get(name) {
            edit_item(holder(own, path, None)?.get_mut(path.last()?)?, before, item)?;
            continue;
        }
        let table = holder(own, path, Some(wanted))?;
        if let Some(lone) = table.get_mut(path.last()?) {
            *lone = list_of(std::mem::take(lone));
            edit_item(lone, before, item)?;
        } else {
            table.insert(path.last()?, unplaced(item.clone()));
        }
    }
    Some(())
}

/// A lone table counts as a list of one.
fn list_of(lone: Item) -> Item {
    match lone {
        Item::Table(table) => Item::ArrayOfTables([table].into_iter().collect()),
        Item::Value(mut value) => {
            let decor = std::mem::take(value.decor_mut());
            let mut list = Array::from_iter([value]);
            *list.decor_mut() = decor;
            list.into()
        }
        other => other,
    }
}

fn spelling(item: &Item) -> String {
    item.to_string().trim().into()
}

/// Without a position of its own, a table is written after the one before it.
fn unplaced(mut item: Item) -> Item {
    if let Some(tables) = item.as_array_of_tables_mut() {
        tables.iter_mut().for_each(unplace);
    }
    item
}

fn unplace(table: &mut Table) {
    table.set_position(None);
    for (_, item) in table.iter_mut() {
        match item {
            Item::Table(inner) => unplace(inner),
            other => *other = unplaced(std::mem::take(other)),
        }
    }
}

fn elements(item: &Item) -> Option<Vec<Item>> {
    match item {
        Item::ArrayOfTables(tables) => Some(tables.iter().cloned().map(Item::Table).collect()),
        other => Some(other.as_array()?.iter().cloned().map(Item::Value).collect()),
    }
}

fn edit_item(own: &mut Item, was: &Item, wanted: &Item) -> Option<()> {
    if let (Some(own), Some(was), Some(wanted)) =
        (own.as_table_like_mut(), was.as_table_like(), wanted.as_table_like())
    {
        return edit_table(own, was, wanted);
    }
    if let (Some(written), Some(was), Some(wanted)) =
        (elements(own), elements(was), elements(wanted))
        && !written.is_empty()
    {
        return refill(own, edit_list(&written, &was, wanted)?);
    }
    let decor = own.as_value().map(|value| value.decor().clone());
    *own = unplaced(wanted.clone());
    if let (Some(value), Some(decor)) = (own.as_value_mut(), decor) {
        *value.decor_mut() = decor;
    }
    Some(())
}

/// The wanted elements, each with the index of the written one that it continues: an equal one,
/// or else the first that is left over.
fn edit_list(
    written: &[Item],
    was: &[Item],
    wanted: Vec<Item>,
) -> Option<Vec<(Option<usize>, Item)>> {
    let mut free: Vec<(usize, String)> = was.iter().map(spelling).enumerate().collect();
    let mut equals = Vec::new();
    for new in wanted.iter().map(spelling) {
        equals.push(free.iter().position(|(_, old)| *old == new).map(|at| free.remove(at).0));
    }
    let mut left = free.into_iter().map(|(index, _)| index);
    let continued = wanted.into_iter().zip(equals).map(|(new, equal)| {
        let Some(index) = equal.or_else(|| left.next()) else { return Some((None, new)) };
        let mut own = written.get(index)?.clone();
        if equal.is_none() {
            edit_item(&mut own, &was[index], &new)?;
        }
        Some((Some(index), own))
    });
    continued.collect()
}

fn refill(list: &mut Item, elements: Vec<(Option<usize>, Item)>) -> Option<()> {
    let Some(tables) = list.as_array_of_tables_mut() else {
        return refill_array(list.as_array_mut()?, elements);
    };
    let start = tables.get(0)?.position();
    tables.clear();
    for (_, item) in elements {
        let mut table = item.into_table().ok()?;
        unplace(&mut table);
        tables.push(table);
    }
    tables.get_mut(0)?.set_position(start);
    Some(())
}

fn raw(text: Option<&RawString>) -> &str {
    text.and_then(RawString::as_str).unwrap_or_default()
}

/// The parser gives a comment at the end of a line to the next element. Here it follows its own.
fn refill_array(array: &mut Array, elements: Vec<(Option<usize>, Item)>) -> Option<()> {
    let mut gaps: Vec<String> =
        array.iter().map(|value| raw(value.decor().prefix()).into()).collect();
    gaps.push([raw(array.iter().last()?.decor().suffix()), raw(Some(array.trailing()))].concat());
    // Each gap as the end of the line before it, and the rest.
    let gaps: Vec<_> = gaps.iter().map(|gap| gap.split_at(gap.find('\n').unwrap_or(0))).collect();
    let indent = gaps.iter().find_map(|(_, rest)| rest.get(rest.rfind('\n')?..));
    let mut beside = gaps.first()?.0;
    array.clear();
    for (index, item) in elements {
        let mut value: Value = item.into_value().ok()?;
        value.decor_mut().clear();
        if let Some(indent) = indent {
            let above = index.map(|index| gaps[index].1).filter(|above| above.contains('\n'));
            value.decor_mut().set_prefix([beside, above.unwrap_or(indent)].concat());
            beside = index.map_or("", |index| gaps[index + 1].0);
        }
        array.push_formatted(value);
    }
    let close = Some(gaps.last()?.1).filter(|close| close.contains('\n')).unwrap_or("\n");
    array.set_trailing(if indent.is_some() { [beside, close].concat() } else { String::new() });
    array.set_trailing_comma(indent.is_some());
    Some(())
}
