//! The crates that are linked into the server.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use controlfreak_testkit::{cargo, paths};
use serde_json::{Value, json};
use toml_edit::DocumentMut;

use crate::shell;

pub(super) const SERVER: &str = "controlfreak-server";

/// A crate's name and version.
pub(super) type Id = (String, String);

pub(super) struct Crate {
    /// An SPDX expression.
    pub licence: String,
    pub authors: Vec<String>,
    pub repository: Option<String>,
    pub folder: PathBuf,
    /// The SHA-256 of its package. The workspace's own crates have none.
    pub checksum: Option<String>,
    pub dependencies: BTreeSet<Id>,
}

pub(super) fn of_server(target: &str) -> Result<BTreeMap<Id, Crate>> {
    let arguments = ["metadata", "--locked", "--format-version=1", "--filter-platform", target];
    let metadata: Value = serde_json::from_str(&shell::read(cargo().args(arguments))?)?;
    let packages = metadata["packages"].as_array().context("no packages in the metadata")?;
    let lock: DocumentMut = fs::read_to_string(paths::workspace().join("Cargo.lock"))?.parse()?;
    let locked = lock["package"].as_array_of_tables().context("no packages in the lock file")?;

    let describe = |((name, version), dependencies): (Id, _)| {
        let package = packages.iter().find(|it| it["name"] == name && it["version"] == version);
        let text = |field| package?[field].as_str();
        let pin = locked.iter().find(|it| {
            (it["name"].as_str(), it["version"].as_str()) == (Some(&name), Some(&version))
        });
        let licence = text("license").with_context(|| format!("{name} names no licence"))?;
        let folder = text("manifest_path").and_then(|path| Path::new(path).parent());
        let described = Crate {
            licence: licence.replace('/', " OR "),
            authors: serde_json::from_value(package.map_or(json!([]), |it| it["authors"].clone()))?,
            repository: text("repository").map(str::to_owned),
            folder: folder.with_context(|| format!("{name} has no folder"))?.into(),
            checksum: pin.and_then(|pin| pin.get("checksum")?.as_str()).map(str::to_owned),
            dependencies,
        };
        Ok(((name, version), described))
    };
    graph(target)?.into_iter().map(describe).collect()
}

/// From `cargo tree`, since the metadata's graph also has what only tests turn on.
fn graph(target: &str) -> Result<BTreeMap<Id, BTreeSet<Id>>> {
    let mut tree = cargo();
    tree.args(["tree", "--locked", "--edges=normal,no-proc-macro", "--prefix=depth"]);
    tree.args(["--color=never", "--format= {p}", "--package", SERVER, "--target", target]);
    let mut graph = BTreeMap::<Id, BTreeSet<Id>>::new();
    let mut ancestors: Vec<Id> = Vec::new();
    for line in shell::read(&mut tree)?.lines() {
        let words: Vec<_> = line.split(' ').collect();
        let [depth, name, version] =
            *words.first_chunk().context("a short line from cargo tree")?;
        let id = (name.to_owned(), version.trim_start_matches('v').to_owned());
        ancestors.truncate(depth.parse()?);
        if let Some(parent) = ancestors.last() {
            graph.entry(parent.clone()).or_default().insert(id.clone());
        }
        graph.entry(id.clone()).or_default();
        ancestors.push(id);
    }
    Ok(graph)
}
