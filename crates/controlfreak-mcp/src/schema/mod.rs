//! Schemas, generated from the types that parse arguments and hold results.

mod conform;
mod portable;

use controlfreak_core::{Error, Result};
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

pub(crate) use portable::{for_input, for_output};

/// A JSON object.
pub(crate) type Object = Map<String, Value>;

/// The exact schema of what `T` accepts, which arguments are held to.
pub(crate) fn accepted_by<T: JsonSchema>() -> Value {
    generate::<T>(SchemaSettings::default().for_deserialize())
}

/// The exact schema of what `T` writes.
pub(crate) fn written_by<T: JsonSchema>() -> Value {
    generate::<T>(SchemaSettings::default().for_serialize())
}

fn generate<T: JsonSchema>(mut settings: SchemaSettings) -> Value {
    settings.inline_subschemas = true;
    settings.meta_schema = None;
    settings.into_generator().into_root_schema_for::<T>().to_value()
}

/// Reads each argument by the type that `schema` declares, and refuses what does not fit.
pub(crate) fn conform(arguments: Object, schema: &Value) -> Result<Value> {
    conform::value(Value::Object(arguments), schema, "")
}

/// Parses arguments that [`conform`] to `T`'s schema.
pub(crate) fn parse<T: DeserializeOwned>(arguments: Value) -> Result<T> {
    // Serde's message would quote the value, which may be text to type.
    serde_json::from_value(arguments)
        .map_err(|_| Error::invalid_arguments("The arguments do not fit the tool's input schema."))
}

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
