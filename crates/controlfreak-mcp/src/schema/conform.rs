//! Checks arguments against their schema, and converts quoted values to their declared type.
//!
//! A refusal names the parameter and what it must be. It never quotes a value.

use controlfreak_core::{Error, Result};
use serde_json::{Number, Value};

use super::inspect::{Object, alternatives, choices, properties, type_of};
use super::placeholders;
use crate::json_limits;

pub(super) fn value(given: Value, schema: &Value, path: &str) -> Result<Value> {
    let choices = choices(schema);
    if !choices.is_empty() {
        return choice(&given, &choices, path).map(|index| choices[index].into());
    }
    match (alternatives(schema).as_slice(), type_of(schema)) {
        ([only], _) => value(given, only, path),
        (variants @ [_, ..], _) => variant(fields(given, path)?, variants, path),
        (_, Some("object")) => object(fields(given, path)?, schema, &[], path),
        (_, Some("array")) => array(given, schema, path),
        (_, Some("integer")) => integer(given, schema, path),
        (_, Some("number")) => number(given, schema, path),
        (_, Some("boolean")) => boolean(given, path),
        _ => string(given, schema, path),
    }
}

fn must_be(path: &str, what: &str) -> Error {
    Error::invalid_arguments(format!("`{path}` must be {what}.")).with("parameter", path)
}

fn child(path: &str, name: &str) -> String {
    if path.is_empty() { name.to_owned() } else { format!("{path}.{name}") }
}

/// The JSON inside a string, or else the value itself.
fn unquoted(given: Value) -> Value {
    given.as_str().and_then(json_limits::unquote).unwrap_or(given)
}

fn choice(given: &Value, choices: &[&str], path: &str) -> Result<usize> {
    given
        .as_str()
        .and_then(|text| choices.iter().position(|choice| choice.eq_ignore_ascii_case(text)))
        .ok_or_else(|| must_be(path, &format!("one of: {}", choices.join(", "))))
}

fn fields(given: Value, path: &str) -> Result<Object> {
    match unquoted(given) {
        Value::Object(fields) => Ok(fields),
        _ => Err(must_be(path, "an object")),
    }
}

/// Checks `given` against the variant that its tag names.
fn variant(given: Object, variants: &[&Value], path: &str) -> Result<Value> {
    let (tags, names): (Vec<_>, Vec<_>) = variants
        .iter()
        .filter_map(|variant| {
            properties(variant).find_map(|(tag, one, _)| Some((tag, one["const"].as_str()?)))
        })
        .unzip();
    let tag = tags.first().copied().unwrap_or_default();
    let index = choice(given.get(tag).unwrap_or(&Value::Null), &names, &child(path, tag))?;
    object(given, variants[index], variants, path)
}

/// `variants` are those of the union that `schema` belongs to, if any. They are published as one
/// object, so a model that fills every parameter also fills those of the other variants.
fn object(given: Object, schema: &Value, variants: &[&Value], path: &str) -> Result<Value> {
    let (mut read, mut foreign, mut is_padded) = (Object::new(), Vec::new(), false);
    for (name, given) in given.into_iter().filter(|(_, given)| !given.is_null()) {
        let own = properties(schema).find(|(declared, ..)| *declared == name);
        let other = || variants.iter().find_map(|variant| variant["properties"].get(&name));
        let Some(declared) = own.map(|(_, declared, _)| declared).or_else(other) else {
            return Err(unknown(&name, schema, path));
        };
        let is_required = own.is_some_and(|(.., required)| required);
        if !is_required && placeholders::is_invalid_empty(&given, declared) {
            is_padded = true;
            continue;
        }
        match value(given, declared, &child(path, &name)) {
            given if own.is_some() => drop(read.insert(name, given?)),
            Ok(given) if placeholders::is_empty(&given) => is_padded = true,
            Ok(given) if placeholders::is_neutral(&given, declared) => foreign.push(name),
            _ => return Err(unknown(&name, schema, path)),
        }
    }
    if let Some(name) = foreign.first().filter(|_| !is_padded) {
        return Err(unknown(name, schema, path));
    }
    placeholders::remove_unused(&mut read, schema, is_padded);
    match properties(schema).find(|(name, _, required)| *required && !read.contains_key(*name)) {
        Some((missing, ..)) => Err(must_be(&child(path, missing), "given")),
        None => Ok(Value::Object(read)),
    }
}

