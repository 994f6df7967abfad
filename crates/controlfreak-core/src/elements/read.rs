//! Outlining a window and its popups.

use std::cell::Cell;
use std::sync::Arc;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;

use super::line::Line;
use super::ocr_lines::{self, of_tree, recognize};
use super::places::EmptyCells;
use super::prune::{Kept, prune};
use super::references::{Ancestry, Entry, Subject};
use super::search::Search;
use super::snapshot::Scope;
use super::walk::{Coverage, Walk};
use super::{Cancelled, Elements, ReadText, budget, difference};
use crate::backend::{Node, Role, Sought, State, WindowFacts, WindowRole, stale};
use crate::report::Source;
use crate::{Error, ErrorCode, Result};

/// How long a browser may take to fill a document after it is first asked for it.
pub(super) const FIRST_LOAD: Duration = Duration::from_millis(1500);

const OCR_HINT: &str = "Text read by OCR has no actions: give its reference to `click_mouse`.";

/// The same for a window that has no tree at all, with the reason and the remedy.
const NO_TREE_HINT: &str = if cfg!(windows) {
    "The application describes no controls, so this is OCR: give a reference to `click_mouse`. \
     Chromium and Electron describe theirs if started with `--force-renderer-accessibility`."
} else {
    "The application describes no controls, so this is OCR: give a reference to `click_mouse`. \
     Browsers, Electron and Qt describe theirs if accessibility was on when they started. \
     Ask the user to run `controlfreak setup --accessibility`."
};

const CUT_HINT: &str = "`read_content` has the whole of a document, or of a text that `…` cuts.";

/// What to read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReadOptions {
    /// Only elements with this role.
    pub role: Option<Role>,
    /// Only elements whose name or value contains this, in any case.
    pub name: Option<String>,
    /// Only this element and what is in it.
    pub within: Option<String>,
    /// The most lines.
    pub max_elements: usize,
    /// Only what differs from this snapshot.
    pub since: Option<String>,
    /// Whether each line says where its element is.
    pub include_bounds: bool,
    /// When to stop fetching.
    pub timeout: Duration,
}

impl Default for ReadOptions {
    fn default() -> Self {
        let timeout = Duration::from_secs(5);
        Self {
            role: None,
            name: None,
            within: None,
            max_elements: 250,
            since: None,
            include_bounds: false,
            timeout,
        }
    }
}

/// A window's elements.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Outline {
    /// The value for `since`.
    pub snapshot_id: String,
    /// One element a line. With `since`: `+` added, `~` changed or moved, `-` removed.
    pub outline: String,
    /// Where the elements come from.
    pub source: Source,
    /// Whether elements are missing.
    pub truncated: bool,
    /// Why they are.
    pub limits_reached: Vec<Limit>,
    /// How to go on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// Whether the window shows a document, whose tree may lag behind its pixels.
    #[serde(skip)]
    pub(crate) has_document: bool,
}

/// Why an outline is incomplete.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "the names are the published values")]
pub enum Limit {
    Time,
    Nodes,
    LargePage,
    TreeChanged,
    OcrUnavailable,
    Sheet,
    LongList,
    Loading,
    Pages,
    VirtualList,
    LongValue,
    Ocr,
    Covered,
    MaxElements,
}

impl Outline {
    pub(crate) fn with_limit(mut self, limit: Limit) -> Self {
        if !std::mem::replace(&mut self.truncated, true) {
            self.hint = Some(limit.hint().to_owned());
        }
        self.limits_reached.push(limit);
        self
    }
}

