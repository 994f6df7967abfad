//! The software bill of materials, in CycloneDX 1.5.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::dependencies::{Crate, Id, SERVER};

pub(super) fn render(crates: &BTreeMap<Id, Crate>, target: &str) -> Value {
    let (server, libraries): (Vec<_>, Vec<_>) = crates.iter().partition(|(id, _)| id.0 == SERVER);
    let edges = |(id, it): (&Id, &Crate)| json!({ "ref": url(id), "dependsOn": it.dependencies.iter().map(url).collect::<Value>() });
    json!({
        "bomFormat": "CycloneDX",
        "specVersion": "1.5",
        "version": 1,
        "metadata": {
            "component": component("application", server[0]),
            "properties": [{ "name": "cdx:rustc:sbom:target:triple", "value": target }],
        },
        "components": libraries.into_iter().map(|it| component("library", it)).collect::<Value>(),
        "dependencies": crates.iter().map(edges).collect::<Value>(),
    })
}

fn component(kind: &str, (id, described): (&Id, &Crate)) -> Value {
    let mut component = json!({
        "type": kind,
        "bom-ref": url(id),
        "name": id.0,
        "version": id.1,
        "licenses": [{ "expression": described.licence }],
    });
    if let Some(checksum) = &described.checksum {
        component["purl"] = url(id).into();
        component["hashes"] = json!([{ "alg": "SHA-256", "content": checksum }]);
    }
    if let Some(repository) = &described.repository {
        component["externalReferences"] = json!([{ "type": "vcs", "url": repository }]);
    }
    component
}

fn url((name, version): &Id) -> String {
    format!("pkg:cargo/{name}@{}", version.replace('+', "%2B"))
}
