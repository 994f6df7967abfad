//! Reading a JSON schema, in the several spellings that `schemars` generates.

use serde_json::{Map, Value};

/// A JSON object.
pub(crate) type Object = Map<String, Value>;

/// The one type that `schema` declares, apart from `null`.
pub(crate) fn type_of(schema: &Value) -> Option<&str> {
    match &schema["type"] {
        Value::Array(types) => types.iter().filter_map(Value::as_str).find(|name| *name != "null"),
        name => name.as_str(),
    }
}

/// The alternatives of a union, apart from `null`. Empty for any other schema.
pub(crate) fn alternatives(schema: &Value) -> Vec<&Value> {
    let union = schema.get("oneOf").or_else(|| schema.get("anyOf"));
    items(union.unwrap_or(&Value::Null)).iter().filter(|one| one["type"] != "null").collect()
}

/// The strings that an enumeration allows, however it is spelled. Empty for any other schema.
pub(crate) fn choices(schema: &Value) -> Vec<&str> {
    let listed = items(&schema["enum"]).iter().chain([&schema["const"]]).filter_map(Value::as_str);
    listed.chain(alternatives(schema).into_iter().flat_map(choices)).collect()
}

/// The elements of an array. Empty for anything else.
pub(crate) fn items(array: &Value) -> &[Value] {
    array.as_array().map_or(&[], Vec::as_slice)
}

/// The properties of an object's schema, each with whether it is required.
pub(crate) fn properties(schema: &Value) -> impl Iterator<Item = (&str, &Value, bool)> {
    let required = items(&schema["required"]);
    let declared = schema["properties"].as_object().into_iter().flatten();
    declared.map(|(name, one)| (name.as_str(), one, required.iter().any(|other| other == name)))
}

pub(super) fn is_nullable(exact: &Value) -> bool {
    items(&exact["type"]).iter().any(|name| name == "null")
        || items(&exact["anyOf"]).iter().any(|one| one["type"] == "null")
}
