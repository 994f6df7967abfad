//! TOML, whose tables can be written with headers, with dotted keys or inline.

use std::ops::Range;

use serde_json::Value;
use toml_edit::{Document, Item, Key};

use super::format::{Format, Splice, nested};
use super::lines::{indent_at, line_at, line_end, line_start, newline_of, previous_line_end};
use crate::Fault;

pub(super) struct Toml;

impl Format for Toml {
    fn read(&self, text: &str) -> Result<Value, Fault> {
        Ok(item_to_json(parse(text)?.as_item()))
    }

    fn offset_of(&self, text: &str, key: &[String]) -> Option<usize> {
        name_start(&items_along(parse(text).ok()?.as_item(), key), key)
    }

    fn set(&self, text: &str, key: &[String], value: &Value) -> Option<Vec<Splice>> {
        let document = parse(text).ok()?;
        let items = items_along(document.as_item(), key);
        let found = items.len() - 1;
        if found == key.len() {
            return Some(vec![(items[found].as_value()?.span()?, to_toml(value)?.to_string())]);
        }
        // A dotted table has no place of its own: its pairs stand in the table around it.
        let host = items.iter().rposition(|table| !is_dotted(table))?;
        let pair = || {
            let value = to_toml(&nested(&key[found + 1..], value))?;
            Some(format!("{} = {value}", dotted(&key[host..=found])))
        };
        if let Some(inline) = items[host].as_inline_table() {
            let at = inline.span()?.start + 1;
            let comma = if inline.is_empty() { "" } else { "," };
            return Some(vec![(at..at, format!(" {}{comma}", pair()?))]);
        }
        let (name, parent) = key.split_last()?;
        if value.is_object() {
            append_table(text, key, value)
        } else if found < parent.len() || (host == found && !has_header(items[found])) {
            append_table(text, parent, &nested(std::slice::from_ref(name), value))
        } else {
            let last = pairs(items[found]).into_iter().max_by_key(|pair| pair.end);
            let last = last.or_else(|| items[found].span())?;
            let (at, indent) = (line_end(text, last.end), indent_at(text, last.start));
            Some(vec![(at..at, format!("{}{indent}{}", newline_of(text), pair()?))])
        }
    }

    fn remove(&self, text: &str, key: &[String]) -> Option<Vec<Splice>> {
        let document = parse(text).ok()?;
        let items = items_along(document.as_item(), key);
        let (item, start) = (*items.get(key.len())?, name_start(&items, key)?);
        if items[key.len() - 1].is_inline_table() {
            return Some(vec![(inline_pair(text, start..item.span()?.end), String::new())]);
        }
        let mut ranges = Vec::new();
        collect_lines(text, item, &mut ranges);
        ranges.sort_by_key(|range| range.start);
        // Each line is removed with the line end before it. The file's first line has none, so
        // there the line end after it goes.
        let leading =
            ranges.iter().fold(0, |end, next| if next.start == end { next.end } else { end });
        if leading > 0 && text[leading..].starts_with(newline_of(text)) {
            ranges.push(leading..leading + newline_of(text).len());
        }
        Some(ranges.into_iter().map(|range| (range, String::new())).collect())
    }
}

fn parse(text: &str) -> Result<Document<&str>, Fault> {
    Document::parse(text).map_err(|error| {
        let line = line_at(text.as_bytes(), error.span().map_or(0, |span| span.start));
        // `message` names what was expected; only `Display` quotes the text.
        match error.message() {
            "duplicate key" => Fault::DuplicateKey { line },
            cause => Fault::Malformed { line, cause: cause.to_owned() },
        }
    })
}

/// The root, then the item for each name of `key` as far as they exist.
fn items_along<'a>(root: &'a Item, key: &[String]) -> Vec<&'a Item> {
    let mut names = key.iter();
    std::iter::successors(Some(root), |table| table.get(names.next()?)).collect()
}

fn name_start(items: &[&Item], key: &[String]) -> Option<usize> {
    let parent = items.get(key.len() - 1)?.as_table_like()?;
    Some(parent.key(key.last()?)?.span()?.start)
}