impl Limit {
    fn hint(self) -> &'static str {
        match self {
            Self::Time => {
                "Raise `timeout_ms`, or read one part with `within`. In a long list, use \
                 `scroll_mouse` or `read_content`."
            }
            Self::Nodes => "Read one part with `within`.",
            Self::LargePage => {
                "The page is too large to read whole. Off screen, only the names of controls and \
                 headings were searched, or those of the `role`. For text, use `read_content` with `find`."
            }
            Self::TreeChanged => "The window changed while it was read. Read it again.",
            Self::OcrUnavailable => "A popup has no tree, and OCR is unavailable. Capture it.",
            Self::Sheet => {
                "Only a sheet's filled cells on screen are listed. `read_content` has the others."
            }
            Self::LongList => {
                "`+N more` marks a long list. Search it with `name`, or use `read_content`."
            }
            Self::Loading => "The document's elements are still being built. Read it again soon.",
            Self::Pages => {
                "A document goes on off screen, where `name` finds only the first match. Use `read_content`."
            }
            Self::VirtualList => {
                "A list has elements only for its rows near the screen. Use `scroll_mouse`, or `read_content` for its text."
            }
            Self::LongValue => {
                "A value could not be searched to its end. Use `read_content` with `find`."
            }
            Self::Ocr => {
                "A part has no tree, and OCR may have misread the text or left it out. Capture the window."
            }
            Self::Covered => {
                "A part has no tree, and another window may hide its text. Use `focus_window` first."
            }
            Self::MaxElements => {
                "`+N more` marks what is cut. Read it with `within`, filter by `role` or `name`, \
                 or raise `max_elements`."
            }
        }
    }
}

/// The elements of each window, in the order of the windows, and the limits that were reached.
type Fetched = (Vec<Vec<Kept>>, Vec<Limit>);

impl Elements {
    /// Outlines `windows`: the target, then its open popups.
    pub fn read(
        &self,
        windows: &[WindowFacts],
        options: &ReadOptions,
        ocr: ReadText<'_>,
        cancelled: Cancelled<'_>,
    ) -> Result<Outline> {
        let target = windows.first().ok_or_else(|| Error::invalid_arguments("Name a window."))?;
        let scope = Scope {
            window: target.handle,
            role: options.role,
            name: options.name.as_ref().map(|name| name.trim().to_lowercase()),
            within: options.within.clone(),
            include_bounds: options.include_bounds,
        };
        let since = options.since.as_ref();
        let before = since.map(|id| self.snapshots.lock().get(id, &scope)).transpose()?;
        let within = options.within.as_ref().map(|text| self.references.lock().resolve(text));
        let within = within.transpose()?;

        let deadline = self.clock.now() + options.timeout;
        let coverage = if scope.name.is_some() {
            Coverage::All
        } else {
            Coverage::NearScreen(options.max_elements)
        };
        let fetch = || {
            let mut walk = Walk::new(self, coverage, deadline, cancelled);
            walk.sought = scope.name.clone().map(|name| Sought { name, role: scope.role });
            match &within {
                Some(entry) => self.fetch_within(walk, windows, entry),
                None => fetch_windows(walk, windows),
            }
        };
        let load_limit = if self.snapshots.lock().has_read(target.handle) {
            Duration::ZERO
        } else {
            FIRST_LOAD.min(options.timeout / 2)
        };
        let (trees, mut limits) = self.poll(load_limit, cancelled, fetch, |(trees, _)| {
            !trees.iter().any(|tree| is_loading(tree))
        })?;
        let kept = || trees.iter().flatten();
        if trees.iter().any(|tree| is_loading(tree)) {
            limits.push(Limit::Loading);
        }
        let is_fetched = limits.is_empty();
        let has_document = kept().any(|it| it.node.role == Role::Document);
        let matches = self.search_long_values(kept(), &scope, deadline, &mut limits, cancelled);

        let (needs_ocr, is_ocr_cut_short) = (Cell::new(false), Cell::new(false));
        let ocr_in_time = |window| match ocr(window).inspect(|_| needs_ocr.set(true)) {
            Err(error) if error.code == ErrorCode::TimeLimitReached && !cancelled() => {
                is_ocr_cut_short.set(true);
                Ok(Vec::new())
            }
            lines => lines,
        };
        let search = Search { scope: &scope, matches };
        let (lines, source) =
            self.lines(windows, trees, &search, &ocr_in_time, &mut limits, cancelled)?;
        if is_ocr_cut_short.get() && !limits.contains(&Limit::Time) {
            limits.insert(0, Limit::Time);
        }
        let is_complete = is_fetched && !is_ocr_cut_short.get();
        let (outline, is_cut) = if let Some(before) = before {
            difference::render(&before, &lines, is_complete, options.max_elements)
        } else {
            budget::render(&lines, options.max_elements)
        };
        let is_unfound = scope.name.is_some() && lines.is_empty();
        limits.extend((is_unfound && needs_ocr.get()).then_some(Limit::Ocr));
        limits.extend(is_cut.then_some(Limit::MaxElements));
        let hint = hint(&limits, source, lines.iter().any(|line| line.has_more_text));
        Ok(Outline {
            snapshot_id: self.snapshots.lock().keep(scope, lines),
            outline,
            source,
            truncated: !limits.is_empty(),
            hint,
            limits_reached: limits,
            has_document,
        })
    }

