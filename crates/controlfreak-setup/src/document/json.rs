//! Editing JSON, with the comments and trailing commas that editors allow.

use std::ops::Range;

use jsonc_parser::ast::{self, Object, ObjectProp};
use jsonc_parser::common::Ranged;
use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};
use serde_json::Value;

use super::format::{Format, Splice, nested};
use super::json_grammar::{parse, repeated_key, without_lone_surrogates};
use super::lines::{indent_at, line_at, line_end, line_start, newline_of, previous_line_end};
use crate::Fault;

const DEFAULT_INDENT: &str = "  ";

pub(super) struct Json;

impl Format for Json {
    fn read(&self, text: &str) -> Result<Value, Fault> {
        let text = &without_lone_surrogates(text);
        let Some(root) = parse(text)?.map(ast::Value::Object) else {
            return Ok(Value::Object(serde_json::Map::new()));
        };
        match repeated_key(&root) {
            Some(offset) => Err(Fault::DuplicateKey { line: line_at(text.as_bytes(), offset) }),
            None => Ok(root.into()),
        }
    }

    fn offset_of(&self, text: &str, key: &[String]) -> Option<usize> {
        let text = &without_lone_surrogates(text);
        let root = parse(text).ok()??;
        let (object, rest) = descend(&root, key);
        Some(object.get(&rest[0])?.start())
    }

    fn set(&self, text: &str, key: &[String], value: &Value) -> Option<Vec<Splice>> {
        let text = &without_lone_surrogates(text);
        let newline = newline_of(text);
        let Some(root) = parse(text).ok()? else {
            let style = Style::Lines { newline, indent: "", step: DEFAULT_INDENT };
            let gap = if text.is_empty() || text.ends_with('\n') { "" } else { newline };
            let root = style.render(&nested(key, value));
            return Some(vec![(text.len()..text.len(), format!("{gap}{root}{newline}"))]);
        };
        let first = root.properties.first().filter(|first| starts_line(text, first.start()));
        let step = first.map_or(DEFAULT_INDENT, |first| indent_at(text, first.start()));
        let (object, rest) = descend(&root, key);
        if let Some(member) = object.get(&rest[0]) {
            let indent = indent_at(text, member.start());
            let style = if starts_line(text, member.start()) {
                Style::Lines { newline, indent, step }
            } else {
                Style::Inline
            };
            let value = style.render(&nested(&rest[1..], value));
            return Some(vec![(member.value.start()..member.value.end(), value)]);
        }
        let uses_lines = first.is_some() || root.properties.is_empty();
        Some(append(text, object, (&rest[0], &nested(&rest[1..], value)), step, uses_lines))
    }

    fn remove(&self, text: &str, key: &[String]) -> Option<Vec<Splice>> {
        let text = &without_lone_surrogates(text);
        let root = parse(text).ok()??;
        let (object, rest) = descend(&root, key);
        let index = object.properties.iter().position(|member| member.name.as_str() == rest[0])?;
        let member = &object.properties[index];
        let own_comma = comma_after(text, member);
        let end = own_comma.filter(|&at| at == member.end()).map_or(member.end(), |at| at + 1);

        let inside = object.start() + 1..object.end() - 1;
        if is_blank(&text[inside.start..member.start()]) && is_blank(&text[end..inside.end]) {
            return Some(vec![(inside, String::new())]);
        }
        let has_own_lines =
            starts_line(text, member.start()) && is_blank(&text[end..line_end(text, end)]);
        let start =
            if has_own_lines { previous_line_end(text, member.start())? } else { member.start() };
        let comma = match own_comma {
            Some(at) => (at >= end).then_some(at),
            None => object.properties[..index].last().and_then(|last| comma_after(text, last)),
        };
        let ranges = comma.map(|at| at..at + 1).into_iter().chain(std::iter::once(start..end));
        Some(ranges.map(|range| (range, String::new())).collect())
    }
}