fn is_dotted(item: &Item) -> bool {
    item.as_table_like().is_some_and(toml_edit::TableLike::is_dotted)
}

fn has_header(item: &Item) -> bool {
    item.as_table().is_some_and(|table| !table.is_implicit() && !table.is_dotted())
}

/// The values that stand directly in a table.
fn pairs(table: &Item) -> Vec<Range<usize>> {
    let values = table.as_table().map(toml_edit::Table::get_values).unwrap_or_default();
    values.iter().filter_map(|(_, value)| value.span()).collect()
}

/// Every line that defines `item`, and a blank line before each header. Comment lines stay.
fn collect_lines(text: &str, item: &Item, ranges: &mut Vec<Range<usize>>) {
    if let Some(span) = item.span().filter(|_| item.is_value() || has_header(item)) {
        let mut start = previous_line_end(text, span.start).unwrap_or(0);
        if has_header(item) && start == line_start(text, start) {
            start = previous_line_end(text, start).unwrap_or(start);
        }
        ranges.push(start..line_end(text, span.end));
    }
    for (_, child) in item.as_table().into_iter().flatten() {
        collect_lines(text, child, ranges);
    }
}

/// A pair of an inline table, with the blank before it and one of the commas beside it.
fn inline_pair(text: &str, pair: Range<usize>) -> Range<usize> {
    let before = &text[..pair.start];
    let before = before.strip_suffix(' ').unwrap_or(before);
    match text[pair.end..].trim_start().strip_prefix(',') {
        Some(after) => before.len()..text.len() - after.len(),
        None => before.strip_suffix(',').unwrap_or(before).len()..pair.end,
    }
}

/// A table with a header at the end of the text, which ends as it did before.
fn append_table(text: &str, key: &[String], table: &Value) -> Option<Vec<Splice>> {
    let newline = newline_of(text);
    let mut lines = vec![format!("[{}]", dotted(key))];
    for (name, value) in table.as_object()? {
        lines.push(format!("{} = {}", Key::new(name), to_toml(value)?));
    }
    let lines = lines.join(newline);
    let added = match text.chars().last() {
        None => format!("{lines}{newline}"),
        Some('\n') => format!("{newline}{lines}{newline}"),
        Some(_) => format!("{newline}{newline}{lines}"),
    };
    Some(vec![(text.len()..text.len(), added)])
}

fn dotted(key: &[String]) -> String {
    key.iter().map(|name| Key::new(name).to_string()).collect::<Vec<_>>().join(".")
}

/// `None` for the kinds of value that no entry of ours has.
fn to_toml(value: &Value) -> Option<toml_edit::Value> {
    match value {
        Value::String(text) => Some(text.into()),
        Value::Bool(flag) => Some((*flag).into()),
        Value::Array(elements) => elements.iter().map(to_toml).collect(),
        Value::Object(members) => {
            members.iter().map(|(name, value)| Some((name, to_toml(value)?))).collect()
        }
        Value::Null | Value::Number(_) => None,
    }
}

fn item_to_json(item: &Item) -> Value {
    let table = |table: &toml_edit::Table| -> Value {
        table.iter().map(|(name, item)| (name, item_to_json(item))).collect()
    };
    match item {
        Item::None => Value::Null,
        Item::Value(value) => value_to_json(value),
        Item::Table(one) => table(one),
        Item::ArrayOfTables(many) => many.iter().map(table).collect(),
    }
}

fn value_to_json(value: &toml_edit::Value) -> Value {
    match value {
        toml_edit::Value::String(text) => text.value().as_str().into(),
        toml_edit::Value::Integer(number) => (*number.value()).into(),
        toml_edit::Value::Float(number) => (*number.value()).into(),
        toml_edit::Value::Boolean(flag) => (*flag.value()).into(),
        toml_edit::Value::Datetime(time) => time.value().to_string().into(),
        toml_edit::Value::Array(elements) => elements.iter().map(value_to_json).collect(),
        toml_edit::Value::InlineTable(members) => {
            members.iter().map(|(name, value)| (name, value_to_json(value))).collect()
        }
    }
}