    fn fetch_within(
        &self,
        mut walk: Walk<'_>,
        windows: &[WindowFacts],
        entry: &Entry,
    ) -> Result<Fetched> {
        let home = windows.iter().position(|window| window.handle == entry.window);
        let home = home.ok_or_else(|| stale("other_window", "`within` is not in this window"))?;
        let root = self.examine_any_name(entry, walk.timeouts())?.0.inspection.node;
        let mut trees: Vec<Vec<Kept>> = windows.iter().map(|_| Vec::new()).collect();
        walk.window = Some(entry.window);
        trees[home] = prune(&walk.tree(root, entry.ancestry.in_document)?, &entry.ancestry);
        Ok((trees, walk.limits))
    }

    /// Gives a reference to each element that answers `scope`, with OCR where a tree is bare.
    pub(super) fn lines(
        &self,
        windows: &[WindowFacts],
        trees: Vec<Vec<Kept>>,
        Search { scope, matches }: &Search<'_>,
        ocr: ReadText<'_>,
        limits: &mut Vec<Limit>,
        cancelled: Cancelled<'_>,
    ) -> Result<(Arc<[Line]>, Source)> {
        // A browser lists the options of an open drop-down in the page, not in their popup.
        let lists_its_popup = trees.iter().any(|tree| lists_open_popup(tree))
            && !trees.iter().flatten().any(|it| it.ancestry.in_popup && ocr_lines::needs_ocr(it));
        let (mut lines, mut from_trees, mut from_ocr) = (Vec::new(), false, false);
        for (index, (window, tree)) in windows.iter().zip(trees).enumerate() {
            let is_menu = matches!(window.role, WindowRole::Menu { .. });
            let has_text = |it: &Kept| it.node.role == Role::Text && !it.node.name.is_empty();
            let elements = if scope.within.is_some() {
                self.supplement_parts(window, tree, ocr, cancelled)?
            } else if !window.takes_input() && tree.iter().any(has_text) {
                // A tooltip's text is often the name of its only node.
                tree.into_iter().map(of_tree).collect()
            } else if tree.len() > 1 {
                self.supplement(window, tree, ocr, cancelled)?
            } else if is_menu && lists_its_popup {
                continue;
            } else {
                match recognize(window, ocr) {
                    Ok(elements) => elements,
                    // A tooltip may go at any moment.
                    Err(error) if !window.takes_input() && error.mismatch.is_some() => continue,
                    Err(error) if error.code != ErrorCode::OcrUnavailable => return Err(error),
                    Err(error) if index == 0 => return Err(no_source(&error)),
                    Err(_) => {
                        limits.push(Limit::OcrUnavailable);
                        continue;
                    }
                }
            };
            let is_filtered = scope.role.is_some() || scope.name.is_some();
            let mut places = self.places(&elements, scope, cancelled)?;
            let mut references = self.references.lock();
            let mut empty_cells = EmptyCells::default();
            for (subject, mut kept) in elements {
                let is_node = matches!(subject, Subject::Node { .. });
                (from_trees, from_ocr) = (from_trees || is_node, from_ocr || !is_node);
                limits.extend(limit_of(&kept).filter(|limit| !limits.contains(limit)));
                let excerpt = matches.get(&kept.node.id);
                let empty_before = if is_filtered { Some(0) } else { empty_cells.before(&kept) };
                if let Some(empty_before) = empty_before
                    && (excerpt.is_some() || is_in_scope(scope, &kept.node))
                {
                    let bounds = places.remove(&subject);
                    kept.depth = if is_filtered { 0 } else { kept.depth };
                    let reference = references.assign(window, subject, kept.ancestry.clone());
                    let line = Line::new(reference, &kept).with_match(excerpt);
                    lines.push(line.with_place(empty_before, bounds));
                }
            }
        }
        let source = match (from_trees, from_ocr) {
            (true, true) => Source::Mixed,
            (false, true) => Source::Ocr,
            (_, false) => Source::Accessibility,
        };
        Ok((lines.into(), source))
    }
}