fn unknown(name: &str, schema: &Value, path: &str) -> Error {
    // Misplaced quotes can turn text into a name, so only what looks like a name is repeated.
    let is_name = name.len() <= 32 && name.bytes().all(|c| c.is_ascii_alphabetic() || c == b'_');
    let name = child(path, if is_name { name } else { "…" });
    let valid: Vec<_> = properties(schema).map(|(name, ..)| name).collect();
    let advice = match valid.as_slice() {
        [] => "This tool takes none".to_owned(),
        names => format!("The valid names are: {}", names.join(", ")),
    };
    Error::invalid_arguments(format!("`{name}` is not a parameter. {advice}."))
        .with("parameter", name)
}

fn array(given: Value, schema: &Value, path: &str) -> Result<Value> {
    let element = &schema["items"];
    let given = match given {
        Value::Array(given) => given,
        Value::String(text) => match json_limits::unquote(&text) {
            Some(given) => given,
            None if type_of(element) == Some("string") => vec![text.into()],
            None => return Err(must_be(path, "an array")),
        },
        _ => return Err(must_be(path, "an array")),
    };
    length(given.len(), schema, ["minItems", "maxItems"])
        .map_err(|range| must_be(path, &format!("an array of {range} items")))?;
    let each = |(index, given)| value(given, element, &format!("{path}[{index}]"));
    given.into_iter().enumerate().map(each).collect()
}

fn string(given: Value, schema: &Value, path: &str) -> Result<Value> {
    let text = given.as_str().ok_or_else(|| must_be(path, "a string, in quotes"))?;
    length(text.chars().count(), schema, ["minLength", "maxLength"])
        .map_err(|range| must_be(path, &format!("a string of {range} characters")))?;
    Ok(given)
}

/// Fails with the allowed range, in words.
fn length(length: usize, schema: &Value, keywords: [&str; 2]) -> Result<(), String> {
    let length = length as u64;
    match keywords.map(|keyword| schema[keyword].as_u64()) {
        [least, Some(most)] if length < least.unwrap_or(0) || length > most => {
            Err(format!("{} to {most}", least.unwrap_or(0)))
        }
        [Some(least), None] if length < least => Err(format!("{least} or more")),
        _ => Ok(()),
    }
}

fn boolean(given: Value, path: &str) -> Result<Value> {
    match given {
        Value::Bool(_) => Ok(given),
        Value::String(text) if text.trim().eq_ignore_ascii_case("true") => Ok(true.into()),
        Value::String(text) if text.trim().eq_ignore_ascii_case("false") => Ok(false.into()),
        _ => Err(must_be(path, "true or false")),
    }
}

fn integer(given: Value, schema: &Value, path: &str) -> Result<Value> {
    // Every integer parameter has at most 32 bits, and an unsigned one declares its minimum.
    let least = schema["minimum"].as_i64().unwrap_or(i32::MIN.into());
    let widest = if schema["format"] == "uint32" { u32::MAX.into() } else { i32::MAX.into() };
    let most = schema["maximum"].as_i64().unwrap_or(widest);
    unquoted(given)
        .as_number()
        .and_then(whole)
        .filter(|number| (least..=most).contains(number))
        .map(Value::from)
        .ok_or_else(|| must_be(path, &format!("a whole number from {least} to {most}")))
}

/// `12` and `12.0`, but not `12.5`.
fn whole(number: &Number) -> Option<i64> {
    number.as_i64().or_else(|| number.as_f64()?.to_string().parse().ok())
}

fn number(given: Value, schema: &Value, path: &str) -> Result<Value> {
    let above = schema["exclusiveMinimum"].as_f64().unwrap_or(f64::NEG_INFINITY);
    let most = schema["maximum"].as_f64().unwrap_or(f64::INFINITY);
    unquoted(given)
        .as_f64()
        .filter(|number| *number > above && *number <= most)
        .map(Value::from)
        .ok_or_else(|| must_be(path, &format!("a number above {above} and at most {most}")))
}
