//! The README and the pages that it leads to, as one file whose links work without the repository.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

const README: &str = "README.md";

/// The pages that are of no use without the source.
const FOR_DEVELOPERS: [&str; 2] = ["ARCHITECTURE.md", "CONTRIBUTING.md"];

/// Fails if a link leads to a heading that its page does not have.
pub(super) fn render(root: &Path) -> Result<String> {
    let read = |path: &str| fs::read_to_string(root.join(path)).with_context(|| path.to_owned());
    let mut pages = vec![(README.to_owned(), read(README)?)];
    for link in pages[0].1.clone().split("](").skip(1) {
        let path = link.split([')', '#']).next().unwrap_or_default();
        let is_page = Path::new(path).extension().is_some_and(|it| it == "md");
        if is_page && !FOR_DEVELOPERS.contains(&path) && pages.iter().all(|page| page.0 != path) {
            pages.push((path.to_owned(), read(path)?));
        }
    }
    join(&pages)
}

fn join(pages: &[(String, String)]) -> Result<String> {
    let anchors = anchors(pages);
    let mut manual = String::new();
    for (path, text) in pages {
        for (line, is_code) in lines(text) {
            if is_code {
                manual.extend([line, "\n"]);
            } else if !line.starts_with("![") && !line.starts_with("<img ") {
                manual.extend([&relink(line, file_name(path), &anchors)?, "\n"]);
            }
        }
        manual.push('\n');
    }
    Ok(manual)
}

/// The anchor in the manual of each `page.md` and `page.md#heading`.
fn anchors(pages: &[(String, String)]) -> HashMap<String, String> {
    let (mut anchors, mut uses) = (HashMap::new(), HashMap::<String, usize>::new());
    for (path, text) in pages {
        let page = file_name(path);
        for (heading, _) in lines(text).filter(|(line, is_code)| !is_code && line.starts_with('#'))
        {
            let slug = slug(heading);
            // Viewers number the headings that repeat.
            let anchor = match *uses.entry(slug.clone()).and_modify(|it| *it += 1).or_default() {
                0 => slug.clone(),
                repeat => format!("{slug}-{repeat}"),
            };
            for link in [page.to_owned(), format!("{page}#{slug}")] {
                anchors.entry(link).or_insert_with(|| anchor.clone());
            }
        }
    }
    anchors
}

/// Points the links of `line` into the manual, and leaves only the words of those to other files.
fn relink(line: &str, page: &str, anchors: &HashMap<String, String>) -> Result<String> {
    let (mut relinked, mut rest) = (String::new(), line);
    while let Some((before, after)) = rest.split_once("](")
        && let Some(((text, words), (target, tail))) =
            before.rsplit_once('[').zip(after.split_once(')'))
    {
        let local = if target.starts_with('#') {
            format!("{page}{target}")
        } else {
            file_name(target).into()
        };
        let destination = if target.contains("://") {
            Some(target.to_owned())
        } else if local == "LICENSE" {
            Some("LICENSE.txt".to_owned())
        } else if local.split('#').next().is_some_and(|page| anchors.contains_key(page)) {
            let anchor =
                anchors.get(&local).with_context(|| format!("{page}: {target} is dead"))?;
            Some(format!("#{anchor}"))
        } else {
            None
        };
        let shown = destination.map_or(words.to_owned(), |to| format!("[{words}]({to})"));
        relinked.extend([text, &shown]);
        rest = tail;
    }
    Ok(relinked + rest)
}

/// Each line, and whether it is in a block of code.
fn lines(text: &str) -> impl Iterator<Item = (&str, bool)> {
    text.lines().scan(false, |is_code, line| {
        *is_code ^= line.trim_start().starts_with("```");
        Some((line, *is_code))
    })
}

fn slug(heading: &str) -> String {
    let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    words.chars().filter(|&it| it.is_alphanumeric() || matches!(it, '-' | '_')).collect()
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

#[cfg(test)]
mod tests {
    use controlfreak_testkit::paths;

    use super::*;

    #[test]
    fn links_lead_to_the_heading_of_their_own_page() {
        let pages = [
            (README, "# A\n## Limits\n![a chart](docs/b.svg)\n[B](docs/b.md), [code](src/c.rs)"),
            (
                "docs/b.md",
                "# B\n```\n## Limits\n```\n## Limits\n[Ours](#limits), [A's](../README.md#limits)",
            ),
        ];
        let manual = join(&pages.map(|(path, text)| (path.to_owned(), text.to_owned()))).unwrap();
        assert!(manual.starts_with("# A\n## Limits\n[B](#b), code\n"), "{manual}");
        assert!(manual.contains("[Ours](#limits-1), [A's](#limits)"), "{manual}");
    }

    #[test]
    fn the_packaged_manual_has_no_dead_link() {
        let manual = render(paths::workspace()).unwrap();
        assert!(manual.contains("\n# Install\n") && manual.contains("\n# Security\n"));
        for link in manual.split("](").skip(1) {
            let works = ["#", "https://", "LICENSE.txt)"].iter().any(|it| link.starts_with(it));
            assert!(works, "{:?}", link.lines().next());
        }
    }
}