fn hint(limits: &[Limit], source: Source, has_more_text: bool) -> Option<String> {
    let first = limits.first().map(|limit| limit.hint()).or(match source {
        Source::Accessibility => None,
        Source::Mixed => Some(OCR_HINT),
        Source::Ocr => Some(NO_TREE_HINT),
    });
    let is_said = first.is_some_and(|hint| hint.contains("`read_content`"));
    let hints: Vec<_> =
        first.into_iter().chain((has_more_text && !is_said).then_some(CUT_HINT)).collect();
    (!hints.is_empty()).then(|| hints.join(" "))
}

pub(super) fn fetch_windows(mut walk: Walk<'_>, windows: &[WindowFacts]) -> Result<Fetched> {
    let mut trees = Vec::new();
    // Popups go first, to own the nodes that their owner's tree lists as well.
    for window in windows.iter().rev() {
        let tree = walk.window(window)?;
        trees.push(tree.map(|tree| prune(&tree, &Ancestry::default())).unwrap_or_default());
    }
    trees.reverse();
    Ok((trees, walk.limits))
}

/// Whether an open menu, drop-down or popover is followed by its items.
fn lists_open_popup(tree: &[Kept]) -> bool {
    tree.iter().enumerate().any(|(index, Kept { node, depth, ancestry, .. })| {
        // A page's list may be anywhere in it.
        let mut inside =
            tree[index + 1..].iter().take_while(|it| it.depth > *depth || ancestry.in_document);
        let has = |state| node.states.has(state);
        // A context menu has no item that says it is open.
        let is_context_menu = node.role == Role::Menu
            && !ancestry.in_document
            && ![State::Collapsed, State::Offscreen, State::Hidden].into_iter().any(has);
        let is_list = is_context_menu || (node.role.opens_popup() && has(State::Expanded));
        inside.any(|it| has(State::Popover) || (is_list && it.node.role.is_option()))
    })
}

/// Why some of an element's children are not listed.
fn limit_of(kept: &Kept) -> Option<Limit> {
    if kept.unread > 0 && kept.options.is_empty() {
        return Some(Limit::LongList);
    }
    let has = |state| kept.node.states.has(state);
    if has(State::Sheet) {
        Some(Limit::Sheet)
    } else if has(State::Virtualised) {
        Some(Limit::VirtualList)
    } else {
        has(State::Paged).then_some(Limit::Pages)
    }
}

fn is_in_scope(scope: &Scope, node: &Node) -> bool {
    scope.role.is_none_or(|role| role == node.role)
        && scope.name.as_ref().is_none_or(|name| node.mentions(name))
}

/// Whether a document says that it is loading, or a web page has neither a title nor anything in it.
/// A frame inside a page may stay like that.
fn is_loading(tree: &[Kept]) -> bool {
    tree.iter().enumerate().any(|(index, Kept { node, depth, ancestry, .. })| {
        let has = |state| node.states.has(state);
        let is_empty =
            node.name.is_empty() && tree.get(index + 1).is_none_or(|it| it.depth <= *depth);
        node.role == Role::Document
            && !ancestry.in_document
            && !has(State::Offscreen)
            && (has(State::Loading) || (has(State::InWebPage) && is_empty))
    })
}

fn no_source(ocr_failure: &Error) -> Error {
    let message = format!("This window lists no elements, and OCR is unavailable. {ocr_failure}");
    Error::new(ErrorCode::AccessibilityUnavailable, message)
}
