//! Checks that every result of ControlFreak must pass.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use jsonschema::Validator;
use parking_lot::Mutex;
use serde_json::Value;

use super::reply::Reply;

const SIZE_LIMIT: usize = 1_000_000;

/// Checks `reply` against the `tool` as it was published.
pub(super) fn check(tool: &Value, reply: &Reply) -> Result<()> {
    ensure!(reply.size < SIZE_LIMIT, "the reply has {} bytes", reply.size);
    let texts: Vec<_> = reply.blocks("text").filter_map(|block| block["text"].as_str()).collect();
    ensure!(texts.len() == 1, "there are {} text blocks", texts.len());
    ensure!(serde_json::from_str::<Value>(texts[0])? == reply.body, "the text block differs");
    ensure!(!reply.is_error || reply["error"]["code"].is_string(), "the failure has no code");

    let schema = tool.get("outputSchema");
    let is_structured = reply.message["result"].get("structuredContent").is_some();
    ensure!(is_structured == schema.is_some(), "structured content goes with an output schema");
    schema.map_or(Ok(()), |schema| {
        let validator = validator(schema)?;
        validator
            .validate(&reply.body)
            .map_err(|error| anyhow!("{}: {error}", error.instance_path()))
    })
}

/// Compiling a schema takes far longer than using it.
fn validator(schema: &Value) -> Result<Arc<Validator>> {
    static COMPILED: Mutex<BTreeMap<String, Arc<Validator>>> = Mutex::new(BTreeMap::new());
    let (mut compiled, key) = (COMPILED.lock(), schema.to_string());
    if let Some(validator) = compiled.get(&key) {
        return Ok(Arc::clone(validator));
    }
    let validator =
        jsonschema::validator_for(schema).map_err(|error| anyhow!("bad schema: {error}"))?;
    Ok(Arc::clone(compiled.entry(key).or_insert(Arc::new(validator))))
}
