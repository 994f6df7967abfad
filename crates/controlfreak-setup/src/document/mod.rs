//! A configuration file, changed by splicing its text so that every other byte stays.
//!
//! The parsers only say where things are. After an edit the text is parsed again, and the edit
//! counts only if exactly the intended value changed.

mod format;
mod json;
mod json_grammar;
mod lines;
mod pasted;
mod toml;

use std::ops::Range;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use self::format::{Format, Splice};
pub(crate) use self::json_grammar::Dialect;
use self::lines::line_at;
use crate::Fault;

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// The language of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Syntax {
    /// With comments and trailing commas.
    Json,
    Toml,
}

impl Syntax {
    fn format(self) -> &'static dyn Format {
        match self {
            Self::Json => &json::Json,
            Self::Toml => &toml::Toml,
        }
    }
}

/// The text of a file and what it means.
#[derive(Debug)]
pub(crate) struct Document {
    syntax: Syntax,
    byte_order_mark: &'static str,
    text: String,
    root: Value,
}

impl Document {
    pub(crate) fn parse(syntax: Syntax, bytes: &[u8]) -> Result<Self, Fault> {
        let text = str::from_utf8(bytes)
            .map_err(|error| Fault::NotUtf8 { line: line_at(bytes, error.valid_up_to()) })?;
        let byte_order_mark = if text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK } else { "" };
        let text = text[byte_order_mark.len()..].to_owned();
        let root = syntax.format().read(&text).map_err(|fault| pasted::explain(fault, &text))?;
        Ok(Self { syntax, byte_order_mark, text, root })
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        [self.byte_order_mark, &self.text].concat().into_bytes()
    }

    pub(crate) fn get(&self, key: &[String]) -> Option<&Value> {
        key.iter().try_fold(&self.root, |table, name| table.get(name))
    }

    pub(crate) fn line_of(&self, key: &[String]) -> usize {
        let offset = self.syntax.format().offset_of(&self.text, key);
        line_at(self.text.as_bytes(), offset.unwrap_or(0))
    }

    /// Fails if `key`, or something on the way to it, exists and is neither a table nor null.
    pub(crate) fn expect_tables(&self, key: &[String]) -> Result<(), Fault> {
        let mut prefixes = (1..=key.len()).map(|length| &key[..length]);
        let is_other = |value: &Value| !value.is_object() && !value.is_null();
        match prefixes.find(|key| self.get(key).is_some_and(is_other)) {
            Some(key) => Err(Fault::NotATable { line: self.line_of(key) }),
            None => Ok(()),
        }
    }

    /// Fails if the text, which is JSON, has something that `dialect` does not.
    pub(crate) fn expect_dialect(&self, dialect: Dialect) -> Result<(), Fault> {
        json_grammar::expect_dialect(&self.text, dialect)
            .map_err(|fault| pasted::explain(fault, &self.text))
    }

    /// Makes `value` the value at `key`, touching only the parts of it that differ.
    pub(crate) fn set(&mut self, key: &[String], value: &Value) -> Result<(), Fault> {
        match (self.get(key), value) {
            (Some(held), _) if held == value => Ok(()),
            (Some(Value::Object(held)), Value::Object(wanted)) => {
                let child = |name: &String| [key, std::slice::from_ref(name)].concat();
                let unwanted = held.keys().filter(|&name| !wanted.contains_key(name));
                let unwanted: Vec<_> = unwanted.map(child).collect();
                wanted.iter().try_for_each(|(name, value)| self.set(&child(name), value))?;
                unwanted.iter().try_for_each(|key| self.remove(key))
            }
            _ => {
                let splices = self.syntax.format().set(&self.text, key, value);
                self.apply(splices, key, Some(value))
            }
        }
    }

    pub(crate) fn remove(&mut self, key: &[String]) -> Result<(), Fault> {
        let splices = self.syntax.format().remove(&self.text, key);
        self.apply(splices, key, None)
    }

    /// The text of the empty or null table that `key` would be added to. The receipt keeps it, since
    /// removal would otherwise leave `{}` in its place.
    pub(crate) fn empty_table(&self, key: &[String]) -> Option<String> {
        let (range, _) = self.find_empty_table(key)?;
        Some(self.text[range].to_owned()).filter(|text| text != "{}")
    }

    /// Puts back what [`Document::empty_table`] gave, if that table is empty again.
    pub(crate) fn restore_empty_table(&mut self, key: &[String], text: &str) -> Result<(), Fault> {
        let (Some((range, depth)), Some(value)) =
            (self.find_empty_table(key), json::empty_value(text))
        else {
            return Ok(());
        };
        if depth == 0 && value.is_null() {
            return Ok(());
        }
        self.apply(Some(vec![(range, text.to_owned())]), &key[..depth], Some(&value))
    }

    fn find_empty_table(&self, key: &[String]) -> Option<(Range<usize>, usize)> {
        let found = (self.syntax == Syntax::Json).then(|| json::innermost(&self.text, key))?;
        found.filter(|(range, _)| json::empty_value(&self.text[range.clone()]).is_some())
    }

    /// Applies the splices, provided that they give `key` this `value` and change nothing else.
    fn apply(
        &mut self,
        splices: Option<Vec<Splice>>,
        key: &[String],
        value: Option<&Value>,
    ) -> Result<(), Fault> {
        let text = splices.and_then(|splices| spliced(&self.text, splices));
        let text = text.ok_or(Fault::UnsupportedLayout)?;
        let root = self.syntax.format().read(&text).map_err(|_| Fault::UnsupportedLayout)?;
        let edited = Self { text, root, ..*self };
        if edited.get(key) != value || !same_apart_from(&self.root, &edited.root, key) {
            return Err(Fault::UnsupportedLayout);
        }
        *self = edited;
        Ok(())
    }
}

/// `None` if the splices overlap.
fn spliced(text: &str, mut splices: Vec<Splice>) -> Option<String> {
    splices.sort_by_key(|(range, _)| range.start);
    let mut result = String::with_capacity(text.len());
    let mut copied = 0;
    for (range, replacement) in splices {
        result.extend([text.get(copied..range.start)?, &replacement]);
        copied = range.end;
    }
    Some(result + text.get(copied..)?)
}

/// Whether two tables differ only at `key`. The tables on the way there may be absent from either.
fn same_apart_from(before: &Value, after: &Value, key: &[String]) -> bool {
    let Some((name, rest)) = key.split_first() else { return true };
    let within = |one: &Value, other: &Value| {
        let mut members = one.as_object().into_iter().flatten();
        members.all(|(sibling, value)| sibling == name || other.get(sibling) == Some(value))
    };
    within(before, after)
        && within(after, before)
        && same_apart_from(&before[name], &after[name], rest)
}
