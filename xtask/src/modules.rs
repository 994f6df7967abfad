//! Checks that modules import one way: in a crate there is no cycle, and core keeps to its layers.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use controlfreak_testkit::paths;
use proc_macro2::{TokenStream, TokenTree};

/// Each top-level module of a crate, and the others that it imports from.
type Imports = BTreeMap<String, BTreeSet<String>>;

pub(crate) fn check() -> Result<()> {
    let workspace = paths::workspace();
    for folder in fs::read_dir(workspace.join("crates"))? {
        let sources = folder?.path().join("src");
        check_no_cycle(&imports_in(&sources)?).with_context(|| sources.display().to_string())?;
    }
    check_no_cycle(&imports_in(&workspace.join("xtask/src"))?).context("xtask")?;
    let architecture = fs::read_to_string(workspace.join("ARCHITECTURE.md"))?;
    let core = imports_in(&workspace.join("crates/controlfreak-core/src"))?;
    check_layers(&core, &layers_in(&architecture))
}

/// The modules in each row of the table under the heading "Layers of core", top layer first.
fn layers_in(architecture: &str) -> Vec<Vec<&str>> {
    let section = architecture.split("\n## ").find(|it| it.starts_with("Layers of core"));
    let first_cells = section.unwrap_or_default().lines().filter_map(|row| row.split('|').nth(1));
    first_cells.map(|cell| cell.split('`').skip(1).step_by(2).collect()).collect()
}

fn check_layers(imports: &Imports, layers: &[Vec<&str>]) -> Result<()> {
    let depth = |module: &str| {
        let depth = layers.iter().position(|layer| layer.contains(&module));
        depth.with_context(|| format!("core's `{module}` is in no layer of ARCHITECTURE.md"))
    };
    for (module, imported) in imports {
        let own = depth(module)?;
        for other in imported {
            ensure!(
                depth(other)? > own,
                "core's `{module}` imports `{other}`, which is not below it"
            );
        }
    }
    Ok(())
}

/// Takes away the modules that import none of the rest, until only a cycle can be left.
fn check_no_cycle(imports: &Imports) -> Result<()> {
    let mut left: BTreeSet<&String> = imports.keys().collect();
    while let Some(&lowest) = left.iter().find(|&&it| imports[it].iter().all(|i| !left.contains(i)))
    {
        left.remove(lowest);
    }
    if left.is_empty() {
        return Ok(());
    }
    let edges = left.iter().map(|&module| {
        let others: Vec<_> = imports[module].iter().filter(|it| left.contains(it)).collect();
        format!("{module} imports {others:?}")
    });
    bail!("there is a cycle among these modules:\n{}", edges.collect::<Vec<_>>().join("\n"))
}

fn imports_in(sources: &Path) -> Result<Imports> {
    let mut imports = Imports::new();
    for entry in fs::read_dir(sources)? {
        let path = entry?.path();
        let module = path.file_stem().context("a file has a name")?.to_string_lossy().into_owned();
        if !["lib", "main"].contains(&module.as_str()) {
            collect(&path, 1, imports.entry(module).or_default())?;
        }
    }
    let modules: BTreeSet<String> = imports.keys().cloned().collect();
    for (module, imported) in &mut imports {
        imported.retain(|name| name != module && modules.contains(name));
    }
    Ok(imports)
}

/// Adds what the Rust files at `path`, `depth` modules below the root, name in the root.
fn collect(path: &Path, depth: usize, names: &mut BTreeSet<String>) -> Result<()> {
    if path.is_dir() {
        for entry in fs::read_dir(path)? {
            let path = entry?.path();
            collect(&path, depth + usize::from(!path.ends_with("mod.rs")), names)?;
        }
    } else if path.extension().is_some_and(|extension| extension == "rs") {
        let tokens = fs::read_to_string(path)?.parse();
        scan(tokens.map_err(|error| anyhow!("{}: {error}", path.display()))?, depth, names);
    }
    Ok(())
}

fn scan(tokens: TokenStream, depth: usize, names: &mut BTreeSet<String>) {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let is_word =
        |index: usize, word: &str| matches!(&tokens[index], TokenTree::Ident(it) if it == word);
    // How many modules below the root the path so far has got, if it began with `crate` or `super`.
    let mut reached: Option<usize> = None;
    for (index, token) in tokens.iter().enumerate() {
        let is_at_root = reached == Some(0) && index > 0 && tokens[index - 1].to_string() == ":";
        reached = match token {
            TokenTree::Ident(word) if word == "crate" => Some(0),
            TokenTree::Ident(word) if word == "super" => reached.unwrap_or(depth).checked_sub(1),
            TokenTree::Punct(mark) if mark.as_char() == ':' => reached,
            TokenTree::Ident(word) if is_at_root => {
                names.insert(word.to_string());
                None
            }
            TokenTree::Group(group) if is_at_root => {
                names.extend(first_words(group.stream()));
                None
            }
            TokenTree::Group(group) => {
                let is_inline_module = index >= 2 && is_word(index - 2, "mod");
                scan(group.stream(), depth + usize::from(is_inline_module), names);
                None
            }
            _ => None,
        };
    }
}

/// `a` and `c` for the list `a::b, c`.
fn first_words(list: TokenStream) -> Vec<String> {
    let tokens: Vec<_> = list.into_iter().map(|token| token.to_string()).collect();
    tokens.split(|token| token == ",").filter_map(|item| item.first().cloned()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn graph(edges: &[(&str, &[&str])]) -> Imports {
        let owned = |names: &[&str]| names.iter().map(ToString::to_string).collect();
        edges.iter().map(|(module, imported)| (module.to_string(), owned(imported))).collect()
    }

    #[test]
    fn every_way_to_name_a_module_counts_and_comments_do_not() {
        let source = "
            use crate::{a::X, b}; use super::super::c::Y; use super::own;
            /// See [`crate::comment`].
            pub(crate) fn f() { crate::d::g() }
            mod tests { use super::super::sibling; use super::super::super::e; }";
        let mut names = BTreeSet::new();
        scan(source.parse().unwrap(), 2, &mut names);
        assert_eq!(Vec::from_iter(names), ["a", "b", "c", "d", "e"]);
    }

    #[test]
    fn a_cycle_and_an_import_from_above_are_refused() {
        assert!(check_no_cycle(&graph(&[("a", &["b"]), ("b", &["c"]), ("c", &[])])).is_ok());
        assert!(check_no_cycle(&graph(&[("a", &["b"]), ("b", &["c"]), ("c", &["a"])])).is_err());

        let layers = layers_in("# A\n## Layers of core\n| `a` | Top |\n| `b`, `c` | Uses `a` |");
        assert!(check_layers(&graph(&[("a", &["b", "c"]), ("b", &[])]), &layers).is_ok());
        for wrong in [("b", &["a"][..]), ("b", &["c"]), ("unlisted", &[])] {
            assert!(check_layers(&graph(&[wrong]), &layers).is_err(), "{wrong:?}");
        }
    }
}