/// Where the innermost value on the way to `key` is, and how many names lead to it.
pub(super) fn innermost(text: &str, key: &[String]) -> Option<(Range<usize>, usize)> {
    let text = &without_lone_surrogates(text);
    let root = parse(text).ok()??;
    let (object, rest) = descend(&root, key);
    let depth = key.len() - rest.len();
    Some(match object.get(&rest[0]).filter(|_| rest.len() > 1) {
        Some(member) => (member.value.start()..member.value.end(), depth + 1),
        None => (object.start()..object.end(), depth),
    })
}

/// The value of a text that is `null`, or braces around nothing but blanks.
pub(super) fn empty_value(text: &str) -> Option<Value> {
    let value: Value = serde_json::from_str(text).ok()?;
    (value.is_null() || value.as_object().is_some_and(serde_json::Map::is_empty)).then_some(value)
}

/// The innermost object on the way to `key`, and the names that remain: at least one.
fn descend<'a, 'k>(object: &'a Object<'a>, key: &'k [String]) -> (&'a Object<'a>, &'k [String]) {
    match object.get_object(&key[0]) {
        Some(inner) if key.len() > 1 => descend(inner, &key[1..]),
        _ => (object, key),
    }
}

/// Adds a last member to `object`, after any comments and in the manner of its other members.
fn append(
    text: &str,
    object: &Object<'_>,
    (name, value): (&str, &Value),
    step: &str,
    file_uses_lines: bool,
) -> Vec<Splice> {
    let (newline, name, close) = (newline_of(text), Value::from(name), object.end() - 1);
    let last = object.properties.last();
    let outer = indent_at(text, object.start());
    let indent = match last.filter(|last| starts_line(text, last.start())) {
        Some(last) => indent_at(text, last.start()).to_owned(),
        None => format!("{outer}{step}"),
    };
    let lines = Style::Lines { newline, indent: &indent, step };
    let on_own_line = format!("{newline}{indent}{name}: {}", lines.render(value));

    let content_end = text[..close].trim_end().len();
    let (at, mut member) = if line_end(text, content_end) < close {
        (line_end(text, content_end), on_own_line)
    } else if last.is_none() && file_uses_lines {
        (close, format!("{on_own_line}{newline}{outer}"))
    } else {
        (content_end, format!("{name}:{}", Style::Inline.render(value)))
    };
    let mut splices = Vec::new();
    match last {
        Some(last) if comma_after(text, last).is_some() => member.push(','),
        Some(last) => splices.push((last.end()..last.end(), ",".to_owned())),
        None => {}
    }
    splices.push((at..at, member));
    splices
}

fn comma_after(text: &str, member: &ObjectProp<'_>) -> Option<usize> {
    let mut scanner = Scanner::new(&text[member.end()..], &ScannerOptions::default());
    loop {
        match scanner.scan().ok()?? {
            Token::Comma => return Some(member.end() + scanner.token_start()),
            Token::CommentLine(_) | Token::CommentBlock(_) => {}
            _ => return None,
        }
    }
}

fn starts_line(text: &str, offset: usize) -> bool {
    is_blank(&text[line_start(text, offset)..offset])
}

fn is_blank(text: &str) -> bool {
    text.trim_start().is_empty()
}

#[derive(Clone, Copy)]
enum Style<'a> {
    Inline,
    /// A member on each line, `step` further in than `indent`.
    Lines {
        newline: &'a str,
        indent: &'a str,
        step: &'a str,
    },
}

impl Style<'_> {
    fn render(self, value: &Value) -> String {
        match (self, value) {
            (Self::Lines { newline, indent, step }, Value::Object(members)) => {
                let inner = format!("{indent}{step}");
                let style = Style::Lines { newline, indent: &inner, step };
                let line = |(name, value): (&String, &Value)| {
                    let name = Value::from(name.as_str());
                    format!("{newline}{inner}{name}: {}", style.render(value))
                };
                let lines: Vec<_> = members.iter().map(line).collect();
                format!("{{{}{newline}{indent}}}", lines.join(","))
            }
            _ => value.to_string(),
        }
    }
}
