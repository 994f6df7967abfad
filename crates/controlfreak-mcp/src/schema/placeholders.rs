//! Removes the empty values that some models put in every parameter that they do not use.
//!
//! An empty value (`""`, `0`, `false`, `[]` or `{}`) can also be meant: `x: 0` is the left edge.
//! So each object's optional parameters are judged in two passes.
//!
//! 1. An empty value that its parameter cannot have, such as `element_ref: ""` or `max_width: 0`,
//!    is a placeholder. It also shows that the model has *padded* this object.
//! 2. An empty value that its parameter can have is meant if its own form is in use (see
//!    [`Forms`]), and a placeholder if only another is. Otherwise it is a placeholder only in a
//!    padded object.
//!
//! An object that is valid as it stands is not padded and uses one form, so it loses nothing.

use schemars::Schema;
use schemars::transform::Transform;
use serde_json::{Value, json};

use super::inspect::{Object, choices, is_nullable, items, properties, type_of};

/// The keywords that this module adds to exact schemas. They are never published.
const FORMS: &str = "x-forms";
const MAY_BE_EMPTY: &str = "x-may-be-empty";

/// Marks a struct's alternative ways to say one thing, such as the three forms of a point. Each
/// form lists its parameters, and is in use if any of them is not empty.
pub(crate) struct Forms(pub(crate) &'static [&'static [&'static str]]);

impl Transform for Forms {
    /// Marks each parameter, as a mark on the struct would be lost when the struct is flattened.
    fn transform(&mut self, schema: &mut Schema) {
        let Some(declared) = schema.get_mut("properties") else { return };
        for own in self.0 {
            let others: Vec<_> = self.0.iter().filter(|form| *form != own).copied().collect();
            for name in *own {
                let mut marks = items(&declared[name][FORMS]).to_vec();
                marks.push(json!({"own": own, "others": others.concat()}));
                declared[name][FORMS] = marks.into();
            }
        }
    }
}

/// Marks a string parameter for which `""` is a valid value.
pub(crate) fn may_be_empty(schema: &mut Schema) {
    schema.insert(MAY_BE_EMPTY.into(), true.into());
}

/// The first pass: whether `given` is an empty value that `parameter` cannot have.
pub(super) fn is_invalid_empty(given: &Value, parameter: &Value) -> bool {
    let is_positive = |keyword: &str| parameter[keyword].as_f64().is_some_and(|limit| limit > 0.0);
    let is_zero = || given.as_f64() == Some(0.0) || given == "0";
    match type_of(parameter) {
        _ if given == "" => parameter[MAY_BE_EMPTY] != true,
        Some("integer") => is_zero() && is_positive("minimum"),
        Some("number") => is_zero() && parameter["exclusiveMinimum"] == 0,
        Some("array") => *given == json!([]) && is_positive("minItems"),
        _ => false,
    }
}

/// The second pass, on `given` values that have their declared types.
pub(super) fn remove_unused(given: &mut Object, schema: &Value, is_padded: bool) {
    let in_use = |form: &Value| {
        let mut values = items(form).iter().filter_map(|name| given.get(name.as_str()?));
        values.any(|value| !is_empty(value))
    };
    let is_placeholder = |value: &Value, parameter: &Value| {
        let marks = items(&parameter[FORMS]);
        let is_replaced = |mark: &Value| !in_use(&mark["own"]) && in_use(&mark["others"]);
        if value.is_object() || marks.iter().any(is_replaced) {
            return true;
        }
        // A switch that is on by default can be turned off in no other way.
        let is_meant = parameter["default"] == true || marks.iter().any(|m| in_use(&m["own"]));
        is_padded && !is_meant
    };
    let unused: Vec<_> = properties(schema)
        .filter(|(name, parameter, required)| {
            let empty = given.get(*name).filter(|value| !required && is_empty(value));
            empty.is_some_and(|value| is_placeholder(value, parameter))
        })
        .map(|(name, ..)| name)
        .collect();
    given.retain(|name, _| !unused.contains(&name.as_str()));

    // An optional object in which no form is left, such as an `expect` with only a timeout.
    let has_form = given.keys().any(|name| schema["properties"][name].get(FORMS).is_some());
    if is_padded && is_nullable(schema) && !has_form {
        given.clear();
    }
}

/// Whether `value` is what a model picks for a `parameter` that it has to fill but cannot leave
/// empty: the default, the minimum or the first choice.
pub(super) fn is_neutral(value: &Value, parameter: &Value) -> bool {
    let is_first_choice = choices(parameter).first().is_some_and(|first| value == first);
    is_first_choice || *value == parameter["default"] || *value == parameter["minimum"]
}

pub(super) fn is_empty(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::Bool(is_on) => !is_on,
        Value::Number(number) => number.as_f64() == Some(0.0),
        Value::String(text) => text.is_empty(),
        Value::Array(elements) => elements.is_empty(),
        Value::Object(fields) => fields.is_empty(),
    }
}
