//! Reading JSON as editors do, and telling whether a stricter client could.

use std::borrow::Cow;
use std::collections::HashSet;

use jsonc_parser::ast::{self, Object};
use jsonc_parser::common::Ranged;
use jsonc_parser::errors::ParseErrorKind;
use jsonc_parser::{CollectOptions, ParseOptions, Scanner, ScannerOptions, parse_to_ast};

use super::lines::line_at;
use crate::Fault;

/// A kind of JSON that has no trailing commas.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// Standard JSON.
    Plain,
    /// JSON with comments.
    Commented,
}

const GRAMMAR: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// JavaScript writes half a surrogate pair where it has cut a string in the middle of an emoji, as
/// in Claude Code's history. No Rust string holds one, so it is read as U+FFFD, at the same offsets.
pub(super) fn without_lone_surrogates(text: &str) -> Cow<'_, str> {
    const ESCAPE: usize = r"\u0000".len();
    let unit_at = |at: usize| {
        let digits = text.get(at..at + ESCAPE)?.strip_prefix(r"\u")?;
        u16::from_str_radix(digits, 16).ok()
    };
    let mut readable = Cow::Borrowed(text);
    let mut next = 0;
    for (at, _) in text.match_indices('\\') {
        if at < next {
            continue;
        }
        next = at + 2;
        match (unit_at(at), unit_at(at + ESCAPE)) {
            (Some(0xD800..0xDC00), Some(0xDC00..0xE000)) => next = at + 2 * ESCAPE,
            (Some(0xD800..0xE000), _) => {
                readable.to_mut().replace_range(at..at + ESCAPE, r"\ufffd");
            }
            _ => {}
        }
    }
    readable
}

pub(super) fn expect_dialect(text: &str, dialect: Dialect) -> Result<(), Fault> {
    let allow_comments = dialect == Dialect::Commented;
    let grammar = ParseOptions { allow_comments, allow_trailing_commas: false, ..GRAMMAR };
    let text = &without_lone_surrogates(text);
    parse_by(&grammar, text)?;
    illegal_whitespace(text).map_or(Ok(()), |offset| {
        let cause = "only spaces and tabs may stand between values".to_owned();
        Err(Fault::Malformed { line: line_at(text.as_bytes(), offset), cause })
    })
}

/// The offset of the first whitespace between tokens that this parser skips but JSON forbids.
fn illegal_whitespace(text: &str) -> Option<usize> {
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    let mut end = 0;
    loop {
        let token = scanner.scan().ok()?;
        let start = if token.is_some() { scanner.token_start() } else { text.len() };
        if let Some(offset) = text[end..start].find(|it| !matches!(it, ' ' | '\t' | '\r' | '\n')) {
            return Some(end + offset);
        }
        end = token.map(|_| scanner.token_end())?;
    }
}

/// The root object, or `None` for a text that has only blanks and comments.
pub(super) fn parse(text: &str) -> Result<Option<Object<'_>>, Fault> {
    parse_by(&GRAMMAR, text)
}

fn parse_by<'a>(grammar: &ParseOptions, text: &'a str) -> Result<Option<Object<'a>>, Fault> {
    let parsed = parse_to_ast(text, &CollectOptions::default(), grammar).map_err(|error| {
        let cause = match error.kind() {
            // The parser's own words would quote the string.
            ParseErrorKind::String(_) => r"a bad string; a backslash is written \\".to_owned(),
            kind => kind.to_string().to_lowercase(),
        };
        Fault::Malformed { line: error.line_display(), cause }
    })?;
    match parsed.value {
        None => Ok(None),
        Some(ast::Value::Object(root)) => Ok(Some(root)),
        Some(other) => Err(Fault::NotATable { line: line_at(text.as_bytes(), other.start()) }),
    }
}

/// Where an object first has a name twice. Clients disagree about which of the two counts.
pub(super) fn repeated_key(value: &ast::Value<'_>) -> Option<usize> {
    match value {
        ast::Value::Array(array) => array.elements.iter().find_map(repeated_key),
        ast::Value::Object(object) => {
            let mut names = HashSet::new();
            object.properties.iter().find_map(|member| {
                let is_new = names.insert(member.name.as_str());
                if is_new { repeated_key(&member.value) } else { Some(member.start()) }
            })
        }
        _ => None,
    }
}
